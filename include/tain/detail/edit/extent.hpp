// Works out which object an edit by path really changes, and how much of it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/edit/holds.hpp>
#include <tain/detail/scene/patch_paths.hpp>

namespace tain::detail {

/// All that an edit may change.
struct Extent {
  /// The last managed object on the way, or 0.
  Handle object = 0;
  /// As `diff` spells it. Every step before its end leads to a part that has an address.
  std::string path;
  /// The way went through a reference, or might the next time.
  bool may_leave = false;
};

class ExtentFinder {
 public:
  static Result<Extent> find(View object, std::string_view path) {
    if (!object) return no_object();
    Result<std::vector<PathStep>> steps = std::vector<PathStep>{{std::string(path), false}};
    if (object.type().find_property(path) == nullptr) steps = split_path(path, Trail(object.type().name()));
    if (!steps) return failure(steps);
    ExtentFinder finder;
    finder.extent_.object = handle_in(object);
    if (steps->size() <= deepest_value && finder.go(object, *steps)) return std::move(finder.extent_);
    // Reading the path gives the same words for what is wrong with it as everywhere else.
    const auto nothing = [](const Place& /*unused*/, const Trail& /*unused*/) { return Result<bool>(false); };
    if (auto read = Walk(Walk::Purpose::read, nothing).follow(object, path); !read) return failure(read);
    return std::move(finder.extent_);
  }

 private:
  using Steps = std::span<const PathStep>;

  static bool has_on_change(const Type& type, std::string_view name) noexcept {
    return std::ranges::any_of(raw(type).family->hooks, [&](const Function& hook) {
      return raw(hook).marks->says(flag::on_change, name);
    });
  }

  bool enter(std::string_view step, bool bracketed, View part, Steps steps) {
    if (!is_closed_) append_step(extent_.path, step, bracketed);
    return go(part, steps.subspan(1));
  }

  /// False where the path leads nowhere.
  bool go(View value, Steps steps) {
    if (steps.empty()) return true;
    if (!value) return false;
    const Type& type = value.type();
    switch (shape(type)) {
      case Shape::record:
        return into_record(value, steps);
      case Shape::sequence:
        return into_sequence(value, steps);
      case Shape::table:
        return into_table(value, steps);
      case Shape::holder:
        extent_.may_leave = extent_.may_leave || type.kind() == Kind::pointer;
        return go(held_in(type, value.address()), steps);
      case Shape::variant:
        return into_variant(value, steps);
      case Shape::form: {
        is_closed_ = true;
        const FormOf form(type, value.address());
        return go({form.type(), form.address()}, steps);
      }
      case Shape::reference: {
        const View target = ops<ReferenceOps>(type).get(value.address());
        extent_ = {handle_in(target), {}, true};
        is_closed_ = false;
        return go(target, steps);
      }
      default:
        return false;
    }
  }

  bool into_record(View value, Steps steps) {
    const Type& type = value.type();
    const Property* property = type.find_property(steps[0].text);
    if (const std::size_t index = parse_index(steps[0].text);
        has_trait(type, trait::positional) && index < type.properties().size())
      property = &type.properties()[index];
    if (property == nullptr) return false;
    // A setter or a hook may change any other part of its record.
    is_closed_ = is_closed_ || raw(*property).accessor != nullptr || has_on_change(type, property->name());
    return enter(property->name(), false, {property->type(), Cell(*property, value.address()).address()},
                 steps);
  }

  bool into_sequence(View value, Steps steps) {
    const Type& type = value.type();
    const auto& sequence = ops<SequenceOps>(type);
    const std::string_view step = steps[0].text;
    const std::size_t index =
        is_type_step(step) && has_typed_elements(type)
            ? find_by_type(types_held_in(Elements(type, value.address())), step, false, Trail(""))
                  .value_or(SIZE_MAX)
            : parse_index(step);
    return index < sequence.size(value.address()) &&
           enter(join({index}), true, {sequence.element(), sequence.at(address_in(value), index)}, steps);
  }

  bool into_table(View value, Steps steps) {
    const Type& type = value.type();
    const auto& table = ops<TableOps>(type);
    const Trail trail(type.name());
    if (table.mapped == nullptr) return is_closed_ = true;
    Result<Value> key = key_in_step(type, steps[0].text, trail);
    void* const found = key ? table.find(address_in(value), address_in(*key)) : nullptr;
    // An edit adds a key that is missing.
    if (found == nullptr) return is_closed_ = extent_.may_leave = true;
    const Result<std::string> step = step_for_key(type, address_in(*key), trail);
    is_closed_ = is_closed_ || !step || !is_keyed_map(type);
    return enter(step.value_or(""), true, {table.mapped(), found}, steps);
  }

  bool into_variant(View value, Steps steps) {
    is_closed_ = extent_.may_leave = true;
    const auto& variant = ops<VariantOps>(value.type());
    const View active = active_in(value.type(), value.address());
    if (!steps[0].bracketed) return go(active, steps);
    // An edit switches to another alternative.
    if (!active || alternative_name(variant, variant.index(value.address())) != steps[0].text) return true;
    return go(active, steps.subspan(1));
  }

  Extent extent_;
  bool is_closed_ = false;  // the path grows no further, unless the way leaves the object
};

}  // namespace tain::detail
