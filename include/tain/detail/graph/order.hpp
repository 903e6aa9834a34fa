// The order in which the after_load hooks of new objects run.
#pragma once

#include <span>
#include <vector>

#include <tain/detail/graph/parts.hpp>
#include <tain/detail/heap/handle_map.hpp>
#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/after_load.hpp>

namespace tain::detail {

/// Whether `wanted(type)` is true of a type, or of one inside it; with `saved_only`, of one that is saved
/// there. What a reference or a polymorphic member leads to does not count.
bool holds_any(const Type& root, bool saved_only, FunctionRef<bool(const Type&)> wanted);

bool may_run_after_load(const Type& root);

/// Whether a scene is something that a value of this type could have been saved as. A map of names to numbers
/// may well have the key "$scene".
bool may_be_scene(const Type& root);

/// Those of `objects` that `roots` lead to, each after all that it refers to except where that closes a
/// cycle.
std::vector<Handle> referred_first(std::span<const Handle> objects, std::span<const Handle> roots);

/// A hook may destroy an object whose turn has not come.
void run_after_load_on(Handle handle, AfterLoad& hooks);

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/order.ipp>
#endif
