// Writes the JSON of a direct type by following its plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <tain/detail/json/number.hpp>
#include <tain/detail/json/strings.hpp>
#include <tain/detail/value/direct_parts.hpp>
#include <tain/detail/value/output.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail {

/// The position is passed from call to call, so that it stays in a register. Null gives up.
///
/// Every item is written with a comma before it, and the first one's then becomes the bracket. A value may
/// write `slack` bytes without asking for room.
template <bool Pretty>
class DirectJsonWriter {
 public:
  DirectJsonWriter(Output<std::string>& out, std::size_t indent, std::size_t levels) noexcept
      : out_(out), depth_(indent), deepest_(indent + direct_levels_of(levels)) {}

  /// After false, the output is as it was.
  bool write_root(const DirectNode& node, const void* address, Budget& budget) {
    const std::size_t start = out_.size();
    char* const end = write(node, static_cast<const char*>(address), out_.room(slack));
    out_.advance_to(end != nullptr ? end : out_.begin() + start);
    if (end != nullptr) budget.spend(cost_);
    return end != nullptr;
  }

 private:
  static constexpr std::size_t slack = 2 * longest_number;

  TAIN_DETAIL_INLINE char* room(char* at, std::size_t count) { return out_.room_at(at, count + slack); }

  [[nodiscard]] std::size_t line_bytes() const noexcept { return Pretty ? 2 + 2 * depth_ : 0; }

  TAIN_DETAIL_INLINE char* new_line(char* at) const noexcept {
    if constexpr (Pretty) {
      *at++ = '\n';
      for (std::size_t done = 0; done < 2 * depth_; done += 16) std::memset(at + done, ' ', 16);
      at += 2 * depth_;
    }
    return at;
  }

  TAIN_DETAIL_INLINE static char* put_padded(char* at, std::string_view text) noexcept {
    if (text.size() <= 32) [[likely]] {
      std::memcpy(at, text.data(), 32);
    } else {
      std::memcpy(at, text.data(), text.size());
    }
    return at + text.size();
  }

  TAIN_DETAIL_INLINE char* put_key(char* at, std::string_view key) const noexcept {
    if constexpr (!Pretty) return put_padded(at, key);
    *at = ',';
    at = new_line(at + 1);
    if (key.size() == 1) return at;
    // The key's own comma falls on the last character of the indent.
    at = put_padded(at - 1, key);
    *(at - key.size()) = ' ';
    *at = ' ';
    return at + 1;
  }

  TAIN_DETAIL_INLINE char* start_item(char* at) {
    at = room(at, line_bytes());
    *at = ',';
    return new_line(at + 1);
  }

  /// `start` is where the first item began, as a position in the output.
  TAIN_DETAIL_INLINE char* close(char* at, std::size_t start, bool is_list) {
    --depth_;
    at = room(at, line_bytes());
    char* const first = out_.begin() + start;
    at = at == first ? at + 1 : new_line(at);
    *first = is_list ? '[' : '{';
    *at = is_list ? ']' : '}';
    return at + 1;
  }

  [[nodiscard]] std::size_t position(const char* at) const noexcept {
    return static_cast<std::size_t>(at - out_.begin());
  }

  TAIN_DETAIL_INLINE char* put_string(char* at, std::string_view text) {
    at = room(at, text.size());
    if (!copy_plain_json(at + 1, text)) [[unlikely]]
      return put_escaped(at, text);
    at[0] = at[text.size() + 1] = '"';
    return at + text.size() + 2;
  }

  TAIN_DETAIL_NOINLINE char* put_escaped(char* at, std::string_view text) {
    out_.advance_to(at);
    return put_escaped_json(out_, text) ? out_.room(slack) : nullptr;
  }

  TAIN_DETAIL_NOINLINE char* put_unusual_enum(const DirectNode& node, const char* value, char* at) {
    if (is_strong_id(*node.type)) {
      const Number number = load_number(node.scalar, value);
      return print_any_json_scalar(at, number.form == Number::Form::negative ? Scalar::i64 : Scalar::u64,
                                   &number.bits);
    }
    return put_string(at, saved_enum_text(*node.type, value, spare_));
  }

  TAIN_DETAIL_INLINE char* put_enum(const DirectNode& node, const char* value, char* at) {
    const std::string_view word = node.word_for(value);
    return word.size() - 1 < 32 ? put_padded(at, word) : put_unusual_enum(node, value, at);
  }

  /// After a value that is more than a number, it makes room for `more` bytes again.
  TAIN_DETAIL_INLINE char* put(DirectKind kind, const DirectNode& node, const char* value, char* at,
                               std::size_t more) {
    switch (kind) {
      case DirectKind::i32:
        return print_json_scalar(at, Scalar::i32, value);
      case DirectKind::u32:
        return print_json_scalar(at, Scalar::u32, value);
      case DirectKind::f32:
        return print_json_scalar(at, Scalar::f32, value);
      case DirectKind::boolean:
        return print_json_scalar(at, Scalar::boolean, value);
      case DirectKind::number:
        return print_any_json_scalar(at, node.scalar, value);
      case DirectKind::enumeration:
        at = put_enum(node, value, at);
        break;
      case DirectKind::std_string:
        at = put_string(at, as<std::string>(value));
        break;
      case DirectKind::string:
        at = write_string(node, value, at);
        break;
      case DirectKind::record:
        at = write_record(node, value, at);
        break;
      case DirectKind::sequence:
        at = write_sequence(node, value, at);
        break;
      case DirectKind::table:
        at = write_table(node, value, at);
        break;
      case DirectKind::holder:
        at = write_holder(node, value, at);
        break;
      case DirectKind::variant:
        at = write_variant(node, value, at);
        break;
    }
    return at != nullptr && more != 0 ? room(at, more) : at;
  }

