// The one write path: every edit passes the same checks, setters and hooks.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <tain/detail/value/children.hpp>
#include <tain/detail/value/convert.hpp>
#include <tain/detail/value/sharing.hpp>
#include <tain/detail/value/walk.hpp>

namespace tain::detail {

/// Whether `wanted` may replace `present`, which is null for a new element of a container. What stays as it
/// is needs no permission, and is not held to its bounds.
Result<void> check_edit(const Place& wanted, const void* present, const Trail& trail);

Result<void> check_scalar(const Place& wanted, const Trail& trail);

/// What other properties keep when a setter runs. A setter is free to derive those that have neither flag.
inline constexpr Flags held_through_setters = flag::saved | flag::editable;

/// Replaces `target` with `wanted`, which it uses up, and gives whether that changed it. Of a record it
/// writes the properties that differ, and then runs their hooks. `load`, if there is one, hears what does not
/// settle.
bool assign(const Type& type, void* target, void* wanted, bool with_hooks = true, Load* load = nullptr,
            const Trail& trail = Trail(""));

/// As `assign`, but with `by_identity` a shared pointer differs from one to an equal object.
bool assign_by(bool by_identity, const Type& type, void* target, void* wanted, bool with_hooks, Load* load,
               const Trail& trail);

Result<bool> apply_edit(const Place& place, void* wanted, const Trail& trail);

/// Applies the value that `fill(address)` makes of a default one.
template <class Fill>
Result<bool> edit_with(const Place& place, const Trail& trail, Fill fill) {
  if (!place.type.is_default_constructible()) {
    return trail.blame(ErrorCode::unsupported,
                       {place.type.name(), " has no default constructor; set its properties one by one"});
  }
  CycleGuard guard;
  Scratch wanted;
  if (const Result<void> made = wanted.make_default(place.type); !made) return trail.blame(made.error());
  start_like(place.type, wanted.address(), place.address);
  Result<void> filled = fill(wanted.address());
  if (may_hold_pointers(place.type)) guard.watch({place.type, wanted.address()});
  if (!filled) return failure(filled);
  return apply_edit(place, wanted.address(), trail);
}

/// The dynamic types of the objects inside a value. An edit has no registry, so these are the ones that its
/// text can name.
class TypesInside {
 public:
  void add(View value);
  /// It passes over the shared objects in `met`, and adds the others.
  void add(View value, SharedIndex& met);

  void add(const TypesInside& other);

  [[nodiscard]] std::size_t size() const noexcept { return types_.size(); }
  [[nodiscard]] TypeFinder finder() const noexcept { return {this, &find}; }

 private:
  /// False if the value is too deep, which ends the search.
  bool add_unshared(View value, std::size_t depth);
  static Match<Type> find(const void* self, std::string_view name);

  std::vector<const Type*> types_;
};

/// What a typed value changes: the record inside an optional or pointer, if it gives that one's properties.
Place place_changed_by(const Tree& tree, const Place& found);

/// `{x=1}` keeps the other properties of a record.
Result<bool> edit_from_tree(const Place& place, Tree& tree, const Trail& trail, TypeFinder types);

Result<void> edit_text(View object, std::string_view path, std::string_view text);

}  // namespace tain::detail
