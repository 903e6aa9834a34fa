// A container keeps its comparator's, hash's and allocator's state, whatever gives it a new value.
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <memory_resource>
#include <optional>
#include <set>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/edit.hpp>
#include <tain/scene.hpp>

#include "schema/formats.hpp"

namespace schema_container_state_test {

struct Order {
  bool descends = false;
  int grain = 1;
  bool operator()(int a, int b) const noexcept {
    return descends ? a / grain > b / grain : a / grain < b / grain;
  }
};
using Ranked = std::set<int, Order>;

struct Salted {
  std::size_t salt = 0;
  std::size_t operator()(int key) const noexcept { return static_cast<std::size_t>(key) ^ salt; }
};

/// Unlike a polymorphic allocator, it follows an assignment.
template <class T>
struct Tagged : std::allocator<T> {
  using propagate_on_container_move_assignment = std::true_type;  // NOLINT(readability-identifier-naming)
  using is_always_equal = std::false_type;                        // NOLINT(readability-identifier-naming)
  Tagged() = default;
  explicit Tagged(int its_tag) noexcept : tag(its_tag) {}
  template <class Other>
  Tagged(const Tagged<Other>& other) noexcept : tag(other.tag) {}  // NOLINT(google-explicit-constructor)
  bool operator==(const Tagged& other) const noexcept { return tag == other.tag; }
  int tag = 0;
};

struct Pooled {
  int pool = 0;
  std::vector<int> items;
};

}  // namespace schema_container_state_test

template <>
struct tain::Adapter<schema_container_state_test::Pooled> {
  using Pooled = schema_container_state_test::Pooled;
  using Element = int;
  static std::size_t size(const Pooled& list) { return list.items.size(); }
  static void resize(Pooled& list, std::size_t size) { list.items.resize(size); }
  static int& at(Pooled& list, std::size_t index) { return list.items[index]; }
  static Pooled empty_like(const Pooled& list) { return {list.pool, {}}; }
};

namespace schema_container_state_test {

using namespace tain::annotations;
using formats::fails, formats::Lines, formats::notes, formats::problem;

struct Shelf {
  TAIN_CLASS(Shelf)
  using Hashed = std::unordered_set<int, Salted>;
  using Numbers = std::vector<int, Tagged<int>>;
  using Bits = std::vector<bool, Tagged<bool>>;
  using Named = std::map<int, std::optional<Ranked>>;
  using Pair = std::array<Ranked, 2>;

  TAIN_MEMBER(ranked, saved, editable) Ranked ranked{{7}, Order{true}};
  TAIN_MEMBER(hashed, saved, editable) Hashed hashed;
  TAIN_MEMBER(numbers, saved, editable) Numbers numbers;
  TAIN_MEMBER(bits, saved, editable) Bits bits;
  TAIN_MEMBER(words, saved, editable) std::pmr::vector<std::pmr::string> words;
  TAIN_MEMBER(named, saved, editable) Named named;
  TAIN_MEMBER(pair, saved, editable) Pair pair;
  TAIN_MEMBER(pooled, saved, editable) Pooled pooled;
  TAIN_MEMBER(hidden, saved, editable, getter("hidden")) [[nodiscard]] const Ranked& hidden() const {
    return behind;
  }
  TAIN_MEMBER(hide, setter("hidden")) void hide(Ranked value) { behind = std::move(value); }
  Ranked behind;
};

inline Shelf filled() {
  Shelf shelf{{{1, 2, 3}, Order{}},
              {4},
              {5, 6},
              {true},
              {std::pmr::string(40, 'x'), "y"},
              {{1, Ranked{1, 2}}},
              {Ranked{1, 2}, Ranked{3, 4}},
              {0, {8}},
              {1, 2}};
  return shelf;
}

class ContainerState : public formats::EveryFormat {
 protected:
  [[nodiscard]] Shelf with_state() {
    const Ranked down({9}, Order{true});
    return {down,
            Shelf::Hashed({9}, 0, Salted{11}),
            Shelf::Numbers({9}, Tagged<int>(12)),
            Shelf::Bits(Tagged<bool>(13)),
            std::pmr::vector<std::pmr::string>({"z"}, &arena),
            {{1, down}},
            {Ranked(), down},
            {14, {9}},
            down};
  }

