// Lists what a live scene names and does not have.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <tain/scene.hpp>

#include <tain/detail/scene/references.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain {
namespace detail {

/// The saved form of a live object with all that it keeps, or null if it keeps nothing.
inline Result<Tree> tree_with_kept(Handle object) {
  const SceneExtras* const extras = extras_of(object);
  if (extras == nullptr || !raw(extras->kept).holds_foreign) return Tree();
  Result<Tree> whole = object_tree(view_of(object), &lasting_id);
  if (!whole) return whole;
  Tree all = *whole;
  Graft::apply(extras->kept, *whole, all, false);
  return all;
}

/// Walks what a save would, and runs no hook.
class UnresolvedFinder {
 public:
  std::vector<Unresolved> run(View root) {
    if (is_handle(root.type())) subject_ = ops<ReferenceOps>(root.type()).identity(root.address());
    if (const std::size_t offset = offset_of_base(root.type(), key_for<Object>()); offset != not_a_base)
      subject_ = managed_handle(as<Object>(advance(root.address(), offset)));
    is_present(subject_) ? reach(subject_) : walk_all(root);
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      const Handle object = objects_[i];
      holder_ = is_hidden(object) ? holders_[i] : object;
      if (!is_hidden(object)) {
        walk_all(view_of(object));
        list_unplaced(object);
      }
      if (const SceneExtras* const extras = extras_of(object)) {
        for_each_foreign(extras->kept, [&](const Tree& part) { follow_kept(part); });
        for (const Tree& lost : extras->lost) follow_kept(lost);
      }
    }
    // What only kept parts lead to is listed with the nearest object that an editor can show.
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      if (damage_kind(objects_[i]) != Damage::Kind::prefab || listed_.contains(objects_[i])) continue;
      holder_ = holders_[i];
      list(objects_[i], {});
    }
    return std::move(found_);
  }

 private:
  void reach(Handle object) {
    if (is_asset(object) && object != subject_) return;
    if (objects_.add(object)) holders_.push_back(holder_);
  }

  void follow_kept(const Tree& tree) {
    for_each_link(tree, [&](const Node& link) {
      if (is_present(link.handle) && (link.link == Link::strong || is_dangling(link.handle)))
        reach(link.handle);
    });
  }

  void list(Handle stand_in, std::string path) {
    const Handle target = damage_kind(stand_in) == Damage::Kind::member ? target_of(stand_in) : 0;
    if (is_present(target) && damage_kind(target) == Damage::Kind::prefab) stand_in = target;
    const Damage& damage = extras_of(stand_in)->damage;
    listed_.add(stand_in);
    found_.push_back({damage.kind == Damage::Kind::prefab ? LoadChange::missing_prefab : LoadChange::dangling,
                      Weak<Object>(Ref<Object>(FromHandle{}, holder_)).lock(), std::move(path), damage.name,
                      damage.reason});
  }

  void list_unplaced(Handle object) {
    // What a member keeps is its prefab's, and no save of the instance writes it.
    const Tree all = instance_of(object) == 0 ? tree_with_kept(object).value_or(Tree()) : Tree();
    const Tree* const entries = all.find(unplaced_key);
    for (const Tree& entry : entries != nullptr ? entries->items() : std::span<const Tree>()) {
      const auto text = [&](std::string_view key) {
        return entry.find(key) != nullptr ? raw(*entry.find(key)).text : std::string();
      };
      const Tree* const value = entry.find("value");
      found_.push_back({LoadChange::unplaced, Weak<Object>(Ref<Object>(FromHandle{}, object)).lock(),
                        text("list"), text("field"),
                        join({"it was ", Adapter<Tree>::to_form(value != nullptr ? *value : Tree()),
                              " in the element ", text("element"), ", which cannot be told any more"})});
    }
  }

  void visit(Handle target, bool is_weak, const Trail& trail) {
    if (!is_present(target)) return;
    const Damage::Kind kind = damage_kind(target);
    // Once its instance or object has been destroyed, it is null like any other reference to that.
    if ((kind == Damage::Kind::member || kind == Damage::Kind::other_class) && !is_present(target_of(target)))
      return;
    if (kind != Damage::Kind::none) list(target, trail.path());
    if (!is_weak || is_dangling(target)) reach(target);
  }

  void walk_all(View value) {
    walk(value, Trail(""), 0);
    while (!put_off_.empty()) {
      const auto [number, path] = std::move(put_off_.back());
      put_off_.pop_back();
      const Trail start("");
      cut_path_ = &path;
      walk(shared_[number].object, start.along(path), 0);
      cut_path_ = nullptr;
    }
  }

  void walk(View value, const Trail& trail, std::size_t depth) {
    const Type& type = value.type();
    if (is_handle(type)) {
      const auto& reference = ops<ReferenceOps>(type);
      const Trail start("");
      return visit(reference.identity(value.address()), reference.is_weak,
                   cut_path_ != nullptr ? start.along(*cut_path_) : trail);
    }
    if (is_shared_pointer(type) && held_in(type, value.address())) {
      const SharedIndex::Found met = shared_.add(type, value.address());
      if (!met.is_new) return;
      // A chain of shared objects may be of any length, so paths stop where its far part starts.
      if (depth > deepest_value / 4)
        return void(put_off_.emplace_back(met.number, cut_path_ != nullptr ? *cut_path_ : trail.path()));
    }
    if (depth > deepest_value) return;
    for_each_child(type, value.address(), {.flags = flag::saved, .leaves = false, .sorted = true},
                   [&](const Child& child) {
                     const std::string name = step_name(type, child);
                     const bool is_same = child.role == Child::Role::held || child.role == Child::Role::form;
                     walk(child.view(), is_same ? trail : step_to(child, name, trail), depth + 1);
                     return true;
                   });
  }

  Handle subject_ = 0;
  Handle holder_ = 0;
  ObjectSet objects_;
  /// For each of `objects_`, the live object through which it was first reached.
  std::vector<Handle> holders_;
  ObjectSet listed_;
  SharedIndex shared_;
  std::vector<std::pair<std::size_t, std::string>> put_off_;
  const std::string* cut_path_ = nullptr;
  std::vector<Unresolved> found_;
};

}  // namespace detail

TAIN_DETAIL_ONCE std::vector<Unresolved> unresolved(View root, const Contexts& context) {
  const detail::ContextScope scope(context);
  return root ? detail::UnresolvedFinder().run(root) : std::vector<Unresolved>();
}

TAIN_DETAIL_ONCE Result<void> discard_unplaced(Ref<Object> object, const Contexts& context) {
  const detail::ContextScope scope(context);
  if (!object) return detail::failure(ErrorCode::not_found, {"there is no object"});
  Result<Tree> kept = detail::tree_with_kept(raw(object));
  if (!kept) return detail::failure(kept);
  if (!kept->erase(detail::unplaced_key)) return {};
  detail::extras_of(raw(object))->kept = detail::mark_foreign(*kept) != 0 ? std::move(*kept) : Tree();
  detail::hold_kept(raw(object));
  return {};
}

}  // namespace tain
