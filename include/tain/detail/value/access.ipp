// Reads and writes values by path.
#pragma once

#include <string>
#include <vector>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/edit.hpp>
#include <tain/detail/value/show.hpp>
#include <tain/tain.hpp>

namespace tain {

TAIN_DETAIL_ONCE Result<std::string> get_text(View object, std::string_view path, const Contexts& context) {
  const detail::ContextScope scope(context);
  return detail::read_at<std::string>(object, path,
                                      [](const detail::Place& place, const detail::Trail& trail) {
                                        return detail::typed_text(place.type, place.address, trail);
                                      });
}

TAIN_DETAIL_ONCE Result<void> set_text(View object, std::string_view path, std::string_view text,
                                       const Contexts& context) {
  const detail::ContextScope scope(context);
  return detail::edit_text(object, path, text);
}

TAIN_DETAIL_ONCE Result<bool> is_default(View object, std::string_view path, const Contexts& context) {
  const detail::ContextScope scope(context);
  if (!object) return detail::no_object();
  Result<Value> defaults = default_object(object.type());
  if (!defaults) return detail::failure(defaults);
  return detail::read_at<bool>(
      object, path, [&](const detail::Place& present, const detail::Trail& /*unused*/) {
        const auto same = [&](const detail::Place& usual, const detail::Trail& /*unused*/) -> Result<bool> {
          return equal({present.type, present.address}, {usual.type, usual.address});
        };
        return Result<bool>(detail::read_at<bool>(*defaults, path, same).value_or(false));
      });
}

TAIN_DETAIL_ONCE Result<void> reset_to_default(View object, std::string_view path, const Contexts& context) {
  const detail::ContextScope scope(context);
  if (!object) return detail::no_object();
  Result<Value> defaults = default_object(object.type());
  if (!defaults) return detail::failure(defaults);
  bool reached = false;
  const auto reset = [&](const detail::Place& usual, const detail::Trail& /*unused*/) -> Result<bool> {
    reached = true;
    Result<void> done = detail::edit(object, path, {usual.type, usual.address}, false);
    return done ? Result<bool>(false) : detail::failure(done);
  };
  Result<void> done = detail::Walk(detail::Walk::Purpose::read, reset).follow(*defaults, path);
  if (done || reached) return done;
  return detail::failure(done.error().code(), {"in the class default, ", done.error().message()});
}

TAIN_DETAIL_ONCE Result<std::vector<std::string>> child_paths(View object, std::string_view path,
                                                              const Contexts& context) {
  const detail::ContextScope scope(context);
  return detail::read_at<std::vector<std::string>>(
      object, path, [&](const detail::Place& place, const detail::Trail& trail) {
        return detail::list_children(place.type, place.address, path, trail);
      });
}

}  // namespace tain

namespace tain::detail {

TAIN_DETAIL_ONCE Result<void> take_at(View object, std::string_view path,
                                      FunctionRef<Result<void>(View)> take) {
  const auto read = [&](const Place& place, const Trail& trail) -> Result<bool> {
    const Result<void> taken = take({place.type, place.address});
    return taken ? Result<bool>(false) : trail.blame(taken.error());
  };
  return Walk(Walk::Purpose::read, read).follow(object, path);
}

TAIN_DETAIL_ONCE Result<void> edit_to_null(View object, std::string_view path) {
  return Walk(Walk::Purpose::edit,
              [](const Place& place, const Trail& trail) -> Result<bool> {
                if (!is_nullable(place.type) && place.type.kind() != Kind::reference &&
                    !is_adapted_pointer(place.type)) {
                  return trail.blame(ErrorCode::wrong_type, {place.type.name(), " cannot be null"});
                }
                return apply_edit(place, Scratch(place.type).address(), trail);
              })
      .follow(object, path);
}

TAIN_DETAIL_ONCE std::size_t offset_in_derived(const PropertyData& property, const Type& type,
                                               std::uint64_t wanted) noexcept {
  if (property.accessor != nullptr || raw(*property.type).key != wanted) return not_a_base;
  const std::size_t base = offset_of_base(type, owner_key(property));
  return base != not_a_base ? base + property.offset : not_a_base;
}

TAIN_DETAIL_ONCE Result<void> check_owner(const Property& property, View object) {
  if (!object) return no_object();
  if (offset_of_base(object.type(), owner_key(raw(property))) != not_a_base) return {};
  return failure(ErrorCode::wrong_type, {"the property \"", property.name(),
                                         "\" belongs to another class than ", object.type().name()});
}

}  // namespace tain::detail
