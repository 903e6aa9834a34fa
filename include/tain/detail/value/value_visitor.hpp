// Finds every value of one type inside others, and carries a change back out through setters, forms and keys.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

/// Which parts of which types can lead to a wanted type. It learns each type once.
class VisitPlan {
 public:
  struct Node;
  struct Part {
    /// Null in anything but a record.
    const Property* property;
    /// Null where the part cannot hold the wanted type.
    Node* node;
  };
  struct Node {
    const Type& type;
    /// Where the wanted type starts in this one, or `not_a_base`.
    std::size_t offset;
    bool may_hold = false;
    /// A record's properties that matter; a key and a value; each alternative; or the one thing inside.
    std::vector<Part> parts{};
    std::vector<Node*> users{};
  };

  VisitPlan(const Type& wanted, Flags only) noexcept : wanted_(wanted), only_(only) {}

  /// Null if no value of this type can be or hold the wanted one.
  const Node* find(const Type& type);
  [[nodiscard]] const Type& wanted() const noexcept { return wanted_; }

 private:
  Node* add(const Type& type, std::vector<Node*>& added);
  void list_parts(Node& node, std::vector<Node*>& added);

  const Type& wanted_;
  Flags only_;
  std::vector<std::unique_ptr<Node>> nodes_;  // by the addresses of their tables
};

struct VisitRules {
  /// A property must have all of these.
  Flags only = 0;
  /// The callback changes nothing.
  bool only_reads = false;
  /// What a `shared_ptr<const T>` leads to may be changed, as when a load has just made it.
  bool changes_const = false;
};

/// It visits a shared object once, however many runs lead to it, and keeps the object alive until its own
/// end.
class ValueVisitor {
 public:
  explicit ValueVisitor(const Type& wanted, VisitRules rules = {}) noexcept
      : plan_(wanted, rules.only), rules_(rules) {}

  [[nodiscard]] bool may_hold(const Type& type) { return plan_.find(type) != nullptr; }

  /// A part that cannot take a change stays as it was, and the visit goes on. The error is the first such.
  Result<void> run(View value, FunctionRef<void(void* found)> visit);

 private:
  class Run;

  VisitPlan plan_;
  VisitRules rules_;
  SharedIndex met_;
};

}  // namespace tain::detail
