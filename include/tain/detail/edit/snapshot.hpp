// Copies of the parts of one object that a transaction watches, and the patch from them to the present.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <tain/detail/edit/holds.hpp>
#include <tain/detail/scene/edit_anchors.hpp>
#include <tain/detail/scene/patch_diff.hpp>
#include <tain/detail/scene/patch_paths.hpp>

namespace tain::detail {

/// No part lies inside another. Only an object with links is copied whole, so no other constructor runs.
class Snapshot {
 public:
  explicit Snapshot(Handle object) : object_(object) { self_.add(object); }

  /// The paths, as callers spell them, for which there is nothing more to copy.
  std::set<std::string, std::less<>> known;
  /// In place of an object: a value that lies in no heap, and where it is now.
  View outside;

  /// `path` is an Extent's.
  Result<void> take(const std::string& path) {
    if (is_whole_ || covers(path)) return {};
    if (has_links(whole()) && take_whole()) return {};
    Result<void> taken = with_value_at(whole(), path, [&](View part) { return take(path, part); });
    is_whole_ = taken && path.empty();
    return taken;
  }

  /// Takes over the parts of a snapshot that was made later. Where both have a part, the older value counts.
  void add(Snapshot later) {
    for (auto* const entry : later.in_order()) {
      if (!covers(entry->first)) add(entry->first, std::move(entry->second));
    }
    originals_.merge(later.originals_);
    places_.merge(later.places_);
    is_whole_ = is_whole_ || later.is_whole_;
  }

  /// A part that is no longer there has no edits, since there would be nowhere to undo them.
  Result<Patch> changes() {
    Patch all;
    const View object = whole();
    for (const auto* const entry : in_order()) {
      const std::string& path = entry->first;
      const View before = entry->second.value;
      Result<Patch> patch;
      std::ignore = with_value_at(object, path, [&](View now) {
        if (same_type(now.type(), before.type())) patch = changes_of(before, now);
        return Result<void>();
      });
      if (!patch && path.empty()) return patch;
      if (!patch) return Trail(object.type().name()).field(path).blame(patch.error());
      append_patch(all, std::move(*patch), path);
    }
    return all;
  }

 private:
  struct Part {
    Value value;
    HeldObjects targets;
    std::size_t turn = 0;
  };
  using Parts = std::map<std::string, Part, std::less<>>;

  [[nodiscard]] View whole() const noexcept { return outside ? outside : allocated_view(object_); }

  /// As they were taken, so that hooks run in the order of the changes.
  std::vector<Parts::value_type*> in_order() {
    std::vector<Parts::value_type*> entries;
    entries.reserve(parts_.size());
    for (auto& entry : parts_) entries.push_back(&entry);
    sort_items(entries, [](const auto* a, const auto* b) { return a->second.turn < b->second.turn; });
    return entries;
  }

  [[nodiscard]] bool covers(std::string_view path) const {
    if (parts_.contains("")) return true;
    for (std::size_t end = 0; end != std::string_view::npos;) {
      end = path.find_first_of(".[", end + 1);
      if (parts_.contains(path.substr(0, end))) return true;
    }
    return false;
  }

  /// An edit of any part may change links in all the others, and their copies must lead into the copy.
  bool take_whole() {
    const View object = whole();
    Result<Value> copied = duplicate(object);
    if (!copied) return false;
    note_places(*copied);
    add_copy({}, std::move(*copied), object);
    return is_whole_ = true;
  }

  void note_places(View copied) {
    LinkIndex own;
    own.add(copied);
    HeapLinkIndex heap(object_);
    for (const auto [link, pointer] : own.links()) {
      std::optional<LinkPlace> place =
          own.find(*link, pointer) == nowhere ? heap.find(*link, pointer) : std::nullopt;
      if (!place || place->owner == object_) continue;
      place->anchors = EditAnchorer(allocated_view(place->owner), EditAnchorer::Purpose::file, &no_names)
                           .anchors_for(place->path, EditKind::set);
      places_.try_emplace({pointer, ops<ReferenceOps>(*link).linked}, std::move(*place));
    }
  }

  void add_copy(const std::string& path, Value copied, View original) {
    Part part{std::move(copied), {}};
    note_originals(part.value, original);
    for_each_reference_in(part.value, [&](Handle target, bool /*is_weak*/) { part.targets.add(target); });
    add(path, std::move(part));
  }

  Result<void> take(const std::string& path, View value) {
    if (shape(value.type()) == Shape::opaque || covers(path)) return {};
    if (!path.empty()) {
      Result<Value> copied = duplicate(value);
      if (copied) return add_copy(path, std::move(*copied), value), Result<void>();
      // A record that cannot be copied whole may still be, property by property.
      if (shape(value.type()) != Shape::record) {
        return failure(copied.error().code(), {whole().type().name(), ".", path,
                                               " cannot be recorded for undo: ", copied.error().message()});
      }
    }
    Result<void> taken;
    for_each_child(value.type(), value.address(), {}, [&](const Child& child) {
      std::string inner = path;
      append_step(inner, child.property->name(), false);
      return (taken = take(inner, child.view())).has_value();
    });
    return taken;
  }

  /// A pointer may have come to share another object, which undoing must not edit into the one that it had.
  [[nodiscard]] Result<Patch> changes_of(View before, View now) const {
    SharedCensus census;
    census.add(now);
    // The census is an owner too, and the diff will be.
    std::vector<bool> is_sole(census.objects().size());
    for (std::size_t i = 0; i < is_sole.size(); ++i) is_sole[i] = owners_of(census.objects()[i].owner) == 2;
    const auto may_edit = [&](View from, View to) {
      const auto original = originals_.find(from.address());
      const std::size_t number = census.objects().find(to);
      return (original != originals_.end() && original->second == to.address()) || number == nowhere ||
             is_sole[number];
    };
    DiffMode mode{.may_lack_contexts = true, .owner = object_, .former_places = &places_};
    mode.may_edit.emplace(may_edit);
    return diff_with(before, now, mode);
  }

  void note_originals(View copied, View original) {
    SharedCensus copies({.sorted = true});
    SharedCensus originals({.sorted = true});
    copies.add(copied);
    if (copies.objects().size() != 0) originals.add(original);
    for (std::size_t i = 0; i < copies.objects().size() && i < originals.objects().size(); ++i)
      originals_[copies.objects()[i].object.address()] = originals.objects()[i].object.address();
  }

  /// The parts that were taken earlier inside the new one go back into it.
  void add(const std::string& path, Part part) {
    for (auto inner = parts_.upper_bound(path); inner != parts_.end() && inner->first.starts_with(path);) {
      if (!path_contains(path, inner->first)) {
        ++inner;
        continue;
      }
      Value& older = inner->second.value;
      std::string_view rest = std::string_view(inner->first).substr(path.size());
      skip(rest, '.');
      std::ignore = with_value_at(part.value, rest, [&](View newer) {
        if (same_type(newer.type(), older.type()))
          assign(newer.type(), address_in(newer), address_in(older), false);
        return Result<void>();
      });
      part.targets.add(std::move(inner->second.targets));
      inner = parts_.erase(inner);
    }
    part.turn = turns_++;
    parts_.emplace(path, std::move(part));
  }

  Handle object_;
  HeldObjects self_;
  Parts parts_;
  /// Of the shared objects in the parts.
  std::map<const void*, const void*> originals_;
  LinkPlaces places_;
  std::size_t turns_ = 0;
  bool is_whole_ = false;
};

}  // namespace tain::detail
