// What a tool gives the inspector: the services that it may use, and widgets of the tool's own.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/object.hpp>

namespace tain {

class Heap;
class History;
class Prefabs;
class Registry;

namespace detail::ui {
struct WidgetsAccess;
using CustomWidget = std::function<bool(const char* label, View value)>;
}  // namespace detail::ui

namespace imgui {

/// Widgets that replace the inspector's own for some types. Of several for one type, the last one counts.
class Widgets {
 public:
  /// `draw` gets a hidden label and a copy of the value, and gives whether it changed the copy. The change
  /// then goes through the write path. `group` is a label for `remove_group`, such as a module's name.
  template <class T>
  void add(std::function<bool(const char* label, T& value)> draw, std::string_view group = {}) {
    const auto erased = [draw = std::move(draw)](const char* label, View value) {
      return draw(label, *value.get_if<T>());
    };
    entries_.push_back({raw(type_of<T>()).key, {}, std::string(group), erased});
  }

  /// The same for a type that the tool knows only by its `Type::name`.
  void add(std::string_view type_name, std::function<bool(const char* label, View value)> draw,
           std::string_view group = {}) {
    entries_.push_back({0, std::string(type_name), std::string(group), std::move(draw)});
  }

  /// Destroys the widgets that were added under `group`. Call it before their code is unloaded.
  void remove_group(std::string_view group) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.group == group; });
  }

 private:
  friend detail::ui::WidgetsAccess;

  struct Entry {
    std::uint64_t key;  // 0 where it goes by the name
    std::string type_name;
    std::string group;
    detail::ui::CustomWidget draw;
  };

  std::vector<Entry> entries_;
};

/// Everything is optional, and is used only during the call.
struct Options {
  /// The objects that a reference's picker offers.
  Heap* heap = nullptr;
  /// The derived types that a polymorphic pointer's picker offers.
  const Registry* registry = nullptr;
  /// With it, an instance is compared with its prefab, and an edit marks an override.
  Prefabs* prefabs = nullptr;
  /// Gets one step for each gesture on managed objects.
  History* history = nullptr;
  /// Take the place of the inspector's own.
  const Widgets* widgets = nullptr;
  /// What references call an object. Where it is unset or gives nothing, that is the object's name as an
  /// asset, its property `name`, or its type and a number.
  std::function<std::string(const Object&)> name_of{};
  /// Whether a search box comes first.
  bool search = true;
};

}  // namespace imgui

namespace detail::ui {

struct WidgetsAccess {
  static const CustomWidget* find(const imgui::Widgets* widgets, const Type& type) noexcept {
    for (std::size_t i = widgets != nullptr ? widgets->entries_.size() : 0; i-- > 0;) {
      const auto& entry = widgets->entries_[i];
      if (entry.key != 0 ? entry.key == raw(type).key : entry.type_name == type.name()) return &entry.draw;
    }
    return nullptr;
  }
};

}  // namespace detail::ui
}  // namespace tain
