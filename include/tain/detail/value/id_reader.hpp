// Lets a load give new values to the ids of one type, such as a world's entities, while it reads them. So
// keys, forms, setters and hooks see only the new ones, and a default is never taken for a saved id.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tain/detail/value/links.hpp>
#include <tain/detail/value/place.hpp>

namespace tain::detail {

/// What JSON calls an id, as in `{"$ref": "12"}`. It is empty for the id of nothing.
struct IdName {
  char chars[24]{};
  std::size_t size = 0;

  [[nodiscard]] std::string_view view() const noexcept { return {chars, size}; }
};

using NameId = IdName (*)(std::uint64_t id) noexcept;

/// Stands for the id of nothing. `null` could not be told from an empty optional.
inline constexpr std::string_view no_id_word = "none";

inline void put_id(Node& node, std::string_view name) {
  node.items.clear();
  node.kind = name.empty() ? TreeKind::string : TreeKind::object;
  node.text = name.empty() ? no_id_word : "";
  if (!name.empty()) raw(node.items.emplace_back(name)).key = ref_key;
}

class IdReader {
 public:
  IdReader(const IdReader&) = delete;
  IdReader& operator=(const IdReader&) = delete;

  /// An enum.
  const Type& type;
  const NameId name;

  /// Replaces a saved id. False leaves it to `read`, which can give a note.
  virtual bool replace(std::uint64_t& id) const noexcept = 0;
  /// False once it has failed the load.
  virtual bool read(const Node& node, const Place& place, const Trail& trail) = 0;
  /// The same for the ids in a value that stays a Tree.
  virtual bool replace_in(Tree& tree, const Trail& trail) = 0;

 protected:
  IdReader(const Type& id_type, NameId name_id) noexcept : type(id_type), name(name_id) {}
  ~IdReader() = default;
};

}  // namespace tain::detail
