// Defines what enum_text.hpp declares.
#pragma once

#include <tain/detail/value/enum_text.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool is_named_value(const Type& type, const void* address) noexcept {
  const auto& table = ops<EnumOps>(type);
  const std::uint64_t bits = load_number(raw(type).scalar, address).bits;
  if (table.enumerators.count == 0 || has_trait(type, trait::retyped)) return true;
  return type.has(bitmask) ? (bits & ~table.named_bits) == 0 : find_enumerator(table, bits) != nullptr;
}

TAIN_DETAIL_ONCE std::string_view enum_text(const Type& type, const void* address, std::string& spare) {
  const auto& table = ops<EnumOps>(type);
  Number rest = load_number(raw(type).scalar, address);
  if (const Enumerator* exact = find_enumerator(table, rest.bits)) return exact->name();
  spare.clear();
  if (type.has(bitmask)) {
    const std::uint64_t width = UINT64_MAX >> (64 - 8 * type.size());
    rest = Number(rest.bits & width);
    // Single flags first, so that a flag added to a group later does not change what was saved.
    for (const bool groups : {false, true}) {
      for (const Enumerator& enumerator : type.enumerators()) {
        const std::uint64_t bits = raw(enumerator).bits & width;
        if (bits == 0 || (bits & ~rest.bits) != 0 || std::has_single_bit(bits) == groups) continue;
        spare.append(spare.empty() ? "" : "|").append(enumerator.name());
        rest.bits &= ~bits;
      }
    }
    if (rest.bits == 0 && !spare.empty()) return spare;
  }
  return spare.append(spare.empty() ? "" : "|").append(number_text(rest));
}

inline Result<void> parse_enumerator(const Type& type, std::string_view word, LetterCase letter_case,
                                     EnumReading& reading) {
  const auto& table = ops<EnumOps>(type);
  if (table.enumerators.find(word) == nullptr && is_retired(type, word)) {
    reading.retired_name = word;
    return {};
  }
  const Match<Enumerator> match = match_name(table.enumerators, word).under(letter_case);
  if (match.rival != nullptr) return ambiguous_name(word, match);
  if (match.entry != nullptr) {
    if (match.renamed) reading.former_name = word;
    reading.bits |= raw(*match.entry).bits;
    return {};
  }
  Number number;
  Fit fit = parse_whole(word, number);
  if (fit == Fit::not_a_number || fit == Fit::not_whole) {
    return failure(ErrorCode::not_found,
                   {type.name(), " has no enumerator ", excerpt(word), suggest(type.enumerators(), word)});
  }
  std::uint64_t stored = 0;
  const bool is_mask = type.has(bitmask) && number.form == Number::Form::natural;
  if (fit == Fit::fits && !(is_mask && number.bits <= UINT64_MAX >> (64 - 8 * type.size()))) {
    fit = store_number(raw(type).scalar, number, &stored);
  }
  if (fit != Fit::fits || (number.bits & ~table.value_bits) != 0) {
    return failure(ErrorCode::out_of_range, {excerpt(word), " is out of the range of ", type.name()});
  }
  const bool is_integer = table.enumerators.count == 0 || has_trait(type, trait::retyped);
  reading.by_number = reading.by_number || (!is_integer && !(is_mask && number.bits == 0));
  reading.bits |= number.bits;
  return {};
}

TAIN_DETAIL_ONCE Result<EnumReading> parse_enum(const Type& type, std::string_view text,
                                                LetterCase letter_case) {
  EnumReading reading;
  text = trimmed(text);
  if (text.empty() && type.has(bitmask)) return reading;
  for (;;) {
    const std::size_t bar = type.has(bitmask) ? text.find('|') : std::string_view::npos;
    if (auto parsed = parse_enumerator(type, trimmed(text.substr(0, bar)), letter_case, reading); !parsed)
      return failure(parsed);
    if (bar == std::string_view::npos) return reading;
    text.remove_prefix(bar + 1);
  }
}

}  // namespace tain::detail
