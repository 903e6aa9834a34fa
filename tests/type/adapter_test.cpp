// Every form of tain::Adapter, each on a type whose data is private.

#include <map>
#include <memory>
#include <set>

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace adapter_test {

/// An engine's type, which only its adapter can open. `Form` keeps the uses apart.
template <class Inside, int Form>
class Sealed {
  friend tain::Adapter<Sealed>;
  Inside inside_{};
};

using Text = Sealed<std::string, 1>;
using Array = Sealed<std::vector<int>, 2>;
using Tags = Sealed<std::set<int>, 3>;
using Prices = Sealed<std::map<int, float>, 4>;
using Maybe = Sealed<std::optional<int>, 5>;
using Owner = Sealed<std::unique_ptr<int>, 6>;
using Even = Sealed<int, 7>;

union Word {
  unsigned whole;
  unsigned char bytes[4];
};

}  // namespace adapter_test

template <>
struct tain::Adapter<adapter_test::Text> {
  using T = adapter_test::Text;
  static std::string_view view(const T& text) { return text.inside_; }
  static bool assign(T& text, std::string_view chars) {
    if (chars.size() <= 4) text.inside_ = chars;
    return chars.size() <= 4;
  }
};

template <>
struct tain::Adapter<adapter_test::Array> {
  using T = adapter_test::Array;
  using Element = int;
  static constexpr bool contiguous = true;
  static int size(const T& array) { return static_cast<int>(array.inside_.size()); }
  static void resize(T& array, std::size_t size) { array.inside_.resize(size); }
  static int& at(T& array, std::size_t index) { return array.inside_[index]; }
};

template <>
struct tain::Adapter<adapter_test::Tags> {
  using T = adapter_test::Tags;
  using Key = int;
  static std::size_t size(const T& set) { return set.inside_.size(); }
  static void for_each(T& set, auto visit) {
    for (const int& key : set.inside_) visit(key);
  }
  static bool insert(T& set, int&& key) { return set.inside_.insert(key).second; }
};

template <>
struct tain::Adapter<adapter_test::Prices> {
  using T = adapter_test::Prices;
  using Key = int;
  using Mapped = float;
  static std::size_t size(const T& map) { return map.inside_.size(); }
  static void for_each(T& map, auto visit) {
    for (auto& [key, mapped] : map.inside_) visit(key, mapped);
  }
  static float* find(T& map, const int& key) {
    return map.inside_.contains(key) ? &map.inside_[key] : nullptr;
  }
  static float* insert(T& map, int&& key) { return map.inside_.contains(key) ? nullptr : &map.inside_[key]; }
};

template <>
struct tain::Adapter<adapter_test::Maybe> {
  using T = adapter_test::Maybe;
  using Held = int;
  static int* get(T& maybe) { return maybe.inside_ ? &*maybe.inside_ : nullptr; }
  static void emplace(T& maybe) { maybe.inside_ = 0; }
};

template <>
struct tain::Adapter<adapter_test::Owner> {
  using T = adapter_test::Owner;
  using Held = int;
  static int* get(T& owner) { return owner.inside_.get(); }
  static void emplace(T& owner) { owner.inside_ = std::make_unique<int>(); }
  static void adopt(T& owner, int* object) { owner.inside_.reset(object); }
};

template <>
struct tain::Adapter<adapter_test::Even> {
  using T = adapter_test::Even;
  using Form = int;
  static int to_form(const T& even) { return 2 * even.inside_; }
  static Result<T> from_form(int number) {
    if (number % 2 != 0) return std::unexpected(Error(ErrorCode::out_of_range, "is odd"));
    T even;
    even.inside_ = number / 2;
    return even;
  }
};

template <>
struct tain::Adapter<adapter_test::Word> {
  using Form = unsigned;
  static unsigned to_form(const adapter_test::Word& word) { return word.whole; }
  static adapter_test::Word from_form(unsigned whole) { return {whole}; }
};

namespace adapter_test {

using tain::Kind;

struct Shop {
  TAIN_CLASS(Shop, tain::editable, tain::saved)
  TAIN_MEMBER(text) Text text;
  TAIN_MEMBER(array, tain::bounded(0, 9)) Array array;
  TAIN_MEMBER(tags) Tags tags;
  TAIN_MEMBER(prices) Prices prices;
  TAIN_MEMBER(maybe) Maybe maybe;
  TAIN_MEMBER(owner) Owner owner;
  TAIN_MEMBER(even) Even even;
  TAIN_MEMBER(word) Word word{};
};

TEST(Adapter, EachFormGivesItsKind) {
  std::vector<Kind> kinds;
  for (const tain::Property& each : tain::type_of<Shop>().properties()) kinds.push_back(each.type().kind());
  EXPECT_EQ(kinds, (std::vector{Kind::string, Kind::sequence, Kind::set, Kind::map, Kind::optional,
                                Kind::pointer, Kind::integer, Kind::integer}));
}

TEST(Adapter, TheTypeKeepsItsNameAndShowsItsParts) {
  EXPECT_EQ(tain::type_of<Even>().name(), "adapter_test::Sealed<i32,7>");
  EXPECT_EQ(tain::type_of<Word>().name(), "adapter_test::Word");
  EXPECT_EQ(tain::type_of<Prices>().key_type(), &tain::type_of<int>());
  EXPECT_EQ(tain::type_of<Prices>().element_type(), &tain::type_of<float>());
  EXPECT_EQ(tain::type_of<Owner>().element_type(), &tain::type_of<int>());
}

TEST(Adapter, EachFormIsWrittenAndReadThroughItsFunctions) {
  Shop shop;
  const std::pair<const char*, const char*> edits[] = {
      {"text", "abc"}, {"array", "[4, 5]"}, {"tags", "[8]"}, {"prices", "{3=1.5}"},
      {"maybe", "6"},  {"owner", "7"},      {"even", "10"},  {"word", "11"}};
  for (const auto& [path, text] : edits) {
    const auto done = tain::set_text(shop, path, text);
    EXPECT_TRUE(done) << done.error().message();
  }
  EXPECT_EQ(tain::Adapter<Text>::view(shop.text), "abc");
  EXPECT_EQ(tain::get<int>(shop, "array[1]").value_or(0), 5);
  EXPECT_EQ(tain::get_text(shop, "tags").value_or(""), "[8]");
  EXPECT_EQ(tain::get<float>(shop, "prices[3]").value_or(0), 1.5F);
  EXPECT_EQ(tain::get_text(shop, "maybe").value_or(""), "6");
  EXPECT_EQ(tain::get_text(shop, "owner").value_or(""), "7");
  EXPECT_EQ(tain::Adapter<Even>::to_form(shop.even), 10);
  EXPECT_EQ(shop.word.whole, 11U);
}

TEST(Adapter, MayRefuseAValue) {
  Shop shop;
  EXPECT_FALSE(tain::set_text(shop, "text", "too long"));
  EXPECT_FALSE(tain::set_text(shop, "even", "3"));
  EXPECT_EQ(tain::Adapter<Text>::view(shop.text), "");
  EXPECT_EQ(tain::Adapter<Even>::to_form(shop.even), 0);
}

}  // namespace adapter_test
