// Follows a path into a value. An edit is carried back out through setters, adapters and on_change hooks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/value/clone.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

/// Runs, once each, the on_change hooks that watch a property for which `changed(name)` is true.
template <class Changed>
void run_on_change(const Type& type, void* object, Changed changed) {
  for (const Function& function : raw(type).family->hooks) {
    const FunctionData& hook = raw(function);
    bool due = false;
    for (const Mark& mark : hook.marks->all())
      due = due || (mark.role == flag::on_change && changed(std::string_view(mark.text)));
    if (due) hook.invoke(advance(object, hook.offset), nullptr, nullptr);
  }
}

TAIN_DETAIL_COLD inline std::unexpected<Error> no_object() {
  return failure(ErrorCode::not_found, {"there is no object"});
}

TAIN_DETAIL_COLD inline std::unexpected<Error> not_editable(const Property& property, const Trail& trail) {
  return failure(ErrorCode::not_editable,
                 {trail.where(), property.has(read_only) ? " is read-only" : " is not editable"});
}

/// Calls `change(place)` for the form of a type with an adapter, and stores it back if that gives true.
template <class Change>
Result<bool> through_form(const Place& place, const Trail& trail, Change change) {
  const FormOf form(place.type, place.address);
  Result<bool> changed = change(place.part(form.type(), form.address()));
  if (!changed || !*changed) return changed;
  const Result<void> stored = form.store(place.address);
  return stored ? changed : trail.blame(stored.error());
}

/// Whether it is a sequence of owning polymorphic pointers, whose elements a path can name by type.
inline bool has_typed_elements(const Type& type) noexcept {
  if (shape(type) != Shape::sequence) return false;
  return is_polymorphic_member(ops<SequenceOps>(type).element());
}

/// The dynamic type of what a pointer owns, or null.
inline const Type* type_held_in(const Type& pointer, const void* address) {
  const View held = held_in(pointer, address);
  return held ? &held.type() : nullptr;
}

inline std::vector<const Type*> types_held_in(const Elements& pointers) {
  std::vector<const Type*> types(pointers.size());
  for (std::size_t i = 0; i < types.size(); ++i) types[i] = type_held_in(pointers.type(), pointers[i]);
  return types;
}

inline std::string_view name_in_step(const Type* type) noexcept {
  return type != nullptr ? type->name() : "null";
}

/// The element that a step such as `game::Light:2` or `Light` names, given the dynamic type of each.
inline Result<std::size_t> find_by_type(std::span<const Type* const> types, std::string_view text,
                                        bool accepts_former, const Trail& trail) {
  const TypeStep step = parse_type_step(text);
  enum Likeness : std::uint8_t { exact, former, shortened, unlike };
  Likeness best = unlike;
  std::string_view name;
  std::string_view rival;
  for (const Type* type : types) {
    const std::string_view own = name_in_step(type);
    const Likeness likeness =
        own == step.name                                                                             ? exact
        : accepts_former && type != nullptr && raw(*type).marks->says(flag::renamed_from, step.name) ? former
        : own.ends_with(step.name) && own.substr(0, own.size() - step.name.size()).ends_with("::") ? shortened
                                                                                                   : unlike;
    if (likeness < best) {
      best = likeness;
      name = own;
      rival = {};
    } else if (likeness == best && best != unlike && own != name) {
      rival = own;
    }
  }
  if (!rival.empty()) {
    return trail.blame(ErrorCode::ambiguous, {excerpt(step.name), " could be \"", name, "\" or \"", rival,
                                              "\"; write it as one of those"});
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (name_in_step(types[i]) == name && ++count == step.ordinal) return i;
  }
  return failure(ErrorCode::not_found,
                 {trail.where(), " has no element ", excerpt(text), "; it has ", count, " of that type"});
}

/// What to do at the end of a path. It gives whether it changed the value.
class Visit {
 public:
  template <class Function>
  Visit(const Function& function) noexcept  // NOLINT(google-explicit-constructor)
      : function_(&function),
        call_([](const void* erased, const Place& place, const Trail& trail) -> Result<bool> {
          return as<Function>(erased)(place, trail);
        }) {}

  Result<bool> operator()(const Place& place, const Trail& trail) const {
    return call_(function_, place, trail);
  }

 private:
  const void* function_;
  Result<bool> (*call_)(const void*, const Place&, const Trail&);
};

