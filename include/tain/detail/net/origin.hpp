// A scene or a prefab that both ends have. Its objects are sent as their differences from the file.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/net/delta_merge.hpp>
#include <tain/detail/net/sampler.hpp>
#include <tain/detail/net/schema.hpp>
#include <tain/detail/scene/prefab_cache.hpp>

namespace tain::detail::replication {

/// What a client says of a server's origin.
enum class Verdict : std::uint8_t {
  same,
  other_values,  // it has the same objects, which are therefore sent whole
  absent,        // its objects are sent as any others
  not_yet,       // it has not loaded the scene, and will say when it has
  // Only a server has these.
  unasked,
  asked,
};

constexpr bool is_final(Verdict verdict) noexcept { return verdict <= Verdict::absent; }

struct Origin {
  struct Member {
    ObjectId id;
    /// Of a scene's.
    Handle object;
    /// A delta from nothing. It is empty if the object cannot be replicated.
    std::string state;
  };

  std::string name;
  bool is_scene = false;
  /// A scene's are in the order of their ids, and a prefab's in its own.
  std::vector<Member> members;
  std::uint64_t hash_of_objects = 0;
  std::uint64_t hash_of_values = 0;

  /// Every object that `root` leads to and that came from a file, short of assets.
  TAIN_DETAIL_COLD static Result<Origin> of_scene(std::string_view name, View root, const Schema& schema) {
    ObjectSet reached;
    const auto is_wanted = [](Handle handle) { return is_alive(handle) && !is_asset(handle); };
    const std::size_t offset = root ? offset_of_base(root.type(), key_for<Object>()) : not_a_base;
    const Handle own = offset != not_a_base ? managed_handle(as<Object>(advance(root.address(), offset))) : 0;
    if (own != 0) {
      reached.add(own);
    } else if (root) {
      for_each_reference_in(root, [&](Handle target, bool is_weak) {
        if (!is_weak && is_wanted(target)) reached.add(target);
      });
    }
    if (Result<void> done = reached.add_reached(Save::Purpose::saved_state, is_wanted); !done)
      return failure(done);
    Origin origin{std::string(name), true, {}};
    for (const Handle handle : reached.handles()) {
      const SceneInfo* const info = find_scene_info(instance_of(handle) != 0 ? instance_of(handle) : handle);
      // A file that is loaded into an object gives that no id.
      if (handle == own || (info != nullptr && info->id != 0))
        origin.members.push_back(
            {handle == own ? mixed_id(stable_hash(name), 1) : lasting_id(handle), handle, {}});
    }
    if (origin.members.empty())
      return failure(ErrorCode::not_found,
                     {"the scene ", excerpt(name), " has no object that came from a file"});
    sort_items(origin.members, [](const Member& a, const Member& b) { return a.id < b.id; });
    if (std::ranges::adjacent_find(origin.members, {}, &Member::id) != origin.members.end())
      return failure(ErrorCode::clash, {"two objects of the scene ", excerpt(name),
                                        " have the same id, as if a file had been loaded twice"});
    HandleMap positions;
    for (std::uint32_t i = 0; i < origin.members.size(); ++i) positions.set(origin.members[i].object, i + 1);
    origin.sample(schema, [&](Handle target) {
      const std::uint32_t position = positions.find(target);
      return position != 0 ? Reference::by_object_id(Reference::scene_object, origin.members[position - 1].id)
                           : Reference::to_asset(target);
    });
    return origin;
  }

  TAIN_DETAIL_COLD static Origin of_prefab(const Prefab& prefab, const Schema& schema) {
    Origin origin{prefab.name, false, {}};
    for (std::size_t i = 0; i < prefab.ids.size(); ++i)
      origin.members.push_back({member_id(prefab, i), prefab.patterns()[i], {}});
    origin.sample(schema, [&](Handle target) {
      return prefab.patterns().contains(target)
                 ? Reference::by_object_id(Reference::instance_member,
                                           member_id(prefab, prefab.patterns().position_of(target)))
                 : Reference::to_asset(target);
    });
    for (Member& member : origin.members) member.object = 0;
    return origin;
  }

  /// The tree of one of its objects. It has no value if the object has no state.
  [[nodiscard]] StateNode state_of(std::size_t member, const NetClass& kind) const {
    StateNode delta;
    StateNode state;
    if (members[member].state.empty()) return state;
    BitReader in(members[member].state);
    if (in.take_count() != kind.number) return state;
    DeltaReader(in).read(*kind.codec, delta);
    DeltaMerger merger;
    merger.merge(*kind.codec, state, delta);
    return in.failed() || merger.failed ? StateNode() : std::move(state);
  }

 private:
  /// Links are null, and so are always sent.
  TAIN_DETAIL_COLD void sample(const Schema& schema, FunctionRef<Reference(Handle)> name_of) {
    BitWriter out;
    for (Member& member : members) {
      const View object = view_of(member.object);
      const NetClass* const kind = schema.find(object.type());
      hash_of_objects =
          stable_hash(hash_of_objects + member.id, kind != nullptr ? stable_hash(kind->type->name()) : 0);
      if (kind == nullptr) continue;
      StateNode state;
      Sampler sampler(origin_tick);
      sampler.refresh(*kind->codec, state, object.address());
      if (sampler.error) continue;
      name_references(*kind->codec, state, origin_tick, [&](const Codec& codec, const StateNode& node) {
        return std::optional(!codec.has_links && is_alive(node.value) ? name_of(node.value) : Reference());
      });
      out.clear();
      out.put_count(kind->number);
      DeltaWriter::write(out, *kind->codec, state, 0);
      member.state = out.bytes();
      hash_of_values = stable_hash(hash_of_values + member.id, stable_hash(member.state));
    }
  }
};

}  // namespace tain::detail::replication
