// What Tain's own annotations are made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tain::detail {

// One bit for each of Tain's annotations, so that tables answer "is it there?" without a search.
namespace flag {
inline constexpr std::uint32_t editable = 1U << 0U;
inline constexpr std::uint32_t saved = 1U << 1U;
inline constexpr std::uint32_t replicated = 1U << 2U;
inline constexpr std::uint32_t transient = 1U << 3U;
inline constexpr std::uint32_t read_only = 1U << 4U;
inline constexpr std::uint32_t exhaustive = 1U << 5U;
inline constexpr std::uint32_t bitmask = 1U << 6U;
inline constexpr std::uint32_t partial = 1U << 7U;
inline constexpr std::uint32_t callable = 1U << 8U;
inline constexpr std::uint32_t before_save = 1U << 9U;
inline constexpr std::uint32_t after_load = 1U << 10U;
inline constexpr std::uint32_t getter = 1U << 11U;
inline constexpr std::uint32_t setter = 1U << 12U;
inline constexpr std::uint32_t on_change = 1U << 13U;
inline constexpr std::uint32_t migrates_from = 1U << 14U;
inline constexpr std::uint32_t versioned = 1U << 15U;
inline constexpr std::uint32_t named = 1U << 16U;
inline constexpr std::uint32_t renamed_from = 1U << 17U;
inline constexpr std::uint32_t retired = 1U << 18U;
inline constexpr std::uint32_t tooltip = 1U << 19U;
inline constexpr std::uint32_t grouped = 1U << 20U;
inline constexpr std::uint32_t bounded = 1U << 21U;
inline constexpr std::uint32_t parameter = 1U << 22U;
inline constexpr std::uint32_t untraced = 1U << 23U;
inline constexpr std::uint32_t server_rpc = 1U << 24U;
inline constexpr std::uint32_t owner_rpc = 1U << 25U;
inline constexpr std::uint32_t multicast_rpc = 1U << 26U;
inline constexpr std::uint32_t unreliable = 1U << 27U;
inline constexpr std::uint32_t owner_only = 1U << 28U;
inline constexpr std::uint32_t initial_only = 1U << 29U;
inline constexpr std::uint32_t on_replicated = 1U << 30U;
inline constexpr std::uint32_t script_event = 1U << 31U;

inline constexpr std::uint32_t hooks = before_save | after_load | on_change | migrates_from | on_replicated;
inline constexpr std::uint32_t rpc = server_rpc | owner_rpc | multicast_rpc;
// What puts a function in its class's table.
inline constexpr std::uint32_t listed = callable | script_event | rpc;
inline constexpr std::uint32_t function_roles = listed | unreliable | getter | setter | hooks;
// What means nothing on a property, and nothing on a class.
inline constexpr std::uint32_t not_for_properties = exhaustive | bitmask | versioned | retired;
inline constexpr std::uint32_t not_for_classes =
    transient | bounded | bitmask | owner_only | initial_only | function_roles;
// What a class hands down to each of its own data members.
inline constexpr std::uint32_t class_wide = editable | saved | replicated | read_only;
}  // namespace flag

/// Any C++ number, held exactly.
struct Number {
  enum class Form : std::uint8_t { natural, negative, real };

  constexpr Number() noexcept = default;
  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr explicit Number(T value) noexcept {
    if constexpr (std::is_floating_point_v<T>) {
      form = Form::real;
      real = static_cast<double>(value);
    } else if constexpr (std::is_signed_v<T>) {
      form = value < 0 ? Form::negative : Form::natural;
      bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
    } else {
      bits = value;
    }
  }

  [[nodiscard]] constexpr double as_double() const noexcept {
    if (form == Form::real) return real;
    return form == Form::negative ? static_cast<double>(static_cast<std::int64_t>(bits))
                                  : static_cast<double>(bits);
  }

  Form form = Form::natural;
  std::uint64_t bits = 0;  // two's complement
  double real = 0;
};

// An annotation has to be structural, so it holds its characters and not a pointer to a literal.
template <std::uint32_t Role, std::size_t Size>
struct Text {
  consteval explicit Text(const char* text) noexcept {
    for (std::size_t i = 0; i < Size; ++i) chars[i] = text[i];
  }
  char chars[Size]{};
};

template <std::uint32_t Role>
struct Count {
  std::uint32_t value;
};

}  // namespace tain::detail
