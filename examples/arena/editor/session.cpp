// Starts a session, keeps its game loaded, and switches between its stages.

#include "session.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace editor {

std::string lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string short_name(const tain::Type& type) {
  return std::string(type.name().substr(type.name().rfind(':') + 1));
}

Session::Session(std::filesystem::path content) : content_(std::move(content)) {}

// A script's finalizers may still look at the level.
Session::~Session() { scripting.stop(); }

tain::Result<std::unique_ptr<Session>> Session::start(const std::filesystem::path& game,
                                                      const std::filesystem::path& content) {
  std::unique_ptr<Session> session(new Session(content));
  tain::Result<tain::Module> loaded = tain::Module::load(session->registry, game);
  if (!loaded) return passed_on(loaded);
  session->game_.emplace(std::move(*loaded));
  if (const Outcome cleared = session->clear(); !cleared) return passed_on(cleared);
  for (Stage* const stage : {&session->scene_, &session->prefab_, &session->play_})
    add_commands(*session, stage->console);
  if (const Outcome started = session->scripting.start(); !started) return passed_on(started);
  return session;
}

const tain::Type* Session::level_class() const {
  const auto found = std::ranges::find_if(registry.types(), [](const tain::Type* type) {
    return type->find_property("entities") != nullptr && type->find_function("tick") != nullptr;
  });
  return found != registry.types().end() ? *found : nullptr;
}

std::vector<const tain::Type*> Session::classes_for(Object object, std::string_view function) const {
  const tain::Function* const taker = tain::type_of(*object).find_function(function);
  if (taker == nullptr || taker->parameters().empty()) return {};
  const tain::Type* const base = registry.find_target(taker->parameters()[0].type());
  std::vector<const tain::Type*> classes;
  for (const tain::Type* type : registry.types()) {
    if (base != nullptr && type->derives_from(*base) && type->is_default_constructible())
      classes.push_back(type);
  }
  std::ranges::sort(classes, {}, &tain::Type::name);
  return classes;
}

std::vector<std::string> Session::prefab_names() const {
  std::vector<std::string> names;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(content_ / "prefabs", missing)) {
    if (entry.path().extension() == ".json") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

void Session::enter(Stage& other, Object level, Object root) {
  set_aside_ = scene_.objects();
  other.show(level, root);
  shown_ = &other;
}

void Session::return_to_level() {
  is_paused = true;
  if (is_level_shown()) return;
  std::exchange(shown_, &scene_)->show(nullptr);
  set_aside_.clear();
  // Instances that are only waiting to be freed would still follow their prefabs, and be in their reports.
  scripting.collect();
  heap.collect();
}

Outcome Session::check_level_is_shown() const {
  if (is_level_shown()) return "";
  return refusal(tain::ErrorCode::unsupported,
                 is_playing() ? "the game is playing; stop it first" : "a prefab is open; close it first");
}

Outcome Session::reload() {
  const auto drop_commands = [this](std::string_view group) {
    for (Stage* const stage : {&scene_, &prefab_, &play_}) stage->console.remove_group(group);
  };
  return told(game_->reload({.heap = &heap,
                             .prefabs = &prefabs,
                             .history = &scene_.history,
                             .before_unload = drop_commands,
                             .other_histories = {&prefab_.history, &play_.history}}));
}

Outcome Session::collect() {
  const std::size_t before = heap.size();
  scripting.collect();
  heap.collect();
  return "freed " + std::to_string(before - heap.size()) + " of " + std::to_string(before) + " objects";
}

}  // namespace editor
