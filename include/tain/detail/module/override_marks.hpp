// Carries the marks of prefabs' overrides to the names that their properties have in the new build.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/module/kept_objects.hpp>
#include <tain/detail/module/reload_log.hpp>
#include <tain/detail/module/world.hpp>
#include <tain/detail/scene/path_finder.hpp>

namespace tain::detail {

class OverrideMarks {
 public:
  /// Make it while the objects are still the old build's.
  explicit OverrideMarks(const ReloadWorld& world) {
    world.for_each([&](const HeapSlot& slot) {
      const SceneExtras* const extras = extras_of(handle_of(slot));
      if (extras != nullptr && !extras->pins.empty()) roots_.push_back(handle_of(slot));
    });
    Finder finder;
    for (const Handle root : roots_) {
      for (const Pin& pin : extras_of(root)->pins) {
        if (!finder.lasting(object_of(root, pin), pin.second)) idle_.emplace(root, pin);
      }
    }
  }

  /// Drops and reports those that no longer lead anywhere.
  void rename(ReloadLog& log) const {
    Finder finder;
    for (const Handle root : roots_) {
      if (!is_allocated(root)) continue;
      std::vector<Pin> kept;
      for (Pin& pin : extras_of(root)->pins) {
        const View object = object_of(root, pin);
        if (Result<std::string> path = finder.lasting(object, pin.second)) {
          kept.emplace_back(pin.first, std::move(*path));
        } else if (!object || idle_.contains({root, pin})) {
          kept.push_back(std::move(pin));
        } else if (!is_kept_as_lost(root, pin)) {
          log.add({LoadChange::dropped, {}, "it was marked as an override in a prefab's instance"},
                  join({object.type().name(), ".", pin.second}));
        }
      }
      extras_of(root)->pins = std::move(kept);
    }
  }

 private:
  using Pin = std::pair<std::size_t, std::string>;

  /// `lasting_path`, for marks of which those of one object mostly come together.
  class Finder {
   public:
    Result<std::string> lasting(View object, std::string_view path) {
      if (!object) return no_object();
      if (std::exchange(object_, object.address()) != object.address() || !paths_) paths_.emplace(object);
      return paths_->lasting(path);
    }

   private:
    const void* object_ = nullptr;
    std::optional<PathFinder> paths_;
  };

  static bool is_kept_as_lost(Handle root, const Pin& pin) {
    return std::ranges::any_of(extras_of(root)->lost, [&](const Tree& lost) {
      const Tree* const path = lost.find("set");
      return path != nullptr && raw(*path).text == pin.second;
    });
  }

  /// Undo may bring back an object that is deleted now, so that counts too.
  static View object_of(Handle root, const Pin& pin) noexcept {
    const Handle member = extras_of(root)->members[pin.first];
    return is_allocated(member) && !is_hidden(member) ? peek_at(member) : View();
  }

  std::vector<Handle> roots_;
  /// Those that already led nowhere, as into an element that the instance has removed.
  std::set<std::pair<Handle, Pin>> idle_;
};

}  // namespace tain::detail
