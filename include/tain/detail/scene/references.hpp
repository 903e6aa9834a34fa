// Finds the references among an object's properties.
#pragma once

#include <string_view>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/heap/handle_map.hpp>

namespace tain::detail {

template <class Visit>
struct ReferenceSink {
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

/// Calls `visit(handle, is_weak)` for each reference that a save with this purpose would write of a present
/// object, those in its kept parts too. The handle may be stale.
template <class Visit>
Result<void> for_each_reference(Handle object, Save::Purpose purpose, const Visit& visit) {
  if (const SceneExtras* const extras = extras_of(object)) {
    const auto visit_links = [&](const Tree& part) {
      for_each_link(part, [&](const Node& link) { visit(link.handle, link.link == Link::weak); });
    };
    for_each_foreign(extras->kept, visit_links);
    for (const Tree& lost : extras->lost) visit_links(lost);
  }
  ReferenceSink<Visit> sink{visit};
  Save save(purpose, true, false, deepest_value);
  return save.finish(Writer(sink, save).write_object(view_of(object)));
}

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

  /// Adds all that the objects lead to through Refs, short of those for which `wanted(handle)` is false.
  template <class Wanted>
  Result<void> add_reached(Save::Purpose purpose, Wanted wanted) {
    const auto follow = [&](Handle target, bool is_weak) {
      if (!is_weak && is_present(target) && wanted(target)) add(target);
    };
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t i = 0; i < handles_.size(); ++i) {
      if (auto done = for_each_reference(handles_[i], purpose, follow); !done) return done;
    }
    return {};
  }

 private:
  std::vector<Handle> handles_;
  HandleMap numbers_;
};

template <class Map>
Remap remap_by(const Map& map) noexcept {
  return {&map, [](const void* self, Handle original) -> Handle { return as<Map>(self)(original); }};
}

inline void remap_links(Tree& tree, const Remap& remap) {
  for_each_link(tree, [&](Node& link) {
    make_link(link, remap.map(remap.self, link.handle), link.link == Link::weak);
  });
}

/// A new object of the same class as a present one, with its defaults.
inline Result<Handle> create_like(Heap& heap, Handle original) {
  if (is_hidden(original)) return make_stand_in(heap);
  Result<Ref<Object>> made = heap.create(view_of(original).type());
  return made ? Result<Handle>(raw(*made)) : failure(made);
}

inline void destroy_all(Heap& heap, std::span<const Handle> objects) noexcept {
  for (std::size_t i = objects.size(); i-- > 0;) HeapAccess::collector(heap).destroy(objects[i]);
}

/// Gives a copy what its original keeps of a module that is missing.
inline void copy_kept(Handle copy, Handle original, const Remap& remap) {
  const SceneExtras* const from = extras_of(original);
  if (from == nullptr) return;
  if (is_hidden(original)) make_extras(copy).asset = from->asset;
  if (from->kept.kind() == TreeKind::null && from->missing.empty()) return;
  for (const Handle asset : from->missing) make_extras(copy).missing.push_back(remap.map(remap.self, asset));
  remap_links(make_extras(copy).kept = from->kept, remap);
  hold_kept(copy);
}

}  // namespace tain::detail
