// Compares what for_each_property gives with a class's table.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>

#include "support/corpus.hpp"

namespace typed_checks {

struct Visited {
  const tain::Property& property;
  std::string_view name;
  bool is_saved;
  std::optional<std::size_t> offset;
  const void* viewed;
  std::size_t size;
};

inline void expect_as_entry(tain::View object, std::size_t position, const Visited& visited,
                            const void* value) {
  const tain::Property& property = visited.property;
  SCOPED_TRACE(property.name());
  EXPECT_EQ(&property, &object.type().properties()[position]);
  EXPECT_EQ(visited.name, property.name());
  EXPECT_EQ(visited.is_saved, property.has(tain::saved));
  if (visited.offset) {
    EXPECT_EQ(value, static_cast<const char*>(object.address()) + *visited.offset);
  }
  if (property.type().kind() == tain::Kind::opaque) return;
  EXPECT_EQ(visited.offset, property.offset());
  EXPECT_EQ(visited.viewed, visited.offset ? value : nullptr);
  ASSERT_EQ(visited.size, property.type().size());
  EXPECT_EQ(tain::get_text({property.type(), value}, "").value(),
            tain::get_text(object, property.name()).value());
}

template <class T>
void expect_as_table(const T& object) {
  const tain::View whole(tain::type_of<T>(), &object);
  std::size_t count = 0;
  tain::for_each_property(object, [&](auto property, auto& value) {
    static_assert(std::is_same_v<decltype(value), const typename decltype(property)::value_type&>);
    expect_as_entry(whole, count++,
                    {property, property.name(), property.has(tain::saved), property.offset(),
                     property.view(object).address(), sizeof(typename decltype(property)::value_type)},
                    &value);
  });
  EXPECT_EQ(count, whole.type().properties().size());
}

template <class T, class... Value>
constexpr bool has_types() {
  std::size_t count = 0;
  bool all_match = true;
  tain::for_each_property<T>([&](auto property) {
    constexpr bool matches[] = {std::is_same_v<typename decltype(property)::value_type, Value>...};
    all_match = all_match && matches[count++];
  });
  return all_match && count == sizeof...(Value);
}

template <class T>
std::string mutable_names(T& object) {
  std::string names;
  tain::for_each_property(object, [&](auto property, auto& value) {
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(value)>>)
      (names += property.name()) += ' ';
  });
  return names;
}

}  // namespace typed_checks
