// for_each_property: the table's properties, with their C++ types.

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "value/typed_checks.hpp"

namespace for_each_property_test {

using namespace corpus;
using namespace typed_checks;

struct Slot {
  int number;
};

struct Vertex {
  TAIN_CLASS(Vertex)
  TAIN_MEMBER(position, saved, Slot{4}) Vec3 position;
  int unlisted = 0;
  TAIN_MEMBER(weight, editable, bounded(0, 8), named("w")) float weight = 1;
  TAIN_MEMBER(uv, saved, editable, Slot{7}) float uv[2]{};
};

class Lamp : public Vertex {
  TAIN_CLASS(Lamp, tain::bases<Vertex>)

 public:
  TAIN_MEMBER(power, getter("power"), saved) [[nodiscard]] float power() const { return power_; }
  TAIN_MEMBER(mode, saved) unsigned mode : 3 = 1;
  TAIN_MEMBER(set_power, setter("power")) void set_power(float power) { power_ = power, ++sets; }
  TAIN_MEMBER(label, getter("label"), saved) [[nodiscard]] std::string_view label() const { return label_; }
  TAIN_MEMBER(set_label, setter("label")) void set_label(std::string_view label) { label_ = label, ++sets; }
  TAIN_MEMBER(tags, getter("tags"), saved) [[nodiscard]] const std::vector<int>& tags() const {
    return tags_;
  }
  TAIN_MEMBER(set_tags, setter("tags")) void set_tags(std::vector<int> tags) {
    tags_ = std::move(tags), ++sets;
  }
  TAIN_MEMBER(aim, getter("aim"), saved) [[nodiscard]] Vec3 aim() const { return aim_; }
  TAIN_MEMBER(set_aim, setter("aim")) void set_aim(const Vec3& aim) { aim_ = aim, ++sets; }
  TAIN_MEMBER(twice, getter("twice")) [[nodiscard]] double twice() const { return 2 * power_; }
  TAIN_MEMBER(flash, callable) void flash() {}

  int sets = 0;

 private:
  float power_ = 2;
  std::string label_ = "a label that is too long for a small string";
  std::vector<int> tags_{1};
  Vec3 aim_;
};

struct Unknown {
  int value = 5;

 private:
  [[maybe_unused]] int hidden_ = 0;
};

struct Awkward {
  void* handle = nullptr;
  const int fixed = 3;
  int& outside;
  const unsigned bits : 4 = 9;
  Unknown unknown{};
};
TAIN_DESCRIBE(Awkward, (handle, transient), (fixed, transient), (outside, transient), (bits, transient),
              (unknown, transient))

struct Owner : Named, private Awkward {
  TAIN_CLASS(Owner, tain::bases<Named, Awkward>)
  explicit Owner(int& its_outside) : Awkward{.outside = its_outside} {}
};

struct Reordered : Tile {
  std::unique_ptr<int> last;
};
TAIN_DESCRIBE((Reordered, partial), last, row)

struct Nothing {};
TAIN_DESCRIBE(Nothing)

TEST(ForEachProperty, GivesThePropertiesOfTheTable) {
  expect_as_table(full());
  expect_as_table(full().scalars);
  expect_as_table(full().unaddressed);
  expect_as_table(Packed{1, 2, 3});
  expect_as_table(Lamp{});
  expect_as_table(Reordered{});
  expect_as_table(*tain::make_unique<Circle>());
  expect_as_table(std::pair<int, std::string>(1, "a"));
  expect_as_table(std::tuple<bool, double, Item>());
  expect_as_table(Nothing{});
}

TEST(ForEachProperty, GivesEachValueItsOwnType) {
  static_assert(
      has_types<Lamp, Vec3, float, float[2], float, unsigned, std::string, std::vector<int>, Vec3, double>());
  static_assert(has_types<Awkward, void*, int, int, unsigned, Unknown>());
  static_assert(has_types<Shape, Vec3>());
  Lamp lamp;
  EXPECT_EQ(mutable_names(lamp), "position w uv power mode label tags aim ");
  EXPECT_EQ(mutable_names(std::as_const(lamp)), "");
}

TEST(ForEachProperty, AnswersAtCompileTime) {
  std::string chosen;
  tain::for_each_property(Vertex{}, [&](auto property, auto& /*value*/) {
    static_assert(std::is_empty_v<decltype(property)>);
    if constexpr (property.has(saved)) {
      static_assert(property.template has<Slot>() && !property.template has<bounded>());
      constexpr int slot = property.template annotation<Slot>()->number;
      chosen += std::string(property.name()) + std::to_string(slot);
    } else {
      static_assert(property.name() == "w" && property.offset() == offsetof(Vertex, weight));
      static_assert(property.template annotation<Slot>() == nullptr && !property.template has<Slot>());
      static_assert(property.template annotation<bounded>()->maximum() == 8);
    }
  });
  EXPECT_EQ(chosen, "position4uv7");

  constexpr std::size_t bytes = [] {
    std::size_t sum = 0;
    tain::for_each_property<Vertex>(
        [&](auto property) { sum += sizeof(typename decltype(property)::value_type); });
    return sum;
  }();
  EXPECT_EQ(bytes, 24U);
}

/// Sets `out` to the sum of the others, at every depth.
template <class T, class... Other>
void add_up(T& out, const Other&... others) {
  if constexpr (std::is_arithmetic_v<T> && !std::is_const_v<T>) {
    out = static_cast<T>((others + ...));
  } else if constexpr (std::is_same_v<T, Lamp> || std::is_same_v<T, Vec3> || std::is_same_v<T, Packed>) {
    tain::for_each_property(out, others...,
                            [](auto, auto& sum, const auto&... parts) { add_up(sum, parts...); });
  }
}

TEST(ForEachProperty, TakesAnyNumberOfObjectsInStep) {
  const Vec3 a{1, 2, 3};
  Vec3 out;
  add_up(out, a);
  EXPECT_EQ(out, a);
  add_up(out, out, a);
  EXPECT_EQ(out, (Vec3{2, 4, 6}));
  add_up(out, a, a, out, a);
  EXPECT_EQ(out, (Vec3{5, 10, 15}));
}

TEST(ForEachProperty, WritesBackWhatHasNoAddress) {
  Lamp a;
  a.set_aim({1, 2, 3});
  Lamp out;
  add_up(out, a, a);
  EXPECT_EQ(out.weight, 2);
  EXPECT_EQ(out.power(), 4);
  EXPECT_EQ(+out.mode, 2);
  EXPECT_EQ(out.aim(), (Vec3{2, 4, 6}));

  Packed packed{1, 20, 0.25};
  add_up(packed, packed, packed);
  EXPECT_TRUE(packed == (Packed{2, 40, 0.5}));

  a.set_label("short");
  a.set_tags({2, 3});
  tain::for_each_property(a, out, [](auto /*property*/, auto& first, auto& second) {
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(first)>>) std::swap(first, second);
  });
  EXPECT_EQ(out.label(), "short");
  EXPECT_EQ(out.tags(), (std::vector{2, 3}));
  EXPECT_EQ(a.tags(), std::vector{1});
  EXPECT_EQ(a.power(), 4);
}

