// Values that are easy to get slightly wrong: those behind setters, those on a grid, and very many of them.

#include <gtest/gtest.h>

#include <cmath>

#include <tain/detail/net/packing.hpp>

#include "net/link.hpp"

namespace netgame::values_test {

class Gauge {
 public:
  TAIN_CLASS(Gauge)
  TAIN_MEMBER(value, getter("value"), replicated) [[nodiscard]] int value() const { return value_; }
  TAIN_MEMBER(set_value, setter("value")) void set_value(int value) {
    value_ = std::min({value, most_, cap});
  }
  TAIN_MEMBER(most, getter("most"), replicated) [[nodiscard]] int most() const { return most_; }
  /// It refills the gauge.
  TAIN_MEMBER(set_most, setter("most")) void set_most(int most) { value_ = most_ = most; }

  int cap = 1000;

 private:
  int value_ = 0;
  int most_ = 100;
};

struct Panel : tain::Object {
  TAIN_CLASS(Panel, tain::bases<tain::Object>)
  TAIN_MEMBER(main, replicated) Gauge main;
  TAIN_MEMBER(others, replicated) std::vector<Gauge> others{Gauge()};
};

TEST(NetSetters, SettleWhateverTheirOrderAndWhicheverHasChanged) {
  Duel<Panel> duel;
  for (const auto& [most, value] : {std::pair(200, 180), {300, 180}, {50, 20}}) {
    for (Gauge* gauge : {&duel.object->main, duel.object->others.data()})
      gauge->set_most(most), gauge->set_value(value);
    ASSERT_TRUE(duel.settle());
    EXPECT_EQ(duel.copy()->main.value(), value);
    EXPECT_EQ(duel.copy()->others.at(0).value(), value);
  }
  duel.copy()->main.cap = 30;
  duel.object->main.set_value(40);
  ASSERT_TRUE(duel.settle());
  EXPECT_EQ(
      std::exchange(duel.errors, {}),
      Lines{
          R"(netgame::values_test::Panel.main: a setter of netgame::values_test::Gauge changed it from "40" to "30")"});
}

template <class Real>
void check_grid(const quantized& grid) {
  const auto packing = tain::detail::replication::Packing::of(tain::type_of<Real>(), nullptr, &grid).value();
  const auto sent = [&](Real value) {
    const auto packed = packing.pack(packing.bits_at(&value));
    EXPECT_FALSE(packing.escapes(packed)) << value;
    packing.unpack(packed, &value);
    EXPECT_EQ(packing.pack(packing.bits_at(&value)), packed) << value;
    return value;
  };
  const auto low = static_cast<Real>(grid.minimum());
  const auto high = static_cast<Real>(grid.maximum());
  EXPECT_EQ(sent(low), low);
  EXPECT_EQ(sent(high), high);
  EXPECT_TRUE(low > 0 || high < 0 || sent(0) == 0);
  for (int i = 0; i <= 2000; ++i) {
    const Real value = std::lerp(low, high, static_cast<Real>(i) / 2000);
    ASSERT_NEAR(sent(value), value, 0.51 * grid.step());
  }
}

TEST(NetGrid, HasZeroAndBothEndsExactlyAndIsNowhereCoarserThanItsStep) {
  constexpr quantized grids[] = {{-3.14159, 3.14159, 0.01},
                                 {-500, 500, 0.01},
                                 {0, 6.3, 0.01},
                                 {0, 1, 0.3},
                                 {-1, 0, 0.3},
                                 {0.5, 10.2, 1},
                                 {-1e-9, 1, 0.1},
                                 {-0.1, 0.1, 5},
                                 {2, 3, 7},
                                 {-0.3, 0.9, 0.1}};
  for (const quantized& grid : grids) {
    SCOPED_TRACE(&grid - grids);
    check_grid<float>(grid);
    check_grid<double>(grid);
  }
}

#define NET_TEN(x) \
  NET_ONE(x##0)    \
  NET_ONE(x##1)    \
  NET_ONE(x##2)    \
  NET_ONE(x##3) NET_ONE(x##4) NET_ONE(x##5) NET_ONE(x##6) NET_ONE(x##7) NET_ONE(x##8) NET_ONE(x##9)
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name
#define NET_ONE(x) TAIN_MEMBER(x, replicated, editable) int x = 0;

struct Wide : tain::Object {
  TAIN_CLASS(Wide, tain::bases<tain::Object>)
  NET_TEN(a)
  NET_TEN(b)
  NET_TEN(c)
  NET_TEN(d) NET_TEN(e) NET_TEN(f) NET_TEN(g) TAIN_MEMBER(secret, replicated, owner_only) int secret = 0;
  TAIN_MEMBER(first, replicated, initial_only) int first = 0;
  TAIN_MEMBER(self, replicated) Weak<Wide> self;
  TAIN_MEMBER(name, replicated) std::string name;
};

#undef NET_ONE
#undef NET_TEN

TEST(NetWideClass, SendsEachOfMoreThanSixtyFourPropertiesAlone) {
  Duel<Wide> duel;
  const Player& other = duel.join();
  duel.object->secret = duel.object->first = 1;
  ASSERT_TRUE(duel.settle());
  for (const tain::Property& property : tain::type_of<Wide>().properties().first(70)) {
    ASSERT_TRUE(succeeds(tain::set(*duel.object, property.name(), 7)));
    EXPECT_LT(duel.bytes_to_settle(), 26U);
    ASSERT_EQ(tain::get<int>(*other.all<Wide>().at(0), property.name()), 7) << property.name();
  }
  duel.object->secret = duel.object->first = 2;
  duel.object->self = duel.object;
  duel.object->name = "last";
  ASSERT_TRUE(duel.settle());
  const Ref<Wide> seen = other.all<Wide>().at(0);
  EXPECT_TRUE(seen->secret == 0 && seen->first == 1 && seen->self == seen && seen->name == "last");
  EXPECT_EQ(duel.copy()->secret, 2);
}

}  // namespace netgame::values_test
