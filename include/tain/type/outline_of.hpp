// Runs the backend over a type and keeps what it says, for the table builders to read.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include <tain/describe/name.hpp>
#include <tain/type/support.hpp>

namespace tain::detail {

template <class Entry>
struct List {
  const Entry* first;
  std::size_t size;

  [[nodiscard]] constexpr const Entry* begin() const noexcept { return first; }
  [[nodiscard]] constexpr const Entry* end() const noexcept { return first + size; }
};

struct Outline {
  List<Member> members;
  List<Method> methods;
  List<Parent> parents;
  List<Constant> constants;
  const Marks* marks;
  std::uint64_t key;
  std::size_t alignment;
};

struct Room {
  std::size_t members, methods, parents, constants;
};

template <Room Size>
struct OutlineStorage {
  consteval void fill(void (*backend)(Outliner&)) {
    Outliner out{{members, Size.members},
                 {methods, Size.methods},
                 {parents, Size.parents},
                 {constants, Size.constants},
                 {}};
    backend(out);
    used = {out.members.count, out.methods.count, out.parents.count, out.constants.count};
    fits = used.members <= Size.members && used.methods <= Size.methods && used.parents <= Size.parents &&
           used.constants <= Size.constants;
    mistake = out.mistake;
  }

  [[nodiscard]] constexpr Outline view(const Marks* marks, std::uint64_t key,
                                       std::size_t alignment) const noexcept {
    return {{members, used.members},
            {methods, used.methods},
            {parents, used.parents},
            {constants, used.constants},
            marks,
            key,
            alignment};
  }

  Member members[Size.members + 1]{};
  Method methods[Size.methods + 1]{};
  Parent parents[Size.parents + 1]{};
  Constant constants[Size.constants + 1]{};
  Room used{};
  bool fits = false;
  Mistake mistake;
};

/// Storage for a `T` that is never constructed, in which constant expressions can compare addresses.
template <class T>
union Unborn {
  constexpr Unborn() noexcept : bytes{} {}
  constexpr ~Unborn() {}
  char bytes[sizeof(T)];
  T object;
};

template <std::size_t Position>
inline constexpr char position_name[] = {static_cast<char>('0' + (Position < 10 ? Position : Position / 10)),
                                         Position < 10 ? '\0' : static_cast<char>('0' + Position % 10), '\0'};

template <class T, std::size_t Position>
consteval void outline_tuple_element(Outliner& out) noexcept {
  static_assert(Position < 100, "a tuple has at most 100 elements");
  using Element = std::tuple_element_t<Position, T>;
  Unborn<T> unborn;
  std::size_t offset = 0;
  while (static_cast<const void*>(&get<Position>(unborn.object)) != &unborn.bytes[offset])
    offset += alignof(Element);
  const bool is_pair = standard_type<T>.spelled == "pair";
  out.members.add({.name = !is_pair        ? position_name<Position>
                           : Position == 0 ? "first"
                                           : "second",
                   .offset = offset,
                   .marks = &marks_of<>,
                   .field = &FieldOf<Element>::value,
                   .implied_flags = flag::editable | flag::saved});
}

template <class T>
consteval void outline_any(Outliner& out) {
  if constexpr (standard_family<T> == Standard::tuple) {
    [&]<std::size_t... Position>(std::index_sequence<Position...>) consteval {
      (outline_tuple_element<T, Position>(out), ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>{});
  } else if constexpr (standard_family<T> != Standard::monostate) {
    outline<T>(out);
  }
}

template <Room Size>
consteval OutlineStorage<Size> run_backend(void (*backend)(Outliner&)) {
  OutlineStorage<Size> storage;
  storage.fill(backend);
  return storage;
}

template <class T>
struct OutlineOf {
 private:
  // Most types fit the first guess, and so are walked only once.
  static constexpr auto guess =
      run_backend<(std::is_enum_v<T> ? Room{0, 0, 0, 15} : Room{15, 7, 1, 0})>(outline_any<T>);

  static consteval auto walk_again() {
    if constexpr (guess.fits) {
      return false;
    } else {
      return run_backend<guess.used>(outline_any<T>);
    }
  }
  static constexpr auto exact = walk_again();

  static consteval const auto& storage() noexcept {
    if constexpr (guess.fits) {
      return guess;
    } else {
      return exact;
    }
  }

 public:
  static constexpr Outline value = storage().view(class_marks<T>(), key_for<T>(), alignof(T));
  static constexpr Mistake mistake = storage().mistake;
};

/// Ends compilation with one line if there is a mistake.
template <class T, const Mistake& Found>
consteval void report() noexcept {
  if constexpr (Found.found) {
    [[maybe_unused]] constexpr auto instantiated = &fail_compilation<Message(Found, NameOf<T>::value.text)>;
  }
}

}  // namespace tain::detail