  TAIN_DETAIL_NOINLINE char* write(const DirectNode& node, const char* value, char* at) {
    return put(node.kind, node, value, at, 0);
  }

  TAIN_DETAIL_INLINE char* write_part(const DirectNode& node, const void* value, char* at) {
    return node.kind == DirectKind::record ? write_record(node, static_cast<const char*>(value), at)
                                           : write(node, static_cast<const char*>(value), at);
  }

  TAIN_DETAIL_NOINLINE char* write_string(const DirectNode& node, const char* value, char* at) {
    const std::string_view text = node.as<StringOps>().view(value);
    return node.holds(text) ? put_string(at, text) : nullptr;
  }

  TAIN_DETAIL_NOINLINE char* write_versions(const DirectNode& node, char* at) {
    for (const auto& [key, version] : node.versions)
      at = print_any_json_scalar(put_key(room(at, key.size() + line_bytes()), key), Scalar::u32, &version);
    return at;
  }

  TAIN_DETAIL_NOINLINE char* write_record(const DirectNode& node, const char* value, char* at) {
    if (++depth_ > deepest_) return nullptr;
    const std::size_t start = position(at);
    if (!node.versions.empty()) [[unlikely]]
      at = write_versions(node, at);
    const std::size_t most = node.key_bytes + node.fields.size() * (longest_number + line_bytes());
    at = room(at, most);
    for (const DirectField& field : node.fields) {
      at = put(field.kind, *field.node, value + field.offset, put_key(at, field.key), most);
      if (at == nullptr) return nullptr;
    }
    return close(at, start, node.is_positional);
  }

  TAIN_DETAIL_NOINLINE char* expect_three_times(std::size_t start, char* at) {
    const std::size_t done = position(at) - start;
    return done < SIZE_MAX / 4 ? out_.expect(at, 3 * done + done / 8) : at;
  }

  TAIN_DETAIL_NOINLINE char* write_sequence(const DirectNode& node, const char* value, char* at) {
    if (++depth_ > deepest_) return nullptr;
    const std::size_t start = position(at);
    const DirectNode& element = *node.part;
    const DirectElements elements(node, value);
    cost_ += node.cost_of(elements.size());
    // The first quarter of a long list tells how long its text will be.
    const std::size_t sample = elements.size() >= 1024 ? elements.size() / 4 : SIZE_MAX;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (i == sample) [[unlikely]]
        at = expect_three_times(start, at);
      at = put(element.kind, element, elements[i], start_item(at), 0);
      if (at == nullptr) return nullptr;
    }
    return close(at, start, true);
  }

  TAIN_DETAIL_INLINE char* put_name(const DirectNode& key, const char* value, char* at) {
    if (key.kind < DirectKind::enumeration) {
      *at = '"';
      at = print_json_scalar(at + 1, key.scalar, value);
      *at++ = '"';
    } else {
      at = put_string(at, key.kind == DirectKind::std_string ? as<std::string>(value)
                                                             : saved_enum_text(*key.type, value, spare_));
      if (at == nullptr) return nullptr;
    }
    at = room(at, 0);
    at[0] = ':';
    at[1] = ' ';
    return at + (Pretty ? 2 : 1);
  }

  TAIN_DETAIL_NOINLINE char* write_table(const DirectNode& node, const char* value, char* at) {
    if (++depth_ > deepest_) return nullptr;
    const std::size_t start = position(at);
    const PlainEntries entries TAIN_DETAIL_UNZEROED(node.as<TableOps>(), value);
    cost_ += node.cost_of(entries.all().size());
    for (const Entry& entry : entries.all()) {
      const auto* const key = static_cast<const char*>(entry.key);
      at = start_item(at);
      if (node.part == nullptr) {
        at = write(*node.key, key, at);
      } else if (at = put_name(*node.key, key, at); at != nullptr) {
        at = write_part(*node.part, entry.value, at);
      }
      if (at == nullptr) return nullptr;
    }
    return close(at, start, node.part == nullptr);
  }

  TAIN_DETAIL_NOINLINE char* write_holder(const DirectNode& node, const char* value, char* at) {
    const void* const held = node.held_in(value);
    if (held == nullptr) return at + std::string_view("null").copy(at, 4);
    cost_ += node.part_cost;
    return write_part(*node.part, held, at);
  }

  TAIN_DETAIL_NOINLINE char* write_variant(const DirectNode& node, const char* value, char* at) {
    const std::size_t index = node.index_in(value);
    if (index >= node.fields.size() || ++depth_ > deepest_) return nullptr;
    const std::size_t start = position(at);
    const DirectField& active = node.fields[index];
    at = put_key(room(at, active.key.size() + line_bytes()), active.key);
    at = write_part(*active.node, node.alternative_in(value), at);
    return at != nullptr ? close(at, start, false) : nullptr;
  }

  Output<std::string>& out_;
  std::size_t depth_;
  std::size_t deepest_;
  std::uint64_t cost_ = 0;
  std::string spare_;
};

}  // namespace tain::detail
