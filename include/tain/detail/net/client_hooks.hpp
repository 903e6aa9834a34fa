// Runs the `on_replicated` hooks of the properties that a packet has changed.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <tain/detail/heap/heap.hpp>
#include <tain/detail/net/link_bindings.hpp>

namespace tain::detail::replication {

struct PendingHook {
  Weak<Object> object;
  const Property* property;
  Value old;
  /// Those in `old`, and whether one has lost its target, which is a change.
  std::vector<BoundLink> links{};
  bool has_lost_link = false;
};

/// Empty if it cannot be copied.
inline Value copy_of(View value) {
  Result<Value> made = duplicate(value);
  return made ? std::move(*made) : Value();
}

inline bool watches(const Function& hook, const Property& property) noexcept {
  return raw(hook).marks->says(flag::on_replicated, property.name());
}

inline bool is_watched(const Type& type, const Property& property) noexcept {
  return std::ranges::any_of(raw(type).class_data->hooks,
                             [&](const Function& hook) { return watches(hook, property); });
}

inline void notify(PendingHook& change) {
  if (!change.object || !change.old) return;
  const View object = *change.object.lock();
  const Property& property = *change.property;
  if (!change.has_lost_link &&
      compare(property.type(), address_in(change.old), Cell(property, object.address()).address()) == 0)
    return;
  for (const Function& hook : raw(object.type()).class_data->hooks) {
    if (!change.object || !watches(hook, property)) continue;
    // Each gets its own, which it may take.
    Value old = copy_of(change.old);
    void* const argument = address_in(old);
    raw(hook).invoke(advance(object.address(), raw(hook).offset), &argument, nullptr);
  }
}

}  // namespace tain::detail::replication
