// Lists of every kind, whose elements have members that are not properties.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tain/lua.hpp>
#include <utility>
#include <vector>

#include "lua/state.hpp"

namespace lua_camp {

using namespace tain::annotations;

struct Cell {
  TAIN_CLASS(Cell)
  TAIN_MEMBER(count, editable, bounded(0, 9999)) int count = 0;
  int handle = 0;
};

/// It cannot be copied as bytes.
struct Sack {
  TAIN_CLASS(Sack)
  TAIN_MEMBER(count, editable, bounded(0, 9999)) int count = 0;
  int handle = 0;
  TAIN_MEMBER(label, editable) std::string label{};
};

/// Its destructor leaves it with a copy in place of a move.
struct Crate : Sack {
  TAIN_CLASS(Crate, tain::bases<Sack>)
  ~Crate() { seal.clear(); }
  std::string seal;
};

struct Drop {
  TAIN_CLASS(Drop)
  TAIN_MEMBER(item, editable, as_key) int item = 0;
  TAIN_MEMBER(count, editable) int count = 0;
  TAIN_MEMBER(upgrade, callable) void upgrade() { item += 100; }
};

struct Part : tain::Object {
  TAIN_CLASS(Part)
  TAIN_MEMBER(count, editable) int count = 0;
  TAIN_MEMBER(glow, editable) Cell glow;
  int handle = 0;
  std::shared_ptr<int> lease;
};
struct Lamp : Part {
  TAIN_CLASS(Lamp, tain::bases<Part>)
};

struct Kit {
  TAIN_CLASS(Kit)
  TAIN_MEMBER(parts, editable) std::vector<std::unique_ptr<Part>> parts;
  TAIN_MEMBER(kits, editable) std::vector<Kit> kits;
};

/// Its adapter refuses a list that does not start with its least number.
struct Ladder {
  std::vector<Sack> rungs;
};

}  // namespace lua_camp

template <>
struct tain::Adapter<lua_camp::Ladder> {
  using Form = std::vector<lua_camp::Sack>;
  static Form to_form(const lua_camp::Ladder& ladder) { return ladder.rungs; }
  static tain::Result<lua_camp::Ladder> from_form(Form form) {
    if (std::ranges::min_element(form, {}, &lua_camp::Sack::count) == form.begin())
      return lua_camp::Ladder{std::move(form)};
    return std::unexpected(tain::Error(tain::ErrorCode::out_of_range, "the least must come first"));
  }
};

namespace lua_camp {

struct Camp : tain::Object {
  TAIN_CLASS(Camp)
  TAIN_MEMBER(cells, editable) std::vector<Cell> cells;
  TAIN_MEMBER(sacks, editable) std::vector<Sack> sacks;
  TAIN_MEMBER(crates, editable) std::vector<Crate> crates;
  TAIN_MEMBER(queue, editable) std::deque<Sack> queue;
  TAIN_MEMBER(chain, editable) std::list<Sack> chain;
  TAIN_MEMBER(parts, editable) std::vector<std::unique_ptr<Part>> parts;
  TAIN_MEMBER(shared, editable) std::vector<std::shared_ptr<Sack>> shared;
  TAIN_MEMBER(stock, getter("stock"), editable) [[nodiscard]] std::vector<Sack> stock() const {
    return stocked;
  }
  TAIN_MEMBER(set_stock, setter("stock")) void set_stock(std::vector<Sack> all) { stocked = std::move(all); }
  TAIN_MEMBER(fixed, editable) std::array<Sack, 3> fixed;
  TAIN_MEMBER(stack, editable) std::list<Crate> stack;
  TAIN_MEMBER(ladder, editable) Ladder ladder;
  TAIN_MEMBER(drops, editable) std::vector<Drop> drops;
  TAIN_MEMBER(path, editable, bounded(0, 9)) std::vector<int> path{1, 2};
  TAIN_MEMBER(locked, saved) std::vector<int> locked{2, 1};
  TAIN_MEMBER(bits, editable) std::vector<bool> bits{true, false};
  TAIN_MEMBER(stores, editable) std::map<std::string, Sack> stores;
  TAIN_MEMBER(trails, editable) std::multimap<int, std::vector<int>> trails{{1, {1}}};
  TAIN_MEMBER(spare, editable) std::optional<Cell> spare = Cell{};
  TAIN_MEMBER(hand, editable) std::unique_ptr<Part> hand;
  TAIN_MEMBER(kit, editable) Kit kit;
  TAIN_MEMBER(chosen, editable) tain::Ref<Part> chosen;

