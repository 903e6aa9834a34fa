// What a save refuses because no load could read it.
#pragma once

#include <span>
#include <utility>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/container_state.hpp>
#include <tain/detail/value/exact.hpp>
#include <tain/detail/value/original_value.hpp>
#include <tain/detail/value/save.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool Save::check_made(View object, const Trail& trail) {
  if (is_show()) return true;
  if (const Result<void> exact = check_exact(object); !exact) return fail(trail.blame(exact.error()));
  return purpose_ != Purpose::save || object.type().is_default_constructible() ||
         fail(trail, ErrorCode::unsupported,
              {"no load could make this ", object.type().name(),
               "; give the class a public default constructor or an as_factory"});
}

TAIN_DETAIL_ONCE bool Save::try_form(const Type& type, const void* address, const Trail& trail) {
  // Saving may need fewer contexts than loading.
  if (is_null_pointer(type, address) || !check_contexts(type)) return true;
  if (is_referring(type) && referring_ops_of(type).identity != nullptr) {
    const std::uint64_t identity = referring_ops_of(type).identity(address) ^ raw(type).key;
    tried_.resize(256);
    if (std::exchange(tried_[identity * 0x9e3779b97f4a7c15 >> 56U], identity) == identity) return true;
  }
  const FormOf form(type, address);
  // The writer has the error of a value that has no form.
  const Result<void> read = form.status() ? form.store(Scratch(type).address()) : Result<void>();
  return read.has_value() ||
         fail(trail, read.error().code(),
              {"the adapter of ", type.name(), " refuses the form that it gave: ", read.error().message()});
}

TAIN_DETAIL_ONCE Result<Original> Save::original_of(const Type& type, const void* address,
                                                    const FormOf& form) const {
  const bool needs_contexts = originals != Originals::unnamed_or_without_context;
  if (!form.status()) {
    if (originals == Originals::none || (needs_contexts && !check_contexts(type)))
      return std::unexpected(form.status().error());
    return keep_original(type, address, Naming::formless);
  }
  if (originals == Originals::none) return Original();
  if (originals == Originals::all || is_null_pointer(type, address)) return keep_original(type, address);
  Result<bool> is_named = leads_back(type, address);
  if (!is_named && needs_contexts) return failure(is_named);
  return is_named.value_or(false) ? Original() : keep_original(type, address, Naming::unnamed);
}

TAIN_DETAIL_ONCE bool Save::has_unnamed_key(const Type& key, std::span<const Entry> entries) const {
  if (originals == Originals::none) return false;
  for (const Entry& entry : entries) {
    if (!leads_back(key, entry.key).value_or(false)) return true;
  }
  return false;
}

TAIN_DETAIL_ONCE bool Save::check_named_key(const Type& type, const void* address, const Trail& trail) {
  if (!holds_referring(type)) return check_form(type, address, trail);
  Result<std::string> text = checked_leaf_text(type, address, trail);
  return text ? check_form(type, address, trail) : fail(failure(text));
}

/// Whether a load gives back all that a comparison of two such keys can look at.
inline bool is_saved_whole(const Type& type) noexcept {
  if (shape(type) == Shape::form) return is_duration(type);
  if (shape(type) != Shape::record)
    return is_leaf(type) || shape(type) == Shape::reference || type.kind() == Kind::pointer;
  std::size_t size = 0;
  for (const Property& property : type.properties()) {
    if (!property.has(saved) || raw(property).accessor != nullptr || !is_saved_whole(property.type()))
      return false;
    size += property.type().size();
  }
  return size == type.size() || has_trait(type, trait::positional);
}

TAIN_DETAIL_ONCE bool Save::check_keys(const Type& type, const void* address, std::span<const Entry> entries,
                                       const Trail& trail) {
  const auto& table = ops<TableOps>(type);
  if (shared.writes_ids()) shared.avoid_ids_in(table, entries);
  if (purpose_ != Purpose::save || entries.size() < 2 || is_saved_whole(table.key())) return true;
  const auto repeats = [&](std::size_t index) {
    return fail(trail.index(index), ErrorCode::ambiguous,
                {"its key would load as the same ", table.key().name(),
                 " as an earlier one; save what tells the two apart"});
  };
  // The entries are sorted by their forms.
  const bool goes_by_forms = !table.repeats && holds_referring(table.key());
  for (std::size_t i = 1; goes_by_forms && i < entries.size(); ++i) {
    if (have_same_forms(table.key(), entries[i - 1].key, entries[i].key)) return repeats(i);
  }
  // Only the container knows which keys are the same to it, so they go into an empty one as a load's would.
  const Scratch loaded(type);
  start_like(type, loaded.address(), address);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Scratch key;
    if (const Result<void> made = key.make_default(table.key()); !made)
      return fail(trail.blame(made.error()));
    // What cannot be copied is refused when it is written.
    if (!copy(table.key(), key.address(), entries[i].key, {.shares = true, .only = flag::saved})) continue;
    const Result<void*> added = table.insert != nullptr
                                    ? table.insert(loaded.address(), key.address())
                                    : insert_entry(table, loaded.address(), key.address());
    if (!added) return fail(trail.blame(added.error()));
    if (*added == nullptr) return repeats(i);
  }
  return true;
}

}  // namespace tain::detail
