// An engine whose classes register with their world, and so have no default constructors.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include <tain/heap.hpp>

namespace factory_types {

using namespace tain::annotations;
using Lines = std::vector<std::string>;

struct World {
  World() = default;
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() { EXPECT_EQ(alive.size(), 0U) << "objects were never destroyed"; }

  std::set<const void*> alive;
  /// Without moves.
  int made = 0;
  /// How many more Emitters it takes.
  int room = 1'000'000;
  int first_frame = 7;
  /// What the `after_clone` hooks have said.
  Lines attached;
};

struct Palette {
  int brightest = 90;
};

/// Keeps its world's list of addresses right, so a missed or a second destructor shows.
class Membership {
 public:
  explicit Membership(World& world) : world_(world) { world.alive.insert(this), ++world.made; }
  Membership(Membership&& other) noexcept : world_(other.world_) { world_.alive.insert(this); }
  ~Membership() { EXPECT_EQ(world_.alive.erase(this), 1U); }

  [[nodiscard]] World& world() const { return world_; }

 private:
  World& world_;
};

/// The engine's own root.
class Component {
  TAIN_CLASS(Component)
 public:
  Component(const Component&) = delete;
  Component& operator=(const Component&) = delete;
  virtual ~Component() = default;

  [[nodiscard]] virtual const tain::Type& type() const = 0;
  friend const tain::Type& tain_dynamic_type(const Component& component) { return component.type(); }

  TAIN_MEMBER(attach, after_clone) void attach() { member.world().attached.push_back("component " + name); }

  TAIN_MEMBER(name, editable, saved, replicated) std::string name;
  Membership member;

 protected:
  explicit Component(World& world) : member(world) {}
};

class Sprite : public Component {
  TAIN_CLASS(Sprite, tain::bases<Component>)
 public:
  [[nodiscard]] const tain::Type& type() const override;

  TAIN_MEMBER(make, as_factory) static Sprite make(World& world) { return Sprite(world); }
  TAIN_MEMBER(show, after_clone) void show() { member.world().attached.push_back("sprite " + name); }

  TAIN_MEMBER(frame, editable, saved, replicated) int frame;

 protected:
  explicit Sprite(World& world) : Component(world), frame(world.first_frame) {}
};

class Light final : public Component {
  TAIN_CLASS(Light, tain::bases<Component>)
 public:
  [[nodiscard]] const tain::Type& type() const override;

  TAIN_MEMBER(power, editable, saved, replicated) int power;

 private:
  Light(World& world, int most) : Component(world), power(most) {}
  TAIN_MEMBER(make, as_factory) static Light make(World* world, const Palette& palette) {
    return {*world, palette.brightest};
  }
};

inline const tain::Type& Sprite::type() const { return tain::type_of<Sprite>(); }
inline const tain::Type& Light::type() const { return tain::type_of<Light>(); }

/// It can be neither copied nor moved, and does not know its type.
class Anchor {
  TAIN_CLASS(Anchor)
 public:
  Anchor(const Anchor&) = delete;
  Anchor& operator=(const Anchor&) = delete;

  TAIN_MEMBER(make, as_factory) static Anchor make(World& world) { return Anchor(world); }

  TAIN_MEMBER(depth, editable, saved, replicated) int depth = 3;
  Membership member;

 private:
  explicit Anchor(World& world) : member(world) {}
};

/// It can be moved but not assigned, and its factory may refuse.
struct Emitter {
  TAIN_CLASS(Emitter)
  TAIN_MEMBER(make, as_factory) static tain::Result<Emitter> make(World& world) {
    if (world.room == 0) return std::unexpected(tain::Error(tain::ErrorCode::limit, "the world is full"));
    --world.room;
    return Emitter{Membership(world)};
  }
  TAIN_MEMBER(attach, after_clone) void attach() const {
    member.world().attached.push_back("emitter " + std::to_string(rate));
  }

  Membership member;
  TAIN_MEMBER(rate, editable, saved, replicated) int rate = 5;
  /// Only a move keeps it.
  int handle = 0;
};

/// It has a default constructor too, which leaves it without a world.
struct Marker {
  static Marker make(const World* world) { return {.world = world}; }

