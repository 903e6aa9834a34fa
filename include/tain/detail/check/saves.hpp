// Takes an object through a file format.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/check/test_case.hpp>
#include <tain/scene.hpp>
#include <tain/tain.hpp>

namespace tain::detail::checking {

inline bool is_saved(const Type& type) noexcept { return has_any(type, saved); }

/// Saves `from`, and loads that into `to`.
using Format = Result<LoadReport> (*)(View from, View to, const SaveOptions& saving,
                                      const LoadOptions& loading);

class SaveCheck {
 public:
  SaveCheck(TestCase& test, Format format) : test_(test), format_(format), objects_(test.objects()) {}

  /// As a value, whose references lead to assets.
  void by_value() {
    Value loaded = test_.blank();
    if (!loaded) return;
    // What is loaded must also replace all that was there, and so must the defaults that were omitted.
    if ((test_.round % 4 == 1 || test_.round % 4 == 2) && !test_.change_only(loaded)) return;
    if (carry(test_.subject(), loaded, {})) test_.expect_same(step, comparer_, test_.subject(), loaded);
  }

  /// With the objects that its saved Refs lead to. The others, and those that save nothing, are assets.
  void as_scene() {
    ObjectSet reached;
    reached.add(raw(objects_[0]));
    const auto is_wanted = [](Handle object) { return is_saved(view_of(object).type()); };
    if (!test_.succeeds(step, reached.add_reached(Save::Purpose::saved_state, is_wanted))) return;
    std::vector<Ref<Object>> scene;
    for (const Handle object : reached.handles()) scene.emplace_back(FromHandle{}, object);
    std::vector<Ref<Object>> loaded;
    if (!carry(scene, loaded, reached)) return;
    loaded.resize(scene.size());
    for (std::size_t i = 0; i < scene.size(); ++i) comparer_.copies[raw(scene[i])] = raw(loaded[i]);
    for (std::size_t i = 0; i < scene.size(); ++i)
      test_.expect_same(step, comparer_, *scene[i], loaded[i] ? View(*loaded[i]) : View());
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
    Context& context = test_.context;
    return test_.is_clean(step,
                          format_(from, to, {.omit_defaults = test_.round % 4 == 1},
                                  {.heap = &context.heap, .registry = &context.registry, .assets = &assets}));
  }

  TestCase& test_;
  Format format_;
  std::vector<Ref<Object>> objects_;
  Comparer comparer_{Carried::saved};
};

inline void through_file(TestCase& test, Format format) {
  SaveCheck saving(test, format);
  is_managed(test.type) ? saving.as_scene() : saving.by_value();
}

inline void through_text(TestCase& test) {
  Comparer survey(Carried::saved);
  survey.same(test.subject(), test.subject());
  if (survey.has_met_reference) return test.pass_over({"the text format holds no references"});
  SaveCheck(test, [](View from, View to, const SaveOptions& saving, const LoadOptions& loading) {
    Result<std::string> lines = text::save(from, saving);
    return lines ? text::load(to, *lines, loading) : failure(lines);
  }).by_value();
}

}  // namespace tain::detail::checking
