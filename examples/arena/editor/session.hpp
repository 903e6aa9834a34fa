// An open level and all that can be done to it, with no user interface. It knows the game only by its tables.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tain/module.hpp>
#include <tain/scene.hpp>
#include <vector>

#include "file_watcher.hpp"
#include "outcome.hpp"
#include "scripting.hpp"
#include "stage.hpp"

namespace editor {

struct Point {
  float x = 0;
  float y = 0;
};

/// A type's name without its namespace.
std::string short_name(const tain::Type& type);

std::string lower_case(std::string text);

/// Put to the user before something is lost.
struct Question {
  std::string text;
  /// The label of the answer that runs `go_on`.
  const char* consent;
  std::function<Outcome()> go_on;
  /// Whether saving could come first.
  bool offers_to_save = false;
};

class Session {
 public:
  static constexpr float tick_seconds = 1.0F / 60;

  /// Scenes are in `content`, and prefabs in its folder `prefabs`.
  static tain::Result<std::unique_ptr<Session>> start(const std::filesystem::path& game,
                                                      const std::filesystem::path& content);

  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// What is shown: the level, unless it is being played or a prefab is open.
  [[nodiscard]] Stage& stage() const { return *shown_; }
  /// What a save writes. During play that is the level, and not its copy.
  [[nodiscard]] const Stage& document() const { return is_playing() ? scene_ : *shown_; }
  [[nodiscard]] std::string document_name() const;
  [[nodiscard]] bool is_level_shown() const { return shown_ == &scene_; }
  [[nodiscard]] bool is_playing() const { return shown_ == &play_; }
  [[nodiscard]] bool is_prefab_open() const { return shown_ == &prefab_; }
  /// Whether the object is the level's while something else is shown.
  [[nodiscard]] bool is_set_aside(Object object) const { return contains(set_aside_, object); }
  /// The classes of which `function` of `object` takes an object, and which can be created.
  [[nodiscard]] std::vector<const tain::Type*> classes_for(Object object, std::string_view function) const;
  [[nodiscard]] std::vector<std::string> prefab_names() const;
  [[nodiscard]] const std::filesystem::path& content() const { return content_; }
  [[nodiscard]] const tain::Module& game() const { return *game_; }
  [[nodiscard]] bool has_quit() const { return has_quit_; }

  Outcome reload();
  Outcome collect();

  // Editing, in edits.cpp. Each is one step to undo, and what it makes is selected. An empty name is made up.
  Outcome spawn(const tain::Type& type, std::string_view name, std::optional<Point> at = {});
  Outcome place(std::string_view prefab, std::string_view name, std::optional<Point> at = {});
  Outcome duplicate(std::span<const Object> entities);
  Outcome destroy(std::span<const Object> entities);
  Outcome attach(std::span<const Object> entities, const tain::Type& component);
  Outcome apply(Object instance);
  Outcome revert(Object instance, std::string_view path = {});
  Outcome unpack(Object instance);

  // Playing, in play.cpp.
  /// Shows a copy of the level, unless it does already, and lets it run.
  Outcome play();
  /// Plays one tick at a time, and is paused afterwards.
  Outcome step(std::size_t ticks);
  /// Drops the copy, and shows the level as it was left.
  Outcome stop();
  /// Runs the game on what is shown.
  Outcome tick(std::size_t count);
  /// Whether the window is to leave the game as it is.
  bool is_paused = true;

  // Files, in files.cpp. Where one of these would drop changes or replace a file, it leaves a `question`.
  Outcome clear();
  /// Of the level. A file that ends in `.bin` is binary, and any other JSON.
  Outcome save(const std::filesystem::path& file);
  Outcome load(const std::filesystem::path& file);
  Outcome save_document();
  /// Reads the document's file again.
  Outcome load_document();
  Outcome quit();
  /// Takes in the prefabs that have changed on disk, and tells of each file that has. Call it between edits.
  std::vector<Outcome> poll_files();
  /// Whether `poll_files` has found the document's file changed.
  [[nodiscard]] bool is_document_outdated() const { return files_.is_outdated(document().file()); }

  // Prefabs, in prefab_files.cpp. These may leave a `question` too.
  Outcome save_prefab(Object entity, const std::string& name);
  Outcome open_prefab(const std::string& name);
  Outcome close_prefab(bool saves);

  /// Goes on with what the `question` was about.
  Outcome consent(bool saves_first);
  /// Runs a console line with consent to whatever it would ask.
  Outcome run_forced(std::string_view line);
  std::optional<Question> question;
  /// Without a window nobody can answer, and only overwriting somebody else's change is refused.
  bool has_window = false;

  // In the order in which they must be made.
  tain::Registry registry;

 private:
  std::filesystem::path content_;
  std::optional<tain::Module> game_;

 public:
  tain::Heap heap{{.due_after_objects = 64}};
  tain::Prefabs prefabs{heap, registry, watched_store()};
  Scripting scripting{*this};

 private:
  explicit Session(std::filesystem::path content);

  [[nodiscard]] const tain::Type* level_class() const;
  /// Sets the level aside for `other`.
  void enter(Stage& other, Object level, Object root);
  void return_to_level();
  /// An error unless the level is shown.
  [[nodiscard]] Outcome check_level_is_shown() const;
  tain::Result<void> add(Object entity, std::string_view name, std::optional<Point> at);

  [[nodiscard]] tain::LoadOptions load_options() {
    return {.heap = &heap, .registry = &registry, .prefabs = &prefabs};
  }
  [[nodiscard]] std::filesystem::path prefab_file(std::string_view name) const;
  tain::PrefabStore watched_store();
  Outcome read_prefab(const std::string& name);
  Outcome write_open_prefab();
  Outcome ask_if(bool is_needed, Question asked);
  Outcome after_asking_to_save(std::function<Outcome()> go_on);
  Outcome after_asking_to_overwrite(const std::filesystem::path& file, std::function<Outcome()> write);

  Stage scene_{heap, registry};
  Stage prefab_{heap, registry};
  Stage play_{heap, registry};
  Stage* shown_ = &scene_;
  std::vector<Object> set_aside_;
  std::string open_prefab_;
  FileWatcher files_;
  std::set<std::string> used_prefabs_;
  bool is_forced_ = false;
  bool has_quit_ = false;
};

/// Gives a console `spawn`, `play`, `save` and the like.
void add_commands(Session& session, tain::Console& console);

}  // namespace editor
