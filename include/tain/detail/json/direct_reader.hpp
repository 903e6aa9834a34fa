// Reads the JSON of a direct type into a new value by following its plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/json/input.hpp>
#include <tain/detail/json/number.hpp>
#include <tain/detail/value/direct_parts.hpp>

namespace tain::detail {

/// The position is passed from call to call, so that it stays in a register. Null gives up, with part of the
/// value read. The general reader then gives that part the same values again, and finds any fault.
///
/// A function takes the start of a value, and gives its end. No place inside a bracket is the end of the
/// text, since JsonInput has seen that every bracket is closed.
class DirectJsonReader {
 public:
  DirectJsonReader(JsonInput& input, Budget& budget) noexcept
      : input_(input), text_(input.text()), budget_(budget) {}

  /// Reads the value that comes next. After false, the input is where it was.
  bool read(const DirectNode& node, void* value) {
    const JsonInput::Mark start = input_.mark();
    reached_ = start.token;
    list_ = start.list;
    depth_ = 0;
    const char* const end = take_part(node, value, start.token);
    end != nullptr ? input_.catch_up({end, list_}) : input_.give_up(reached_);
    return end != nullptr;
  }

  /// The same for a DirectStage, which has no defaults for what the input lacks.
  bool read_whole(const DirectNode& node, char* stage) {
    stage_ = reinterpret_cast<std::uintptr_t>(stage);
    stage_size_ = node.size;
    return read(node, stage);
  }

 private:
  [[nodiscard]] TAIN_DETAIL_INLINE const char* token_from(const char* at) const noexcept {
    if (*at > ' ') [[likely]]
      return at;
    return *at == ' ' && at[1] > ' ' ? at + 1 : text_.after_blanks(at);
  }

  /// The place after the punctuation, if it comes next.
  [[nodiscard]] TAIN_DETAIL_INLINE const char* after(char punctuation, const char* at) const noexcept {
    return *at == punctuation || *(at = token_from(at)) == punctuation ? at + 1 : nullptr;
  }

  /// The start of the value, if `separator` and then a field's key come next.
  [[nodiscard]] TAIN_DETAIL_INLINE const char* after_key(char separator, std::string_view key,
                                                         const char* at) const noexcept {
    if ((at = after(separator, at)) == nullptr) return nullptr;
    key.remove_prefix(1);
    return text_.has_at(at = token_from(at), key) ? token_from(at + key.size()) : nullptr;
  }

  /// Gives up in the item that follows `at`.
  TAIN_DETAIL_NOINLINE const char* stop_at(const char* at) noexcept {
    if (at > reached_) reached_ = at;
    return nullptr;
  }

  TAIN_DETAIL_INLINE const char* take_plain(Scalar scalar, char* value, const char* at) const {
    const std::size_t size = store_plain_json(text_.window(at), scalar, value);
    return TAIN_DETAIL_USUALLY(size != 0) ? at + size : take_number(scalar, value, at);
  }

  TAIN_DETAIL_NOINLINE const char* take_number(Scalar scalar, char* value, const char* at) const {
    if (const std::size_t size = store_any_plain_json(text_.window(at), scalar, value)) return at + size;
    const std::string_view text = text_.word(at);
    const bool fits = scalar != Scalar::boolean && is_number_token(text) &&
                      parse_scalar(scalar, text, value) == Fit::fits && !is_rounded(scalar, value, text);
    return fits ? at + text.size() : nullptr;
  }

  TAIN_DETAIL_INLINE const char* take_text(std::string_view& text, const char* at) {
    return *at == '"' ? text_.take_string(at, text, spare_) : nullptr;
  }

  TAIN_DETAIL_NOINLINE const char* take_std_string(char* value, const char* at) {
    std::string_view text;
    if ((at = take_text(text, at)) == nullptr || !budget_.spend(text.size())) return nullptr;
    assign_text(as<std::string>(value), text);
    return at;
  }

