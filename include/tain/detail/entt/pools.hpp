// What saving, copying and editing all ask of a registry and of the list of its components.
#pragma once

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

#include <tain/entt.hpp>

#include <tain/detail/value/id_reader.hpp>
#include <tain/detail/value/sort.hpp>

namespace tain::detail::ecs {

using EntityTraits = entt::entt_traits<entt::entity>;
using EntityPool = entt::basic_storage<entt::entity>;

/// No entity has this slot, which `entt::null` has, or this version, which `entt::tombstone` has.
inline constexpr std::size_t null_slot = EntityTraits::entity_mask;
inline constexpr std::size_t dead_version = EntityTraits::version_mask;

inline entt::entity make_id(std::size_t slot, std::size_t version) noexcept {
  return EntityTraits::construct(static_cast<EntityTraits::entity_type>(slot),
                                 static_cast<EntityTraits::version_type>(version));
}

/// "12", or with a version "12v3".
inline IdName name_of_id(std::uint64_t id) noexcept {
  const auto entity = static_cast<entt::entity>(id);
  IdName name;
  if (entity == entt::null) return name;
  char* end = std::to_chars(name.chars, name.chars + 11, slot_of(entity)).ptr;
  if (entt::to_version(entity) != 0) {
    *end = 'v';
    end = std::to_chars(end + 1, std::end(name.chars), entt::to_version(entity)).ptr;
  }
  name.size = static_cast<std::size_t>(end - name.chars);
  return name;
}

inline IdName name_of(entt::entity entity) noexcept { return name_of_id(entt::to_integral(entity)); }

/// The id that has exactly this name.
inline std::optional<entt::entity> id_named(std::string_view name) noexcept {
  std::size_t slot = 0;
  std::size_t version = 0;
  const char* const end = name.data() + name.size();
  const char* const next = std::from_chars(name.data(), end, slot).ptr;
  if (next != end) std::from_chars(next + 1, end, version);
  const entt::entity entity = make_id(slot, version);
  return !name.empty() && name_of(entity).view() == name ? std::optional(entity) : std::nullopt;
}

/// Stands for the registry where a save or load asks for its root.
struct WorldRoot {
  TAIN_CLASS(WorldRoot, named("world"))
};

/// What the root of a saved world says.
inline constexpr std::string_view world_name = "entt::registry";

/// What a load takes for an entity: its places in the registry and in the map of ids.
inline constexpr std::uint64_t entity_overhead = 6 * sizeof(entt::entity);

/// The value, outside its pool and then inside, and the entity's places in both.
inline std::uint64_t cost_of_component(const Type& type) noexcept {
  return 2 * type.size() + 3 * sizeof(entt::entity);
}

inline Result<void> check_creatable(const Type& type) {
  if (type.is_default_constructible()) return {};
  return failure(ErrorCode::unsupported,
                 {type.name(), " cannot be created, so no load could read it; give it ",
                  "a default constructor or an as_factory function"});
}

using OpsList = std::vector<const ComponentOps*>;

struct Internals {
  static const OpsList& listed(const Components& components) noexcept { return components.listed_; }
  static bool is_ignored(const Components& components, entt::id_type pool) noexcept {
    return std::ranges::find(components.ignored_, pool) != components.ignored_.end();
  }
  static bool is_retired(const Components& components, std::string_view name) noexcept {
    return std::ranges::find(components.retired_, name) != components.retired_.end();
  }

  static const entt::registry& registry(const Entities& entities) noexcept { return *entities.registry_; }
  static const auto& only(const Entities& entities) noexcept { return entities.only_; }
  static bool is_writable(const Entities& entities) noexcept { return entities.is_writable_; }

