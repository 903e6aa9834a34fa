// Prefabs, patches and copies of whole graphs. Saving and loading a graph needs only a format's header.
#pragma once

#include <tain/tain.hpp>

#include <tain/detail/scene/clone_graph.hpp>
#include <tain/detail/scene/overrides.hpp>
#include <tain/detail/scene/patch_apply.hpp>
#include <tain/detail/scene/patch_diff.hpp>
#include <tain/detail/scene/prefabs.hpp>
#include <tain/heap.hpp>
