// Turns the mistakes in a description into one compile error, with a line for each.
#pragma once

#include <cstddef>
#include <string_view>

namespace tain::detail {

/// A sentence in which `@` stands for the type's name, and each `%` for the next detail.
struct Mistake {
  const char* sentence;
  const char* details[3];
};

/// At first this has no room and only counts, so that a correct class pays for no list. Where it counts any,
/// the search runs again with room for them all.
struct Mistakes {
  Mistake* entries = nullptr;
  std::size_t room = 0;
  std::size_t count = 0;

  constexpr void note(const char* sentence, const char* first = "", const char* second = "",
                      const char* third = "") noexcept {
    if (count < room) entries[count] = {sentence, {first, second, third}};
    ++count;
  }
};

template <std::size_t Count>
struct Message {
  consteval void add(const Mistake& mistake, std::string_view type) noexcept {
    if (Count > 1) append("\n  ");
    const char* const* detail = mistake.details;
    for (const char* c = mistake.sentence; *c != '\0'; ++c) {
      *c == '@' ? append(type) : *c == '%' ? append(*detail++) : append(*c);
    }
  }

  constexpr void append(char c) noexcept {
    if (length + 1 < sizeof text) text[length++] = c;
  }
  constexpr void append(std::string_view part) noexcept {
    for (const char c : part) append(c);
  }
  [[nodiscard]] constexpr const char* data() const noexcept { return text; }
  [[nodiscard]] constexpr std::size_t size() const noexcept { return length; }

  char text[400 * Count]{};
  std::size_t length = 0;
};

/// `Search::run(Mistakes&)` notes `Count` mistakes in the type called `type`.
template <class Search, std::size_t Count>
consteval Message<Count> message_from(std::string_view type) {
  Mistake entries[Count]{};
  Mistakes found{entries, Count};
  Search::run(found);
  Message<Count> message;
  if (Count > 1) message.append("Tain found these mistakes:");
  for (const Mistake& mistake : entries) message.add(mistake, type);
  return message;
}

// A function's body is instantiated late and on its own, so the failure sets off no further errors.
template <auto Text>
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
