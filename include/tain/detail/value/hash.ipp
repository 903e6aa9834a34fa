// Hashes values as `equal` compares them, from nothing that differs between runs or platforms.
//
// `equal` passes over an object that both values point to, and so calls some graphs equal that share in
// different ways. The hash therefore depends only on what can be read by following pointers, and not on which
// of them lead to one object.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/number.hpp>
#include <tain/detail/value/sharing.hpp>
#include <tain/detail/value/sort.hpp>
#include <tain/tain.hpp>

namespace tain::detail {

/// Users keep hashes and send them, so this can never change.
constexpr std::uint64_t mix_hash(std::uint64_t state, std::uint64_t word) noexcept {
  std::uint64_t bits = (std::rotl(state, 27) + hash_seed) ^ word;
  bits = (bits ^ bits >> 32U) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 29U) * 0xff51afd7ed558ccd;
  return bits ^ bits >> 32U;
}

inline std::uint64_t mix_text(std::uint64_t state, std::string_view text) noexcept {
  state = mix_hash(state, text.size());
  for (std::size_t at = 0; at < text.size(); at += 8) {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < 8 && at + i < text.size(); ++i)
      word |= std::uint64_t{static_cast<unsigned char>(text[at + i])} << (8 * i);
    state = mix_hash(state, word);
  }
  return state;
}

/// A number counts by its value, so that a `long` or a `size_t` gives the same at any width.
inline std::uint64_t hashed_bits(const Type& type, const void* address) noexcept {
  // An enum on `char` has the platform's sign.
  if (shape(type) == Shape::enumeration && type.size() == 1) return load_as<std::uint8_t>(address);
  const Number number = load_number(raw(type).scalar, address);
  if (number.form != Number::Form::real) return number.bits;
  return is_nan(number.real) ? 0x7ff8000000000000 : std::bit_cast<std::uint64_t>(number.real);
}

/// Hashes each object up to its shared pointers, and then joins those hashes along the pointers.
class Hasher {
 public:
  std::uint64_t run(View root) && {
    const std::uint64_t own = hash_object(root);
    if (pointers_.empty()) return own;
    objects_.push_back({own, 0, pointers_.size()});
    for (std::size_t i = 0; i < index_.size(); ++i) {
      const std::size_t first = pointers_.size();
      const std::uint64_t contents = hash_object(index_[i].object);
      objects_.push_back({contents, first, pointers_.size()});
    }
    join_finite();
    return objects_[0].state == State::finite ? objects_[0].whole : join_cycles();
  }

 private:
  enum class State : std::uint8_t { unseen, open, finite, leads_to_cycle };

  struct Pointer {
    /// Stands for its place in its object.
    std::uint64_t place;
    std::size_t target;
  };

  struct HashedObject {
    std::uint64_t own;
    std::size_t first_pointer;
    std::size_t end_pointer;
    std::uint64_t whole = 0;
    State state = State::unseen;
  };

  /// A value that is too deep equals no other, so any hash will do.
  std::uint64_t hash_object(View object) {
    const std::size_t first = pointers_.size();
    const std::uint64_t state = mix(0, object.type(), object.address(), 0);
    if (!std::exchange(is_too_deep_, false)) return state;
    pointers_.resize(first);
    return 0;
  }

  std::uint64_t mix(std::uint64_t state, const Type& type, const void* address, std::size_t depth) {
    is_too_deep_ = is_too_deep_ || ++depth > deepest_value;
    if (is_too_deep_) return 0;
    switch (shape(type)) {
      case Shape::scalar:
      case Shape::enumeration:
        return mix_hash(state, hashed_bits(type, address));
      case Shape::std_string:
      case Shape::string:
        return mix_text(state, string_in(type, address));
      case Shape::record:
        if (has_trait(type, trait::dynamic)) state = mix_hash(state, type.id());
        for (const Property& property : type.properties()) {
          if (holds_state(property))
            state = mix(state, property.type(), Cell(property, address).address(), depth);
        }
        break;
      case Shape::sequence: {
        const Elements elements(type, address);
        state = mix_hash(state, elements.size());
        for (std::size_t i = 0; i < elements.size(); ++i)
          state = mix(state, elements.type(), elements[i], depth);
        break;
      }
      case Shape::table:
        return mix_table(state, type, address, depth);
      case Shape::holder:
        return mix_holder(state, type, address, depth);
      case Shape::variant: {
        const View active = active_in(type, address);
        state = mix_hash(state, active ? ops<VariantOps>(type).index(address) + 1 : 0);
        return active ? mix(state, active.type(), active.address(), depth) : state;
      }
      case Shape::form:
        return mix_form(state, type, address, depth);
      case Shape::reference:
        // Which object it is shows only in an address.
        return mix_hash(state, ops<ReferenceOps>(type).identity(address) != 0 ? 1 : 0);
      case Shape::opaque:
        break;
    }
    return state;
  }

