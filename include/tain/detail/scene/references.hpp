// Finds the references among objects' properties, and copies objects with their references mapped.
#pragma once

#include <string_view>

#include <tain/detail/graph/damage.hpp>
#include <tain/detail/heap/handle_map.hpp>
#include <tain/detail/value/clone.hpp>

namespace tain::detail {

inline bool is_handle(const Type& type) noexcept {
  return shape(type) == Shape::reference && ops<ReferenceOps>(type).target != 0;
}

/// The text of the step to an alternative or a map's value. Empty for any other child of a `type`.
std::string step_name(const Type& type, const Child& child);

/// `name` is the child's `step_name`, which must outlive the trail.
inline Trail step_to(const Child& child, std::string_view name, const Trail& trail) noexcept {
  return child.property != nullptr ? trail.field(child.property->name())
         : name.empty()            ? trail.index(child.index)
                                   : trail.key(name);
}

/// The handle may be stale, but is never 0.
using VisitReference = FunctionRef<void(Handle target, bool is_weak)>;

/// Visits each reference that a save with this purpose would write of a present object, those in its kept
/// parts too. It passes over the shared objects in `met`, and adds the others.
Result<void> for_each_reference(Handle object, Save::Purpose purpose, SharedIndex& met, VisitReference visit);

/// Visits each reference among a value's properties, saved or not, down to `deepest_value` levels.
void for_each_reference_in(View value, VisitReference visit);

template <class Visit>
struct ReferenceSink {
  static constexpr bool only_references = true;

  void reference(Handle handle, bool is_weak) { visit(handle, is_weak); }

  void null() noexcept {}
  void opaque() noexcept {}
  void scalar(Scalar /*unused*/, const void* /*unused*/) noexcept {}
  void word(std::string_view /*unused*/) noexcept {}
  bool string(std::string_view /*unused*/) noexcept { return true; }
  bool tree(const Tree& /*unused*/) noexcept { return true; }
  void open(bool /*unused*/) noexcept {}
  void close(bool /*unused*/, bool /*unused*/) noexcept {}
  void field(std::string_view /*unused*/, bool /*unused*/) noexcept {}
  bool key(std::string_view /*unused*/, bool /*unused*/) noexcept { return true; }
  void index(std::size_t /*unused*/) noexcept {}

  const Visit& visit;
};

/// Objects in the order in which they were added, each once.
class ObjectSet {
 public:
  /// For a present handle.
  bool add(Handle handle) {
    if (contains(handle)) return false;
    handles_.push_back(handle);
    numbers_.set(handle, static_cast<std::uint32_t>(handles_.size()));
    return true;
  }

  [[nodiscard]] bool contains(Handle handle) const noexcept { return numbers_.find(handle) != 0; }
  /// `nowhere` if it is not among them.
  [[nodiscard]] std::size_t position_of(Handle handle) const noexcept {
    return std::size_t{numbers_.find(handle)} - 1;
  }
  [[nodiscard]] std::span<const Handle> handles() const noexcept { return handles_; }
  [[nodiscard]] std::size_t size() const noexcept { return handles_.size(); }
  Handle operator[](std::size_t position) const noexcept { return handles_[position]; }

  /// Adds all that the objects lead to through Refs, and the stand-ins that their Weaks are saved by,
  /// short of those for which `wanted` is false.
  Result<void> add_reached(Save::Purpose purpose, FunctionRef<bool(Handle)> wanted);

 private:
  std::vector<Handle> handles_;
  HandleMap numbers_;
};

template <class Map>
Remap remap_by(const Map& map) noexcept {
  return {&map, [](const void* self, Handle original) -> Handle { return as<Map>(self)(original); }};
}

void remap_links(Tree& tree, const Remap& remap);

/// A new object of the same class as a present one, with its defaults.
Result<Handle> create_like(Heap& heap, Handle original);

inline void destroy_all(Heap& heap, std::span<const Handle> objects) noexcept {
  for (std::size_t i = objects.size(); i-- > 0;) HeapAccess::collector(heap).destroy(objects[i]);
}

/// Gives a copy what its original keeps of a module that is missing.
void copy_kept(Handle copy, Handle original, const Remap& remap);

/// Copies objects so that they refer to each other as the originals do. `outside` says what a reference to
/// any other object becomes. No hook runs; `may_have_hooks` hears whether a copy may have an `after_clone`.
Result<std::vector<Handle>> copy_objects(Heap& heap, const ObjectSet& originals,
                                         FunctionRef<Handle(Handle)> outside, bool* may_have_hooks = nullptr);

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/scene/references.ipp>
#endif
