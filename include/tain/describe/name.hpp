// Composes the name of any C++ type, the same on every compiler and with either backend.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <tain/describe/backend.hpp>
#include <tain/describe/name_writer.hpp>
#include <tain/describe/standard.hpp>

namespace tain::detail {

template <class T>
consteval void write_number_name(NameWriter& out) noexcept {
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, char>) {
    out.put(std::is_same_v<T, bool> ? "bool" : "char");
  } else {
    out.put(std::is_floating_point_v<T> ? "f" : std::is_signed_v<T> ? "i" : "u");
    out.put_number(sizeof(T) * 8);
    constexpr bool is_character = std::is_same_v<T, wchar_t> || std::is_same_v<T, char8_t> ||
                                  std::is_same_v<T, char16_t> || std::is_same_v<T, char32_t>;
    if constexpr (is_character) out.mix(spelling<T>());
    if constexpr (std::is_same_v<T, long> || std::is_same_v<T, unsigned long>) out.mix("long");
  }
}

/// A container without the arguments that it would have by default: allocator, order, hash.
template <class T>
struct Defaulted : std::false_type {};

template <template <class...> class Container, class First, class... Rest>
  requires std::is_same_v<Container<First>, Container<First, Rest...>>
struct Defaulted<Container<First, Rest...>> : std::true_type {
  static consteval void write(NameWriter& out) noexcept { write_type_argument<First>(out); }
};

template <template <class...> class Container, class Key, class Mapped, class... Rest>
  requires(standard_family<Container<Key, Mapped, Rest...>> == Standard::map &&
           std::is_same_v<Container<Key, Mapped>, Container<Key, Mapped, Rest...>>)
struct Defaulted<Container<Key, Mapped, Rest...>> : std::true_type {
  static consteval void write(NameWriter& out) noexcept {
    write_type_argument<Key>(out);
    out.put(",");
    write_type_argument<Mapped>(out);
  }
};

template <class T>
consteval void write_standard_name(NameWriter& out) noexcept {
  constexpr StandardType type = standard_type<T>;
  out.put(type.ours);
  if constexpr (type.family == Standard::duration) {
    out.put("<");
    write_type_argument<typename T::rep>(out);
    out.put(",");
    out.put_number(T::period::num);
    out.put("/");
    out.put_number(T::period::den);
    out.put(">");
  } else if constexpr (std::is_same_v<T, std::string>) {
    return;
  } else if constexpr (type.arguments == SIZE_MAX || type.arguments == 0) {
    write_arguments<T>(out);
  } else if constexpr (Defaulted<T>::value) {
    out.put("<");
    Defaulted<T>::write(out);
    out.put(">");
  } else {
    write_arguments<T>(out);
  }
}

template <class T>
consteval void write_declared_name(NameWriter& out) {
  const Marks* marks = &marks_of<>;
  if constexpr (requires { sizeof(T); } && !std::is_union_v<T>) marks = class_marks<T>();
  const bool renamed = (marks->flags & flag::named) != 0;
  out.show(marks->text(flag::named));
  out.hide(renamed);
  write_scope<T>(out);
  // A list describes one instance of a template, so the name that it gives is the whole name.
  out.hide(renamed && Listed<T>);
  write_arguments<T>(out);
  out.hide(false);
}

template <class T>
consteval void write_extents(NameWriter& out) noexcept {
  if constexpr (std::is_array_v<T>) {
    out.put("[");
    out.put_number(std::extent_v<T>);
    out.put("]");
    write_extents<std::remove_extent_t<T>>(out);
  }
}

template <class T>
consteval void write_name(NameWriter& out) {
  if constexpr (std::is_array_v<T>) {
    write_type_argument<std::remove_all_extents_t<T>>(out);
    write_extents<T>(out);
  } else if constexpr (std::is_const_v<T>) {
    out.put("const ");
    write_type_argument<std::remove_const_t<T>>(out);
  } else if constexpr (std::is_pointer_v<T>) {
    write_type_argument<std::remove_pointer_t<T>>(out);
    out.put("*");
  } else if constexpr (std::is_arithmetic_v<T>) {
    write_number_name<T>(out);
  } else if constexpr (std::is_same_v<T, std::byte>) {
    out.put("byte");
  } else if constexpr (!std::is_class_v<T> && !std::is_enum_v<T> && !std::is_union_v<T>) {
    out.put(spelling<T>());
  } else if constexpr (standard_family<T> > Standard::other) {
    write_standard_name<T>(out);
  } else {
    write_declared_name<T>(out);
  }
}

template <std::size_t Room>
struct NameBuffer {
  consteval explicit NameBuffer(void (*write)(NameWriter&)) {
    NameWriter out(chars, Room - 1);
    write(out);
    size = out.size();
    id = out.id();
    key = out.key();
  }
  char chars[Room]{};
  std::size_t size = 0;
  std::uint64_t id = 0;
  std::uint64_t key = 0;
};

template <std::size_t Size>
struct Chars {
  consteval explicit Chars(const char* text) noexcept {
    for (std::size_t i = 0; i < Size; ++i) chars[i] = text[i];
  }
  char chars[Size + 1]{};
};

template <class T>
struct NameOf {
 private:
  // Most names fit the first buffer, and so are composed only once.
  static constexpr std::size_t usual = 96;
  static constexpr NameBuffer<usual> draft{write_name<T>};

  static consteval Chars<draft.size> finish() {
    if constexpr (draft.size < usual) {
      return Chars<draft.size>(draft.chars);
    } else {
      return Chars<draft.size>(NameBuffer<draft.size + 1>(write_name<T>).chars);
    }
  }
  TAIN_DETAIL_TABLE static constexpr Chars<draft.size> text = finish();

 public:
  static constexpr TypeName value{{text.chars, draft.size}, draft.id, draft.key};
};

template <class T>
consteval std::uint64_t key_for() noexcept {
  return NameOf<T>::value.key;
}

}  // namespace tain::detail
