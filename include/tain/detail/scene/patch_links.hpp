// Finds the objects that the links in a patch's edits name, and keeps all links right while it is written.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <tain/detail/scene/heap_links.hpp>
#include <tain/detail/scene/path_finder.hpp>
#include <tain/detail/value/link_rewrite.hpp>

namespace tain::detail {

/// For anchors that must not depend on which objects an element refers to.
inline constexpr Remap no_names{nullptr, [](const void* /*self*/, Handle /*object*/) { return Handle{0}; }};

/// A link names its object as the edits before it leave the value. It gets the address that the object has in
/// the draft, and follows it from there as any other link does.
class PatchLinks {
 public:
  PatchLinks(Draft& root, Load& load, DiffMode mode) noexcept : root_(root), load_(load), mode_(mode) {}

  Result<void*> operator()(const Type& link, const LinkPlace& place) const {
    const Handle self = handle_in({root_.type, root_.home});
    if (self != 0) heap_of(self).has_links = true;
    if (place.owner != 0 && !is_allocated(place.owner))
      return failure(ErrorCode::not_found, {"the object that it led to is gone"});
    Result<void*> found = place.owner == 0 || (place.owner == self && place.anchors.empty())
                              ? in_draft(link, place)
                              : in_other(link, place);
    if (self != 0 && place.owner != 0 && !place.path.empty() && instance_of(place.owner) != instance_of(self))
      load_.has_linked_instances = true;
    has_found_ = true;
    return found;
  }

  void commit(FunctionRef<void()> write) {
    const View object(root_.type, root_.home);
    const HeapLinkKeeper heap(object, load_.linker != nullptr && !load_.has_linked_instances);
    LinkKeeper keeper(object);
    const bool has_probes = has_found_ || has_replaced_links(root_);
    std::vector<Probe> probes =
        has_probes && load_.linker == nullptr ? probes_for(heap.keeper) : std::vector<Probe>();
    const auto drafted = [&](FunctionRef<void(View)> visit) {
      visit_values(root_, visit);
      for (Probe& probe : probes) visit({*probe.type, static_cast<void*>(&probe.pointer)});
    };
    if (has_probes) keeper.expect_links(), keeper.others.emplace(drafted);
    write();
    if (const Result<void> kept = keeper.finish(); !kept)
      load_.note(LoadChange::dangling, root_.trail, {kept.error().message()});
    std::size_t cleared = has_probes
                              ? static_cast<std::size_t>(std::ranges::count(probes, nullptr, &Probe::pointer))
                              : keeper.cleared();
    if (!handed_out_.empty()) cleared += clear_strays(object);
    if (cleared != 0 && load_.linker == nullptr)
      load_.note(LoadChange::dangling, root_.trail,
                 {cleared, " links led to objects that the edits have removed, and are null"});
  }

 private:
  /// A copy of a link that no edit sets. The keeper also clears links that are set a moment later, which is
  /// no loss.
  struct Probe {
    const Type* type;
    void* pointer;
  };

  static bool has_replaced_links(const Draft& draft) {
    if (draft.replacement) return may_hold_links(draft.type) && has_set_links({draft.type, draft.home});
    return std::ranges::any_of(draft.parts, [](const auto& part) { return has_replaced_links(*part); });
  }

  static void add_replaced(const Draft& draft, LinkIndex& replaced) {
    if (draft.replacement) return replaced.add({draft.type, draft.home});
    for (const std::unique_ptr<Draft>& part : draft.parts) add_replaced(*part, replaced);
  }

  [[nodiscard]] std::vector<Probe> probes_for(const LinkKeeper& heap) const {
    LinkIndex all;
    all.add(heap.root());
    const auto add = [&](View other) {
      if (other.address() != heap.root().address()) all.add(other);
    };
    if (heap.others) (*heap.others)(add);
    LinkIndex replaced;
    add_replaced(root_, replaced);
    std::unordered_map<const void*, std::size_t> excused;
    for (const LinkIndex::Met& link : replaced.links()) ++excused[link.pointer];
    std::vector<Probe> probes;
    for (const LinkIndex::Met& link : all.links()) {
      std::size_t& count = excused[link.pointer];
      if (count != 0) {
        --count;
      } else if (link.pointer != nullptr) {
        probes.push_back({link.type, const_cast<void*>(link.pointer)});
      }
    }
    return probes;
  }

  Result<void*> in_draft(const Type& link, const LinkPlace& place) const {
    Result<std::vector<PathStep>> steps = split_path(place.path, root_.trail);
    if (!steps) return failure(steps);
    PatchRoute route(root_, load_, mode_);
    route.only_looks = true;
    Result<Draft*> reached = route.follow(*steps, false, place.anchors);
    if (!reached) return failure(reached);
    for (const Draft* part = *reached; part != nullptr && !is_shared_pointer(part->type);
         part = part->parent) {
      if (shape(part->type) == Shape::form ||
          (part->property != nullptr && raw(*part->property).accessor != nullptr))
        return failure(ErrorCode::unsupported,
                       {"no link can lead to ", excerpt(place.path), ", which is a copy"});
    }
    Result<void*> found = link_into(link, {(*reached)->type, (*reached)->now()});
    if (found && !is_link((*reached)->type)) handed_out_.insert(*found);
    return found;
  }

  Result<void*> in_other(const Type& link, const LinkPlace& place) const {
    const View owner(*resolve_allocated(place.owner));
    if (place.path.empty()) return link_into(link, owner);
    Result<std::string> path =
        place.anchors.empty() ? place.path : PathFinder(owner, &no_names).indexed(place.path, place.anchors);
    if (!path) return failure(path);
    const auto [parts, is_new] = others_.try_emplace(place.owner);
    if (is_new) parts->second.add(owner);
    return link_to_path(link, owner, *path, parts->second);
  }

  static void visit_values(Draft& draft, FunctionRef<void(View)> visit) {
    visit(draft.own);
    visit(draft.replacement);
    for (const std::unique_ptr<Draft>& part : draft.parts) visit_values(*part, visit);
  }

  /// A later edit may have thrown away the new object that an earlier one has linked to.
  [[nodiscard]] std::size_t clear_strays(View object) const {
    LinkIndex owned;
    owned.add(object);
    std::size_t count = 0;
    const auto map = [&](const Type& link, void* pointer) {
      return handed_out_.contains(pointer) && owned.find(link, pointer) == nowhere ? (++count, nullptr)
                                                                                   : pointer;
    };
    SharedIndex met;
    if (const std::optional<Error> refused = rewrite_links(object, map, met))
      load_.note(LoadChange::dangling, root_.trail, {refused->message()});
    return count;
  }

  Draft& root_;
  Load& load_;
  DiffMode mode_;
  mutable std::unordered_set<const void*> handed_out_;
  mutable std::map<Handle, LinkIndex> others_;
  mutable bool has_found_ = false;
};

}  // namespace tain::detail