class Walk {
 public:
  enum class Purpose : std::uint8_t { read, edit };

  Walk(Purpose purpose, Visit visit) noexcept : visit_(visit), is_edit_(purpose == Purpose::edit) {}

  /// An empty path is the object itself.
  Result<void> follow(View object, std::string_view path) {
    const Trail root(object.type().name());
    if (!object) return no_object();
    if (is_edit_ && !object.is_writable())
      return root.blame(ErrorCode::not_editable, {"the object is const"});
    const Place place{object.type(), address_in(object)};
    // A name that `named` gave may hold characters that mean something in a path.
    const Property* const whole = object.type().find_property(path);
    Result<bool> done =
        whole != nullptr ? into_property(*whole, place, {}, root) : go(place, trimmed(path), root);
    if (!done) return failure(done);
    return {};
  }

  /// One step alone, for a caller that follows its own kind of path.
  Result<bool> step(const Property& property, const Place& record, const Trail& trail) {
    return into_property(property, record, {}, trail);
  }

 private:
  Result<bool> go(const Place& place, std::string_view rest, const Trail& trail) {
    if (rest.empty()) return visit_(place, trail);
    if (++steps_ > deepest_value)
      return failure(ErrorCode::limit, {"a path has at most ", deepest_value, " steps"});
    switch (shape(place.type)) {
      case Shape::form:
        return through_form(place, trail, [&](const Place& form) { return go(form, rest, trail); });
      case Shape::holder:
        return go_through(held_in(place.type, place.address), place, rest, trail);
      case Shape::reference:
        return go_through(ops<ReferenceOps>(place.type).get(place.address), place, rest, trail);
      case Shape::variant:
        if (!rest.starts_with('['))
          return go_through(active_in(place.type, place.address), place, rest, trail);
        break;
      default:
        break;
    }
    std::string spare;
    const Result<Step> step = take_step(rest, trail.is_root(), spare);
    if (!step) return trail.blame(step.error());
    switch (shape(place.type)) {
      case Shape::record:
        return into_record(place, *step, rest, trail);
      case Shape::sequence:
        return into_sequence(place, *step, rest, trail);
      case Shape::table:
        return into_table(place, *step, rest, trail);
      case Shape::variant:
        return into_variant(place, *step, rest, trail);
      default:
        return trail.blame(ErrorCode::not_found,
                           {"a value of type ", place.type.name(), " has no part ", excerpt(step->text)});
    }
  }

  Result<bool> go_through(View inner, const Place& place, std::string_view rest, const Trail& trail) {
    if (!inner) return failure(ErrorCode::not_found, {trail.where(), " is null"});
    Result<bool> changed = go(place.part(inner.type(), address_in(inner)), rest, trail);
    // What a reference leads to is another object, and no part of this one.
    return changed && shape(place.type) == Shape::reference ? false : changed;
  }

  Result<bool> into_record(const Place& place, const Step& step, std::string_view rest, const Trail& trail) {
    const std::span<const Property> properties = place.type.properties();
    const Property* property = place.type.find_property(step.text);
    if (has_trait(place.type, trait::positional) && parse_index(step.text) < properties.size()) {
      property = &properties[parse_index(step.text)];
    }
    if (property != nullptr) return into_property(*property, place, rest, trail);
    return failure(ErrorCode::not_found,
                   {trail.where(), " has no property ", excerpt(step.text), suggest(properties, step.text)});
  }

  Result<bool> into_property(const Property& property, const Place& record, std::string_view rest,
                             const Trail& trail) {
    const Trail inner = trail.field(property.name());
    if (is_edit_ && !property.has(editable)) return not_editable(property, inner);
    const Cell cell(property, record.address);
    Result<bool> changed =
        go({property.type(), cell.address(), false, raw(property).marks->bounds}, rest, inner);
    if (!changed || !*changed) return changed;
    if (!cell.fits()) {
      return inner.blame(ErrorCode::out_of_range, {scalar_text(raw(property.type()).scalar, cell.address()),
                                                   " does not fit the bit-field"});
    }
    cell.store();
    run_on_change(record.type, record.address,
                  [&](std::string_view name) { return name == property.name(); });
    return true;
  }

  static Result<std::size_t> index_of(const Step& step, std::size_t size, const Trail& trail) {
    const std::size_t index = parse_index(step.text);
    if (index < size) return index;
    return failure(ErrorCode::not_found,
                   {trail.where(), " has no element ", excerpt(step.text), "; its size is ", size});
  }