  std::vector<Sack> stocked;
  std::vector<int> secret{1};
  std::unique_ptr<Part> buried;
  int changes = 0;

  TAIN_MEMBER(changed, on_change("sacks"), on_change("path"), on_change("drops")) void changed() {
    ++changes;
    EXPECT_TRUE(tain::call(*this, "on_changed"));
  }
  TAIN_MEMBER(on_changed, script_event) void on_changed() {}
  TAIN_MEMBER(on_found, script_event) void on_found(std::optional<Cell>& /*cell*/) {}

  TAIN_MEMBER(route, callable) std::vector<int>& route() { return path; }
  TAIN_MEMBER(all_sacks, callable) [[nodiscard]] const std::vector<Sack>& all_sacks() const { return sacks; }
  TAIN_MEMBER(all_stores, callable) std::map<std::string, Sack>* all_stores() { return &stores; }
  TAIN_MEMBER(all_bits, callable) std::vector<bool>& all_bits() { return bits; }
  TAIN_MEMBER(the_spare, callable) std::optional<Cell>& the_spare() { return spare; }
  TAIN_MEMBER(the_hand, callable) std::unique_ptr<Part>& the_hand() { return hand; }
  TAIN_MEMBER(the_secret, callable) std::vector<int>& the_secret() { return secret; }
  TAIN_MEMBER(the_locked, callable) std::vector<int>& the_locked() { return locked; }
  TAIN_MEMBER(all_shared, callable) [[nodiscard]] std::vector<std::shared_ptr<Sack>> all_shared() const {
    return shared;
  }
  TAIN_MEMBER(pack, callable) static Sack pack(int count) { return {count, 10 * count}; }
  TAIN_MEMBER(attach, callable) void attach(std::unique_ptr<Part> part) { parts.push_back(std::move(part)); }
  TAIN_MEMBER(bury, callable) void bury(std::unique_ptr<Part> part) { buried = std::move(part); }
  TAIN_MEMBER(lose, callable) void lose(Drop& drop) { drops.erase(drops.begin() + (&drop - drops.data())); }
};

template <class Element>
const auto& record_of(const Element& element) {
  if constexpr (requires { *element; }) {
    return *element;
  } else {
    return element;
  }
}

/// The counts. One whose handle is not ten times that has a question mark.
template <class List>
std::string counts(const List& list) {
  std::string text;
  for (const auto& element : list) {
    const auto& record = record_of(element);
    text += (text.empty() ? "" : " ") + std::to_string(record.count) +
            (record.handle == 10 * record.count ? "" : "?");
  }
  return text;
}

template <class List>
void fill(List& list) {
  if constexpr (requires { list.resize(3); }) list.resize(3);
  auto next = list.begin();
  for (const int count : {3, 1, 2}) {
    using Element = typename List::value_type;
    if constexpr (std::is_same_v<Element, std::unique_ptr<Part>>) *next = tain::make_unique<Lamp>();
    if constexpr (std::is_same_v<Element, std::shared_ptr<Sack>>) *next = std::make_shared<Sack>();
    auto& record = const_cast<std::remove_cvref_t<decltype(record_of(*next))>&>(record_of(*next));
    record.count = count;
    record.handle = 10 * count;
    ++next;
  }
}

class LuaCamp : public testing::Test, public lua_state::State {
 protected:
  LuaCamp() {
    EXPECT_TRUE(outcome::succeeds(registry.add<Camp, Lamp>()));
    EXPECT_TRUE(outcome::succeeds(tain::lua::open(lua, heap, registry)));
    fill(camp->sacks);
    fill(camp->parts);
    give("camp", camp.ref());
    give("other", other.ref());
  }

  tain::Registry registry;
  tain::Heap heap;
  tain::Root<Camp> camp{heap.create<Camp>()};
  tain::Root<Camp> other{heap.create<Camp>()};
};

}  // namespace lua_camp
