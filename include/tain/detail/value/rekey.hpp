// Gives the entries of a map or set other keys, or else leaves it as it was.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <tain/detail/value/flat_copy.hpp>

namespace tain::detail {

/// Makes a copy that can be changed in place of a const value, such as a key. Its shared pointers lead to the
/// same objects.
Result<void> copy_aside(Scratch& copy, const Type& type, const void* key);

/// Keys, in the order of a container's entries.
class KeyList {
 public:
  explicit KeyList(const Type& key) noexcept : key_(key) {}

  void add(const void* key);
  /// Changes a key in place, so that it keeps what is no property of it.
  void write(std::size_t index, void* key) const;

 private:
  const Type& key_;
  std::string bytes_;
  FlatCopy values_{0};
  std::vector<std::size_t> positions_;
};

/// `entries` are the container's own, in its order, and not none. It fails if two keys would become one.
Result<void> rekey(const Type& type, void* address, const std::vector<Entry>& entries, const KeyList& keys);

}  // namespace tain::detail
