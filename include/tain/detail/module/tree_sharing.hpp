// Keeps the sharing of a value that a reload takes through a tree, with the rest of the heap too.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/module/reload_links.hpp>
#include <tain/detail/module/shared_pointers.hpp>
#include <tain/detail/value/shared_load.hpp>
#include <tain/detail/value/tree_reader.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

class TreeSharing {
 public:
  explicit TreeSharing(SharedPointers& pointers) noexcept : pointers_(pointers) {}

  /// Any of its shared objects may have a pointer elsewhere, so each gets an id.
  /// With `has_links`, so does each record, and a link is spelled as the address that it holds.
  Result<Tree> tree_of(View value, bool has_links = false) {
    const auto spell = [](const Type& /*link*/, const void* pointer) {
      return Result<LinkPlace>(LinkPlace{0, join({reinterpret_cast<std::uintptr_t>(pointer)})});
    };
    if (has_links) {
      save_.links = std::make_unique<LinkSave>(0);
      save_.links->number_all(value);
      save_.name_link.emplace(spell);
    }
    SharedIndex direct;
    for_each_pointer(value.type(), value.address(), {}, [&](const Type& pointer, void* address) {
      if (!is_weak_pointer(pointer)) direct.add(pointer, address);
      return true;
    });
    // A migration may look into the objects that the value holds itself. One further off is only named, if
    // it is there already, or every value would take the whole graph along.
    const auto name = [&](const SharedObject& old) -> std::string {
      if (direct.find(old.object) != nowhere) return {};
      SharedObject now = pointers_.counterpart_of(old);
      return now.object ? borrowed_id(borrowed_.add(std::move(now)).number) : std::string();
    };
    save_.shared.names.emplace(name);
    save_.shared.mark_for_reload();
    save_.originals = Save::Originals::all;
    Result<Tree> tree = detail::tree_of(value, save_);
    save_.shared.names.reset();
    save_.name_link.reset();
    return tree;
  }

  bool read(Load& load, Tree& tree, const Place& place, const Trail& trail) {
    const auto old_address = [](const Type& /*link*/, const LinkPlace& spelled) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer
      return Result<void*>(reinterpret_cast<void*>(parse_index(spelled.path)));
    };
    load.find_link.emplace(old_address);
    load.notes_targets = true;
    const bool is_read = read_shared(load, tree, place, trail);
    load.find_link.reset();
    return is_read;
  }

  /// After `read`: tells `links`, unless it is null, what each record has become.
  void note_records(Load& load, ReloadLinks* links) {
    load.take_targets([&](std::uint64_t id, View made) {
      const View old = save_.links->target(id);
      if (old && links != nullptr) links->note_record(old, made);
    });
  }

 private:
  bool read_shared(Load& load, Tree& tree, const Place& place, const Trail& trail) {
    SharedIndex& olds = save_.shared.objects();
    if (olds.size() == 0 && borrowed_.size() == 0) return read_tree(load, tree, place, trail);
    Tree original = tree;
    const auto input = [&](Tree& whole) { return whole = std::move(original), true; };
    const SharedScope scope(load, input);
    for (std::size_t i = 0; i < borrowed_.size(); ++i) load.shared().borrow(borrowed_id(i), borrowed_[i]);
    for (std::size_t i = 0; i < olds.size(); ++i) {
      pointers_.watch(olds[i]);
      if (save_.shared.id_at(i) == 0) continue;
      if (SharedObject now = pointers_.counterpart_of(olds[i]); now.object)
        load.shared().borrow(shared_id(save_.shared.id_at(i)), std::move(now));
    }
    if (!read_tree(load, tree, place, trail)) return load.complete_shared(false);
    // This makes each an owner, so that one which only a weak pointer has met waits for its own.
    for (std::size_t i = 0; i < olds.size(); ++i) {
      const SharedObject made = load.shared().made_for(shared_id(save_.shared.id_at(i)));
      if (made.object) pointers_.add(olds[i].object, made.owner, made.object);
    }
    return load.complete_shared(true);
  }

  static std::string borrowed_id(std::size_t number) { return join({"@there", number}); }

  SharedPointers& pointers_;
  Save save_{Save::Purpose::all_state, false, false, deepest_value};
  SharedIndex borrowed_;
};

}  // namespace tain::detail
