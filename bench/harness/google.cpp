#include "harness/google.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <memory>
#include <span>
#include <sstream>
#include <string_view>

namespace bench {
namespace {

using Run = benchmark::BenchmarkReporter::Run;

/// The library would start its reports anew for each row, so they are written from here at the end.
struct Reports {
  bool on_output = false;
  bool only_names = false;
  std::string file;
  std::string file_format = "json";
  std::vector<Run> runs;
};

Reports& reports() {
  static Reports all;
  return all;
}

class BestRounds : public benchmark::BenchmarkReporter {
 public:
  // A filter that matches nothing in one row is no error.
  BestRounds() { SetErrorStream(&unmatched_); }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    reports().runs.insert(reports().runs.end(), runs.begin(), runs.end());
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const double time = run.GetAdjustedCPUTime();
      double& best = nanoseconds.try_emplace(run.run_name.function_name, time).first->second;
      best = std::min(best, time);
    }
  }

  std::map<std::string, double> nanoseconds;

 private:
  std::ostringstream unmatched_;
};

void write_runs(benchmark::BenchmarkReporter& reporter) {
  benchmark::BenchmarkReporter::Context context;
  for (const Run& run : reports().runs)
    context.name_field_width = std::max(context.name_field_width, run.benchmark_name().size());
  reporter.ReportContext(context);
  if (!reports().runs.empty()) reporter.ReportRuns(reports().runs);
  reporter.Finalize();
}

std::unique_ptr<benchmark::BenchmarkReporter> file_reporter(std::string_view format) {
  if (format == "json") return std::make_unique<benchmark::JSONReporter>();
  if (format == "console")
    return std::make_unique<benchmark::ConsoleReporter>(benchmark::ConsoleReporter::OO_None);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  return std::make_unique<benchmark::CSVReporter>();
#pragma GCC diagnostic pop
}

}  // namespace

std::vector<std::string> take_google_flags(int argc, char** argv) {
  // Many short rounds give every contender a chance of an undisturbed one on a busy machine. A later flag
  // wins.
  static std::vector<std::string> flags{*argv, "--benchmark_enable_random_interleaving=true",
                                        "--benchmark_repetitions=25", "--benchmark_min_time=0.01s"};
  for (const std::string_view flag : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    const std::size_t equals = std::min(flag.find('='), flag.size());
    const std::string_view name = flag.substr(0, equals);
    const std::string_view value = flag.substr(std::min(equals + 1, flag.size()));
    if (name == "--benchmark_out") {
      reports().file = value;
      continue;
    }
    if (name == "--benchmark_out_format") reports().file_format = value;
    if (name == "--benchmark_list_tests") reports().only_names = value != "false";
    if (name == "--benchmark_format" || name.ends_with("_aggregates_only")) reports().on_output = true;
    flags.emplace_back(flag);
  }
  std::vector<char*> pointers;
  pointers.reserve(flags.size());
  for (std::string& flag : flags) pointers.push_back(flag.data());
  int left = static_cast<int>(pointers.size());
  benchmark::Initialize(&left, pointers.data());
  return {pointers.begin() + 1, pointers.begin() + left};
}

bool google_has_the_output() { return reports().on_output || reports().only_names; }

std::map<std::string, double> best_rounds(const std::vector<std::pair<std::string, TimedLoop>>& loops) {
  for (const auto& [name, loop] : loops)
    benchmark::RegisterBenchmark(name, loop)->Unit(benchmark::kNanosecond);
  BestRounds best;
  benchmark::RunSpecifiedBenchmarks(&best);
  benchmark::ClearRegisteredBenchmarks();
  return best.nanoseconds;
}

bool write_google_reports() {
  if (reports().on_output) write_runs(*benchmark::CreateDefaultDisplayReporter());
  if (reports().file.empty()) return true;
  std::ofstream file(reports().file);
  const auto reporter = file_reporter(reports().file_format);
  reporter->SetOutputStream(&file);
  reporter->SetErrorStream(&file);
  write_runs(*reporter);
  if (file.flush()) return true;
  std::fprintf(stderr, "could not write %s\n", reports().file.c_str());
  return false;
}

}  // namespace bench
