// Parses JSON for a reader that has a layout of its own.
#pragma once

#include <cstddef>
#include <string_view>

#include <tain/tree.hpp>

namespace tain::detail {

class Load;
class Trail;

/// Every node gets its position. `text` may have comments, and no byte order mark. False once it has failed
/// the load.
bool parse_json_tree(Load& load, std::string_view text, std::size_t max_depth, const Trail& root, Tree& tree);

}  // namespace tain::detail
