// What Tain costs a CMake project: its first build, its rebuilds, and the size of its program.

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "harness/process.hpp"
#include "harness/suite.hpp"

namespace bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* floor_name = "the floor";
constexpr const char* mean_floor_name = "the floor meanwhile";
constexpr int rounds = 3;

/// A new build tree of the generated project. It builds with no compiler cache.
class BuildTree {
 public:
  BuildTree(Suite& suite, const std::string& type) : suite_(suite), folder_(BENCH_SCRATCH_DIR "/" + type) {
    fs::remove_all(folder_);
    fs::create_directories(folder_);
    run({BENCH_SOURCE_DIR "/topics/project/generate", sources()});
    configuring_ =
        run({BENCH_CMAKE, "-S", sources(), "-B", folder_, "-DCMAKE_BUILD_TYPE=" + type,
             std::string("-DCMAKE_CXX_COMPILER=") + BENCH_COMPILER,
             "-DCMAKE_CXX_COMPILER_LAUNCHER=", std::string("-DTAIN_SOURCE_DIR=") + BENCH_SOURCE_DIR + "/.."});
  }

  [[nodiscard]] double configuring() const { return configuring_; }

  /// In CPU seconds, as are the others.
  double build(const std::string& target, unsigned jobs = std::max(1U, std::thread::hardware_concurrency())) {
    return run({"env", "CCACHE_DISABLE=1", BENCH_CMAKE, "--build", folder_, "--parallel",
                std::to_string(jobs), "--target", target});
  }

  double rebuild(const std::string& target, const std::string& touched) {
    fs::last_write_time(fs::path(sources()) / touched, fs::file_time_type::clock::now());
    return build(target);
  }

  void expect_output(const std::string& program, const std::string& expected) {
    run({folder_ + "/" + program});
    if (read_file(log()) != expected + "\n") suite_.fail(program + " did not print " + expected);
  }

  double stripped_kilobytes(const std::string& program) {
    const std::string stripped = folder_ + "/" + program + ".stripped";
    run({BENCH_STRIP, "-o", stripped, folder_ + "/" + program});
    return ok_ ? static_cast<double>(fs::file_size(stripped)) / 1000 : 0;
  }

  /// After any step has failed, there are no figures.
  [[nodiscard]] Figure figure(std::string name, double value) const {
    return {std::move(name), ok_ ? std::optional{value} : std::nullopt, "FAILED to build or run"};
  }

 private:
  [[nodiscard]] std::string sources() const { return folder_ + "/sources"; }
  [[nodiscard]] std::string log() const { return folder_ + ".log"; }

  double run(std::vector<std::string> command) {
    const auto usage = ok_ ? run_process(std::move(command), log()) : std::nullopt;
    if (ok_ && !usage) suite_.fail("a step failed: see " + log());
    ok_ = usage.has_value();
    return ok_ ? usage->seconds : 0;
  }

  Suite& suite_;
  std::string folder_;
  double configuring_ = 0;
  bool ok_ = true;
};

void one_class_rows(Suite& suite, BuildTree& tree, const std::string& id, const std::string& type) {
  // The first build is long and is made once, so it is compared with the floor's mean over the same minutes.
  double first = tree.configuring();
  double floor = tree.build("floor");
  double floors = floor;
  const char* const steps[] = {"tain_tain", "tain_json", "tain_binary", "one_class"};
  for (const char* step : steps) {
    first += tree.build(step, 1);
    floors += tree.rebuild("floor", "floor.cpp");
  }
  const double mean_floor = floors / (std::size(steps) + 1);
  tree.expect_output("one_class", "75");
  double again = first;
  for (int round = 0; round != rounds; ++round) {
    again = std::min(again, tree.rebuild("one_class", "one_class.cpp"));
    floor = std::min(floor, tree.rebuild("floor", "floor.cpp"));
  }
  suite.report(
      {id + "-one-class",
       "CPU time for one class with JSON, binary, the heap and a History, in " + type,
       "s",
       {tree.figure(floor_name, floor), tree.figure("rebuild and link", again),
        tree.figure(mean_floor_name, mean_floor), tree.figure("first build", first)},
       {at_most("rebuild and link", 2, {floor_name}), at_most("first build", 60, {mean_floor_name})}});
}

void game_row(Suite& suite, BuildTree& tree, const std::string& id, const std::string& layout) {
  // Touching the header rebuilds every file of a game, so only the libraries need building first.
  for (const char* target : {"json_only", "macro_json"}) tree.build(target);
  std::map<std::string, double> best;
  for (const char* style : {"_macro", "_tain", "_tain", "_macro"}) {
    const double seconds = tree.rebuild(layout + style, layout + style + "/common.hpp");
    best[style] = best.contains(style) ? std::min(best[style], seconds) : seconds;
    // Each of 150 objects earns 1, and 2 more after it was loaded.
    tree.expect_output(layout + style, "450");
  }
  suite.report({id,
                "CPU time to rebuild a game of 30 files and 150 classes after touching its header",
                "s",
                {tree.figure("macro list", best["_macro"]), tree.figure("Tain", best["_tain"])},
                {at_most("Tain", 1.5, {"macro list"})}});
}

void size_row(Suite& suite, BuildTree& tree, const std::string& id) {
  tree.build("json_only");
  tree.expect_output("json_only", R"({"name":"Asha","health":100,"speed":1.5})");
  suite.report({id,
                "stripped program that saves one class as JSON",
                "KB",
                {tree.figure("Tain", tree.stripped_kilobytes("json_only"))},
                {{.subject = "Tain", .limit = 250}}});
}

}  // namespace

void run_topic(Suite& suite) {
  const std::pair<std::string, std::string> builds[] = {
      {"debug", "Debug"}, {"optimised", "RelWithDebInfo"}, {"release", "Release"}};
  for (const auto& [id, type] : builds) {
    std::optional<BuildTree> tree;
    const auto wants = [&](const std::string& row) {
      if (suite.wants(row) && !tree) tree.emplace(suite, type);
      return suite.wants(row);
    };
    if (type != "Release") {
      if (wants(id + "-one-class")) one_class_rows(suite, *tree, id, type);
      for (const char* layout : {"spread", "shared"}) {
        const std::string row = id + "-game-" + layout;
        if (wants(row)) game_row(suite, *tree, row, layout);
      }
    }
    if (type != "Debug" && wants(id + "-size")) size_row(suite, *tree, id + "-size");
  }
}

}  // namespace bench
