// Hashes a value's properties, so that patches can match elements and the inspector can notice changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

inline bool is_patched(const Property& property, bool saved_only) noexcept {
  return holds_state(property) && (!saved_only || property.has(saved));
}

/// Gives a 64-bit hash that looks at every depth. That of a Ref is of its identity. None outlasts the
/// program. It remembers the hash of each shared object, so those must not change while it lasts.
class Fingerprinter {
 public:
  /// Of the properties that a patch has, with each Ref as `remap` makes it.
  explicit Fingerprinter(bool saved_only, const Remap* remap = nullptr) noexcept
      : remap_(remap), flags_(saved_only ? flag::saved : 0) {}
  /// Of the properties that have all these flags, and of about `budget` values at most.
  Fingerprinter(Flags flags, std::size_t budget) noexcept : budget_(budget), flags_(flags) {}

  std::uint64_t operator()(const Type& type, const void* address) {
    too_deep_ = false;
    return of(type, address, budget_, 0);
  }

  /// Whether the budget has left parts out.
  [[nodiscard]] bool is_partial() const noexcept { return is_partial_; }

 private:
  static constexpr std::size_t unlimited = SIZE_MAX;

  std::uint64_t of(const Type& type, const void* address, std::size_t budget, std::size_t depth);
  std::uint64_t of_shared(const Type& pointer, const void* address, std::size_t depth);

  SharedIndex met_;
  std::vector<std::uint64_t> hashes_;
  std::size_t budget_ = unlimited;
  const Remap* remap_ = nullptr;
  Flags flags_;
  bool is_partial_ = false;
  bool too_deep_ = false;  // ends the walk, which a cycle would otherwise make exponential
};

}  // namespace tain::detail
