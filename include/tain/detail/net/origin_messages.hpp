// What a server tells one client about its scenes and prefabs.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <tain/detail/net/client_state.hpp>

namespace tain::detail::replication {

class OriginMessages {
 public:
  /// Asks about each new scene and each prefab that is needed, and tells of the scenes' objects that have
  /// ended.
  void tell(ClientState& client, FunctionRef<void(std::string_view message)> push) {
    const ServerObjects& objects = client.objects();
    while (seen_ < objects.origin_count()) {
      const std::shared_ptr<ServerOrigin>& origin = objects.origin(++seen_);
      if (origin == nullptr || !origin->is_scene) continue;
      client.ask_about(seen_);
      scenes_.push_back({origin, 0});
    }
    for (const std::uint32_t number : std::exchange(client.to_ask, {})) {
      if (objects.origin(number) != nullptr) ask(*objects.origin(number), push);
    }
    std::erase_if(scenes_, [&](Scene& scene) {
      const bool has_it = client.verdict_on(scene.origin->number) < Verdict::absent;
      if (has_it && (!scene.is_bound || scene.told < scene.origin->gone.size()))
        tell_gone(client, scene, push);
      return objects.origin(scene.origin->number) == nullptr &&
             (!has_it || scene.told == scene.origin->gone.size());
    });
  }

  /// What follows `Message::origin` from a client; nothing if that answers no question.
  static std::optional<std::pair<std::uint32_t, Verdict>> read_verdict(BitReader& in, ClientState& client) {
    const auto origin = static_cast<std::uint32_t>(in.take_count());
    const auto verdict = static_cast<Verdict>(in.take(2));
    if (!in.ends_here() || origin - 1 >= client.objects().origin_count() ||
        client.verdict_on(origin) == verdict ||
        (client.verdict_on(origin) != Verdict::asked && client.verdict_on(origin) != Verdict::not_yet))
      return std::nullopt;
    return std::pair(origin, verdict);
  }

 private:
  struct Scene {
    std::shared_ptr<const ServerOrigin> origin;
    /// How many of those that are gone the client has been told of.
    std::size_t told;
    bool is_bound = false;
  };

  TAIN_DETAIL_COLD static void ask(const ServerOrigin& origin, FunctionRef<void(std::string_view)> push) {
    BitWriter out;
    put_message(out, Message::origin);
    out.put_count(origin.number);
    out.put_flag(origin.is_scene);
    out.put_text(origin.name);
    out.put(origin.hash_of_objects, 64);
    out.put(origin.hash_of_values, 64);
    push(out.bytes());
  }

  /// One that the client may have a copy of waits, so that its last state and calls come first.
  static void tell_gone(ClientState& client, Scene& scene, FunctionRef<void(std::string_view)> push) {
    BitWriter out;
    put_message(out, Message::gone);
    out.put_count(scene.origin->number);
    const std::size_t first = scene.told;
    for (; scene.told < scene.origin->gone.size(); ++scene.told) {
      const auto [member, id] = scene.origin->gone[scene.told];
      if (id != 0 && client.stage_of(index_of(id)) != ClientState::Stage::absent &&
          net_id(index_of(id), client.objects()[index_of(id)].generation) == id)
        break;
      out.put_flag(true);
      out.put_count(member, 4);
    }
    out.put_flag(false);
    // Any packet has the client look again at its references to the scene's objects.
    if (!std::exchange(scene.is_bound, true) || scene.told != first) push(out.bytes());
  }

  std::uint32_t seen_ = 0;
  std::vector<Scene> scenes_;
};

}  // namespace tain::detail::replication
