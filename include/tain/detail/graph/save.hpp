// Finds the objects that a value's references lead to, and decides how each is saved. The formats write them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include <tain/detail/graph/damage.hpp>
#include <tain/detail/graph/kept.hpp>
#include <tain/detail/heap/handle_map.hpp>

namespace tain::detail {

class GraphSave {
 public:
  enum class Role : std::uint8_t {
    plain,  // the format has written it
    tree,   // an instance's root, or an object with foreign parts: see `tree_at`
    asset,
    member,    // of an instance that is saved, whose record covers it
    dangling,  // the stand-in for a reference, which is written as it was read
  };

  struct Saved {
    Handle handle;
    ObjectId id;
    Role role;
    /// So far only trees refer to it, which do so by name.
    bool is_only_named = false;
  };

  /// `root` is the value that is being saved. An asset that it refers to directly is saved, and not just
  /// named.
  GraphSave(Save& save, View root) noexcept
      : save_(save),
        root_(root),
        subject_(shape(root.type()) == Shape::reference
                     ? ops<ReferenceOps>(root.type()).identity(root.address())
                     : 0) {
    save.rank = &lasting_id;
  }

  /// The position of a Ref's object, counted from 1, in the order in which they are met; 0 if it is gone.
  TAIN_DETAIL_INLINE std::uint32_t add(Handle handle) {
    if (const std::uint32_t known = use(handle)) return known;
    if (!is_present(handle)) return 0;
    objects_.push_back({handle, 0, Role::plain});
    numbers_.set(handle, static_cast<std::uint32_t>(objects_.size()));
    return static_cast<std::uint32_t>(objects_.size());
  }

  /// For a Weak: it adds only what is saved by name. Until `write_all` has returned, 0 is not final.
  std::uint32_t add_weak(Handle handle) {
    const std::uint32_t known = use(handle);
    if (known != 0 || !is_present(handle)) return known;
    has_weak_to_root_ = has_weak_to_root_ || handle == unwrapped_;
    return is_asset(handle) || is_dangling(handle) ? add(handle) : 0;
  }

  /// Like `number_of`, for a reference that is written as that number.
  TAIN_DETAIL_INLINE std::uint32_t use(Handle handle) noexcept {
    const std::uint32_t known = numbers_.find(handle);
    if (!trees_.empty() && known != 0) [[unlikely]]
      objects_[known - 1].is_only_named = false;
    return known;
  }

  [[nodiscard]] std::uint32_t number_of(Handle handle) const noexcept { return numbers_.find(handle); }

  /// Calls `write(object, position)` for each plain object, while it gives true. It may `add` more.
  template <class Write>
  bool write_all(Write write) {
    if (objects_.empty()) return true;
    // Every HeapInterface is a collector.
    auto& heap = static_cast<GarbageCollector&>(heap_of(objects_[0].handle));
    const GarbageCollector::Busy busy(heap);
    if (const std::size_t offset = offset_of_base(root_.type(), key_for<Object>()); offset != not_a_base)
      unwrapped_ = managed_handle(as<Object>(advance(root_.address(), offset)));
    save_.go_on_as(heap.is_dormant ? Save::Purpose::saved_state : Save::Purpose::save);
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      const Handle handle = objects_[i].handle;
      const View object = view_of(handle);
      if (!object) return fail_destroyed();
      const SceneInfo& info = scene_info_of(handle);
      if (info.extras != nullptr || info.instance != 0) [[unlikely]] {
        if (!take_unusual(i, object)) return false;
        if (objects_[i].role != Role::plain) continue;
      }
      if (!object.type().is_default_constructible()) [[unlikely]]
        return fail_unmade(object);
      objects_[i].id = id_of(handle);
      charge(object);
      if (!write(object, i)) return false;
    }
    return finish();
  }

  [[nodiscard]] Save& save() const noexcept { return save_; }
  [[nodiscard]] const HandleMap& numbers() const noexcept { return numbers_; }
  [[nodiscard]] std::span<const Saved> objects() const noexcept { return objects_; }
  [[nodiscard]] const Tree& tree_at(std::size_t position) const noexcept {
    return trees_.find(position)->second;
  }

  [[nodiscard]] SavedLink link_to(std::uint32_t number, bool is_weak) const;

  /// `root` is that of an instance which is saved.
  [[nodiscard]] SavedLink link_to_member(Handle root, std::size_t member, bool is_weak) const;

 private:
  TAIN_DETAIL_INLINE void charge(View object) {
    Budget& budget = save_.budget;
    budget.add_objects(1);
    budget.spend(Budget::object_overhead + object.type().size());
    if (save_.omits_defaults()) budget.spend_on_defaults(object.type(), 1);
  }

  TAIN_DETAIL_COLD bool fail_destroyed();
  TAIN_DETAIL_COLD bool fail_unmade(View object);
  [[nodiscard]] bool is_in_saved_instance(Handle handle) const noexcept;
  [[nodiscard]] SavedLink link_for_dangling(Handle stand_in, bool is_weak) const;
  void follow_links(const Tree& tree);
  bool take_unusual(std::size_t position, View object);
  bool write_tree(View object, const Tree* kept, Tree& tree);
  bool finish();
  /// Says which objects the links of the next pass may lead to.
  void add_link_roots();

  /// A scene that was loaded twice gives two objects of each id. The one that is met first keeps it.
  TAIN_DETAIL_COLD void renumber_repeats();

  Save& save_;
  View root_;
  Handle subject_;
  /// The root, if it is a managed object that was passed in place of a Ref to it.
  Handle unwrapped_ = 0;
  bool has_weak_to_root_ = false;
  std::vector<Saved> objects_;
  HandleMap numbers_;
  std::map<std::size_t, Tree> trees_;
  /// Finds the references of instances' objects, whose trees no file gets.
  std::optional<Save> unwritten_;
};

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/save.ipp>
#endif
