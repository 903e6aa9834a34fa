// Adds, removes and reorders the parts of a list or map whose type is known only at run time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <tain/detail/value/edit.hpp>
#include <tain/detail/value/show.hpp>

namespace tain::detail {

/// Room for `size` elements, to be given to `refill_sequence` for the one at `address`.
Result<Value> sequence_of_size(const Type& type, const void* address, std::size_t size, const Trail& trail);

/// Moves each source into `fresh`, which then replaces the sequence. It cannot fail.
void refill_sequence(void* sequence, View fresh, const std::vector<void*>& sources);

/// Both steps at once. A source that is null stands for a default element.
Result<void> rebuild_sequence(const Type& type, void* address, std::vector<void*> sources,
                              const Trail& trail);

/// Moves `added` to the end of a sequence that is not fixed; or, if it is null, removes the last element.
Result<void> change_end(const Type& type, void* address, void* added, const Trail& trail);

/// Whether a path names each of its entries by key.
inline bool is_keyed_map(const Type& type) noexcept {
  return shape(type) == Shape::table && type.kind() == Kind::map && !ops<TableOps>(type).repeats;
}

/// A key as a person would type it, but a duration has its unit, since a path may be saved.
Result<std::string> text_of_key(const Type& type, const void* key, const Trail& trail);

/// The step for a key; an error if no text leads back to it, as for a Ref.
Result<std::string> step_for_key(const Type& map, const void* key, const Trail& trail);

/// Entries to take out of one map and to put into it. Only `prepare` can fail, and it changes nothing.
class MapChange {
 public:
  MapChange(const Type& type, void* map) noexcept : type_(type), ops_(ops<TableOps>(type)), map_(map) {}

  /// `value` is the address that the map has for the key.
  void erase(Value key, const void* value);
  [[nodiscard]] bool erases(const void* value) const { return erased_values_.contains(value); }

  /// `commit` uses both up. A null value stands for a default one.
  void insert(void* key, void* value) { added_.push_back({key, value}); }

  Result<void> prepare(const Trail& trail);

  /// Gives whether there was anything to do.
  bool commit();

 private:
  const Type& type_;
  const TableOps& ops_;
  void* map_;
  std::vector<Value> erased_keys_;
  std::unordered_set<const void*> erased_values_;
  std::vector<Entry> added_;
  std::unique_ptr<PartMaker> maker_;
  Value fresh_;  // the new map, where the old one cannot erase
};

/// Adds a copy of `key` to a set, or takes it out. A set that cannot erase is built anew.
Result<void> change_set(const Type& type, void* set, View key, bool adds);

/// Takes the key out of a set or a standard map, and with `adds` puts it in again, using `value` up. It gives
/// whether the key was there.
Result<bool> change_entry(const Type& type, void* table, View key, View value, bool adds);

TAIN_DETAIL_COLD std::unexpected<Error> cannot_grow(const Type& type, const Trail& trail);

/// Visits what a place holds behind adapters' forms, optionals and pointers: the first value that is a
/// `wanted`, or without one the innermost.
Result<bool> visit_inside(const Place& place, const Trail& trail, Visit visit, const Type* wanted = nullptr);

/// An edit of the list at `path`, through the write path. It takes out the element at `from`, and puts it
/// back so that it is at `to`. With `nowhere` for `from` it inserts a default one, and for `to` it erases.
Result<void> edit_list(View object, std::string_view path, std::size_t from, std::size_t to);

/// An edit of the map at `path`, through the write path. It adds a default entry for the key that has this
/// text, or removes the one that is there.
Result<void> edit_map(View object, std::string_view path, std::string_view key_text, bool adds);

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/scene/patch_containers.ipp>
#endif