  TAIN_DETAIL_NOINLINE std::uint64_t mix_form(std::uint64_t state, const Type& type, const void* address,
                                              std::size_t depth) {
    // Equal values have one hash whichever contexts are around.
    if (is_referring(type) &&
        (ops<FormOps>(type).checked->to_form_needs != nullptr || is_null_pointer(type, address)))
      return state;
    const FormOf form(type, address);
    return mix(state, form.type(), form.address(), depth);
  }

  /// A sum, since the order of the entries may follow from `std::hash` or from addresses.
  TAIN_DETAIL_NOINLINE std::uint64_t mix_table(std::uint64_t state, const Type& type, const void* address,
                                               std::size_t depth) {
    const auto& table = ops<TableOps>(type);
    state = mix_hash(state, table.size(address));
    std::uint64_t sum = 0;
    for (const Entry& entry : entries_in(type, address)) {
      const std::size_t first = pointers_.size();
      std::uint64_t own = mix(state, table.key(), entry.key, depth);
      if (table.mapped != nullptr) own = mix(own, table.mapped(), entry.value, depth);
      for (std::size_t i = first; i < pointers_.size(); ++i)
        pointers_[i].place = mix_hash(pointers_[i].place, own);
      sum += own;
    }
    return mix_hash(state, sum);
  }

  TAIN_DETAIL_NOINLINE std::uint64_t mix_holder(std::uint64_t state, const Type& type, const void* address,
                                                std::size_t depth) {
    const View held = held_in(type, address);
    state = mix_hash(state, held ? 1 : 0);
    if (!held || is_weak_pointer(type)) return state;
    if (!is_shared_pointer(type)) return mix(state, held.type(), held.address(), depth);
    pointers_.push_back({state, index_.add(type, address).number + 1});
    return state;
  }

  [[nodiscard]] std::uint64_t joined(const HashedObject& object) const noexcept {
    std::uint64_t sum = 0;
    for (std::size_t i = object.first_pointer; i < object.end_pointer; ++i)
      sum += mix_hash(pointers_[i].place, objects_[pointers_[i].target].whole);
    return mix_hash(object.own, sum);
  }

  /// Finishes each object that leads to no cycle, after all that it points to.
  void join_finite() {
    std::vector<std::pair<std::size_t, std::size_t>> path{{0, 0}};
    objects_[0].state = State::open;
    while (!path.empty()) {
      HashedObject& object = objects_[path.back().first];
      if (const std::size_t next = path.back().second++; next < object.end_pointer) {
        HashedObject& target = objects_[pointers_[next].target];
        if (target.state != State::unseen) continue;
        target.state = State::open;
        path.emplace_back(pointers_[next].target, target.first_pointer);
        continue;
      }
      bool is_finite = true;
      for (std::size_t i = object.first_pointer; i < object.end_pointer; ++i)
        is_finite = is_finite && objects_[pointers_[i].target].state == State::finite;
      object.state = is_finite ? State::finite : State::leads_to_cycle;
      object.whole = is_finite ? joined(object) : object.own;
      path.pop_back();
    }
  }

  /// Each of the others takes in what lies a few pointers away. The set of those hashes then covers them all.
  std::uint64_t join_cycles() {
    constexpr int reach = 8;
    std::vector<std::uint64_t> hashes(objects_.size());
    for (int round = 0; round < reach; ++round) {
      for (std::size_t i = 0; i < objects_.size(); ++i)
        hashes[i] = objects_[i].state == State::leads_to_cycle ? joined(objects_[i]) : objects_[i].whole;
      for (std::size_t i = 0; i < objects_.size(); ++i) objects_[i].whole = hashes[i];
    }
    hashes.clear();
    for (const HashedObject& object : objects_) {
      if (object.state == State::leads_to_cycle) hashes.push_back(object.whole);
    }
    sort_unique(hashes);
    std::uint64_t state = objects_[0].whole;
    for (const std::uint64_t each : hashes) state = mix_hash(state, each);
    return state;
  }

  SharedIndex index_;
  /// The root, and then the objects of `index_`.
  std::vector<HashedObject> objects_;
  std::vector<Pointer> pointers_;
  bool is_too_deep_ = false;
};

}  // namespace tain::detail

TAIN_DETAIL_ONCE std::uint64_t tain::hash(View value) { return value ? detail::Hasher().run(value) : 0; }
