// A whole value on one line: `4.5`, `"a b"`, `[1, 2]`, `{x=1, y=2}`, `null`. Parses it to a Tree and back.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <tain/detail/value/budget.hpp>
#include <tain/detail/value/number_text.hpp>
#include <tain/detail/value/parts.hpp>
#include <tain/detail/value/quoting.hpp>
#include <tain/saving.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

/// The default limit of nesting for saving and loading.
inline constexpr std::size_t usual_depth = SaveOptions{}.max_depth;

/// A number by JSON's grammar.
constexpr bool is_number_token(std::string_view text) noexcept {
  const auto digits = [&] {
    std::size_t count = 0;
    while (count < text.size() && is_digit(text[count])) ++count;
    text.remove_prefix(count);
    return count;
  };
  const auto take = [&](std::string_view any) {
    const bool found = !text.empty() && any.contains(text.front());
    if (found) text.remove_prefix(1);
    return found;
  };
  take("-");
  if (!take("0") && digits() == 0) return false;
  if (take(".") && digits() == 0) return false;
  if (take("eE") && (take("+-"), digits() == 0)) return false;
  return text.empty();
}

/// JSON has only strings for NaN and the infinities. `printed` is one of them, as a number prints.
constexpr std::string_view json_word_for(std::string_view printed) noexcept {
  return printed == "inf" ? "Infinity" : printed == "-inf" ? "-Infinity" : "NaN";
}

/// What a word without quotes looks like.
constexpr TreeKind kind_of_word(std::string_view word) noexcept {
  if (is_number_token(word)) return TreeKind::number;
  if (equal_ignoring_case(word, "true") || equal_ignoring_case(word, "false")) return TreeKind::boolean;
  return equal_ignoring_case(word, "null") ? TreeKind::null : TreeKind::string;
}

void make_bare(Node& node, std::string_view word);

TAIN_DETAIL_COLD inline std::unexpected<Error> too_deep(std::size_t limit) {
  return failure(ErrorCode::limit, {"values are nested deeper than the limit of ", limit, " levels"});
}

class LiteralParser {
 public:
  /// `input` is the text that positions count from, or null.
  LiteralParser(std::string_view text, std::size_t max_depth, Budget& budget,
                const char* input = nullptr) noexcept
      : rest_(text), max_depth_(max_depth), budget_(budget), input_(input) {}

  /// Reads one value that has `depth` lists and objects around it.
  Result<void> take(Node& node, std::size_t depth = 0);

  /// What follows the values read so far.
  [[nodiscard]] std::string_view rest() const noexcept { return trimmed(rest_); }

 private:
  std::string_view take_until(std::string_view ends) noexcept;

  [[nodiscard]] std::unexpected<Error> expected(std::string_view what) const;

  Result<void> take_key(std::string& key);

  Result<void> take_items(Node& node, TreeKind kind, char close, std::size_t depth);

  std::string_view rest_;
  std::size_t max_depth_;
  Budget& budget_;
  const char* input_;
};

Result<Tree> parse_literal(std::string_view text, std::size_t max_depth = usual_depth);

void append_literal(std::string& out, const Tree& tree);

/// The number of lists and objects around its deepest value.
std::size_t depth_of(const Tree& tree) noexcept;

}  // namespace tain::detail