  TAIN_DETAIL_NOINLINE const char* take_string(const DirectNode& node, char* value, const char* at) {
    std::string_view text;
    at = take_text(text, at);
    return at != nullptr && budget_.spend(text.size()) && node.as<StringOps>().assign(value, text) ? at
                                                                                                   : nullptr;
  }

  TAIN_DETAIL_NOINLINE const char* take_enum(const DirectNode& node, char* value, const char* at) {
    if (*at != '"') return takes_any_number(*node.type) ? take_number(node.scalar, value, at) : nullptr;
    std::string_view name;
    if ((at = take_text(name, at)) == nullptr) return nullptr;
    const Enumerator* const found = node.as<EnumOps>().enumerators.find(name);
    if (found == nullptr) return nullptr;
    node.size == 1 ? store_as(value, static_cast<std::uint8_t>(raw(*found).bits))
                   : void(std::memcpy(value, &raw(*found).bits, node.size));
    return at;
  }

  TAIN_DETAIL_INLINE const char* take(DirectKind kind, const DirectNode& node, char* value, const char* at) {
    switch (kind) {
      case DirectKind::i32:
        return take_plain(Scalar::i32, value, at);
      case DirectKind::u32:
        return take_plain(Scalar::u32, value, at);
      case DirectKind::f32:
        return take_plain(Scalar::f32, value, at);
      case DirectKind::boolean:
        return take_plain(Scalar::boolean, value, at);
      case DirectKind::number:
        return take_number(node.scalar, value, at);
      case DirectKind::enumeration:
        return take_enum(node, value, at);
      case DirectKind::std_string:
        return take_std_string(value, at);
      case DirectKind::string:
        return take_string(node, value, at);
      case DirectKind::record:
        return take_nested(node, value, at);
      case DirectKind::sequence:
        return take_sequence(node, value, at);
      case DirectKind::table:
        return take_table(node, value, at);
      case DirectKind::holder:
        return take_holder(node, value, at);
      case DirectKind::variant:
        return take_variant(node, value, at);
    }
    return nullptr;
  }

  TAIN_DETAIL_NOINLINE const char* take_one(const DirectNode& node, void* value, const char* at) {
    return take(node.kind, node, static_cast<char*>(value), at);
  }

  /// Only through a record can a type hold itself.
  TAIN_DETAIL_INLINE const char* take_nested(const DirectNode& node, char* value, const char* at) {
    if (++depth_ > direct_levels) return nullptr;
    at = node.is_positional ? take_tuple(node, value, at) : take_record(node, value, at);
    --depth_;
    return at;
  }

  TAIN_DETAIL_INLINE const char* take_field(const DirectField& field, char* record, const char* at) {
    const char* const end = take(field.kind, *field.node, record + field.offset, at);
    return TAIN_DETAIL_USUALLY(end != nullptr) &&
                   (field.bounds == nullptr || field.bounds->allow(record + field.offset))
               ? end
               : stop_at(at);
  }

  TAIN_DETAIL_NOINLINE const char* take_versions(const DirectNode& node, const char* at) const {
    char separator = '{';
    for (const auto& [key, present] : node.versions) {
      std::uint32_t version = 0;
      if ((at = after_key(std::exchange(separator, ','), key, at)) == nullptr) break;
      const std::size_t size = store_any_plain_json(text_.window(at), Scalar::u32, &version);
      if (size == 0 || version != present) return nullptr;
      at += size;
    }
    return at;
  }

  TAIN_DETAIL_NOINLINE const char* take_record(const DirectNode& node, char* value, const char* at) {
    if (*at != '{' || (!node.versions.empty() && (at = take_versions(node, at)) == nullptr)) return nullptr;
    char separator = node.versions.empty() ? '{' : ',';
    for (const DirectField& field : node.fields) {
      const char* const start = after_key(separator, field.key, at);
      if (start == nullptr) [[unlikely]]
        return take_members(node, value, at, separator,
                            static_cast<std::size_t>(&field - node.fields.data()));
      separator = ',';
      if ((at = take_field(field, value, start)) == nullptr) return nullptr;
    }
    const char* const end = after('}', separator == ',' ? at : at + 1);
    return end != nullptr ? end : stop_at(at);
  }

