// Turns results and lists of types into text that a test can compare.
#pragma once

#include <span>
#include <string>
#include <tain/tain.hpp>
#include <vector>

namespace outcome {

template <class T>
std::string error_of(const tain::Result<T>& result) {
  return result ? "no error" : result.error().message();
}

inline std::vector<std::string> names_of(std::span<const tain::Type* const> types) {
  std::vector<std::string> names;
  names.reserve(types.size());
  for (const tain::Type* type : types) names.emplace_back(type->name());
  return names;
}

}  // namespace outcome
