// The names by which a console knows objects and types, and values as text with those names in them.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include <tain/edit.hpp>

#include <tain/detail/edit/command_line.hpp>
#include <tain/detail/scene/patch_paths.hpp>
#include <tain/detail/scene/references.hpp>
#include <tain/detail/value/resolver.hpp>
#include <tain/detail/value/show.hpp>

namespace tain::detail {

inline bool is_object_type(const Type& type) noexcept {
  return offset_of_base(type, key_for<Object>()) != not_a_base;
}

/// What optionals and pointers of this type hold in the end.
inline const Type& innermost(const Type& type) noexcept {
  const Type* inner = &type;
  while (shape(*inner) == Shape::holder) inner = &ops<HolderOps>(*inner).held();
  return *inner;
}

/// What a value leads to through optionals, pointers and references; empty if that is null.
inline View target_of(View value) {
  for (std::size_t steps = 0; value && steps < deepest_value; ++steps) {
    const StepKind kind = step_kind(value.type(), false);
    if (kind != StepKind::held && kind != StepKind::reference) break;
    value = value_behind({value.type(), const_cast<void*>(value.address())}, kind);
  }
  return value;
}

/// `Enemy` for `game::Enemy`.
inline std::string_view short_name_of(const Type& type) noexcept {
  const std::string_view name = type.name();
  return name.substr(name.rfind(':', name.find('<')) + 1);
}

/// It lasts for one line, since the next may find other objects.
class ConsoleNames {
 public:
  struct Target {
    View object;
    std::string_view path;
  };

  ConsoleNames(const Registry& registry, const ConsoleObjects& objects) noexcept
      : registry_(registry), objects_(objects) {}

  [[nodiscard]] const Registry& registry() const noexcept { return registry_; }
  [[nodiscard]] std::vector<std::string> all() const {
    return objects_.names ? objects_.names() : std::vector<std::string>();
  }
  [[nodiscard]] View find(std::string_view name) const {
    return objects_.find ? whole_object(objects_.find(name)) : View();
  }

  [[nodiscard]] Result<View> object(std::string_view name) const {
    if (const View found = find(name)) return found;
    const std::vector<std::string> names = all();
    Suggestion suggestion(name);
    for (const std::string& known : names) suggestion.consider(known);
    const std::string advice = suggestion.text();
    return failure(ErrorCode::not_found,
                   {"there is no object ", excerpt(name), advice.empty() ? "; list shows them all" : advice});
  }

  [[nodiscard]] Result<Target> target(std::string_view word) const {
    Result<NameAndPath> parts = split_name(word);
    if (!parts) return failure(parts);
    Result<View> found = object(parts->name);
    if (found) return Target{*found, parts->path};
    for (const std::string& known : all()) {
      if (known.size() > parts->name.size() && word.starts_with(known)) {
        return failure(ErrorCode::not_found, {"there is no object ", excerpt(parts->name),
                                              "; write that name in quotes: ", spelled_name(known)});
      }
    }
    return failure(found);
  }

  /// What a Ref to the object of this name holds.
  [[nodiscard]] Result<Handle> handle(std::string_view name) const {
    Result<View> found = object(name);
    if (!found) return failure(found);
    if (const Handle managed = handle_in(*found)) return managed;
    return failure(ErrorCode::wrong_type, {excerpt(name), " is not in a heap, so nothing can refer to it"});
  }

  /// `null`, its name, or `<game::Enemy>` if it has none.
  std::string name_of(Handle handle) {
    if (!is_alive(handle)) return "null";
    if (!std::exchange(has_index_, true)) {
      for (std::string& name : all()) by_handle_.try_emplace(handle_in(find(name)), std::move(name));
    }
    const auto found = by_handle_.find(handle);
    return found != by_handle_.end() ? spelled_name(found->second)
                                     : join({"<", view_of(handle).type().name(), ">"});
  }

  /// As `get_text`, with objects by name. `is_inside` keeps the quotes of a string.
  Result<std::string> text_of(View value, bool is_inside = false) {
    const Trail trail(value.type().name());
    bool refers = false;
    for_each_reference_in(value, [&](Handle /*unused*/, bool /*unused*/) { refers = true; });
    if (!refers) return (is_inside ? literal_text : typed_text)(value.type(), value.address(), trail);
    std::string text;
    Save save(Save::Purpose::all_state, false, false, usual_depth);
    save.shared.allows_outsiders = true;
    Result<void> done = save.run([&] {
      text.clear();
      NamingSink sink(text, *this);
      return save.finish(Writer(sink, save).write_root(value));
    });
    if (!done) return failure(done);
    return text;
  }

