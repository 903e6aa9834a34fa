// Finds a link's target in a client's copy, and sets the links in a value without moving any target.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include <tain/detail/net/encoding.hpp>

namespace tain::detail::replication {

/// It must not outlast a change that moves a part.
class PathReader {
 public:
  explicit PathReader(ObjectIds& ids) noexcept : ids_(ids) {}

  /// The record that the rest of a path leads to from this value, or an empty view.
  View follow(BitReader& path, const Codec* codec, void* address) {
    for (std::size_t depth = 0; address != nullptr && codec->holds_targets && depth < deepest_sent; ++depth) {
      const Type& type = *codec->type;
      if (shape(type) == Shape::table) {
        address = find_entry(path, *codec, address);
        codec = codec->parts[1];
        continue;
      }
      const std::uint64_t step = path.take_count();
      if (path.failed()) break;
      if (shape(type) == Shape::record) {
        if (step == 0) return {type, address};
        if (step > codec->members.size()) break;
        const PropertyData& property = raw(*codec->members[step - 1].property);
        address = property.accessor == nullptr ? advance(address, property.offset) : nullptr;
        codec = codec->members[step - 1].codec;
      } else if (shape(type) == Shape::sequence) {
        const Elements& elements = lists_.try_emplace({address, codec}, type, address).first->second;
        address = step < elements.size() ? elements[step] : nullptr;
        codec = codec->parts[0];
      } else {
        if (step >= codec->parts.size()) break;
        address = codec->chosen(address, step);
        codec = codec->parts[step];
      }
    }
    return {};
  }

 private:
  void* find_entry(BitReader& path, const Codec& map, void* address) {
    Decoder decoder(ids_, true);
    Scratch key;
    if (!key.make_default(*map.parts[0]->type) || !decoder.read(path, *map.parts[0], key.address()))
      return nullptr;
    // A Ref whose object is not here would find the entry of another.
    if (std::ranges::any_of(decoder.mentioned, [&](NetId id) { return ids_.object_of(id) == 0; }))
      return nullptr;
    return ops<TableOps>(*map.type).find(address, key.address());
  }

  ObjectIds& ids_;
  /// Listing the elements of a linked list for each link would take quadratic time.
  std::map<std::pair<const void*, const Codec*>, Elements> lists_;
};

/// Reads a value a second time, for its links. Unlike a Decoder it makes and destroys nothing that a link may
/// lead to. It passes over what the game has given another shape.
class LinkSetter {
 public:
  explicit LinkSetter(Decoder& decoder) noexcept : decoder_(decoder) {}

  bool read(BitReader& in, const Codec& codec, void* address, std::size_t depth = 0) {
    if (address == nullptr) {
      Scratch spare;
      return decoder_.check(spare.make_default(*codec.type)) &&
             decoder_.read(in, codec, spare.address(), depth);
    }
    if (!codec.holds_targets) return decoder_.read(in, codec, address, depth);
    if (++depth > deepest_sent) return false;
    const Type& type = *codec.type;
    if (shape(type) == Shape::record) return read_record(in, codec, address, depth);
    if (shape(type) == Shape::sequence || shape(type) == Shape::table)
      return read_container(in, codec, address, depth);
    std::uint64_t choice = in.take_count();
    if (shape(type) == Shape::holder && choice-- == 0) return !in.failed();
    return choice < codec.parts.size() &&
           read(in, *codec.parts[choice], codec.chosen(address, choice), depth);
  }

  bool read_entry(BitReader& in, const Codec& codec, void* map, std::size_t depth = 0) {
    Scratch key;
    const std::size_t start = in.left();
    return decoder_.check(key.make_default(*codec.parts[0]->type)) &&
           decoder_.read(in, *codec.parts[0], key.address(), depth) && take_padding(in, start) &&
           read(in, *codec.parts[1], ops<TableOps>(*codec.type).find(map, key.address()), depth) &&
           take_padding(in, start);
  }

 private:
  bool read_record(BitReader& in, const Codec& codec, void* address, std::size_t depth) {
    for (const auto& [property, part] : codec.members) {
      const Cell cell(*property, address);
      if (raw(*property).accessor == nullptr ? !read(in, *part, cell.address(), depth)
                                             : !decoder_.read(in, *part, cell.address(), depth))
        return false;
      if (part->has_links) cell.store();
    }
    return !codec.members.empty() || (!in.take_flag() && !in.failed());
  }

  bool read_container(BitReader& in, const Codec& codec, void* address, std::size_t depth) {
    const std::uint64_t size = in.take_count(1);
    if (size > in.left()) return false;
    if (shape(*codec.type) == Shape::table) {
      for (std::size_t i = 0; i < size; ++i) {
        if (!read_entry(in, codec, address, depth)) return false;
      }
      return !in.failed();
    }
    const Elements elements(*codec.type, address);
    for (std::size_t i = 0; i < size; ++i) {
      if (!read(in, *codec.parts[0], i < elements.size() ? elements[i] : nullptr, depth)) return false;
    }
    return !in.failed();
  }

  Decoder& decoder_;
};

}  // namespace tain::detail::replication
