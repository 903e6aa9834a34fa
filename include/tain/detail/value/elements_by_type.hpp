// Where the elements of each dynamic type are in a list that is being edited.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <tain/type.hpp>

namespace tain::detail {

inline std::string_view name_in_step(const Type* type) noexcept {
  return type != nullptr ? type->name() : "null";
}

/// It is a gap buffer, so changes cost as much as the distance between them, and a look-up no search of the
/// list. An ordinal counts from 1.
class ElementsByType {
 public:
  struct Group {
    const Type* type;  // null for the null pointers
    /// The positions of its elements before the gap, and of those after it from the list's end.
    std::vector<std::size_t> front{};
    std::vector<std::size_t> back{};

    [[nodiscard]] std::size_t size() const noexcept { return front.size() + back.size(); }
  };

  /// Some may be empty.
  [[nodiscard]] std::span<const Group> groups() const noexcept { return groups_; }

  [[nodiscard]] std::size_t position_of(const Group& group, std::size_t ordinal) const noexcept {
    return ordinal <= group.front.size() ? group.front[ordinal - 1]
                                         : from_end(group.back[group.size() - ordinal]);
  }

  [[nodiscard]] std::size_t ordinal_at(std::size_t position) const noexcept {
    const auto count_below = [](const std::vector<std::size_t>& sorted, std::size_t limit) {
      return static_cast<std::size_t>(std::ranges::lower_bound(sorted, limit) - sorted.begin());
    };
    const Group& group = group_at(position);
    return position < front_.size() ? count_below(group.front, position) + 1
                                    : group.size() - count_below(group.back, from_end(position));
  }

  void insert(std::size_t position, const Type* type) {
    open_at(position);
    std::size_t group = 0;
    while (group < groups_.size() && name_in_step(groups_[group].type) != name_in_step(type)) ++group;
    if (group == groups_.size()) groups_.push_back({type});
    push(front_, &Group::front, group);
  }

  void erase(std::size_t position) {
    open_at(position);
    pop(back_, &Group::back);
  }

  void replace(std::size_t position, const Type* type) {
    if (group_at(position).type == type) return;
    erase(position);
    insert(position, type);
  }

 private:
  using Side = std::vector<std::size_t> Group::*;

  [[nodiscard]] std::size_t from_end(std::size_t position) const noexcept {
    return front_.size() + back_.size() - 1 - position;
  }
  [[nodiscard]] const Group& group_at(std::size_t position) const noexcept {
    return groups_[position < front_.size() ? front_[position] : back_[from_end(position)]];
  }

  void push(std::vector<std::size_t>& all, Side side, std::size_t group) {
    (groups_[group].*side).push_back(all.size());
    all.push_back(group);
  }
  std::size_t pop(std::vector<std::size_t>& all, Side side) noexcept {
    const std::size_t group = all.back();
    all.pop_back();
    (groups_[group].*side).pop_back();
    return group;
  }

  void open_at(std::size_t position) {
    while (front_.size() < position) push(front_, &Group::front, pop(back_, &Group::back));
    while (front_.size() > position) push(back_, &Group::back, pop(front_, &Group::front));
  }

  std::vector<Group> groups_;
  // The group of each element.
  std::vector<std::size_t> front_;
  std::vector<std::size_t> back_;  // last element first
};

}  // namespace tain::detail
