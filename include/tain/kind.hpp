// How the tables classify types and parameters.
#pragma once

#include <cstdint>

namespace tain {

/// What a type is to code that does not know it. A type with an adapter has the kind of its form.
enum class Kind : std::uint8_t {
  boolean,
  integer,
  floating,
  string,
  enumeration,
  record,
  sequence,
  map,
  set,
  optional,
  variant,
  pointer,    ///< owns what it points to
  reference,  ///< refers to an object that lives elsewhere
  opaque,     ///< listed, but neither readable nor writable
};

/// How a function takes an argument.
enum class Passing : std::uint8_t {
  in,             ///< by value or const reference
  out,            ///< by mutable reference: the function may change the argument
  take,           ///< by rvalue reference, or a move-only type by value: the function may empty the argument
  pointer,        ///< the address of a mutable object, or null
  const_pointer,  ///< the address of an object, or null
  any,            ///< as a View of any reflected value
};

}  // namespace tain
