// Defines what object.hpp declares.
#pragma once

#include <tain/object.hpp>

TAIN_DETAIL_ONCE void tain::Object::stop_untyped() noexcept {
  detail::stop(
      {"an Object does not know its type: make it with tain::make_unique, tain::make_shared, a registry "
       "or a heap, and do not ask before its constructor has returned"});
}
