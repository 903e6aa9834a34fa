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

/// False gives up, with part of the value read. The general reader then gives that part the same values
/// again.
class DirectJsonReader {
 public:
  DirectJsonReader(JsonInput& input, Budget& budget) noexcept : input_(input), budget_(budget) {}

  TAIN_DETAIL_NOINLINE bool read(const DirectNode& node, void* value) {
    return take(node.step, node, static_cast<char*>(value));
  }

 private:
  TAIN_DETAIL_INLINE bool take_plain(Scalar scalar, char* value) {
    if (!store_plain_json(input_.token(), scalar, value)) [[unlikely]]
      return take_unusual_number(scalar, value);
    input_.advance();
    return true;
  }

  TAIN_DETAIL_NOINLINE bool take_unusual_number(Scalar scalar, char* value) {
    const std::string_view text = trimmed(input_.token());
    if (scalar == Scalar::boolean || !is_number_token(text) ||
        parse_scalar(scalar, text, value) != Fit::fits || is_rounded(scalar, value, text))
      return false;
    input_.advance();
    return true;
  }

  TAIN_DETAIL_INLINE bool take_text(std::string_view& text) {
    return input_.peek() == '"' && input_.take_string(text, spare_);
  }

  TAIN_DETAIL_INLINE static bool put_enum(const DirectNode& node, std::string_view name, char* value) {
    const Enumerator* const found = node.as<EnumOps>().enumerators.find(name);
    if (found != nullptr) std::memcpy(value, &raw(*found).bits, node.size);
    return found != nullptr;
  }

  TAIN_DETAIL_INLINE bool take(DirectStep step, const DirectNode& node, char* value) {
    std::string_view text;
    switch (step) {
      case DirectStep::i32:
        return take_plain(Scalar::i32, value);
      case DirectStep::u32:
        return take_plain(Scalar::u32, value);
      case DirectStep::f32:
        return take_plain(Scalar::f32, value);
      case DirectStep::boolean:
        return take_plain(Scalar::boolean, value);
      case DirectStep::number:
        return take_plain(node.scalar, value);
      case DirectStep::enumeration:
        return take_text(text) ? put_enum(node, text, value)
                               : takes_any_number(*node.type) && take_plain(node.scalar, value);
      case DirectStep::std_string:
        return take_text(text) && budget_.spend(text.size()) &&
               (assign_text(as<std::string>(value), text), true);
      case DirectStep::other:
        break;
    }
    switch (node.shape) {
      case Shape::record:
        return take_nested(node, value);
      case Shape::sequence:
        return take_sequence(node, value);
      case Shape::table:
        return take_table(node, value);
      case Shape::holder:
        return take_holder(node, value);
      case Shape::variant:
        return take_variant(node, value);
      case Shape::string:
        return take_text(text) && budget_.spend(text.size()) && node.as<StringOps>().assign(value, text);
      case Shape::scalar:
      case Shape::enumeration:
      case Shape::std_string:
      case Shape::form:
      case Shape::reference:
      case Shape::opaque:
        break;
    }
    return false;
  }

  /// Only through a record can a type hold itself.
  TAIN_DETAIL_INLINE bool take_nested(const DirectNode& node, char* value) {
    const bool done = ++depth_ <= direct_levels &&
                      (node.is_positional ? take_tuple(node, value) : take_record(node, value));
    --depth_;
    return done;
  }

  TAIN_DETAIL_INLINE bool take_field(const DirectField& field, char* record) {
    char* const value = record + field.offset;
    Number nearest;
    return take(field.step, *field.node, value) &&
           (field.bounds == nullptr || is_within(field.node->scalar, value, *field.bounds, nearest));
  }

  TAIN_DETAIL_NOINLINE bool take_versions(const DirectNode& node) {
    char separator = '{';
    for (const auto& [key, present] : node.versions) {
      std::uint32_t version = 0;
      if (!input_.skip_key(std::exchange(separator, ','), Name(key.data() + 2, key.size() - 4)) ||
          !store_plain_json(input_.token(), Scalar::u32, &version) || version != present)
        return false;
      input_.advance();
    }
    return true;
  }

