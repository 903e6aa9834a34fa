// The inspector for entities, which gives each component to the one for values, and the list of entities.
#pragma once

#include <tain/entt_imgui.hpp>

#include <tain/detail/entt/live_links.hpp>
#include <tain/detail/imgui/controls.hpp>
#include <tain/detail/imgui/memory.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail::ecs {

/// Shows the error of a panel's last change until its next.
class PanelMessage {
 public:
  explicit PanelMessage(const char* panel) : memory_(ImGui::GetID(panel)) {}

  /// Gives whether it is a success.
  template <class T>
  bool note(const Result<T>& done) {
    memory_.set_text(ui::Fact::message, 0, done ? "" : done.error().message());
    return done.has_value();
  }

  void draw() const {
    const std::string text = memory_.text(ui::Fact::message);
    if (text.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, ui::error_colour);
    ui::draw_wrapped(text, 0);
    ImGui::PopStyleColor();
  }

 private:
  ui::Memory memory_;
};

class EntityPanel {
 public:
  EntityPanel(tain::ecs::Editor& editor, std::span<const entt::entity> entities,
              const imgui::Options& options)
      : editor_(editor),
        registry_(editor.registry()),
        entities_(entities.begin(), entities.end()),
        options_(options) {
    options_.history = &editor.history();
    options_.search = false;
  }

  bool draw() {
    std::erase_if(entities_, [&](entt::entity entity) { return !registry_.valid(entity); });
    if (entities_.empty()) return false;
    ImGui::PushID("tain::entities");
    for (const ComponentOps* const ops : all_ops(editor_.components())) {
      if (count_with(*ops) == entities_.size()) draw_component(*ops);
    }
    draw_menu();
    ImGui::PopID();
    message_.draw();
    return is_changed_;
  }

 private:
  [[nodiscard]] std::size_t count_with(const ComponentOps& ops) const {
    const Pool* const pool = registry_.storage(ops.id());
    const auto has = [&](entt::entity entity) { return pool != nullptr && pool->contains(entity); };
    return static_cast<std::size_t>(std::ranges::count_if(entities_, has));
  }

  void draw_component(const ComponentOps& ops) {
    const ui::ScopedId id(ops.type->id());
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float right = at.x + ImGui::GetContentRegionAvail().x - ui::icon_width();
    const ImGuiTreeNodeFlags leaf = ops.page_size == 0 ? ImGuiTreeNodeFlags_Leaf : 0;
    const bool is_open = ImGui::CollapsingHeader(
        "##component", ImGuiTreeNodeFlags_DefaultOpen | ImGuiTreeNodeFlags_AllowOverlap | leaf);
    ui::item_tooltip(ops.type->tooltip());
    ui::paint_text(*ImGui::GetWindowDrawList(),
                   {at.x + ImGui::GetTreeNodeToLabelSpacing(), at.y + ImGui::GetStyle().FramePadding.y},
                   right, ui::short_name(ops.type->name()), ImGui::GetColorU32(ImGuiCol_Text));
    const bool removes = ui::icon_button(ui::Icon::remove, "Remove component", right, at.y);
    if (is_open && ops.page_size != 0) is_same(ops, unknown_ops()) ? draw_unknown() : draw_values(ops);
    if (removes) change_all(ops, false);
  }

  void draw_unknown() const {
    for (const Tree& form : registry_.get<UnknownComponents>(entities_[0]).saved_forms.items())
      ui::draw_note(ui::printable(form.key()), ImGui::GetContentRegionAvail().x);
  }

  void draw_values(const ComponentOps& ops) {
    std::vector<View> views;
    views.reserve(entities_.size());
    for (const entt::entity entity : entities_)
      views.push_back(component_in(ops.assure(registry_), ops, entity));
    std::vector<entt::entity> edited;
    std::size_t next = 0;
    imgui::Options options = options_;
    options.before_change = [&](View object) {
      // The objects come in turn.
      while (views[next].address() != object.address()) next = (next + 1) % views.size();
      edited.push_back(entities_[next]);
      Result<void> watched = editor_.watch(entities_[next], *ops.type);
      return watched && options_.before_change ? options_.before_change(object) : watched;
    };
    {
      const WorldLinkKeeper links(registry_, editor_.components(), views[0]);
      if (!imgui::inspect(views, options)) return;
    }
    is_changed_ = true;
    // A listener may move the other components, so none hears before all are changed.
    for (const entt::entity entity : edited) {
      if (Pool* const pool = pool_with(registry_, ops, entity)) ops.announce(*pool, entity);
    }
  }

