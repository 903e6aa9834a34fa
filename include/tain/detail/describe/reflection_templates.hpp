// Under reflection: reads the annotations of a member function template.
//
// Only an instance shows them. Making one from the wrong arguments can be an error in a correct class, so a
// template is left alone unless the text of its declaration shows that this takes no more than substitution.
#pragma once

#include <cstddef>
#include <meta>
#include <string_view>
#include <vector>

namespace tain::detail {

/// Passes for a number or a callback, which is what a noexcept(...) usually asks of an argument.
struct AnyArgument {
  operator int() const;  // NOLINT(google-explicit-constructor)
  AnyArgument operator()(auto&&... arguments) const;
};

/// The position of the `>` that closes the `<` at `open`, or else the end.
consteval std::size_t closing_angle(std::string_view text, std::size_t open) {
  const char* const chars = text.data();
  const std::size_t size = text.size();
  for (int depth = 0; open < size; ++open) {
    depth += chars[open] == '<' ? 1 : chars[open] == '>' ? -1 : 0;
    if (depth == 0) break;
  }
  return open;
}

/// Whether the template-id whose `<` is at `open` can be given any arguments: it is the function's own class,
/// a constraint or a standard class. Any other may be an alias for a trait that insists on its argument.
consteval bool is_harmless_id(std::string_view text, std::size_t open, std::string_view function) {
  const std::size_t close = closing_angle(text, open);
  if (close == text.size()) return false;
  if (const std::string_view after = text.substr(close + 1); after.starts_with("::"))
    return after.substr(2).starts_with(function) && after.substr(2 + function.size()).starts_with('(');
  const std::size_t start = text.find_last_of(" (<", open - 1) + 1;
  const std::string_view name = text.substr(start, open - start);
  const std::string_view before = text.substr(0, text.find_last_not_of(" (", start - 1) + 1);
  return before.ends_with("requires") || before.ends_with(" &&") || before.ends_with("||") ||
         (name.starts_with("std::") && !name.ends_with("_t"));
}

/// `text` is what follows the word `template`.
consteval bool is_safe_to_substitute(std::string_view text, std::string_view function) {
  const char* const chars = text.data();
  for (std::size_t at = 1, size = text.size(); at < size; ++at) {
    if (chars[at] == '<' && !is_harmless_id(text, at, function)) return false;
    if (chars[at - 1] != ' ' || (chars[at] != 'a' && chars[at] != 'd')) continue;
    // A deduced return type needs the body. A parameter of type auto is shown as `auto:1`.
    const std::string_view rest = text.substr(at);
    const bool is_auto = rest.starts_with("auto ") || rest.starts_with("auto&") || rest.starts_with("auto*");
    if (is_auto || rest.starts_with("decltype")) return false;
  }
  return true;
}

/// An argument for each parameter in `head`, so that no default argument is needed.
consteval std::vector<std::meta::info> arguments_for(std::string_view head, std::meta::info type) {
  std::vector<std::meta::info> arguments;
  while (!head.empty()) {
    arguments.push_back(head.starts_with("class")  ? type
                        : head.starts_with("bool") ? std::meta::reflect_constant(true)
                                                   : std::meta::reflect_constant(1));
    const std::size_t comma = head.find(", ");
    head.remove_prefix(comma == std::string_view::npos ? head.size() : comma + 2);
  }
  return arguments;
}

/// None where no instance can safely be made.
consteval std::vector<std::meta::info> annotations_of_instance(std::meta::info function) {
  std::string_view text = display_string_of(function);
  text.remove_prefix(std::string_view("template").size());
  if (text.ends_with(']')) text = text.substr(0, text.rfind(" [with "));
  if (!is_safe_to_substitute(text, identifier_of(function))) return {};
  const std::string_view head = text.substr(1, closing_angle(text, 0) - 1);
  // The later ones are for constraints.
  for (const std::meta::info type : {^^AnyArgument, ^^int, ^^float, parent_of(function)}) {
    const std::vector<std::meta::info> arguments = arguments_for(head, type);
    if (can_substitute(function, arguments)) return annotations_of(substitute(function, arguments));
  }
  return {};
}

}  // namespace tain::detail
