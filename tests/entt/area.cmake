tain_area_needs(entt json binary)