  void draw_menu() {
    if (!ui::begin_combo("Add component", ImGui::GetContentRegionAvail().x)) return;
    const ComponentOps* picked = nullptr;
    for (const ComponentOps* const ops : Internals::listed(editor_.components())) {
      if (count_with(*ops) != entities_.size() &&
          ui::choice(ops->type->id(), ui::short_name(ops->type->name())))
        picked = ops;
    }
    ImGui::EndCombo();
    if (picked != nullptr) change_all(*picked, true);
  }

  void change_all(const ComponentOps& ops, bool adds) {
    const ContextScope scope(options_.context);
    Transaction step(editor_.history(), join({adds ? "Add " : "Remove ", ui::short_name(ops.type->name())}));
    Result<void> done;
    for (const entt::entity entity : entities_) {
      if (done && registry_.valid(entity) && adds == (pool_with(registry_, ops, entity) == nullptr))
        done = adds ? editor_.add(entity, *ops.type) : editor_.remove(entity, *ops.type);
    }
    is_changed_ = message_.note(done ? step.commit() : done) || is_changed_;
  }

  tain::ecs::Editor& editor_;
  entt::registry& registry_;
  std::vector<entt::entity> entities_;
  imgui::Options options_;
  PanelMessage message_{"tain::entities"};
  bool is_changed_ = false;
};

/// Its id, and the first string among its components.
inline std::string label_of(const tain::ecs::Editor& editor, entt::entity entity) {
  for (const ComponentOps* const ops : all_ops(editor.components())) {
    Pool* const pool = ops->page_size != 0 ? pool_with(editor.registry(), *ops, entity) : nullptr;
    for (const Property& property : pool != nullptr ? ops->type->properties() : std::span<const Property>()) {
      if (shape(property.type()) != Shape::std_string) continue;
      const Cell cell(property, pool->value(entity));
      const std::string_view text = as<std::string>(cell.address());
      if (!text.empty()) return join({name_of(entity).view(), " ", ui::printable(text.substr(0, 100))});
    }
  }
  return std::string(name_of(entity).view());
}

inline bool draw_entity_buttons(tain::ecs::Editor& editor, std::vector<entt::entity>& selection,
                                PanelMessage& message) {
  bool is_changed = false;
  if (ImGui::Button("Create")) {
    const Result<entt::entity> made = editor.create();
    if ((is_changed = message.note(made))) selection = {*made};
  }
  const ui::EnabledIf enabled(!selection.empty());
  ImGui::SameLine();
  if (ImGui::Button("Duplicate")) {
    const Result<EntityMap> copies = editor.clone(selection);
    if ((is_changed = message.note(copies))) selection.assign(copies->all().begin(), copies->all().end());
  }
  ImGui::SameLine();
  if (ImGui::Button("Destroy") && (is_changed = message.note(editor.destroy(selection)))) selection.clear();
  return is_changed;
}

inline void draw_entity_rows(const tain::ecs::Editor& editor, std::vector<entt::entity>& selection) {
  const Pool& entities = entity_pool(editor.registry());
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entities.free_list()));
  while (clipper.Step()) {
    for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
      const entt::entity entity = entities[static_cast<std::size_t>(row)];
      const bool is_selected = std::ranges::find(selection, entity) != selection.end();
      if (!ui::choice(slot_of(entity), label_of(editor, entity), is_selected)) continue;
      if (!ImGui::GetIO().KeyCtrl) selection.clear();
      if (std::erase(selection, entity) == 0) selection.push_back(entity);
    }
  }
}

}  // namespace tain::detail::ecs

namespace tain::imgui {

TAIN_DETAIL_ONCE bool inspect(ecs::Editor& editor, std::span<const entt::entity> entities,
                              const Options& options) {
  return detail::ecs::EntityPanel(editor, entities, options).draw();
}

TAIN_DETAIL_ONCE bool list_entities(ecs::Editor& editor, std::vector<entt::entity>& selection) {
  std::erase_if(selection, [&](entt::entity entity) { return !editor.registry().valid(entity); });
  detail::ecs::PanelMessage message("tain::entity_list");
  ImGui::PushID("tain::entity_list");
  const bool is_changed = detail::ecs::draw_entity_buttons(editor, selection, message);
  message.draw();
  detail::ecs::draw_entity_rows(editor, selection);
  ImGui::PopID();
  return is_changed;
}

}  // namespace tain::imgui
