tain_area_needs(entt_imgui)
