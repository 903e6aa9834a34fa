// Which shared object of one value becomes which of another, and where each lies.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

class Pairing {
 public:
  enum class Met : std::uint8_t { first, again, with_another };
  struct Found {
    Met met;
    std::size_t number;
  };
  /// Of a pointer to each of the two. One inside a set, say, has none.
  struct Paths {
    std::string from;
    std::string to;
  };

  /// For two pointers that are not null. It pairs their objects, unless one has a partner.
  Found pair(const Type& pointer, const void* from, const void* to) {
    const std::size_t old = from_.find(held_in(pointer, from));
    const std::size_t now = to_.find(held_in(pointer, to));
    if (old != nowhere || now != nowhere) return {old == now ? Met::again : Met::with_another, old};
    from_.add(object_in(pointer, from), false);
    to_.add(object_in(pointer, to), false);
    paths_.emplace_back();
    return {Met::first, paths_.size() - 1};
  }

  [[nodiscard]] std::size_t size() const noexcept { return paths_.size(); }
  [[nodiscard]] SharedIndex& from() noexcept { return from_; }
  [[nodiscard]] SharedIndex& to() noexcept { return to_; }
  [[nodiscard]] std::optional<Paths>& paths(std::size_t number) noexcept { return paths_[number]; }

  /// Forgets all but the first `size` pairs.
  void shorten(std::size_t size) {
    from_.shorten(size);
    to_.shorten(size);
    paths_.resize(size);
  }

 private:
  SharedIndex from_;
  SharedIndex to_;
  std::vector<std::optional<Paths>> paths_;
};

}  // namespace tain::detail
