// What a check of a registry found, and what it could not look at.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/object/registry_state.hpp>

namespace tain {
namespace detail::checking {
class Log;
}  // namespace detail::checking

/// A finding of `check_registry`, or something that it passed over.
struct CheckNote {
  /// One of `CheckReport::layers`, or "values" for what went wrong while values were being made.
  std::string layer;
  std::string type;
  /// As in `items[2].count`; empty for the object itself.
  std::string path;
  std::string message;
};

/// What `check_registry` gives.
class CheckReport {
 public:
  /// Whether there is no finding. Having no class to check is one.
  [[nodiscard]] bool clean() const noexcept { return notes_.empty(); }
  /// The findings. Each stands for all the elements of the containers on its path.
  [[nodiscard]] std::span<const CheckNote> notes() const noexcept { return notes_; }
  /// The classes and properties that were not checked, each with the reason.
  [[nodiscard]] std::span<const CheckNote> passed_over() const noexcept { return passed_over_; }
  /// The layers that at least one class went through, such as "json".
  [[nodiscard]] std::span<const std::string> layers() const noexcept { return layers_; }

  /// A line for each finding, one for each thing passed over, and how many classes each layer took.
  [[nodiscard]] std::string to_string() const {
    std::string text;
    const auto list = [&](std::string_view start, std::span<const CheckNote> notes) {
      for (const CheckNote& note : notes) {
        text += detail::join({start, note.layer, ": ", note.type, note.path.empty() ? "" : ".", note.path,
                              note.type.empty() ? "" : ": ", note.message, "\n"});
      }
    };
    list("", notes_);
    list("passed over in ", passed_over_);
    return detail::join({text, "classes checked: ", counts_, "\n",
                         absent_.empty() ? "" : "not in this build: ", absent_, absent_.empty() ? "" : "\n"});
  }

 private:
  friend detail::checking::Log;

  std::vector<CheckNote> notes_;
  std::vector<CheckNote> passed_over_;
  std::vector<std::string> layers_;
  std::string counts_;
  std::string absent_;
};

namespace detail::checking {

/// Stands in for a layer in what is said about the values themselves.
inline constexpr std::string_view making = "values";

/// Writes a report, in which each layer says one thing about each place.
class Log {
 public:
  explicit Log(const Registry& registry) noexcept : registry_(registry) {}

  [[nodiscard]] static CheckNote note(std::string_view layer, const Trail& trail, Pieces message) {
    const std::string where = trail.where();
    std::string path = trail.path();
    std::string type = where.substr(0, where.size() - path.size());
    if (type.ends_with('.')) type.pop_back();
    return {std::string(layer), std::move(type), std::move(path), join(message)};
  }

  void find(CheckNote finding) { add(report_.notes_, "found", std::move(finding)); }
  void pass_over(CheckNote what) { add(report_.passed_over_, "passed", std::move(what)); }

  /// An error's message starts with its place, where it has one; otherwise it is about `place`.
  [[nodiscard]] CheckNote note_error(std::string_view layer, const Trail& place, std::string_view step,
                                     std::string_view message) const {
    const std::string_view where = message.substr(0, message.find(": "));
    const std::string_view type = where.substr(0, where.find('.'));
    if (where.size() == message.size() || registry_.find(type) == nullptr)
      return note(layer, place, {step, " fails: ", message});
    return {std::string(layer), std::string(type),
            std::string(where.substr(std::min(type.size() + 1, where.size()))),
            join({step, " fails: ", message.substr(where.size() + 2)})};
  }

  void count(std::string_view layer, std::size_t classes) {
    if (classes != 0) report_.layers_.emplace_back(layer);
    report_.counts_ += join({report_.counts_.empty() ? "" : ", ", layer, " ", classes});
  }
  void lack(std::string_view layer) { report_.absent_ += join({report_.absent_.empty() ? "" : ", ", layer}); }

  [[nodiscard]] CheckReport take() {
    if (report_.layers_.empty() && report_.clean())
      find(note(making, Trail(""), {"the registry has no class that can be checked"}));
    return std::move(report_);
  }

 private:
  void add(std::vector<CheckNote>& notes, std::string_view list, CheckNote added) {
    std::string key = join({list, "\n", added.layer, "\n", added.type, "\n"});
    int open = 0;
    for (const char c : added.path) {
      open += c == '[' ? 1 : 0;
      if (open == 0) key += c;
      open -= c == ']' && open > 0 ? 1 : 0;
    }
    if (said_.insert(std::move(key)).second) notes.push_back(std::move(added));
  }

  const Registry& registry_;
  CheckReport report_;
  std::set<std::string> said_;
};

}  // namespace detail::checking
}  // namespace tain
