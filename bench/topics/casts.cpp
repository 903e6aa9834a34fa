// Checked down-casts. Every contender casts the same objects; EnTT has no down-cast.

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <tain/markers.hpp>
#include <tain/tain.hpp>
#include <utility>
#include <vector>

#ifdef BENCH_HAS_RTTR
#include <rttr/type>
#else
#define RTTR_ENABLE(...)
#endif

#include "harness/opaque.hpp"
#include "harness/timing.hpp"

namespace bench {

// The ancestors are held in place and padded with nulls, so a cast is one load and one comparison
// with no test of the depth.
struct ClassInfo {
  std::array<const ClassInfo*, 8> ancestors{};
};

constexpr ClassInfo extend(ClassInfo parent, std::size_t depth, const ClassInfo* self) {
  parent.ancestors.at(depth) = self;
  return parent;
}

struct Depth1 : tain::Object {
  TAIN_CLASS(Depth1, tain::bases<tain::Object>)
  static constexpr std::size_t depth = 1;
  static constexpr ClassInfo info = extend({}, depth, &info);
  const ClassInfo* dynamic_info = &info;
  RTTR_ENABLE()
};

#define BENCH_DERIVE(Class, Base)                                       \
  struct Class : Base {                                                 \
    TAIN_CLASS(Class, tain::bases<Base>)                                \
    static constexpr std::size_t depth = Base::depth + 1;               \
    static constexpr ClassInfo info = extend(Base::info, depth, &info); \
    Class() { dynamic_info = &info; }                                   \
    RTTR_ENABLE(Base)                                                   \
  }

BENCH_DERIVE(Depth2, Depth1);
BENCH_DERIVE(Depth3, Depth2);
BENCH_DERIVE(Depth4, Depth3);
BENCH_DERIVE(Depth5, Depth4);
BENCH_DERIVE(Depth6, Depth5);
BENCH_DERIVE(Sibling2, Depth1);
BENCH_DERIVE(Sibling6, Depth5);

namespace {

// Few enough to stay in the first-level cache, where a slow cast has nothing to hide behind.
constexpr std::size_t object_count = 256;
constexpr std::size_t sweeps = 16;

using Objects = std::vector<std::unique_ptr<Depth1>>;

template <class To>
To* ancestor_cast(Depth1* object) {
  return object != nullptr && object->dynamic_info->ancestors[To::depth] == &To::info
             ? static_cast<To*>(object)
             : nullptr;
}

/// A pass that sums the addresses that `cast` gives.
template <class Cast>
auto over_objects(const Objects& objects, Cast cast) {
  return [&objects, cast] {
    Checksum sum = 0;
    for (std::size_t sweep = 0; sweep != sweeps; ++sweep) {
      for (const auto& object : objects) {
        sum += std::bit_cast<std::uintptr_t>(cast(opaque(object.get())));
      }
    }
    return sum;
  };
}

template <class Actual, class To>
void cast_row(Suite& suite, const std::string& id, std::vector<Target> targets = {}) {
  Objects objects(object_count);
  for (auto& object : objects) object = tain::make_unique<Actual>();

  constexpr bool hits = std::derived_from<Actual, To>;
  const auto known = [](Depth1* object) { return hits ? static_cast<To*>(object) : nullptr; };
  const auto by_tain = [](Depth1* object) { return tain::cast<To>(object); };
  const auto by_hand = [](Depth1* object) { return ancestor_cast<To>(object); };
  const auto by_rtti = [](Depth1* object) { return dynamic_cast<To*>(object); };
  Contender rttr{.name = "rttr_cast"};
#ifdef BENCH_HAS_RTTR
  rttr.pass = over_objects(objects, [](Depth1* object) { return rttr::rttr_cast<To*>(object); });
#endif

  targets.insert(targets.begin(), at_most("Tain", 1.5, {"ancestor array"}));
  race(suite, {.id = id,
               .title = "cast an object of depth " + std::to_string(Actual::depth) + " to " +
                        (hits ? "its" : "another") + " class of depth " + std::to_string(To::depth),
               .operations = object_count * sweeps,
               .expected = over_objects(objects, known)(),
               .contenders = {{"ancestor array", over_objects(objects, by_hand)},
                              {"Tain", over_objects(objects, by_tain)},
                              {"dynamic_cast", over_objects(objects, by_rtti)},
                              rttr},
               .targets = std::move(targets)});
}

}  // namespace

void run_topic(Suite& suite) {
  cast_row<Depth6, Depth2>(suite, "hit-2");
  cast_row<Depth6, Depth4>(suite, "hit-4");
  cast_row<Depth6, Depth6>(suite, "hit-6");
  cast_row<Depth6, Sibling2>(suite, "miss-2");
  cast_row<Depth6, Sibling6>(suite, "miss-6", {faster("Tain", 15, "dynamic_cast")});
  cast_row<Depth2, Depth6>(suite, "miss-shallow");
}

}  // namespace bench
