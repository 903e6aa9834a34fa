// The edits that the history records for whichever stage is shown.

#include <algorithm>
#include <utility>

#include "session.hpp"

namespace editor {
namespace {

using tain::ErrorCode;

std::string unused_name(const Stage& stage, std::string stem) {
  stem.erase(stem.find_last_not_of("0123456789") + 1);
  std::vector<std::string> used{"level"};
  for (const Object entity : stage.entities()) used.push_back(name_of(*entity));
  std::ranges::sort(used);
  std::string name = stem;
  for (int number = 2; name.empty() || std::ranges::binary_search(used, name); ++number)
    name = stem + std::to_string(number);
  return name;
}

/// Makes one step of what `change` does to a prefab's instance.
template <class Change>
Outcome change_instance(tain::History& history, std::string_view label, Object object, const Change& change) {
  const Object root = tain::instance_root(object);
  if (!root) return refusal(ErrorCode::not_found, "that is no instance of a prefab");
  tain::Transaction step(history, label);
  if (const tain::Result<void> watched = history.watch(root); !watched) return passed_on(watched);
  Outcome changed = change();
  if (!changed) return changed;
  const tain::Result<void> recorded = step.commit();
  return recorded ? changed : passed_on(recorded);
}

}  // namespace

tain::Result<void> Session::add(Object entity, std::string_view name, std::optional<Point> at) {
  if (is_prefab_open())
    return refusal(ErrorCode::unsupported, "a prefab holds one entity; close it to add another");
  if (!name.empty() && stage().find(name))
    return refusal(ErrorCode::clash, "there is an object called \"" + std::string(name) + "\" already");
  const std::string own = name_of(*entity);
  const std::string chosen =
      name.empty() ? unused_name(stage(), own.empty() ? lower_case(short_name(tain::type_of(*entity))) : own)
                   : std::string(name);
  tain::Result<void> done = stage().history.watch(stage().level(), "entities");
  if (done) done = tain::call(*stage().level(), "add", entity);
  if (done) done = tain::set(*entity, "name", chosen);
  if (done && at) done = tain::set(*entity, "position.x", at->x);
  if (done && at) done = tain::set(*entity, "position.y", at->y);
  return done;
}

Outcome Session::spawn(const tain::Type& type, std::string_view name, std::optional<Point> at) {
  if (const auto classes = classes_for(stage().level(), "add");
      std::ranges::none_of(classes, [&](const tain::Type* one) { return *one == type; })) {
    std::string names;
    for (const tain::Type* one : classes) names += (names.empty() ? "" : ", ") + short_name(*one);
    return refusal(ErrorCode::wrong_type,
                   std::string(type.name()) + " cannot be spawned; these can: " + names);
  }
  tain::Transaction step(stage().history, "Spawn " + short_name(type));
  const tain::Result<Object> entity = stage().history.create(type);
  if (!entity) return passed_on(entity);
  tain::Result<void> done = add(*entity, name, at);
  if (done) done = step.commit();
  if (done) stage().selection = {*entity};
  return quietly(done);
}

Outcome Session::place(std::string_view prefab, std::string_view name, std::optional<Point> at) {
  tain::Transaction step(stage().history, "Place " + std::string(prefab));
  const tain::Result<Object> entity = prefabs.instantiate(prefab);
  if (!entity) return passed_on(entity);
  stage().history.created(*entity);
  tain::Result<void> done = add(*entity, name, at);
  if (done) done = step.commit();
  if (done) stage().selection = {*entity};
  return quietly(done);
}

Outcome Session::duplicate(std::span<const Object> entities) {
  tain::Transaction step(stage().history, "Duplicate");
  tain::Result<std::vector<Object>> copies = tain::clone_graph(heap, entities);
  if (!copies) return passed_on(copies);
  for (const Object copy : *copies) {
    stage().history.created(copy);
    const Point beside{tain::get<float>(*copy, "position.x").value_or(0) + 1,
                       tain::get<float>(*copy, "position.y").value_or(0) - 1};
    if (const tain::Result<void> done = add(copy, {}, beside); !done) return passed_on(done);
  }
  const tain::Result<void> done = step.commit();
  if (done) stage().selection = std::move(*copies);
  return quietly(done);
}

Outcome Session::destroy(std::span<const Object> entities) {
  const Object level = stage().level();
  tain::Transaction step(stage().history, "Delete");
  tain::Result<void> done = stage().history.watch(level, "entities");
  for (const Object entity : entities) {
    if (entity == level) return refusal(ErrorCode::unsupported, "the level itself cannot be deleted");
    if (done) done = tain::call(*level, "remove", entity);
    if (done) done = stage().history.destroy(entity);
  }
  return quietly(done ? step.commit() : done);
}

Outcome Session::attach(std::span<const Object> entities, const tain::Type& component) {
  tain::Transaction step(stage().history, "Add " + short_name(component));
  for (const Object entity : entities) {
    const tain::Result<tain::Value> made = tain::default_object(component);
    if (!made) return passed_on(made);
    if (const tain::Result<void> watched = stage().history.watch(entity); !watched) return passed_on(watched);
    const tain::View arguments[] = {*made};
    if (const auto called = tain::call_views(*entity, "attach", arguments); !called) return passed_on(called);
  }
  return quietly(step.commit());
}

// The game marks an entity's name and position `per_instance`, so these two leave them alone.
Outcome Session::apply(Object instance) {
  // The prefab's file, and through it the level, would get whatever the game has done to the copy.
  if (is_playing()) return check_level_is_shown();
  return change_instance(stage().history, "Apply", instance, [&] { return told(prefabs.apply(instance)); });
}

Outcome Session::revert(Object instance, std::string_view path) {
  return change_instance(stage().history, "Revert", instance,
                         [&] { return quietly(prefabs.revert(instance, path)); });
}

Outcome Session::unpack(Object instance) {
  return change_instance(stage().history, "Unpack", instance,
                         [&] { return quietly(tain::unpack(instance)); });
}

}  // namespace editor
