// Says where in the replicated objects a link leads. It goes by the address alone, since a link may dangle.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/net/schema.hpp>

namespace tain::detail::replication {

/// Visits the children of a value that are sent, each with its codec and its position in that of the value,
/// while `visit` gives true.
inline bool for_each_sent(const Codec& codec, const void* address, ChildFilter filter,
                          FunctionRef<bool(const Codec& part, std::size_t step, const Child& child)> visit) {
  std::size_t member = 0;
  return for_each_child(*codec.type, address, filter, [&](const Child& child) {
    if (child.property != nullptr) {
      // Both are in the order of the properties.
      while (member < codec.members.size() && codec.members[member].property < child.property) ++member;
      return member == codec.members.size() || codec.members[member].property != child.property ||
             visit(*codec.members[member].codec, member + 1, child);
    }
    if (child.role == Child::Role::held) {
      const std::size_t choice = codec.choice_of(child.type);
      return choice == codec.parts.size() || visit(*codec.parts[choice], choice, child);
    }
    const std::size_t part = child.role == Child::Role::alternative ? child.index
                             : child.role == Child::Role::mapped    ? 1
                                                                    : 0;
    return visit(*codec.parts[part], child.index, child);
  });
}

/// The parts of one object that links may lead to, as it is now.
class PartIndex {
 public:
  PartIndex(const NetClass& kind, void* object) {
    for (std::size_t i = 0; i < kind.structs.size(); ++i) {
      const NetClass::Struct& part = kind.structs[i];
      if (part.codec->is_target)
        add({*part.codec->type, advance(object, part.offset)}, add_step({nowhere, kind.fields.size() + i}));
    }
    for_each_bit(kind.targets, [&](std::size_t i) {
      walk(*kind.fields[i].codec, advance(object, kind.fields[i].offset()), add_step({nowhere, i}), 0);
    });
  }

  LinkIndex records;

  void write_path(BitWriter& out, std::size_t record, ObjectIds& ids) const {
    write_steps(out, last_steps_[record], ids);
    out.put_count(0);
  }

 private:
  struct Step {
    std::size_t from;
    std::size_t number;
    /// In place of the number, for a map's value.
    const Codec* key_codec = nullptr;
    const void* key = nullptr;
  };

  std::size_t add_step(Step step) { return steps_.push_back(step), steps_.size() - 1; }

  void add(View record, std::size_t step) {
    records.add_alone(record);
    last_steps_.push_back(step);
  }

  /// It stops at the first value that is too deep to send, as in a cycle of shared pointers.
  bool walk(const Codec& codec, void* address, std::size_t step, std::size_t depth) {
    if (++depth > deepest_sent) return false;
    if (codec.is_target) add({*codec.type, address}, step);
    return for_each_sent(codec, address, {.leaves = false, .copies = false, .keys = false},
                         [&](const Codec& part, std::size_t number, const Child& child) {
                           const Codec* const key = child.key != nullptr ? codec.parts[0] : nullptr;
                           return !part.holds_targets ||
                                  walk(part, child.address, add_step({step, number, key, child.key}), depth);
                         });
  }

  void write_steps(BitWriter& out, std::size_t last, ObjectIds& ids) const {
    const Step& step = steps_[last];
    if (step.from != nowhere) write_steps(out, step.from, ids);
    step.key != nullptr ? Encoder(ids).write(out, *step.key_codec, step.key) : out.put_count(step.number);
  }

  std::vector<Step> steps_;
  std::vector<std::size_t> last_steps_;  // one for each record
};

/// It looks in the link's own object, then in the one that had that address last time, and only then in all.
/// So an object that has no links is walked only if one leads into it, or when one has a new target.
class LinkFinder final : public LinkWriter {
 public:
  explicit LinkFinder(ObjectSet& ids) noexcept : ids_(ids) {}

  /// The object whose values are being written.
  Handle holder = 0;
  /// Set by a link that leads to nothing that is replicated, which is written as null.
  bool met_stray = false;

  /// Forgets where the parts were, since the game may have moved them.
  void restart() {
    if (!parts_.empty()) parts_.clear();
    everything_.reset();
    owners_.clear();
    if (hints_.size() > 2 * hints_kept_ + 64) {
      std::erase_if(hints_, [&](const auto& hint) { return hint.second.round != round_; });
      hints_kept_ = hints_.size();
    }
    ++round_;
  }

  void write(BitWriter& out, const Type& link, const void* pointer) override {
    const std::optional<Found> found = find(link, pointer);
    if (!found) return met_stray = true, put_id(out, 0);
    path_.clear();
    if (found->parts != nullptr) found->parts->write_path(path_, found->record, ids_);
    put_id(out, ids_.id_of(found->owner));
    out.put_text(path_.bytes());
  }

  /// Names the first stray link of the holder.
  TAIN_DETAIL_COLD Result<void> blame_stray(const NetClass& kind) {
    const void* const object = address_of(holder, kind);
    const Trail trail(kind.type->name());
    Result<void> outcome;
    for (const auto& [property, codec] : kind.members) {
      if (codec->has_links &&
          !check(*codec, Cell(*property, object).address(), trail.field(property->name()), outcome, 0))
        break;
    }
    return outcome;
  }