  static EntityIndex& originals(EntityMap& map) noexcept { return map.originals_; }
  static std::vector<std::string>& names(EntityMap& map) noexcept { return map.names_; }
  static std::vector<entt::entity>& entities(EntityMap& map) noexcept { return map.entities_; }
};

inline const ComponentOps& unknown_ops() noexcept { return component_ops<UnknownComponents>; }
inline const ComponentOps& name_ops() noexcept { return component_ops<SavedName>; }

inline bool is_same(const ComponentOps& a, const ComponentOps& b) noexcept {
  return same_type(*a.type, *b.type);
}

/// The listed types, and then Tain's own two.
inline OpsList all_ops(const Components& components) {
  OpsList all = Internals::listed(components);
  all.push_back(&name_ops());
  all.push_back(&unknown_ops());
  return all;
}

inline const Pool& entity_pool(const entt::registry& registry) { return *registry.storage<entt::entity>(); }

/// Through this, no listener hears.
inline EntityPool& quiet_entity_pool(entt::registry& registry) { return registry.storage<entt::entity>(); }

/// Whether no entity has ever had the slot.
inline bool is_unused(const Pool& entities, std::size_t slot) noexcept {
  return entities.current(make_id(slot, 0)) == dead_version;
}

/// Gives a slot this id, as the next that the registry hands out.
inline void add_released(EntityPool& entities, entt::entity next) {
  entities.generate(next);
  entities.free_list(entities.free_list() - 1);
}

/// Null if the entity has no such component.
inline Pool* pool_with(entt::registry& registry, const ComponentOps& ops, entt::entity entity) {
  Pool* const pool = registry.storage(ops.id());
  return pool != nullptr && pool->contains(entity) ? pool : nullptr;
}

/// Empty for a tag.
inline View component_in(Pool& pool, const ComponentOps& ops, entt::entity entity) noexcept {
  return ops.page_size != 0 ? View(*ops.type, pool.value(entity)) : View();
}

/// The error, with the component's place in front.
inline std::unexpected<Error> blame(entt::entity entity, const Type& component, const Error& error) {
  return failure(error.code(),
                 {"the ", component.name(), " of entity ", name_of(entity).view(), ": ", error.message()});
}

inline Result<void> check_valid(const entt::registry& registry, entt::entity entity) {
  if (entity == entt::null) return failure(ErrorCode::not_found, {"the entity is null"});
  if (registry.valid(entity)) return {};
  return failure(ErrorCode::not_found, {"there is no entity ", name_of(entity).view(), " in the registry"});
}

/// An entity may be given more than once.
inline Result<EntityIndex> index_of(const entt::registry& registry, std::span<const entt::entity> entities) {
  for (const entt::entity entity : entities) {
    if (auto valid = check_valid(registry, entity); !valid) return failure(valid);
  }
  std::vector<entt::entity> sorted(entities.begin(), entities.end());
  sort_items(sorted, &comes_before);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  return EntityIndex(std::move(sorted));
}

/// Fails if one of the entities has a component in a pool that is neither listed nor ignored.
inline Result<void> check_listed(const entt::registry& registry, const Components& components,
                                 std::span<const entt::entity> entities) {
  std::vector<entt::id_type> known;
  for (const ComponentOps* const ops : all_ops(components)) known.push_back(ops->id());
  for (const auto& [id, pool] : registry.storage()) {
    if (pool.empty() || std::ranges::find(known, id) != known.end() || Internals::is_ignored(components, id))
      continue;
    for (const entt::entity entity : entities) {
      if (!pool.contains(entity)) continue;
      const std::string_view type = pool.info().name();
      const std::string advice =
          id == pool.info().hash()
              ? join({", which is not listed and would be lost; pass it to Components::add or ignore"})
              : join({" in the pool ", id,
                      ", which has an id of its own and would be lost; pass that id to "
                      "Components::ignore, or give the component a type of its own"});
      return failure(ErrorCode::unsupported, {"entity ", name_of(entity).view(), " has a ",
                                              type.empty() ? "component" : type, advice});
    }
  }
  return {};
}

/// Whether a value of this type may have an `after_load` hook inside. A container's table says so of all.
inline bool may_have_hooks(const Type& type, std::vector<const Type*>& met) {
  if (!has_trait(type, trait::after_load) || std::ranges::find(met, &type) != met.end()) return false;
  met.push_back(&type);
  if (is_polymorphic_member(type)) return true;
  for (const Function& hook : raw(type).class_data->hooks) {
    if (hook.has(after_load)) return true;
  }
  const auto has = [&](const Type* part) { return part != nullptr && may_have_hooks(*part, met); };
  for (std::size_t i = 0; type.alternative(i) != nullptr; ++i) {
    if (has(type.alternative(i))) return true;
  }
  return has(type.element_type()) || std::ranges::any_of(type.properties(), [&](const Property& property) {
           return has(&property.type());
         });
}

}  // namespace tain::detail::ecs
