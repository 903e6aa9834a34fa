// Opens and saves a session's scenes and prefabs, notices when others change them, and asks before anything
// is lost.

#include <algorithm>
#include <tain/binary.hpp>
#include <tain/json.hpp>
#include <utility>

#include "session.hpp"

namespace editor {
namespace {

using std::filesystem::path;

constexpr tain::SaveOptions authored{.omit_defaults = true};

bool is_binary(const path& file) { return lower_case(file.extension().string()) == ".bin"; }

bool is_file(const path& file) {
  std::error_code missing;
  return std::filesystem::is_regular_file(file, missing);
}

bool is_same_file(const path& a, const path& b) {
  std::error_code missing;
  return std::filesystem::equivalent(a, b, missing);
}

std::string scene_name(const path& file) { return file.empty() ? "New scene" : file.filename().string(); }

bool lacks_prefab(Object level, std::string_view name) {
  return std::ranges::any_of(tain::unresolved(level), [&](const tain::Unresolved& one) {
    return one.kind == tain::LoadChange::missing_prefab && one.name == name;
  });
}

}  // namespace

std::string Session::document_name() const {
  return is_prefab_open() ? "Prefab " + open_prefab_ : scene_name(scene_.file());
}

// Questions

Outcome Session::ask_if(bool is_needed, Question asked) {
  if (!is_needed || !has_window || is_forced_) return asked.go_on();
  question = std::move(asked);
  return "";
}

Outcome Session::after_asking_to_save(std::function<Outcome()> go_on) {
  const bool scene = has_window && scene_.is_unsaved();
  const bool prefab = has_window && prefab_.is_unsaved();
  const std::string subject = !prefab ? scene_name(scene_.file()) + " has"
                              : scene
                                  ? scene_name(scene_.file()) + " and the prefab " + open_prefab_ + " have"
                                  : "The prefab " + open_prefab_ + " has";
  return ask_if(scene || prefab, {subject + " unsaved changes.", "Discard", std::move(go_on),
                                  !scene || !scene_.file().empty()});
}

Outcome Session::after_asking_to_overwrite(const path& file, std::function<Outcome()> write) {
  if (is_forced_ || !files_.would_overwrite(file)) return write();
  const std::string changed = file.filename().string() + " has changed on disk";
  if (!has_window)
    return refusal(tain::ErrorCode::clash,
                   changed + ", so nothing was saved; to overwrite it, put `force` before the command");
  return ask_if(true, {changed + ". Saving would overwrite those changes.", "Overwrite", std::move(write)});
}

Outcome Session::consent(bool saves_first) {
  if (!question) return "";
  const std::function<Outcome()> go_on = std::move(question->go_on);
  question.reset();
  // A save that fails, or has a question of its own, has not made it safe to go on.
  if (saves_first && is_prefab_open()) {
    if (Outcome closed = close_prefab(prefab_.is_unsaved()); !closed || question) return closed;
  }
  if (saves_first && scene_.is_unsaved()) {
    if (Outcome saved = save(scene_.file()); !saved || question) return saved;
  }
  return go_on();
}

Outcome Session::run_forced(std::string_view line) {
  if (is_forced_) return refusal(tain::ErrorCode::bad_syntax, "write `force` only once");
  is_forced_ = true;
  Outcome outcome = stage().console.run(line);
  is_forced_ = false;
  return outcome;
}

// Scenes

Outcome Session::clear() {
  if (is_prefab_open()) return check_level_is_shown();
  return after_asking_to_save([this]() -> Outcome {
    const tain::Type* const type = level_class();
    if (type == nullptr)
      return refusal(tain::ErrorCode::not_found, "the game has no class with `entities` and `tick`");
    const tain::Result<Object> made = heap.create(*type);
    if (!made) return passed_on(made);
    scene_.show(*made, *made);
    return_to_level();
    return "";
  });
}

Outcome Session::save(const path& file) {
  if (is_prefab_open()) return check_level_is_shown();
  const auto write = [this, file]() -> Outcome {
    const Object level = scene_.level();
    const tain::Result<void> saved = is_binary(file) ? tain::binary::save_file(level, file, authored)
                                                     : tain::json::save_file(level, file, authored);
    if (!saved) return passed_on(saved);
    files_.accept(file, FileWatcher::version_of(file));
    scene_.mark_saved(file);
    if (is_playing()) return "saved " + document_name() + " as it was before play";
    return has_window ? "saved " + document_name() : "";
  };
  if (files_.would_overwrite(file)) return after_asking_to_overwrite(file, write);
  return ask_if(is_file(file) && !is_same_file(file, scene_.file()),
                {"There is a file called " + file.filename().string() + " already.", "Replace", write});
}

Outcome Session::load(const path& file) {
  if (is_prefab_open()) return check_level_is_shown();
  const auto read = [this, file]() -> Outcome {
    // Taken first, so that a change during the load counts as one that was not read.
    const FileWatcher::Version version = FileWatcher::version_of(file);
    Object loaded;
    const tain::Result<tain::LoadReport> report = is_binary(file)
                                                      ? tain::binary::load_file(loaded, file, load_options())
                                                      : tain::json::load_file(loaded, file, load_options());
    if (!report) return passed_on(report);
    if (!loaded || tain::type_of(*loaded) != tain::type_of(*scene_.level()))
      return refusal(tain::ErrorCode::wrong_type, file.string() + " is not a level");
    files_.accept(file, version);
    scene_.show(loaded, loaded);
    scene_.mark_saved(file);
    return_to_level();
    return told(report);
  };
  // A file that is not there gives its error at once.
  return is_file(file) ? after_asking_to_save(read) : read();
}

Outcome Session::save_document() {
  if (!is_prefab_open()) return save(scene_.file());
  return after_asking_to_overwrite(prefab_.file(), [this] { return write_open_prefab(); });
}

Outcome Session::load_document() {
  const auto read = [this] { return read_prefab(open_prefab_); };
  if (!is_prefab_open()) return load(scene_.file());
  return ask_if(prefab_.is_unsaved(),
                {"The prefab " + open_prefab_ + " has unsaved changes.", "Discard", read});
}

Outcome Session::quit() {
  return after_asking_to_save([this] {
    has_quit_ = true;
    return "";
  });
}

std::vector<Outcome> Session::poll_files() {
  std::vector<Outcome> news;
  if (files_.poll(scene_.file())) {
    news.emplace_back(scene_name(scene_.file()) +
                      (is_file(scene_.file()) ? " has changed on disk" : " has been deleted"));
  }
  // A reload may come to use more prefabs.
  for (const std::string& name : std::set(used_prefabs_)) {
    if (!files_.poll(prefab_file(name))) continue;
    if (!is_file(prefab_file(name))) {
      news.emplace_back("the prefab " + name + " has been deleted");
      continue;
    }
    news.emplace_back("the prefab " + name + " has changed on disk");
    news.push_back(catch_exceptions([&] { return told(prefabs.reload(name)); }));
    if (news.back() && lacks_prefab(scene_.level(), name))
      news.emplace_back("open the scene again to get its instances back");
  }
  return news;
}

}  // namespace editor
