// Applies, inverts, joins and measures patches.
#pragma once

#include <tain/detail/object/registry_state.hpp>
#include <tain/detail/scene/patch_migration.hpp>
#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/original_value.hpp>
#include <tain/detail/value/shared_load.hpp>

namespace tain {
namespace detail {

TAIN_DETAIL_ONCE Result<void> apply_edits(View object, std::span<const Edit> edits, Load& load,
                                          ApplyMode mode) {
  if (!object) return no_object();
  if (!object.is_writable())
    return Trail(object.type().name()).blame(ErrorCode::not_editable, {"the object is const"});
  const auto input = [&](Tree& whole) {
    for (const Edit& edit : edits) whole.push_back(edit.after);
    return true;
  };
  const SharedScope scope(load, input, object);
  Patcher patcher(object, load, mode);
  const bool may_be_older = mode.origin != nullptr && mode.origin->is_noted;
  if (may_be_older) {
    if (auto drafted = PatchMigration(patcher, load, *mode.origin, mode.made).add_all(edits); !drafted)
      return drafted;
  }
  for (const Edit& edit : may_be_older ? std::span<const Edit>() : edits) {
    if (auto drafted = patcher.add(edit); !drafted) return drafted;
    if (mode.paths != nullptr)
      mode.paths->push_back(patcher.is_passed_over() || patcher.is_dropped() ? ""
                                                                             : std::move(patcher.path()));
  }
  if (!load.complete_shared(true)) return std::unexpected(load.take_error());
  return mode.is_trial ? Result<void>() : patcher.commit();
}

TAIN_DETAIL_ONCE Result<LoadReport> apply_with(View object, const Patch& patch, const Registry* registry,
                                               ApplyMode mode) {
  const auto find_own = [](const void* self, std::string_view name) -> Match<Type> {
    return {find_named(as<PatchData>(self).types, name)};
  };
  const auto explain = [](const void* self, std::string_view /*name*/) -> std::string {
    const auto is_gone = [](const WeakType& type) { return type.get() == nullptr; };
    return std::ranges::any_of(as<PatchData>(self).types, is_gone)
               ? "; a module that the patch was made with has been reloaded, so pass the registry to apply"
               : "";
  };
  Load load TAIN_DETAIL_UNZEROED(
      Load::Purpose::restore, {},
      registry != nullptr ? type_finder(*registry) : TypeFinder{&raw(patch), find_own, explain});
  mode.origin = &raw(patch).origin;
  if (auto done = apply_edits(object, patch.edits(), load, mode); !done) return failure(done);
  return std::move(load.report());
}

TAIN_DETAIL_ONCE void append_patch(Patch& patch, Patch later, std::string_view under) {
  const auto lengthened = [&](std::string_view path) {
    return join({under, under.empty() || path.empty() || path.starts_with('[') ? "" : ".", path});
  };
  const std::size_t first = patch.edits().size();
  const auto rename = [&](std::string& id) {
    id = id.starts_with(path_id_prefix) ? join({path_id_prefix, lengthened(id.substr(path_id_prefix.size()))})
                                        : join({id, "-", first});
  };
  for (Edit& edit : raw(later).edits) {
    edit.path = lengthened(edit.path);
    for_each_id(edit.before, rename);
    for_each_id(edit.after, rename);
    for (Tree* const value : {&edit.before, &edit.after}) {
      for_each_link_path(*value, [&](Tree& link) {
        if (link.find(link_owner_key) == nullptr) rename(raw(link.items()[0]).text);
      });
    }
    raw(patch).edits.push_back(std::move(edit));
  }
  for (const WeakType& met : raw(later).types) {
    const Type* const type = met.get();
    if (type == nullptr || find_named(raw(patch).types, type->name()) == nullptr)
      raw(patch).types.push_back(met);
  }
}

TAIN_DETAIL_ONCE bool same_tree(const Tree& a, const Tree& b) noexcept {
  return a.kind() == b.kind() && raw(a).text == raw(b).text && raw(a).handle == raw(b).handle &&
         have_same_original(raw(a), raw(b)) &&
         std::ranges::equal(a.items(), b.items(), [](const Tree& one, const Tree& other) {
           return one.key() == other.key() && same_tree(one, other);
         });
}

TAIN_DETAIL_ONCE const Type* find_named(std::span<const WeakType> types, std::string_view name) noexcept {
  for (const WeakType& met : types) {
    if (const Type* const type = met.get(); type != nullptr && type->name() == name) return type;
  }
  return nullptr;
}

TAIN_DETAIL_ONCE std::size_t bytes_in(const Patch& patch) noexcept {
  std::size_t bytes = sizeof patch + raw(patch).edits.capacity() * sizeof(Edit) +
                      raw(patch).types.size() * sizeof(WeakType) + bytes_in(raw(patch).origin);
  for (const Edit& edit : patch.edits()) {
    bytes += bytes_owned_by(edit.path) + bytes_owned_by(edit.before) + bytes_owned_by(edit.after) +
             bytes_owned_by(edit.anchors_.before) + bytes_owned_by(edit.anchors_.after);
  }
  return bytes;
}

}  // namespace detail

TAIN_DETAIL_ONCE Patch invert(Patch patch) {
  std::vector<Edit>& edits = raw(patch).edits;
  for (std::size_t i = 0; i < edits.size() / 2; ++i) std::swap(edits[i], edits[edits.size() - 1 - i]);
  for (Edit& edit : edits) {
    std::swap(edit.before, edit.after);
    std::swap(edit.anchors_.before, edit.anchors_.after);
    if (edit.kind != EditKind::set)
      edit.kind = edit.kind == EditKind::insert ? EditKind::erase : EditKind::insert;
  }
  return patch;
}

TAIN_DETAIL_ONCE Result<LoadReport> apply(View object, const Patch& patch, const Registry* registry,
                                          const Contexts& context) {
  const detail::ContextScope scope(context);
  return detail::apply_with(object, patch, registry, {.allows_unrelated = true});
}

}  // namespace tain
