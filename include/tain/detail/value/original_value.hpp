// What lets a patch, an override or a reload give back the very pointer, where several have one form.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <tain/detail/type/weak_type.hpp>
#include <tain/detail/value/original.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

/// How well the form in a tree stands for the value that it was made of.
enum class Naming : std::uint8_t {
  named,     ///< as far as is known, the form leads back to it
  unnamed,   ///< it leads to something else
  formless,  ///< there was no form to be had, and the tree has a default one
};

struct OriginalValue {
  /// Null once its library has been unloaded. A value with a destructor is then never destroyed.
  WeakType type;
  std::uint64_t key;
  std::size_t size;
  std::size_t alignment;
  void* address;
  Naming naming;
  bool is_shared_ptr;
  /// It led into a library that has been unloaded.
  bool is_gone = false;
  /// Of the tree, which a migration may change.
  std::uint64_t digest = 0;
  std::atomic<std::size_t> shares = 1;
};

/// For a type that `is_referring`.
Original keep_original(const Type& type, const void* address, Naming naming = Naming::named);

/// For a node that has just been given the value's form.
void attach_original(Node& node, Original original) noexcept;

/// The value to copy into a `type` in place of reading the node, which has an original; or null to read it.
Result<const void*> original_for(const Node& node, const Type& type);

/// For two nodes with the same form: whether they stand for the same thing too.
bool have_same_original(const Node& a, const Node& b) noexcept;

/// Calls `visit(original)` for each one in a tree, which may be const.
template <class AnyTree, class Visit>
void for_each_original(AnyTree& tree, const Visit& visit) {
  if (raw(tree).original) visit(raw(tree).original);
  for (AnyTree& item : tree.items()) for_each_original(item, visit);
}

}  // namespace tain::detail
