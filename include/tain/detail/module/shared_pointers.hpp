// Keeps shared pointers shared across a reload, and notices one that still needs the old library afterwards.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include <tain/detail/module/migration_plan.hpp>
#include <tain/detail/value/children.hpp>

namespace tain::detail {

class SharedPointers {
 public:
  SharedPointers(const ReplacementMap& replacements, ReloadLog& log) noexcept
      : replacements_(replacements), log_(log) {}

  /// Makes `to` share an object that stays, or the copy that an earlier pointer got. False if there is none.
  bool share(const MigrationPlan& plan, const void* from, void* to, const Type& actual) {
    const View held = held_in(*plan.from, from);
    Shared shared{nullptr, held};
    if (!replacements_.holds_old(*plan.from, from, held) && same_type(held.type(), actual)) {
      shared.owner = owner_in(*plan.from, from);
      note_staying(*plan.from, from);
    } else if (const auto known = copies_.find(identity_of(held)); known != copies_.end()) {
      shared = known->second;
    } else {
      return false;
    }
    const std::size_t offset = offset_of_base(shared.object.type(), raw(*plan.to->element_type()).key);
    if (offset == not_a_base) return false;
    ops<HolderOps>(*plan.to).share(to, shared.owner, advance(shared.object.address(), offset));
    return true;
  }

  void add(View old, AnyShared owner, View copy) {
    copies_.emplace(identity_of(old), Shared{std::move(owner), copy});
  }

  /// An object that stays may still own something of the old build's.
  void note_staying(const Type& pointer, const void* address) {
    const View held = held_in(pointer, address);
    if (staying_.emplace(identity_of(held), owner_in(pointer, address)).second) unsearched_.push_back(held);
  }
  /// The next such object, or an empty view.
  View take_unsearched() noexcept {
    if (unsearched_.empty()) return {};
    const View next = unsearched_.back();
    unsearched_.pop_back();
    return next;
  }

  /// For a pointer that is not empty.
  void watch(const Type& pointer, const void* address) {
    if (!is_shared_pointer(pointer)) return;
    const View held = held_in(pointer, address);
    if (replacements_.holds_old(pointer, address, held))
      watched_.emplace(owner_in(pointer, address), &held.type());
  }

  /// For a value whose shared pointers each get an object of their own, or none.
  void note_unshared(const Type& type, const void* address, const Trail& trail, std::size_t depth = 0) {
    if (is_shared_pointer(type) && held_in(type, address)) {
      watch(type, address);
      // One of the owners is the copy that is asked.
      if (owner_in(type, address).use_count() > 2)
        log_.add({LoadChange::dropped, {}, join({"a ", type.name(), " in it no longer shares its object"})},
                 trail.where());
    }
    if (depth == deepest_value) return;
    for_each_child(type, address, {.leaves = false}, [&](const Child& child) {
      note_unshared(child.type, child.address, trail, depth + 1);
      return true;
    });
  }

  /// Watches the shared pointers in an object that is not carried over.
  void watch_inside(const Type& type, const void* address, std::size_t depth = 0) {
    if (is_shared_pointer(type) && held_in(type, address)) {
      const std::size_t known = watched_.size();
      watch(type, address);
      if (watched_.size() == known) return;
    }
    if (depth == deepest_value) return;
    for_each_child(type, address, {.leaves = false}, [&](const Child& child) {
      watch_inside(child.type, child.address, depth + 1);
      return true;
    });
  }

  void release() noexcept {
    copies_.clear();
    staying_.clear();
  }

  /// Once the old objects are gone: the type of one that something still shares, or null. It must be called
  /// while the old library is mapped, since letting go of a control block runs its code.
  const Type* take_survivor() noexcept {
    const Type* survivor = nullptr;
    for (const auto& [object, type] : watched_) survivor = object.expired() ? survivor : type;
    watched_.clear();
    return survivor;
  }

 private:
  struct Shared {
    AnyShared owner;
    View object;
  };
  // The address alone would confuse an object with its first member.
  using ObjectKey = std::pair<const void*, std::uint64_t>;

  static ObjectKey identity_of(View object) noexcept { return {object.address(), raw(object.type()).key}; }

  const ReplacementMap& replacements_;
  ReloadLog& log_;
  std::map<ObjectKey, Shared> copies_;
  std::map<ObjectKey, AnyShared> staying_;
  std::vector<View> unsearched_;
  std::map<std::weak_ptr<void>, const Type*, std::owner_less<>> watched_;
};

}  // namespace tain::detail
