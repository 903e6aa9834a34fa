// Lets std::format print any reflected value. No other header includes <format>, which is slow to compile.
#pragma once

#include <string>
#include <string_view>

// Without it, as with g++ 12, there is no std::format to call either.
#if __has_include(<format>)
#include <format>
#endif

#include <tain/tain.hpp>

namespace tain {

/// What `show` gives. Like a View, it must not outlive its object.
class Shown {
 public:
  Shown(View value, const Contexts& context) noexcept : value_(value), context_(context) {}

  /// As `get_text` gives it. A value that has no text gives the error's message between `<` and `>`.
  [[nodiscard]] std::string to_string() const {
    Result<std::string> text = get_text(value_, {}, context_);
    return text ? std::move(*text) : "<" + text.error().message() + ">";
  }

 private:
  View value_;
  Contexts context_;
};

/// Every property on one line, for `std::format("{}", tain::show(player))`: `{name="Asha", health=75}`.
[[nodiscard]] inline Shown show(View value, const Contexts& context = {}) noexcept {
  return {value, context};
}

}  // namespace tain

#if __has_include(<format>)
/// It takes the fill, alignment, width and precision of a string.
template <>
struct std::formatter<tain::Shown> : std::formatter<std::string_view> {
  template <class Context>
  auto format(const tain::Shown& shown, Context& out) const {
    return std::formatter<std::string_view>::format(shown.to_string(), out);
  }
};
#endif
