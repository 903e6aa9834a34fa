// The functions in the table of std::string. Nearly every file that has a table would compile them again.
#pragma once

#include <string_view>

namespace tain::detail {

struct StdString {
  static void construct(void* storage);
  static void destroy(void* string);
  static void move(void* to, void* from);
  static std::string_view view(const void* string);
  static bool assign(void* string, std::string_view text);
};

}  // namespace tain::detail
