// Finds the objects that a value's references lead to, and decides how each is saved. The formats write them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/heap/handle_map.hpp>

namespace tain::detail {

class GraphSave {
 public:
  enum class Role : std::uint8_t {
    plain,  // the format has written it
    tree,   // an instance's root, or an object with foreign parts: see `tree_at`
    asset,
    member,  // of an instance that is saved, whose record covers it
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

  /// For a Weak: it adds only an asset. Until `write_all` has returned, 0 is not final.
  std::uint32_t add_weak(Handle handle) {
    const std::uint32_t known = use(handle);
    if (known != 0 || !is_present(handle)) return known;
    has_weak_to_root_ = has_weak_to_root_ || handle == unwrapped_;
    return is_asset(handle) ? add(handle) : 0;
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
      const SceneInfo& note = scene_info_of(handle);
      if (note.extras != nullptr || note.instance != 0) [[unlikely]] {
        if (!take_unusual(i, object)) return false;
        if (objects_[i].role != Role::plain) continue;
      }
      objects_[i].id = id_of(handle);
      if (!write(object, i)) return false;
    }
    return finish();
  }

  [[nodiscard]] const HandleMap& numbers() const noexcept { return numbers_; }
  [[nodiscard]] std::span<const Saved> objects() const noexcept { return objects_; }
  [[nodiscard]] const Tree& tree_at(std::size_t position) const noexcept {
    return trees_.find(position)->second;
  }

  [[nodiscard]] SavedLink link_to(std::uint32_t number, bool is_weak) const {
    if (number == 0) return {};
    const Saved& saved = objects_[number - 1];
    if (saved.role == Role::asset) return {asset_key, extras_of(saved.handle)->asset};
    if (saved.role != Role::member)
      return {is_weak ? weak_key : ref_key, std::string(IdText(saved.id).view())};
    return link_to_member(instance_of(saved.handle), scene_info_of(saved.handle).member, is_weak);
  }

  /// `root` is that of an instance which is saved.
  [[nodiscard]] SavedLink link_to_member(Handle root, std::size_t member, bool is_weak) const {
    const IdText instance(objects_[number_of(root) - 1].id);
    if (member == 0) return {is_weak ? weak_key : ref_key, std::string(instance.view())};
    return {is_weak ? weak_key : ref_key,
            join({instance.view(), "/", IdText(extras_of(root)->prefab->ids[member]).view()})};
  }

 private:
  TAIN_DETAIL_COLD bool fail_destroyed() {
    return save_.fail(
        failure(ErrorCode::not_found, {"a before_save hook destroyed an object that was being saved"}));
  }

  TAIN_DETAIL_NOINLINE bool take_unusual(std::size_t position, View object) {
    const Handle handle = objects_[position].handle;
    const SceneExtras* const extras = extras_of(handle);
    if (is_asset(handle) && (handle != subject_ || is_hidden(handle))) {
      objects_[position].role = Role::asset;
      return true;
    }
    const bool keeps = extras != nullptr && extras->kept.kind() != TreeKind::null;
    if (!keeps && instance_of(handle) == 0) return true;
    // Whether an instance's root is saved shows only at the end. If not, its members are saved on their own.
    objects_[position].role = Role::tree;
    Tree& tree = trees_[position];
    if (is_hidden(handle)) {
      tree = extras->kept;
    } else if (!write_tree(object, keeps ? &extras->kept : nullptr, tree)) {
      return false;
    }
    const auto follow = [&](const Node& link) {
      if (number_of(link.handle) != 0) return;
      const std::uint32_t added = link.link == Link::weak ? add_weak(link.handle) : add(link.handle);
      if (added != 0) objects_[added - 1].is_only_named = true;
    };
    for_each_link(tree, follow);
    for (std::size_t i = 0; extras != nullptr && i < extras->lost.size(); ++i)
      for_each_link(extras->lost[i], follow);
    return true;
  }

  bool write_tree(View object, const Tree* kept, Tree& tree) {
    std::vector<std::string_view> needed;
    if (kept != nullptr) add_keys_to_foreign(*kept, needed);
    std::sort(needed.begin(), needed.end());
    save_.needed = needed;
    TreeSink sink(tree);
    const bool written = Writer(sink, save_).write_object(object);
    save_.needed = {};
    if (!written || kept == nullptr) return written;
    Result<Tree> whole = object_tree(object, save_.rank);
    if (!whole) return save_.fail(failure(whole));
    Graft::apply(*kept, *whole, tree, false);
    return true;
  }

  bool finish() {
    if (objects_.size() >= UINT32_MAX)
      return save_.fail(failure(ErrorCode::limit, {"a scene has fewer than ", UINT32_MAX, " objects"}));
    if (is_present(unwrapped_) && !is_asset(unwrapped_) && (has_weak_to_root_ || number_of(unwrapped_) != 0))
      return save_.fail(Trail(root_.type().name()), ErrorCode::unsupported,
                        {"a reference leads back to this object; save a Ref to it, not the object itself"});
    IdIndex ids;
    for (Saved& saved : objects_) {
      if (saved.role != Role::plain && !is_present(saved.handle)) [[unlikely]]
        return fail_destroyed();
      if (saved.role == Role::tree) [[unlikely]] {
        const Handle root = instance_of(saved.handle);
        if (root != 0 && root != saved.handle && number_of(root) != 0 &&
            objects_[number_of(root) - 1].role != Role::asset) {
          saved.role = Role::member;
        } else {
          saved.id = id_of(saved.handle);
        }
      }
      if (saved.id != 0) ids.add(saved.id, static_cast<std::size_t>(&saved - objects_.data()));
    }
    if (ids.seal() != 0) renumber_repeats();
    for (auto& [position, tree] : trees_) {
      const Saved& saved = objects_[position];
      if (saved.role == Role::member) continue;
      if (instance_of(saved.handle) == saved.handle) {
        Result<Tree> record = extras_of(saved.handle)->prefab->describe(saved.handle, *this);
        if (!record) return save_.fail(failure(record));
        tree = std::move(*record);
      }
      for_each_link(tree, [&](Node& link) {
        put_saved_link(link, link_to(number_of(link.handle), link.link == Link::weak));
      });
      // What is kept may have been loaded under a higher limit. JSON has two levels around each object.
      if (depth_of(tree) + 2 > save_.max_depth() + scene_levels)
        return save_.fail(Trail("scene").field("objects").key(IdText(saved.id).view()), ErrorCode::limit,
                          {too_deep(save_.max_depth()).error().message(), "; raise max_depth"});
    }
    return true;
  }

  /// A scene that was loaded twice gives two objects of each id. The one that is met first keeps it.
  TAIN_DETAIL_COLD void renumber_repeats() {
    std::unordered_set<ObjectId> used;
    std::vector<Saved*> repeats;
    for (Saved& saved : objects_) {
      if (saved.id != 0 && !used.insert(saved.id).second) repeats.push_back(&saved);
    }
    for (Saved* const saved : repeats) {
      while (!used.insert(saved->id).second) saved->id = take_id(heap_of(saved->handle));
      if (is_present(saved->handle)) scene_info_of(saved->handle).id = saved->id;
    }
  }

  Save& save_;
  View root_;
  Handle subject_;
  /// The root, if it is a managed object that was passed in place of a Ref to it.
  Handle unwrapped_ = 0;
  bool has_weak_to_root_ = false;
  std::vector<Saved> objects_;
  HandleMap numbers_;
  std::unordered_map<std::size_t, Tree> trees_;
};

}  // namespace tain::detail
