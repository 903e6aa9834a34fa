// What the saves and loads of <tain/entt.hpp> call. They pass the format's own functions in, so that a
// program needs only the library of the format that it uses.
#pragma once

#include <tain/entt.hpp>

#include <tain/detail/file/file.hpp>

namespace tain::detail::ecs {

using tain::ecs::Components;
using tain::ecs::Entities;
using tain::ecs::EntityMap;
using tain::ecs::Loaded;
using tain::ecs::SavedName;
using tain::ecs::UnknownComponents;

Result<std::string> save_json(const Entities& entities, const Components& components,
                              const SaveOptions& options);
Result<void> save_binary(const Entities& entities, const Components& components, std::vector<std::byte>& out,
                         const SaveOptions& options, decltype(&wire::write_columns) write);

Result<Loaded> load_json(entt::registry& registry, const Components& components, std::string_view text,
                         const LoadOptions& options, decltype(&parse_json_tree) parse);
Result<Loaded> load_binary(entt::registry& registry, const Components& components,
                           std::span<const std::byte> bytes, const LoadOptions& options,
                           decltype(&wire::read_columns) read);
Result<Loaded> load_file(const std::filesystem::path& path, const LoadOptions& options,
                         FunctionRef<Result<Loaded>(std::string_view bytes)> load);

}  // namespace tain::detail::ecs
