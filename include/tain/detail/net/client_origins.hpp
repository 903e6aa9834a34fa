// The scenes and prefabs that a client has in common with its server, and the objects that come from them.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/net/origin.hpp>
#include <tain/detail/net/update.hpp>

namespace tain::detail::replication {

/// The objects of one instance of a prefab. Those that are not replicated last as long as any that is.
struct ClientInstance {
  std::uint64_t number = 0;
  std::shared_ptr<const LoadedPrefab> prefab;
  /// Each until a copy takes it.
  std::vector<Root<Object>> members;
  std::size_t copies = 0;
};

class ClientOrigins {
 public:
  /// What a server says of one of its origins.
  struct Question {
    std::uint32_t number = 0;
    Origin origin;
  };

  /// An object that has arrived.
  struct Made {
    /// 0 for one of a scene that the game has destroyed.
    Handle object = 0;
    StateNode state{};
    std::shared_ptr<ClientInstance> instance{};
  };

  ClientOrigins(Heap& heap, Prefabs* prefabs) noexcept : heap_(heap), prefabs_(prefabs) {}

  /// The verdicts that are to be sent.
  std::vector<std::pair<std::uint32_t, Verdict>> answers;

  /// It fails with `clash` if the server's scene has other objects.
  TAIN_DETAIL_COLD Result<void> add_scene(Origin scene, KnownObjects& objects) {
    const auto is_dead = [](const Origin::Member& member) { return !is_alive(member.object); };
    std::erase_if(agreed_, [&](const auto& entry) {
      if (!entry.second->is_scene || !std::ranges::all_of(entry.second->members, is_dead)) return false;
      for (const Origin::Member& member : entry.second->members) objects.remove_scene_object(member.object);
      return true;
    });
    for (const Origin::Member& member : scene.members) objects.add_scene_object(member.id, member.object);
    const std::string name = scene.name;
    unused_[name] = std::make_shared<Origin>(std::move(scene));
    const auto asked = questions_.extract(name);
    return asked ? answer_on_scene(asked.mapped()) : Result<void>();
  }

  /// A scene waits until the client has it.
  TAIN_DETAIL_COLD Result<void> answer_on_scene(const Question& question) {
    const auto own = unused_.find(question.origin.name);
    if (own == unused_.end()) {
      answers.emplace_back(question.number, Verdict::not_yet);
      return questions_[question.origin.name] = question, Result<void>();
    }
    if (own->second->hash_of_objects == question.origin.hash_of_objects)
      return agree(question, own->second), Result<void>();
    return failure(ErrorCode::clash,
                   {"the scene ", excerpt(own->first),
                    " has other objects on the server; both ends must load the same file, and call "
                    "add_scene before they change it"});
  }

  /// After an error its instances are sent as ordinary objects.
  TAIN_DETAIL_COLD Result<void> answer_on_prefab(const Question& question, const Schema& schema) {
    const std::string& name = question.origin.name;
    Result<LoadReport> loaded =
        prefabs_ != nullptr ? prefabs_->load(name) : failure(ErrorCode::not_found, {"there are no prefabs"});
    if (loaded) {
      auto own =
          std::make_shared<Origin>(Origin::of_prefab(***PrefabAccess::cache(*prefabs_).find(name), schema));
      if (own->hash_of_objects == question.origin.hash_of_objects)
        return agree(question, std::move(own)), Result<void>();
      loaded = failure(ErrorCode::clash, {"it has other objects on the server"});
    }
    answers.emplace_back(question.number, Verdict::absent);
    return failure(loaded.error().code(),
                   {"the instances of the prefab ", excerpt(name),
                    " get only their replicated properties: ", loaded.error().message()});
  }

  /// The object of a scene, or 0.
  Handle scene_object(std::uint64_t origin, std::uint64_t member) {
    const auto found = agreed_.find(origin);
    if (found == agreed_.end() || !found->second->is_scene || member >= found->second->members.size())
      return 0;
    // A scene that the server adds again has to be loaded again.
    if (const auto own = unused_.find(found->second->name);
        own != unused_.end() && own->second == found->second)
      unused_.erase(own);
    return found->second->members[static_cast<std::size_t>(member)].object;
  }

