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
    return point_to(*plan.to, to, {shared.object, shared.owner});
  }

  /// The object itself if it stays, or else the copy that it has got, if it has.
  SharedObject counterpart_of(const SharedObject& old) {
    if (!replacements_.holds_old(old)) {
      if (staying_.emplace(identity_of(old.object), old.owner).second) unsearched_.push_back(old.object);
      return old;
    }
    const auto known = copies_.find(identity_of(old.object));
    return known != copies_.end() ? SharedObject{known->second.object, known->second.owner} : SharedObject{};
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

  /// For a shared pointer that becomes a holder of another kind.
  void note_unshared(const Type& pointer, const void* address, const Trail& trail) {
    // One of the owners is the copy that is asked.
    if (is_weak_pointer(pointer) || owners_of(owner_in(pointer, address)) > 2) {
      log_.add({LoadChange::dropped, {}, join({"a ", pointer.name(), " in it no longer shares its object"})},
               trail.where());
    }
  }

  /// Watches the shared objects that a value owns, where it is not carried over part by part.
  void watch_inside(const Type& type, const void* address) {
    SharedCensus census;
    census.add({type, address});
    for (std::size_t i = 0; i < census.objects().size(); ++i) watch(census.objects()[i]);
  }

  void watch(const SharedObject& shared) {
    if (replacements_.holds_old(shared)) watched_.emplace(shared.owner, &shared.object.type());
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