  TAIN_DETAIL_NOINLINE bool take_record(const DirectNode& node, char* value) {
    if (input_.peek() != '{' || (!node.versions.empty() && !take_versions(node))) return false;
    char separator = node.versions.empty() ? '{' : ',';
    for (const DirectField& field : node.fields) {
      if (!input_.skip_key(separator, field.name)) [[unlikely]]
        return take_members(node, value, separator, static_cast<std::size_t>(&field - node.fields.data()));
      separator = ',';
      if (!take_field(field, value)) return false;
    }
    return (separator == ',' || input_.skip('{')) && input_.skip('}');
  }

  /// The rest of a record, in any order, after the first `passed` of its fields.
  TAIN_DETAIL_NOINLINE bool take_members(const DirectNode& node, char* value, char separator,
                                         std::size_t passed) {
    if (node.fields.size() > 64) return false;
    std::uint64_t seen = (std::uint64_t{1} << passed) - 1;
    const Index<Property>& properties = raw(*node.type).properties;
    const bool is_whole = input_.for_each_member(separator, [&](std::string_view key) {
      const Property* const property = properties.find(key);
      const std::size_t position =
          property != nullptr
              ? node.field_of_property[static_cast<std::size_t>(property - properties.entries)]
              : 64;
      if (position >= 64 || (seen >> position & 1U) != 0) return false;
      seen |= std::uint64_t{1} << position;
      return take_field(node.fields[position], value);
    });
    return is_whole && (seen & node.needed) == node.needed;
  }

  TAIN_DETAIL_NOINLINE bool take_tuple(const DirectNode& node, char* value) {
    return input_.peek() == '[' && input_.list_size() == node.fields.size() &&
           input_.for_each_item(
               [&](std::size_t i) { return read(*node.fields[i].node, value + node.fields[i].offset); });
  }

  TAIN_DETAIL_NOINLINE bool take_sequence(const DirectNode& node, char* value) {
    if (input_.peek() != '[' || !start_direct_elements(node, value, input_.list_size(), budget_))
      return false;
    const DirectNode& element = *node.part;
    const DirectElements elements(node, value);
    return elements.size() == input_.list_size() &&
           input_.for_each_item([&](std::size_t i) { return take(element.step, element, elements[i]); });
  }

  TAIN_DETAIL_NOINLINE bool take_table(const DirectNode& node, char* value) {
    const auto& table = node.as<TableOps>();
    if (input_.peek() != (node.part != nullptr ? '{' : '[')) return false;
    if (table.size(value) != 0) clear(*node.type, value);
    DirectKey key(*node.key);
    const auto insert = [&] {
      return spend_on_direct_entries(node, 1, budget_) ? table.insert(value, key.address()) : nullptr;
    };
    if (node.part == nullptr)
      return input_.for_each_item(
          [&](std::size_t) { return read(*node.key, key.address()) && insert() != nullptr; });
    return input_.for_each_member('{', [&](std::string_view name) {
      void* const mapped = put_name(*node.key, name, key.address()) ? insert() : nullptr;
      return mapped != nullptr && read(*node.part, mapped);
    });
  }

  TAIN_DETAIL_INLINE bool put_name(const DirectNode& key, std::string_view name, char* value) {
    if (key.shape == Shape::std_string)
      return assign_text(as<std::string>(value), name), budget_.spend(name.size());
    if (key.shape == Shape::enumeration && !(is_strong_id(*key.type) && takes_any_number(*key.type)))
      return put_enum(key, name, value);
    return store_plain_key(name, key.scalar, value);
  }

  TAIN_DETAIL_NOINLINE bool take_holder(const DirectNode& node, char* value) {
    if (input_.peek() == 'n') return empty_direct_holder(node, value), input_.skip_null();
    void* const held = fill_direct_holder(node, value, budget_);
    return held != nullptr && read(*node.part, held);
  }

  TAIN_DETAIL_NOINLINE bool take_variant(const DirectNode& node, char* value) {
    for (std::size_t i = 0; i < node.fields.size(); ++i) {
      const DirectField& alternative = node.fields[i];
      if (!input_.skip_key('{', alternative.name)) continue;
      return spend_on_direct_defaults(*alternative.node, 1, budget_) &&
             read(*alternative.node, node.as<VariantOps>().emplace(value, i)) && input_.skip('}');
    }
    return false;
  }

  JsonInput& input_;
  Budget& budget_;
  std::size_t depth_ = 0;
  std::string spare_;
};

}  // namespace tain::detail
