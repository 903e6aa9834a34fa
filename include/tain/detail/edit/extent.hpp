// Works out which object an edit by path really changes, and how much of it.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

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
    ExtentFinder finder;
    finder.extent_.object = handle_in(object);
    const auto note = [&](const Place& from, const StepTarget& to) { return finder.note(from.type, to); };
    if (auto surveyed = Walk::survey(object, path, note); !surveyed) return failure(surveyed);
    return std::move(finder.extent_);
  }

 private:
  static bool has_on_change(const Type& type, std::string_view name) noexcept {
    return std::ranges::any_of(raw(type).class_data->hooks, [&](const Function& hook) {
      return raw(hook).marks->says(flag::on_change, name);
    });
  }

  bool lengthen(std::string_view step, bool bracketed) {
    if (!is_closed_) append_step(extent_.path, step, bracketed);
    return true;
  }

  /// Gives whether the rest of the path can still matter.
  bool note(const Type& outer, const StepTarget& to) {
    switch (to.kind) {
      case StepKind::property:
        // A setter or a hook may change any other part of its record.
        is_closed_ |= raw(*to.property).accessor != nullptr || has_on_change(outer, to.property->name());
        return lengthen(to.property->name(), false);
      case StepKind::element:
        return lengthen(join({to.index}), true);
      case StepKind::entry: {
        // An edit adds a key that is missing.
        if (to.address == nullptr) return extent_.may_leave = true, false;
        const Result<std::string> step = step_for_key(outer, to.key.view().address(), Trail(outer.name()));
        is_closed_ |= !step || !is_keyed_map(outer);
        return lengthen(step.value_or(""), true);
      }
      case StepKind::alternative:
      case StepKind::active:
        // An edit switches to another alternative.
        is_closed_ = extent_.may_leave = true;
        return to.address != nullptr;
      case StepKind::held:
        extent_.may_leave |= outer.kind() == Kind::pointer;
        return true;
      case StepKind::form:
        is_closed_ = true;
        return true;
      case StepKind::reference:
        extent_ = {handle_in({*to.type, to.address}), {}, true};
        is_closed_ = false;
        return true;
      case StepKind::set_element:
      case StepKind::none:
        break;
    }
    return false;
  }

  Extent extent_;
  bool is_closed_ = false;  // the path grows no further, unless the way leaves the object
};

}  // namespace tain::detail
