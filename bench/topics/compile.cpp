// What tables cost to build: compile time, stripped size and start-up code, for annotated classes
// for a macro list with an accessor for each member, and for a bare table of offsets.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/process.hpp"
#include "harness/suite.hpp"

namespace bench {
namespace {

constexpr int rounds = 3;
constexpr const char* include_folder = BENCH_SOURCE_DIR "/../include";
constexpr const char* library_headers = BENCH_LIBRARY_PREFIX "/include";
constexpr const char* tain_small = "Tain, 100 classes";
constexpr const char* tain_large = "Tain, 1,000 classes";
constexpr const char* macro_small = "macro list, 100 classes";

/// One generated program. After any step fails, it has no figures.
class Program {
 public:
  Program(std::string name, const std::string& style, int classes)
      : name_(std::move(name)), stem_(BENCH_SCRATCH_DIR "/" + style + std::to_string(classes)) {
    std::filesystem::create_directories(BENCH_SCRATCH_DIR);
    run({BENCH_SOURCE_DIR "/topics/compile/generate", style, std::to_string(classes)}, ".cpp");
  }

  void compile() {
    // A compiler that is really a link to ccache would time the cache.
    const auto usage = run({"env", "CCACHE_DISABLE=1", BENCH_COMPILER, "-std=c++26", "-freflection", "-O2",
                            "-DNDEBUG", "-DTAIN_COMPILED", "-I", include_folder, "-isystem", library_headers,
                            "-c", stem_ + ".cpp", "-o", stem_ + ".o"},
                           ".log");
    if (!usage) return;
    best_seconds_ = std::min(usage->seconds, best_seconds_.value_or(usage->seconds));
    peak_megabytes_ = usage->peak_megabytes;
  }

  /// Links and runs the program, and gives the names that its tables hold.
  std::string link_and_run(const std::vector<std::string>& libraries = {}) {
    std::vector<std::string> command{BENCH_COMPILER, "-s", stem_ + ".o", "-o", stem_};
    command.insert(command.end(), libraries.begin(), libraries.end());
    command.insert(command.end(), {BENCH_CORE_LIBRARY, "-Wl,--gc-sections"});
    run(std::move(command), ".log");
    return run({stem_}, ".out") ? read_file(stem_ + ".out") : "";
  }

  [[nodiscard]] Figure seconds() const { return figure(best_seconds_.value_or(0)); }

  [[nodiscard]] Figure megabytes() const { return figure(peak_megabytes_); }

  [[nodiscard]] Figure kilobytes() const {
    return figure(ok_ ? static_cast<double>(std::filesystem::file_size(stem_)) / 1000 : 0);
  }

  /// The object file is searched because every linked program has the C library's initialiser.
  [[nodiscard]] Figure initialiser_sections() {
    run({BENCH_READELF, "--wide", "--section-headers", stem_ + ".o"}, ".sections");
    std::ifstream sections{stem_ + ".sections"};
    int count = 0;
    for (std::string word; sections >> word;) {
      if (word.starts_with(".init_array") || word.starts_with(".ctors")) ++count;
    }
    return figure(count);
  }

 private:
  std::optional<Usage> run(std::vector<std::string> command, const char* output_suffix) {
    const auto usage = ok_ ? run_process(std::move(command), stem_ + output_suffix) : std::nullopt;
    ok_ = usage.has_value();
    return usage;
  }

  [[nodiscard]] Figure figure(double value) const {
    return {.name = name_,
            .value = ok_ ? std::optional{value} : std::nullopt,
            .why_missing = "FAILED to build or run"};
  }