TEST(ForEachProperty, RunsASetterOnlyIfTheValueMayHaveChanged) {
  Lamp lamp;
  tain::for_each_property(lamp, [](auto /*property*/, const auto& /*value*/) {});
  tain::for_each_property(lamp, [calls = 0](const tain::Property& /*property*/,
                                            const auto& /*value*/) mutable { return ++calls; });
  EXPECT_EQ(lamp.sets, 0);

  // Of these only the list is not compared with what it was.
  Lamp source;
  tain::for_each_property(lamp, source, [](auto /*property*/, auto&& /*to*/, const auto& /*from*/) {});
  EXPECT_EQ(lamp.sets, 1);
  EXPECT_EQ(source.sets, 0);
}

TEST(ForEachProperty, ReachesMembersThatTheTableHoldsAsOpaque) {
  int outside = 1;
  Owner owner(outside);
  expect_as_table(owner);
  EXPECT_EQ(mutable_names(owner), "name handle outside unknown ");
  int sum = 0;
  tain::for_each_property(owner, [&](auto property, auto& value) {
    if constexpr (property.name() == "outside") value = 20;
    if constexpr (property.name() == "unknown") sum += value.value;
    if constexpr (std::is_integral_v<typename decltype(property)::value_type>) sum += static_cast<int>(value);
  });
  EXPECT_EQ(outside, 20);
  EXPECT_EQ(sum, 3 + 20 + 9 + 5);
}

union Matrix {
  float cells[4];
  float rows[2][2];
};
TAIN_DESCRIBE(Matrix, cells)

class Fitted {
  TAIN_CLASS(Fitted, spelled(camel_case))

 public:
  TAIN_MEMBER(layer_bits, saved, as_enum<Layers>) std::uint32_t layer_bits = 1;
  TAIN_MEMBER(tint, saved, as_enum<Colour>) unsigned tint : 2 = 1;
  TAIN_MEMBER(mask, getter("mask"), saved, as_enum<Layers>) [[nodiscard]] int mask() const { return mask_; }
  TAIN_MEMBER(set_mask, setter("mask")) void set_mask(int mask) { mask_ = mask; }
  TAIN_MEMBER(follows, saved, as_link) Vec3* follows = nullptr;
  TAIN_MEMBER(aim, getter("aim"), saved, as_link) [[nodiscard]] Vec3* aim() const { return aim_; }
  TAIN_MEMBER(set_aim, setter("aim")) void set_aim(Vec3* aim) { aim_ = aim; }
  TAIN_MEMBER(matrix, saved) Matrix matrix{{1, 2, 3, 4}};
  TAIN_MEMBER(count, saved) std::atomic<int> count = 0;

 private:
  int mask_ = 1;
  Vec3* aim_ = nullptr;
};

TEST(ForEachProperty, GivesTheDeclaredTypesOfMembersThatAnnotationsFit) {
  static_assert(has_types<Fitted, std::uint32_t, unsigned, int, Vec3*, Vec3*, Matrix, std::atomic<int>>());
  static_assert(has_types<Matrix, float[4]>());
  Fitted fitted;
  expect_as_table(fitted);
  expect_as_table(fitted.matrix);
  EXPECT_EQ(mutable_names(fitted), "layerBits tint mask follows aim matrix count ");
  Vec3 target;
  tain::for_each_property(fitted, [&](auto property, auto& value) {
    using T = typename decltype(property)::value_type;
    if constexpr (std::is_integral_v<T>) value += 1;
    if constexpr (std::is_pointer_v<T>) value = &target;
  });
  EXPECT_EQ((std::array<unsigned, 3>{fitted.layer_bits, fitted.tint, static_cast<unsigned>(fitted.mask())}),
            (std::array<unsigned, 3>{2, 2, 2}));
  EXPECT_EQ(fitted.follows, &target);
  EXPECT_EQ(fitted.aim(), &target);
}

TEST(ForEachProperty, TakesAnObjectThatNoFactoryHasMade) {
  Circle circle;
  tain::for_each_property(circle, [&](auto property, auto& value) {
    using T = typename decltype(property)::value_type;
    EXPECT_EQ(property.view(circle).template get_if<T>(), &value);
  });
}

}  // namespace for_each_property_test