  Result<bool> into_sequence(const Place& place, const Step& step, std::string_view rest,
                             const Trail& trail) {
    const auto& sequence = ops<SequenceOps>(place.type);
    Result<std::size_t> index =
        is_type_step(step.text) && has_typed_elements(place.type)
            ? find_by_type(types_held_in(Elements(place.type, place.address)), step.text, false, trail)
            : index_of(step, sequence.size(place.address), trail);
    if (!index) return failure(index);
    return go(place.part(sequence.element(), sequence.at(place.address, *index)), rest, trail.index(*index));
  }

  Result<bool> into_table(const Place& place, const Step& step, std::string_view rest, const Trail& trail) {
    const auto& table = ops<TableOps>(place.type);
    const Trail inner = trail.key(step.text);
    if (table.mapped == nullptr) {
      if (is_edit_)
        return inner.blame(ErrorCode::not_editable,
                           {"an element of a set cannot change in place; set the whole set"});
      Result<std::size_t> index = index_of(step, table.size(place.address), trail);
      if (!index) return failure(index);
      return go({table.key(), sorted_entries(place.type, place.address)[*index].key}, rest, inner);
    }
    const Scratch key(table.key());
    if (auto parsed = read_typed(step.text, table.key(), key.address(), inner); !parsed)
      return failure(parsed);
    // A map takes NaN for whichever key it meets first.
    if (const Scalar scalar = raw(table.key()).scalar;
        is_real(scalar) && is_nan(load_number(scalar, key.address()).real))
      return inner.blame(ErrorCode::out_of_range, {"NaN cannot be a key"});
    if (void* const found = table.find(place.address, key.address()))
      return go(place.part(table.mapped(), found), rest, inner);
    if (!is_edit_) return failure(ErrorCode::not_found, {trail.where(), " has no key ", excerpt(step.text)});
    if (shape(table.key()) == Shape::enumeration && !is_named_value(table.key(), key.address()))
      return inner.blame(ErrorCode::out_of_range,
                         {excerpt(step.text), " is not a value of ", table.key().name()});
    // The entry is added only once its value has been accepted.
    const Scratch added(table.mapped());
    if (auto done = go(place.part(table.mapped(), added.address()), rest, inner); !done) return done;
    void* const target = table.insert(place.address, key.address());
    if (target == nullptr)
      return inner.blame(ErrorCode::out_of_range, {place.type.name(), " takes no more keys"});
    if (shape(table.mapped()) != Shape::record)
      return move_into(table.mapped(), target, added.address()), true;
    const Result<void> copied = copy(table.mapped(), target, added.address());
    return copied ? Result<bool>(true) : inner.blame(copied.error());
  }

  Result<bool> into_variant(const Place& place, const Step& step, std::string_view rest, const Trail& trail) {
    const auto& variant = ops<VariantOps>(place.type);
    std::size_t index = 0;
    while (index < variant.alternatives.size() && alternative_name(variant, index) != step.text) ++index;
    const bool is_active = index == variant.index(place.address);
    if (index == variant.alternatives.size() || (!is_active && !is_edit_)) {
      return failure(ErrorCode::not_found,
                     {trail.where(), " does not hold the alternative ", excerpt(step.text)});
    }
    const Type& type = variant.alternatives[index]();
    if (is_active) return go(place.part(type, variant.get(place.address)), rest, trail.key(step.text));
    const Scratch other(place.type);
    if (auto done = go(place.part(type, variant.emplace(other.address(), index)), rest, trail.key(step.text));
        !done)
      return done;
    move_into(place.type, place.address, other.address());
    return true;
  }

  Visit visit_;
  std::size_t steps_ = 0;
  bool is_edit_;
};

/// Gives what `read(place, trail)` makes of the value at `path`.
template <class T, class Read>
Result<T> read_at(View object, std::string_view path, Read read) {
  std::optional<T> out;
  const auto take = [&](const Place& place, const Trail& trail) -> Result<bool> {
    Result<T> made = read(place, trail);
    if (!made) return failure(made);
    out.emplace(std::move(*made));
    return false;
  };
  if (auto done = Walk(Walk::Purpose::read, take).follow(object, path); !done) return failure(done);
  return std::move(*out);  // NOLINT(bugprone-unchecked-optional-access)
}

}  // namespace tain::detail
