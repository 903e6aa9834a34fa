// Saved data without a type: what a migration works on, and what a property holds to keep arbitrary JSON.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/value/node.hpp>
#include <tain/value.hpp>

namespace tain {

/// What a Tree holds: the kinds of value that JSON has.
enum class TreeKind : std::uint8_t { null, boolean, number, string, list, object };

/// Null, a bool, a number, a string, a list or an object. A number is kept as its digits, so none is rounded.
/// An object keeps its keys in order, and finds one by looking at each.
class Tree {
 public:
  /// Null.
  Tree() noexcept = default;

  // NOLINTBEGIN(google-explicit-constructor)
  /// A string, which is not parsed, or else a bool or number.
  Tree(std::string_view text) : Tree(TreeKind::string, std::string(text)) {}
  Tree(const char* text) : Tree(TreeKind::string, text) {}
  Tree(std::string text) noexcept : Tree(TreeKind::string, std::move(text)) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Tree(T value) : Tree(detail::scalar_for<T>(), &value) {}
  // NOLINTEND(google-explicit-constructor)

  Tree(const Tree& other);
  Tree(Tree&& other) noexcept;
  /// Takes the other's value, which may be a part of this one, and keeps its own key.
  Tree& operator=(Tree other) noexcept;
  ~Tree();

  /// An empty list, and an empty object.
  [[nodiscard]] static Tree list() noexcept { return {TreeKind::list, {}}; }
  [[nodiscard]] static Tree object() noexcept { return {TreeKind::object, {}}; }

  /// What it holds now: `set` and `push_back` may change that.
  [[nodiscard]] TreeKind kind() const noexcept { return node_.kind; }
  /// The value as a `T`, read as a load would read it. Anything that a load would drop is an error.
  template <class T>
  [[nodiscard]] Result<T> as() const {
    T value{};
    if (auto done = read_into(type_of<T>(), std::addressof(value)); !done) return detail::failure(done);
    return value;
  }

  /// The items of a list, or the values of an object.
  [[nodiscard]] std::span<Tree> items() noexcept { return node_.items; }
  [[nodiscard]] std::span<const Tree> items() const noexcept { return node_.items; }
  /// The key under which its object holds this value.
  [[nodiscard]] std::string_view key() const noexcept { return node_.key; }

  /// An object's value of that key, or null.
  [[nodiscard]] const Tree* find(std::string_view name) const noexcept;
  [[nodiscard]] Tree* find(std::string_view name) noexcept {
    return const_cast<Tree*>(std::as_const(*this).find(name));
  }

  /// Sets an object's value of that key, adding it if need be. Anything but an object becomes one first.
  /// Like `push_back` and `erase`, it may move the other items.
  Tree& set(std::string_view name, Tree value);

  /// Adds to a list. Anything but a list becomes one first.
  Tree& push_back(Tree value);

  /// Whether there was such a key.
  bool erase(std::string_view name);

 private:
  friend detail::Node& detail::raw(Tree& tree) noexcept;
  friend const detail::Node& detail::raw(const Tree& tree) noexcept;

  Tree(detail::Scalar scalar, const void* address);
  Result<void> read_into(const Type& type, void* address) const;
  Tree(TreeKind kind, std::string text) noexcept;

  void become(TreeKind wanted) noexcept;

  Tree& add(TreeKind wanted, Tree value);

  detail::Node node_;
};

inline detail::Node& detail::raw(Tree& tree) noexcept { return tree.node_; }
inline const detail::Node& detail::raw(const Tree& tree) noexcept { return tree.node_; }

inline bool detail::remembers_keys(const Node& node) noexcept {
  return !node.bare && (node.kind == TreeKind::null || node.kind == TreeKind::object);
}

/// To all but the file formats, a tree is the text of its literal.
template <>
struct Adapter<Tree> {
  using Form = std::string;
  static Form to_form(const Tree& tree);
  static Result<Tree> from_form(const Form& text);
};

}  // namespace tain

#ifndef TAIN_COMPILED
#include <tain/tain.hpp>
#endif