  Result<Made> make(const Update& arrival) {
    const NetClass& kind = *arrival.kind;
    const auto is_of_class = [&](Handle handle) {
      return is_alive(handle) && same_type(view_of(handle).type(), *kind.type);
    };
    Made made;
    if (arrival.origin != 0) {
      if (arrival.instance == 0) made.object = scene_object(arrival.origin, arrival.member);
      if (arrival.instance == 0 && !is_of_class(made.object)) return Made();
      const auto found = agreed_.find(arrival.origin);
      if (found == agreed_.end() || arrival.member >= found->second->members.size() ||
          found->second->is_scene != (arrival.instance == 0))
        return malformed({"it names an object that no prefab has"});
      const auto member = static_cast<std::size_t>(arrival.member);
      if (arrival.is_seeded) made.state = found->second->state_of(member, kind);
      if (arrival.instance != 0) {
        if (Result<void> taken = take_member(made, *found->second, member, arrival.instance); !taken)
          return failure(taken);
      }
      if (is_of_class(made.object)) return assume_shown(*kind.codec, made.state), std::move(made);
      // The prefab has been reloaded since, and has lost that object.
      heap_.destroy(Ref<Object>(FromHandle{}, made.object));
    }
    Result<Handle> created = HeapAccess::create(heap_, *kind.type, kind.object_offset);
    if (!created) return failure(created);
    made.object = *created;
    return made;
  }

  /// For a copy that has been destroyed.
  void leave(ClientInstance& instance) {
    if (--instance.copies != 0) return;
    if (const auto known = instances_.find(instance.number);
        known != instances_.end() && known->second.get() == &instance)
      instances_.erase(known);
    for (const Root<Object>& member : instance.members) heap_.destroy(member.ref());
  }

 private:
  void agree(const Question& question, std::shared_ptr<Origin> own) {
    answers.emplace_back(question.number, own->hash_of_values == question.origin.hash_of_values
                                              ? Verdict::same
                                              : Verdict::other_values);
    agreed_[question.number] = std::move(own);
  }

  static Root<Object>* find_member(ClientInstance& instance, ObjectId id) noexcept {
    const std::size_t position = instance.prefab->positions.find(id - 1);
    return position != nowhere && instance.members[position] ? &instance.members[position] : nullptr;
  }

  /// One that has gone and comes back is taken from an instance of its own.
  Result<void> take_member(Made& made, const Origin& prefab, std::size_t member, std::uint64_t number) {
    const ObjectId id = prefab.members[member].id;
    if (const auto known = instances_.find(number);
        known != instances_.end() && find_member(*known->second, id) != nullptr) {
      made.instance = known->second;
    } else {
      Result<Ref<Object>> root = prefabs_->instantiate(prefab.name);
      if (!root) return failure(root);
      if (!*root) return {};
      if (&heap_of(raw(*root)) != &HeapAccess::collector(heap_))
        return failure(ErrorCode::clash,
                       {"Settings::prefabs makes its instances in another heap than the client's"});
      made.instance = std::make_shared<ClientInstance>(number, extras_of(raw(*root))->prefab,
                                                       std::vector<Root<Object>>());
      for (const Handle one : extras_of(raw(*root))->members)
        made.instance->members.emplace_back(Ref<Object>(FromHandle{}, one));
      instances_.try_emplace(number, made.instance);
    }
    ++made.instance->copies;
    if (Root<Object>* const found = find_member(*made.instance, id))
      made.object = raw(std::exchange(*found, nullptr).ref());
    return {};
  }

  Heap& heap_;
  Prefabs* prefabs_;
  std::map<std::uint64_t, std::shared_ptr<Origin>> agreed_;
  /// By name: the scenes of which the server has sent nothing, and those that only the server has.
  std::map<std::string, std::shared_ptr<Origin>> unused_;
  std::map<std::string, Question> questions_;
  std::map<std::uint64_t, std::shared_ptr<ClientInstance>> instances_;
};

}  // namespace tain::detail::replication
