// The ids by which a scene's objects refer to each other.
//
// An id is up to 12 letters, digits and underscores, and is kept as the number that they spell in bijective
// base 37. So one that a person typed, such as "boss", costs no more than one that was handed out.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <tain/detail/heap/scene_info.hpp>
#include <tain/detail/value/quoting.hpp>

namespace tain::detail {

using ObjectId = std::uint64_t;

inline constexpr std::string_view id_letters = "0123456789_abcdefghijklmnopqrstuvwxyz";
inline constexpr std::size_t longest_id = 12;
inline constexpr ObjectId first_long_id = 182'859'777'940'000'980;
inline constexpr ObjectId last_id = first_long_id * id_letters.size();

class IdText {
 public:
  explicit IdText(ObjectId id) noexcept {
    for (; id != 0; id = (id - 1) / id_letters.size())
      chars_[--start_] = id_letters[(id - 1) % id_letters.size()];
  }

  [[nodiscard]] std::string_view view() const noexcept { return {chars_ + start_, longest_id - start_}; }

 private:
  char chars_[longest_id]{};
  std::size_t start_ = longest_id;
};

/// In either letter case, and with any blanks around it.
Result<ObjectId> parse_id(std::string_view text);

/// An id of full length that follows from two numbers, and is as good as random.
constexpr ObjectId mixed_id(std::uint64_t a, std::uint64_t b) noexcept {
  std::uint64_t bits = (a ^ (a >> 31U)) * 0xbf58476d1ce4e5b9 + b;
  bits = (bits ^ (bits >> 29U)) * 0x94d049bb133111eb;
  return first_long_id + (bits ^ (bits >> 32U)) % (last_id - first_long_id);
}

ObjectId random_id();

/// Ids count up from a random start. So what one person adds stands together in the file, and somewhere else
/// than what another adds, which is what lets their changes merge.
inline ObjectId take_id(HeapInterface& heap) {
  if (heap.next_id == 0 || heap.next_id > last_id) heap.next_id = random_id();
  return heap.next_id++;
}

/// Keeps a heap that was told where to start from handing out an id that it has loaded.
inline void pass_over_id(HeapInterface& heap, ObjectId id) noexcept {
  if (heap.next_id != 0 && id - heap.next_id < UINT32_MAX) heap.next_id = id + 1;
}

/// For a current handle. The object gets one if it has none.
inline ObjectId id_of(Handle handle) {
  SceneInfo& info = scene_info_of(handle);
  if (info.id == 0) info.id = take_id(heap_of(handle));
  return info.id;
}

/// Finds the position of an id. Ids mostly come in runs, which take one entry each.
class IdIndex {
 public:
  void add(ObjectId id, std::size_t position) {
    if (runs_.empty() || runs_.back().first + runs_.back().count != id ||
        runs_.back().position + runs_.back().count != position)
      runs_.push_back({id, position, 0});
    ++runs_.back().count;
  }

  /// Ends the adding. Gives an id that was added twice, or 0.
  ObjectId seal();

  /// `nowhere` if it was not added.
  [[nodiscard]] std::size_t find(ObjectId id) const noexcept;

 private:
  struct Run {
    ObjectId first;
    std::size_t position;
    std::size_t count;
  };

  std::vector<Run> runs_;
};

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/ids.ipp>
#endif
