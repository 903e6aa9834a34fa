// Keeps the saved properties that the new build lacks, as a load does, and gives back those that it has
// again.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/module/kept_objects.hpp>
#include <tain/detail/module/migration_plan.hpp>
#include <tain/detail/scene/patch_diff.hpp>

namespace tain::detail {

inline bool keeps_parts(Handle handle) noexcept {
  const SceneExtras* const extras = extras_of(handle);
  return extras != nullptr && extras->kept.kind() != TreeKind::null && !is_hidden(handle);
}

/// Leaves what the build that kept it understood.
inline void erase_foreign(Tree& tree) {
  std::vector<Tree> rest;
  for (Tree& item : tree.items()) {
    if (!raw(item).foreign) {
      erase_foreign(rest.emplace_back(std::move(item)));
    } else if (raw(tree).fixed) {
      rest.push_back(std::move(item = Tree()));
    }
  }
  raw(tree).items = std::move(rest);
}

/// Changes in `object` just what differs between two values of its type. No hook runs.
inline Result<void> add_difference(View object, View without, View with, const Registry& registry) {
  Result<Patch> patch = diff_with(without, with, {.saved_only = true});
  if (!patch) return failure(patch);
  Result<LoadReport> applied =
      apply_with(object, *patch, &registry, {.saved_only = true, .with_hooks = false});
  return applied ? Result<void>() : failure(applied);
}

class KeptProperties {
 public:
  KeptProperties(const Registry& registry, ReloadLog& log) noexcept : registry_(registry), log_(log) {}

  /// Whether `exchange_leaves` is all that an object needs, where nothing deeper in it was left out.
  static bool has_only_leaves(Handle handle, const MigrationPlan& plan) {
    if (plan.way != MigrationPlan::Way::record || plan.leaves_out_inside ||
        !std::ranges::all_of(plan.left_out, [](const Property* one) { return is_plain_leaf(*one); }))
      return false;
    return !keeps_parts(handle) ||
           std::ranges::all_of(extras_of(handle)->kept.items(), [&](const Tree& item) {
             if (!raw(item).foreign) return item.key() == type_key;
             if (item.key().starts_with('$') || plan.from->find_property(item.key()) != nullptr) return false;
             const Property* const now = plan.to->find_property(item.key());
             return now != nullptr && now->has(saved) && is_plain_leaf(*now);
           });
  }

  /// The usual case, which makes no tree of the whole object. `from` is the old object, and `to` the new.
  void exchange_leaves(Handle handle, const MigrationPlan& plan, const void* from, void* to) {
    Tree& kept = make_extras(handle).kept;
    std::vector<Tree>& items = raw(kept).items;
    const Trail record(plan.to->name());
    for (Tree& item : items) {
      if (!raw(item).foreign) continue;
      const Property& property = *plan.to->find_property(item.key());
      if (!read_tree(leaves_, item, {property.type(), advance(to, raw(property).offset)},
                     record.field(property.name())))
        note_misfit(*plan.to, property.name(), leaves_.take_error());
    }
    for (const LoadNote& note : leaves_.notes()) log_.add(note, join({plan.to->name(), ".", note.path}));
    leaves_.notes().clear();
    if (plan.left_out.empty()) return void(kept = {});
    raw(kept).kind = TreeKind::object;
    raw(kept).holds_foreign = true;
    items.resize(1 + plan.left_out.size());
    put_word(items[0], type_key, plan.to->name());
    for (std::size_t i = 0; i < plan.left_out.size(); ++i) {
      const Property& property = *plan.left_out[i];
      const void* const value = advance(from, raw(property).offset);
      put_word(items[i + 1], property.name(),
               shape(property.type()) == Shape::std_string ? std::string_view(as<std::string>(value)) : "");
      if (shape(property.type()) == Shape::scalar)
        TreeSink(items[i + 1]).scalar(raw(property.type()).scalar, value);
      raw(items[i + 1]).foreign = true;
    }
  }

  /// For any other object, while it is still the old build's.
  void take(Handle handle) {
    Result<Tree> form = saved_form_of(handle);
    form       ? forms_.emplace_back(handle, std::move(*form)),
        void() : note_loss(peek_at(handle).type(), form.error());
  }

