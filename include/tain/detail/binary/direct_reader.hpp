// Reads a value of a direct type from a binary file that has the same schema as this build.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/binary/bytes.hpp>
#include <tain/detail/value/direct_parts.hpp>
#include <tain/detail/value/enum_text.hpp>
#include <tain/detail/value/staging.hpp>

namespace tain::detail::wire {

/// The position is passed from call to call, so that it stays in a register. Null gives up.
class DirectReader {
 public:
  DirectReader(Cursor in, Budget& budget) noexcept : start_(in.next), end_(in.end), budget_(budget) {}

  /// Changes the object only if it gives true.
  bool read_root(const DirectNode& node, void* object, std::size_t levels) {
    levels = std::min(levels, direct_levels);
    if (node.levels >= levels) return false;
    Staging staging TAIN_DETAIL_UNZEROED;
    const char* at = start_;
    for (const DirectPiece& piece : node.pieces) {
      void* const target = advance(object, piece.offset);
      void* const staged = piece.kind == DirectPiece::Kind::bytes ? staging.bytes(target, piece.size)
                           : piece.kind == DirectPiece::Kind::empty_record
                               ? target
                               : staging.value(*piece.node->type, target);
      at = read_piece(piece, static_cast<char*>(staged), at, levels - node.levels - 1);
      if (at == nullptr) return false;
    }
    // The text of the strings takes no more than the input does.
    if (at != end_ || !budget_.spend(left(start_))) return false;
    staging.commit();
    return true;
  }

 private:
  [[nodiscard]] std::size_t left(const char* at) const noexcept {
    return static_cast<std::size_t>(end_ - at);
  }

  TAIN_DETAIL_INLINE const char* take_size(const char* at, std::uint64_t& size) const noexcept {
    Cursor cursor{at, end_};
    return cursor.varint(size) ? cursor.next : nullptr;
  }

  TAIN_DETAIL_INLINE const char* take_text(const char* at, std::string_view& text) const noexcept {
    Cursor cursor{at, end_};
    return cursor.string(text) ? cursor.next : nullptr;
  }

  TAIN_DETAIL_NOINLINE static bool is_usual_number(const DirectCheck& check, const char* bytes) noexcept {
    const std::uint64_t bits = load_as<std::uint64_t>(bytes) & mask_of(check.node->scalar);
    if (check.node->scalar == Scalar::boolean && bits > 1) return false;
    Number nearest;
    return check.bounds != nullptr ? is_within(check.node->scalar, &bits, *check.bounds, nearest)
                                   : is_named_value(*check.node->type, &bits);
  }

  TAIN_DETAIL_INLINE static bool is_usual(const DirectCheck& check, const char* bytes) noexcept {
    if (check.node->step == DirectStep::boolean && check.bounds == nullptr)
      return static_cast<unsigned char>(*bytes) <= 1;
    return !check.node->word_for(bytes).empty() || is_usual_number(check, bytes);
  }

  TAIN_DETAIL_INLINE const char* read_piece(const DirectPiece& piece, char* value, const char* at,
                                            std::size_t levels) {
    if (piece.kind == DirectPiece::Kind::bytes) {
      if (piece.size > left(at)) return nullptr;
      for (const DirectCheck& check : piece.checks) {
        if (!is_usual(check, at + check.offset)) return nullptr;
      }
      copy_bytes(value, at, piece.size);
      return at + piece.size;
    }
    return piece.kind == DirectPiece::Kind::std_string ? read_text(value, at)
                                                       : read_other(*piece.node, value, at, levels);
  }

  TAIN_DETAIL_INLINE const char* read_key(const DirectPiece& piece, char* key, const char* at) const {
    if (piece.kind == DirectPiece::Kind::std_string) return read_text(key, at);
    if (piece.size > left(at) || (!piece.checks.empty() && !is_usual(piece.checks[0], at))) return nullptr;
    std::memcpy(key, at, sizeof(std::uint64_t));
    return at + piece.size;
  }

  TAIN_DETAIL_INLINE const char* read_text(char* value, const char* at) const {
    std::string_view text;
    at = take_text(at, text);
    assign_text(as<std::string>(value), text);
    return at;
  }

