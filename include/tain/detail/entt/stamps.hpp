// Tells apart entities that have one id in different copies of a world. EnTT hands out the same ids to
// everybody who opens a file, so an entity that is made after a load has a random stamp, which JSON joins
// with its id to make its key.
#pragma once

#include <atomic>
#include <cstring>
#include <map>

#include <tain/detail/entt/pools.hpp>
#include <tain/detail/graph/ids.hpp>

namespace tain::detail::ecs {

/// 0 is none: the key is then the id alone.
using Stamp = std::uint32_t;

/// With any id, it gives a key of full length that starts with a 0, as no id's own name does.
inline constexpr Stamp last_stamp = 41'000'000;

/// The column of a binary file that has a row wherever the stamp differs from that of the entity before.
inline constexpr std::string_view stamps_column = "$stamps";

struct StampedId {
  static constexpr unsigned version_bits = 12;
  static constexpr unsigned slot_bits = 20;

  entt::entity entity;
  Stamp stamp;

  [[nodiscard]] std::string key() const {
    return stamp != 0 ? key_of(stamp, slot_of(entity), entt::to_version(entity))
                      : std::string(name_of(entity).view());
  }

  /// A 64-bit id can be too large for a key. It then gets a name that follows from the three, and a load
  /// gives its entity another id.
  static std::string key_of(Stamp stamp, std::uint64_t slot, std::uint64_t version) {
    if (slot >> slot_bits == 0 && version >> version_bits == 0)
      return std::string(
          IdText(first_long_id + ((std::uint64_t{stamp} << slot_bits | slot) << version_bits | version))
              .view());
    std::string name(IdText(mixed_id(mixed_id(stamp, slot), version)).view());
    // No id's own name starts with a letter.
    name[0] = 'e';
    return name;
  }

  /// Nothing for a name.
  static std::optional<StampedId> of_key(std::string_view key) {
    if (const std::optional<entt::entity> plain = id_named(key)) return StampedId{*plain, 0};
    if (key.size() != longest_id || key[0] != '0') return std::nullopt;
    const std::uint64_t bits = parse_id(key).value_or(first_long_id) - first_long_id;
    const auto stamp = static_cast<Stamp>(bits >> (slot_bits + version_bits));
    const entt::entity entity =
        make_id((bits >> version_bits) % (1U << slot_bits), bits % (1U << version_bits));
    if (stamp == 0 || stamp > last_stamp || entity == entt::null || entity == entt::tombstone)
      return std::nullopt;
    return StampedId{entity, stamp};
  }
};

/// It lives in the context of a registry that has had a load. In any other, no entity has a stamp.
class Stamps {
 public:
  /// The keys of dangling ids that could not keep their numbers.
  std::map<entt::entity, std::string> dead_keys;

  static const Stamps* in(const entt::registry& registry) { return registry.ctx().find<Stamps>(); }

  /// Before a load creates its entities. One that keeps its id keeps its stamp, and any other is a new one.
  /// `stamps` is empty if none has any.
  static Stamps& note_load(entt::registry& registry, std::span<const entt::entity> saved_ids,
                           std::span<const entt::entity> ids, std::span<const Stamp> stamps) {
    Stamps& all = registry.ctx().emplace<Stamps>();
    if (entity_pool(registry).empty()) all = {};
    if (all.loaded_.empty() && !saved_ids.empty() &&
        std::memcmp(saved_ids.data(), ids.data(), saved_ids.size_bytes()) == 0) {
      all.loaded_.assign(saved_ids.begin(), saved_ids.end());
      all.stamps_.assign(stamps.begin(), stamps.end());
      return all;
    }
    std::vector<StampedId> kept;
    for (std::size_t i = 0; i < saved_ids.size(); ++i) {
      if (saved_ids[i] == ids[i]) kept.push_back({ids[i], stamps.empty() ? 0 : stamps[i]});
    }
    if (!kept.empty()) all.add(kept, !stamps.empty() || !all.stamps_.empty());
    return all;
  }

  /// Calls `visit(position, stamp)` for each of these sorted entities.
  template <class Visit>
  void for_each(std::span<const entt::entity> entities, Visit visit) const {
    std::size_t at = 0;
    for (std::size_t i = 0; i < entities.size(); ++i) {
      while (at < loaded_.size() && loaded_[at] != entities[i] && comes_before(loaded_[at], entities[i]))
        ++at;
      visit(i, at < loaded_.size() && loaded_[at] == entities[i] ? stamp_at(at++) : of_new_);
    }
  }

  /// True only if none of them has a stamp. It is quick.
  [[nodiscard]] bool are_all_plain(std::span<const entt::entity> entities) const {
    return stamps_.empty() && entities.size() == loaded_.size() &&
           (entities.empty() || std::memcmp(entities.data(), loaded_.data(), entities.size_bytes()) == 0);
  }

 private:
  static Stamp draw() {
    // Asking the system takes longer than a small load.
    static const ObjectId start = random_id();
    static std::atomic<std::uint64_t> count;
    return static_cast<Stamp>((start + count++) % last_stamp + 1);
  }

  [[nodiscard]] Stamp stamp_at(std::size_t position) const { return stamps_.empty() ? 0 : stamps_[position]; }

  /// From the back, since most loads only append.
  void add(std::span<const StampedId> kept, bool has_stamps) {
    std::size_t old = loaded_.size();
    loaded_.resize(old + kept.size());
    if (has_stamps) stamps_.resize(loaded_.size());
    for (std::size_t left = kept.size(); left != 0;) {
      const bool is_old = old != 0 && comes_before(kept[left - 1].entity, loaded_[old - 1]);
      const StampedId next = is_old ? StampedId{loaded_[old - 1], stamp_at(old - 1)} : kept[left - 1];
      --(is_old ? old : left);
      loaded_[old + left] = next.entity;
      if (has_stamps) stamps_[old + left] = next.stamp;
    }
  }

  Stamp of_new_ = draw();
  /// Sorted. They stay when they are destroyed, since an undo may bring them back.
  std::vector<entt::entity> loaded_;
  /// One for each of those, or none.
  std::vector<Stamp> stamps_;
};

}  // namespace tain::detail::ecs
