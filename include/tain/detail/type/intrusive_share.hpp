// Lets a pointer whose count lies in its object stand wherever a std::shared_ptr does.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace tain::detail {

/// What a share in such an object points to. Any other share has no address, which tells the two apart.
struct IntrusiveShare {
  std::size_t (*use_count)(const IntrusiveShare& share) = nullptr;
};

/// The `owner` and `share` of a holder. Each share is one more pointer to the object.
template <class T, class A>
struct IntrusiveSharing : IntrusiveShare {
  T pointer{};

  static std::shared_ptr<void> owner(const void* from) {
    typename A::Held* const object = A::get(*static_cast<T*>(const_cast<void*>(from)));
    if (object == nullptr) return {};
    auto made = std::make_shared<IntrusiveSharing>();
    made->use_count = [](const IntrusiveShare& own) {
      return static_cast<std::size_t>(A::use_count(static_cast<const IntrusiveSharing&>(own).pointer));
    };
    A::share(made->pointer, object);
    return std::shared_ptr<IntrusiveShare>(std::move(made));
  }

  static void share(void* to, const std::shared_ptr<void>& /*owner*/, void* object) {
    // An engine's `reset` may let go of the old object first, and that may be all that keeps the new one.
    T fresh{};
    if (object != nullptr) A::share(fresh, static_cast<typename A::Held*>(object));
    *static_cast<T*>(to) = std::move(fresh);
  }
};

}  // namespace tain::detail
