// Turns a mistake in a description into a one-line compile error.
#pragma once

#include <cstddef>
#include <string_view>

namespace tain::detail {

/// A sentence in which `@` stands for the type's name, and each `%` for the next detail.
struct Mistake {
  const char* sentence = nullptr;
  const char* details[3]{};
  // Comparing a pointer with null is not always a constant expression under -fsanitize=null.
  bool found = false;

  /// Keeps the first mistake: later ones are often its consequences.
  constexpr void note(const char* text, const char* first = "", const char* second = "",
                      const char* third = "") noexcept {
    if (!found) *this = {text, {first, second, third}, true};
  }
  constexpr void note(const Mistake& other) noexcept {
    if (!found) *this = other;
  }
};

struct Message {
  consteval Message(const Mistake& mistake, std::string_view type) noexcept {
    const char* const* detail = mistake.details;
    for (const char c : std::string_view(mistake.sentence)) {
      if (c == '@') {
        append(type);
      } else {
        append(c == '%' ? std::string_view(*detail++) : std::string_view(&c, 1));
      }
    }
  }

  constexpr void append(std::string_view part) noexcept {
    for (const char c : part) {
      if (length + 1 < sizeof text) text[length++] = c;
    }
  }
  [[nodiscard]] constexpr const char* data() const noexcept { return text; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return length; }

  char text[400]{};
  std::size_t length = 0;
};

// A function's body is instantiated late and on its own, so the failure sets off no further errors.
template <Message Text>
void fail_compilation() noexcept {
#if defined(__clang__) && __cpp_static_assert >= 202306L
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  static_assert(Text.length == 0, Text);
#pragma clang diagnostic pop
#elif __cpp_static_assert >= 202306L && __cplusplus > 202302L
  static_assert(Text.length == 0, Text);
#else
  static_assert(Text.length == 0,
                "Tain found a mistake; the template argument of fail_compilation says which");
#endif
}

}  // namespace tain::detail
