#include "stage.hpp"

#include <algorithm>
#include <functional>
#include <tain/json.hpp>

namespace editor {
namespace {

/// Empty if it cannot be saved.
std::string saved_form(Object root) { return tain::json::save(root, {.omit_defaults = true}).value_or(""); }

}  // namespace

std::string name_of(const tain::Object& object) {
  return tain::get<std::string>(object, "name").value_or("");
}

bool contains(const std::vector<Object>& objects, Object object) {
  return std::ranges::binary_search(objects, object, std::less<>());
}

Stage::Stage(tain::Heap& heap, const tain::Registry& registry)
    : history(heap, registry), console(registry, console_objects(), &history) {}

tain::ConsoleObjects Stage::console_objects() const {
  return {[this](std::string_view name) {
            const Object found = find(name);
            return found ? tain::View(*found) : tain::View();
          },
          [this] {
            std::vector<std::string> names{"level"};
            for (const Object entity : entities()) names.push_back(name_of(*entity));
            return names;
          }};
}

void Stage::show(Object level, Object root) {
  history.clear();
  selection.clear();
  level_ = level;
  root_ = root;
  mark_saved({});
}

std::vector<Object> Stage::entities() const {
  std::vector<Object> found;
  if (!level_) return found;
  for (const std::string& path :
       tain::child_paths(*level_, "entities").value_or(std::vector<std::string>())) {
    if (const Object entity = tain::get<Object>(*level_, path).value_or(nullptr)) found.push_back(entity);
  }
  return found;
}

std::vector<Object> Stage::objects() const {
  std::vector<Object> all = entities();
  all.push_back(level_);
  std::ranges::sort(all, std::less<>());
  return all;
}

Object Stage::find(std::string_view name) const {
  for (const Object entity : entities()) {
    if (name_of(*entity) == name) return entity;
  }
  return name == "level" ? level() : nullptr;
}

void Stage::trim_selection() {
  if (selection.empty()) return;
  std::erase_if(selection, [present = objects()](Object object) { return !contains(present, object); });
}

void Stage::mark_saved(const std::filesystem::path& file) {
  file_ = file;
  saved_form_ = saved_form(root_);
}

bool Stage::is_unsaved() const {
  std::error_code error;
  return saved_form(root_) != saved_form_ || (!file_.empty() && !std::filesystem::exists(file_, error));
}

}  // namespace editor
