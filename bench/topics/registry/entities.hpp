// One hundred classes of ten members, to be registered and created by name.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <tain/markers.hpp>

// Calls X with each number from 100 to 199.
#define BENCH_TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
// clang-format off
#define BENCH_ENTITIES(X)                                                              \
  BENCH_TEN(X, 10) BENCH_TEN(X, 11) BENCH_TEN(X, 12) BENCH_TEN(X, 13) BENCH_TEN(X, 14) \
  BENCH_TEN(X, 15) BENCH_TEN(X, 16) BENCH_TEN(X, 17) BENCH_TEN(X, 18) BENCH_TEN(X, 19)
// clang-format on

// The ones that are created by name. RTTR needs over a second to compile each constructor.
#define BENCH_CREATED_ENTITIES(X) BENCH_TEN(X, 15)

namespace bench {

using namespace tain::annotations;

#define BENCH_DEFINE(n)                                        \
  struct Entity##n {                                           \
    TAIN_CLASS(Entity##n)                                      \
    TAIN_MEMBER(serial, editable, saved) int serial = n;       \
    TAIN_MEMBER(health, editable, saved) int health = 100;     \
    TAIN_MEMBER(level, editable, saved) int level = 1;         \
    TAIN_MEMBER(gold, editable, saved) int gold = 0;           \
    TAIN_MEMBER(speed, editable, saved) float speed = 4.5F;    \
    TAIN_MEMBER(mass, editable, saved) float mass = 70;        \
    TAIN_MEMBER(heading, editable, saved) float heading = 0;   \
    TAIN_MEMBER(alive, editable, saved) bool alive = true;     \
    TAIN_MEMBER(visible, editable, saved) bool visible = true; \
    TAIN_MEMBER(label, editable, saved) std::string label;     \
  };
BENCH_ENTITIES(BENCH_DEFINE)
#undef BENCH_DEFINE

#define BENCH_ENTITY_NAME(n) "bench::Entity" #n

struct EntityFacts {
  std::string_view name;
  int serial;
};

#define BENCH_FACTS(n) EntityFacts{BENCH_ENTITY_NAME(n), n},
inline constexpr std::array entities{BENCH_ENTITIES(BENCH_FACTS)};
inline constexpr std::array created_entities{BENCH_CREATED_ENTITIES(BENCH_FACTS)};
#undef BENCH_FACTS

}  // namespace bench