  /// Calls `read(key)` for each remaining member, which gives the member's end. `separator` is the object's
  /// brace until a member has been read, and then a comma.
  template <class Read>
  TAIN_DETAIL_INLINE const char* for_each_member(const char* at, char separator, Read read) {
    if (separator == '{' && *token_from(at + 1) == '}') return token_from(at + 1) + 1;
    for (; *(at = token_from(at)) == separator; separator = ',') {
      const char* const end = read(token_from(at + 1));
      if (end == nullptr) return stop_at(at);
      at = end;
    }
    return *at == '}' ? at + 1 : stop_at(at);
  }

  /// The rest of a record, in any order, after the first `passed` of its fields.
  TAIN_DETAIL_NOINLINE const char* take_members(const DirectNode& node, char* value, const char* at,
                                                char separator, std::size_t passed) {
    if (node.fields.size() > 64) return stop_at(at);
    std::uint64_t seen = (std::uint64_t{1} << passed) - 1;
    const Index<Property>& properties = raw(*node.type).properties;
    at = for_each_member(at, separator, [&](const char* next) -> const char* {
      std::string_view key;
      if ((next = take_text(key, next)) == nullptr || (next = after(':', next)) == nullptr) return nullptr;
      const Property* const property = properties.find(key);
      if (property == nullptr) return nullptr;
      const std::size_t position =
          node.field_of_property[static_cast<std::size_t>(property - properties.entries)];
      if (position >= 64 || (seen >> position & 1U) != 0) return nullptr;
      seen |= std::uint64_t{1} << position;
      return take_field(node.fields[position], value, token_from(next));
    });
    const bool is_staged = reinterpret_cast<std::uintptr_t>(value) - stage_ < stage_size_;
    const std::uint64_t needed = is_staged ? UINT64_MAX >> (64 - node.fields.size()) : node.needed;
    return at == nullptr || (seen & needed) == needed ? at : stop_at(at);
  }

  /// Calls `read(index, start)` for each item of a list, which gives the item's end.
  template <class Read>
  TAIN_DETAIL_INLINE const char* for_each_item(const char* at, Read read) {
    const std::size_t size = *list_++;
    ++at;
    for (std::size_t i = 0; i < size; ++i) {
      const char* end = i != 0 ? after(',', at) : at;
      if (end == nullptr || (end = read(i, token_from(end))) == nullptr) return stop_at(at);
      at = end;
    }
    const char* const end = after(']', at);
    return end != nullptr ? end : stop_at(at);
  }

  TAIN_DETAIL_NOINLINE const char* take_tuple(const DirectNode& node, char* value, const char* at) {
    if (*at != '[' || *list_ != node.fields.size()) return nullptr;
    return for_each_item(at, [&](std::size_t i, const char* item) {
      return take_one(*node.fields[i].node, value + node.fields[i].offset, item);
    });
  }

  TAIN_DETAIL_NOINLINE const char* take_integers(char* first, const char* at) {
    return for_each_item(at, [&](std::size_t i, const char* item) {
      char* const value = first + i * sizeof(std::int32_t);
      // A grid of tiles is mostly such cells. The processor need not wait for their size.
      if (is_digit(item[0]) && item[1] == ',') return store_as<std::int32_t>(value, item[0] - '0'), item + 1;
      return take_plain(Scalar::i32, value, item);
    });
  }

