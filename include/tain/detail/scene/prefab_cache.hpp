// Loads each prefab once, and notices one that contains itself.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/scene/instance_update.hpp>

namespace tain::detail {

class PrefabCache final : public PrefabSource {
 public:
  using Shared = std::shared_ptr<const Prefab>;
  using Loaded = std::map<std::string, Shared, std::less<>>;

  /// Prefabs inside prefabs are loaded by recursion.
  static constexpr std::size_t deepest = 32;
  /// A few small files that each hold the next many times over could otherwise ask for any number.
  static constexpr std::size_t most_objects = 1'000'000;

  PrefabCache(const Registry& registry, PrefabStore store, const AssetFinder* assets)
      : registry_(registry), store_(std::move(store)), assets_(assets) {
    HeapAccess::collector(*dormant_).is_dormant = true;
  }
  ~PrefabCache() = default;

  [[nodiscard]] const Registry& registry() const noexcept { return registry_; }
  [[nodiscard]] const PrefabStore& store() const noexcept { return store_; }
  [[nodiscard]] Heap& dormant() const noexcept { return *dormant_; }
  [[nodiscard]] Loaded& loaded() noexcept { return loaded_; }

  /// Whether another cache, which is still there, loaded it.
  [[nodiscard]] bool is_anothers(const Prefab& prefab) const noexcept {
    const std::shared_ptr<const void> owner = static_cast<const SavedPrefab&>(prefab).owner.lock();
    return owner != nullptr && owner != life_;
  }

  /// Not null.
  Result<const Shared*> find(std::string_view name) {
    auto known = loaded_.find(name);
    if (known == loaded_.end()) [[unlikely]] {
      Result<std::shared_ptr<Prefab>> prefab = read(name);
      if (!prefab) return failure(prefab);
      if (auto cleared = clear_dead_ends(**prefab); !cleared) return failure(cleared);
      known = loaded_.emplace(name, std::move(*prefab)).first;
    }
    return &known->second;
  }

  /// A new version, from the file as it is now.
  TAIN_DETAIL_NOINLINE Result<std::shared_ptr<Prefab>> read(std::string_view name) {
    if (std::ranges::find(reading_, name, &Reading::name) != reading_.end()) {
      std::string chain;
      for (const Reading& outer : reading_) chain += join({excerpt(outer.name), " holds "});
      return failure(ErrorCode::clash,
                     {"the prefab ", excerpt(name), " contains itself: ", chain, excerpt(name)});
    }
    if (reading_.size() == deepest)
      return failure(ErrorCode::limit, {"prefabs are nested deeper than ", deepest, " levels"});
    if (!store_.load) return failure(ErrorCode::unsupported, {"the prefabs' store has no load function"});
    if (reading_.empty()) accounted_for_ = dormant_->size();
    reading_.push_back({std::string(name), 0});
    Ref<Object> root;
    Result<LoadReport> report = store_.load(
        name, root, {.heap = dormant_.get(), .registry = &registry_, .prefabs = this, .assets = assets_});
    reading_.pop_back();
    auto made = report ? make(name, raw(root), std::move(*report)) : failure(report);
    if (reading_.empty() && (!made || dormant_->size() != accounted_for_)) sweep();
    if (!made)
      return failure(made.error().code(), {"the prefab ", excerpt(name), ": ", made.error().message()});
    return made;
  }

  /// Destroys the objects in the dormant heap that are no prefab's patterns. It is never collected, since its
  /// objects refer to assets in another.
  void sweep() {
    GarbageCollector& collector = HeapAccess::collector(*dormant_);
    collector.slots().for_each([&](const HeapSlot& slot) {
      if (owned_.find(handle_of(slot)) == 0) collector.destroy(handle_of(slot));
    });
  }

  /// Every version that is still in use, by an instance or from here.
  [[nodiscard]] std::vector<std::shared_ptr<Prefab>> versions() {
    std::erase_if(versions_, [](const std::weak_ptr<Prefab>& version) { return version.expired(); });
    return {versions_.begin(), versions_.end()};
  }

