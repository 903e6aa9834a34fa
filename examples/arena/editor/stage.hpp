// One thing that the editor shows: the level, a prefab that is open, or the copy that is being played.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <tain/edit.hpp>
#include <vector>

namespace editor {

using Object = tain::Ref<tain::Object>;

std::string name_of(const tain::Object& object);

/// Each has its own history and selection, so showing another loses neither.
class Stage {
 public:
  Stage(tain::Heap& heap, const tain::Registry& registry);

  /// Starts afresh with `level`, which may be null. A save writes `root`: the level, or a prefab's entity.
  void show(Object level, Object root = nullptr);

  [[nodiscard]] Object level() const { return level_; }
  [[nodiscard]] Object root() const { return root_; }
  /// Without the entries that read null. Those stay in the level's list, since a save writes back what they
  /// stand for.
  [[nodiscard]] std::vector<Object> entities() const;
  /// The level and its entities, in an order for `contains`.
  [[nodiscard]] std::vector<Object> objects() const;
  [[nodiscard]] Object find(std::string_view name) const;
  /// Takes out of the selection what has been deleted.
  void trim_selection();

  /// Empty until it is opened or saved.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// Says that `file` holds the root as it is now.
  void mark_saved(const std::filesystem::path& file);
  /// Whether closing it would lose anything. It costs a save to memory.
  [[nodiscard]] bool is_unsaved() const;

  tain::History history;
  tain::Console console;
  std::vector<Object> selection;

 private:
  [[nodiscard]] tain::ConsoleObjects console_objects() const;

  tain::Root<tain::Object> level_;
  tain::Root<tain::Object> root_;
  std::filesystem::path file_;
  std::string saved_form_;
};

/// For what `Stage::objects` gives.
bool contains(const std::vector<Object>& objects, Object object);

}  // namespace editor
