#include "harness/suite.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <span>
#include <utility>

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

void print_figures(const Table& table) {
  const double first = table.figures.front().value.value_or(0);
  for (const Figure& figure : table.figures) {
    std::printf("  %-32s", figure.name.c_str());
    if (!figure.value) {
      std::printf("%s\n", figure.why_missing.c_str());
      continue;
    }
    std::printf("%10.2f %s", *figure.value, table.unit.c_str());
    if (first > 0) std::printf("%9.2fx", *figure.value / first);
    std::printf("\n");
  }
}

bool judge(const Table& table, const Target& target) {
  const bool absolute = target.references.empty();
  const Figure* subject = measured(table, target.subject);
  const Figure* reference = best_of(table, target.references);
  if (subject == nullptr || (!absolute && reference == nullptr)) {
    std::printf("  NOT MEASURED  %s", target.subject.c_str());
    for (const std::string& name : target.references) std::printf(" / %s", name.c_str());
    std::printf("\n");
    return false;
  }

  const double value = subject->value.value_or(0) / (absolute ? 1 : reference->value.value_or(0));
  const bool met = value <= target.limit;
  std::printf("  %-7s %s: ", met ? "met" : "MISSED", subject->name.c_str());
  if (absolute) {
    std::printf("%g %s (at most %g)\n", value, table.unit.c_str(), target.limit);
  } else if (target.limit < 0.5) {
    std::printf("%.2fx faster than %s (at least %gx)\n", 1 / value, reference->name.c_str(),
                1 / target.limit);
  } else {
    std::printf("%.2fx %s (at most %gx)\n", value, reference->name.c_str(), target.limit);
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

Suite::Suite(int argc, char** argv) : topic_(std::filesystem::path(*argv).filename().string()) {
  for (const std::string_view argument : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    if (argument == "--check") {
      check_ = true;
    } else {
      filter_ = argument;
    }
  }
}

bool Suite::wants(std::string_view id) const { return id.starts_with(filter_); }

void Suite::report(const Table& table) {
  reported_ = true;
  std::printf("%s/%s: %s\n", topic_.c_str(), table.id.c_str(), table.title.c_str());
  print_figures(table);
  for (const Target& target : table.targets) {
    if (!judge(table, target)) all_met_ = false;
  }
  std::printf("\n");
  std::fflush(stdout);
}

void Suite::fail(std::string_view message) {
  failed_ = true;
  std::fprintf(stderr, "%s: %s\n", topic_.c_str(), std::string(message).c_str());
}

int Suite::finish() const {
  if (failed_) return 1;
  if (!reported_) {
    std::fprintf(stderr, "%s: no row starts with \"%s\"\n", topic_.c_str(), filter_.c_str());
    return 2;
  }
  return check_ && !all_met_ ? 1 : 0;
}

}  // namespace bench
