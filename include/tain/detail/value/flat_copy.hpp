// Remembers values as bytes, to see later whether they have changed and to put them back.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <tain/detail/value/original.hpp>
#include <tain/detail/value/parts.hpp>

namespace tain::detail {

/// Unlike a clone, making one runs no constructor or setter and cannot fail. What a shared pointer leads to
/// is another object, so only the pointer is remembered.
class FlatCopy {
 public:
  /// At every depth it takes only the properties that have all of these flags.
  explicit FlatCopy(Flags only) noexcept : only_(only) {}

  /// Gives the position by which the other functions know the value.
  std::size_t add(const Type& type, const void* address);

  /// With `may_drift`, a float may be off by what a setter's arithmetic explains: one part in 100,000.
  [[nodiscard]] bool matches(std::size_t position, const Type& type, const void* address,
                             bool may_drift = false) const;

  /// Writes the parts that differ, in place where it can. It stops at one that cannot be made again.
  /// Each setter inside runs at most once, so one that is held by another may need a further call.
  void restore(std::size_t position, const Type& type, void* address) const;

  [[nodiscard]] bool has_same_bytes(const FlatCopy& other) const noexcept { return bytes_ == other.bytes_; }

 private:
  class Writer;
  class Reader;

  struct Shared {
    std::shared_ptr<void> owner;
    View whole;
  };

  std::string bytes_;
  std::vector<Shared> shared_;
  std::vector<Original> originals_;
  Flags only_;
};

}  // namespace tain::detail
