// Writes a value of a direct type in the binary format by following its plan.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <tain/detail/binary/frame.hpp>
#include <tain/detail/value/direct_parts.hpp>

namespace tain::detail::wire {

/// The position is passed from call to call, so that it stays in a register. Null gives up.
class DirectWriter {
 public:
  explicit DirectWriter(Encoder& out) noexcept : out_(out) {}

  /// After false, the output is as it was.
  bool write_root(const DirectNode& node, const void* address, std::size_t levels, Budget& budget) {
    const std::size_t start = out_.size();
    char* const end = write(node, address, out_.room(0), std::min(levels, direct_levels));
    out_.advance_to(end != nullptr ? end : out_.begin() + start);
    if (end != nullptr) budget.spend(cost_);
    return end != nullptr;
  }

 private:
  TAIN_DETAIL_INLINE char* put_size(char* at, std::size_t size) {
    return put_varint(out_.room_at(at, longest_varint), size);
  }

  TAIN_DETAIL_INLINE char* put_text(char* at, std::string_view text) {
    return put_string(out_.room_at(at, longest_varint + text.size()), text);
  }

  /// It takes every container to lie as deep as the deepest record, and so may give up before the limit.
  TAIN_DETAIL_INLINE char* write(const DirectNode& node, const void* address, char* at, std::size_t levels) {
    if (node.levels >= levels) return nullptr;
    for (const DirectPiece& piece : node.pieces) {
      const char* const value = static_cast<const char*>(address) + piece.offset;
      if (piece.kind == DirectPiece::Kind::bytes) {
        at = out_.room_at(at, piece.size);
        copy_bytes(at, value, piece.size);
        at += piece.size;
      } else if (piece.kind == DirectPiece::Kind::std_string) {
        at = put_text(at, as<std::string>(value));
      } else if (at = write_other(*piece.node, value, at, levels - node.levels - 1); at == nullptr) {
        break;
      }
    }
    return at;
  }

  TAIN_DETAIL_INLINE char* write_other(const DirectNode& node, const char* value, char* at,
                                       std::size_t levels) {
    switch (node.shape) {
      case Shape::record:  // only an empty one is a piece
        return put_size(at, 0);
      case Shape::sequence:
        return write_sequence(node, value, at, levels);
      case Shape::table:
        return write_table(node, value, at, levels);
      case Shape::holder:
        return write_holder(node, value, at, levels);
      case Shape::variant:
        return write_variant(node, value, at, levels);
      case Shape::string:
        return write_string(node, value, at);
      case Shape::scalar:
      case Shape::enumeration:
      case Shape::std_string:
      case Shape::form:
      case Shape::reference:
      case Shape::opaque:
        break;
    }
    return nullptr;
  }

  TAIN_DETAIL_NOINLINE char* write_string(const DirectNode& node, const char* value, char* at) {
    const std::string_view text = node.as<StringOps>().view(value);
    return node.holds(text) ? put_text(at, text) : nullptr;
  }

  TAIN_DETAIL_NOINLINE char* write_sequence(const DirectNode& node, const char* value, char* at,
                                            std::size_t levels) {
    const DirectNode& element = *node.part;
    const DirectElements elements(node, value);
    const std::size_t size = elements.size();
    cost_ += node.cost_of(size);
    if (node.length == 0) at = put_size(at, size);
    if (element.is_bytes && elements.are_adjacent() && element.levels < levels) {
      at = out_.room_at(at, size * element.size);
      if (size != 0) copy_bytes(at, elements[0], size * element.size);
      return at + size * element.size;
    }
    for (std::size_t i = 0; i < size && at != nullptr; ++i) at = write(element, elements[i], at, levels);
    return at;
  }

  TAIN_DETAIL_NOINLINE char* write_table(const DirectNode& node, const char* value, char* at,
                                         std::size_t levels) {
    const PlainEntries entries TAIN_DETAIL_UNZEROED(node.as<TableOps>(), value);
    cost_ += node.cost_of(entries.all().size());
    at = put_size(at, entries.all().size());
    const DirectNode& key = *node.key;
    for (const Entry& entry : entries.all()) {
      if (key.shape == Shape::std_string) {
        at = put_text(at, as<std::string>(entry.key));
      } else {
        at = out_.room_at(at, key.size);
        copy_bytes(at, static_cast<const char*>(entry.key), key.size);
        at += key.size;
      }
      if (node.part != nullptr && (at = write(*node.part, entry.value, at, levels)) == nullptr) break;
    }
    return at;
  }

  TAIN_DETAIL_NOINLINE char* write_holder(const DirectNode& node, const char* value, char* at,
                                          std::size_t levels) {
    const void* const held = node.as<HolderOps>().get(const_cast<char*>(value));
    at = put_size(at, held != nullptr ? 1 : 0);
    if (held == nullptr) return at;
    cost_ += node.part_cost;
    return write(*node.part, held, at, levels);
  }

  TAIN_DETAIL_NOINLINE char* write_variant(const DirectNode& node, const char* value, char* at,
                                           std::size_t levels) {
    const std::size_t index = node.as<VariantOps>().index(value);
    if (index >= node.fields.size()) return nullptr;
    return write(*node.fields[index].node, node.alternative_in(value), put_size(at, index), levels);
  }

  Encoder& out_;
  std::uint64_t cost_ = 0;
};

}  // namespace tain::detail::wire
