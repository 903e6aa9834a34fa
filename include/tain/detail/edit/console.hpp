// A command line for reading and changing objects, with no dependence on how it is shown.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/edit/console_complete.hpp>
#include <tain/detail/edit/console_show.hpp>
#include <tain/detail/value/quoting.hpp>

namespace tain {

/// A command of your own. Only `name` and `run` are needed.
struct ConsoleCommand {
  // NOLINTBEGIN(readability-redundant-member-init): a designated initializer may then leave them out
  /// The first word of the line.
  std::string name{};
  /// As in `spawn TYPE [NAME]`.
  std::string usage{};
  /// One line on what it does.
  std::string help{};
  /// `words` are those after the name, without their quotes. `rest_of_line` is the same text as it was typed,
  /// without a comment.
  std::function<Result<std::string>(std::span<const std::string> words, std::string_view rest_of_line)> run{};
  /// Given the finished words after the name, all that the next could be. The console picks those that fit.
  std::function<std::vector<std::string>(std::span<const std::string> words_so_far)> complete{};
  /// A label for `Console::remove_group`, such as a module's name.
  std::string group{};
  /// For text in another language, such as a script: `rest_of_line` keeps its #, and there are no `words`.
  bool is_verbatim = false;
  // NOLINTEND(readability-redundant-member-init)
};

/// Runs lines such as `set probe.health 61`. It has get, set, call, list, describe and help.
class Console {
 public:
  /// In bytes. A longer line is an error.
  static constexpr std::size_t max_line_length = 65536;

  /// The registry and the history must outlive it. With a history there are undo and redo too, and each set
  /// or call is one step.
  Console(const Registry& registry, ConsoleObjects objects, History* history = nullptr)
      : registry_(&registry), objects_(std::move(objects)), history_(history) {}

  /// What the command prints, with no line break at the end. A blank line or a comment gives an empty string.
  Result<std::string> run(std::string_view line) {
    if (auto usable = check(detail::trimmed(line), line.size()); !usable) return detail::failure(usable);
    std::string_view rest = detail::without_comment(detail::without_mark(line));
    const std::string_view name = detail::take_word(rest);
    rest = detail::trimmed(rest);
    if (name.empty()) return {};
    if (const BuiltIn* const built_in = find_built_in(name)) {
      detail::CommandContext context{{*registry_, objects_}, history_, built_in->usage};
      return built_in->run != nullptr ? built_in->run(context, rest) : help(rest);
    }
    const ConsoleCommand* const command = find_own(name);
    if (command == nullptr) return unknown(name);
    if (command->is_verbatim)
      rest = detail::trimmed(line.substr(static_cast<std::size_t>(name.data() - line.data()) + name.size()));
    Result<std::vector<std::string>> words = detail::split_words(command->is_verbatim ? "" : rest);
    if (!words) return detail::failure(words);
    // A command may add or remove commands, itself included.
    const auto function = command->run;
    return function(*words, rest);
  }

  /// The whole lines that `line` could become by finishing its last word: sorted, and at most 1,000.
  [[nodiscard]] std::vector<std::string> complete(std::string_view line) const {
    if (!check(line, line.size())) return {};
    const detail::ConsoleNames names(*registry_, objects_);
    detail::Completer completer(names, line);
    std::string_view rest = line;
    const std::string_view name = detail::take_word(rest);
    const auto [done, typed] = detail::Completer::split_last(rest);
    const BuiltIn* const built_in = find_built_in(name);
    const ConsoleCommand* const command = find_own(name);
    if (rest.empty() || (built_in != nullptr && built_in->run == nullptr && detail::trimmed(done).empty())) {
      for (const Summary& each : summaries()) completer.offer(rest.empty() ? name : typed, each.name);
    } else if (built_in != nullptr && built_in->complete != nullptr) {
      (completer.*built_in->complete)(rest);
    } else if (command != nullptr && command->complete) {
      const std::vector<std::string> words = detail::split_words(done).value_or(std::vector<std::string>());
      for (const std::string& word : command->complete(words)) completer.offer_word(typed, word);
    }
    return std::move(completer).lines();
  }

  /// It is refused if the name is taken, in any letter case, or is not one word.
  Result<void> add(ConsoleCommand command) {
    const auto is_odd = [](char c) {
      return detail::is_control(c) || std::string_view(" #\"[{(").contains(c);
    };
    const std::string name = detail::excerpt(command.name);
    if (command.name.empty() || std::ranges::any_of(command.name, is_odd)) {
      return detail::failure(ErrorCode::bad_syntax,
                             {name, " cannot name a command; use one word without quotes, brackets or #"});
    }
    if (!command.run)
      return detail::failure(ErrorCode::unsupported, {"the command ", name, " needs a run function"});
    if (find_built_in(command.name) != nullptr || find_own(command.name) != nullptr)
      return detail::failure(ErrorCode::clash,
                             {"there is already a command ", name, "; choose another name"});
    commands_.push_back(std::move(command));
    return {};
  }

