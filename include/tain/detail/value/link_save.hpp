// Decides, for one save, which objects get an id because a link leads to them.
//
// A first pass runs the hooks and finds that there are links. The objects are then numbered, and a second
// pass writes the ids.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/link_index.hpp>
#include <tain/detail/value/link_marks.hpp>

namespace tain::detail {

/// What is written for a link: an id, or else a place.
struct LinkOutput {
  std::size_t id = 0;
  LinkPlace place{};
  bool is_null = false;
};

class LinkSave {
 public:
  explicit LinkSave(Flags only) noexcept : only_(only), index_(only) {}

  /// In the first pass: one more value that is written, whose objects links may lead to.
  void add_root(View value, Handle managed = 0) { add_root({value, managed, true}); }
  /// The same for a managed object that the file has only a name or overrides for.
  void add_unwritten_root(View value, Handle managed) { add_root({value, managed, false}); }

  /// Ends the first pass. The ids start after `last_avoided`.
  void number_targets(std::size_t last_avoided);
  /// In place of a first pass: each record of the value gets an id, and no link is found.
  void number_all(View value);
  /// The record with this id, after `number_all`; or an empty view.
  [[nodiscard]] View target(std::uint64_t id) const noexcept {
    return id - 1 < index_.size() ? index_[id - 1] : View();
  }
  [[nodiscard]] bool is_numbered() const noexcept { return is_numbered_; }

  /// False if the save does not own the object.
  bool find(const Type& link, const void* pointer, LinkOutput& out);

  /// 0 unless a link leads to the record.
  std::size_t id_of(View record);
  /// Whether any record of this type has an id.
  [[nodiscard]] bool has_targets_of(const Type& type) const noexcept;
  /// An order for links that does not depend on addresses.
  std::size_t rank_of(const Type& link, const void* pointer) { return index_.find(link, pointer) + 1; }

 private:
  struct Root {
    View value;
    Handle managed;
    bool is_written;
  };

  void add_root(Root root) {
    if (!is_numbered_) roots_.push_back(root);
  }
  [[nodiscard]] bool needs_id(std::size_t number) const noexcept;

  Flags only_;
  LinkIndex index_;
  std::vector<Root> roots_;
  std::vector<std::size_t> ids_;
  std::vector<const Type*> target_types_;
  bool is_numbered_ = false;
};

}  // namespace tain::detail
