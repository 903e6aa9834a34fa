// Follows a path into a value. An edit is carried back out through setters, adapters and on_change hooks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/link_keeper.hpp>
#include <tain/detail/value/resolver.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

/// Runs, once each, the on_change hooks that watch a property for which `changed(name)` is true.
template <class Changed>
void run_on_change(const Type& type, void* object, Changed changed) {
  for (const Function& function : raw(type).class_data->hooks) {
    const FunctionData& hook = raw(function);
    bool due = false;
    for (const Mark& mark : hook.marks->all())
      due = due || (mark.role == flag::on_change && changed(std::string_view(mark.text)));
    if (!due) continue;
    LinkKeeper::update_current();
    hook.invoke(advance(object, hook.offset), nullptr, nullptr);
  }
}

TAIN_DETAIL_COLD inline std::unexpected<Error> no_object() {
  return failure(ErrorCode::not_found, {"there is no object"});
}

TAIN_DETAIL_COLD inline std::unexpected<Error> not_editable(const Property& property, const Trail& trail) {
  return failure(ErrorCode::not_editable,
                 {trail.where(), property.has(read_only) ? " is read-only" : " is not editable"});
}

/// Calls `change(place)` for the form of a type with an adapter, and stores it back if that gives true.
/// What it `replaces` whole need have no name.
template <class Change>
Result<bool> through_form(const Place& place, const Trail& trail, Change change, bool replaces = false) {
  const FormOf form(place.type, place.address);
  if (!form.status() && !(replaces && check_contexts(place.type))) return trail.blame(form.status().error());
  Result<bool> changed = change(place.part(form.type(), form.address()));
  if (!changed || !*changed) return changed;
  const Result<void> stored = form.store(place.address);
  return stored ? changed : trail.blame(stored.error());
}

/// What to do at the end of a path. It gives whether it changed the value.
using Visit = FunctionRef<Result<bool>(const Place&, const Trail&)>;

class Walk {
 public:
  enum class Purpose : std::uint8_t { read, edit };
  /// Is shown each step before it is taken, and ends the walk by giving false.
  using Observer = FunctionRef<bool(const Place& from, const StepTarget& to)>;

  Walk(Purpose purpose, Visit visit) noexcept : visit_(visit), is_edit_(purpose == Purpose::edit) {}

  /// An empty path is the object itself.
  Result<void> follow(View object, std::string_view path);

  /// Shows the steps that an edit would take, and changes nothing. The observer must end it at a part that
  /// the edit would add.
  static Result<void> survey(View object, std::string_view path, Observer observer);

  /// Goes into a property that the caller has found, and on along `rest`.
  Result<bool> enter(const Property& property, const Place& record, const Trail& trail,
                     std::string_view rest = {});

 private:
  Result<bool> go(const Place& place, std::string_view rest, const Trail& trail);
  Result<bool> add(const Place& outer, StepTarget& to, std::string_view step, std::string_view rest,
                   const Trail& trail);

  Visit visit_;
  const Observer* observer_ = nullptr;
  std::size_t steps_ = 0;
  bool is_edit_;
};

/// Gives what `read(place, trail)` makes of the value at `path`.
template <class T, class Read>
Result<T> read_at(View object, std::string_view path, Read read) {
  std::optional<T> out;
  const auto take = [&](const Place& place, const Trail& trail) -> Result<bool> {
    Result<T> made = read(place, trail);
    if (!made) return failure(made);
    out.emplace(std::move(*made));
    return false;
  };
  if (auto done = Walk(Walk::Purpose::read, take).follow(object, path); !done) return failure(done);
  return std::move(*out);  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace tain::detail
