// Follows the path of an edit into a draft, under present or former names, and never through a Ref.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include <tain/detail/scene/patch_diff.hpp>
#include <tain/detail/scene/patch_draft.hpp>

namespace tain::detail {

struct PathStep {
  std::string text;
  bool bracketed;
};

inline Result<std::vector<PathStep>> split_path(std::string_view path, const Trail& root) {
  std::vector<PathStep> steps;
  std::string spare;
  for (path = trimmed(path); !path.empty();) {
    const Result<Step> step = take_step(path, steps.empty(), spare);
    if (!step) return root.blame(step.error());
    steps.push_back({std::string(step->text), step->bracketed});
  }
  return steps;
}

inline std::string path_of(std::span<const PathStep> steps) {
  std::string path;
  for (const PathStep& step : steps) append_step(path, step.text, step.bracketed);
  return path;
}

/// The dynamic type of each element of a drafted list of polymorphic pointers.
inline std::vector<const Type*> types_in_draft(Draft& draft) {
  const Draft::List& list = draft.as_list();
  std::vector<const Type*> types(list.order.size());
  for (std::size_t i = 0; i < types.size(); ++i)
    types[i] = type_held_in(list.old.type(), draft.element(list.order[i]));
  return types;
}

class PatchRoute {
 public:
  /// A key of a drafted map, and its entry if it has one.
  struct Found {
    Value key;
    std::string text;
    Draft* entry = nullptr;
  };

  /// In the mode, `lasting_paths` makes `path()` what `diff_with` would give.
  PatchRoute(Draft& root, Load& load, DiffMode mode) noexcept : root_(root), load_(load), mode_(mode) {}

  /// The way that the last `follow` and the steps after it took, under present names.
  [[nodiscard]] std::string& path() noexcept { return path_; }
  /// For each step that it came to, the type of the value that the step applies to.
  [[nodiscard]] std::span<const Type* const> passed() const noexcept { return passed_; }
  /// Whether `follow` failed at a property that its class does not have, and whether it has retired it.
  [[nodiscard]] bool lacks_property() const noexcept { return lacks_property_; }
  [[nodiscard]] bool met_retired() const noexcept { return met_retired_; }

  /// With `to_container`, it stops at the value to which the last step applies.
  Result<Draft*> follow(std::span<const PathStep> steps, bool to_container) {
    path_.clear();
    passed_.clear();
    lacks_property_ = met_retired_ = false;
    Draft* at = &root_;
    for (std::size_t depth = 0; !steps.empty(); ++depth) {
      if (depth == deepest_value)
        return failure(ErrorCode::limit, {"a path has at most ", deepest_value, " steps"});
      const Shape form = shape(at->type);
      const bool uses_step =
          form != Shape::form && form != Shape::holder && (form != Shape::variant || steps.front().bracketed);
      if (uses_step) passed_.push_back(&at->type);
      if (uses_step && to_container && steps.size() == 1 && form != Shape::reference) break;
      if (mode_.lasting_paths && is_set_whole(*at, steps.front())) break;
      Result<Draft*> next = enter(*at, steps.front());
      if (!next) return next;
      at = *next;
      if (uses_step) steps = steps.subspan(1);
    }
    return at;
  }

  /// The position of the element that a step names by index or by type.
  Result<std::size_t> position_in(Draft& draft, std::string_view step) {
    const std::size_t size = draft.as_list().order.size();
    const bool by_type = is_type_step(step) && has_typed_elements(draft.type);
    std::size_t index = parse_index(step);
    if (!by_type && index >= size) return no_element(step, size, draft.trail);
    if (!by_type && !(mode_.lasting_paths && is_aligned_by_type(draft.type)))
      return append_step(path_, join({index}), true), index;
    const std::vector<const Type*> types = types_in_draft(draft);
    if (by_type) {
      Result<std::size_t> found = find_by_type(types, step, true, draft.trail);
      if (!found) return found;
      index = *found;
    }
    TypeStep present{name_in_step(types[index])};
    for (std::size_t i = 0; i < index; ++i)
      present.ordinal += name_in_step(types[i]) == present.name ? 1U : 0U;
    if (by_type && types[index] != nullptr) note_if_former(*types[index], parse_type_step(step).name, draft);
    append_step(path_, type_step_text(present), true);
    return index;
  }

