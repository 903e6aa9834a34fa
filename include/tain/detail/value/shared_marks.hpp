// How a tree spells an object that several pointers share: `{"$id": "@1", …}` once, and `{"$shared": "@1"}`.
//
// The `@` keeps these ids apart from a scene's, and from the `$id` that other tools write.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/parts.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

inline constexpr std::string_view id_key = "$id";
inline constexpr std::string_view shared_key = "$shared";
/// Holds an object that cannot have its id among its own keys.
inline constexpr std::string_view value_key = "$value";
/// In a patch, an id that starts so goes on with the path of a pointer in the value that is patched.
inline constexpr std::string_view path_id_prefix = "@.";

inline bool is_sharing_key(std::string_view key) noexcept {
  return key == id_key || key == shared_key || key == value_key;
}

inline std::string shared_id(std::size_t number) { return join({"@", number}); }

/// Whether a value of this type is saved as an object that has room for `$id`.
bool takes_id_inline(const Type& type) noexcept;

/// The item that holds the id which a node refers to, or null.
const Tree* referred_id(const Tree& tree) noexcept;
/// The item that holds the id which a node defines, or null.
const Tree* defined_id(const Tree& tree) noexcept;

inline const Tree* marked_id(const Tree& tree) noexcept {
  const Tree* const referred = referred_id(tree);
  return referred != nullptr ? referred : defined_id(tree);
}

/// What a definition has under `$value`; for any other node, itself.
const Tree& defined_value(const Tree& tree) noexcept;
inline Tree& defined_value(Tree& tree) noexcept {
  return const_cast<Tree&>(defined_value(std::as_const(tree)));
}

/// Whether it, or anything inside it, refers to or defines a shared object.
bool has_marks(const Tree& tree) noexcept;

/// Visits the text of each id that a tree refers to or defines.
void for_each_id(Tree& tree, FunctionRef<void(std::string& id)> visit);

/// Makes a node refer to this id.
void make_shared_reference(Tree& tree, std::string id);

/// The definitions in some trees, which must stay as they are.
class Definitions {
 public:
  struct Found {
    const Tree* tree = nullptr;
    /// Another of the same id.
    const Tree* second = nullptr;
  };

  void add(const Tree& tree);
  [[nodiscard]] Found find(std::string_view id) const;
  /// Of all the trees that were added.
  [[nodiscard]] std::size_t node_count() const noexcept { return node_count_; }

 private:
  std::map<std::string_view, Found> found_;
  std::size_t node_count_ = 0;
};

}  // namespace tain::detail
