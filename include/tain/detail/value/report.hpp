// What the reports of a load, a reload and a check have in common.
#pragma once

#include <span>
#include <vector>

namespace tain::detail {

template <class Note>
class Report {
 public:
  /// Whether there is no note.
  [[nodiscard]] bool clean() const noexcept { return notes_.empty(); }
  [[nodiscard]] std::span<const Note> notes() const noexcept { return notes_; }

  friend std::vector<Note>& raw(Report& report) noexcept { return report.notes_; }

 private:
  std::vector<Note> notes_;
};

}  // namespace tain::detail
