// How the backends reach what TAIN_CLASS keeps among a class's private members.
#pragma once

#include <type_traits>

#include <tain/detail/describe/lists.hpp>

namespace tain {
namespace detail {

struct AccessKey;

}  // namespace detail

/// The friend through which Tain reads a class's private members. It has nothing to call.
struct Access {
  // A class nested in a friend has the friend's access, so all the work can be private.
 private:
  friend detail::AccessKey;

  struct Headings {
    template <class T>
    static auto of(int /*preferred*/) -> typename T::TainHeading;
    template <class T>
    static auto of(long /*fallback*/) -> detail::Heading<detail::Absent>;
  };

  /// Each backend defines it.
  struct Members;
};

namespace detail {

struct AccessKey {
  using Headings = Access::Headings;
  using Members = Access::Members;
};

/// The class has a TAIN_CLASS of its own, and not only a base's.
template <class T>
concept Marked = std::is_same_v<typename decltype(AccessKey::Headings::of<T>(0))::Self, T>;

template <class T>
consteval auto heading_of() noexcept {
  if constexpr (Listed<T>) {
    return tain_heading(Tag<T>{});
  } else if constexpr (Marked<T>) {
    return decltype(AccessKey::Headings::of<T>(0)){};
  } else {
    return Heading<T>{};
  }
}

}  // namespace detail
}  // namespace tain
