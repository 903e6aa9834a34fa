// for_each_property on classes that only reflection can describe.

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "value/typed_checks.hpp"

namespace for_each_property_reflection_test {

using namespace tain::annotations;
using namespace typed_checks;

struct Plain {
  int count = 1;
  std::string name = "rope";
  float row[2]{};
};

struct Marker {};
struct Interface {
  virtual ~Interface() = default;
};
struct Cache {
  double hits = 2;
};

class Actor : public Marker,
              public Interface,
              public std::enable_shared_from_this<Actor>,
              private Plain,
              [[=transient]] public Cache {
 public:
  [[=saved, =getter("mass")]] float mass() const { return grams_ / 1000; }
  float mass(float scale) const { return scale * mass(); }
  [[=setter("mass")]] void set_mass(float mass) { grams_ = mass * 1000; }
  int unmarked = 0;

 private:
  [[=saved, =named("health")]] short health_ = 3;
  float grams_ = 500;
  [[=saved]] bool alive_ : 1 = true;
};

struct Odd : virtual Cache {
  explicit Odd(int& its_outside) : outside(its_outside) {}
  union {
    float x = 1;
    float r;
  };
  union {
    int* pointer = nullptr;
    char small;
  };
  int : 3;
  const int bits : 4 = 5;
  int& outside;
  void (*callback)() = nullptr;
};

// As many members as properties, though not the same ones.
struct Chosen {
  int skipped = 0;
  union {
    [[=saved]] double x = 1;
    double r;
  };
  [[=saved, =getter("twice")]] double twice() const { return 2 * x; }
  [[=setter("twice")]] void set_twice(double twice) { x = twice / 2; }
};

struct Foreign : Plain {
  char first = 'a';
  void* user_data = nullptr;
  long last = 4;
  int area() const { return 6; }
};
TAIN_DESCRIBE((Foreign, and_the_rest), (area, getter("area")), (user_data, transient))

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
struct Quad {
  union {
    struct {
      float x, y;
    };
    float both[2];
  };
  union Cells {
    int cells[2];
    unsigned bits[2];
  } cells;
};
#pragma GCC diagnostic pop

struct [[=spelled(camel_case)]] Spelled {
  [[=saved]] int buffer_view = 1;
  int left_out = 0;
  [[=saved]] float byte_offset = 2;
};

TEST(ForEachPropertyByReflection, GivesThePropertiesOfTheTable) {
  static_assert(has_types<Quad, float, float, Quad::Cells>() && has_types<Quad::Cells, int[2]>());
  static_assert(has_types<Spelled, int, float>());
  expect_as_table(Quad{});
  static_assert(has_types<Plain, int, std::string, float[2]>());
  static_assert(has_types<Actor, int, std::string, float[2], double, float, short, bool>());
  static_assert(has_types<Chosen, double, double>());
  static_assert(has_types<Foreign, int, std::string, float[2], char, void*, long, int>());
  expect_as_table(Plain{});
  expect_as_table(Actor{});
  expect_as_table(Chosen{});
  expect_as_table(Foreign{});
}

TEST(ForEachPropertyByReflection, GivesStandInsForWhatHasNoOneValue) {
  int outside = 7;
  Odd odd(outside);
  expect_as_table(odd);
  std::string empty;
  tain::for_each_property(odd, [&](auto property, auto& value) {
    if constexpr (std::is_empty_v<typename decltype(property)::value_type>) empty += property.name().back();
    if constexpr (property.name() == "outside") value *= 2;
    if constexpr (property.name() == "bits") outside += value;
  });
  EXPECT_EQ(empty, "er");
  EXPECT_EQ(outside, 24);
}

}  // namespace for_each_property_reflection_test
