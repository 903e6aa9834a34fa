tain_area_needs(binary)
