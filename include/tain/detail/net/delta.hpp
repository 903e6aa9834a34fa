// Writes what has changed in a tree since some tick, and reads that back.
//
// A delta is right for a tree of that tick or of any later one. So a server need not know which of its
// packets have arrived since, and a client need not wait for one that has not.
#pragma once

#include <algorithm>
#include <vector>

#include <tain/detail/net/state_node.hpp>

namespace tain::detail::replication {

/// An object's place on the server, counted from 1, above 8 bits that tell it from those that were there
/// before.
using NetId = std::uint32_t;
inline constexpr std::uint32_t most_objects = 1U << 20U;

constexpr NetId net_id(std::uint32_t index, std::uint8_t generation) noexcept {
  return (index + 1) << 8U | generation;
}
constexpr std::uint32_t index_of(NetId id) noexcept { return (id >> 8U) - 1; }

inline void put_id(BitWriter& out, NetId id) {
  out.put_count(id >> 8U, 6);
  if (id != 0) out.put(id & 0xffU, 8);
}

inline NetId take_id(BitReader& in) noexcept {
  const std::uint64_t place = in.take_count(6);
  if (place > most_objects) return static_cast<NetId>(in.fail());
  return place == 0 ? 0 : static_cast<NetId>(place << 8U | in.take(8));
}

class DeltaWriter {
 public:
  static void write(BitWriter& out, const Codec& codec, const StateNode& node, Tick since) {
    using Sort = Codec::Sort;
    switch (codec.sort) {
      case Sort::number:
        return codec.packing.write(out, node.number(codec.packing));
      case Sort::text:
        return out.put_text(node.text());
      case Sort::reference:
        put_id(out, node.choice);
        if (out.put_flag(!node.text().empty())) out.put_text(node.text());
        return;
      case Sort::record:
      case Sort::entry:
        for (std::size_t i = 0; i < codec.parts.size(); ++i)
          write_if_changed(out, *codec.parts[i], node.parts()[i], since);
        return;
      case Sort::form:
        return write(out, *codec.parts[0], node.parts()[0], since);
      case Sort::list:
      case Sort::table:
        return write_elements(out, *codec.parts[0], *node.inside, since);
      case Sort::choice:
        out.put_count(node.choice);
        if (node.choice == 0) return;
        out.put_count(node.parts()[0].id - 1);
        return write_if_changed(out, *codec.parts[node.choice - 1], node.parts()[0], since);
    }
  }

  static void write_if_changed(BitWriter& out, const Codec& codec, const StateNode& node, Tick since) {
    if (out.put_flag(node.changed > since)) write(out, codec, node, since);
  }

 private:
  static void write_elements(BitWriter& out, const Codec& element, const NodeContents& list, Tick since) {
    std::uint64_t last_id = 0;
    const auto put_element_id = [&](std::uint64_t id) {
      out.put_count(step_code(std::exchange(last_id, id), id));
    };
    out.put_count(list.parts.size(), 1);
    if (out.put_flag(since == 0 || since < list.forgotten)) {
      for (const StateNode& part : list.parts) put_element_id(part.id), write(out, element, part, 0);
      return;
    }
    std::vector<std::uint64_t> removed;
    for (std::size_t i = list.removals.size(); i > 0 && list.removals[i - 1].tick > since; --i)
      removed.push_back(list.removals[i - 1].id);
    sort_items(removed);
    out.put_count(removed.size());
    for (const std::uint64_t id : removed) put_element_id(id);
    for (std::size_t i = 0, next = 0; i < list.parts.size(); ++i) {
      const StateNode& part = list.parts[i];
      if (part.changed <= since && part.placed <= since) continue;
      out.put_flag(true);
      out.put_count(i - std::exchange(next, i + 1));
      if (out.put_flag(part.placed > since)) {
        put_element_id(part.id);
        write_if_changed(out, element, part, since);
      } else {
        write(out, element, part, since);
      }
    }
    out.put_flag(false);
  }
};

/// A delta that has been read is a tree whose nodes have `changed` only if they were sent. A list has its
/// size as its `choice`, and whether it is whole as its `value`. Its parts have their positions as `placed`,
/// and an id only if they are new or have moved.
class DeltaReader {
 public:
  explicit DeltaReader(BitReader& in) noexcept : in_(in) {}

