// The marks of an instance's overrides. One inside a list stays with its element when that moves.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/graph/parts.hpp>
#include <tain/detail/scene/edit_anchors.hpp>
#include <tain/detail/scene/path_finder.hpp>

namespace tain::detail {

/// For pins of one member, whose values are those of `object`.
class PinAnchorer {
 public:
  PinAnchorer(SceneExtras& instance, std::size_t member, View object)
      : instance_(instance), member_(member), anchorer_(object, EditAnchorer::Purpose::pin) {}

  void note(const std::string& path) {
    if (!path.contains('[')) return;
    if (std::string anchors = anchorer_.anchors_for(path, EditKind::set); !anchors.empty())
      instance_.pin_anchors[{member_, path}] = std::move(anchors);
  }

 private:
  SceneExtras& instance_;
  std::size_t member_;
  EditAnchorer anchorer_;
};

/// Where some pins of one member lead now, sorted. One whose element has gone is left out.
inline std::vector<std::string> present_pins(const SceneExtras& instance, std::size_t member, View object,
                                             std::span<const std::string_view> pins) {
  std::vector<std::string> paths;
  PathFinder finder(object);
  for (const std::string_view pin : pins) {
    if (!pin.contains('[')) {
      paths.emplace_back(pin);
      continue;
    }
    const auto anchors = instance.pin_anchors.find({member, std::string(pin)});
    if (Result<std::string> path =
            finder.indexed(pin, anchors != instance.pin_anchors.end() ? anchors->second : std::string_view()))
      paths.push_back(std::move(*path));
  }
  sort_unique(paths);
  return paths;
}

}  // namespace tain::detail
