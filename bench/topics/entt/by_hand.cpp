// Columns by hand: pages are copied whole, and components go straight into their pools.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "topics/entt/world.hpp"

namespace bench::world {
namespace {

using entt::entity;

class Writer {
 public:
  explicit Writer(std::vector<std::byte>& out) : out_(out) {}

  template <class T>
  void put(const T* first, std::size_t count) {
    const std::size_t size = count * sizeof(T);
    if (used_ + size > out_.size()) out_.resize(2 * (used_ + size));
    if (size != 0) std::memcpy(out_.data() + used_, first, size);
    used_ += size;
  }

  template <class T>
  void put_list(const T* first, std::size_t count) {
    const auto length = static_cast<std::uint32_t>(count);
    put(&length, 1);
    put(first, count);
  }

  template <class T>
  void put_column(const entt::registry& registry) {
    const auto* const pool = registry.storage<T>();
    if (pool == nullptr) return put_list<entity>(nullptr, 0);
    put_list(pool->data(), pool->size());
    if constexpr (!std::is_empty_v<T>) {
      constexpr std::size_t page = entt::component_traits<T>::page_size;
      for (std::size_t done = 0; done < pool->size(); done += page)
        put_values(std::span<const T>(pool->raw()[done / page], std::min(page, pool->size() - done)));
    }
  }

  void seal() {
    const std::uint64_t sum = XXH3_64bits(out_.data(), used_);
    put(&sum, 1);
    out_.resize(used_);
  }

 private:
  template <class T>
  void put_values(std::span<const T> values) {
    put(values.data(), values.size());
  }
  void put_values(std::span<const Name> names) {
    for (const Name& name : names) put_list(name.text.data(), name.text.size());
  }
  void put_values(std::span<const Children> lists) {
    for (const Children& children : lists) put_list(children.ids.data(), children.ids.size());
  }

  std::vector<std::byte>& out_;
  std::size_t used_ = 0;
};

class Reader {
 public:
  Reader(entt::registry& registry, std::span<const std::byte> bytes) : registry_(registry), rest_(bytes) {}

  bool take_entities() {
    if (!take_list(ids_)) return false;
    std::vector<entity> made(ids_.size());
    registry_.storage<entity>().reserve(registry_.storage<entity>().size() + made.size());
    registry_.create(made.begin(), made.end());
    std::size_t slots = 0;
    for (const entity id : ids_) slots = std::max<std::size_t>(slots, entt::to_entity(id) + 1);
    map_.resize(slots);
    for (std::size_t i = 0; i < made.size(); ++i) map_[entt::to_entity(ids_[i])] = {ids_[i], made[i]};
    return true;
  }

  template <class T>
  bool take_column() {
    if (!take_list(ids_)) return false;
    auto& pool = registry_.storage<T>();
    pool.reserve(pool.size() + ids_.size());
    for (entity id : ids_) {
      if (id == entt::null || !remap(id) || pool.contains(id)) return false;
      if constexpr (std::is_empty_v<T>) {
        pool.emplace(id);
      } else if (!take_value(pool.emplace(id))) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool is_done() const { return rest_.empty(); }

 private:
  struct Mapping {
    entity saved = entt::null;
    entity made = entt::null;
  };

  bool remap(entity& id) const {
    const std::size_t slot = entt::to_entity(id);
    if (slot >= map_.size() || map_[slot].saved != id) return id == entt::null;
    id = map_[slot].made;
    return true;
  }

  bool take(void* to, std::size_t size) {
    if (size > rest_.size()) return false;
    if (size != 0) std::memcpy(to, rest_.data(), size);
    rest_ = rest_.subspan(size);
    return true;
  }

  bool take_list(std::vector<entity>& list) {
    std::uint32_t length = 0;
    if (!take(&length, sizeof length) || length > rest_.size() / sizeof(entity)) return false;
    list.resize(length);
    return take(list.data(), length * sizeof(entity));
  }

  template <class T>
  bool take_value(T& value) {
    return take(&value, sizeof value);
  }
  bool take_value(Parent& parent) { return take(&parent.id, sizeof parent.id) && remap(parent.id); }
  bool take_value(Children& children) {
    return take_list(children.ids) &&
           std::ranges::all_of(children.ids, [&](entity& id) { return remap(id); });
  }
  bool take_value(Name& name) {
    std::uint32_t length = 0;
    if (!take(&length, sizeof length) || length > rest_.size()) return false;
    name.text.assign(reinterpret_cast<const char*>(rest_.data()), length);
    rest_ = rest_.subspan(length);
    return true;
  }

  entt::registry& registry_;
  std::span<const std::byte> rest_;
  std::vector<entity> ids_;
  std::vector<Mapping> map_;
};

template <class... T>
struct Columns {
  static void put(Writer& out, const entt::registry& registry) { (out.put_column<T>(registry), ...); }
  static bool take(Reader& in) { return (in.take_column<T>() && ...); }
};
using All = Columns<Transform, Velocity, Health, Enemy, Name, Parent, Children>;

}  // namespace

void save_by_hand(const entt::registry& registry, std::vector<std::byte>& out) {
  Writer writer(out);
  writer.put_list(registry.storage<entity>()->data(), registry.storage<entity>()->free_list());
  All::put(writer, registry);
  writer.seal();
}

bool load_by_hand(entt::registry& registry, std::span<const std::byte> bytes) {
  std::uint64_t sum = 0;
  if (bytes.size() < sizeof sum) return false;
  bytes = bytes.first(bytes.size() - sizeof sum);
  std::memcpy(&sum, bytes.data() + bytes.size(), sizeof sum);
  Reader reader(registry, bytes);
  return XXH3_64bits(bytes.data(), bytes.size()) == sum && reader.take_entities() && All::take(reader) &&
         reader.is_done();
}

}  // namespace bench::world
