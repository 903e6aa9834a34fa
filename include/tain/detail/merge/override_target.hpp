// What a saved override changes, in terms that do not depend on the other overrides of its instance.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/graph/ids.hpp>
#include <tain/detail/merge/elements.hpp>
#include <tain/detail/value/path.hpp>

namespace tain::detail {

class OverrideTarget {
 public:
  enum class Kind : std::uint8_t { set, insert, erase, unknown };

  explicit OverrideTarget(JsonValue saved) : value(saved.find("value")) {
    constexpr std::string_view words[] = {"set", "insert", "erase"};
    for (std::size_t i = 0; i < std::size(words); ++i) {
      if (const JsonValue found = saved.find(words[i])) kind = static_cast<Kind>(i), path = found.text();
    }
    if (const JsonValue id = saved.find("object")) object = parse_id(id.text()).value_or(0);
    const JsonValue was = saved.find("was");
    std::vector<PathPart> parts = split(path);
    if (parts.empty() || !value) {
      kind = Kind::unknown;
      return;
    }
    // The anchor of an insert by key says only where it goes.
    const bool is_keyed_insert = kind == Kind::insert && is_key_step(parts.back().text);
    if (was && !give_anchors(parts, was.text()) && !is_keyed_insert) unplaced_anchors = was.text();
    if (is_keyed_insert) parts.back().anchor = {};
    place = join({object});
    for (const PathPart& part : parts) {
      ends.push_back(place.size());
      const bool is_changed = kind != Kind::set && &part == &parts.back();
      if (part.is_number && !was && !is_changed) counted.push_back(place.size());
      place += is_changed ? last_step(part) : step_of(part);
    }
  }

  /// The list or map that an insert or erase changes.
  [[nodiscard]] std::string_view container() const noexcept {
    return std::string_view(place).substr(0, ends.back());
  }
  /// An insert into a list, as opposed to one under a key, which a container has only once.
  [[nodiscard]] bool adds_element() const noexcept { return kind == Kind::insert && is_in_list_; }

  Kind kind = Kind::unknown;
  ObjectId object = 0;
  std::string_view path;
  JsonValue value;
  /// The object and the steps, a line for each. An element of a list is named by its anchor, since its index
  /// depends on what its own side has inserted and erased.
  std::string place;
  /// The anchors, if there is no telling which steps they are for.
  std::string_view unplaced_anchors;
  /// The lengths of `place` before each step, and before each number that has no anchor.
  std::vector<std::size_t> ends, counted;
  /// It inserts or erases what may be an element of a list.
  bool may_shift = false;

 private:
  struct PathPart {
    std::string text;
    bool is_bracketed;
    bool is_number;
    bool may_have_anchor;
    std::string_view anchor{};
  };

  /// None for a path that a load would refuse.
  static std::vector<PathPart> split(std::string_view path) {
    std::vector<PathPart> parts;
    std::string spare;
    while (!path.empty()) {
      const Result<Step> step = take_step(path, parts.empty(), spare);
      if (!step || parts.size() == deepest_value) return {};
      const bool is_bare = step->bracketed && !step->quoted;
      const bool is_number = is_bare && parse_index(step->text) != SIZE_MAX;
      parts.push_back({std::string(step->text), step->bracketed, is_number,
                       is_number || (step->bracketed && is_type_step(step->text))});
    }
    return parts;
  }

  /// There is an anchor for each list on the path, and none for a map, whose steps look the same.
  static bool give_anchors(std::vector<PathPart>& parts, std::string_view was) {
    std::vector<std::string_view> anchors;
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      end = was.find(';', start);
      anchors.push_back(was.substr(start, end - start));
    }
    const auto give = [&](bool PathPart::* takes_one) {
      if (static_cast<std::size_t>(std::ranges::count(parts, true, takes_one)) != anchors.size())
        return false;
      auto next = anchors.begin();
      for (PathPart& part : parts) {
        if (part.*takes_one) part.anchor = *next++;
      }
      return true;
    };
    return give(&PathPart::is_bracketed) || (std::erase(anchors, ""), give(&PathPart::may_have_anchor));
  }

  static std::string step_of(const PathPart& part) {
    return part.anchor.empty() ? join({"\n ", part.text}) : join({"\n#", part.anchor});
  }

  std::string last_step(const PathPart& part) {
    const JsonValue type = value.pointee().find(type_key);
    const bool is_reference = part.is_number && value.is_address();
    is_in_list_ = !part.anchor.empty() || is_reference || (part.is_number && !unplaced_anchors.empty()) ||
                  (type && parse_type_step(part.text).name == type.text());
    may_shift = is_in_list_ || part.is_number;
    // These are found by their values.
    if (part.text == "$entry") return join({"\n=", json_hash(entry_key(value) ? entry_key(value) : value)});
    return is_reference && part.anchor.empty() ? join({"\n=", json_hash(value)}) : step_of(part);
  }

  bool is_in_list_ = false;
};

}  // namespace tain::detail
