// Defines Console: it finds the command that a line names, among its own and the tool's.
#pragma once

#include <tain/detail/edit/console_complete.hpp>
#include <tain/detail/edit/console_show.hpp>
#include <tain/detail/edit/exceptions.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain {
namespace detail {

inline Result<void> check_line(std::string_view text, std::size_t length) {
  if (length > Console::max_line_length) {
    return failure(ErrorCode::limit, {"the line has ", length, " bytes, and the limit is ",
                                      Console::max_line_length, "; set the value in parts"});
  }
  if (text.find_first_of("\r\n") == std::string_view::npos) return {};
  return failure(ErrorCode::bad_syntax, {excerpt(text), " is several lines; run one at a time"});
}

struct ConsoleState {
  struct Summary {
    std::string_view name;
    std::string_view usage;
    std::string_view help;
  };

  struct BuiltIn : Summary {
    Result<std::string> (*run)(CommandContext&, std::string_view);  // null for help
    void (Completer::*complete)(std::string_view);
  };

  [[nodiscard]] TAIN_DETAIL_TABLE std::span<const BuiltIn> built_ins() const noexcept {
    static constexpr BuiltIn all[] = {
        {{"get", "get OBJECT.PATH", "Prints a value."}, &run_get, &Completer::for_get},
        {{"set", "set OBJECT.PATH VALUE", "Changes a value."}, &run_set, &Completer::for_set},
        {{"call", "call OBJECT.FUNCTION [ARGUMENT...]", "Calls a function, and prints its result."},
         &run_call,
         &Completer::for_call},
        {{"list", "list [TYPE | OBJECT.PATH]",
          "Lists the objects, those of a type, or the parts of a value."},
         &run_list,
         &Completer::for_list},
        {{"describe", "describe [TYPE | OBJECT.PATH]", "Lists the types, or the members of one."},
         &run_describe,
         &Completer::for_list},
        {{"help", "help [COMMAND]", "Lists the commands, or explains one."}, nullptr, nullptr},
        {{"undo", "undo", "Takes back the last step."}, &run_undo, nullptr},
        {{"redo", "redo", "Makes again the step that was last undone."}, &run_redo, nullptr}};
    return std::span(all).first(std::size(all) - (history != nullptr ? 0 : 2));
  }

  template <class Command>
  static const Command* find_in(std::span<const Command> list, std::string_view name) noexcept {
    for (const Command& command : list) {
      if (equal_ignoring_case(command.name, name)) return &command;
    }
    return nullptr;
  }
  [[nodiscard]] const BuiltIn* find_built_in(std::string_view name) const noexcept {
    return find_in(built_ins(), name);
  }
  [[nodiscard]] const ConsoleCommand* find_own(std::string_view name) const noexcept {
    return find_in<ConsoleCommand>(commands, name);
  }

  [[nodiscard]] std::vector<Summary> summaries() const {
    std::vector<Summary> all(built_ins().begin(), built_ins().end());
    for (const ConsoleCommand& command : commands)
      all.push_back({command.name, command.usage.empty() ? command.name : command.usage, command.help});
    return all;
  }

  [[nodiscard]] std::unexpected<Error> unknown(std::string_view name) const {
    Suggestion suggestion(name);
    for (const Summary& each : summaries()) suggestion.consider(each.name);
    const std::string advice = suggestion.text();
    return failure(ErrorCode::not_found, {"there is no command ", excerpt(name),
                                          advice.empty() ? "; help lists them all" : advice});
  }

  [[nodiscard]] Result<std::string> help(std::string_view name) const {
    TextTable table;
    for (const Summary& each : summaries()) {
      if (name.empty() || equal_ignoring_case(each.name, name)) table.add(each.usage, each.help);
    }
    std::string text = table.text();
    return text.empty() ? unknown(name) : Result<std::string>(std::move(text));
  }

  [[nodiscard]] Result<std::string> run(std::string_view line) const {
    if (auto usable = check_line(trimmed(line), line.size()); !usable) return failure(usable);
    std::string_view rest = without_comment(without_mark(line));
    const std::string_view name = take_word(rest);
    rest = trimmed(rest);
    if (name.empty()) return {};
    if (const auto* const built_in = find_built_in(name)) {
      CommandContext context{{*registry, objects}, history, built_in->usage};
      return built_in->run != nullptr ? built_in->run(context, rest) : help(rest);
    }
    const ConsoleCommand* const command = find_own(name);
    if (command == nullptr) return unknown(name);
    if (command->is_verbatim)
      rest = trimmed(line.substr(static_cast<std::size_t>(name.data() - line.data()) + name.size()));
    Result<std::vector<std::string>> words = split_words(command->is_verbatim ? "" : rest);
    if (!words) return failure(words);
    // A command may add or remove commands, itself included.
    const auto function = command->run;
    return function(*words, rest);
  }

