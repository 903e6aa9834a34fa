// A copy of a pointer to an asset, which a tree carries beside the pointer's form.
#pragma once

#include <utility>

namespace tain::detail {

struct OriginalValue;

/// A share in an OriginalValue. Unlike a shared_ptr, it holds no address in the library that made it.
class Original {
 public:
  Original() noexcept = default;
  /// Takes over one share.
  explicit Original(OriginalValue* value) noexcept : value_(value) {}
  Original(const Original& other) noexcept : value_(other.value_) {
    if (value_ != nullptr) retain();
  }
  Original(Original&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Original& operator=(Original other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Original() {
    if (value_ != nullptr) release();
  }

  explicit operator bool() const noexcept { return value_ != nullptr; }
  OriginalValue* operator->() const noexcept { return value_; }

 private:
  void retain() noexcept;
  void release() noexcept;

  OriginalValue* value_ = nullptr;
};

}  // namespace tain::detail
