// Defines what std_string.hpp declares.
#pragma once

#include <tain/type.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE void StdString::construct(void* storage) { ::new (storage) std::string(); }
TAIN_DETAIL_ONCE void StdString::destroy(void* string) { as<std::string>(string).~basic_string(); }
TAIN_DETAIL_ONCE void StdString::move(void* to, void* from) {
  as<std::string>(to) = std::move(as<std::string>(from));
}
TAIN_DETAIL_ONCE std::string_view StdString::view(const void* string) { return as<std::string>(string); }
TAIN_DETAIL_ONCE bool StdString::assign(void* string, std::string_view text) {
  as<std::string>(string).assign(text);
  return true;
}

}  // namespace tain::detail
