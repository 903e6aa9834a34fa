// Saving, loading and merging a polymorphic graph, and instancing a prefab.

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <tain/binary.hpp>
#include <tain/json.hpp>
#include <tain/scene.hpp>
#include <vector>

#include "harness/memory.hpp"
#include "harness/timing.hpp"
#include "topics/scenes/world.hpp"

namespace bench {

struct Node : tain::Object {
  TAIN_CLASS(Node, tain::bases<tain::Object>)
  TAIN_MEMBER(values, saved) Character values;
  TAIN_MEMBER(parent, saved) tain::Weak<Node> parent;
  TAIN_MEMBER(children, saved) std::vector<tain::Ref<Node>> children;
};

struct Hunter final : Node {
  TAIN_CLASS(Hunter, tain::bases<Node>)
  TAIN_MEMBER(target, saved) tain::Ref<Node> target;
};

struct Lamp final : Node {
  TAIN_CLASS(Lamp, tain::bases<Node>)
  TAIN_MEMBER(charge, saved) float charge = 1;
};

struct Component final : tain::Object {
  TAIN_CLASS(Component, tain::bases<tain::Object>)
  TAIN_MEMBER(level, saved) std::size_t level = 0;
};

struct Rig final : tain::Object {
  TAIN_CLASS(Rig, tain::bases<tain::Object>)
  TAIN_MEMBER(parts, saved) std::vector<std::unique_ptr<Component>> parts;
};

namespace {

using Nodes = std::vector<tain::Ref<Node>>;

Nodes build(tain::Heap& heap, const std::vector<Character>& values) {
  Nodes nodes;
  for (std::size_t i = 0; i < values.size(); ++i) {
    nodes.push_back(class_of(i) == 0   ? heap.create<Node>()
                    : class_of(i) == 1 ? tain::Ref<Node>(heap.create<Hunter>())
                                       : heap.create<Lamp>());
    nodes[i]->values = values[i];
    if (i == 0) continue;
    nodes[i]->parent = nodes[parent_of(i)];
    nodes[parent_of(i)]->children.push_back(nodes[i]);
  }
  for (std::size_t i = 1; i < nodes.size(); i += 3)
    tain::cast<Hunter>(nodes[i])->target = nodes[target_of(i, nodes.size())];
  return nodes;
}

Checksum digest_of(tain::Ref<Node> root) {
  const auto target = [](const Node& node) {
    return tain::is_a<Hunter>(node) ? tain::cast<Hunter>(&node)->target.get() : nullptr;
  };
  return digest_level(root.get(), target, [](const Node& node) { return node.parent.lock().get(); });
}

struct Level {
  explicit Level(const std::vector<Character>& values) : root(build(heap, values)[0]) {
    registry.add<Hunter, Lamp>().value();
  }

  bool round_trip() {
    return tain::binary::save(root, bytes) &&
           tain::binary::load(loaded, bytes, {.heap = &into, .registry = &registry});
  }

  [[nodiscard]] bool is_right() const {
    return digest_of(loaded) == digest_of(root) && into.size() == heap.size();
  }

  void drop_loaded() { into.collect(); }

