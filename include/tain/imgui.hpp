// The inspector: Dear ImGui widgets for any reflected value. Link tain::imgui.
#pragma once

#include <concepts>
#include <span>

#include <tain/tain.hpp>

#include <tain/detail/imgui/options.hpp>
#include <tain/detail/imgui/rows.hpp>
#include <tain/edit.hpp>
#include <tain/scene.hpp>

namespace tain::imgui {

/// Draws the properties and functions that the objects share into the current window, and makes each edit in
/// all of them. Empty views are passed over. Gives whether an edit was made or a function was called that is
/// not const; those happen at the end of the call, and may destroy objects.
///
/// What it remembers between frames is plain data in the window's storage, under the current ID. Give each of
/// several inspectors in one window an ID of its own.
inline bool inspect(std::span<const View> objects, const Options& options = {}) {
  return detail::ui::draw_inspector(objects, options);
}

/// The same for a vector or array of views, which would otherwise count as one object.
template <class Views>
  requires std::convertible_to<const Views&, std::span<const View>>
bool inspect(const Views& objects, const Options& options = {}) {
  return detail::ui::draw_inspector(objects, options);
}

/// The same for one object, which may be of any reflected type. A const one is shown read-only.
inline bool inspect(View object, const Options& options = {}) {
  return detail::ui::draw_inspector({&object, 1}, options);
}

}  // namespace tain::imgui
