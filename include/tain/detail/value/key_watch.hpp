// Notes which keys a migration uses. That is all that can be known of what its results depend on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tain/tree.hpp>

namespace tain::detail {

struct KeyUse {
  enum class Kind : std::uint8_t { found, missed, written, read_whole };

  Kind kind;
  /// The number of the watched object, and the key in it.
  std::size_t object;
  std::string key;
};

/// It is plain data, since a module's migrations run in that module's copy of Tain.
struct KeyWatch {
  std::vector<KeyUse>* uses;
  std::size_t object;
};

/// No input is that long. An object with this position has the address of its KeyWatch for a handle, which
/// costs other trees no room, and goes along when a migration copies it.
inline constexpr std::size_t watched_position = nowhere - 1;

inline void start_watching(Tree& object, const KeyWatch& watch) noexcept {
  raw(object).position = watched_position;
  raw(object).handle = reinterpret_cast<std::uintptr_t>(&watch);
}

inline void stop_watching(Tree& tree) noexcept {
  if (raw(tree).position == watched_position) {
    raw(tree).position = nowhere;
    raw(tree).handle = 0;
  }
  for (Tree& item : tree.items()) stop_watching(item);
}

inline void note_key_use(const Node& node, KeyUse::Kind kind, std::string_view key) {
  if (node.position != watched_position || key.starts_with('$')) [[likely]]
    return;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const KeyWatch& watch = *reinterpret_cast<const KeyWatch*>(static_cast<std::uintptr_t>(node.handle));
  watch.uses->push_back({kind, watch.object, std::string(key)});
}

}  // namespace tain::detail
