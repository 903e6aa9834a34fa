// A topic's command line, its printed rows and the verdict on its targets.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// One contender's result. Smaller is better.
struct Figure {
  std::string name;
  std::optional<double> value;
  std::string why_missing{};
};

/// Holds when `subject` is at most `limit` times the best of `references`, or, where there are
/// none, at most `limit` in the row's unit.
struct Target {
  std::string subject;
  double limit = 1;
  std::vector<std::string> references{};
  /// For growth: the same two on less data. Each is divided by its own before they are compared.
  std::string small_subject{};
  std::string small_reference{};
};

/// One contender's figures for little data and for much.
struct Sizes {
  std::string small;
  std::string large;
};

[[nodiscard]] Target at_most(std::string subject, double times, std::vector<std::string> references);
[[nodiscard]] Target faster(std::string subject, double times, std::string reference);
/// The subject grows by at most 1.15 times as much as the baseline does.
[[nodiscard]] Target grows_like(const Sizes& subject, const Sizes& baseline);

struct Table {
  std::string id;  ///< What a filter matches.
  std::string title;
  std::string unit;
  std::vector<Figure> figures;  ///< Ratios are printed against the first: the hand-written one, if any.
  std::vector<Target> targets{};
};

class Suite {
 public:
  /// Reads `[--check] [ROW]` and Google Benchmark's flags. `ROW` is the start of the ids to run.
  Suite(int argc, char** argv);

  [[nodiscard]] const std::string& topic() const { return topic_; }
  [[nodiscard]] bool wants(std::string_view id) const;

  /// Prints a row and judges its targets.
  void report(const Table& table);

  /// Passes over a row that has no figures. Its targets count as not measured.
  void skip(const Table& table);

  /// Records a wrong answer. It fails the run even without `--check`.
  void fail(std::string_view message);

  /// The process's exit status.
  [[nodiscard]] int finish() const;

 private:
  std::FILE* out_;
  std::string topic_;
  std::string filter_;
  bool check_ = false;
  bool reported_ = false;
  bool failed_ = false;
  bool all_met_ = true;
};

/// Measures and reports the rows that `suite` wants. Each file in topics/ defines it.
void run_topic(Suite& suite);

}  // namespace bench
