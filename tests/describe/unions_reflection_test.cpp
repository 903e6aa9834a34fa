// Which member stands for a union, and which unions have none that could.

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <string>
#include <tain/ref.hpp>
#include <variant>

#include "support/tables.hpp"

namespace describe_unions_test {

using namespace tain::annotations;
using tables::Names;
using tables::property;
using tables::property_names;

using Lanes [[gnu::vector_size(16)]] = float;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
struct Float2x2 {
  union {
    struct {
      float m11, m12, m21, m22;
    };
    float m[2][2];
    Lanes lanes;
  };
  int after;
};

union Handle {
  struct {
    std::uint32_t index : 20;
    std::uint32_t generation : 12;
  };
  std::uint32_t whole;
};

struct Picked {
  union {
    float real;
    [[=saved]] std::uint32_t bits;
  };
  union {
    float rows[2];
    struct {
      [[=saved]] float x;
      [[=saved]] float y;
    };
  };
};

union Gapped {
  struct {
    std::uint32_t low : 4;
  };
  std::uint32_t whole;
};

union Padded {
  struct {
    char tag;
    int count;
  };
  std::uint64_t whole;
};
#pragma GCC diagnostic pop

template <class First, class Second>
union Pair {
  First first;
  Second second;
};

struct Node : tain::Object {};
struct Pointing {
  int* target;
};

struct Refused {
  Gapped gapped;
  Padded padded;
  Pair<std::int32_t, std::int64_t> sizes;
  Pair<std::uintptr_t, void*> pointer;
  Pair<std::uintptr_t, Pointing[1]> pointer_inside;
  Pair<std::uint64_t, tain::Ref<Node>> handle;
  Pair<float, std::int32_t> nan;
  Pair<float[2], double> halves;
  Pair<bool, std::uint8_t> flag;
  Pair<char[4], std::uint32_t> code;
  Pair<std::string, std::string> text;
};

TEST(Union, ItsFirstMemberIsTheProperty) {
  const Float2x2 matrix{};
  EXPECT_EQ(property_names<Float2x2>(), (Names{"m11", "m12", "m21", "m22", "after"}));
  EXPECT_EQ(property<Float2x2>("m21").get_if<float>(matrix), &matrix.m[1][0]);
  EXPECT_EQ((property_names<Pair<std::int32_t, float>>()), Names{"first"});

  Handle handle{.whole = 0};
  ASSERT_TRUE(tain::set_text(handle, "", "{index=5, generation=1}"));
  EXPECT_EQ(std::bit_cast<std::uint32_t>(handle), 0x100005U);
}

TEST(Union, AnAnnotationPicksAnother) { EXPECT_EQ(property_names<Picked>(), (Names{"bits", "x", "y"})); }

TEST(Union, IsOpaqueWhereASaveCouldChangeItOrHoldAnAddress) {
  ASSERT_EQ(tain::type_of<Refused>().properties().size(), 11U);
  for (const tain::Property& each : tain::type_of<Refused>().properties())
    EXPECT_EQ(each.type().kind(), tain::Kind::opaque) << each.name();
}

enum class [[=bitmask]] Render { visible = 1, shadow = 2 };

class Sprite {
 public:
  [[=getter("pass"), =as_enum<Render>]] int pass() const { return 2; }
  [[=saved, =retired("f32")]] std::variant<int, bool> choice;

 private:
  [[=editable, =saved, =as_enum<Render>]] std::uint32_t flags_ = 3;
};

TEST(Annotations, ChangeAPropertysTable) {
  Sprite sprite;
  EXPECT_EQ(tain::get_text(sprite, ""), "{pass=shadow, choice={i32=0}, flags_=visible|shadow}");
  EXPECT_TRUE(tain::text::load(sprite, "choice={f32=1}"));
}

}  // namespace describe_unions_test
