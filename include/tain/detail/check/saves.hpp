// Takes an object through a file format.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/check/trial.hpp>
#include <tain/scene.hpp>
#include <tain/tain.hpp>

namespace tain::detail::checking {

inline bool is_saved(const Type& type) noexcept { return has_any(type, saved); }

/// Saves `from`, and loads that into `to`.
using Format = Result<LoadReport> (*)(View from, View to, const SaveOptions& saving,
                                      const LoadOptions& loading);

class SaveTrial {
 public:
  SaveTrial(Trial& trial, Format format) : trial_(trial), format_(format), objects_(trial.objects()) {}

  /// As a value, whose references lead to assets.
  void by_value() {
    Value loaded = *default_object(trial_.type);
    // What is loaded must also replace all that was there.
    if (trial_.round % 4 == 2 && !trial_.change_only(loaded)) return;
    if (carry(trial_.subject(), loaded, {})) trial_.expect_same(step, comparer_, trial_.subject(), loaded);
  }

  /// With the objects that its saved Refs lead to. The others, and those that save nothing, are assets.
  void as_scene() {
    ObjectSet reached;
    reached.add(raw(objects_[0]));
    const auto is_wanted = [](Handle object) { return is_saved(view_of(object).type()); };
    if (!trial_.succeeds(step, reached.add_reached(Save::Purpose::saved_state, is_wanted))) return;
    std::vector<Ref<Object>> scene;
    for (const Handle object : reached.handles()) scene.emplace_back(FromHandle{}, object);
    std::vector<Ref<Object>> loaded;
    if (!carry(scene, loaded, reached)) return;
    loaded.resize(scene.size());
    for (std::size_t i = 0; i < scene.size(); ++i) comparer_.copies[raw(scene[i])] = raw(loaded[i]);
    for (std::size_t i = 0; i < scene.size(); ++i)
      trial_.expect_same(step, comparer_, *scene[i], loaded[i] ? View(*loaded[i]) : View());
  }

 private:
  static constexpr std::string_view step = "saving and loading";

  bool carry(View from, View to, const ObjectSet& in_file) {
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (!in_file.contains(raw(objects_[i]))) set_asset_name(objects_[i], join({i}));
    }
    const AssetFinder assets = [&](std::string_view name) -> Result<Ref<Object>> {
      const std::size_t index = parse_index(name);
      return index < objects_.size() ? objects_[index] : Ref<Object>();
    };
    Stock& stock = trial_.stock;
    return trial_.is_clean(step,
                           format_(from, to, {.omit_defaults = trial_.round % 4 == 1},
                                   {.heap = &stock.heap, .registry = &stock.registry, .assets = &assets}));
  }

  Trial& trial_;
  Format format_;
  std::vector<Ref<Object>> objects_;
  Comparer comparer_{Carried::saved};
};

inline void through_file(Trial& trial, Format format) {
  SaveTrial saving(trial, format);
  is_managed(trial.type) ? saving.as_scene() : saving.by_value();
}

inline void through_text(Trial& trial) {
  Comparer survey(Carried::saved);
  survey.same(trial.subject(), trial.subject());
  if (survey.has_met_reference) return trial.pass_over({"the text format holds no references"});
  SaveTrial(trial, [](View from, View to, const SaveOptions& saving, const LoadOptions& loading) {
    Result<std::string> lines = text::save(from, saving);
    return lines ? text::load(to, *lines, loading) : failure(lines);
  }).by_value();
}

}  // namespace tain::detail::checking