  void expect_state(const Shelf& shelf) {
    EXPECT_TRUE(shelf.ranked.key_comp().descends);
    EXPECT_EQ(shelf.hashed.hash_function().salt, 11U);
    EXPECT_EQ(shelf.numbers.get_allocator().tag, 12);
    EXPECT_EQ(shelf.bits.get_allocator().tag, 13);
    EXPECT_EQ(shelf.words.get_allocator().resource(), &arena);
    for (const std::pmr::string& word : shelf.words) EXPECT_EQ(word.get_allocator().resource(), &arena);
    for (const auto& [key, set] : shelf.named) EXPECT_TRUE(set.value_or(Ranked()).key_comp().descends);
    EXPECT_FALSE(shelf.pair[0].key_comp().descends);
    EXPECT_TRUE(shelf.pair[1].key_comp().descends);
    EXPECT_EQ(shelf.pooled.pool, 14);
    EXPECT_TRUE(shelf.behind.key_comp().descends);
  }

  void expect_filled(const Shelf& shelf) {
    expect_state(shelf);
    EXPECT_EQ(tain::get_text(shelf, "").value(),
              R"({ranked=[3, 2, 1], hashed=[4], numbers=[5, 6], bits=[true], words=[")" +
                  std::string(40, 'x') +
                  R"(", "y"], named={1=[2, 1]}, pair=[[1, 2], [4, 3]], pooled=[8], hidden=[2, 1]})");
  }

  std::pmr::monotonic_buffer_resource arena;
};
RUN_ON_EVERY_FORMAT(ContainerState);

TEST_P(ContainerState, OutlastsALoad) {
  Shelf shelf = with_state();
  EXPECT_EQ(notes(carry(filled(), shelf)), Lines{});
  expect_filled(shelf);
  EXPECT_EQ(notes(load(shelf, save(Shelf(), {.omit_defaults = true}))), Lines{});
  expect_state(shelf);

  Shelf::Named root = with_state().named;
  EXPECT_EQ(notes(carry(filled().named, root)), Lines{});
  EXPECT_EQ(tain::get_text(root, "[1]"), "[2, 1]");
}

TEST_P(ContainerState, ThatAConstructorGaveOutlastsTheLoadOfANewElement) {
  std::vector<Shelf> saved_shelves;
  saved_shelves.push_back(filled());
  std::vector<Shelf> shelves;
  EXPECT_EQ(notes(carry(saved_shelves, shelves)), Lines{});
  EXPECT_EQ(tain::get_text(shelves, "[0].ranked"), "[3, 2, 1]");
}

TEST_P(ContainerState, DecidesWhichKeysAreTheSameAndAFailedLoadChangesNothing) {
  for (const bool is_nested : {false, true}) {
    Shelf shelf = with_state();
    (is_nested ? shelf.named[1].emplace() : shelf.ranked) = Ranked({9}, Order{true, 10});
    const std::string before = tain::get_text(shelf, "").value();
    EXPECT_TRUE(fails(carry(filled(), shelf), tain::ErrorCode::ambiguous, {is_nested ? "named" : "ranked"}));
    EXPECT_EQ(tain::get_text(shelf, ""), before);
    expect_state(shelf);
  }
}

struct Rack {
  TAIN_CLASS(Rack)
  TAIN_MEMBER(owned, saved) std::unique_ptr<Ranked> owned = std::make_unique<Ranked>(Order{true});
  TAIN_MEMBER(shared, saved) std::shared_ptr<Ranked> shared = std::make_shared<Ranked>(Order{true});
  TAIN_MEMBER(named, saved) Shelf::Named named{{1, Ranked({1, 2}, Order{true})}};
};