  Result<Handle> place(std::string_view name, Heap& heap, std::span<const LoadNote>& notes) override {
    Result<const Shared*> prefab = find(name);
    if (!prefab) return failure(prefab);
    if (&heap == dormant_.get() && !reading_.empty() &&
        (reading_.back().objects += (**prefab)->ids.size()) > most_objects)
      return failure(ErrorCode::limit,
                     {"the instances in a prefab have more than ", most_objects, " objects"});
    notes = (**prefab)->report.notes();
    return Prefab::place(**prefab, heap);
  }

  bool restore(Handle root, Tree& tree, GraphLoad& graph, const Trail& trail) override {
    InstanceRecord record;
    if (!read_record(tree, graph.load(), trail, record)) return false;
    SceneExtras& instance = *extras_of(root);
    take_overrides(root, record, graph.load(), trail,
                   [&](std::size_t member) { return view_of(instance.members[member]); });
    if (!graph.check_links(trail.field("overrides"))) return false;
    for (Tree& lost : instance.lost) graph.link_all(lost, trail);
    hold_kept(root);
    for (const ObjectId id : record.removed) {
      if (const std::size_t member = instance.prefab->positions.find(id); member != nowhere)
        graph.remove_later(instance.members[member]);
    }
    return true;
  }

 private:
  struct Reading {
    std::string name;
    std::size_t objects;
  };

  /// Nulls the references to members that the file has removed. An instance would otherwise get handles into
  /// the dormant heap, which it may outlive.
  Result<void> clear_dead_ends(Prefab& prefab) const {
    const auto map = [&](Handle target) {
      const bool is_dormant = target != 0 && &heap_of(target) == &HeapAccess::collector(*dormant_);
      return is_dormant && !prefab.patterns().contains(target) ? 0 : target;
    };
    const Remap remap = remap_by(map);
    bool changed = false;
    for (const Handle pattern : prefab.patterns().handles()) {
      bool has_dead_end = false;
      Result<void> done = for_each_reference(
          pattern, Save::Purpose::saved_state,
          [&](Handle target, bool /*is_weak*/) { has_dead_end = has_dead_end || map(target) != target; });
      if (!done) return done;
      if (!has_dead_end || is_hidden(pattern)) continue;
      const View object = view_of(pattern);
      Result<Value> before = clone(object);
      if (!before) return failure(before);
      done = copy(object.type(), address_in(object), address_in(*before), {.remap = &remap});
      if (!done) return done;
      changed = true;
    }
    if (changed) prefab.plan();
    return {};
  }

  Result<std::shared_ptr<Prefab>> make(std::string_view name, Handle root, LoadReport report) {
    const bool is_own = is_alive(root) && &heap_of(root) == &HeapAccess::collector(*dormant_);
    auto prefab = allocate_(dormant_);
    prefab->name = name;
    prefab->owner = life_;
    prefab->report = std::move(report);
    Result<void> adopted =
        is_own ? prefab->adopt(root) : failure(ErrorCode::not_found, {"its root is not one of its objects"});
    if (!adopted) return failure(adopted);
    for (const Handle pattern : prefab->patterns().handles()) owned_.set(pattern, 1);
    accounted_for_ += prefab->patterns().size();
    if (versions_.size() == versions_.capacity()) (void)versions();
    versions_.push_back(prefab);
    return prefab;
  }

  /// A prefab's code then lies in the library that made this cache, and not in one that may be unloaded
  /// first.
  std::shared_ptr<SavedPrefab> (*allocate_)(std::shared_ptr<Heap>) = [](std::shared_ptr<Heap> heap) {
    return std::make_shared<SavedPrefab>(std::move(heap));
  };
  const Registry& registry_;
  PrefabStore store_;
  const AssetFinder* assets_;
  std::shared_ptr<Heap> dormant_ = std::make_shared<Heap>();
  Loaded loaded_;
  std::vector<std::weak_ptr<Prefab>> versions_;
  std::vector<Reading> reading_;
  HandleMap owned_;
  /// How many objects the dormant heap has if the present read has left no strays.
  std::size_t accounted_for_ = 0;
  std::shared_ptr<const void> life_ = std::make_shared<char>();
};

}  // namespace tain::detail
