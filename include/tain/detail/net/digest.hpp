// Hashes what every client gets of the objects and goes on getting, from the objects themselves.
#pragma once

#include <unordered_map>

#include <tain/detail/net/link_finder.hpp>
#include <tain/detail/net/sampler.hpp>

namespace tain::detail::replication {

/// A client lacks the entries whose keys lead to nothing that it can have.
TAIN_DETAIL_COLD inline void drop_nameless_keys(const Codec& codec, StateNode& node) {
  if (codec.sort == Codec::Sort::table && node.inside != nullptr) {
    std::erase_if(node.inside->parts, [&](StateNode& entry) {
      return for_each_reference(*codec.parts[0]->parts[0], entry.parts()[0], Reach::all,
                                [](const Codec& /*codec*/, StateNode& one) {
                                  return one.choice == 0 && one.text().starts_with(Reference::nameless)
                                             ? pending::visit
                                             : std::uint8_t{0};
                                }) != 0;
    });
  }
  for (std::size_t i = 0; codec.has_references && i < node.parts().size(); ++i)
    drop_nameless_keys(codec_of_part(codec, node, i), node.parts()[i]);
}

/// The ids of a map's entries would depend on the addresses in its keys, so each gets its key's hash.
TAIN_DETAIL_COLD inline void number_by_keys(const Codec& codec, StateNode& node) {
  if (codec.sort == Codec::Sort::table) {
    const Codec& key = *codec.parts[0]->parts[0];
    for (StateNode& entry : node.parts())
      entry.id = hash_of(key, entry.parts()[0], References::by_name) >> 8U;
  }
  for (std::size_t i = 0; i < node.parts().size(); ++i)
    number_by_keys(codec_of_part(codec, node, i), node.parts()[i]);
}

TAIN_DETAIL_COLD inline std::uint64_t digest_of(KnownObjects& objects) {
  std::unordered_map<Handle, std::vector<StateNode>> states;
  objects.for_each_object([&](Handle handle, const NetClass& kind) {
    const auto name = [&](const Codec& codec, const StateNode& node) -> std::optional<Reference> {
      // A client that has no prefabs has no other members of an instance.
      return codec.has_links ? std::nullopt : std::optional(objects.name_of(node.value, 0));
    };
    for (const NetField& field : kind.fields) {
      StateNode& node = states[handle].emplace_back();
      Sampler(origin_tick)
          .refresh(*field.codec, node,
                   Cell(*field.property, advance(view_of(handle).address(), field.record)).address());
      name_references(*field.codec, node, origin_tick, name);
      number_by_keys(*field.codec, node);
    }
  });
  const auto tree_of = [&](Handle handle, const NetField& field) -> StateNode& {
    return states[handle][static_cast<std::size_t>(&field - objects.class_of(handle)->fields.data())];
  };
  LinkHints hints;
  LinkFinder finder(objects, tree_of, hints);
  std::uint64_t sum = 0;
  objects.for_each_object([&](Handle handle, const NetClass& kind) {
    const auto name = [&](const Codec& codec, const StateNode& node) -> std::optional<Reference> {
      return codec.has_links ? std::optional(finder.name_of(*codec.type, pointer_in(node), handle))
                             : std::nullopt;
    };
    std::uint64_t hash = stable_hash(objects.id_of(handle), kind.number);
    kind.for_each_field(kind.later_fields(true) & kind.later_fields(false), [&](const NetField& field) {
      StateNode& node = tree_of(handle, field);
      name_references(*field.codec, node, origin_tick, name);
      drop_nameless_keys(*field.codec, node);
      hash = stable_hash(hash, hash_of(*field.codec, node, References::by_name));
    });
    sum += hash;
  });
  return sum;
}

}  // namespace tain::detail::replication
