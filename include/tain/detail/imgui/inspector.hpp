// What `tain::check` needs to see which rows the inspector draws.
#pragma once

#include <tain/imgui.hpp>

#include <tain/detail/imgui/part.hpp>

namespace tain::detail::ui {

inline constexpr int deepest_row = 64;

/// As `imgui::inspect`. With `all_rows`, every row starts open, and it gets the path of each.
bool draw_inspector(std::span<const View> objects, const imgui::Options& options,
                    std::vector<std::string>* all_rows);

}  // namespace tain::detail::ui
