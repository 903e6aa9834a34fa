// Saves an entity as a prefab, and opens a prefab in a stage of its own.

#include <tain/json.hpp>
#include <utility>

#include "session.hpp"

namespace editor {

std::filesystem::path Session::prefab_file(std::string_view name) const {
  return content_ / "prefabs" / (std::string(name) + ".json");
}

/// Every prefab is read and written through this, also by `Prefabs` and by an undo, so none goes unwatched.
tain::PrefabStore Session::watched_store() {
  const tain::PrefabStore folder = tain::json::prefab_folder(content_ / "prefabs");
  const auto accept_if = [this](tain::Result<void> written, std::string_view name) {
    if (written) files_.accept(prefab_file(name), FileWatcher::version_of(prefab_file(name)));
    return written;
  };
  return {
      .load =
          [this, folder](std::string_view name, Object& root, const tain::LoadOptions& options) {
            used_prefabs_.emplace(name);
            files_.watch(prefab_file(name));
            return folder.load(name, root, options);
          },
      .save = [=](std::string_view name, Object root) { return accept_if(folder.save(name, root), name); },
      .read = folder.read,
      .write = [=](std::string_view name,
                   std::string_view bytes) { return accept_if(folder.write(name, bytes), name); }};
}

Outcome Session::save_prefab(Object entity, const std::string& name) {
  if (!is_level_shown()) return check_level_is_shown();
  if (entity == stage().level())
    return refusal(tain::ErrorCode::unsupported, "the level itself cannot be a prefab");
  std::error_code missing;
  const bool exists = std::filesystem::exists(prefab_file(name), missing);
  const bool is_instance = !tain::prefab_name(entity).empty();
  const bool is_own = is_instance && tain::prefab_name(entity) == name;
  // Saved blindly, a prefab that this one is made of could come to contain itself.
  if (exists && is_instance && !is_own)
    return refusal(tain::ErrorCode::clash, "there is a prefab called \"" + name + "\" already");
  const auto write = [this, entity, name, is_own]() -> Outcome {
    if (!entity) return refusal(tain::ErrorCode::not_found, "the entity is gone");
    if (is_own) return apply(entity);
    const tain::Result<void> saved = watched_store().save(name, entity);
    return saved ? told(prefabs.reload(name)) : passed_on(saved);
  };
  // An apply changes only its overrides in the file, and keeps what others have changed there.
  if (!is_own && files_.would_overwrite(prefab_file(name)))
    return after_asking_to_overwrite(prefab_file(name), write);
  return ask_if(exists, {"There is a prefab called " + name + " already. Its instances would change too.",
                         "Replace", write});
}

Outcome Session::open_prefab(const std::string& name) {
  return is_level_shown() ? read_prefab(name) : check_level_is_shown();
}

Outcome Session::read_prefab(const std::string& name) {
  const FileWatcher::Version version = FileWatcher::version_of(prefab_file(name));
  Object root;
  const tain::Result<tain::LoadReport> report = watched_store().load(name, root, load_options());
  if (!report) return passed_on(report);
  if (!root)
    return refusal(tain::ErrorCode::not_found, "the prefab " + name + " has no root that this game knows");
  // The panels show a level, so the prefab gets an empty one to stand in.
  const tain::Result<Object> level = heap.create(tain::type_of(*scene_.level()));
  if (!level) return passed_on(level);
  if (const tain::Result<void> added = tain::call(**level, "add", root); !added) return passed_on(added);
  files_.accept(prefab_file(name), version);
  open_prefab_ = name;
  enter(prefab_, *level, root);
  prefab_.mark_saved(prefab_file(name));
  prefab_.selection = {root};
  return told(report);
}

Outcome Session::write_open_prefab() {
  if (!prefab_.root())
    return refusal(tain::ErrorCode::not_found,
                   "the prefab's root is deleted; undo that, or discard the changes");
  if (const auto saved = watched_store().save(open_prefab_, prefab_.root()); !saved) return passed_on(saved);
  prefab_.mark_saved(prefab_file(open_prefab_));
  const Outcome followed = told(prefabs.reload(open_prefab_));
  return followed && has_window ? "saved the prefab " + open_prefab_ + "\n" + *followed : followed;
}

Outcome Session::close_prefab(bool saves) {
  if (!is_prefab_open()) return refusal(tain::ErrorCode::not_found, "no prefab is open");
  const auto close = [this, saves] {
    Outcome saved = saves ? write_open_prefab() : "";
    if (saved) return_to_level();
    return saved;
  };
  if (saves) return after_asking_to_overwrite(prefab_.file(), close);
  return ask_if(prefab_.is_unsaved(),
                {"The prefab " + open_prefab_ + " has unsaved changes.", "Discard", close});
}

}  // namespace editor
