// Writes the report of a reload or an unload.
#pragma once

#include <string>
#include <unordered_set>
#include <utility>

#include <tain/module.hpp>

namespace tain::detail {

/// It says nothing twice.
class ReloadLog {
 public:
  void add(ReloadChange change, std::string path, Pieces message) {
    std::string text = join(message);
    if (change == ReloadChange::removed) removed_.insert(path);
    if (said_.insert(join({path, "\n", text})).second)
      raw(report_).push_back({change, std::move(path), std::move(text)});
  }

  /// Takes what a load noted of the value at `where`. Renames are left to the comparison of the tables.
  void add(const LoadNote& note, std::string_view where) {
    if (note.change == LoadChange::renamed) return;
    std::string path = starred(where);
    if (note.change == LoadChange::dropped) {
      if (!removed_.contains(path)) add(ReloadChange::dropped, std::move(path), {note.message});
    } else if (note.change == LoadChange::kept) {
      add(ReloadChange::kept, std::move(path), {note.message});
    } else if (converted_.insert(path).second) {
      // These quote the value, so the first stands for the rest.
      add(ReloadChange::converted, std::move(path), {note.message});
    }
  }

  [[nodiscard]] bool is_clean() const noexcept { return report_.clean(); }
  void count_moved() noexcept { ++report_.moved_; }
  [[nodiscard]] ReloadReport take() noexcept { return std::move(report_); }

 private:
  static std::string starred(std::string_view path) {
    std::string all;
    for (std::size_t open = path.find('['); open != std::string_view::npos; open = path.find('[')) {
      all.append(path.substr(0, open)).append("[*]");
      const std::size_t close = path.find(']', open);
      path.remove_prefix(close != std::string_view::npos ? close + 1 : path.size());
    }
    return all.append(path);
  }

  ReloadReport report_;
  std::unordered_set<std::string> said_;
  std::unordered_set<std::string> removed_;
  std::unordered_set<std::string> converted_;
};

}  // namespace tain::detail
