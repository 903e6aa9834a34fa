// One loaded version of a prefab: its objects, as patterns from which instances are made.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/graph/order.hpp>
#include <tain/detail/scene/prefab_recipe.hpp>
#include <tain/detail/value/link_rewrite.hpp>
#include <tain/detail/value/shared_copies.hpp>

namespace tain::detail {

/// The patterns are ordinary objects in a dormant heap. The instances inside the prefab's file are flattened
/// into it, so an instance belongs to one prefab, however many that one is made of.
class Prefab final : public LoadedPrefab {
 public:
  explicit Prefab(std::shared_ptr<Heap> dormant) noexcept : heap_(std::move(dormant)) {}
  ~Prefab() {
    CycleGuard guard;
    for (std::size_t i = 0; holds_shared_ && i < patterns_.size(); ++i) {
      if (const View pattern = view_of(patterns_[i])) guard.watch(pattern);
    }
    destroy_all(*heap_, patterns_.handles());
  }

  [[nodiscard]] Result<Tree> describe(Handle root, const GraphSave& graph) const override;
  [[nodiscard]] std::string anchors_for(View member, std::string_view path) const override;
  [[nodiscard]] Result<std::string> follow_anchors(View member, const LinkPlace& place) const override;

  /// Takes over what `root` leads to in the dormant heap. `bytes` is the size of its file.
  Result<void> adopt(Handle root, std::uint64_t bytes);

  /// Works out how instances are made. It must run again whenever the patterns' classes have been replaced.
  void plan();

  [[nodiscard]] const ObjectSet& patterns() const noexcept { return patterns_; }
  /// Whether it is, or is made of, the prefab of this name.
  [[nodiscard]] bool includes(std::string_view other) const noexcept { return files.contains(other); }

  /// What a reference in a pattern becomes in an instance with these members.
  [[nodiscard]] auto mapping(std::span<const Handle> members) const noexcept {
    return [this, members](Handle original) {
      return patterns_.contains(original) ? members[patterns_.position_of(original)] : original;
    };
  }

  /// What a member would be without overrides.
  [[nodiscard]] Result<Value> baseline(std::size_t member, std::span<const Handle> members) const;

  /// The same for the members that are `wanted`, sharing as the prefab's objects do. The others are empty.
  [[nodiscard]] Result<std::vector<Value>> baselines(std::span<const Handle> members,
                                                     FunctionRef<bool(std::size_t member)> wanted) const;

  /// Makes an instance, and gives its root. No hook runs.
  static Result<Handle> place(const std::shared_ptr<const Prefab>& self, Heap& heap) {
    const Prefab& prefab = *self;
    const GarbageCollector::Busy busy(HeapAccess::collector(heap));
    std::vector<Handle> members(prefab.parts_.size());
    for (std::size_t i = 0; i < members.size(); ++i) {
      Result<Handle> made = HeapAccess::create(heap, *prefab.parts_[i].type, prefab.parts_[i].object_offset);
      if (!made) [[unlikely]]
        return members.resize(i), destroy_all(heap, members), failure(made);
      members[i] = *made;
    }
    const auto map = prefab.mapping(members);
    const Remap remap = remap_by(map);
    const auto pattern_at = [&](std::size_t i) { return view_of(prefab.patterns_[i]); };
    SharedCopies shared(members.size(), pattern_at);
    const Descent descent{.remap = &remap, .copies = &shared, .defers_links = true};
    Result<void> status;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Part& part = prefab.parts_[i];
      char* const object = reinterpret_cast<char*>(slot_of(members[i]).object) - part.object_offset;
      if (!part.recipe.follow(object, members.data(), descent, status)) [[unlikely]]
        return shared.abandon(), destroy_all(heap, members), failure(status);
      SceneInfo& note = scene_info_of(members[i]);
      note.instance = members[0];
      note.member = i;
      if (!part.has_extras) [[likely]]
        continue;
      if (is_hidden(prefab.patterns_[i])) slot_of(members[i]).stamp |= stamp::hidden;
      copy_kept(members[i], prefab.patterns_[i], remap);
    }
    if (shared.has_met_links()) [[unlikely]] {
      HeapAccess::collector(heap).has_links = true;
      status = relink_copies(members.size(), pattern_at, [&](std::size_t i) { return view_of(members[i]); },
                             {.remap = &remap, .copies = &shared, .only = flag::saved});
      if (!status) return shared.abandon(), destroy_all(heap, members), failure(status);
    }
    SceneExtras& instance = make_extras(members[0]);
    instance.prefab = self;
    instance.members = std::move(members);
    return instance.members[0];
  }

  void run_hooks(Heap& heap, Handle root) const {
    if (hooked_.empty()) return;
    const GarbageCollector::Busy busy(HeapAccess::collector(heap));
    // A hook may destroy the root, and its list with it.
    const std::vector<Handle> members = extras_of(root)->members;
    AfterLoad hooks;
    for (const std::size_t member : hooked_) run_after_load_on(members[member], hooks);
  }

  /// Expires with the cache that loaded it.
  std::weak_ptr<PrefabCache> owner;

 private:
  struct Part {
    const Type* type;
    std::size_t object_offset;
    bool has_extras;
    Recipe recipe;
  };

  std::shared_ptr<Heap> heap_;
  ObjectSet patterns_;
  std::vector<Root<Object>> assets_;
  std::vector<Part> parts_;
  /// The members that may have an after_load hook, in the order in which those run.
  std::vector<std::size_t> hooked_;
  bool holds_shared_ = false;
};

/// For the root of an instance.
inline const Prefab& prefab_at(Handle root) noexcept {
  return static_cast<const Prefab&>(*extras_of(root)->prefab);
}

}  // namespace tain::detail