 private:
  struct Found {
    Handle owner;
    /// Null for the whole object.
    const PartIndex* parts = nullptr;
    std::size_t record = 0;
  };
  struct Hint {
    Handle owner = 0;
    std::uint64_t round = 0;
  };

  static void* address_of(Handle handle, const NetClass& kind) noexcept {
    return reinterpret_cast<char*>(slot_of(handle).object) - kind.object_offset;
  }

  PartIndex& parts_of(Handle handle, const NetClass& kind) {
    return parts_.try_emplace(handle, kind, address_of(handle, kind)).first->second;
  }

  std::optional<Found> find_in(Handle owner, const Type& link, const void* pointer) {
    const NetClass* const kind = ids_.class_of(owner);
    if (kind == nullptr) return std::nullopt;
    if (link_to_object(link, {*kind->type, address_of(owner, *kind)}) == pointer) return Found{owner};
    if (!kind->has_target_parts) return std::nullopt;
    PartIndex& parts = parts_of(owner, *kind);
    const std::size_t record = parts.records.find(link, pointer);
    return record != nowhere ? std::optional(Found{owner, &parts, record}) : std::nullopt;
  }

  std::optional<Found> find(const Type& link, const void* pointer) {
    // Each owner of a shared object has its own copy on a client, and the holder's comes first.
    std::optional<Found> found = find_in(holder, link, pointer);
    if (found) return found;
    Hint& hint = hints_[pointer];
    hint.round = round_;
    if (found = find_in(hint.owner, link, pointer); found) return found;
    if (!everything_) index_everything();
    const std::size_t number = everything_->find(link, pointer);
    hint.owner = number != nowhere ? owners_[number] : 0;
    return find_in(hint.owner, link, pointer);
  }

  void index_everything() {
    LinkIndex& all = everything_.emplace();
    ids_.for_each_object([&](Handle handle, const NetClass& kind) {
      if (kind.is_target) all.add_alone({*kind.type, address_of(handle, kind)});
      if (kind.has_target_parts) {
        const LinkIndex& records = parts_of(handle, kind).records;
        for (std::size_t i = 0; i < records.size(); ++i) all.add_alone(records[i]);
      }
      owners_.resize(all.size(), handle);
    });
  }

  TAIN_DETAIL_COLD bool check(const Codec& codec, const void* address, const Trail& trail,
                              Result<void>& outcome, std::size_t depth) {
    if (++depth > deepest_sent) return false;
    if (is_link(*codec.type)) {
      if (link_in(address) == nullptr || find(*codec.type, link_in(address))) return true;
      outcome =
          trail.blame(ErrorCode::not_found,
                      {"its link leads to nothing that is replicated, so clients get null; add that "
                       "object to the server, replicate the property that holds it, or clear the link"});
      return false;
    }
    return for_each_sent(
        codec, address, {.leaves = false}, [&](const Codec& part, std::size_t /*step*/, const Child& child) {
          const auto check_at = [&](const Trail& at) {
            return check(part, child.address, at, outcome, depth);
          };
          if (!part.has_links) return true;
          if (child.property != nullptr) return check_at(trail.field(child.property->name()));
          if (child.role == Child::Role::mapped && is_leaf(*codec.parts[0]->type))
            return check_at(trail.key(leaf_text(*codec.parts[0]->type, child.key, Spelling::saved)));
          return child.role == Child::Role::element ? check_at(trail.index(child.index)) : check_at(trail);
        });
  }

  ObjectSet& ids_;
  std::unordered_map<Handle, PartIndex> parts_;
  std::optional<LinkIndex> everything_;
  std::vector<Handle> owners_;  // one for each of `everything_`
  std::unordered_map<const void*, Hint> hints_;
  std::size_t hints_kept_ = 0;
  std::uint64_t round_ = 0;
  BitWriter path_;
};

/// A hash of what every client gets of the objects and goes on getting, from the objects themselves.
TAIN_DETAIL_COLD inline std::uint64_t digest_of(ObjectSet& ids, LinkFinder& finder) {
  std::uint64_t sum = 0;
  finder.restart();
  ids.for_each_object([&](Handle handle, const NetClass& kind) {
    const void* const object = View(*resolve(handle)).address();
    BitWriter out;
    Encoder encoder(ids);
    encoder.links = &finder;
    finder.holder = handle;
    put_id(out, ids.id_of(handle));
    out.put_count(kind.number);
    for_each_bit(kind.all & ~kind.for_owner & ~kind.initial, [&](std::size_t i) {
      const NetField& field = kind.fields[i];
      encoder.write(out, *field.codec, Cell(*field.property, advance(object, field.record)).address());
    });
    std::uint64_t hash = hash_seed;
    for (const char byte : out.bytes()) hash = hash_step(hash, byte);
    sum += (hash ^ hash >> 32U) * hash_prime;
  });
  finder.met_stray = false;
  finder.restart();
  return sum;
}

}  // namespace tain::detail::replication
