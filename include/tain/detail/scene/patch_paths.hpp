// What overrides and the history need of a path: one spelling for it, and the value there.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/scene/patch_containers.hpp>
#include <tain/detail/scene/patch_diff.hpp>

namespace tain::detail {

/// Whether `inner` is `outer` or leads into it. Both are spelled as `diff_with` spells them.
bool path_contains(std::string_view outer, std::string_view inner) noexcept;

/// The path as `diff_with` spells it for saved properties and lasting paths. It ends early at a value that
/// is only ever set whole, such as a set or one with an adapter.
Result<std::string> lasting_path(View object, std::string_view path);

/// The same, but it names each component by its type.
Result<std::string> typed_path(View object, std::string_view path);

/// The saved part of the value at `path`, as an edit holds it.
Result<Tree> saved_tree_at(View object, std::string_view path);

/// Shows `use` the value at `path`, which may be a copy that ends with the call.
Result<void> with_value_at(View object, std::string_view path, FunctionRef<Result<void>(View)> use);

}  // namespace tain::detail
