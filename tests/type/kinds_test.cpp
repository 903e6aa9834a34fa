// The kind, name and parts of every standard type.

#include <array>
#include <chrono>
#include <deque>
#include <filesystem>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <version>
#if defined(__cpp_lib_flat_map) && defined(__cpp_lib_flat_set)
#include <flat_map>
#include <flat_set>
#endif
#if defined(__cpp_lib_inplace_vector)
#include <inplace_vector>
#endif

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace kinds_test {

using tain::Kind;

void expect_table(const tain::Type& type, Kind kind, std::string_view name, std::string_view element,
                  std::string_view key) {
  EXPECT_EQ(type.name(), name);
  EXPECT_EQ(type.kind(), kind) << name;
  EXPECT_EQ(type.element_type() != nullptr ? type.element_type()->name() : "", element) << name;
  EXPECT_EQ(type.key_type() != nullptr ? type.key_type()->name() : "", key) << name;
  EXPECT_TRUE(type.is_default_constructible()) << name;
}

template <class T>
void expect(Kind kind, std::string_view name, std::string_view element = "", std::string_view key = "") {
  expect_table(tain::type_of<T>(), kind, name, element, key);
  EXPECT_EQ(tain::type_of<T>().size(), sizeof(T)) << name;
  EXPECT_EQ(tain::type_of<T>().alignment(), alignof(T)) << name;
}

TEST(Kinds, Leaves) {
  expect<bool>(Kind::boolean, "bool");
  expect<char>(Kind::integer, "char");
  expect<std::byte>(Kind::integer, "byte");
  expect<std::uint64_t>(Kind::integer, "u64");
  expect<double>(Kind::floating, "f64");
  expect<std::string>(Kind::string, "string");
  expect<char[32]>(Kind::string, "char[32]");
  expect<std::filesystem::path>(Kind::string, "path");
  expect<std::chrono::milliseconds>(Kind::integer, "duration<i64,1/1000>");
  expect<std::chrono::duration<float>>(Kind::floating, "duration<f32,1/1>");
}

TEST(Kinds, Sequences) {
  expect<std::vector<std::int64_t>>(Kind::sequence, "list<i64>", "i64");
  expect<std::vector<bool>>(Kind::sequence, "list<bool>", "bool");
  expect<std::deque<int>>(Kind::sequence, "deque<i32>", "i32");
  expect<std::list<int>>(Kind::sequence, "linked_list<i32>", "i32");
  expect<std::forward_list<int>>(Kind::sequence, "forward_list<i32>", "i32");
  expect<std::array<int, 3>>(Kind::sequence, "array<i32,3>", "i32");
  expect<std::array<int, 0>>(Kind::sequence, "array<i32,0>", "i32");
  expect<int[2][3]>(Kind::sequence, "i32[2][3]", "i32[3]");
  expect<unsigned char[4]>(Kind::sequence, "u8[4]", "u8");
  expect<char[2][8]>(Kind::sequence, "char[2][8]", "char[8]");
  expect<std::string[2]>(Kind::sequence, "string[2]", "string");
#if defined(__cpp_lib_inplace_vector)
  expect<std::inplace_vector<int, 4>>(Kind::sequence, "inplace_list<i32,4>", "i32");
#endif
}

TEST(Kinds, MapsAndSets) {
  expect<std::map<int, float>>(Kind::map, "map<i32,f32>", "f32", "i32");
  expect<std::multimap<int, float>>(Kind::map, "multimap<i32,f32>", "f32", "i32");
  expect<std::unordered_map<int, float>>(Kind::map, "hash_map<i32,f32>", "f32", "i32");
  expect<std::unordered_multimap<int, float>>(Kind::map, "hash_multimap<i32,f32>", "f32", "i32");
  expect<std::set<int>>(Kind::set, "set<i32>", "i32");
  expect<std::multiset<int>>(Kind::set, "multiset<i32>", "i32");
  expect<std::unordered_set<int>>(Kind::set, "hash_set<i32>", "i32");
  expect<std::unordered_multiset<int>>(Kind::set, "hash_multiset<i32>", "i32");
#if defined(__cpp_lib_flat_map) && defined(__cpp_lib_flat_set)
  expect<std::flat_map<int, float>>(Kind::map, "flat_map<i32,f32>", "f32", "i32");
  expect<std::flat_multimap<int, float>>(Kind::map, "flat_multimap<i32,f32>", "f32", "i32");
  expect<std::flat_set<int>>(Kind::set, "flat_set<i32>", "i32");
  expect<std::flat_multiset<int>>(Kind::set, "flat_multiset<i32>", "i32");
#endif
}

TEST(Kinds, AnOrderThatIsNotTheDefaultIsPartOfTheName) {
  expect<std::set<int, std::greater<>>>(Kind::set, "set<i32,std::greater<void>,std::allocator<i32>>", "i32");
}

TEST(Kinds, Holders) {
  expect<std::optional<int>>(Kind::optional, "optional<i32>", "i32");
  expect<std::unique_ptr<int>>(Kind::pointer, "unique_ptr<i32>", "i32");
  expect<std::shared_ptr<std::string>>(Kind::pointer, "shared_ptr<string>", "string");
}

TEST(Kinds, AVariantListsItsAlternatives) {
  using Variant = std::variant<std::monostate, int, std::string>;
  expect<Variant>(Kind::variant, "variant<monostate,i32,string>");
  EXPECT_EQ(tain::type_of<Variant>().alternative(0)->kind(), Kind::record);
  EXPECT_EQ(tain::type_of<Variant>().alternative(2), &tain::type_of<std::string>());
  EXPECT_EQ(tain::type_of<Variant>().alternative(3), nullptr);
  EXPECT_EQ(tain::type_of<int>().alternative(0), nullptr);
}

TEST(Kinds, PairsAndTuplesAreRecords) {
  using Pair = std::pair<char, double>;
  using Tuple = std::tuple<char, std::string, short>;
  expect<Pair>(Kind::record, "pair<char,f64>");
  expect<Tuple>(Kind::record, "tuple<char,string,i16>");
  expect<std::tuple<>>(Kind::record, "tuple<>");
  const Pair pair;
  const Tuple tuple;
  EXPECT_EQ(tables::property<Pair>("second").get_if<double>(pair), &pair.second);
  EXPECT_EQ(tables::property<Tuple>("0").get_if<char>(tuple), &std::get<0>(tuple));
  EXPECT_EQ(tables::property<Tuple>("1").get_if<std::string>(tuple), &std::get<1>(tuple));
  EXPECT_EQ(tables::property<Tuple>("2").get_if<short>(tuple), &std::get<2>(tuple));
}

}  // namespace kinds_test
