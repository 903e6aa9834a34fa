// Shows where a link leads, and picks another object for it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tain/detail/imgui/pickers.hpp>

namespace tain::detail::ui {

inline std::string part_name(const LinkIndex& parts, std::size_t number) {
  const std::string path =
      parts.path_of(number).value_or(std::string(short_name(parts[number].type().name())));
  return path.empty() ? "This object" : printable(path);
}

inline std::string link_name(Panel& panel, const Type& link, const void* pointer) {
  if (pointer == nullptr) return "None";
  Panel::LinkTargets& targets = panel.link_targets();
  if (const std::size_t own = targets.parts.find(link, pointer); own != nowhere)
    return part_name(targets.parts, own);
  const std::optional<LinkPlace> place = targets.heap.find(link, pointer);
  if (!place) return "Elsewhere";
  return join(
      {object_name(panel.options, place->owner), place->path.empty() ? "" : ": ", printable(place->path)});
}

/// The inside of an open popup: the parts of the inspected object that fit. Gives the path of the one picked.
inline std::optional<std::string> pick_part(Panel& panel, const Type& link, const void* chosen) {
  const LinkIndex& parts = panel.link_targets().parts;
  std::vector<std::size_t> fitting;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (link_to_object(link, parts[i]) != nullptr) fitting.push_back(i);
  }
  std::optional<std::string> picked;
  const ScopedId id(link.id());
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(fitting.size()), ImGui::GetTextLineHeightWithSpacing());
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const std::size_t number = fitting[static_cast<std::size_t>(row)];
      if (choice(number, part_name(parts, number), link_to_object(link, parts[number]) == chosen))
        picked = parts.path_of(number);
    }
  }
  return picked;
}

inline void draw_link(Panel& panel, const Part& part, float width) {
  const Type& type = *part.type;
  const bool is_mixed = part.differs_in(&link_in);
  const void* const present = is_mixed ? nullptr : link_in(part.at[0]);
  if (!begin_combo(is_mixed ? mixed_text : link_name(panel, type, present), width, present == nullptr))
    return;
  ReferenceOps managed = ops<ReferenceOps>(type);
  managed.target = managed.linked;
  // Only a managed object can be saved with another.
  const std::optional<Handle> object = handle_in(panel.objects[0]) != 0 ? pick_object(panel, managed, 0)
                                       : choice(0, "None")              ? std::optional<Handle>(0)
                                                                        : std::nullopt;
  const std::optional<std::string> path = pick_part(panel, type, present);
  ImGui::EndCombo();
  if (!object && !path) return;
  panel.request(part, Change::Manner::set, "Set", [&type, object, path](View root, const std::string& at) {
    LinkIndex owned;
    if (path) owned.add(root);
    const Result<void*> target = path           ? link_to_path(type, root, *path, owned)
                                 : object != 0U ? link_into(type, view_of(object.value_or(0)))
                                                : nullptr;
    return rewrite(root, at, type, [&](void* wanted, const void* /*present*/) -> Result<void> {
      if (!target) return std::unexpected(target.error());
      return store_as(wanted, *target), Result<void>();
    });
  });
}

}  // namespace tain::detail::ui
