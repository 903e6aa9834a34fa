// Binary saves by hand. They check their bounds and have Tain's checksum, but no names and no evolution.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "workload/shapes.hpp"

namespace bench {

class HandWriter {
 public:
  explicit HandWriter(std::vector<std::byte>& out) : out_(out), next_(out.data()), end_(next_ + out.size()) {}

  template <class T>
  void write_file(const T& value) {
    put(value);
    seal();
  }

  /// For a file that is written in parts. `seal` ends it.
  template <class... T>
  void write(const T&... values) {
    (put(values), ...);
  }
  void seal() {
    put(XXH3_64bits(out_.data(), size()));
    out_.resize(size());
  }

 private:
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(next_ - out_.data()); }

  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t used = size();
    out_.resize(2 * (used + count));
    next_ = out_.data() + used;
    end_ = out_.data() + out_.size();
  }

  [[gnu::always_inline]] void bytes(const void* from, std::size_t count) {
    if (count > static_cast<std::size_t>(end_ - next_)) [[unlikely]]
      grow(count);
    std::byte* const at = next_;
    next_ += count;
    std::memcpy(at, from, count);
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void put(const T& value) {
    bytes(&value, sizeof value);
  }
  void put_size(std::size_t count) { put(static_cast<std::uint32_t>(count)); }
  void put(const std::string& text) { put_size(text.size()), bytes(text.data(), text.size()); }
  void put(const std::optional<float>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  template <class T>
  void put(const std::vector<T>& list) {
    put_size(list.size());
    if constexpr (std::is_arithmetic_v<T>) {
      if (!list.empty()) bytes(list.data(), list.size() * sizeof(T));
    } else {
      for (const T& element : list) put(element);
    }
  }

  template <class Key, class T>
  void put(const std::map<Key, T>& map) {
    put_size(map.size());
    for (const auto& [key, value] : map) put(key), put(value);
  }

  void put(const TileHash& tiles) {
    put_size(tiles.size());
    for (const auto& [key, tile] : sorted(tiles)) put(key), put(tile);
  }

  void put(const Character& character) {
    put(character.name);
    bytes(&character.health, offsetof(Character, faction) + 1 - offsetof(Character, health));
    put(character.position);
  }
  void put(const Item& item) { put(item.name), put(item.durability), put(item.sockets); }
  void put(const Chest& chest) { put(chest.id), put(chest.items), put(chest.counters); }
  void put(const Hit& hit) { put(hit.target), put(hit.damage), put(hit.critical); }
  void put(const Said& said) { put(said.speaker), put(said.line); }
  void put(const Event& event) {
    put(static_cast<std::uint8_t>(event.index()));
    std::visit([this](const auto& active) { this->put(active); }, event);
  }

  std::vector<std::byte>& out_;
  std::byte* next_;
  std::byte* end_;
};

/// Like Tain, it reads a container into a new one, so that a failure leaves the old one as it was.
class HandReader {
 public:
  explicit HandReader(std::span<const std::byte> in) : next_(in.data()), end_(next_ + in.size()) {}

  template <class T>
  bool read_file(T& value) {
    T whole{};
    if (!open() || !take(whole) || left() != 0) return false;
    value = std::move(whole);
    return true;
  }

  /// For a file that is read in parts. It checks the checksum.
  bool open() {
    std::uint64_t sum = 0;
    if (left() < sizeof sum) return false;
    std::memcpy(&sum, end_ -= sizeof sum, sizeof sum);
    return sum == XXH3_64bits(next_, left());
  }
  template <class... T>
  bool read(T&... values) {
    return (take(values) && ...);
  }

  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - next_); }

 private:
  [[gnu::always_inline]] bool bytes(void* to, std::size_t count) {
    if (count > left()) [[unlikely]]
      return false;
    const std::byte* const at = next_;
    next_ += count;
    std::memcpy(to, at, count);
    return true;
  }

  template <class T>
    requires std::is_trivially_copyable_v<T>
  bool take(T& value) {
    return bytes(&value, sizeof value);
  }
  bool take(bool& value) {
    std::uint8_t byte = 0;
    return take(byte) && (value = byte != 0, byte <= 1);
  }
  bool take_size(std::uint32_t& count) { return take(count) && count <= left(); }
  bool take(std::string& text) {
    std::uint32_t count = 0;
    if (!take_size(count)) return false;
    text.append(reinterpret_cast<const char*>(next_), count);
    next_ += count;
    return true;
  }
  bool take(std::optional<float>& value) {
    bool is_held = false;
    return take(is_held) && (!is_held || take(value.emplace()));
  }

  template <class T>
  bool take(std::vector<T>& list) {
    std::uint32_t count = 0;
    if (!take_size(count)) return false;
    list.resize(count);
    if constexpr (std::is_arithmetic_v<T>) {
      return count == 0 || bytes(list.data(), count * sizeof(T));
    } else {
      return std::ranges::all_of(list, [this](T& element) { return this->take(element); });
    }
  }

  template <class Map, class Key = typename Map::key_type>
  bool take(Map& map) {
    std::uint32_t count = 0;
    if (!take_size(count)) return false;
    if constexpr (requires { map.reserve(count); }) map.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      Key key{};
      if (!take(key) || !take(map.try_emplace(map.end(), std::move(key))->second)) return false;
    }
    return map.size() == count;
  }

  bool take(Character& character) {
    return take(character.name) &&
           bytes(&character.health, offsetof(Character, alive) - offsetof(Character, health)) &&
           take(character.alive) && take(character.faction) && character.faction <= Faction::wildlife &&
           take(character.position);
  }
  bool take(Item& item) { return take(item.name) && take(item.durability) && take(item.sockets); }
  bool take(Chest& chest) { return take(chest.id) && take(chest.items) && take(chest.counters); }
  bool take(Hit& hit) { return take(hit.target) && take(hit.damage) && take(hit.critical); }
  bool take(Said& said) { return take(said.speaker) && take(said.line); }
  bool take(Event& event) {
    std::uint8_t index = 0;
    return take(index) && (index == 0   ? take(event.emplace<Moved>())
                           : index == 1 ? take(event.emplace<Hit>())
                                        : index == 2 && take(event.emplace<Said>()));
  }

  const std::byte* next_;
  const std::byte* end_;
};

}  // namespace bench
