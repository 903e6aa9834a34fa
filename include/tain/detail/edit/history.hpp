// What the console and a reload may do to a History beyond its public functions.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include <tain/edit.hpp>

namespace tain::detail {

class OutsideParts;
class Prefab;

struct HistoryAccess {
  /// An open transaction holds values of the old types, so a module cannot be replaced under one.
  static Result<void> check_reload(const History& history);
  /// Afterwards the history refers to no table, and finds every type in its registry.
  static void forget_types(History& history) noexcept;
  /// Shows `change` the patches of the steps to undo and of those to redo, each in the order of their
  /// playing.
  static void change_patches(History& history,
                             FunctionRef<void(bool is_redo, Handle object, Patch& patch)> change);
  /// Shows `visit` the value of each edit of each step.
  static void visit_values(History& history, FunctionRef<void(const Tree& value)> visit);

  /// Adds the versions of prefabs that its steps hold. They may have outlived their Prefabs and instances.
  static void add_prefabs(const History& history, std::vector<std::shared_ptr<const Prefab>>& versions);
  /// Like `History::watch`, in an open transaction, from a value that need not be a managed object.
  static Result<void> watch(History& history, View object, std::string_view path);
  /// Of the innermost transaction, which must be open. Null while a step is being played.
  static OutsideParts* outside_parts(History& history) noexcept;
  static const Contexts& contexts(const History& history) noexcept;
  /// How many transactions are open.
  static std::size_t depth(const History& history) noexcept;
};

}  // namespace tain::detail
