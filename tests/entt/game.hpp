// The components of a small game, with an id in every kind of place.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <tain/entt.hpp>
#include <unordered_map>
#include <variant>
#include <vector>

#include "support/outcome.hpp"

namespace entt_test {

using namespace tain::annotations;
using entt::entity;
using outcome::fails;
using outcome::succeeds;
using tain::ErrorCode;

struct Position {
  TAIN_CLASS(Position, named("Position"), renamed_from("Place"))
  TAIN_MEMBER(x) float x = 0;
  TAIN_MEMBER(y) float y = 0;
};

struct Name {
  TAIN_CLASS(Name, named("Name"))
  TAIN_MEMBER(text, editable, saved) std::string text;
  std::unique_ptr<int> cache{};  // NOLINT(readability-redundant-member-init)
};

struct Frozen {
  TAIN_CLASS(Frozen, named("Frozen"))
};

struct Parent {
  TAIN_CLASS(Parent, named("Parent"))
  TAIN_MEMBER(id, editable, saved) entity id = entt::null;
  entity seen_by_hook = entt::null;
  TAIN_MEMBER(note, after_load) void note() { seen_by_hook = id; }
};

struct Banner {
  TAIN_CLASS(Banner, named("Banner"))
  TAIN_MEMBER(owner) entity owner = entt::null;
};

struct Order : tain::Object {
  TAIN_CLASS(Order, named("Order"))
};

struct Attack : Order {
  TAIN_CLASS(Attack, bases<Order>, named("Attack"))
  TAIN_MEMBER(target, saved) entity target = entt::null;
};

struct Wrapped {
  entity id = entt::null;
};

}  // namespace entt_test

template <>
struct tain::Adapter<entt_test::Wrapped> {
  using Form = entt::entity;
  static Form to_form(const entt_test::Wrapped& value) { return value.id; }
  static entt_test::Wrapped from_form(Form id) { return {id}; }
};

namespace entt_test {

/// It can only be moved.
struct Squad {
  TAIN_CLASS(Squad, named("Squad"))
  TAIN_MEMBER(members) std::vector<entity> members;
  TAIN_MEMBER(threat) std::unordered_map<entity, int> threat;
  TAIN_MEMBER(seen) std::set<entity> seen;
  TAIN_MEMBER(flanks) std::array<entity, 2> flanks{entt::null, entt::null};
  TAIN_MEMBER(leader) std::optional<entity> leader;
  TAIN_MEMBER(goal) std::variant<int, entity> goal;
  TAIN_MEMBER(order) std::unique_ptr<Order> order;
  TAIN_MEMBER(banner) std::shared_ptr<Banner> banner;
  TAIN_MEMBER(wrapped) Wrapped wrapped;
};

struct Bearer {
  TAIN_CLASS(Bearer, named("Bearer"))
  TAIN_MEMBER(banner) std::shared_ptr<Banner> banner;
};

/// It cannot move, so its pool deletes in place.
struct Pinned {
  TAIN_CLASS(Pinned, named("Pinned"))
  TAIN_MEMBER(value, editable, saved) int value = 0;
  std::mutex lock;
  const Pinned* self = nullptr;
  TAIN_MEMBER(note, after_load) void note() { self = this; }
};

/// Nothing describes it.
struct Sprite {
  int texture = 0;
};

template <class... T>
tain::ecs::Components listed() {
  tain::ecs::Components components;
  EXPECT_TRUE(succeeds(components.add<T...>()));
  return components;
}

inline const tain::ecs::Components& game() {
  static const auto components = listed<Position, Name, Frozen, Parent, Squad, Bearer, Pinned>();
  return components;
}

inline const tain::Registry& orders() {
  static tain::Registry types;
  EXPECT_TRUE(succeeds(types.add<Attack>()));
  return types;
}

struct Army {
  entity king, knight, page, empty;
};

inline Army raise_army(entt::registry& registry) {
  const entity king = registry.create();
  registry.destroy(registry.create());
  const Army army{king, registry.create(), registry.create(), registry.create()};
  const auto banner = std::make_shared<Banner>(army.knight);
  registry.emplace<Position>(army.knight, 1.5F, 2.F);
  registry.emplace<Position>(army.king, 3.F, 4.F);
  registry.emplace<Name>(army.king, "king");
  registry.emplace<Frozen>(army.page);
  registry.emplace<Parent>(army.knight, army.king);
  registry.emplace<Parent>(army.page, army.knight);
  registry.emplace<Parent>(army.king);
  registry.emplace<Bearer>(army.page, banner);
  registry.emplace<Pinned>(army.knight).value = 7;
  auto attack = tain::make_unique<Attack>();
  attack->target = army.page;
  registry.emplace<Squad>(army.king, Squad{{army.knight, army.page},
                                           {{army.knight, 3}, {army.page, 1}},
                                           {army.empty},
                                           {army.page, entt::null},
                                           entity{entt::null},
                                           army.knight,
                                           std::move(attack),
                                           banner,
                                           {army.page}});
  return army;
}

inline Army mapped(const Army& army, const tain::ecs::EntityMap& map) {
  return {map[army.king], map[army.knight], map[army.page], map[army.empty]};
}

inline void expect_army(const entt::registry& registry, const Army& army) {
  for (const entity one : {army.king, army.knight, army.page, army.empty}) ASSERT_TRUE(registry.valid(one));
  ASSERT_TRUE((registry.all_of<Position, Name, Parent, Squad>(army.king)));
  ASSERT_TRUE((registry.all_of<Position, Parent, Pinned>(army.knight)));
  ASSERT_TRUE((registry.all_of<Frozen, Parent, Bearer>(army.page)));
  EXPECT_TRUE(registry.orphan(army.empty));
  EXPECT_EQ(registry.get<Position>(army.knight).x, 1.5F);
  EXPECT_EQ(registry.get<Position>(army.king).y, 4);
  EXPECT_EQ(registry.get<Name>(army.king).text, "king");
  EXPECT_EQ(registry.get<Parent>(army.page).id, army.knight);
  EXPECT_TRUE(registry.get<Parent>(army.king).id == entt::null);
  EXPECT_EQ(registry.get<Pinned>(army.knight).value, 7);
  const Squad& squad = registry.get<Squad>(army.king);
  EXPECT_EQ(squad.members, (std::vector{army.knight, army.page}));
  EXPECT_TRUE(squad.threat == (decltype(squad.threat){{army.knight, 3}, {army.page, 1}}));
  EXPECT_TRUE(squad.seen == std::set{army.empty});
  EXPECT_TRUE(squad.flanks[0] == army.page && squad.flanks[1] == entt::null);
  EXPECT_TRUE(squad.leader.has_value() && *squad.leader == entt::null);
  EXPECT_EQ(std::get<entity>(squad.goal), army.knight);
  EXPECT_EQ(tain::cast<Attack>(squad.order.get())->target, army.page);
  EXPECT_EQ(squad.banner->owner, army.knight);
  EXPECT_EQ(squad.banner, registry.get<Bearer>(army.page).banner);
  EXPECT_EQ(squad.wrapped.id, army.page);
}

inline std::size_t alive(const entt::registry& registry) { return registry.storage<entity>()->free_list(); }

}  // namespace entt_test