  tain::Heap heap;
  tain::Heap into;
  tain::Registry registry;
  tain::Ref<Node> root;
  tain::Ref<Node> loaded;
  std::vector<std::byte> bytes;
};

constexpr std::size_t small = 100'000;

Sizes sizes_of(const std::string& name) { return {name + ", 100,000 objects", name + ", 1,000,000 objects"}; }

template <class AnyLevel>
Contender contender(const std::string& name, AnyLevel& level) {
  return {name, [&] { return Checksum{level.round_trip()}; }, [&] { return Checksum{level.is_right()}; },
          [&] { level.drop_loaded(); }};
}

template <class AnyLevel>
std::optional<double> megabytes(std::size_t size) {
  return added_megabytes([size](const auto& start) {
    AnyLevel(make_scene(10)).round_trip();
    const std::vector<Character> values = make_scene(size);
    AnyLevel level(values);
    start();
    return level.round_trip() && level.is_right();
  });
}

void memory_row(Suite& suite) {
  if (!suite.wants("scale-memory")) return;
  const Sizes theirs = sizes_of("by hand");
  const Sizes ours = sizes_of("Tain");
  suite.report({.id = "scale-memory",
                .title = "peak memory to save and load a graph",
                .unit = "MB",
                .figures = {{theirs.small, megabytes<HandLevel>(small), "WRONG RESULT"},
                            {theirs.large, megabytes<HandLevel>(10 * small), "WRONG RESULT"},
                            {ours.small, megabytes<Level>(small), "WRONG RESULT"},
                            {ours.large, megabytes<Level>(10 * small), "WRONG RESULT"}},
                .targets = {grows_like(ours, theirs)}});
}

void graph_rows(Suite& suite) {
  if (!suite.wants("graph") && !suite.wants("scale-time")) return;
  const std::vector<Character> values = make_scene(small);
  HandLevel by_hand(values);
  Level level(values);
  SharedLevel shared(values);
  race(suite, {.id = "graph",
               .title = "save and load an object of a 100,000-object graph",
               .operations = small,
               .expected = 2,
               .contenders = {contender("by hand", by_hand),
                              contender("Tain", level),
                              {"cereal", [&] { return Checksum{shared.round_trip()}; },
                               [&] { return Checksum{shared.digest() == digest_of(level.root)}; },
                               [&] { shared.drop_loaded(); }}},
               .targets = {faster("Tain", 2, "cereal")}});
  if (!suite.wants("scale-time")) return;
  const std::vector<Character> more_values = make_scene(10 * small);
  HandLevel large_by_hand(more_values);
  Level large(more_values);
  const Sizes theirs = sizes_of("by hand");
  const Sizes ours = sizes_of("Tain");
  race(suite, {.id = "scale-time",
               .title = "save and load a whole graph",
               .expected = 2,
               .contenders = {contender(theirs.small, by_hand), contender(theirs.large, large_by_hand),
                              contender(ours.small, level), contender(ours.large, large)},
               .targets = {grows_like(ours, theirs)}});
}

constexpr std::size_t prefab_size = 20;

/// Copy constructors, with each reference's position worked out beforehand.
tain::Ref<Node> clone_by_hand(tain::Heap& heap, const std::array<const Node*, prefab_size>& patterns) {
  std::array<tain::Ref<Node>, prefab_size> made;
  for (std::size_t i = 0; i < prefab_size; ++i) {
    made[i] = class_of(i) == 0 ? heap.create<Node>(*patterns[i])
              : class_of(i) == 1
                  ? tain::Ref<Node>(heap.create<Hunter>(static_cast<const Hunter&>(*patterns[i])))
                  : heap.create<Lamp>(static_cast<const Lamp&>(*patterns[i]));
  }
  static constexpr auto targets = [] {
    std::array<std::size_t, prefab_size> found{};
    for (std::size_t i = 0; i < prefab_size; ++i) found[i] = target_of(i, prefab_size);
    return found;
  }();
  for (std::size_t i = 0; i < prefab_size; ++i) {
    Node& node = *made[i];
    if (i != 0) node.parent = made[parent_of(i)];
    for (std::size_t child = 0; child < node.children.size(); ++child)
      node.children[child] = made[i * children_each + child + 1];
    if (class_of(i) == 1) static_cast<Hunter&>(node).target = made[targets[i]];
  }
  return made[0];
}

void prefab_row(Suite& suite) {
  if (!suite.wants("prefab")) return;
  constexpr std::size_t instances = 100;
  tain::Heap source;
  const Nodes nodes = build(source, make_scene(prefab_size));
  std::array<const Node*, prefab_size> patterns{};
  for (std::size_t i = 0; i < prefab_size; ++i) patterns[i] = nodes[i].get();
  const std::vector<std::byte> file = tain::binary::save(nodes[0]).value();

  tain::Registry registry;
  registry.add<Hunter, Lamp>().value();
  tain::Heap heap;
  tain::Heap hands;
  const auto load = [&](std::string_view /*name*/, tain::Ref<tain::Object>& root,
                        const tain::LoadOptions& options) { return tain::binary::load(root, file, options); };
  tain::Prefabs prefabs(heap, registry, {load, {}});
  tain::Ref<Node> last;
  const auto making = [&](const char* name, tain::Heap& into, auto make) -> Contender {
    const auto pass = [&, make] {
      for (std::size_t i = 0; i < instances; ++i) last = make();
      return Checksum{into.size()};
    };
    return {name, pass, [&] { return digest_of(last); }, [&] { into.collect(); }};
  };
  race(suite,
       {.id = "prefab",
        .title = "make an instance of 20 objects",
        .operations = instances,
        .expected = instances * prefab_size + digest_of(nodes[0]),
        .contenders = {making("by hand", hands, [&] { return clone_by_hand(hands, patterns); }),
                       making("Tain", heap, [&] { return prefabs.instantiate<Node>("squad").value(); })},
        .targets = {at_most("Tain", 3, {"by hand"})}});
}

/// A scene of one instance, which overrides a value in each of its components.
struct Overridden {
  explicit Overridden(std::size_t components) {
    registry.add<Rig, Component>().value();
    const tain::Ref<Rig> rig = heap.create<Rig>();
    while (rig->parts.size() < components) rig->parts.push_back(tain::make_unique<Component>());
    prefab = tain::binary::save(rig).value();
    const tain::Ref<Rig> instance = prefabs.instantiate<Rig>("rig").value();
    for (std::size_t i = 0; i < components; ++i) instance->parts[i]->level = i + 1;
    scene = tain::binary::save(instance).value();
  }

  Contender contender(const char* name) {
    const auto pass = [this] {
      return Checksum{
          tain::binary::load(loaded, scene, {.heap = &heap, .registry = &registry, .prefabs = &prefabs}) &&
          tain::binary::save(loaded, again)};
    };
    const auto is_right = [this] {
      std::size_t right = 0;
      while (right < loaded->parts.size() && loaded->parts[right]->level == right + 1) ++right;
      return Checksum{right == loaded->parts.size() && again == scene};
    };
    return {name, pass, is_right, [this] { heap.collect(); }};
  }

