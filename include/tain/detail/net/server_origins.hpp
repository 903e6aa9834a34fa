// Where a server's objects come from: scenes, prefabs, and the build before a reload.
#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include <tain/detail/net/server_objects.hpp>

namespace tain::detail::replication {

inline ServerOrigin& ServerObjects::add_origin(Origin made) {
  return *origins_.emplace_back(std::make_shared<ServerOrigin>(std::move(made), origin_count() + 1));
}

inline ServerOrigin* ServerObjects::find_scene(std::string_view name) const noexcept {
  for (const std::shared_ptr<ServerOrigin>& one : origins_) {
    if (one != nullptr && one->is_scene && one->name == name) return one.get();
  }
  return nullptr;
}

inline void ServerObjects::start_from_origin(Replica& replica, const ServerOrigin* scene,
                                             std::size_t member) {
  const ServerOrigin* from = scene;
  if (const Handle root = scene == nullptr ? instance_of(replica.object) : 0) {
    const SceneExtras& instance = *extras_of(root);
    std::uint32_t& number = prefabs_[instance.prefab];
    if (number == 0) number = add_origin(Origin::of_prefab(prefab_at(root), *schema_)).number;
    from = origin(number).get();
    member = scene_info_of(replica.object).member;
    for (std::size_t i = 0; i < instance.members.size() && replica.instance == 0; ++i) {
      const NetId id = id_of(instance.members[i]);
      if (id != 0 && replicas_[index_of(id)].origin == number)
        replica.instance = replicas_[index_of(id)].instance;
    }
    if (replica.instance == 0) replica.instance = ++instances_;
  }
  if (from == nullptr) return;
  replica.origin = from->number;
  replica.member = static_cast<std::uint32_t>(member);
  StateNode state = from->state_of(member, replica.kind());
  replica.is_seeded = state.changed != 0;
  if (replica.is_seeded) replica.table->seed(replica.row, std::move(state));
}

TAIN_DETAIL_COLD inline Result<void> ServerObjects::add_scene(std::string_view name, View root,
                                                              const net::ObjectOptions& options) {
  if (find_scene(name) != nullptr)
    return failure(ErrorCode::clash, {"the server already has a scene ", excerpt(name)});
  Result<Origin> made = Origin::of_scene(name, root, *schema_);
  if (!made) return failure(made);
  for (const Origin::Member& member : made->members) {
    if (id_of(member.object) == 0 && !is_alive(scene_object(member.id))) continue;
    return failure(ErrorCode::clash,
                   {"the object ", excerpt(IdText(member.id).view()), " of the scene ", excerpt(name),
                    " is replicated already, or another scene has one with its id"});
  }
  ServerOrigin& scene = add_origin(std::move(*made));
  for (const Origin::Member& member : scene.members) add_scene_object(member.id, member.object);
  for (std::size_t i = 0; i < scene.members.size(); ++i) {
    Origin::Member& member = scene.members[i];
    if (schema_->find(view_of(member.object).type()) == nullptr) continue;
    if (Result<void> added = add(member.object, options, &scene, i); !added)
      return std::ignore = remove_scene(name), added;
    member.state = {};
  }
  relinks_ = true;
  return {};
}

TAIN_DETAIL_COLD inline Result<void> ServerObjects::remove_scene(std::string_view name) {
  ServerOrigin* const scene = find_scene(name);
  if (scene == nullptr) return failure(ErrorCode::not_found, {"the server has no scene ", excerpt(name)});
  for (std::uint32_t index = 0; index < size(); ++index) {
    if (replicas_[index].object != 0 && replicas_[index].origin == scene->number) remove(index);
  }
  for (const Origin::Member& member : scene->members) remove_scene_object(member.object);
  relinks_ = true;
  origins_[scene->number - 1] = nullptr;
  return {};
}

TAIN_DETAIL_COLD inline void ServerObjects::replace_schema(std::unique_ptr<Schema> next) {
  const std::unique_ptr<Schema> old = std::exchange(schema_, std::move(next));
  if (old->digest() == schema_->digest()) {
    for (std::size_t i = 0; i < tables_.size(); ++i) tables_[i]->plan(schema_->classes()[i]);
    compares_all_ = true;
    return;
  }
  const std::vector<Replica> before = std::exchange(replicas_, {});
  tables_.clear();
  for (const NetClass& kind : schema_->classes()) tables_.push_back(std::make_unique<ShadowTable>(kind));
  places_ = {};
  spare_.clear();
  prefabs_.clear();
  for (std::vector<std::uint32_t>* indices : {&pushed_, &ended_, &to_review}) indices->clear();
  for (std::shared_ptr<ServerOrigin>& one : origins_) {
    if (one != nullptr && !one->is_scene) one = nullptr;
    if (one == nullptr) continue;
    // The state that its objects had in their file is not known in these classes.
    one->hash_of_values = 0;
    for (ServerOrigin::Gone& gone : one->gone) gone.id = 0;
  }
  for (const Replica& replica : before) {
    if (replica.object == 0) continue;
    ServerOrigin* const scene = replica.is_of_scene() ? origin(replica.origin).get() : nullptr;
    if (!is_alive(replica.object) || schema_->find(view_of(replica.object).type()) == nullptr) {
      if (scene != nullptr && !is_alive(replica.object)) scene->gone.push_back({replica.member, 0});
      continue;
    }
    Result<void> added = add(replica.object, {.priority = replica.priority, .is_pushed = replica.is_pushed},
                             scene, replica.member);
    if (status_) status_ = std::move(added);
  }
}

}  // namespace tain::detail::replication
