// The plan of a type whose values are only data, so that a format can copy them without asking the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <tain/detail/type/plan_cache.hpp>
#include <tain/detail/value/budget.hpp>
#include <tain/detail/value/key_sort.hpp>

namespace tain::detail {

struct DirectNode;

/// The usual kinds of value, which a loop over fields takes without a call.
enum class DirectStep : std::uint8_t { i32, u32, f32, boolean, number, enumeration, std_string, other };

/// A property or an alternative.
struct DirectField {
  const DirectNode* node;
  std::uint32_t offset;
  DirectStep step;
  /// `,"name":`, or for a tuple's element `,`. Up to 32 bytes can be loaded from its start.
  std::string_view key;
  Name name{};
  const bounded* bounds = nullptr;
};

/// A bool, an enum or a bounded number among bytes that are copied. A load takes only its usual values.
struct DirectCheck {
  const DirectNode* node;
  const bounded* bounds;
  std::uint32_t offset;
};

/// A value with its records flattened, and adjacent numbers joined.
struct DirectPiece {
  enum class Kind : std::uint8_t { bytes, std_string, empty_record, container };

  Kind kind;
  std::uint32_t offset;
  std::uint32_t size;
  const DirectNode* node;
  std::span<const DirectCheck> checks;
};

struct DirectNode {
  const Type* type;
  const Ops* ops;
  Shape shape;
  Scalar scalar;
  DirectStep step;
  /// It is one piece of bytes that has no check and fills it.
  bool is_bytes;
  bool is_positional;
  /// Its default value may own memory.
  bool may_own;
  std::uint32_t size;
  /// Of a fixed array.
  std::uint32_t length;
  /// How deep the records among its pieces nest.
  std::uint32_t levels;
  /// The sum of its fields' keys, and the least that its pieces take in a binary file.
  std::size_t key_bytes;
  std::size_t least_bytes;
  /// What a budget charges for each element, entry or held object, apart from what its default owns.
  std::uint64_t part_cost;
  /// And once for a list that is not empty.
  std::uint64_t block_cost;
  std::span<const DirectField> fields;
  /// For each property, its position among the fields, or 255. And as bits, those that no input may lack.
  std::span<const std::uint8_t> field_of_property;
  std::uint64_t needed;
  std::span<const DirectPiece> pieces;
  /// An element, a held value or a map's value; and a table's key.
  const DirectNode* part;
  const DirectNode* key;
  /// A record's versions as members of an object, each as a key and a number: `,"$version":` and `2`.
  std::span<const std::pair<std::string_view, std::uint32_t>> versions;
  /// The quoted names of an enum's values below 64, by value. One is empty if its value has no name.
  std::span<const std::string_view> words;

  template <class Kind>
  [[nodiscard]] const Kind& as() const noexcept {
    return static_cast<const Kind&>(*ops);
  }

  [[nodiscard]] std::uint64_t cost_of(std::size_t parts) const noexcept {
    return Budget::times(parts, part_cost) + (parts != 0 ? block_cost : 0);
  }

  /// One of `words`, or empty.
  [[nodiscard]] TAIN_DETAIL_INLINE std::string_view word_for(const char* value) const noexcept {
    const std::uint64_t bits = size == 1   ? load_as<std::uint8_t>(value)
                               : size == 4 ? load_as<std::uint32_t>(value)
                               : size == 2 ? load_as<std::uint16_t>(value)
                                           : load_as<std::uint64_t>(value);
    return bits < words.size() ? words[static_cast<std::size_t>(bits)] : std::string_view();
  }

  /// False for a char array that is full to its end, which would not load again.
  [[nodiscard]] bool holds(std::string_view text) const noexcept {
    return as<StringOps>().capacity == 0 || text.size() <= as<StringOps>().capacity;
  }

  [[nodiscard]] const void* alternative_in(const char* variant) const {
    return as<VariantOps>().get(const_cast<char*>(variant));
  }
};

/// A type is direct if it holds, at any depth, only numbers, enums, strings, records, sequences, optionals,
/// sole owners of one class, variants and tables with plain keys. It has no accessor, form, factory,
/// reference, tag, extras or `before_save` hook.
///
/// A direct reader or writer gives no error or note. It gives up at anything unusual, and the general one
/// starts again. A test holds the two to the same result.
struct DirectPlan {
  static constexpr PlanKind kind = PlanKind::direct;

  /// Null if the type is not direct.
  const DirectNode* root;
  bool has_after_load;
  /// An enum or a variant in it has retired something, so a load may leave a part as it was.
  bool has_retired;
  /// A property that is not saved may hold a link, which a load would have to clear.
  bool may_hide_links;

  static const DirectPlan& make(const Type& type, PlanMemory& memory);
};

}  // namespace tain::detail
