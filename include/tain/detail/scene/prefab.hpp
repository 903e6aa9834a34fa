// One loaded version of a prefab: its objects, as patterns from which instances are made.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/graph/order.hpp>
#include <tain/detail/scene/prefab_recipe.hpp>

namespace tain::detail {

/// The patterns are ordinary objects in a dormant heap. The instances inside the prefab's file are flattened
/// into it, so an instance belongs to one prefab, however many that one is made of.
class Prefab : public LoadedPrefab {
 public:
  Prefab(const Prefab&) = delete;
  Prefab& operator=(const Prefab&) = delete;

  /// Takes over what `root` leads to in the dormant heap.
  Result<void> adopt(Handle root) {
    patterns_.add(root);
    const HeapInterface& own = HeapAccess::collector(*heap_);
    if (auto found = patterns_.add_reached(Save::Purpose::saved_state,
                                           [&](Handle target) { return &heap_of(target) == &own; });
        !found)
      return found;
    for (const Handle pattern : patterns_.handles()) {
      // The root is known by its position, so that it may be replaced by an instance of another prefab.
      ids.push_back(pattern == root ? 0 : lasting_id(pattern));
      positions.add(ids.back(), ids.size() - 1);
      if (instance_of(pattern) == pattern) add_used(static_cast<const Prefab&>(*extras_of(pattern)->prefab));
      Result<void> seen =
          for_each_reference(pattern, Save::Purpose::saved_state, [&](Handle target, bool /*is_weak*/) {
            if (is_alive(target) && !patterns_.contains(target) && &heap_of(target) != &own)
              assets_.emplace_back(Ref<Object>(FromHandle{}, target));
          });
      if (!seen) return seen;
    }
    if (positions.seal() != 0) return failure(ErrorCode::ambiguous, {"two of its objects have the same id"});
    plan();
    return {};
  }

  /// Works out how instances are made. It must run again whenever the patterns' classes have been replaced.
  void plan() {
    parts_.clear();
    for (const Handle pattern : patterns_.handles()) {
      const View object = view_of(pattern);
      parts_.push_back({&object.type(), offset_of_base(object.type(), key_for<Object>()),
                        extras_of(pattern) != nullptr, Recipe(object, patterns_)});
    }
    hooked_.clear();
    for (const Handle pattern : referred_first(patterns_.handles(), patterns_.handles())) {
      if (may_run_after_load(view_of(pattern).type())) hooked_.push_back(patterns_.position_of(pattern));
    }
  }

  [[nodiscard]] const ObjectSet& patterns() const noexcept { return patterns_; }
  /// Whether it is, or is made of, the prefab of this name.
  [[nodiscard]] bool includes(std::string_view other) const noexcept {
    return name == other || std::ranges::find(used_, other) != used_.end();
  }

  /// What a reference in a pattern becomes in an instance with these members.
  [[nodiscard]] auto mapping(std::span<const Handle> members) const noexcept {
    return [this, members](Handle original) {
      return patterns_.contains(original) ? members[patterns_.position_of(original)] : original;
    };
  }

  /// What a member would be without overrides.
  [[nodiscard]] Result<Value> baseline(std::size_t member, std::span<const Handle> members) const {
    Result<Value> made = default_object(*parts_[member].type);
    if (!made) return made;
    const auto map = mapping(members);
    Result<void> status;
    if (!parts_[member].recipe.follow(static_cast<char*>(address_in(*made)), members.data(), remap_by(map),
                                      status))
      return failure(status);
    return made;
  }

  /// Makes an instance, and gives its root. No hook runs.
  static Result<Handle> place(const std::shared_ptr<const Prefab>& self, Heap& heap) {
    const Prefab& prefab = *self;
    const GarbageCollector::Busy busy(HeapAccess::collector(heap));
    std::vector<Handle> members(prefab.parts_.size());
    for (std::size_t i = 0; i < members.size(); ++i)
      members[i] = HeapAccess::create(heap, *prefab.parts_[i].type, prefab.parts_[i].object_offset);
    const auto map = prefab.mapping(members);
    const Remap remap = remap_by(map);
    Result<void> status;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Part& part = prefab.parts_[i];
      char* const object = reinterpret_cast<char*>(slot_of(members[i]).object) - part.object_offset;
      if (!part.recipe.follow(object, members.data(), remap, status)) [[unlikely]]
        return destroy_all(heap, members), failure(status);
      SceneInfo& note = scene_info_of(members[i]);
      note.instance = members[0];
      note.member = i;
      if (!part.has_extras) [[likely]]
        continue;
      if (is_hidden(prefab.patterns_[i])) slot_of(members[i]).stamp |= stamp::hidden;
      copy_kept(members[i], prefab.patterns_[i], remap);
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
    for (const std::size_t member : hooked_) run_after_load_on(members[member]);
  }

  /// What loading its file reported.
  LoadReport report;

 protected:
  explicit Prefab(std::shared_ptr<Heap> dormant) noexcept : heap_(std::move(dormant)) {}
  ~Prefab() { destroy_all(*heap_, patterns_.handles()); }

 private:
  struct Part {
    const Type* type;
    std::size_t object_offset;
    bool has_extras;
    Recipe recipe;
  };

  void add_used(const Prefab& inner) {
    if (includes(inner.name)) return;
    used_.push_back(inner.name);
    for (const std::string& deeper : inner.used_) {
      if (!includes(deeper)) used_.push_back(deeper);
    }
  }

  std::shared_ptr<Heap> heap_;
  ObjectSet patterns_;
  std::vector<Root<Object>> assets_;
  std::vector<std::string> used_;
  std::vector<Part> parts_;
  /// The members that may have an after_load hook, in the order in which those run.
  std::vector<std::size_t> hooked_;
};

/// For the root of an instance.
inline const Prefab& prefab_at(Handle root) noexcept {
  return static_cast<const Prefab&>(*extras_of(root)->prefab);
}

}  // namespace tain::detail
