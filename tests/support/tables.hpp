// Reads a table into plain values, and repeats a macro to make large types.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tain/tain.hpp>

// TAIN_TEST_100(m, a) is m(a00) m(a01) ... m(a99), and TAIN_TEST_NAMES_100(a) is a00, a01, ... a99.
// clang-format off
#define TAIN_TEST_10(m, p) m(p##0) m(p##1) m(p##2) m(p##3) m(p##4) m(p##5) m(p##6) m(p##7) m(p##8) m(p##9)
#define TAIN_TEST_100(m, p) \
  TAIN_TEST_10(m, p##0) TAIN_TEST_10(m, p##1) TAIN_TEST_10(m, p##2) TAIN_TEST_10(m, p##3) TAIN_TEST_10(m, p##4) \
  TAIN_TEST_10(m, p##5) TAIN_TEST_10(m, p##6) TAIN_TEST_10(m, p##7) TAIN_TEST_10(m, p##8) TAIN_TEST_10(m, p##9)
#define TAIN_TEST_TEN_OF(m, p) m(p##0), m(p##1), m(p##2), m(p##3), m(p##4), m(p##5), m(p##6), m(p##7), m(p##8), m(p##9)
#define TAIN_TEST_NAMES_10(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9
#define TAIN_TEST_NAMES_100(p) TAIN_TEST_TEN_OF(TAIN_TEST_NAMES_10, p)
#define TAIN_TEST_NAMES_1000(p) \
  TAIN_TEST_NAMES_100(p##0), TAIN_TEST_NAMES_100(p##1), TAIN_TEST_NAMES_100(p##2), TAIN_TEST_NAMES_100(p##3), \
  TAIN_TEST_NAMES_100(p##4), TAIN_TEST_NAMES_100(p##5), TAIN_TEST_NAMES_100(p##6), TAIN_TEST_NAMES_100(p##7), \
  TAIN_TEST_NAMES_100(p##8), TAIN_TEST_NAMES_100(p##9)
// clang-format on

namespace tables {

using Names = std::vector<std::string_view>;

template <class Entries>
Names names_in(const Entries& entries) {
  Names names;
  for (const auto& entry : entries) names.push_back(entry.name());
  return names;
}

template <class T>
Names property_names() {
  return names_in(tain::type_of<T>().properties());
}

template <class T>
const tain::Property& property(std::string_view name) {
  const tain::Property* const found = tain::type_of<T>().find_property(name);
  if (found == nullptr) tain::detail::stop({"the test's type has no property ", name});
  return *found;
}

/// "editable saved", and so on.
inline std::string flags_of(const tain::Property& property) {
  std::string text;
  const auto add = [&](tain::Flag flag, const char* word) {
    if (property.has(flag)) text.append(text.empty() ? "" : " ").append(word);
  };
  add(tain::editable, "editable");
  add(tain::saved, "saved");
  add(tain::replicated, "replicated");
  add(tain::transient, "transient");
  add(tain::read_only, "read_only");
  return text;
}

/// The name that the macros above give to entry `number`: "m007".
inline std::string numbered(char letter, std::size_t number) {
  return letter + std::to_string(1000 + number).substr(1);
}

}  // namespace tables
