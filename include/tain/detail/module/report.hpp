// What a reload or an unload changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/saving.hpp>

namespace tain {
namespace detail {
class ReloadLog;
}  // namespace detail

/// What became of the subject of a ReloadNote.
enum class ReloadChange : std::uint8_t {
  added,      ///< a type, property or enumerator is new
  removed,    ///< one is gone, and with a property its values
  renamed,    ///< one goes on under another name
  converted,  ///< a property changed its type, a class its version, or a value its form
  dropped,    ///< an object or a value has no place in the new build
  kept,       ///< something has no place for now, and the next save of its scene writes it
  mapped,     ///< the old library is still in memory
};

/// One line of a ReloadReport.
struct ReloadNote {
  /// What `message` says, for a program to act on.
  ReloadChange change;
  /// As in `game::Enemy.health`.
  std::string path;
  std::string message;
};

/// What `Module::reload` or `Module::unload` changed.
class ReloadReport {
 public:
  /// Whether only code changed, nothing was lost, and the old library is gone.
  [[nodiscard]] bool clean() const noexcept { return notes_.empty(); }
  /// Each stands for all the objects that it applies to.
  [[nodiscard]] std::span<const ReloadNote> notes() const noexcept { return notes_; }
  /// How many of the heap's objects were built anew.
  [[nodiscard]] std::size_t moved() const noexcept { return moved_; }

  /// A line for each note, such as `renamed game::Enemy.health: it was "hp"`, and one for `moved`.
  [[nodiscard]] std::string to_string() const {
    constexpr const char* words[] = {"added", "removed", "renamed", "converted", "dropped", "kept", "mapped"};
    std::string text;
    for (const ReloadNote& note : notes_) {
      text += detail::join({words[static_cast<std::size_t>(note.change)], " ", note.path,
                            note.message.empty() ? "" : ": ", note.message, "\n"});
    }
    return text + detail::join({"moved ", moved_, moved_ == 1 ? " object\n" : " objects\n"});
  }

 private:
  friend detail::ReloadLog;
  std::vector<ReloadNote> notes_;
  std::size_t moved_ = 0;
};

namespace detail {

/// Writes a report, in which nothing is said twice.
class ReloadLog {
 public:
  void add(ReloadChange change, std::string path, Pieces message) {
    std::string text = join(message);
    if (change == ReloadChange::removed) removed_.insert(path);
    if (said_.insert(join({path, "\n", text})).second)
      report_.notes_.push_back({change, std::move(path), std::move(text)});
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

}  // namespace detail
}  // namespace tain
