// Shows a typed callback a property that has no address: copies it out, and writes back a change.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <tain/detail/value/typed_property.hpp>

namespace tain::detail {

/// `Byte` is `char`, or `const char` for a const object.
template <class Byte, class Value>
using PartOf = std::conditional_t<std::is_const_v<Byte>, const Value, Value>;

/// Padding has no value, so only without it can bytes be compared.
consteval bool is_all_numbers(const TypeData& type) noexcept {
  std::size_t size = 0;
  for (const Property& property : type.properties.all()) {
    if (!has_address(type, raw(property))) continue;
    if (!is_all_numbers(raw(property.type()))) return false;
    size += property.type().size();
  }
  return type.scalar != Scalar::none || (type.shape == Shape::record && size == type.size);
}

/// Tells whether a value has changed, where that is cheap to know.
template <class Value, bool IsBytes>
struct Before {
  explicit Before(const Value& /*unused*/) noexcept {}
  static bool may_differ(const Value& /*unused*/) noexcept { return true; }
};
template <class Value>
struct Before<Value, true> {
  explicit Before(const Value& value) noexcept { std::memcpy(bytes, std::addressof(value), sizeof bytes); }
  [[nodiscard]] bool may_differ(const Value& value) const noexcept {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): -0.0 is a change from 0.0, and NaN none from NaN
    return std::memcmp(bytes, std::addressof(value), sizeof bytes) != 0;
  }
  unsigned char bytes[sizeof(Value)];
};
template <class Value>
  requires std::is_same_v<Value, std::string>
struct Before<Value, false> {
  explicit Before(const Value& value) : text(value) {}  // NOLINT(modernize-pass-by-value)
  [[nodiscard]] bool may_differ(const Value& value) const noexcept { return value != text; }
  Value text;
};

/// How the property at `Position` is read and written. The accessors are constants, so each call is direct.
template <class T, std::size_t Position, class Entry>
struct CopiedProperty {
  using Value = typename EntryTraits<Entry>::Value;
  static constexpr const PropertyData& data = raw(properties_of<T>[Position]);
  static constexpr std::size_t offset = data.offset;
  static constexpr Accessor accessor =
      has_address(raw(TableOf<T>::value), data) ? Accessor{} : *data.accessor;
  static constexpr Invoker reader = accessor.read;
  static constexpr Invoker writer = accessor.write;
  // For the reason that `has_address` gives, only a comparison that is true need be constant.
  static constexpr bool has_reader = !requires { typename std::enable_if_t<reader == nullptr>; };
  static constexpr bool has_writer = !requires { typename std::enable_if_t<writer == nullptr>; };
  static constexpr bool is_writable =
      !std::is_const_v<typename EntryTraits<Entry>::Declared> && (has_writer || !has_reader);
  static constexpr bool compares_bytes =
      std::has_unique_object_representations_v<Value> ||
      (std::is_trivially_copyable_v<Value> && is_all_numbers(raw(*data.type)));

  template <class Byte>
  using Shown = std::conditional_t<is_writable, PartOf<Byte, Value>, const Value>;

  class Storage {
   public:
    TAIN_DETAIL_INLINE explicit Storage(const char* object) {
      void* const storage = std::addressof(value);
      if constexpr (has_reader) {
        reader(const_cast<char*>(object) + offset, nullptr, storage);
      } else {
        std::memcpy(storage, object + offset, sizeof(Value));
      }
    }
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    TAIN_DETAIL_INLINE ~Storage() { std::destroy_at(std::addressof(value)); }

    union {
      Value value;
    };
  };

  /// Of a const object, or for a callback that cannot change it.
  template <class Byte, bool MayChange>
  struct Copy : Storage {
    using Storage::Storage;
    TAIN_DETAIL_INLINE Shown<Byte>& get() noexcept { return this->value; }
    static void store() noexcept {}
  };

  template <class Byte>
  struct Copy<Byte, true> : Storage {
    TAIN_DETAIL_INLINE explicit Copy(char* its_object)
        : Storage(its_object), object(its_object), before(this->value) {}
    TAIN_DETAIL_INLINE Value& get() noexcept { return this->value; }

    TAIN_DETAIL_INLINE void store() {
      if (!before.may_differ(this->value)) return;
      void* const argument = std::addressof(this->value);
      if constexpr (has_writer) {
        writer(object + offset, &argument, nullptr);
      } else {
        std::memcpy(object + offset, argument, sizeof(Value));
      }
    }

    char* object;
    Before<Value, compares_bytes> before;
  };
};

/// Its own call wins unless the callback binds some value more closely, which only a mutable reference does.
/// Calling the callback with a const value would tell too, but would compile its body for that.
template <class Visit, class... Parameter>
struct ConstProbe : Visit {
  using Visit::operator();
  Absent operator()(Parameter... /*unused*/);  // NOLINT(bugprone-derived-method-shadowing-base-method)
};

/// Whether the callback may change the value of the object at `Which`.
template <class Visit, class Typed, std::size_t Which, class... Shown, std::size_t... Each>
consteval bool may_change(Entries<Shown...> /*unused*/, std::index_sequence<Each...> /*unused*/) noexcept {
  if constexpr (((Each == Which && std::is_const_v<Shown>) || ...)) {
    return false;
  } else if constexpr (std::is_class_v<Visit> && !std::is_final_v<Visit>) {
    using Probe = ConstProbe<Visit, Typed&&, std::conditional_t<Each == Which, const Shown, Shown>&...>;
    return !requires(Probe& probe, Shown&... values) {
      requires std::is_same_v<decltype(probe(Typed{}, values...)), Absent>;
    };
  } else {
    return true;
  }
}

template <class Typed, class Visit, class... Copy>
TAIN_DETAIL_INLINE void visit_and_store(Visit& visit, Copy&&... copies) {
  (void)visit(Typed{}, copies.get()...);
  (copies.store(), ...);
}

template <class Copied, class Typed, class Visit, std::size_t... Each, class... Byte>
TAIN_DETAIL_INLINE void visit_copies(Visit& visit, std::index_sequence<Each...> /*unused*/,
                                     Byte*... objects) {
  using Values = Entries<typename Copied::template Shown<Byte>...>;
  using All = std::index_sequence<Each...>;
  detail::visit_and_store<Typed>(
      visit, typename Copied::template Copy<Byte, detail::may_change<std::remove_const_t<Visit>, Typed, Each>(
                                                      Values{}, All{})>(objects)...);
}

}  // namespace tain::detail
