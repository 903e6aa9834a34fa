// A Lua value on its way to become an element, a map's value or what a pointer owns.
#pragma once

#include <utility>

#include <tain/detail/lua/reader.hpp>

namespace tain::detail::script {

using MoveWhole = void (*)(void* to, void* from);

/// Whether `relocate` takes the members that are not properties along.
inline bool moves_whole(const Type& type, MoveWhole mover) noexcept {
  return mover != nullptr || has_trait(type, trait::trivial) ||
         (shape(type) != Shape::record && !has_trait(type, trait::immovable));
}

/// Only `prepare` can fail, and it changes nothing that a script or the game can see.
class Incoming {
 public:
  /// What a value comes into.
  struct Target {
    const Scripts& scripts;
    lua_State* state;
    Reader& reader;
    const Proxy& container;
    /// It has the type and the bounds, and no address.
    Place like;
    MoveWhole mover;
    /// False where the edit may still be refused after the value has been used up.
    bool may_move;
  };

  /// A value of the script's own comes itself, and anything else as a copy. But with `takes_elements` an
  /// element of another list comes itself too, and the copy stays there.
  Result<void> prepare(const Target& target, int index, const Trail& trail, bool takes_elements = false) {
    const Type& type = target.like.type;
    const Proxy* const proxy = target.scripts.proxy_at(target.state, index);
    const bool may_leave = proxy != nullptr && !lies_in(target.container, *proxy);
    const bool may_move = may_leave && target.may_move && moves_whole(type, target.mover);
    mover_ = target.mover;
    if (may_move) own_ = own_value_of(*proxy);
    if (own_ != nullptr && !make_own_value_a(type, *own_)) own_ = nullptr;
    Result<void> done;
    if (may_move && takes_elements && own_ == nullptr) done = find_element(target, *proxy, trail);
    if (done && own_ == nullptr && !element_) done = read(target, index, trail);
    if (done)
      done = check_edit(target.like.part(type, element_ ? address_in(element_) : address()), nullptr, trail);
    if (!done) return done;
    is_whole_ = is_moved() || (proxy != nullptr && has_parts(type) && has_trait(type, trait::trivial));
    if (!may_leave || !(is_moved() || (is_unattached(*proxy) && needs_proxy(innermost(value_))))) return {};
    heir_ = proxy;
    return remember_gift(target.scripts, target.state, index);
  }

  /// For a copy that the caller has made.
  explicit Incoming(Value value = {}) noexcept : value_(std::move(value)) {}

  /// Whether it has the members that are not properties.
  [[nodiscard]] bool is_whole() const noexcept { return is_whole_; }
  [[nodiscard]] bool is_moved() const noexcept { return own_ != nullptr || element_; }

  /// Whether the script's proxy is to stand for the stored value.
  [[nodiscard]] bool has_heir() const noexcept { return heir_ != nullptr; }

  /// Where the value is that the container uses up.
  [[nodiscard]] void* address() const noexcept { return address_in(own_ != nullptr ? own_->value : value_); }

  /// Before `address`, once nothing can fail any more.
  void leave_its_list() {
    if (!element_) return;
    LinkMove links(element_);
    relocate(element_.type(), address(), address_in(element_), mover_);
    links.arrives(value_);
    relocate(element_.type(), address_in(element_), address_in(substitute_), mover_);
  }

  /// Afterwards. `key` says where it is in the container.
  void arrive(Output key, Gifts& gifts) {
    if (heir_ == nullptr) return;
    gifts.push_back({heir_, Gift::To::container, {}, std::move(key), is_moved()});
    if (own_ != nullptr) mark_given(*own_, true);
  }

 private:
  Result<void> read(const Target& target, int index, const Trail& trail) {
    Result<Value> made = default_object(target.like.type);
    if (!made) return trail.blame(made.error());
    value_ = std::move(*made);
    return target.reader.read(index, target.like.part(target.like.type, address()), trail);
  }

  Result<void> find_element(const Target& target, const Proxy& proxy, const Trail& trail) {
    const auto* const part = proxy.role == Role::part ? static_cast<const PartProxy*>(&proxy) : nullptr;
    if (part == nullptr || part->is_detached || part->is_gone) return {};
    const Result<Located> list = locate(target.scripts, *part->parent);
    if (!list || list->copy || !list->view.is_writable() || shape(list->view.type()) != Shape::sequence)
      return {};
    const Place place{list->view.type(), address_in(list->view)};
    const auto& sequence = ops<SequenceOps>(place.type);
    if (!same_type(sequence.element(), target.like.type) || is_shared_pointer(sequence.element()) ||
        !follow_element(*part, place, target.scripts.build) || part->index() >= sequence.size(place.address))
      return {};
    const View element(sequence.element(), sequence.at(place.address, part->index()));
    Result<Value> substitute = copy_of(element, true);
    Result<Value> room = substitute ? default_object(element.type()) : failure(substitute);
    if (!room) return trail.blame(room.error());
    substitute_ = std::move(*substitute);
    value_ = std::move(*room);
    element_ = element;
    return {};
  }

  Value value_;
  ValueProxy* own_ = nullptr;
  View element_;
  Value substitute_;
  const Proxy* heir_ = nullptr;
  MoveWhole mover_ = nullptr;
  bool is_whole_ = false;
};

}  // namespace tain::detail::script