  TAIN_DETAIL_INLINE const char* read(const DirectNode& node, void* address, const char* at,
                                      std::size_t levels) {
    if (node.levels >= levels) return nullptr;
    for (const DirectPiece& piece : node.pieces) {
      at = read_piece(piece, static_cast<char*>(address) + piece.offset, at, levels - node.levels - 1);
      if (at == nullptr) break;
    }
    return at;
  }

  TAIN_DETAIL_INLINE const char* read_other(const DirectNode& node, char* value, const char* at,
                                            std::size_t levels) {
    switch (node.shape) {
      case Shape::record:  // only an empty one is a piece
        return left(at) != 0 && *at == 0 ? at + 1 : nullptr;
      case Shape::sequence:
        return read_sequence(node, value, at, levels);
      case Shape::table:
        return read_table(node, value, at, levels);
      case Shape::holder:
        return read_holder(node, value, at, levels);
      case Shape::variant:
        return read_variant(node, value, at, levels);
      case Shape::string:
        return read_string(node, value, at);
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

  TAIN_DETAIL_NOINLINE const char* read_string(const DirectNode& node, char* value, const char* at) const {
    std::string_view text;
    at = take_text(at, text);
    return at != nullptr && node.as<StringOps>().assign(value, text) ? at : nullptr;
  }

  TAIN_DETAIL_NOINLINE const char* read_sequence(const DirectNode& node, char* value, const char* at,
                                                 std::size_t levels) {
    const DirectNode& element = *node.part;
    std::uint64_t size = node.length;
    if (size == 0 && (at = take_size(at, size)) == nullptr) return nullptr;
    if (Budget::times(size, element.least_bytes) > left(at) ||
        !start_direct_elements(node, value, static_cast<std::size_t>(size), budget_))
      return nullptr;
    if (size == 0) return at;
    const DirectElements elements(node, value);
    if (elements.size() != size) return nullptr;
    if (element.is_bytes && elements.are_adjacent() && element.levels < levels) {
      copy_bytes(elements[0], at, elements.size() * element.size);
      return at + elements.size() * element.size;
    }
    for (std::size_t i = 0; i < elements.size() && at != nullptr; ++i)
      at = read(element, elements[i], at, levels);
    return at;
  }

  TAIN_DETAIL_NOINLINE const char* read_table(const DirectNode& node, char* value, const char* at,
                                              std::size_t levels) {
    const auto& table = node.as<TableOps>();
    std::uint64_t size = 0;
    if ((at = take_size(at, size)) == nullptr || size > left(at)) return nullptr;
    if (table.size(value) != 0) clear(*node.type, value);
    if (size == 0) return at;
    if (!spend_on_direct_entries(node, static_cast<std::size_t>(size), budget_)) return nullptr;
    if (table.reserve != nullptr) table.reserve(value, static_cast<std::size_t>(size));
    DirectKey key(*node.key);
    for (; size != 0 && at != nullptr; --size) {
      at = read_key(node.key->pieces[0], key.address(), at);
      void* const mapped = at != nullptr ? table.insert(value, key.address()) : nullptr;
      if (mapped == nullptr) return nullptr;
      if (node.part != nullptr) at = read(*node.part, mapped, at, levels);
    }
    return at;
  }

  TAIN_DETAIL_NOINLINE const char* read_holder(const DirectNode& node, char* value, const char* at,
                                               std::size_t levels) {
    if (left(at) == 0 || static_cast<unsigned char>(*at) > 1) return nullptr;
    if (*at == 0) return empty_direct_holder(node, value), at + 1;
    void* const held = fill_direct_holder(node, value, budget_);
    return held != nullptr ? read(*node.part, held, at + 1, levels) : nullptr;
  }

  TAIN_DETAIL_NOINLINE const char* read_variant(const DirectNode& node, char* value, const char* at,
                                                std::size_t levels) {
    std::uint64_t index = 0;
    if ((at = take_size(at, index)) == nullptr || index >= node.fields.size()) return nullptr;
    const DirectNode& active = *node.fields[static_cast<std::size_t>(index)].node;
    if (!spend_on_direct_defaults(active, 1, budget_)) return nullptr;
    return read(active, node.as<VariantOps>().emplace(value, static_cast<std::size_t>(index)), at, levels);
  }

  const char* start_;
  const char* end_;
  Budget& budget_;
};

}  // namespace tain::detail::wire