  TAIN_DETAIL_NOINLINE const char* take_sequence(const DirectNode& node, char* value, const char* at) {
    if (*at != '[') return nullptr;
    const DirectNode& element = *node.part;
    if (node.is_bytes && element.kind == DirectKind::i32)
      return *list_ == node.length ? take_integers(value, at) : nullptr;
    if (!start_direct_elements(node, value, *list_, budget_)) return nullptr;
    const DirectElements elements(node, value);
    if (elements.size() != *list_) return nullptr;
    if (element.kind == DirectKind::i32 && elements.are_adjacent()) return take_integers(elements[0], at);
    return for_each_item(
        at, [&](std::size_t i, const char* item) { return take(element.kind, element, elements[i], item); });
  }

  TAIN_DETAIL_NOINLINE const char* take_table(const DirectNode& node, char* value, const char* at) {
    const auto& table = node.as<TableOps>();
    if (*at != (node.part != nullptr ? '{' : '[')) return nullptr;
    if (table.size(value) != 0) clear(*node.type, value);
    DirectKey key(*node.key);
    const auto insert = [&] {
      return spend_on_direct_entries(node, 1, budget_) ? table.insert(value, key.address()) : nullptr;
    };
    if (node.part == nullptr) {
      return for_each_item(at, [&](std::size_t /*index*/, const char* item) {
        item = take_one(*node.key, key.address(), item);
        return item != nullptr && insert() != nullptr ? item : nullptr;
      });
    }
    return for_each_member(at, '{', [&](const char* next) -> const char* {
      if ((next = take_name(*node.key, key.address(), next)) == nullptr ||
          (next = after(':', next)) == nullptr)
        return nullptr;
      void* const mapped = insert();
      return mapped != nullptr ? take_part(*node.part, mapped, token_from(next)) : nullptr;
    });
  }

  TAIN_DETAIL_INLINE const char* take_part(const DirectNode& node, void* value, const char* at) {
    return node.kind == DirectKind::record ? take_nested(node, static_cast<char*>(value), at)
                                           : take_one(node, value, at);
  }

  TAIN_DETAIL_INLINE const char* take_name(const DirectNode& key, char* value, const char* at) {
    if (*at != '"') return nullptr;
    if (key.kind == DirectKind::std_string) return take_std_string(value, at);
    if (key.kind == DirectKind::enumeration && !(is_strong_id(*key.type) && takes_any_number(*key.type)))
      return take_enum(key, value, at);
    const std::size_t size = store_any_plain_json(text_.window(at + 1), key.scalar, value);
    return size != 0 && at[1 + size] == '"' ? at + size + 2 : nullptr;
  }

  TAIN_DETAIL_NOINLINE const char* take_holder(const DirectNode& node, char* value, const char* at) {
    if (std::memcmp(text_.window(at), "null", 4) == 0) return empty_direct_holder(node, value), at + 4;
    void* const held = fill_direct_holder(node, value, budget_);
    return held != nullptr ? take_part(*node.part, held, at) : nullptr;
  }

  TAIN_DETAIL_NOINLINE const char* take_variant(const DirectNode& node, char* value, const char* at) {
    if (*at != '{') return nullptr;
    at = token_from(at + 1);
    for (std::size_t i = 0; i < node.fields.size(); ++i) {
      const DirectField& alternative = node.fields[i];
      const std::string_view key(alternative.key.data() + 1, alternative.key.size() - 1);
      if (!text_.has_at(at, key)) continue;
      if (!spend_on_direct_defaults(*alternative.node, 1, budget_)) break;
      at = take_part(*alternative.node, node.as<VariantOps>().emplace(value, i), token_from(at + key.size()));
      if (at == nullptr) break;
      const char* const end = after('}', at);
      return end != nullptr ? end : stop_at(at);
    }
    return nullptr;
  }

  JsonInput& input_;
  const JsonScanner& text_;
  Budget& budget_;
  const std::uint32_t* list_ = nullptr;
  const char* reached_ = nullptr;
  std::size_t depth_ = 0;
  std::uintptr_t stage_ = 0;
  std::size_t stage_size_ = 0;
  std::string spare_;
};

}  // namespace tain::detail