  Result<Found> key_in(Draft& draft, std::string_view step) {
    const auto& table = ops<TableOps>(draft.type);
    Result<Value> key = key_in_step(draft.type, step, draft.trail.key(step));
    if (!key) return failure(key);
    Result<std::string> text = typed_text(table.key(), address_in(*key), draft.trail);
    if (!text) return failure(text);
    if (shape(table.key()) == Shape::enumeration &&
        match_name(ops<EnumOps>(table.key()).enumerators, step).renamed)
      load_.note(LoadChange::renamed, draft.trail.key(*text), {excerpt(step), " is now ", excerpt(*text)});
    append_step(path_, *text, true);
    Found found{std::move(*key), std::move(*text)};
    const Draft::Map& map = draft.as_map();
    if (const auto added = map.added.find(found.text); added != map.added.end()) {
      found.entry = added->second;
    } else if (void* const value = table.find(draft.now(), address_in(found.key));
               value != nullptr && !map.change.erases(value)) {
      const auto id = reinterpret_cast<std::uintptr_t>(value);
      found.entry = draft.find(id);
      if (found.entry == nullptr) {
        found.entry = &draft.add(id, table.mapped(), value);
        found.entry->set_key_trail(draft, found.text);
      }
    }
    return found;
  }

 private:
  static bool is_set_whole(const Draft& draft, const PathStep& step) {
    if (shape(draft.type) != Shape::table) return shape(draft.type) == Shape::form;
    if (!is_keyed_map(draft.type)) return true;
    const Result<Value> key = key_in_step(draft.type, step.text, draft.trail);
    return key && !step_for_key(draft.type, key->view().address(), draft.trail);
  }

  bool note_if_former(const Type& type, std::string_view name, const Draft& draft) {
    return name != type.name() && raw(type).marks->says(flag::renamed_from, name) &&
           load_.note(LoadChange::renamed, draft.trail,
                      {"the type ", excerpt(name), " is now ", type.name()});
  }

  Result<Draft*> enter(Draft& draft, const PathStep& step) {
    switch (shape(draft.type)) {
      case Shape::record:
        return into_record(draft, step.text);
      case Shape::sequence:
        return into_sequence(draft, step.text);
      case Shape::table: {
        if (!is_keyed_map(draft.type))
          return draft.trail.blame(ErrorCode::unsupported, {"a patch sets ", draft.type.name(), " whole"});
        Result<Found> found = key_in(draft, step.text);
        if (!found) return failure(found);
        if (found->entry == nullptr) return no_key(step.text, draft.trail);
        return found->entry;
      }
      case Shape::holder:
        return into_holder(draft);
      case Shape::variant:
        return into_variant(draft, step);
      case Shape::form: {
        if (Draft* const known = draft.find(0)) return known;
        const auto& adapter = ops<FormOps>(draft.type);
        return &draft.add(
            0, ValueAccess::make(adapter.form(), [&](void* to) { adapter.to_form(draft.now(), to); }));
      }
      case Shape::reference:
        return draft.trail.blame(ErrorCode::unsupported,
                                 {"it refers to another object, which a change to this one does not reach"});
      default:
        return draft.trail.blame(ErrorCode::not_found, {"a value of type ", draft.type.name(),
                                                        " has no part ", excerpt(step.text)});
    }
  }

