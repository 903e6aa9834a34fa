// Gives views of the parts of an object that have an address.
#pragma once

#include <string>
#include <string_view>

#include <tain/detail/value/walk.hpp>
#include <tain/tain.hpp>

namespace tain {
namespace detail {

/// Why what a step leads to has no address in the object, or nothing.
inline std::string why_no_address(const Place& from, const StepTarget& to) {
  if (to.kind == StepKind::form)
    return join({"it lies in a copy that the adapter of ", from.type.name(), " makes"});
  if (to.kind != StepKind::property) return {};
  const Accessor* const accessor = raw(*to.property).accessor;
  if (accessor == nullptr) return {};
  return join({to.property->name(), accessor->read == nullptr   ? " is a packed member"
                                    : accessor->fits != nullptr ? " is a bit-field"
                                                                : " is a getter"});
}

inline bool steps_into_const(const Place& from, const StepTarget& to) noexcept {
  return to.kind == StepKind::set_element || leads_to_const(from.type) ||
         (to.kind == StepKind::reference && ops<ReferenceOps>(from.type).is_const);
}

}  // namespace detail

TAIN_DETAIL_ONCE Result<View> view_at(View object, std::string_view path) {
  bool is_writable = object.is_writable();
  std::string reason;
  const auto observe = [&](const detail::Place& from, const detail::StepTarget& to) {
    reason = detail::why_no_address(from, to);
    is_writable = is_writable && !detail::steps_into_const(from, to);
    // The walk below says what is missing.
    return reason.empty() && (to.kind == detail::StepKind::property || to.address != nullptr);
  };
  Result<void> surveyed = detail::Walk::survey(object, path, observe);
  if (!reason.empty()) {
    return detail::failure(ErrorCode::unsupported, {object.type().name(), path.starts_with('[') ? "" : ".",
                                                    path, " has no address: ", reason, "; use get and set"});
  }
  if (!surveyed) return detail::failure(surveyed);
  return detail::read_at<View>(
      object, path, [&](const detail::Place& place, const detail::Trail& trail) -> Result<View> {
        if (detail::shape(place.type) == detail::Shape::opaque)
          return trail.blame(ErrorCode::unsupported,
                             {"it is opaque; describe its type, or give it an adapter"});
        return is_writable ? View(place.type, place.address)
                           : View(place.type, static_cast<const void*>(place.address));
      });
}

TAIN_DETAIL_ONCE View Property::view(View object) const noexcept {
  if (!object || !offset()) return {};
  const std::size_t base = detail::offset_of_base(object.type(), detail::owner_key(data_));
  if (base == detail::not_a_base) return {};
  void* const member = detail::advance(object.address(), base + data_.offset);
  return object.is_writable() ? View(type(), member) : View(type(), static_cast<const void*>(member));
}

}  // namespace tain
