// Pointers whose count lies in their object: in every layer, and to a base of what another leads to.
#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tain/check.hpp>
#include <tain/markers.hpp>

#include "support/outcome.hpp"

namespace check_intrusive_test {

using namespace tain::annotations;

template <class T>
struct Counted {
  Counted() = default;
  explicit Counted(T* held) : object(held) {
    if (object != nullptr) ++object->count;
  }
  Counted(const Counted& other) : Counted(other.object) {}
  Counted& operator=(Counted other) noexcept {
    std::swap(object, other.object);
    return *this;
  }
  ~Counted() {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDelete): it cannot follow the count
    if (object != nullptr && --object->count == 0) delete object;
  }

  T* object = nullptr;
};

/// Its count lies outside the object.
struct Loose {
  std::shared_ptr<int> inside;
};

}  // namespace check_intrusive_test

template <>
struct tain::Adapter<check_intrusive_test::Loose> {
  using Pointer = check_intrusive_test::Loose;
  using Held = int;
  static constexpr bool shares = false;
  static int* get(Pointer& pointer) { return pointer.inside.get(); }
  static void emplace(Pointer& pointer) { pointer.inside = std::make_shared<int>(); }
  static void adopt(Pointer& pointer, int* object) { pointer.inside.reset(object); }
};

template <class T>
struct tain::Adapter<check_intrusive_test::Counted<T>> {
  using Pointer = check_intrusive_test::Counted<T>;
  using Held = T;
  static T* get(Pointer& pointer) { return pointer.object; }
  static void emplace(Pointer& pointer) { pointer = Pointer(new T); }
  static void adopt(Pointer& pointer, T* object) { pointer = Pointer(object); }
  static void share(Pointer& pointer, T* object) { pointer = Pointer(object); }
  static std::size_t use_count(const Pointer& pointer) { return pointer.object->count; }
};

namespace check_intrusive_test {

struct Cell {
  TAIN_CLASS(Cell)
  Cell() { ++alive; }
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  ~Cell() { --alive; }

  TAIN_MEMBER(size, editable, saved, replicated) int size = 0;
  TAIN_MEMBER(next, editable, saved, replicated) Counted<Cell> next;
  std::size_t count = 0;
  static inline int alive = 0;
};

struct Hive : tain::Object {
  TAIN_CLASS(Hive, tain::bases<tain::Object>)
  using Named = std::map<std::string, Counted<Cell>>;
  TAIN_MEMBER(first, editable, saved, replicated) Counted<Cell> first;
  TAIN_MEMBER(cells, editable, saved, replicated) std::vector<Counted<Cell>> cells;
  TAIN_MEMBER(named, editable, saved) Named named;
};

TEST(IntrusiveCheck, EveryLayerKeepsThemAndFreesTheirObjects) {
  {
    tain::Registry registry;
    ASSERT_TRUE(outcome::succeeds(registry.add<Hive>()));
    const tain::CheckReport report = tain::check_registry(registry, {.rounds = 8});
    EXPECT_TRUE(report.clean()) << report.to_string();
  }
  EXPECT_EQ(Cell::alive, 0);
}

struct Tint {
  TAIN_CLASS(Tint)
  TAIN_MEMBER(hue, saved) int hue = 0;
};

struct Comb {
  TAIN_CLASS(Comb)
  TAIN_MEMBER(size, saved) int size = 0;
  std::size_t count = 0;
};

struct HoneyComb : Tint, Comb {
  TAIN_CLASS(HoneyComb, tain::bases<Tint, Comb>)
};

template <class Base, class Whole>
void expect_refused(std::pair<Base, Whole> pointers) {
  for (const tain::Error& error :
       {tain::clone(pointers).error_or(tain::Error(tain::ErrorCode::limit, "")),
        tain::text::save(pointers).error_or(tain::Error(tain::ErrorCode::limit, ""))})
    EXPECT_TRUE(error.message().contains("would come apart")) << error.message();
}

TEST(IntrusiveCheck, ABaseAndItsWholeAreRefusedAsWithSharedPtr) {
  const auto shared = std::make_shared<HoneyComb>();
  expect_refused(std::pair(std::shared_ptr<Comb>(shared), shared));
  HoneyComb combs[2];
  // The test keeps a reference, since these lie on its stack.
  for (HoneyComb& comb : combs) comb.count = 1;
  expect_refused(std::pair(Counted<Comb>(&combs[0]), Counted<HoneyComb>(&combs[0])));
  const auto neighbours = std::pair(Counted<HoneyComb>(&combs[0]), Counted<HoneyComb>(&combs[1]));
  EXPECT_TRUE(outcome::succeeds(tain::text::save(neighbours)));
}

TEST(IntrusiveCheck, APointerThatDoesNotShareLoadsAnObjectOfItsOwn) {
  const std::vector<Loose> saved(2, Loose{std::make_shared<int>(7)});
  std::vector<Loose> loaded;
  ASSERT_TRUE(outcome::succeeds(tain::text::load(loaded, tain::text::save(saved).value())));
  EXPECT_TRUE(loaded.at(0).inside != loaded.at(1).inside && *loaded[1].inside == 7);
}

}  // namespace check_intrusive_test