  /// Set by a value that is well formed, but not one to take from a client: a NaN or an infinity, a number
  /// outside its bounds or grid, or an enum's value that has no name.
  bool met_unusual = false;

  /// It fails the reader for bits that no writer makes.
  void read(const Codec& codec, StateNode& node, std::size_t depth = 0) {
    using Sort = Codec::Sort;
    node.changed = 1;
    if (in_.failed() || (!codec.is_leaf() && codec.sort != Sort::entry && ++depth > deepest_sent))
      return void(in_.fail());
    switch (codec.sort) {
      case Sort::number:
        return read_number(codec, node);
      case Sort::text:
        node.contents().text = in_.take_text();
        return;
      case Sort::reference:
        node.choice = take_id(in_);
        if (in_.take_flag()) node.contents().text = in_.take_text();
        return;
      case Sort::record:
      case Sort::entry:
        node.contents().parts.resize(codec.parts.size());
        for (std::size_t i = 0; i < codec.parts.size(); ++i)
          read_if_changed(*codec.parts[i], node.parts()[i], depth);
        return;
      case Sort::form:
        return read(*codec.parts[0], node.contents().parts.emplace_back(), depth);
      case Sort::list:
      case Sort::table:
        return read_elements(*codec.parts[0], node, depth);
      case Sort::choice: {
        const std::uint64_t choice = in_.take_count();
        if (choice > codec.parts.size() || (choice == 0 && shape(*codec.type) == Shape::variant))
          return void(in_.fail());
        node.choice = static_cast<std::uint32_t>(choice);
        if (choice == 0) return;
        StateNode& held = node.contents().parts.emplace_back();
        held.id = in_.take_large() + 1;
        return read_if_changed(*codec.parts[choice - 1], held, depth);
      }
    }
  }

  void read_if_changed(const Codec& codec, StateNode& node, std::size_t depth = 0) {
    if (in_.take_flag()) read(codec, node, depth);
  }

 private:
  void read_number(const Codec& codec, StateNode& node) {
    const Type& type = *codec.type;
    const Packed packed = codec.packing.read(in_);
    node.set_number(codec.packing, packed);
    std::uint64_t bits = 0;
    codec.packing.unpack(packed, &bits);
    met_unusual = met_unusual || node.choice != 0 ||
                  !is_finite(load_number(raw(type).scalar, &bits).as_double()) ||
                  (shape(type) == Shape::enumeration && !is_named_value(type, &bits));
  }

  void read_elements(const Codec& element, StateNode& node, std::size_t depth) {
    NodeContents& list = node.contents();
    std::uint64_t last_id = 0;
    const auto take_element_id = [&] {
      last_id = after_step(last_id, in_.take_large());
      return last_id != 0 && last_id >> 58U == 0 ? last_id : in_.fail();
    };
    const std::uint64_t size = in_.take_count(1);
    if (size > most_elements) return void(in_.fail());
    node.choice = static_cast<std::uint32_t>(size);
    node.value = in_.take(1);
    if (node.value != 0) {
      for (std::size_t i = 0; i < size && !in_.failed(); ++i) {
        StateNode& part = list.parts.emplace_back();
        part.placed = i;
        part.id = take_element_id();
        read(element, part, depth);
      }
      return;
    }
    for (std::uint64_t left = in_.take_count(); left > 0 && !in_.failed(); --left) {
      const std::uint64_t before = last_id;
      list.removals.push_back({take_element_id(), 0});
      if (last_id <= before) in_.fail();
    }
    for (std::uint64_t next = 0; in_.take_flag(); ++next) {
      StateNode& part = list.parts.emplace_back();
      part.placed = next += in_.take_count();
      if (next >= size) return void(in_.fail());
      if (in_.take_flag()) part.id = take_element_id();
      part.id != 0 ? read_if_changed(element, part, depth) : read(element, part, depth);
    }
  }

  BitReader& in_;
};

}  // namespace tain::detail::replication
