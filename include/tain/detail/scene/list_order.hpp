// The order of a list's elements as edits that have not been written yet will leave it.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/node.hpp>

namespace tain::detail {

/// Which element is at each position of a list: an old one by its old index, a new one by a larger number.
/// It is a gap buffer, so changes cost as much as the distance between them.
class ListOrder {
 public:
  explicit ListOrder(std::size_t size) noexcept : untouched_(size) {}

  [[nodiscard]] bool is_changed() const noexcept { return changed_; }
  [[nodiscard]] std::size_t size() const noexcept { return untouched_ + front_.size() + back_.size(); }
  std::size_t operator[](std::size_t index) const noexcept {
    return !changed_ ? index : index < front_.size() ? front_[index] : back_[size() - 1 - index];
  }

  /// `nowhere` if it was erased, or never there.
  [[nodiscard]] std::size_t position_of(std::size_t id) const noexcept {
    if (!changed_) return id < untouched_ ? id : nowhere;
    const std::size_t slot = id < slots_.size() ? slots_[id] : nowhere;
    if (slot < front_.size() && front_[slot] == id) return slot;
    return slot < back_.size() && back_[slot] == id ? size() - 1 - slot : nowhere;
  }

  void insert(std::size_t index, std::size_t id) {
    open_at(index);
    push(front_, id);
  }
  void erase(std::size_t index) {
    open_at(index);
    back_.pop_back();
  }

 private:
  void open_at(std::size_t index) {
    changed_ = true;
    while (untouched_ > 0) push(back_, --untouched_);
    for (; front_.size() < index; back_.pop_back()) push(front_, back_.back());
    for (; front_.size() > index; front_.pop_back()) push(back_, front_.back());
  }

  void push(std::vector<std::size_t>& side, std::size_t id) {
    if (id >= slots_.size()) slots_.resize(id + 1);
    slots_[id] = side.size();
    side.push_back(id);
  }

  std::size_t untouched_;
  std::vector<std::size_t> front_;
  std::vector<std::size_t> back_;   // last element first
  std::vector<std::size_t> slots_;  // for each id, its index in one of the two
  bool changed_ = false;
};

}  // namespace tain::detail
