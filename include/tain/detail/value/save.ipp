// Defines what save.hpp declares.
#pragma once

#include <tain/detail/value/exact.hpp>
#include <tain/detail/value/extras.hpp>
#include <tain/detail/value/save.hpp>

namespace tain::detail {

/// Whether saving the value would run a `before_save` hook or be refused, short of its shared objects.
inline bool needs_writer(const Type& type, const void* address, std::size_t depth = 0) {
  if (has_trait(type, trait::before_save | trait::hollow | trait::unsavable) || ++depth > deepest_value ||
      !check_exact({type, address}))
    return true;
  return !is_shared_pointer(type) &&
         !for_each_child(type, address, {.flags = flag::saved, .leaves = false},
                         [&](const Child& child) { return !needs_writer(child.type, child.address, depth); });
}

inline bool must_be_written(const Type& type, const void* address) {
  SharedIndex met;
  return !is_leaf(type) && !for_each_owned({type, address}, {.flags = flag::saved}, met, [](View value) {
    return !needs_writer(value.type(), value.address());
  });
}

TAIN_DETAIL_ONCE Result<void> Save::run(FunctionRef<Result<void>()> write) {
  const Budget unspent = budget;
  const Purpose purpose = purpose_;
  const bool writable = writable_;
  for (;;) {
    if (Result<void> done = write(); !done) return done;
    if (!has_defaults_ || (!shared.has_met_pointers() && !links)) return has_defaults_;
    if (links && !links->is_numbered()) [[unlikely]] {
      links->number_targets(shared.last_avoided_link());
      shared.ask_for_second_pass();
    }
    Result<bool> goes_again = shared.end_pass();
    if (!goes_again || !*goes_again) return goes_again ? Result<void>() : failure(goes_again);
    budget = unspent;
    extras_ids_ = {};
    purpose_ = purpose;
    writable_ = writable;
    hooks_have_run_ = true;
  }
}

TAIN_DETAIL_ONCE bool can_omit(const Property& property, const void* value, const void* usual) {
  const Type& type = property.type();
  return !has_trait(type, trait::versioned) && compare(type, value, usual) == 0 && can_lack(property) &&
         !must_be_written(type, value);
}

TAIN_DETAIL_ONCE std::vector<Entry> Save::entries_of(const Type& type, const void* address) const {
  const Type& key = ops<TableOps>(type).key();
  std::vector<Entry> entries = entries_by_forms(type, address);
  if (shape(key) != Shape::reference || (is_link(key) ? !links : rank == nullptr)) return entries;
  std::vector<std::pair<std::uint64_t, std::size_t>> ranks;
  ranks.reserve(entries.size());
  for (const Entry& entry : entries)
    ranks.emplace_back(is_link(key) ? links->rank_of(key, link_in(entry.key))
                                    : rank(ops<ReferenceOps>(key).identity(entry.key)),
                       ranks.size());
  sort_items(ranks);
  std::vector<Entry> ranked;
  ranked.reserve(entries.size());
  for (const auto& position : ranks) ranked.push_back(entries[position.second]);
  return ranked;
}

TAIN_DETAIL_ONCE bool Save::fail(std::unexpected<Error> error) {
  error_ = std::move(error.error());
  return false;
}

TAIN_DETAIL_ONCE bool Save::fail(const Trail& trail, ErrorCode code, Pieces message) {
  return fail(trail.blame(code, message));
}

TAIN_DETAIL_ONCE const void* Save::defaults_of(const Type& type, const Trail& trail) {
  // A factory runs only for a save that asks for defaults, since it needs its contexts.
  const bool has_use =
      omit_defaults_ || (writes_file_ && has_trait(type, trait::sparse) && !has_factory(type));
  if (!has_use || (shape(type) != Shape::record && shape(type) != Shape::form)) return nullptr;
  for (const Value& known : defaults_) {
    if (&known.type() == &type) return known.view().address();
  }
  if (!type.is_default_constructible() || !has_defaults_) return nullptr;
  Result<Value> made = class_default(type);
  if (!made) has_defaults_ = trail.blame(made.error());
  return made ? defaults_.emplace_back(std::move(*made)).view().address() : nullptr;
}

TAIN_DETAIL_ONCE bool Save::fail_deep(const Trail& trail) {
  if (shared.allows_depth(depth_, max_depth_)) return true;
  std::string where = trail.where();
  if (where.size() > 80) where = where.substr(0, where.find_last_of(".[", 80)) + "...";
  return fail(
      failure(ErrorCode::limit, {where, ": ", too_deep(max_depth_).error().message(), "; raise max_depth"}));
}

TAIN_DETAIL_ONCE bool Save::prepare_unusual(const Type& type, const void* address, const Trail& trail) {
  if (Result<void> savable = check_savable(type, trail); !savable) return fail(failure(savable));
  if (has_trait(type, trait::hollow) && writes_file_) return fail(blame_hollow(type, trail));
  if (purpose_ != Purpose::save || hooks_have_run_) return check_extras(type, address, trail);
  for (const Function& hook : raw(type).class_data->hooks) {
    if (writable_ || !hook.has(before_save) || hook.is_const()) continue;
    return fail(
        trail, ErrorCode::not_editable,
        {"the object is const, but its before_save hook ", hook.name(), " is not; pass a mutable object"});
  }
  run_hooks(type, const_cast<void*>(address), flag::before_save);
  return check_extras(type, address, trail);
}

TAIN_DETAIL_ONCE const Tree* Save::extras_to_write(const Tree& extras, Tree& spare, const Trail& trail) {
  if (!ExtrasIds::are_in(extras)) return &extras;
  const Result<void> renamed = extras_ids_.rename(spare = extras);
  return renamed || fail(trail.blame(renamed.error())) ? &spare : nullptr;
}

TAIN_DETAIL_ONCE bool Save::check_extras(const Type& type, const void* address, const Trail& trail) {
  if (!writes_file_ || !has_trait(type, trait::extras)) return true;
  Result<void> checked = check_saved_extras(type, address, trail);
  return checked.has_value() || fail(failure(checked));
}

}  // namespace tain::detail