  Result<Draft*> into_record(Draft& draft, std::string_view name) {
    const std::span<const Property> properties = draft.type.properties();
    Match<Property> match = match_name(raw(draft.type).properties, name);
    if (has_trait(draft.type, trait::positional) && parse_index(name) < properties.size())
      match = {&properties[parse_index(name)]};
    met_retired_ = (match.entry == nullptr || match.entry->name() != name) && is_retired(draft.type, name);
    if (match.rival != nullptr && !met_retired_)
      return draft.trail.blame(ambiguous_name(name, match).error());
    lacks_property_ = met_retired_ || match.entry == nullptr;
    if (lacks_property_) {
      return failure(ErrorCode::not_found,
                     {draft.trail.where(), met_retired_ ? " has retired the property " : " has no property ",
                      excerpt(name), met_retired_ ? "" : suggest(properties, name)});
    }
    const Property& property = *match.entry;
    const Trail trail = draft.trail.field(property.name());
    if (!is_patched(property, mode_.saved_only)) {
      lacks_property_ = true;
      return failure(ErrorCode::not_editable,
                     {trail.where(), holds_state(property) ? " is not saved" : " cannot be written"});
    }
    if (match.renamed) load_.note(LoadChange::renamed, trail, {"reached by its former name ", excerpt(name)});
    append_step(path_, property.name(), false);

    const auto id = static_cast<std::size_t>(&property - properties.data());
    if (Draft* const known = draft.find(id)) return known;
    const PropertyData& data = raw(property);
    const auto read = [&](void* to) { read_property(data, draft.now(), to); };
    Draft& part = data.accessor == nullptr ? draft.add(id, *data.type, advance(draft.now(), data.offset))
                                           : draft.add(id, ValueAccess::make(*data.type, read));
    part.trail = trail;
    part.bounds = data.marks->bounds;
    part.property = &property;
    part.owner = draft.now();
    return &part;
  }

  Result<Draft*> into_sequence(Draft& draft, std::string_view step) {
    Result<std::size_t> index = position_in(draft, step);
    if (!index) return failure(index);
    const std::size_t id = draft.list->order[*index];
    Draft* part = draft.find(id);
    if (part == nullptr) part = &draft.add(id, draft.list->old.type(), draft.list->old[id]);
    part->trail = draft.trail.index(*index);
    return part;
  }

  Result<Draft*> into_holder(Draft& draft) {
    if (Draft* const known = draft.find(0)) return known;
    View held = held_in(draft.type, draft.now());
    if (!held) return failure(ErrorCode::not_found, {draft.trail.where(), " is null"});
    // Of two pointers to one object, the second gets a copy. If both come out equal, they go on sharing.
    if (draft.type.kind() == Kind::pointer && !pointees_.insert(held.address()).second) {
      Result<Value> apart = clone({draft.type, draft.now()});
      if (!apart) return draft.trail.blame(apart.error());
      draft.replace(std::move(*apart));
      held = held_in(draft.type, draft.now());
    }
    return &draft.add(0, held.type(), address_in(held));
  }

  Result<Draft*> into_variant(Draft& draft, const PathStep& step) {
    const auto& variant = ops<VariantOps>(draft.type);
    const View active = active_in(draft.type, draft.now());
    const std::string name = active ? alternative_name(variant, variant.index(draft.now())) : "";
    if (!active ||
        (step.bracketed && step.text != name && !note_if_former(active.type(), step.text, draft))) {
      return failure(ErrorCode::not_found,
                     {draft.trail.where(), " does not hold the alternative ", excerpt(step.text)});
    }
    append_step(path_, name, true);
    if (Draft* const known = draft.find(0)) return known;
    Draft& part = draft.add(0, active.type(), address_in(active));
    part.set_key_trail(draft, name);
    return &part;
  }

  Draft& root_;
  Load& load_;
  DiffMode mode_;
  std::string path_;
  std::vector<const Type*> passed_;
  std::unordered_set<const void*> pointees_;
  bool lacks_property_ = false;
  bool met_retired_ = false;
};

}  // namespace tain::detail