  std::string name_;
  std::string stem_;
  std::optional<double> best_seconds_;
  double peak_megabytes_ = 0;
  bool ok_ = true;
};

void verify(Suite& suite, Program& tain, Program& macro) {
  const std::string names = macro.link_and_run();
  if (tain.link_and_run() != names || names.empty()) {
    suite.fail("the programs in " BENCH_SCRATCH_DIR " failed, or listed different members");
  }
}

void typed_row(Suite& suite) {
  constexpr const char* typed_name = "with for_each_property";
  Program typed{typed_name, "typed", 100};
  Program tables{"the tables alone", "tain", 100};
  for (int round = 0; round != rounds; ++round) {
    typed.compile();
    tables.compile();
  }
  verify(suite, typed, tables);
  suite.report({.id = "typed",
                .title = "CPU time to compile tables for 100 classes, and an interpolation of each",
                .unit = "s",
                .figures = {typed.seconds(), tables.seconds()},
                .targets = {at_most(typed_name, 1.5, {"the tables alone"})}});
}

/// The game of one class shows what the features cost by themselves.
void game_rows(Suite& suite) {
  Program small{"1 class", "game", 1};
  Program large{"1,000 classes", "game", 1000};
  const std::string folder = BENCH_LIBRARY_PREFIX "/lib";
  const std::vector<std::string> libraries{BENCH_GAME_LIBRARIES, "-L" + folder, "-Wl,-rpath," + folder,
                                           "-limgui"};
  small.compile();
  large.compile();
  if (small.link_and_run(libraries) != "1\n" || large.link_and_run(libraries) != "1000\n")
    suite.fail("the games in " BENCH_SCRATCH_DIR " failed, or lost an edit");
  const std::string title = " to compile a game with saving, the heap and the editor, as one file";
  suite.report({"game-time", "CPU time" + title, "s", {large.seconds(), small.seconds()}});
  suite.report({"game-memory", "peak memory" + title, "MB", {large.megabytes(), small.megabytes()}});
}

}  // namespace

void run_topic(Suite& suite) {
  if (suite.wants("game-time") || suite.wants("game-memory")) game_rows(suite);
  if (suite.wants("typed")) typed_row(suite);
  const bool timed = suite.wants("time") || suite.wants("scaling");
  if (!timed && !suite.wants("size") && !suite.wants("start-up")) return;
  const auto report = [&](const Table& table) {
    if (suite.wants(table.id)) suite.report(table);
  };

  Program tain{tain_small, "tain", 100};
  Program macro{macro_small, "macro", 100};
  Program offsets{"offsetof table, 100 classes", "offsets", 100};
  for (int round = 0; round != (timed ? rounds : 1); ++round) {
    tain.compile();
    macro.compile();
    offsets.compile();
  }
  verify(suite, offsets, macro);
  verify(suite, tain, macro);

  report({.id = "time",
          .title = "CPU time to compile tables for 100 classes of 10 members",
          .unit = "s",
          .figures = {tain.seconds(), macro.seconds(), offsets.seconds()},
          .targets = {at_most(tain_small, 1.25, {macro_small})}});
  report({.id = "size",
          .title = "stripped program with tables for 100 classes",
          .unit = "KB",
          .figures = {tain.kilobytes(), macro.kilobytes()},
          .targets = {at_most(tain_small, 1.5, {macro_small})}});
  report({.id = "start-up",
          .title = "dynamic initialisers in the object file",
          .unit = "sections",
          .figures = {tain.initialiser_sections(), macro.initialiser_sections()},
          .targets = {{.subject = tain_small, .limit = 0}}});

  if (!suite.wants("scaling")) return;
  Program large_tain{tain_large, "tain", 1000};
  Program large_macro{"macro list, 1,000 classes", "macro", 1000};
  large_tain.compile();
  large_macro.compile();
  verify(suite, large_tain, large_macro);
  report({.id = "scaling",
          .title = "CPU time to compile 100 classes, and 1,000 in one round",
          .unit = "s",
          .figures = {tain.seconds(), macro.seconds(), large_tain.seconds(), large_macro.seconds()},
          .targets = {at_most(tain_large, 12, {tain_small})}});
}

}  // namespace bench
