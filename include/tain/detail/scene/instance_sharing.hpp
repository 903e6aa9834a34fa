// An instance whose pointers share otherwise than its prefab's do. Overrides are applied one by one, to a
// prefab that may have changed, so each property that holds a shared object is then set whole.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <tain/detail/scene/patch_diff.hpp>
#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/sharing.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

/// A saved property of one of several pairs of objects.
struct SharingProperty {
  std::size_t pair;
  const Property* property;
};

inline SharedCensus census_of(std::span<const DiffPair> pairs, View DiffPair::* side) {
  SharedCensus census({.flags = flag::saved});
  for (const DiffPair& pair : pairs) census.add(pair.*side);
  return census;
}

/// Those that hold a shared object on either side, in the order of the pairs.
inline std::vector<SharingProperty> sharing_properties(std::span<const DiffPair> pairs,
                                                       FunctionRef<bool(View)> is_shared_elsewhere) {
  SharedCensus before = census_of(pairs, &DiffPair::from);
  SharedCensus after = census_of(pairs, &DiffPair::to);
  std::vector<SharingProperty> found;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    for (const Property& property : pairs[i].to.type().properties()) {
      const auto shares = [&](SharedCensus& census, View object) {
        return census.has_sharing_in({property.type(), Cell(property, object.address()).address()},
                                     is_shared_elsewhere);
      };
      if (property.has(saved) && holds_state(property) && may_hold_pointers(property.type()) &&
          (shares(before, pairs[i].from) || shares(after, pairs[i].to)))
        found.push_back({i, &property});
    }
  }
  return found;
}

/// Gives the first of the pair the value that the second has, with the very same shared objects.
inline Result<void> share_property(const DiffPair& pair, const Property& property) {
  const Cell target(property, pair.from.address());
  Result<void> done =
      copy(property.type(), target.address(), Cell(property, pair.to.address()).address(), {.shares = true});
  if (done) target.store();
  return done;
}

/// For pairs that no longer differ in what they share.
inline Result<std::optional<std::vector<Patch>>> diff_each(std::span<const DiffPair> pairs, DiffMode mode) {
  std::vector<Patch> patches;
  for (const DiffPair& pair : pairs) {
    Result<Patch> patch = diff_pair(pair, mode);
    if (!patch) return failure(patch);
    patches.push_back(std::move(*patch));
  }
  return patches;
}

/// The patches from the objects of a prefab to the members of an instance.
struct MemberPatches {
  std::vector<std::vector<Edit>> edits;
  /// Of the members.
  SharedCensus census;
};

/// The edits that set these properties whole. In a scene, their ids are the scene's.
inline Result<std::vector<Edit>> whole_edits(std::span<const DiffPair> pairs,
                                             std::span<const SharingProperty> properties, Save* scene) {
  Save own(Save::Purpose::saved_state, false, false, deepest_value);
  Save old(Save::Purpose::saved_state, false, false, deepest_value);
  old.shared.allows_outsiders = true;
  own.originals = old.originals = Save::Originals::all;
  std::vector<Edit> edits(properties.size());
  const auto write = [&](Save& save, View DiffPair::* side, Tree Edit::* tree) -> Result<void> {
    for (std::size_t i = 0; i < edits.size(); ++i) {
      const View object = pairs[properties[i].pair].*side;
      const Property& property = *properties[i].property;
      TreeSink sink(edits[i].*tree = Tree());
      save.omits_links = true;
      const bool is_written = Writer(sink, save)
                                  .write(property.type(), Cell(property, object.address()).address(), nullptr,
                                         Trail(object.type().name()).field(property.name()));
      save.omits_links = false;
      if (!is_written) return save.finish(false);
    }
    return {};
  };
  Result<void> done = old.run([&] { return write(old, &DiffPair::from, &Edit::before); });
  if (done) {
    done = scene != nullptr ? write(*scene, &DiffPair::to, &Edit::after)
                            : own.run([&] { return write(own, &DiffPair::to, &Edit::after); });
  }
  if (!done) return failure(done);
  for (std::size_t i = 0; i < edits.size(); ++i) {
    edits[i].kind = EditKind::set;
    append_step(edits[i].path, properties[i].property->name(), false);
  }
  return edits;
}

/// `scene` is the save that the instance is a part of, or null.
inline Result<MemberPatches> diff_members(std::span<DiffPair> pairs, const Remap& remap, Save* scene) {
  const DiffMode mode{.saved_only = true, .lasting_paths = true, .remap = &remap};
  MemberPatches found{std::vector<std::vector<Edit>>(pairs.size()), census_of(pairs, &DiffPair::to)};
  const auto is_shared_elsewhere = [&](View object) {
    const SharedCensus::Count own = found.census.count_of(object);
    return scene != nullptr && scene->shared.pointers_to(object) > own.strong + own.weak;
  };
  bool is_alone = true;
  for (std::size_t i = 0; is_alone && i < found.census.objects().size(); ++i)
    is_alone = found.census.count_at(i).strong != 0 && !is_shared_elsewhere(found.census.objects()[i].object);
  Result<std::optional<std::vector<Patch>>> patches = is_alone ? diff_apart(pairs, mode) : std::nullopt;
  if (patches && !*patches) {
    const std::vector<SharingProperty> properties = sharing_properties(pairs, is_shared_elsewhere);
    Result<std::vector<Edit>> whole = whole_edits(pairs, properties, scene);
    if (!whole) return failure(whole);
    for (std::size_t i = 0; i < properties.size(); ++i) {
      found.edits[properties[i].pair].push_back(std::move((*whole)[i]));
      pairs[properties[i].pair].skipped.push_back(properties[i].property);
    }
    patches = diff_each(pairs, mode);
  }
  if (!patches) return failure(patches);
  for (std::size_t i = 0; *patches && i < pairs.size(); ++i) {
    for (Edit& edit : raw((**patches)[i]).edits) found.edits[i].push_back(std::move(edit));
  }
  return found;
}

}  // namespace tain::detail
