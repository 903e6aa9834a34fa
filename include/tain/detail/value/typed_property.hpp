// A class's table as a list of C++ types, and the empty object that stands for one of its properties.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tain/detail/describe/member_types.hpp>
#include <tain/value.hpp>

namespace tain::detail {

/// From its key, since under -fsanitize=null GCC cannot compare an accessor with null in a constant
/// expression.
constexpr bool has_address(const TypeData& owner, const PropertyData& property) noexcept {
  return property.key == handle_key(owner.key, raw(*property.type).key);
}

template <class T>
inline constexpr std::size_t property_count = raw(TableOf<T>::value).properties.count;

/// What unrolling needs of a table, from one pass over it.
template <std::size_t Count>
struct TableDigest {
  consteval explicit TableDigest(const TypeData& type) noexcept {
    const Property* const entries = type.properties.entries;
    for (std::size_t i = 0; i < Count; ++i) {
      const PropertyData& property = raw(entries[i]);
      const TypeData& value = raw(*property.type);
      offsets[i] = property.offset;
      flags[i] = property.flags;
      if (property.key != handle_key(type.key, value.key) || value.shape == Shape::opaque) is_usual = false;
    }
  }

  std::uint32_t offsets[Count + 1]{};
  std::uint32_t flags[Count + 1]{};
  /// Each property is a member with an address and a table.
  bool is_usual = true;
};

template <class T>
inline constexpr TableDigest<property_count<T>> digest_of{raw(TableOf<T>::value)};

template <class... List>
struct Joined {
  using Whole = Entries<>;
};
template <class... Entry>
struct Joined<Entries<Entry...>> {
  using Whole = Entries<Entry...>;
};
template <class... First, class... Second, class... Rest>
struct Joined<Entries<First...>, Entries<Second...>, Rest...>
    : Joined<Entries<First..., Second...>, Rest...> {};

template <class T>
consteval auto find_entries() noexcept;

/// One for each property, in the order of the table.
template <class T>
using EntriesOf = decltype(find_entries<T>());

template <class Own, class... Base>
auto after_bases(Bases<Base...> /*unused*/) -> typename Joined<EntriesOf<Base>..., Own>::Whole;

template <template <class...> class Tuple, class... Element>
auto tuple_entries(Tuple<Element...>* /*unused*/) -> Entries<Element...>;

template <class T>
consteval auto find_entries() noexcept {
  if constexpr (property_count<T> == 0) {
    return Entries<>{};
  } else if constexpr (standard_family<T> == Standard::tuple) {
    return decltype(detail::tuple_entries(static_cast<T*>(nullptr))){};
  } else if constexpr (OutlineOf<T>::value.parents.count == 0) {
    return typename OwnEntries<T, OutlineOf<T>, property_count<T>, digest_of<T>.is_usual>::List{};
  } else {
    constexpr std::size_t own =
        OutlineOf<T>::value.members.count + count_methods(OutlineOf<T>::value, flag::getter);
    using Own = typename OwnEntries<T, OutlineOf<T>, own, digest_of<T>.is_usual>::List;
    return decltype(detail::after_bases<Own>(property_bases<T>())){};
  }
}

/// `Declared` keeps a member's const, and `lies_in_object` says that it is at its property's offset.
template <class Entry>
struct EntryTraits {
  using Declared = Entry;
  using Value = std::remove_cv_t<Entry>;
  static constexpr bool lies_in_object = !std::is_same_v<Entry, VirtualBase>;
};
template <class Returned>
struct EntryTraits<GetterEntry<Returned>> {
  using Declared = typename ReturnTraits<Returned, true>::Stored;
  using Value = Declared;
  static constexpr bool lies_in_object = false;
};
template <class Owner, class Read>
struct EntryTraits<UnplacedEntry<Owner, Read>> {
  using Declared = std::invoke_result_t<Read, const Owner&>;
  using Value = std::remove_cvref_t<Declared>;
  static constexpr bool lies_in_object = false;
};

/// The table does not know the alignment of an opaque member.
template <class T, class Value>
consteval bool is_packed_at(std::size_t offset) noexcept {
  return std::is_trivially_copyable_v<Value> && (offset % alignof(Value) != 0 || alignof(T) < alignof(Value));
}

/// Properties with the same flags share this, so that asking compiles no function for each.
template <std::uint32_t Bits>
struct WithFlags {
  [[nodiscard]] static constexpr bool has(Flag annotation) noexcept { return (Bits & annotation.bits_) != 0; }
};

template <class T>
TAIN_DETAIL_TABLE inline constexpr const Property* properties_of = raw(TableOf<T>::value).properties.entries;

/// What `for_each_property` passes for the property at `Position` in the table of `T`. Its functions are
/// those of Property.
template <class T, std::size_t Position, class Entry, std::uint32_t Bits>
struct TypedProperty : WithFlags<Bits> {
  using value_type = typename EntryTraits<Entry>::Value;  // NOLINT(readability-identifier-naming)

  [[nodiscard]] static constexpr std::string_view name() noexcept {
    return properties_of<T>[Position].name();
  }

  using WithFlags<Bits>::has;
  template <class Annotation>
  [[nodiscard]] static constexpr bool has() noexcept {
    return properties_of<T>[Position].template has<Annotation>();
  }

  template <class Annotation>
  [[nodiscard]] static constexpr const Annotation* annotation() noexcept {
    return properties_of<T>[Position].template annotation<Annotation>();
  }

  /// Unlike a Property, it knows the offset of an opaque member too.
  [[nodiscard]] static constexpr std::optional<std::size_t> offset() noexcept {
    if constexpr (EntryTraits<Entry>::lies_in_object) {
      constexpr const PropertyData& data = raw(properties_of<T>[Position]);
      if constexpr (has_address(raw(TableOf<T>::value), data) && !is_packed_at<T, value_type>(data.offset))
        return data.offset;
    }
    return std::nullopt;
  }

  /// The object is taken as a `T`, so it need not know its type.
  template <class Subject>
  [[nodiscard]] static View view(Subject&& object) noexcept {
    if constexpr (Erased<Subject>) {
      return properties_of<T>[Position].view(object);
    } else {
      std::conditional_t<std::is_const_v<std::remove_reference_t<Subject>>, const T, T>& own = object;
      return properties_of<T>[Position].view({TableOf<T>::value, std::addressof(own)});
    }
  }

  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr operator const Property&() const noexcept { return properties_of<T>[Position]; }
};

}  // namespace tain::detail
