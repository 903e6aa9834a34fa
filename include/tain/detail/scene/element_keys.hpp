// Finds the elements of one list by their keys, and goes over the list only once for any number of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/scene/patch_containers.hpp>
#include <tain/detail/value/element_print.hpp>

namespace tain::detail {

class ListKeys {
 public:
  struct Found {
    std::size_t count = 0;
    std::size_t position = nowhere;
  };

  explicit ListKeys(const Elements& list) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      const View record = keyed_record({list.type(), list[i]});
      if (!record) continue;
      if (std::ranges::find(classes_, &record.type()) == classes_.end()) classes_.push_back(&record.type());
      if (std::optional<KeyStep> step = step_for(record)) {
        Found& found = found_[{std::move(step->name), std::move(step->value)}];
        found = {found.count + 1, i};
      }
    }
  }

  /// Nothing unless the record has a key that a path can spell.
  static std::optional<KeyStep> step_for(View record) {
    const Property* const key = record ? key_property(record.type()) : nullptr;
    if (key == nullptr || !is_plain_name(key->name())) return std::nullopt;
    Result<std::string> text = text_of_key(key->type(), Cell(*key, record.address()).address(), Trail(""));
    if (!text) return std::nullopt;
    return KeyStep{std::string(key->name()), std::move(*text)};
  }

  /// For a step that `step_for` gave.
  [[nodiscard]] Found find_exactly(const KeyStep& step) const {
    const auto found = found_.find({step.name, step.value});
    return found != found_.end() ? found->second : Found();
  }

  /// The step may have former names, and any spelling of its value.
  [[nodiscard]] Found find(const KeyStep& step) const {
    if (const Found exact = find_exactly(step); exact.count != 0) return exact;
    for (const Type* const type : classes_) {
      Result<Value> key = key_in_step(*type, step, true, Trail(""));
      Result<std::string> text =
          key ? text_of_key(key->type(), key->view().address(), Trail("")) : failure(key);
      if (!text) continue;
      const Found found = find_exactly({std::string(key_property(*type)->name()), std::move(*text)});
      if (found.count != 0) return found;
    }
    return {};
  }

 private:
  std::vector<const Type*> classes_;
  std::map<std::pair<std::string, std::string>, Found> found_;
};

}  // namespace tain::detail
