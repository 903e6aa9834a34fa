// Saves, loads, copies and edits the entities of an EnTT registry. Link tain::entt.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/edit.hpp>
#include <tain/markers.hpp>

#include <tain/detail/binary/columns.hpp>
#include <tain/detail/entt/component_ops.hpp>
#include <tain/detail/entt/entity_index.hpp>
#include <tain/detail/json/whole_tree.hpp>

// It has no enumerators, which only reflection can see.
TAIN_ENUM(entt::entity)

namespace tain {
namespace detail::ecs {
struct Internals;
}  // namespace detail::ecs

namespace ecs {

/// The component types of a game. One list can serve any number of registries.
class Components {
 public:
  /// A load or a copy gives an entity its components in the order in which they are listed. A type that is
  /// listed again keeps its place. It fails, and adds nothing, if two types have or had one name.
  template <class... T>
  Result<void> add() {
    const detail::ecs::ComponentOps* const listed[] = {&detail::ecs::component_ops<T>..., nullptr};
    return add({listed, sizeof...(T)});
  }

  /// These are neither saved, copied nor restored, and need no description. A pool that is neither listed nor
  /// ignored is an error wherever its components would be lost.
  template <class... T>
  void ignore() {
    (ignore(entt::type_hash<T>::value()), ...);
  }
  /// The same for a pool that has an id of its own, as in `"selected"_hs`.
  void ignore(entt::id_type pool);

  /// A load drops the components of this name, where it would keep unknown ones.
  void retire(std::string_view name);

  /// In the order in which they were listed: for a menu, a `tain::Registry` or a schema lock.
  [[nodiscard]] std::span<const Type* const> types() const noexcept { return types_; }

 private:
  friend detail::ecs::Internals;

  Result<void> add(std::span<const detail::ecs::ComponentOps* const> listed);

  std::vector<const detail::ecs::ComponentOps*> listed_;
  std::vector<const Type*> types_;
  std::vector<entt::id_type> ignored_;
  std::vector<std::string> retired_;
};

/// A component that holds what a load found for its entity under names that are not listed. A save writes it
/// back, and a copy of the entity has it too. Remove it to discard that.
struct UnknownComponents {
  TAIN_CLASS(UnknownComponents, transient)

  /// An object of their saved forms, by name.
  Tree saved_forms;
  // NOLINTNEXTLINE(readability-identifier-naming): it is not for users
  std::shared_ptr<const std::map<std::string, Tree, std::less<>>> shared_{};
};

/// A component that gives its entity a name in JSON, in place of its number: up to 12 letters, digits and
/// underscores. A load adds it for such a name. Of several entities with one name, the first gets it.
struct SavedName {
  TAIN_CLASS(SavedName)

  TAIN_MEMBER(text) std::string text;
};

/// Says what each entity of a save, or each original of a copy, has become.
class EntityMap {
 public:
  /// `entt::null` for an id that is not among them.
  [[nodiscard]] entt::entity operator[](entt::entity original) const noexcept {
    const std::size_t position = originals_.find(original);
    return position != detail::nowhere ? entities_[position] : entt::null;
  }
  /// The same for an entity that JSON has under a `SavedName`.
  [[nodiscard]] entt::entity operator[](std::string_view name) const noexcept;

  /// All the new entities.
  [[nodiscard]] std::span<const entt::entity> all() const noexcept { return entities_; }

 private:
  friend detail::ecs::Internals;

  detail::ecs::EntityIndex originals_;
  /// Sorted. Their entities follow those of the originals.
  std::vector<std::string> names_;
  std::vector<entt::entity> entities_;
};

/// What a load has added to a registry.
struct Loaded {
  LoadReport report;
  EntityMap entities;
};

/// What a save takes: `registry`, or `{registry, some_entities}`. It refers to both.
class Entities {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Entities(entt::registry& registry) noexcept : registry_(&registry), is_writable_(true) {}
  Entities(const entt::registry& registry) noexcept : registry_(&registry) {}
  // NOLINTEND(google-explicit-constructor)
  Entities(entt::registry& registry, std::span<const entt::entity> only) noexcept
      : registry_(&registry), only_(only), is_writable_(true) {}
  Entities(const entt::registry& registry, std::span<const entt::entity> only) noexcept
      : registry_(&registry), only_(only) {}

 private:
  friend detail::ecs::Internals;

  const entt::registry* registry_;
  std::optional<std::span<const entt::entity>> only_;
  bool is_writable_ = false;
};

/// Copies entities as `tain::clone_graph` copies objects. The copies refer to each other as the originals do,
/// and to any other entity as before. After an error nothing has changed.
[[nodiscard]] Result<EntityMap> clone(entt::registry& registry, const Components& components,
                                      std::span<const entt::entity> entities, const Contexts& context = {});

/// Changes a registry in steps that can be undone. With no transaction open, each call is a step of its own.
/// The registry and the list of components must outlive the history's last undo or redo.
class Editor {
 public:
  /// With a history of its own.
  Editor(entt::registry& registry, const Components& components, const HistorySettings& settings = {});
  /// With a history that other editors, and the objects of a heap, may share.
  Editor(entt::registry& registry, const Components& components, History& history) noexcept;
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  /// For `undo`, `redo`, and a `tain::Transaction`.
  [[nodiscard]] History& history() const noexcept { return *history_; }
  [[nodiscard]] entt::registry& registry() const noexcept { return registry_; }
  [[nodiscard]] const Components& components() const noexcept { return components_; }

