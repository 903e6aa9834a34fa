// An editor for a game that it was never compiled with.

#include <unistd.h>

#include <iostream>
#include <span>
#include <string>
#include <string_view>

#include "session.hpp"
#include "window.hpp"

namespace {

constexpr std::string_view usage = R"(usage: arena [--headless] [--game LIBRARY] [--content FOLDER] [SCENE]

  --headless  reads console lines from standard input, and opens no window; `help` lists them
  --game      the game's library; the editor reloads it when it changes
  --content   holds arena.json, the scene that opens by default, prefabs/ and scripts/
)";

void print(const editor::Outcome& outcome) {
  if (!outcome) {
    std::cerr << "error: " << outcome.error().message() << '\n';
  } else if (!outcome->empty()) {
    std::cout << *outcome << (outcome->ends_with('\n') ? "" : "\n") << std::flush;
  }
}

void read_lines(editor::Session& session) {
  const bool prompts = isatty(STDIN_FILENO) != 0;
  for (std::string line; !session.has_quit();) {
    std::cout << (prompts ? "> " : "") << std::flush;
    if (!std::getline(std::cin, line)) return;
    session.scripting.start_clock();
    for (const editor::Outcome& news : session.poll_files()) print(news);
    print(session.stage().console.run(line));
  }
}

}  // namespace

int main(int count, char** given) {  // NOLINT(bugprone-exception-escape)
  bool is_headless = false;
  std::filesystem::path game = ARENA_GAME;
  std::filesystem::path content = ARENA_CONTENT;
  std::filesystem::path scene;
  const std::span<char*> arguments(given, static_cast<std::size_t>(count));
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    if (argument == "--headless") {
      is_headless = true;
    } else if ((argument == "--game" || argument == "--content") && i + 1 < arguments.size()) {
      (argument == "--game" ? game : content) = arguments[++i];
    } else if (!argument.starts_with('-') && scene.empty()) {
      scene = argument;
    } else {
      const bool asked = argument == "--help" || argument == "-h";
      (asked ? std::cout : std::cerr) << usage;
      return asked ? 0 : 2;
    }
  }

  const auto session = editor::Session::start(game, content);
  const editor::Outcome opened = session ? (*session)->load(scene.empty() ? content / "arena.json" : scene)
                                         : std::unexpected(session.error());
  if (!opened || is_headless) print(opened);
  if (!opened) return 1;
  (*session)->scripting.say = [](std::string_view line) { std::cout << line << '\n' << std::flush; };
  if (const auto script = content / "scripts" / "behaviours.lua"; std::filesystem::exists(script))
    print((*session)->scripting.run_file(script));
  if (is_headless) {
    read_lines(**session);
    return 0;
  }
#ifdef ARENA_HAS_WINDOW
  const editor::Outcome closed = editor::run_window(**session, *opened);
#else
  const editor::Outcome closed =
      editor::refusal(tain::ErrorCode::unsupported,
                      "this build has no window, which needs Dear ImGui and GLFW; use --headless");
#endif
  print(closed);
  return closed ? 0 : 1;
}
