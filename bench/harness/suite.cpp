#include "harness/suite.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "harness/google.hpp"

namespace bench {
namespace {

const Figure* measured(const Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.figures, name, &Figure::name);
  return found != table.figures.end() && found->value ? &*found : nullptr;
}

// Null if any is missing: the missing one might have been the best.
const Figure* best_of(const Table& table, const std::vector<std::string>& names) {
  const Figure* best = nullptr;
  for (const std::string& name : names) {
    const Figure* figure = measured(table, name);
    if (figure == nullptr) return nullptr;
    if (best == nullptr || figure->value < best->value) best = figure;
  }
  return best;
}

double ratio(const Figure& a, const Figure& b) { return a.value.value_or(0) / b.value.value_or(0); }

void print_figures(std::FILE* out, const Table& table) {
  const double first = table.figures.front().value.value_or(0);
  for (const Figure& figure : table.figures) {
    std::fprintf(out, "  %-32s", figure.name.c_str());
    if (!figure.value) {
      std::fprintf(out, "%s\n", figure.why_missing.c_str());
      continue;
    }
    std::fprintf(out, "%10.2f %s", *figure.value, table.unit.c_str());
    if (first > 0) std::fprintf(out, "%9.2fx", *figure.value / first);
    std::fprintf(out, "\n");
  }
}

bool judge(std::FILE* out, const Table& table, const Target& target) {
  const bool absolute = target.references.empty();
  const Figure* subject = measured(table, target.subject);
  const Figure* reference = best_of(table, target.references);
  const bool growth = !target.small_subject.empty();
  const Figure* small_subject = measured(table, target.small_subject);
  const Figure* small_reference = measured(table, target.small_reference);
  if (subject == nullptr || (!absolute && reference == nullptr) ||
      (growth && (small_subject == nullptr || small_reference == nullptr))) {
    std::fprintf(out, "  NOT MEASURED  %s", target.subject.c_str());
    for (const std::string& name : target.references) std::fprintf(out, " / %s", name.c_str());
    std::fprintf(out, "\n");
    return false;
  }

  const double own = growth ? ratio(*subject, *small_subject) : 0;
  const double others = growth ? ratio(*reference, *small_reference) : 0;
  const double value = growth     ? own / others
                       : absolute ? subject->value.value_or(0)
                                  : ratio(*subject, *reference);
  const bool met = value <= target.limit;
  std::fprintf(out, "  %-7s %s: ", met ? "met" : "MISSED", subject->name.c_str());
  if (absolute) {
    std::fprintf(out, "%g %s (at most %g)\n", value, table.unit.c_str(), target.limit);
  } else if (growth) {
    std::fprintf(out, "%.2fx the growth of %s: %.1f against %.1f (at most %gx)\n", value,
                 reference->name.c_str(), own, others, target.limit);
  } else if (target.limit < 0.5) {
    std::fprintf(out, "%.2fx faster than %s (at least %gx)\n", 1 / value, reference->name.c_str(),
                 1 / target.limit);
  } else {
    std::fprintf(out, "%.2fx %s (at most %gx)\n", value, reference->name.c_str(), target.limit);
  }
  return met;
}

}  // namespace

Target at_most(std::string subject, double times, std::vector<std::string> references) {
  return {.subject = std::move(subject), .limit = times, .references = std::move(references)};
}

Target faster(std::string subject, double times, std::string reference) {
  return at_most(std::move(subject), 1 / times, {std::move(reference)});
}

Target grows_like(const Sizes& subject, const Sizes& baseline) {
  return {.subject = subject.large,
          .limit = 1.15,
          .references = {baseline.large},
          .small_subject = subject.small,
          .small_reference = baseline.small};
}

Suite::Suite(int argc, char** argv) : out_(stdout), topic_(std::filesystem::path(*argv).filename().string()) {
  for (const std::string& argument : take_google_flags(argc, argv)) {
    if (argument == "--check") {
      check_ = true;
    } else if (argument.starts_with('-')) {
      std::fprintf(stderr, "%s: there is no flag %s\n", topic_.c_str(), argument.c_str());
      std::exit(2);  // NOLINT(concurrency-mt-unsafe): no thread has started
    } else {
      filter_ = argument;
    }
  }
  if (google_has_the_output()) out_ = stderr;
}

bool Suite::wants(std::string_view id) const { return id.starts_with(filter_); }

void Suite::report(const Table& table) {
  reported_ = true;
  std::fprintf(out_, "%s/%s: %s\n", topic_.c_str(), table.id.c_str(), table.title.c_str());
  print_figures(out_, table);
  for (const Target& target : table.targets) {
    if (!judge(out_, table, target)) all_met_ = false;
  }
  std::fprintf(out_, "\n");
  std::fflush(out_);
}

void Suite::skip(const Table& table) {
  reported_ = true;
  if (!table.targets.empty()) all_met_ = false;
}

void Suite::fail(std::string_view message) {
  failed_ = true;
  std::fprintf(stderr, "%s: %s\n", topic_.c_str(), std::string(message).c_str());
}

int Suite::finish() const {
  if (!write_google_reports() || failed_) return 1;
  if (!reported_) {
    std::fprintf(stderr, "%s: no row starts with \"%s\"\n", topic_.c_str(), filter_.c_str());
    return 2;
  }
  return check_ && !all_met_ ? 1 : 0;
}

}  // namespace bench