  /// Takes out the commands that were added with this group.
  void remove_group(std::string_view group) {
    // The text may be a command's own.
    std::erase_if(commands_, [label = std::string(group)](const ConsoleCommand& command) {
      return command.group == label;
    });
  }

  /// The registry's type of this name. Namespaces may be left out, and letters be in another case, as long as
  /// only one type fits.
  [[nodiscard]] Result<const Type*> find_type(std::string_view name) const {
    return detail::find_short_type(*registry_, name);
  }

 private:
  struct Summary {
    std::string_view name;
    std::string_view usage;
    std::string_view help;
  };

  struct BuiltIn : Summary {
    Result<std::string> (*run)(detail::CommandContext&, std::string_view);  // null for help
    void (detail::Completer::*complete)(std::string_view);
  };

  [[nodiscard]] TAIN_DETAIL_TABLE std::span<const BuiltIn> built_ins() const noexcept {
    using detail::Completer;
    static constexpr BuiltIn all[] = {
        {{"get", "get OBJECT.PATH", "Prints a value."}, &detail::run_get, &Completer::for_get},
        {{"set", "set OBJECT.PATH VALUE", "Changes a value."}, &detail::run_set, &Completer::for_set},
        {{"call", "call OBJECT.FUNCTION [ARGUMENT...]", "Calls a function, and prints its result."},
         &detail::run_call,
         &Completer::for_call},
        {{"list", "list [TYPE | OBJECT.PATH]",
          "Lists the objects, those of a type, or the parts of a value."},
         &detail::run_list,
         &Completer::for_list},
        {{"describe", "describe [TYPE | OBJECT.PATH]", "Lists the types, or the members of one."},
         &detail::run_describe,
         &Completer::for_list},
        {{"help", "help [COMMAND]", "Lists the commands, or explains one."}, nullptr, nullptr},
        {{"undo", "undo", "Takes back the last step."}, &detail::run_undo, nullptr},
        {{"redo", "redo", "Makes again the step that was last undone."}, &detail::run_redo, nullptr}};
    return std::span(all).first(std::size(all) - (history_ != nullptr ? 0 : 2));
  }

  static Result<void> check(std::string_view text, std::size_t length) {
    if (length > max_line_length) {
      return detail::failure(ErrorCode::limit, {"the line has ", length, " bytes, and the limit is ",
                                                max_line_length, "; set the value in parts"});
    }
    if (text.find_first_of("\r\n") == std::string_view::npos) return {};
    return detail::failure(ErrorCode::bad_syntax,
                           {detail::excerpt(text), " is several lines; run one at a time"});
  }

  template <class Command>
  static const Command* find_in(std::span<const Command> commands, std::string_view name) noexcept {
    for (const Command& command : commands) {
      if (detail::equal_ignoring_case(command.name, name)) return &command;
    }
    return nullptr;
  }
  [[nodiscard]] const BuiltIn* find_built_in(std::string_view name) const noexcept {
    return find_in(built_ins(), name);
  }
  [[nodiscard]] const ConsoleCommand* find_own(std::string_view name) const noexcept {
    return find_in<ConsoleCommand>(commands_, name);
  }

  [[nodiscard]] std::vector<Summary> summaries() const {
    std::vector<Summary> all(built_ins().begin(), built_ins().end());
    for (const ConsoleCommand& command : commands_)
      all.push_back({command.name, command.usage.empty() ? command.name : command.usage, command.help});
    return all;
  }

  [[nodiscard]] std::unexpected<Error> unknown(std::string_view name) const {
    detail::Suggestion suggestion(name);
    for (const Summary& each : summaries()) suggestion.consider(each.name);
    const std::string advice = suggestion.text();
    return detail::failure(ErrorCode::not_found, {"there is no command ", detail::excerpt(name),
                                                  advice.empty() ? "; help lists them all" : advice});
  }

  [[nodiscard]] Result<std::string> help(std::string_view name) const {
    detail::TextTable table;
    for (const Summary& each : summaries()) {
      if (name.empty() || detail::equal_ignoring_case(each.name, name)) table.add(each.usage, each.help);
    }
    std::string text = table.text();
    return text.empty() ? unknown(name) : Result<std::string>(std::move(text));
  }

  const Registry* registry_;
  ConsoleObjects objects_;
  History* history_;
  std::vector<ConsoleCommand> commands_;
};

}  // namespace tain
