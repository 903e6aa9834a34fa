// A sorted list of entities in which an id is found at once.
#pragma once

#include <entt/entity/entity.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <tain/detail/value/node.hpp>

namespace tain::detail::ecs {

/// The place that an entity has in its registry, which later entities take with higher versions.
inline std::size_t slot_of(entt::entity entity) noexcept { return entt::to_entity(entity); }

inline bool comes_before(entt::entity a, entt::entity b) noexcept {
  return slot_of(a) != slot_of(b) ? slot_of(a) < slot_of(b) : a < b;
}

class EntityIndex {
 public:
  EntityIndex() noexcept = default;
  /// By `comes_before`, without repeats.
  explicit EntityIndex(std::vector<entt::entity> sorted);

  [[nodiscard]] std::span<const entt::entity> all() const noexcept { return sorted_; }

  /// Its position, or `nowhere`.
  [[nodiscard]] std::size_t find(entt::entity entity) const noexcept {
    const std::size_t slot = slot_of(entity);
    const std::size_t guess = slot < positions_.size() ? positions_[slot] : slot;
    return guess < sorted_.size() && sorted_[guess] == entity ? guess : search(entity);
  }

  /// The position of the first entity in that slot, or `nowhere`.
  [[nodiscard]] std::size_t find_slot(std::size_t slot) const noexcept;

 private:
  [[nodiscard]] std::size_t search(entt::entity entity) const noexcept;

  std::vector<entt::entity> sorted_;
  /// By slot. It is empty where the slots are the positions, or lie far apart.
  std::vector<std::uint32_t> positions_;
};

}  // namespace tain::detail::ecs
