// A topic's command line, its printed rows and the verdict on its targets.
#pragma once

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
};

[[nodiscard]] Target at_most(std::string subject, double times, std::vector<std::string> references);
[[nodiscard]] Target faster(std::string subject, double times, std::string reference);

struct Table {
  std::string id;  ///< What a filter matches.
  std::string title;
  std::string unit;
  std::vector<Figure> figures;  ///< Ratios are printed against the first.
  std::vector<Target> targets{};
};

class Suite {
 public:
  /// Reads `[--check] [ROW]`, where `ROW` is the start of the ids to run.
  Suite(int argc, char** argv);

  [[nodiscard]] bool wants(std::string_view id) const;

  /// Prints a row and judges its targets.
  void report(const Table& table);

  /// Records a wrong answer. It fails the run even without `--check`.
  void fail(std::string_view message);

  /// The process's exit status.
  [[nodiscard]] int finish() const;

 private:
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
