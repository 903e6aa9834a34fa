// A level of three classes. Each object has the workload's 16 values, children, and a weak link to its
// parent; one in three also refers to an object that is chosen at random.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <sstream>
#include <vector>

#include "workload/character.hpp"

namespace bench {

inline constexpr std::size_t children_each = 8;

constexpr std::size_t parent_of(std::size_t object) { return (object - 1) / children_each; }

/// A leaf that has no target itself, so that a recursive reader needs little stack.
constexpr std::size_t target_of(std::size_t object, std::size_t size) {
  const std::size_t leaves = size - size / children_each - 1;
  const std::size_t target =
      size - 1 - static_cast<std::size_t>((object * 0x9e3779b97f4a7c15 >> 20U) % leaves);
  return target - (target % 3 == 1 ? 1 : 0);
}

/// The classes take turns: a plain node, one with a target, and one with a charge.
constexpr std::size_t class_of(std::size_t object) { return object % 3; }

/// The same level in `shared_ptr`s, saved and loaded by cereal.
class SharedLevel {
 public:
  struct Node;

  explicit SharedLevel(const std::vector<Character>& values);

  bool round_trip();
  /// Of what the last round trip loaded.
  [[nodiscard]] std::uint64_t digest() const;
  void drop_loaded() { loaded_.reset(); }

 private:
  std::shared_ptr<Node> root_;
  std::shared_ptr<Node> loaded_;
  std::ostringstream stream_;
};

/// The same level in plain pointers, saved and loaded by hand. Each object has a member for its number in a
/// save.
class HandLevel {
 public:
  struct Node;

  explicit HandLevel(const std::vector<Character>& values);
  HandLevel(const HandLevel&) = delete;
  HandLevel& operator=(const HandLevel&) = delete;
  ~HandLevel();

  bool round_trip() { return save(), load(); }
  [[nodiscard]] bool is_right() const;
  void drop_loaded();

 private:
  void save();
  bool load();

  std::vector<std::unique_ptr<Node>> nodes_;
  std::vector<std::unique_ptr<Node>> loaded_;
  std::vector<std::byte> bytes_;
};

/// Sums up a level, whatever its pointers. `target(node)` and `parent(node)` give plain pointers or null.
template <class Node, class Target, class Parent>
std::uint64_t digest_level(const Node* root, Target target, Parent parent) {
  std::uint64_t sum = 0;
  for (std::vector<const Node*> open{root}; root != nullptr && !open.empty();) {
    const Node& node = *open.back();
    open.pop_back();
    sum += digest({&node.values, 1});
    if (const Node* const other = target(node))
      sum += 3 * digest({&other->values, 1}) * static_cast<std::uint64_t>(node.values.health);
    if (const Node* const above = parent(node)) sum += 5 * digest({&above->values, 1});
    for (const auto& child : node.children) open.push_back(&*child);
  }
  return sum;
}

}  // namespace bench
