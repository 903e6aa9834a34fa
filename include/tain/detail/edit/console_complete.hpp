// Completes the last word of a console's line.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/edit/console_change.hpp>

namespace tain::detail {

/// Gathers whole lines. Each `typed` is a view of the end of the line.
class Completer {
 public:
  static constexpr std::size_t most_lines = 1000;

  Completer(const ConsoleNames& names, std::string_view line) noexcept : names_(names), line_(line) {}

  /// The words of `rest` that are finished, and the one that is not, which may be empty.
  static std::pair<std::string_view, std::string_view> split_last(std::string_view rest) {
    for (std::string_view left = rest;;) {
      skip_blanks(left);
      const std::string_view last = left;
      const bool is_open = last.starts_with('"') && closing_quote(last, 0) == std::string_view::npos;
      take_word(left);
      if (is_open || left.empty()) return {rest.substr(0, rest.size() - last.size()), last};
    }
  }

  void offer(std::string_view typed, std::string_view candidate) {
    // Someone who has not typed the quote that a name needs still means that name.
    const bool fits = starts_ignoring_case(candidate, typed) ||
                      (candidate.starts_with('"') && starts_ignoring_case(candidate.substr(1), typed));
    if (fits && lines_.size() < most_lines)
      lines_.push_back(join({line_.substr(0, line_.size() - typed.size()), candidate}));
  }

  void offer_word(std::string_view typed, std::string_view word) {
    std::string spelled;
    const bool is_plain =
        !typed.starts_with('"') && !word.empty() && word.find_first_of(" \t\r\n\"") == std::string_view::npos;
    is_plain ? void(spelled = word) : append_quoted(spelled, word);
    offer(typed, spelled);
  }

  /// The short name where that is enough, and the whole one once it is being typed.
  void offer_types(std::string_view typed, const Type* base = nullptr) {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const Type* type : names_.registry().types()) ++uses[short_name_of(*type)];
    for (const Type* type : names_.registry().types()) {
      if (base != nullptr && (!type->derives_from(*base) || !type->is_default_constructible())) continue;
      const std::string_view brief = short_name_of(*type);
      if (!starts_ignoring_case(brief, typed)) {
        offer(typed, type->name());
      } else if (lines_.size() < most_lines) {
        lines_.push_back(
            join({line_.substr(0, line_.size() - typed.size()), uses[brief] == 1 ? brief : type->name()}));
      }
    }
  }

  void for_get(std::string_view rest) {
    if (const auto [done, typed] = split_last(rest); trimmed(done).empty()) offer_paths(typed, false);
  }

  void for_list(std::string_view rest) {
    for_get(rest);
    if (const auto [done, typed] = split_last(rest); trimmed(done).empty()) offer_types(typed);
  }

  void for_set(std::string_view rest) {
    std::string_view value = rest;
    const std::string_view word = take_word(value, "=");
    const Result<ConsoleNames::Target> target = names_.target(word);
    if (value.empty() || !target) return for_get(rest);
    skip_equals(value);
    skip_blanks(value);
    std::ignore = with_value_at(target->object, target->path, [&](View present) {
      offer_values(value, present.type());
      return Result<void>();
    });
  }

  void for_call(std::string_view rest) {
    const std::size_t open =
        find_unquoted(rest, [&](std::size_t at, std::size_t /*depth*/) { return rest[at] == '('; });
    auto [done, typed] = split_last(rest);
    if (open < rest.size()) done = rest.substr(0, open);
    if (trimmed(done).empty()) return offer_paths(typed, true);
    const Result<Callee> callee = take_callee(names_, done);
    if (!callee) return;
    if (callee->function.empty()) {
      for (const Function& function : callee->type->functions()) offer(typed, function.name());
      return;
    }
    std::size_t position = split_words(done).value_or(std::vector<std::string>()).size();
    if (open < rest.size()) {
      const std::string_view inside = typed = rest.substr(open + 1);
      find_unquoted(inside, [&](std::size_t at, std::size_t depth) {
        if (depth == 0 && inside[at] == ',') typed = inside.substr(at + 1), ++position;
        return false;
      });
      skip_blanks(typed);
    }
    for (const Function& function : callee->type->functions()) {
      if (function.name() == callee->function && position < function.parameters().size())
        offer_values(typed, function.parameters()[position].type());
    }
  }

  /// In order, each once.
  std::vector<std::string> lines() && {
    sort_unique(lines_);
    return std::move(lines_);
  }

 private:
  /// `base` is the key of the class that they must have, or 0.
  void offer_objects(std::string_view typed, std::uint64_t base = 0) {
    for (const std::string& name : names_.all()) {
      if (base != 0 && offset_of_base(names_.find(name).type(), base) == not_a_base) continue;
      typed.starts_with('"') ? offer_word(typed, name) : offer(typed, spelled_name(name));
    }
  }

  void offer_paths(std::string_view typed, bool is_call) {
    const std::size_t last = last_step_in(typed);
    if (last == std::string_view::npos ||
        (typed.starts_with('"') && closing_quote(typed, 0) == std::string_view::npos))
      return offer_objects(typed);
    const std::string_view step = typed.substr(last);
    const auto offer_functions = [&](const Type& type, bool is_static) {
      for (const Function& function : type.functions()) {
        if (is_call && (!is_static || function.is_static())) offer(step, join({".", function.name()}));
      }
    };
    const Result<ConsoleNames::Target> target = names_.target(typed.substr(0, last));
    if (!target) {
      if (const auto type = find_short_type(names_.registry(), typed.substr(0, last)))
        offer_functions(**type, true);
      return;
    }
    std::ignore = with_value_at(target->object, target->path, [&](View value) -> Result<void> {
      const View whole = target_of(value);
      if (!whole) return {};
      offer_functions(whole.type(), false);
      Result<std::vector<std::string>> paths = list_children(whole.type(), whole.address(), {}, Trail(""));
      for (const std::string& path : paths.value_or(std::vector<std::string>())) {
        const Property* const property = whole.type().find_property(path);
        if (!is_call || property == nullptr || !is_leaf(property->type()))
          offer(step, path.starts_with('[') ? path : "." + path);
      }
      return {};
    });
  }

  void offer_values(std::string_view typed, const Type& declared) {
    const Type& type = innermost(declared);
    if (const std::size_t at = typed.rfind("$type="); at != std::string_view::npos)
      return offer_types(typed.substr(at + 6), is_object_type(type) ? &type : nullptr);
    if (is_handle(type)) offer_objects(typed, ops<ReferenceOps>(type).target);
    if (is_object_type(declared)) offer_objects(typed, raw(type).key);
    if (is_handle(type) || is_nullable(declared)) offer(typed, "null");
    if (type.kind() == Kind::boolean) offer(typed, "false"), offer(typed, "true");
    if (type.has(bitmask)) typed.remove_prefix(typed.rfind('|') + 1);
    for (const Enumerator& enumerator : type.enumerators()) offer(typed, enumerator.name());
  }

  const ConsoleNames& names_;
  std::string_view line_;
  std::vector<std::string> lines_;
};

}  // namespace tain::detail
