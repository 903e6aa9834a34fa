// The console's commands beyond those that it has built in.

#include <algorithm>
#include <charconv>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "problems.hpp"
#include "session.hpp"

namespace editor {
namespace {

using Words = std::span<const std::string>;
using Names = std::vector<std::string>;

constexpr std::size_t most_ticks = 1'000'000;

Names short_names(const std::vector<const tain::Type*>& types) {
  Names names;
  for (const tain::Type* type : types) names.push_back(short_name(*type));
  return names;
}

std::string second(Words words) { return words.size() > 1 ? words[1] : std::string(); }

std::optional<std::size_t> number_in(const std::string& word) {
  std::size_t number = 0;
  const char* const end = word.data() + word.size();
  const auto parsed = std::from_chars(word.data(), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

/// `usage` is the command's name, and a word for each argument, in brackets if it may be left out. `choices`
/// has what the next word may be.
void add_command(tain::Console& console, const std::string& usage, std::string help,
                 std::function<Outcome(Words)> run, std::function<Names(Words)> choices = {}) {
  const auto most = static_cast<std::size_t>(std::ranges::count(usage, ' '));
  const std::size_t least = most - static_cast<std::size_t>(std::ranges::count(usage, '['));
  const auto checked = [=, run = std::move(run)](Words words, std::string_view line) -> Outcome {
    if (words.size() >= least && words.size() <= most) return run(words);
    // A file's name may have blanks without quotes.
    if (usage.ends_with(" FILE") && !words.empty() && !line.contains('"'))
      return run(Names{std::string(line)});
    return refusal(tain::ErrorCode::bad_syntax, "usage: " + usage);
  };
  std::ignore = console.add(
      {usage.substr(0, usage.find(' ')), usage, std::move(help), checked, std::move(choices), {}});
}

/// For a command whose first word names an object. `second_choices` has what the second may be.
void add_object_command(Session& session, tain::Console& console, const std::string& usage, std::string help,
                        std::function<Outcome(Object, Words)> run,
                        std::function<Names(Object)> second_choices = {}) {
  const auto find_and_run = [&session, run = std::move(run)](Words words) -> Outcome {
    if (const Object found = session.stage().find(words[0])) return run(found, words);
    return refusal(tain::ErrorCode::not_found,
                   "there is no object called \"" + words[0] + "\"; `list` shows them");
  };
  const auto choices = [&session, second_choices = std::move(second_choices)](Words words) {
    Names names;
    if (words.empty()) {
      for (const Object entity : session.stage().entities()) names.push_back(name_of(*entity));
    } else if (const Object first = session.stage().find(words[0]);
               first && words.size() == 1 && second_choices) {
      names = second_choices(first);
    }
    return names;
  };
  add_command(console, usage, std::move(help), find_and_run, choices);
}

Outcome run_tick(Session& session, Words words) {
  const std::optional<std::size_t> count = words.empty() ? 1 : number_in(words[0]);
  if (!count || *count > most_ticks)
    return refusal(tain::ErrorCode::out_of_range,
                   "\"" + words[0] + "\" is not a number of ticks from 0 to " + std::to_string(most_ticks));
  // A script may mean to let the level settle, and save that. In the window it would be a slip with no undo.
  return session.has_window ? session.step(*count) : session.tick(*count);
}

Outcome run_problems(Stage& stage, Words words) {
  const std::vector<Problem> problems = find_problems(stage);
  if (!words.empty()) {
    const std::size_t number = number_in(words[0]).value_or(0);
    if (number == 0 || number > problems.size())
      return refusal(tain::ErrorCode::not_found,
                     "there is no problem " + words[0] + "; `problems` lists them");
    stage.selection = {problems[number - 1].object};
    return "";
  }
  std::string lines;
  for (std::size_t i = 0; i < problems.size(); ++i) {
    const Problem& problem = problems[i];
    lines +=
        std::to_string(i + 1) + " " + problem.kind + " at " + problem.place() + ": " + problem.detail + "\n";
  }
  return problems.empty() ? "no problems" : lines;
}

Outcome run_status(Session& session) {
  std::string line = session.document_name() + (session.document().is_unsaved() ? "*" : "");
  if (session.is_document_outdated()) line += ", changed on disk";
  if (session.is_playing()) line += ", playing";
  session.stage().trim_selection();
  for (const Object selected : session.stage().selection) line += ", " + name_of(*selected) + " selected";
  return line;
}

void add_editing_commands(Session& session, tain::Console& console) {
  add_command(
      console, "spawn TYPE [NAME]", "Adds an entity to the level.",
      [&](Words words) {
        const tain::Result<const tain::Type*> type = console.find_type(words[0]);
        return type ? session.spawn(**type, second(words)) : passed_on(type);
      },
      [&](Words words) {
        return words.empty() ? short_names(session.classes_for(session.stage().level(), "add")) : Names();
      });
  add_object_command(session, console, "delete NAME", "Deletes an entity.",
                     [&](Object entity, Words /*words*/) { return session.destroy({&entity, 1}); });
  add_object_command(
      session, console, "attach NAME TYPE", "Gives an entity a component.",
      [&](Object entity, Words words) {
        const tain::Result<const tain::Type*> type = console.find_type(words[1]);
        return type ? session.attach({&entity, 1}, **type) : passed_on(type);
      },
      [&](Object entity) { return short_names(session.classes_for(entity, "attach")); });
  add_object_command(session, console, "select NAME", "Selects an object.",
                     [&](Object object, Words /*words*/) {
                       session.stage().selection = {object};
                       return "";
                     });
  add_command(console, "problems [NUMBER]",
              "Lists lost overrides, dangling references and missing prefabs, or selects the object of one.",
              [&](Words words) { return run_problems(session.stage(), words); });
}

void add_prefab_commands(Session& session, tain::Console& console) {
  const auto prefabs = [&](Words words) { return words.empty() ? session.prefab_names() : Names(); };
  add_command(
      console, "place PREFAB [NAME]", "Adds an instance of a prefab.",
      [&](Words words) { return session.place(words[0], second(words)); }, prefabs);
  add_object_command(session, console, "prefab NAME PREFAB",
                     "Saves an entity as a prefab, or applies an instance to its own.",
                     [&](Object entity, Words words) { return session.save_prefab(entity, words[1]); });
  add_object_command(session, console, "revert NAME [PATH]", "Drops an instance's overrides.",
                     [&](Object entity, Words words) { return session.revert(entity, second(words)); });
  add_object_command(session, console, "unpack NAME", "Makes an ordinary entity of an instance.",
                     [&](Object entity, Words /*words*/) { return session.unpack(entity); });
  add_command(
      console, "open PREFAB", "Shows a prefab in place of the level.",
      [&](Words words) { return session.open_prefab(words[0]); }, prefabs);
  add_command(
      console, "close save|discard", "Closes the prefab, and brings the level back.",
      [&](Words words) -> Outcome {
        const std::string way = lower_case(words[0]);
        if (way == "save" || way == "discard") return session.close_prefab(way == "save");
        return refusal(tain::ErrorCode::bad_syntax, "write `close save` or `close discard`");
      },
      [](Words words) { return words.empty() ? Names{"save", "discard"} : Names(); });
}

void add_game_commands(Session& session, tain::Console& console) {
  add_command(console, "play", "Plays a copy of the level.", [&](Words /*none*/) { return session.play(); });
  add_command(console, "tick [COUNT]", "Runs the game for sixtieths of a second.",
              [&](Words words) { return run_tick(session, words); });
  add_command(console, "stop", "Drops the copy, and brings the level back.",
              [&](Words /*none*/) { return session.stop(); });
  std::ignore = console.add(
      {.name = "lua",
       .usage = "lua CODE",
       .help = "Runs a line of Lua, in which find(\"name\") gives an object.",
       .run = [&](Words /*words*/, std::string_view code) { return session.scripting.run_line(code); },
       .is_verbatim = true});
  add_command(console, "run FILE", "Runs a Lua file.",
              [&](Words words) { return session.scripting.run_file(words[0]); });
  add_command(console, "definitions FILE", "Writes the game's types for the Lua Language Server.",
              [&](Words words) { return session.scripting.write_definitions(words[0]); });
  add_command(console, "gc", "Collects garbage.", [&](Words /*none*/) { return session.collect(); });
  add_command(console, "reload", "Loads the game's library again, and moves every object over.",
              [&](Words /*none*/) { return session.reload(); });
}

void add_file_commands(Session& session, tain::Console& console) {
  add_command(console, "save FILE", "Saves the level: as binary if FILE ends in .bin, otherwise as JSON.",
              [&](Words words) { return session.save(words[0]); });
  add_command(console, "load FILE", "Replaces the level.",
              [&](Words words) { return session.load(words[0]); });
  std::ignore = console.add({.name = "force",
                             .usage = "force COMMAND",
                             .help = "Runs a command even if it overwrites a file that has changed on disk.",
                             .run = [&](Words /*words*/, std::string_view line) -> Outcome {
                               return line.empty()
                                          ? refusal(tain::ErrorCode::bad_syntax, "usage: force COMMAND")
                                          : session.run_forced(line);
                             },
                             .is_verbatim = true});
  add_command(console, "status", "Says what is open, with a * if it is unsaved, and what is selected.",
              [&](Words /*none*/) { return run_status(session); });
  add_command(console, "quit", "Ends the editor.", [&](Words /*none*/) { return session.quit(); });
}

}  // namespace

void add_commands(Session& session, tain::Console& console) {
  add_editing_commands(session, console);
  add_prefab_commands(session, console);
  add_game_commands(session, console);
  add_file_commands(session, console);
}

}  // namespace editor
