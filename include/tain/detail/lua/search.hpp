// Finds which part of a value a returned pointer or reference leads to, so that a script can hold it safely.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/detail/lua/output.hpp>

namespace tain::detail::script {

class PartSearch {
 public:
  /// Without `is_stable`, what is searched is only a copy of the value that the keys are for.
  explicit PartSearch(View wanted, bool is_stable = true) noexcept : wanted_(wanted), is_stable_(is_stable) {}

  /// Adds the keys from the wanted value outwards. Containers are gone through only if addresses do not tell.
  bool find(View within, Outputs& keys) {
    if (find(within, keys, 0)) return true;
    scans_ = true;
    met_.shorten(0);
    return !is_hidden_ && find(within, keys, 0);
  }

 private:
  [[nodiscard]] bool lies_in(const void* start, std::size_t size) const noexcept {
    return reinterpret_cast<std::uintptr_t>(wanted_.address()) - reinterpret_cast<std::uintptr_t>(start) <
           size;
  }

  bool find(View within, Outputs& keys, std::size_t depth) {
    const Type& type = within.type();
    if (!within || is_leaf(type) || ++depth > deepest_value) return false;
    if (within.address() == wanted_.address() && same_type(type, wanted_.type())) return true;
    if (is_shared_pointer(type) && !is_weak_pointer(type) && held_in(type, within.address()) &&
        !met_.add(type, within.address()).is_new)
      return false;
    if (shape(type) == Shape::sequence && ops<SequenceOps>(type).contiguous) {
      // Most often it lies in the list's own storage, where the address says which element it is in.
      const Elements elements(type, within.address());
      const std::size_t guess = (reinterpret_cast<std::uintptr_t>(wanted_.address()) -
                                 reinterpret_cast<std::uintptr_t>(elements.data())) /
                                elements.type().size();
      if (elements.data() != nullptr && guess < elements.size())
        return find_in(type, {Child::Role::element, elements.type(), elements[guess], guess}, keys, depth);
    }
    if (shape(type) == Shape::sequence && !scans_) return false;
    if (shape(type) == Shape::table && (!scans_ || ops<TableOps>(type).repeats)) return false;
    const bool is_inside = shape(type) == Shape::record && lies_in(within.address(), type.size());
    bool is_in_property = false;
    const auto misses = [&](const Child& child) {
      if (is_inside && !lies_in(child.address, child.type.size())) return true;
      is_in_property = true;
      return !find_in(type, child, keys, depth);
    };
    if (!for_each_child(type, within.address(), {.leaves = is_inside, .copies = false, .keys = false},
                        misses))
      return true;
    is_hidden_ = is_hidden_ || (is_inside && !is_in_property);
    return false;
  }

  bool find_in(const Type& parent, const Child& child, Outputs& keys, std::size_t depth) {
    if (!find(child.view(), keys, depth)) return false;
    if (child.role == Child::Role::held || child.role == Child::Role::alternative) return true;
    Slot slot{child.property, static_cast<std::int64_t>(child.index) + 1};
    if (child.role == Child::Role::element) slot.identity = identity_of(child.view(), is_stable_);
    if (child.key != nullptr) slot = {.key = exact_copy({*parent.key_type(), child.key}).value_or(Value())};
    Result<Output> key = key_of(slot, Trail(parent.name()));
    if (key) keys.push_back(std::move(*key));
    return key.has_value();
  }

  View wanted_;
  bool is_stable_;
  SharedIndex met_;
  bool scans_ = false;
  /// It is in a member that is no property.
  bool is_hidden_ = false;
};

}  // namespace tain::detail::script
