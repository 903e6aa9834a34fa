// Says where in the replicated objects a link leads. It goes by the address alone, since a link may dangle.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/net/schema.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail::replication {

/// The sampled tree of one of an object's fields.
using TreeOf = FunctionRef<const StateNode&(Handle object, const NetField& field)>;

inline void* address_of(Handle handle, const NetClass& kind) noexcept {
  return reinterpret_cast<char*>(slot_of(handle).object) - kind.object_offset;
}

/// The parts of one object that links may lead to, where they were when it was last sampled.
class PartIndex {
 public:
  PartIndex(Handle object, const NetClass& kind, TreeOf tree_of) {
    for (const NetClass::Struct& part : kind.structs) {
      if (part.codec->is_target)
        add({*part.codec->type, advance(address_of(object, kind), part.offset)}, add_steps(part.path));
    }
    for (const NetField& field : kind.fields) {
      if (field.codec->holds_targets && field.has_address())
        walk(*field.codec, tree_of(object, field), add_steps(field.path));
    }
  }

  LinkIndex records;

  [[nodiscard]] std::string path_to(std::size_t record) const {
    BitWriter out;
    write_steps(out, last_steps_[record]);
    out.put_count(0);
    return std::string(out.bytes());
  }

 private:
  struct Step {
    std::size_t from;
    /// 1 + the position of a record's part, or else an element's id.
    std::uint64_t number;
  };

  std::size_t add_step(Step step) { return steps_.push_back(step), steps_.size() - 1; }

  std::size_t add_steps(std::span<const std::uint32_t> path) {
    std::size_t last = nowhere;
    for (const std::uint32_t position : path) last = add_step({last, position + 1});
    return last;
  }

  void add(View record, std::size_t step) {
    records.add_alone(record);
    last_steps_.push_back(step);
  }

  void walk(const Codec& codec, const StateNode& node, std::size_t step) {
    using Sort = Codec::Sort;
    if (codec.sort == Sort::entry) return walk(*codec.parts[1], node.parts()[1], step);
    if (codec.is_target && node.value != 0) add({*codec.type, pointer_in(node)}, step);
    for (std::size_t i = 0; i < node.parts().size(); ++i) {
      const Codec& part = codec_of_part(codec, node, i);
      if (part.holds_targets && (codec.sort != Sort::record || codec.has_address(i)))
        walk(part, node.parts()[i],
             add_step({step, codec.sort == Sort::record ? i + 1 : node.parts()[i].id}));
    }
  }

  void write_steps(BitWriter& out, std::size_t last) const {
    if (steps_[last].from != nowhere) write_steps(out, steps_[last].from);
    out.put_count(steps_[last].number);
  }

  std::vector<Step> steps_;
  std::vector<std::size_t> last_steps_;  // one for each record
};

/// Which object each address was in when it was last looked for.
class LinkHints {
 public:
  Handle& operator[](const void* pointer) {
    Hint& hint = hints_[pointer];
    hint.round = round_;
    return hint.owner;
  }

  void end_round() {
    if (hints_.size() > 2 * kept_ + 64) {
      std::erase_if(hints_, [&](const auto& hint) { return hint.second.round != round_; });
      kept_ = hints_.size();
    }
    ++round_;
  }

 private:
  struct Hint {
    Handle owner = 0;
    std::uint64_t round = 0;
  };

  std::unordered_map<const void*, Hint> hints_;
  std::size_t kept_ = 0;
  std::uint64_t round_ = 0;
};

/// It looks in the link's own object, then in the one that had that address last time, and only then in all.
/// So an object that has no links is walked only if one leads into it, or when one has a new target. It must
/// not outlast the next sampling.
class LinkFinder {
 public:
  LinkFinder(KnownObjects& objects, TreeOf tree_of, LinkHints& hints) noexcept
      : objects_(objects), tree_of_(tree_of), hints_(hints) {}

  /// Null also for a link that leads to nothing that is replicated.
  Reference name_of(const Type& link, const void* pointer, Handle holder) {
    if (pointer == nullptr) return {};
    // Each owner of a shared object has its own copy on a client, and the holder's comes first.
    if (Reference found = find_in(holder, link, pointer); found.id != 0) return found;
    Handle& owner = hints_[pointer];
    if (Reference found = find_in(owner, link, pointer); found.id != 0) return found;
    if (!everything_) index_everything();
    const std::size_t number = everything_->find(link, pointer);
    owner = number != nowhere ? owners_[number] : 0;
    return find_in(owner, link, pointer);
  }

 private:
  PartIndex& parts_of(Handle handle, const NetClass& kind) {
    return parts_.try_emplace(handle, handle, kind, tree_of_).first->second;
  }

  Reference find_in(Handle owner, const Type& link, const void* pointer) {
    const NetClass* const kind = objects_.class_of(owner);
    if (kind == nullptr) return {};
    if (link_to_object(link, {*kind->type, address_of(owner, *kind)}) == pointer)
      return {objects_.id_of(owner)};
    if (!kind->has_target_parts) return {};
    PartIndex& parts = parts_of(owner, *kind);
    const std::size_t record = parts.records.find(link, pointer);
    return record != nowhere ? Reference{objects_.id_of(owner), parts.path_to(record)} : Reference();
  }

  void index_everything() {
    LinkIndex& all = everything_.emplace();
    objects_.for_each_object([&](Handle handle, const NetClass& kind) {
      if (kind.codec->is_target) all.add_alone({*kind.type, address_of(handle, kind)});
      if (kind.has_target_parts) {
        const LinkIndex& records = parts_of(handle, kind).records;
        for (std::size_t i = 0; i < records.size(); ++i) all.add_alone(records[i]);
      }
      owners_.resize(all.size(), handle);
    });
  }

  KnownObjects& objects_;
  TreeOf tree_of_;
  LinkHints& hints_;
  std::unordered_map<Handle, PartIndex> parts_;
  std::optional<LinkIndex> everything_;
  std::vector<Handle> owners_;  // one for each of `everything_`
};

/// The error for the first link in a tree that is not null, and yet has no name.
TAIN_DETAIL_COLD inline Result<void> blame_stray_link(const Codec& codec, const StateNode& node,
                                                      const Trail& trail) {
  using Sort = Codec::Sort;
  if (codec.sort == Sort::reference && codec.has_links && node.value != 0 && node.choice == 0) {
    return trail.blame(ErrorCode::not_found,
                       {"its link leads to nothing that is replicated, so clients get null; add that "
                        "object to the server, replicate the property that holds it, or clear the link"});
  }
  std::string key;
  if (codec.sort == Sort::entry && codec.parts[0]->sort == Sort::number) {
    std::uint64_t bits = 0;
    codec.parts[0]->packing.unpack(node.parts()[0].number(codec.parts[0]->packing), &bits);
    key = leaf_text(*codec.parts[0]->type, &bits, Spelling::saved);
  } else if (codec.sort == Sort::entry && codec.parts[0]->sort == Sort::text) {
    key = node.parts()[0].text();
  }
  for (std::size_t i = 0; codec.has_links && i < node.parts().size(); ++i) {
    const Trail inner = codec.sort == Sort::record ? trail.field(codec.properties[i]->name())
                        : codec.sort == Sort::list ? trail.index(i)
                        : !key.empty()             ? trail.key(key)
                                                   : trail;
    if (Result<void> found = blame_stray_link(codec_of_part(codec, node, i), node.parts()[i], inner); !found)
      return found;
  }
  return {};
}

}  // namespace tain::detail::replication
