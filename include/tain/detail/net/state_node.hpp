// A replicated value as a tree, which is what both ends keep and what a packet changes.
//
// A server samples its objects into trees, and sends the nodes that have changed. A client merges those into
// its own trees, and then writes its objects from them. No node points to a table, so trees outlast a reload.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <tain/detail/net/codec.hpp>
#include <tain/detail/value/element_print.hpp>

namespace tain::detail::replication {

inline constexpr std::size_t deepest_sent = 32;
/// Of one string, or of the arguments of a call.
inline constexpr std::size_t largest_value = std::size_t{1} << 24U;
inline constexpr std::size_t most_elements = std::size_t{1} << 24U;

/// A server's time. 0 is before anything.
using Tick = std::uint64_t;
/// The time of what both ends have from a file.
inline constexpr Tick origin_tick = 1;

struct StateNode;

/// What a node has unless it is a number, or a reference to a replicated object.
struct NodeContents {
  struct Removal {
    std::uint64_t id;
    Tick tick;
  };

  /// A string's; a reference's name; a link's path; or the bytes of a list of numbers, as last sampled.
  std::string text;
  std::vector<StateNode> parts;

  // On a server.
  std::uint64_t last_id = 0;
  std::vector<Removal> removals;
  /// Up to here, removals have been forgotten.
  Tick forgotten = 0;
  /// For each entry of a table, in its container's order, the position of its part.
  std::vector<std::uint32_t> order;

  // On a client.
  /// The parts that the server has removed, and that the object still has.
  std::vector<StateNode> gone;
  /// The size or the choice that the object had when it was last written; `nowhere` before that.
  std::size_t shown = nowhere;
};

/// What a client has to do about a node. The first three are also set on all the nodes around it.
namespace pending {
inline constexpr std::uint8_t visit = 1U << 0U;
inline constexpr std::uint8_t changed = 1U << 1U;
inline constexpr std::uint8_t link_changed = 1U << 2U;
inline constexpr std::uint8_t added = 1U << 3U;       // an element whose hooks have not run
inline constexpr std::uint8_t retargeted = 1U << 4U;  // a link that the server has changed
inline constexpr std::uint8_t unlinked = 1U << 5U;    // a link that is null only while its target moves
inline constexpr std::uint8_t whole = 1U << 6U;       // a list in which the game has changed something
inline constexpr std::uint8_t adopted = 1U << 7U;     // a new element that the game had added already
}  // namespace pending

struct StateNode {
  /// A number's code, a handle or a link; or the address of a link's target, or of what a pointer owns.
  std::uint64_t value = 0;
  /// Of an element, or of what a choice holds. Its container never uses one twice.
  std::uint64_t id = 0;
  /// When it or anything inside it last changed; 0 while it has no value.
  Tick changed = 0;
  /// Of an element. On a server, when it was added or moved. On a client, 1 + its position in the object, or
  /// 0 while that lacks it.
  std::uint64_t placed = 0;
  std::unique_ptr<NodeContents> inside;
  /// Whether a number escapes; a reference's NetId; or as `Codec::Chosen` has it.
  std::uint32_t choice = 0;
  std::uint8_t pending = 0;

  NodeContents& contents() {
    if (inside == nullptr) inside = std::make_unique<NodeContents>();
    return *inside;
  }
  [[nodiscard]] std::span<StateNode> parts() const noexcept {
    return inside != nullptr ? std::span(inside->parts) : std::span<StateNode>();
  }
  [[nodiscard]] std::string_view text() const noexcept {
    return inside != nullptr ? inside->text : std::string_view();
  }
  [[nodiscard]] bool is(std::uint8_t state) const noexcept { return (pending & state) != 0; }

  [[nodiscard]] Packed number(const Packing& packing) const noexcept {
    return choice != 0 ? packing.escaped(value) : Packed{value, 0};
  }
  void set_number(const Packing& packing, Packed packed) noexcept {
    choice = packing.escapes(packed) ? 1 : 0;
    value = choice != 0 ? packed.whole : packed.code;
  }
};

inline std::uint64_t bits_of(const void* address) noexcept {
  return reinterpret_cast<std::uintptr_t>(address);
}

inline void* pointer_in(const StateNode& node) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(static_cast<std::uintptr_t>(node.value));
}

inline const Codec& codec_of_part(const Codec& codec, const StateNode& node, std::size_t position) noexcept {
  return *codec.parts[codec.has_elements()                ? 0
                      : codec.sort == Codec::Sort::choice ? node.choice - 1
                                                          : position];
}

/// What stands for a reference in a hash.
enum class References : std::uint8_t {
  by_address,
  but_for_links,  // whose addresses change whenever their targets move
  by_name,        // as they are sent
};

/// The order of a table's entries makes no difference to it.
inline std::uint64_t hash_of(const Codec& codec, const StateNode& node, References references) noexcept {
  using Sort = Codec::Sort;
  if (codec.sort == Sort::number) return stable_hash(node.value, node.choice);
  if (codec.sort == Sort::text) return stable_hash(node.text());
  if (codec.sort == Sort::reference) {
    if (references == References::by_name) return stable_hash(node.choice, stable_hash(node.text()));
    return codec.has_links && references == References::but_for_links ? 0 : stable_hash(node.value, 0);
  }
  std::uint64_t hash = codec.sort == Sort::choice ? node.choice : 0;
  for (std::size_t i = 0; i < node.parts().size(); ++i) {
    const std::uint64_t part = hash_of(codec_of_part(codec, node, i), node.parts()[i], references);
    hash = codec.sort == Sort::table ? hash + stable_hash(part, 1) : stable_hash(hash + 1, part);
  }
  return hash;
}

}  // namespace tain::detail::replication