TEST_P(ContainerState, OutlastsALoadBehindAPointerAndComesWithADefault) {
  const Rack full{std::make_unique<Ranked>(Ranked{1, 2}), std::make_shared<Ranked>(Ranked{3, 4})};
  Rack rack;
  rack.named.clear();
  EXPECT_EQ(notes(load(rack, save(full, {.omit_defaults = true}))), Lines{});
  EXPECT_EQ(tain::get_text(rack, ""), "{owned=[2, 1], shared=[4, 3], named={1=[2, 1]}}");
}

class ContainerStateInEdits : public ContainerState {};

TEST_F(ContainerStateInEdits, OutlastsSetAndReset) {
  Shelf shelf = with_state();
  const Shelf source = filled();
  EXPECT_EQ(problem(tain::set(shelf, "", source)), "");
  expect_filled(shelf);
  EXPECT_EQ(problem(tain::set(shelf, "ranked", Ranked{4, 5})), "");
  EXPECT_EQ(tain::get_text(shelf, "ranked"), "[5, 4]");
  EXPECT_EQ(problem(tain::set_text(shelf, "", "{numbers=[1], hidden=[6, 7], named={1=[3]}}")), "");
  EXPECT_EQ(tain::get_text(shelf, "hidden"), "[7, 6]");
  expect_state(shelf);
  for (const tain::Property& property : tain::type_of<Shelf>().properties())
    EXPECT_EQ(problem(tain::reset_to_default(shelf, property.name())), "");
  EXPECT_TRUE(shelf.numbers.empty());
  expect_state(shelf);
}

TEST_F(ContainerStateInEdits, OutlastsAPatchAndItsInverse) {
  Shelf shelf = with_state();
  const tain::Patch patch = tain::diff(shelf, filled()).value();
  EXPECT_EQ(notes(tain::apply(shelf, patch)), Lines{});
  expect_filled(shelf);
  EXPECT_EQ(notes(tain::apply(shelf, tain::invert(patch))), Lines{});
  EXPECT_TRUE(tain::equal(shelf, with_state()));
  expect_state(shelf);
}

struct Store : tain::Object {
  TAIN_CLASS(Store, tain::bases<tain::Object>)
  TAIN_MEMBER(shelf, saved, editable) Shelf shelf;
};

TEST_F(ContainerStateInEdits, OutlastsUndoAndRedo) {
  tain::Heap heap;
  const tain::Registry registry;
  tain::History history(heap, registry);
  const tain::Ref<Store> store = heap.create<Store>();
  std::destroy_at(&store->shelf);
  std::construct_at(&store->shelf, with_state());
  EXPECT_EQ(problem(history.set(store, "shelf", filled())), "");
  ASSERT_TRUE(history.undo());
  EXPECT_TRUE(tain::equal(store->shelf, with_state()));
  expect_state(store->shelf);
  ASSERT_TRUE(history.redo());
  expect_filled(store->shelf);
}

struct ByRank {
  const int* ranks = nullptr;
  bool operator()(int a, int b) const noexcept { return ranks[a] < ranks[b]; }
};

struct League {
  TAIN_CLASS(League)
  using Table = std::set<int, ByRank>;
  TAIN_MEMBER(ranks, saved) int ranks[2]{1, 0};
  TAIN_MEMBER(own, saved) Table own{ByRank{ranks}};
  TAIN_MEMBER(given, saved) Table given;
};

TEST_F(ContainerStateInEdits, ACloneHasTheSameOrderButNeverPointsIntoItsOriginal) {
  const Shelf shelf = with_state();
  const tain::Value copy = tain::clone(shelf).value();
  EXPECT_TRUE(copy.view().get_if<const Shelf>()->behind.key_comp().descends);
  EXPECT_EQ(copy.view().get_if<const Shelf>()->words.get_allocator().resource(),
            std::pmr::get_default_resource());

  const int outside[2]{1, 0};
  League league;
  league.own = {0, 1};
  league.given = League::Table({0, 1}, ByRank{outside});
  const tain::Value other = tain::clone(league).value();
  const League& cloned = *other.view().get_if<const League>();
  EXPECT_EQ(cloned.own.key_comp().ranks, &cloned.ranks[0]);
  EXPECT_TRUE(tain::equal(cloned, league));
}

}  // namespace schema_container_state_test
