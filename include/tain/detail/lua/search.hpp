// Finds which part of a value a returned pointer or reference leads to, so that a script can hold it safely.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/detail/lua/output.hpp>

namespace tain::detail::script {

class PartSearch {
 public:
  explicit PartSearch(View wanted) noexcept : wanted_(wanted) {}

  /// Adds the keys from the wanted value outwards. Containers are gone through only if addresses do not tell.
  bool find(View within, Outputs& keys) {
    if (find(within, keys, 0)) return true;
    scans_ = true;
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
    const auto step = [&](View part, const auto& make_slot) {
      if (!find(part, keys, depth)) return false;
      Result<Output> key = key_of(make_slot(), Trail(type.name()));
      if (key) keys.push_back(std::move(*key));
      return key.has_value();
    };
    if (shape(type) == Shape::holder) return find(held_in(type, within.address()), keys, depth);
    if (shape(type) == Shape::variant) return find(active_in(type, within.address()), keys, depth);
    if (shape(type) == Shape::sequence && !is_leaf(*type.element_type())) {
      const Elements elements(type, within.address());
      const auto step_to = [&](std::size_t i) {
        return step({elements.type(), elements[i]},
                    [&] { return Slot{.position = static_cast<std::int64_t>(i) + 1}; });
      };
      // Most often it lies in the list's own storage, where the address says which element it is in.
      const std::size_t guess = (reinterpret_cast<std::uintptr_t>(wanted_.address()) -
                                 reinterpret_cast<std::uintptr_t>(elements.data())) /
                                elements.type().size();
      if (elements.data() != nullptr && guess < elements.size()) return step_to(guess);
      for (std::size_t i = 0; scans_ && i < elements.size(); ++i) {
        if (step_to(i)) return true;
      }
    } else if (scans_ && shape(type) == Shape::table && type.kind() == Kind::map &&
               !ops<TableOps>(type).repeats) {
      const auto& table = ops<TableOps>(type);
      for (const Entry& entry : entries_in(type, within.address())) {
        const auto slot = [&] { return Slot{.key = clone({table.key(), entry.key}).value_or(Value())}; };
        if (step({table.mapped(), entry.value}, slot)) return true;
      }
    }
    const bool is_inside = shape(type) == Shape::record && lies_in(within.address(), type.size());
    bool is_in_property = false;
    for (const Property& property : type.properties()) {
      if (raw(property).accessor != nullptr) continue;
      const void* const address = advance(within.address(), raw(property).offset);
      if (is_inside && !lies_in(address, property.type().size())) continue;
      is_in_property = true;
      if (step({property.type(), address}, [&] { return Slot{&property}; })) return true;
    }
    is_hidden_ = is_hidden_ || (is_inside && !is_in_property);
    return false;
  }

  View wanted_;
  bool scans_ = false;
  /// It is in a member that is no property.
  bool is_hidden_ = false;
};

}  // namespace tain::detail::script
