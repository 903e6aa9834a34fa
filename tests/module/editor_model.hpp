// What an editor's level should hold, in plain numbers and without Tain.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace editor_model {

/// By name: `hp`, `speed`, `luck`, and the count of each element, as in `items coin` or `skills aim`.
using Numbers = std::map<std::string, int>;

/// What a unit has of its own under a name.
struct Own {
  enum class Kind { set, added, erased };
  Kind kind = Kind::set;
  int number = 0;

  bool operator==(const Own&) const = default;
};

struct Unit {
  bool is_alive = false;
  bool is_instance = false;
  std::map<std::string, Own> own;

  bool operator==(const Unit&) const = default;
};

class Model {
 public:
  [[nodiscard]] Numbers numbers_of(const Unit& unit) const {
    Numbers numbers = unit.is_instance ? prefab : Numbers();
    for (const auto& [name, own] : unit.own) {
      if (own.kind == Own::Kind::erased) numbers.erase(name);
      // An override of an element that the prefab has lost waits for it.
      if (own.kind == Own::Kind::added ||
          (own.kind == Own::Kind::set && (!unit.is_instance || numbers.contains(name))))
        numbers[name] = own.number;
    }
    return numbers;
  }

  /// Makes a step of whatever `change` does to one unit and to the prefab's file.
  template <class Change>
  void step(std::size_t index, Change change) {
    if (index == units.size()) units.emplace_back();
    Step step{index, {units[index], {}}, {file, {}}};
    change(units[index]);
    step.unit[1] = units[index];
    step.file[1] = file;
    steps_.resize(done_++);
    steps_.push_back(step);
  }

  void reload_prefab() { prefab = file; }

  /// `name` is empty for all overrides.
  void apply(Unit& unit, const std::string& name) {
    Unit moved{true, true, {}};
    for (const auto& [its_name, own] : unit.own) {
      if ((name.empty() || its_name == name) && (own.kind == Own::Kind::added || prefab.contains(its_name)))
        moved.own[its_name] = own;
    }
    std::erase_if(unit.own, [&](const auto& entry) { return moved.own.contains(entry.first); });
    prefab = file = numbers_of(moved);
  }

  [[nodiscard]] bool can_play(bool forward) const { return forward ? done_ < steps_.size() : done_ > 0; }

  /// False, with nothing changed, if the step would overwrite what someone else has put in the file.
  bool play(bool forward) {
    const Step& step = steps_[forward ? done_ : done_ - 1];
    const std::size_t to = forward ? 1 : 0;
    if (step.file[0] != step.file[1]) {
      if (file != step.file[1 - to]) return false;
      prefab = file = step.file[to];
    }
    Unit& unit = units[step.index];
    const std::optional<Own> luck =
        unit.own.contains("luck") ? std::optional(unit.own["luck"]) : std::nullopt;
    const auto luck_in = [](const Unit& one) {
      return one.own.contains("luck") ? one.own.at("luck").number : 0;
    };
    unit = step.unit[to];
    // A step passes over a property that the build lacks.
    if (!has_luck || luck_in(step.unit[0]) == luck_in(step.unit[1]))
      luck ? void(unit.own["luck"] = *luck) : void(unit.own.erase("luck"));
    forward ? ++done_ : --done_;
    return true;
  }

  void clear_history() {
    steps_.clear();
    done_ = 0;
  }

  void open(const std::vector<Unit>& saved) {
    units = saved;
    clear_history();
    // An element that has been applied since is the prefab's now.
    for (Unit& unit : units) {
      for (auto& [name, own] : unit.own) {
        if (unit.is_instance && own.kind == Own::Kind::added && prefab.contains(name))
          own.kind = Own::Kind::set;
      }
    }
  }

  std::vector<Unit> units;
  /// The prefab on disk, and as the editor last read it.
  Numbers file, prefab;
  bool has_luck = true;

 private:
  struct Step {
    std::size_t index = 0;
    Unit unit[2];  // before and after
    Numbers file[2];
  };

  std::vector<Step> steps_;
  std::size_t done_ = 0;
};

}  // namespace editor_model