  /// Once the objects are the new build's. Gives whether any object has changed.
  bool finish() {
    for (auto& [handle, form] : forms_) {
      if (!is_allocated(handle)) continue;
      const View object = peek_at(handle);
      if (const Result<void> done = renew(handle, object, form); !done)
        note_loss(object.type(), done.error());
    }
    return !std::exchange(forms_, {}).empty();
  }

 private:
  static bool is_plain_leaf(const Property& property) noexcept {
    const Shape its = shape(property.type());
    return raw(property).accessor == nullptr && (its == Shape::scalar || its == Shape::std_string);
  }

  static void put_word(Tree& item, std::string_view key, std::string_view text) {
    Node& node = raw(item);
    node.kind = TreeKind::string;
    node.foreign = node.bare = false;
    node.items.clear();
    node.key = key;
    node.text = text;
  }

  void note_loss(const Type& type, const Error& error) {
    log_.add(ReloadChange::dropped, std::string(type.name()),
             {"what the new build lacks of it cannot be kept: ", error.message()});
  }

  void note_misfit(const Type& type, std::string_view key, const Error& error) {
    const std::string path = join({type.name(), ".", key});
    // The error quotes the value, so the first stands for the rest.
    if (misfits_.insert(path).second)
      log_.add(ReloadChange::dropped, path, {"the value that was kept does not fit: ", error.message()});
  }

  struct Reading {
    Value value;
    Tree kept;
  };

  Result<Reading> read(Handle handle, const Type& type, Tree form) const {
    Result<Value> blank = default_object(type);
    if (!blank) return failure(blank);
    Result<Tree> kept = read_keeping(std::move(form), handle, *blank, registry_);
    if (!kept) return failure(kept);
    return Reading{std::move(*blank), std::move(*kept)};
  }

  Result<void> renew(Handle handle, View object, Tree& form) {
    const Type& type = object.type();
    const bool had_kept = mark_foreign(form) != 0;
    Tree understood = form;
    erase_foreign(understood);
    Result<Reading> without = read(handle, type, understood);
    if (!without) return failure(without);
    if (!had_kept) return keep(handle, std::move(without->kept)), Result<void>();
    Result<Reading> with = read(handle, type, form);
    if (!with) with = read_what_fits(handle, type, form, std::move(understood));
    if (!with) return failure(with);
    if (auto added = add_difference(object, without->value, with->value, registry_); !added) return added;
    keep(handle, std::move(with->kept));
    return {};
  }

  static void keep(Handle handle, Tree kept) {
    if (mark_foreign(kept) == 0 && extras_of(handle) == nullptr) return;
    make_extras(handle).kept = raw(kept).holds_foreign ? std::move(kept) : Tree();
    hold_kept(handle);
  }

  /// One kept value that has no place in its property must not take the others with it.
  Result<Reading> read_what_fits(Handle handle, const Type& type, const Tree& form, Tree fitting) {
    std::vector<const Tree*> unread;
    for (const Tree& item : form.items()) {
      if (!raw(item).foreign && !raw(item).holds_foreign) continue;
      Tree more = fitting;
      more.set(item.key(), item);
      if (const Result<Reading> tried = read(handle, type, more)) {
        fitting = std::move(more);
      } else if (raw(item).foreign && address_in(raw(item)) != nullptr) {
        unread.push_back(&item);
      } else {
        note_misfit(type, item.key(), tried.error());
      }
    }
    Result<Reading> reading = read(handle, type, std::move(fitting));
    for (std::size_t i = 0; reading && i < unread.size(); ++i) {
      reading->kept.set(unread[i]->key(), *unread[i]);
      log_.add(ReloadChange::kept, join({type.name(), ".", unread[i]->key()}),
               {"it reads null until its scene is loaded again, which finds what it refers to"});
    }
    return reading;
  }

  const Registry& registry_;
  ReloadLog& log_;
  Load leaves_{Load::Purpose::restore};
  std::vector<std::pair<Handle, Tree>> forms_;
  std::unordered_set<std::string> misfits_;
};

}  // namespace tain::detail