  [[nodiscard]] std::vector<std::string> complete(std::string_view line) const {
    if (!check_line(line, line.size())) return {};
    const ConsoleNames names(*registry, objects);
    Completer completer(names, line);
    std::string_view rest = line;
    const std::string_view name = take_word(rest);
    const auto [done, typed] = Completer::split_last(rest);
    const auto* const built_in = find_built_in(name);
    const ConsoleCommand* const command = find_own(name);
    if (rest.empty() || (built_in != nullptr && built_in->run == nullptr && trimmed(done).empty())) {
      for (const auto& each : summaries()) completer.offer(rest.empty() ? name : typed, each.name);
    } else if (built_in != nullptr && built_in->complete != nullptr) {
      (completer.*built_in->complete)(rest);
    } else if (command != nullptr && command->complete) {
      const std::vector<std::string> words = split_words(done).value_or(std::vector<std::string>());
      for (const std::string& word : command->complete(words)) completer.offer_word(typed, word);
    }
    return std::move(completer).lines();
  }

  const Registry* registry;
  ConsoleObjects objects;
  History* history;
  Contexts contexts;
  std::vector<ConsoleCommand> commands{};
};

}  // namespace detail

TAIN_DETAIL_ONCE Console::Console(const Registry& registry, ConsoleObjects objects, History* history,
                                  const Contexts& context)
    : state_(new detail::ConsoleState{&registry, std::move(objects), history, context}) {}
TAIN_DETAIL_ONCE Console::Console(const Console& other) : state_(new detail::ConsoleState(*other.state_)) {}
TAIN_DETAIL_ONCE Console::Console(Console&& other) noexcept
    : state_(new detail::ConsoleState(std::move(*other.state_))) {}
TAIN_DETAIL_ONCE Console::~Console() { delete state_; }

TAIN_DETAIL_ONCE Console& Console::operator=(Console other) noexcept {
  std::swap(state_, other.state_);
  return *this;
}

TAIN_DETAIL_ONCE Result<std::string> Console::run(std::string_view line) {
  const detail::ContextScope scope(state_->contexts);
  History* const history = state_->history;
  const auto depth = [history] { return history != nullptr ? detail::HistoryAccess::depth(*history) : 0; };
  const std::size_t depth_before = depth();
  bool has_returned = false;
  Result<std::string> printed = detail::catch_exceptions([&] {
    Result<std::string> returned = state_->run(line);
    has_returned = true;
    return returned;
  });
  // A command that returns may mean to leave a transaction open, for a later one to commit.
  while (!has_returned && depth() > depth_before) std::ignore = history->cancel();
  return printed;
}

TAIN_DETAIL_ONCE std::vector<std::string> Console::complete(std::string_view line) const {
  const detail::ContextScope scope(state_->contexts);
  using Lines = std::vector<std::string>;
  return detail::catch_exceptions([&]() -> Result<Lines> { return state_->complete(line); })
      .value_or(Lines());
}

TAIN_DETAIL_ONCE Result<void> Console::add(ConsoleCommand command) {
  const auto is_odd = [](char c) { return detail::is_control(c) || std::string_view(" #\"[{(").contains(c); };
  const std::string name = detail::excerpt(command.name);
  if (command.name.empty() || std::ranges::any_of(command.name, is_odd)) {
    return detail::failure(ErrorCode::bad_syntax,
                           {name, " cannot name a command; use one word without quotes, brackets or #"});
  }
  if (!command.run)
    return detail::failure(ErrorCode::unsupported, {"the command ", name, " needs a run function"});
  if (state_->find_built_in(command.name) != nullptr || state_->find_own(command.name) != nullptr)
    return detail::failure(ErrorCode::clash, {"there is already a command ", name, "; choose another name"});
  state_->commands.push_back(std::move(command));
  return {};
}

TAIN_DETAIL_ONCE void Console::remove_group(std::string_view group) {
  // The text may be a command's own.
  std::erase_if(state_->commands, [label = std::string(group)](const ConsoleCommand& command) {
    return command.group == label;
  });
}

TAIN_DETAIL_ONCE Result<const Type*> Console::find_type(std::string_view name) const {
  return detail::find_short_type(*state_->registry, name);
}

}  // namespace tain