  tain::Heap heap;
  tain::Registry registry;
  std::vector<std::byte> prefab;
  std::vector<std::byte> scene;
  std::vector<std::byte> again;
  tain::Prefabs prefabs{
      heap,
      registry,
      {[this](std::string_view /*name*/, tain::Ref<tain::Object>& root, const tain::LoadOptions& options) {
         return tain::binary::load(root, prefab, options);
       },
       {}}};
  tain::Ref<Rig> loaded;
};

void overrides_row(Suite& suite) {
  if (!suite.wants("scale-overrides")) return;
  constexpr const char* few_name = "1,000 components";
  constexpr const char* many_name = "10,000 components";
  Overridden few(1'000);
  Overridden many(10'000);
  race(suite, {.id = "scale-overrides",
               .title = "load and save an instance with an override in each component",
               .expected = 2,
               .contenders = {few.contender(few_name), many.contender(many_name)},
               .targets = {at_most(many_name, 15, {few_name})}});
}

/// What one of two people, side 0 or 1, does to a level. `nodes` are its objects by their `level`, which
/// numbers them.
using LevelEdit = void (*)(tain::Heap& heap, const Nodes& nodes, std::size_t side);

void edit_a_few(tain::Heap& /*heap*/, const Nodes& nodes, std::size_t side) {
  for (std::size_t i = side; i < nodes.size(); i += nodes.size() / 10) ++nodes[i]->values.health;
}

void edit_all(tain::Heap& /*heap*/, const Nodes& nodes, std::size_t side) {
  for (const tain::Ref<Node> node : nodes)
    side == 0 ? void(++node->values.gold) : void(node->values.position.x += 1);
}

/// Both sides append to the same lists, one of which grows long, and each deletes 4% of the objects.
void add_and_delete(tain::Heap& heap, const Nodes& nodes, std::size_t side) {
  for (std::size_t i = 0; i < nodes.size() / children_each; ++i) {
    const tain::Ref<Node> parent = nodes[i % 2 == 0 ? i : 0];
    parent->children.emplace_back(heap.create<Lamp>())->parent = parent;
  }
  // Hunters are nobody's target, and those in the second half have no children.
  for (std::size_t i = nodes.size() / 2 + 2 + 3 * side; i < nodes.size(); i += 12)
    std::erase(nodes[parent_of(i)]->children, nodes[i]);
}

/// The level's file after one side has edited `text`.
std::string edited(const std::string& text, const tain::Registry& registry, LevelEdit edit,
                   std::size_t side) {
  tain::Heap heap({.first_id = (side + 1) * 10 * small});
  tain::Ref<Node> root;
  tain::json::load(root, text, {.heap = &heap, .registry = &registry}).value();
  Nodes nodes(small);
  for (Nodes open{root}; !open.empty();) {
    const tain::Ref<Node> node = open.back();
    open.pop_back();
    if (node == root || node->values.level != 0) nodes[static_cast<std::size_t>(node->values.level)] = node;
    open.insert(open.end(), node->children.begin(), node->children.end());
  }
  edit(heap, nodes, side);
  return tain::json::save(root).value();
}

void merge_row(Suite& suite) {
  if (!suite.wants("merge")) return;
  std::vector<Character> values = make_scene(small);
  for (std::size_t i = 0; i < small; ++i) values[i].level = static_cast<std::int32_t>(i);
  tain::Heap heap({.first_id = 1});
  const tain::Ref<Node> root = build(heap, values)[0];
  const std::string base = tain::json::save(root).value();
  tain::Registry registry;
  registry.add<Hunter, Lamp>().value();
  tain::Heap into;
  tain::Ref<Node> loaded;
  Row row{.id = "merge", .title = "merge two edits of a JSON scene of 100,000 objects", .expected = 2};
  row.contenders.push_back(
      {"one load",
       [&] {
         return Checksum{tain::json::load(loaded, base, {.heap = &into, .registry = &registry}).has_value()};
       },
       [&] { return Checksum{digest_of(loaded) == digest_of(root)}; }, [&] { into.collect(); }});
  tain::json::Merged merged;
  for (const auto& [name, edit] : {std::pair<const char*, LevelEdit>("a few edits", &edit_a_few),
                                   {"every object edited", &edit_all},
                                   {"added and deleted", &add_and_delete}}) {
    const std::string ours = edited(base, registry, edit, 0);
    row.contenders.push_back(
        {name,
         [&, ours, theirs = edited(base, registry, edit, 1)] {
           merged = tain::json::merge(base, ours, theirs).value();
           return Checksum{merged.conflicts.empty()};
         },
         [&, both = edited(ours, registry, edit, 1)] { return Checksum{merged.text == both}; },
         [&] { merged = {}; }});
    row.targets.push_back(at_most(name, 5, {"one load"}));
  }
  race(suite, row);
}

}  // namespace

void run_topic(Suite& suite) {
  memory_row(suite);
  prefab_row(suite);
  overrides_row(suite);
  graph_rows(suite);
  merge_row(suite);
}

}  // namespace bench
