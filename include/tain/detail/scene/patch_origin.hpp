// What a patch remembers of the records that its edits go through, so that a later build can migrate them.
// No build knows which of its classes will get a migration, so this is done for all.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <tain/scene.hpp>

#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

/// Whether a value has at most `room` parts, which it then takes from that. What is shared is never small.
inline bool is_small(const Type& type, const void* address, std::size_t& room) {
  constexpr std::size_t bytes_in_a_part = 16;
  const bool is_string = shape(type) == Shape::std_string || shape(type) == Shape::string;
  const std::size_t own = 1 + (is_string ? string_in(type, address).size() / bytes_in_a_part : 0);
  if (own > room || is_shared_pointer(type) ||
      (shape(type) == Shape::sequence && ops<SequenceOps>(type).size(address) > room) ||
      (shape(type) == Shape::table && ops<TableOps>(type).size(address) > room))
    return false;
  room -= own;
  return for_each_child(type, address, {},
                        [&](const Child& child) { return is_small(child.type, child.address, room); });
}

/// The versions and the small properties of a record, so that a patch does not grow with its object.
inline FormerRecord former_record_of(View record) {
  constexpr std::size_t most_parts = 32;
  FormerRecord former{Tree::object(), {}};
  auto put = [&](const Type& part, const std::string& key) {
    return former.known.set(key, part.version()), true;
  };
  for_each_version(record.type(), put);
  for_each_child(record.type(), record.address(), {}, [&](const Child& child) {
    std::size_t room = most_parts;
    Result<Tree> tree = is_small(child.type, child.address, room)
                            ? tree_of(child.type, child.address, Save::Purpose::all_state)
                            : std::unexpected(Error(ErrorCode::limit, ""));
    if (tree) {
      raw(*tree).key = child.property->name();
      raw(former.known).items.push_back(std::move(*tree));
    } else {
      former.unknown.emplace_back(child.property->name());
    }
    return true;
  });
  return former;
}

inline std::size_t bytes_in(const PatchOrigin& origin) noexcept {
  std::size_t bytes = origin.versions.size() * sizeof(origin.versions[0]);
  for (const auto& [path, record] : origin.records) {
    bytes += sizeof(origin.records[0]) + bytes_owned_by(path) + bytes_owned_by(record.known) +
             record.unknown.size() * sizeof(std::string);
  }
  return bytes;
}

inline void sort_records(PatchOrigin& origin) {
  sort_items(origin.records, [](const auto& a, const auto& b) { return a.first < b.first; });
}

/// Null if it has none for the path.
inline const FormerRecord* record_at(const PatchOrigin& origin, std::string_view path) noexcept {
  const auto found = std::ranges::lower_bound(
      origin.records, path, {}, [](const auto& entry) { return std::string_view(entry.first); });
  return found != origin.records.end() && found->first == path ? &found->second : nullptr;
}

}  // namespace tain::detail
