// Follows a link's path through a client's copy.
#pragma once

#include <optional>
#include <unordered_map>

#include <tain/detail/net/applier.hpp>

namespace tain::detail::replication {

/// A path names each element by its id, so it leads to that element or to nothing. The reader must not
/// outlast a change that moves a part.
class PathReader {
 public:
  /// The record that a path leads to, or an empty view.
  View follow(std::string_view text, const Codec& outermost, StateNode& state, void* address) {
    using Sort = Codec::Sort;
    const Codec* codec = &outermost;
    StateNode* node = &state;
    if (text.empty()) return {*codec->type, address};
    for (BitReader path(text); address != nullptr && node->changed != 0 && codec->holds_targets;) {
      const std::uint64_t step = path.take_large();
      if (path.failed()) break;
      if (codec->sort == Sort::record) {
        if (step == 0) return {*codec->type, address};
        const auto i = static_cast<std::size_t>(step - 1);
        if (step > node->parts().size() || !codec->has_address(i)) break;
        address = advance(address, raw(*codec->properties[i]).offset);
        node = &node->parts()[i];
        codec = codec->parts[i];
        continue;
      }
      Container& container = open(*codec, *node, address);
      const auto found = container.by_id.find(step);
      if (found == container.by_id.end() || found->second->placed == 0) break;
      StateNode& part = *found->second;
      if (codec->sort == Sort::list) {
        address = part.placed <= container.elements->size()
                      ? (*container.elements)[static_cast<std::size_t>(part.placed - 1)]
                      : nullptr;
        node = &part;
        codec = codec->parts[0];
      } else if (codec->sort == Sort::table) {
        address = applier_.find_value(*codec, part, address);
        node = &part.parts()[1];
        codec = codec->parts[0]->parts[1];
      } else {
        const auto [choice, held] = codec->chosen(address);
        address = choice == node->choice ? address_in(held) : nullptr;
        codec = codec->parts[node->choice - 1];
        node = &part;
      }
    }
    return {};
  }

 private:
  struct Container {
    std::unordered_map<std::uint64_t, StateNode*> by_id;
    std::optional<Elements> elements;
  };

  /// Searching a list for each link would take quadratic time.
  Container& open(const Codec& codec, StateNode& node, void* address) {
    const auto [at, is_new] = containers_.try_emplace(&node);
    if (!is_new) return at->second;
    for (StateNode& part : node.parts()) at->second.by_id.emplace(part.id, &part);
    if (codec.sort == Codec::Sort::list) at->second.elements.emplace(*codec.type, address);
    return at->second;
  }

  Applier applier_;
  std::unordered_map<const StateNode*, Container> containers_;
};

}  // namespace tain::detail::replication