  int id = 0;
  const World* world = nullptr;
};
TAIN_DESCRIBE((Marker, tain::partial), (id, editable, saved, replicated), (make, as_factory))

struct Stage {
  TAIN_CLASS(Stage)
  using Slot = std::variant<Emitter, int>;
  using Named = std::map<std::string, Anchor>;
  using Pair = std::array<Marker, 2>;
  TAIN_MEMBER(parts, editable, saved) std::vector<std::unique_ptr<Component>> parts;
  TAIN_MEMBER(shared, editable, saved) std::vector<std::shared_ptr<Component>> shared;
  TAIN_MEMBER(owned, editable, saved) std::unique_ptr<Anchor> owned;
  TAIN_MEMBER(anchors, editable, saved) std::vector<Anchor> anchors;
  TAIN_MEMBER(queue, editable, saved) std::deque<Anchor> queue;
  TAIN_MEMBER(emitters, editable, saved) std::list<Emitter> emitters;
  TAIN_MEMBER(named, editable, saved) Named named;
  TAIN_MEMBER(spare, editable, saved) std::optional<Emitter> spare;
  TAIN_MEMBER(slots, editable, saved) std::vector<Slot> slots;
  TAIN_MEMBER(markers, editable, saved) std::vector<Marker> markers;
  TAIN_MEMBER(pair, editable, saved) Pair pair;
};

/// Its members cannot be moved, since an Anchor cannot.
struct Mooring {
  TAIN_CLASS(Mooring)
  using Either = std::variant<int, Anchor, Emitter>;
  TAIN_MEMBER(maybe, editable, saved) std::optional<Anchor> maybe;
  TAIN_MEMBER(either, editable, saved) Either either;
};

class Actor : public tain::Object {
  TAIN_CLASS(Actor, tain::bases<tain::Object>)
 public:
  using Slot = std::variant<Emitter, int>;
  using Named = std::map<std::string, Anchor>;

  TAIN_MEMBER(make, as_factory) static Actor make(World& world) { return Actor(world); }
  TAIN_MEMBER(attach, after_clone) void attach() {
    world.attached.push_back("actor " + name + (target ? " at " + target->name : ""));
  }
  TAIN_MEMBER(wake, after_load, after_clone) void wake() { ++wakes; }

  TAIN_MEMBER(world, transient, untraced) World& world;
  TAIN_MEMBER(name, editable, saved, replicated) std::string name;
  TAIN_MEMBER(target, editable, saved, replicated) tain::Ref<Actor> target;
  TAIN_MEMBER(anchor, editable, saved, replicated, untraced) Anchor anchor;
  TAIN_MEMBER(emitters, editable, saved, replicated, untraced) std::vector<Emitter> emitters;
  TAIN_MEMBER(named, editable, saved, replicated, untraced) Named named;
  TAIN_MEMBER(slot, editable, saved, replicated, untraced) Slot slot = 1;
  TAIN_MEMBER(parts, editable, saved, replicated, untraced) std::vector<std::unique_ptr<Component>> parts;
  int wakes = 0;

 private:
  explicit Actor(World& home) : world(home), anchor(Anchor::make(home)) {}
};

inline Emitter emitter(World& world, int rate) { return {Membership(world), rate}; }

/// What a test of any layer starts with.
struct Engine {
  Engine() { EXPECT_TRUE((registry.add<Actor, Stage, Mooring, Sprite, Light>())); }

  tain::Ref<Actor> spawn(const std::string& name) {
    const tain::Ref<Actor> actor = tain::cast<Actor>(heap.create(tain::type_of<Actor>(), context).value());
    actor->name = name;
    return actor;
  }

  std::unique_ptr<Component> sprite(const std::string& name) {
    std::unique_ptr<Component> made = registry.create("factory_types::Sprite", context)->release<Component>();
    made->name = name;
    return made;
  }

  World world;
  Palette palette;
  tain::Contexts context{&world, &palette};
  tain::Registry registry;
  tain::Heap heap;
};

}  // namespace factory_types
