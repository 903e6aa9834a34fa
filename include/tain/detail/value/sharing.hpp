// What every walk needs to know of shared pointers: which objects it has met, and how to free a cycle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <tain/detail/value/children.hpp>
#include <tain/detail/value/node.hpp>

namespace tain::detail {

using AnyShared = std::shared_ptr<void>;

inline AnyShared owner_in(const Type& pointer, const void* address) noexcept {
  return ops<HolderOps>(pointer).owner(address);
}

/// The whole of what a shared or weak pointer leads to, and a share that keeps it alive.
struct SharedObject {
  View object;
  AnyShared owner;
};

inline SharedObject object_in(const Type& pointer, const void* address) {
  AnyShared owner = owner_in(pointer, address);
  return {held_in(pointer, address), std::move(owner)};
}

/// The address alone would confuse an object with its first member.
inline bool is_same_object(View a, View b) noexcept {
  return a.address() == b.address() && same_type(a.type(), b.type());
}

inline bool starts_inside(View part, View whole) noexcept {
  return whole && reinterpret_cast<std::uintptr_t>(part.address()) -
                          reinterpret_cast<std::uintptr_t>(whole.address()) <
                      whole.type().size();
}

/// A default `actual`, made as this type of shared or weak pointer would have it.
Result<SharedObject> make_shared_object(const Type& pointer, const Type& actual);

/// False, with nothing changed, if the pointer cannot hold an object of that type, or counts in another way.
bool point_to(const Type& pointer, void* address, const SharedObject& target);

/// False only where there is surely no shared or weak pointer.
inline bool may_hold_pointers(const Type& type) noexcept {
  return shape(type) == Shape::record ? has_trait(type, trait::nests)
                                      : !is_leaf(type) && type.kind() != Kind::reference;
}

using VisitPointer = FunctionRef<bool(const Type& pointer, void* address)>;

/// Visits the shared and weak pointers in a value that are not null, but not those in what they lead to.
/// False if `visit` gave false, or the value is too deep.
bool for_each_pointer(const Type& type, const void* address, ChildFilter filter, VisitPointer visit,
                      std::size_t depth = 0);

inline bool holds_pointer(View value, ChildFilter filter = {}) {
  return !for_each_pointer(value.type(), value.address(), filter,
                           [](const Type& /*pointer*/, void* /*address*/) { return false; });
}

/// Numbers objects in the order in which they are met. It keeps them alive, since a getter or a form may make
/// one for the occasion, and another could then get its address.
class SharedIndex {
 public:
  struct Found {
    std::size_t number;
    bool is_new;
    /// One pointer owns it.
    bool is_sole;
  };

  /// For a pointer that is not null.
  Found add(const Type& pointer, const void* address);
  Found add(SharedObject shared, bool may_be_known = true);

  /// `nowhere` if it has not been added.
  std::size_t find(View object);

  [[nodiscard]] std::size_t size() const noexcept { return objects_.size(); }
  const SharedObject& operator[](std::size_t number) const noexcept { return objects_[number]; }

  /// Forgets all but the first `size` objects.
  void shorten(std::size_t size);

  /// An object whose owner is also that of another, as with a pointer to a member; or `nowhere`.
  [[nodiscard]] std::size_t find_alias() const;

 private:
  std::size_t& slot_for(View object) noexcept;

  std::vector<SharedObject> objects_;
  /// Numbers counted from 1. It is filled only once something is looked for, which most values never need.
  std::vector<std::size_t> slots_;
  std::size_t hashed_ = 0;
  bool doubts_counts_ = false;
};

/// Visits a value, and then each shared object that it owns and that `met` does not have yet. So a walk that
/// stops at shared pointers sees everything once.
bool for_each_owned(View value, ChildFilter filter, SharedIndex& met, FunctionRef<bool(View)> visit);

/// Whether a pointer of this type can be one more owner of the object. Neither way of counting knows of the
/// other's owners.
inline bool counts_alike(const Type& pointer, const SharedObject& shared) noexcept {
  return shared.owner.use_count() == 0 || ops<HolderOps>(pointer).is_intrusive == (shared.owner != nullptr);
}

/// Why pointers that do not count alike can be neither saved nor cloned.
TAIN_DETAIL_COLD Error mixed_counts_error(const Type& type);

/// Why an object that `find_alias` gave can be neither saved nor cloned.
TAIN_DETAIL_COLD Error alias_error(const Type& type);

/// Counts the pointers to each object that some values own, at any depth.
class SharedCensus {
 public:
  struct Count {
    std::size_t strong = 0;
    std::size_t weak = 0;
    /// The pointers inside the object are counted too.
    bool is_entered = false;
  };

  explicit SharedCensus(ChildFilter filter = {}) noexcept : filter_(filter) {}

  void add(View value);
  /// An object that no counted pointer need lead to.
  void add(SharedObject shared);

  [[nodiscard]] Count count_of(View object);
  [[nodiscard]] const Count& count_at(std::size_t number) const noexcept { return counts_[number]; }
  [[nodiscard]] SharedIndex& objects() noexcept { return index_; }
  /// Whether a pointer is weak, or leads where another does.
  [[nodiscard]] bool has_sharing() const noexcept { return has_sharing_; }
  /// Whether that is so of a pointer that one of the values holds in this part of it.
  bool has_sharing_in(View part, FunctionRef<bool(View object)> is_shared_elsewhere);

 private:
  void count_in(View value);
  void drain();

  ChildFilter filter_;
  SharedIndex index_;
  std::vector<Count> counts_;
  std::vector<std::size_t> pending_;
  bool has_sharing_ = false;
};

/// Frees the cycles in values that Tain has made for its own use. Declare it before them: once they are gone,
/// it empties the pointers of those watched objects that only keep each other alive.
class CycleGuard {
 public:
  CycleGuard() noexcept = default;
  CycleGuard(const CycleGuard&) = delete;
  CycleGuard& operator=(const CycleGuard&) = delete;
  ~CycleGuard() {
    if (!watched_.empty()) release();
  }

  /// Watches all that the value owns now.
  void watch(View value);
  void watch(const SharedObject& shared) { watched_.emplace_back(shared.object, shared.owner); }

  /// Keeps the watched objects until its own end, and then frees those that are unused one by one. Left to
  /// their destructors, a long chain would overflow the stack.
  void hold();

  /// Says that nothing may use the watched objects. That also frees a cycle through a getter or a form, whose
  /// pointers cannot be counted.
  void condemn() noexcept { is_condemned_ = true; }

 private:
  void release();

  std::vector<std::pair<View, std::weak_ptr<void>>> watched_;
  std::vector<AnyShared> held_;
  bool is_condemned_ = false;
};

/// Makes a value free the cycles inside it when it is destroyed.
void free_cycles_with(Value& value) noexcept;

}  // namespace tain::detail