  /// As `set_text`, but a reference is an object's name, `$type` may be any type of the registry, and a
  /// string may be in quotes.
  Result<void> set_text(View object, std::string_view path, std::string_view text) const {
    const auto write = [&](const Place& found, const Trail& trail) -> Result<bool> {
      const Result<std::string> plain =
          found.type.kind() == Kind::string && is_leaf(found.type) ? unquoted(text) : std::string(text);
      if (!plain) return trail.blame(plain.error());
      Result<Tree> tree = parse_typed(*plain, found.type, trail);
      if (!tree) return failure(tree);
      if (auto named = spell_out_type(*tree, found.type); !named) return trail.blame(named.error());
      const Place place = place_changed_by(*tree, found);
      if (auto linked = link(*tree, place.type); !linked) return trail.blame(linked.error());
      return edit_from_tree(place, *tree, trail, type_finder(registry_));
    };
    return Walk(Walk::Purpose::edit, write).follow(object, path);
  }

  /// Turns the names in a tree that is to be read as a `type` into references and whole names of types.
  Result<void> link(Tree& tree, const Type& type) const {
    if (tree.kind() == TreeKind::null || is_leaf(type) || has_trait(type, trait::tree_form)) return {};
    switch (shape(type)) {
      case Shape::reference: {
        if (!is_handle(type) || tree.kind() >= TreeKind::list) return {};
        Result<Handle> found = handle(raw(tree).text);
        if (!found) return failure(found);
        make_link(raw(tree), *found, ops<ReferenceOps>(type).is_weak);
        return {};
      }
      case Shape::holder: {
        Result<const Type*> named = spell_out_type(tree, type);
        return named ? link(tree, *named != nullptr ? **named : ops<HolderOps>(type).held()) : failure(named);
      }
      case Shape::form:
        return link(tree, ops<FormOps>(type).form());
      case Shape::record:
      case Shape::sequence:
      case Shape::table:
      case Shape::variant:
        for (Tree& item : tree.items()) {
          if (auto linked = link_item(tree, item, type); !linked) return linked;
        }
        break;
      case Shape::scalar:
      case Shape::enumeration:
      case Shape::std_string:
      case Shape::string:
      case Shape::opaque:
        break;
    }
    return {};
  }

 private:
  class NamingSink : public LiteralSink {
   public:
    NamingSink(std::string& out, ConsoleNames& names) noexcept
        : LiteralSink(out), text_(out), names_(names) {}

    void reference(Handle handle, bool /*is_weak*/) { text_ += names_.name_of(handle); }
    void opaque() { null(); }

   private:
    std::string& text_;
    ConsoleNames& names_;
  };

  /// The type that the `$type` of a pointer's value names, or null if it has none.
  Result<const Type*> spell_out_type(Tree& tree, const Type& type) const {
    Tree* const name = shape(type) == Shape::holder ? tree.find(type_key) : nullptr;
    if (name == nullptr || raw(*name).text == innermost(type).name()) return nullptr;
    Result<const Type*> found = find_short_type(registry_, raw(*name).text);
    if (found) *name = (*found)->name();
    return found;
  }

  Result<void> link_item(const Tree& tree, Tree& item, const Type& type) const {
    const bool is_list = tree.kind() == TreeKind::list;
    const Type* part = type.element_type();
    if (shape(type) == Shape::record) {
      const auto position = static_cast<std::size_t>(&item - tree.items().data());
      const Property* const property = !is_list ? match_name(raw(type).properties, item.key()).entry
                                       : position < type.properties().size() ? &type.properties()[position]
                                                                             : nullptr;
      part = property != nullptr ? &property->type() : nullptr;
    } else if (shape(type) == Shape::variant) {
      for (std::size_t i = 0; type.alternative(i) != nullptr; ++i) {
        if (alternative_name(ops<VariantOps>(type), i) == item.key()) part = type.alternative(i);
      }
    } else if (type.kind() == Kind::map && is_list) {
      Tree* const key = item.find("key");
      Tree* const value = item.find("value");
      const Result<void> linked = key != nullptr ? link(*key, *type.key_type()) : Result<void>();
      return linked && value != nullptr ? link(*value, *part) : linked;
    }
    return part != nullptr ? link(item, *part) : Result<void>();
  }

  const Registry& registry_;
  const ConsoleObjects& objects_;
  std::unordered_map<Handle, std::string> by_handle_;
  bool has_index_ = false;
};

}  // namespace tain::detail
