// The annotations of one class, member or enumerator, as a constant that any code can read.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <tain/annotations.hpp>
#include <tain/detail/describe/compiler.hpp>
#include <tain/detail/describe/lists.hpp>
#include <tain/detail/describe/slice.hpp>

namespace tain::detail {

template <class T>
consteval std::uint64_t key_for() noexcept;

/// A user's annotation is reached through a base, since C++23 cannot cast from `void*` in a constant
/// expression.
struct AnyAnnotation {};
template <class Annotation>
struct HeldAnnotation : AnyAnnotation {
  Annotation value;
};

/// One annotation: Tain's own have a role, a user's has the key of its type.
struct Mark {
  Flags role = 0;
  std::uint32_t number = 0;
  std::uint64_t key = 0;
  const AnyAnnotation* value = nullptr;
  const char* text = nullptr;
};

struct Marks {
  Flags flags = 0;
  std::uint32_t count = 0;
  const Mark* list = nullptr;
  const bounded* bounds = nullptr;

  [[nodiscard]] constexpr Slice<Mark> all() const noexcept { return {list, count}; }

  [[nodiscard]] constexpr const char* text(Flags role, const char* otherwise = "") const noexcept {
    for (std::uint32_t i = 0; (flags & role) != 0 && i < count; ++i) {
      if (list[i].role == role) return list[i].text;
    }
    return otherwise;
  }

  [[nodiscard]] constexpr std::uint32_t number(Flags role) const noexcept {
    for (std::uint32_t i = 0; (flags & role) != 0 && i < count; ++i) {
      if (list[i].role == role) return list[i].number;
    }
    return 0;
  }

  /// Whether one of the annotations of this role holds `wanted`.
  [[nodiscard]] constexpr bool says(Flags role, std::string_view wanted) const noexcept {
    for (std::uint32_t i = 0; (flags & role) != 0 && i < count; ++i) {
      if (list[i].role == role && list[i].text == wanted) return true;
    }
    return false;
  }

  template <class Annotation>
  [[nodiscard]] constexpr bool has() const noexcept {
    if constexpr (std::is_same_v<Annotation, bounded>) {
      return (flags & flag::bounded) != 0;
    } else {
      for (std::uint32_t i = 0; i < count; ++i) {
        if (list[i].key == key_for<Annotation>()) return true;
      }
      return false;
    }
  }

  template <class Annotation>
  [[nodiscard]] constexpr const Annotation* find() const noexcept {
    if constexpr (std::is_same_v<Annotation, bounded>) {
      return bounds;
    } else {
      for (std::uint32_t i = 0; i < count; ++i) {
        if (list[i].key == key_for<Annotation>())
          return &static_cast<const HeldAnnotation<Annotation>&>(*list[i].value).value;
      }
      return nullptr;
    }
  }
};

// Annotations that steer the marker macros say nothing at run time.
template <class Annotation>
inline constexpr bool is_directive = std::is_same_v<Annotation, Flag>;
template <class... Base>
inline constexpr bool is_directive<Bases<Base...>> = true;
template <class Function>
inline constexpr bool is_directive<Overload<Function>> = true;
template <class Enum>
inline constexpr bool is_directive<AsEnum<Enum>> = true;

template <auto Value>
TAIN_DETAIL_TABLE inline constexpr auto stored = Value;
template <auto Value>
TAIN_DETAIL_TABLE inline constexpr HeldAnnotation<std::remove_cv_t<decltype(Value)>> held_annotation{{},
                                                                                                     Value};

template <auto Value>
consteval Mark mark_of() noexcept {
  using Annotation = std::remove_cv_t<decltype(Value)>;
  constexpr Flags role = flags_in(Value);
  if constexpr (is_directive<Annotation> || role == flag::bounded) {
    return {};
  } else if constexpr (role == 0) {
    return {.key = key_for<Annotation>(), .value = &held_annotation<Value>};
  } else if constexpr (requires { Value.chars; }) {
    return {.role = role, .text = stored<Value>.chars};
  } else {
    return {.role = role, .number = Value.value};
  }
}

template <auto... Value>
TAIN_DETAIL_TABLE inline constexpr Mark mark_list[] = {mark_of<Value>()...};

template <auto... Value>
consteval Marks make_marks() noexcept {
  Marks marks{.flags = Pack<Value...>::flags};
  if constexpr (!(is_directive<std::remove_cv_t<decltype(Value)>> && ...)) {
    marks.count = sizeof...(Value);
    marks.list = mark_list<Value...>;
    const auto take_bounds = [&]<class Annotation>(const Annotation& annotation) {
      if constexpr (std::is_same_v<Annotation, bounded>) marks.bounds = &annotation;
    };
    (take_bounds(stored<Value>), ...);
  }
  return marks;
}

/// Members with the same annotations share one of these.
template <auto... Value>
TAIN_DETAIL_TABLE inline constexpr Marks marks_of = make_marks<Value...>();

/// The entry for each combination of the flags that members carry, so that the usual member needs no
/// template.
struct FlagMarks {
  static constexpr Flags limit = (flag::class_wide | flag::transient) + 1;

  consteval FlagMarks() noexcept {
    for (Flags flags = 0; flags < limit; ++flags) entries[flags].flags = flags;
  }
  Marks entries[limit]{};
};
TAIN_DETAIL_TABLE inline constexpr FlagMarks flag_marks;

template <auto... Value>
consteval const Marks* marks_in(Pack<Value...> /*unused*/) noexcept {
  return &marks_of<Value...>;
}

}  // namespace tain::detail