  Result<entt::entity> create();
  /// Records entities that were just made in another way, as by a load.
  Result<void> created(std::span<const entt::entity> entities);
  /// As `ecs::clone`.
  Result<EntityMap> clone(std::span<const entt::entity> entities);

  /// Undo brings them back with the same ids, which no new entity takes while the step lasts.
  Result<void> destroy(std::span<const entt::entity> entities);
  Result<void> destroy(entt::entity entity) { return destroy({&entity, 1}); }

  /// Adds a default component.
  Result<void> add(entt::entity entity, const Type& component);
  template <class Component>
  Result<void> add(entt::entity entity) {
    return add(entity, type_of<Component>());
  }

  Result<void> remove(entt::entity entity, const Type& component);
  template <class Component>
  Result<void> remove(entt::entity entity) {
    return remove(entity, type_of<Component>());
  }

  /// As `tain::set` and `tain::set_text`. The registry's `on_update` listeners then hear of it.
  template <class Component, class T>
  Result<void> set(entt::entity entity, std::string_view path, T&& value) {
    return edit(entity, type_of<Component>(), path,
                [&](View component) { return tain::set(component, path, std::forward<T>(value)); });
  }
  Result<void> set_text(entt::entity entity, const Type& component, std::string_view path,
                        std::string_view text);

  /// Call it in a transaction before you change, add or remove the entity's components through the registry.
  Result<void> watch(entt::entity entity);
  /// The same for one type, which copies less.
  Result<void> watch(entt::entity entity, const Type& component);

 private:
  struct OwnHistory;

  Result<void> edit(entt::entity entity, const Type& component, std::string_view path,
                    detail::FunctionRef<Result<void>(View)> write);

  entt::registry& registry_;
  const Components& components_;
  OwnHistory* own_ = nullptr;
  History* history_;
};

}  // namespace ecs
}  // namespace tain

#include <tain/detail/entt/formats.hpp>

// These need tain::json and <tain/json.hpp>.
namespace tain::json {

/// Every entity, with its listed and its unknown components. A world that was loaded and not changed
/// gives the same bytes again.
[[nodiscard]] inline Result<std::string> save(const ecs::Entities& entities,
                                              const ecs::Components& components,
                                              const SaveOptions& options = {}) {
  return detail::ecs::save_json(entities, components, options);
}

/// Adds the saved entities to those of the registry. After an error nothing has changed.
[[nodiscard]] inline Result<ecs::Loaded> load(entt::registry& registry, const ecs::Components& components,
                                              std::string_view text, const LoadOptions& options = {}) {
  return detail::ecs::load_json(registry, components, text, options, &detail::parse_json_tree);
}

/// Replaces the file in one step.
[[nodiscard]] inline Result<void> save_file(const ecs::Entities& entities, const ecs::Components& components,
                                            const std::filesystem::path& path,
                                            const SaveOptions& options = {}) {
  return detail::write_saved(path, save(entities, components, options));
}

/// Like `load`. An error starts with the file's path.
[[nodiscard]] inline Result<ecs::Loaded> load_file(entt::registry& registry,
                                                   const ecs::Components& components,
                                                   const std::filesystem::path& path,
                                                   const LoadOptions& options = {}) {
  return detail::ecs::load_file(
      path, options, [&](std::string_view text) { return load(registry, components, text, options); });
}

}  // namespace tain::json

// The same, for tain::binary and <tain/binary.hpp>.
namespace tain::binary {

/// Replaces the contents of `out`, and reuses its capacity. After an error it is empty.
[[nodiscard]] inline Result<void> save(const ecs::Entities& entities, const ecs::Components& components,
                                       std::vector<std::byte>& out, const SaveOptions& options = {}) {
  return detail::ecs::save_binary(entities, components, out, options, &detail::wire::write_columns);
}

[[nodiscard]] inline Result<std::vector<std::byte>> save(const ecs::Entities& entities,
                                                         const ecs::Components& components,
                                                         const SaveOptions& options = {}) {
  std::vector<std::byte> out;
  if (auto done = save(entities, components, out, options); !done) return detail::failure(done);
  return out;
}

[[nodiscard]] inline Result<ecs::Loaded> load(entt::registry& registry, const ecs::Components& components,
                                              std::span<const std::byte> bytes,
                                              const LoadOptions& options = {}) {
  return detail::ecs::load_binary(registry, components, bytes, options, &detail::wire::read_columns);
}

[[nodiscard]] inline Result<void> save_file(const ecs::Entities& entities, const ecs::Components& components,
                                            const std::filesystem::path& path,
                                            const SaveOptions& options = {}) {
  return detail::write_saved(path, save(entities, components, options));
}

[[nodiscard]] inline Result<ecs::Loaded> load_file(entt::registry& registry,
                                                   const ecs::Components& components,
                                                   const std::filesystem::path& path,
                                                   const LoadOptions& options = {}) {
  return detail::ecs::load_file(path, options, [&](std::string_view bytes) {
    return load(registry, components, std::as_bytes(std::span(bytes)), options);
  });
}

}  // namespace tain::binary

#ifndef TAIN_COMPILED
#include <tain/detail/entt/clone.ipp>
#include <tain/detail/entt/components.ipp>
#include <tain/detail/entt/editor.ipp>
#include <tain/detail/entt/load.ipp>
#include <tain/detail/entt/save.ipp>
#include <tain/detail/file/file.ipp>
#endif
