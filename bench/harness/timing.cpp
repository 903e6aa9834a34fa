#include "harness/timing.hpp"

#include <benchmark/benchmark.h>

#include <utility>

#include "harness/google.hpp"

namespace bench {
namespace {

bool answers_correctly(const Row& row, const Contender& contender) {
  if (row.reset) row.reset();
  if (contender.tidy) contender.tidy();
  Checksum sum = contender.pass();
  if (contender.digest) sum += contender.digest();
  return sum == row.expected;
}

TimedLoop loop_of(const Contender& contender) {
  return [&contender](benchmark::State& state) {
    while (state.KeepRunning()) {
      if (contender.tidy) {
        state.PauseTiming();
        contender.tidy();
        state.ResumeTiming();
      }
      benchmark::DoNotOptimize(contender.pass());
    }
  };
}

}  // namespace

void race(Suite& suite, const Row& row) {
  if (!suite.wants(row.id)) return;

  const std::string prefix = suite.topic() + "/" + row.id + "/";
  Table table{.id = row.id, .title = row.title, .unit = "ns", .figures{}, .targets = row.targets};
  std::vector<std::pair<std::string, TimedLoop>> loops;
  for (const Contender& contender : row.contenders) {
    Figure& figure = table.figures.emplace_back(contender.name, std::nullopt, "not chosen");
    if (!contender.pass) {
      figure.why_missing = "skipped: not installed";
    } else if (answers_correctly(row, contender)) {
      loops.emplace_back(prefix + contender.name, loop_of(contender));
    } else {
      figure.why_missing = "WRONG RESULT";
      suite.fail(row.id + ": " + contender.name + " gave a wrong checksum");
    }
  }

  const auto best = best_rounds(loops);
  for (Figure& figure : table.figures) {
    if (const auto found = best.find(prefix + figure.name); found != best.end())
      figure.value = found->second / static_cast<double>(row.operations);
  }
  best.empty() ? suite.skip(table) : suite.report(table);
}

}  // namespace bench
