// Finds the object that a link leads to by its address alone, since a link may dangle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

/// A raw pointer in a property that is `as_link`.
inline bool is_link(const Type& type) noexcept {
  return shape(type) == Shape::reference && ops<ReferenceOps>(type).linked != 0;
}

inline void* link_in(const void* address) noexcept { return load_as<void*>(address); }

/// What a link of this type holds to lead to the object. Null if the object is of another class.
inline void* link_to_object(const Type& link, View object) noexcept {
  const std::size_t offset = offset_of_base(object.type(), ops<ReferenceOps>(link).linked);
  return offset != not_a_base ? advance(object.address(), offset) : nullptr;
}

/// False only where no value of the type has a link.
bool may_hold_links(const Type& type) noexcept;

/// Whether its tables show one, short of the classes that polymorphic pointers may hold.
bool declares_links(const Type& type) noexcept;

/// Whether the value, or anything that it owns, has a link, null or not.
bool has_links(View value);

/// Whether it may have one in a member that a load leaves alone.
bool has_unsaved_links(View value);

/// Whether it has one that is not null.
bool has_set_links(View value, Flags only = 0);

/// Numbers the objects that links can lead to: the records that some values own, short of those in keys and
/// in the copies that getters and adapters make. Two equal values number theirs alike.
class LinkIndex {
 public:
  struct Met {
    const Type* type;
    void* pointer;
  };

  /// It enters only the properties that have all the flags `only`.
  explicit LinkIndex(Flags only = 0, bool with_paths = false) noexcept
      : only_(only), with_paths_(with_paths) {}

  /// Puts the entries of a map or set, which come sorted, in the order in which they are to be numbered.
  std::optional<FunctionRef<void(const TableOps& table, std::vector<Entry>& entries)>> reorder;

  void add(View root);
  /// One record, and nothing inside it.
  void add_alone(View record) { objects_.push_back({&record.type(), address_in(record), roots_, false}); }

  [[nodiscard]] std::size_t size() const noexcept { return objects_.size(); }
  View operator[](std::size_t number) const noexcept {
    return {*objects_[number].type, objects_[number].address};
  }

  /// Both give `nowhere` for an object that is not among them.
  std::size_t find(const Type& link, const void* pointer) {
    return find(pointer, ops<ReferenceOps>(link).linked);
  }
  std::size_t find(View record) { return find(record.address(), raw(record.type()).key); }

  /// How many roots were added before the one that owns the object.
  [[nodiscard]] std::size_t root_of(std::size_t number) const noexcept { return objects_[number].root; }
  /// Whether it is, or lies in, the object of a shared pointer.
  [[nodiscard]] bool is_shared(std::size_t number) const noexcept { return objects_[number].is_shared; }
  /// From its root, for an index `with_paths`. Nothing if it lies under a key that no path can spell.
  [[nodiscard]] std::optional<std::string> path_of(std::size_t number) const;

  /// The links inside the roots that are not null.
  [[nodiscard]] std::span<const Met> links() const noexcept { return links_; }
  [[nodiscard]] SharedIndex& shared() noexcept { return shared_; }

 private:
  struct Object {
    const Type* type;
    void* address;
    std::size_t root;
    bool is_shared;
  };
  /// The steps from an earlier way.
  struct Way {
    std::size_t from = nowhere;
    std::string steps;
    bool is_spelled = true;
  };
  struct Slot {
    const void* address = nullptr;
    std::uint64_t key = 0;
    std::size_t number = nowhere;
  };
  /// What a pointer owns has a lasting address in a key, but in a copy only if it is shared.
  enum class Zone : std::uint8_t { lasting, key, copy };

  void walk(const Type& type, void* address, Zone zone, std::size_t depth);
  void walk_child(const Type& outer, const Child& child, Zone zone, std::size_t depth);
  std::size_t find(const void* address, std::uint64_t key);
  Slot& slot_for(const void* address, std::uint64_t key) noexcept;
  void hash_with_bases(const Type& type, const void* address, std::size_t number);

  std::vector<Object> objects_;
  std::vector<Way> ways_;  // one for each object
  std::vector<Met> links_;
  SharedIndex shared_;
  std::vector<Way> ways_to_shared_;
  /// It is filled only once something is looked for.
  std::vector<Slot> slots_;
  std::size_t hashed_ = 0;
  std::size_t used_slots_ = 0;
  Way way_;
  std::size_t roots_ = 0;
  Flags only_;
  bool with_paths_;
  bool is_in_shared_ = false;
};

}  // namespace tain::detail
