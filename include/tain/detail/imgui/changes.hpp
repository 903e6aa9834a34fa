// The edits that widgets ask for. They wait until all rows are drawn, since a setter, hook or function may
// move or destroy what the rows point into.
#pragma once

#include <functional>

#include <tain/detail/edit/exceptions.hpp>
#include <tain/detail/imgui/baselines.hpp>
#include <tain/detail/scene/heap_links.hpp>

namespace tain::detail::ui {

struct Change {
  enum class Manner : std::uint8_t {
    set,    ///< writes a value, which makes it an override
    drag,   ///< the same, on each frame of one gesture
    shape,  ///< adds, removes, moves or resets
    call,   ///< may change anything in the object
    query,  ///< changes nothing
  };
  using Run = std::function<Result<void>(View object, const std::string& path)>;

  Manner manner;
  /// The row that shows its error.
  Key row;
  std::string path;
  /// For the history.
  std::string label;
  bool is_saved;
  Run run;
};

inline Result<void> walk_to(View object, std::string_view path, const Type& type, Visit visit,
                            Walk::Purpose purpose = Walk::Purpose::edit) {
  const auto open = [&](const Place& place, const Trail& trail) {
    return visit_inside(place, trail, visit, &type);
  };
  return Walk(purpose, open).follow(object, path);
}

using Fill = Result<void>(void* wanted, const void* present);

/// Sets the `type` at `path` to what `fill` makes of a default one.
inline Result<void> rewrite(View object, std::string_view path, const Type& type, FunctionRef<Fill> fill) {
  return walk_to(object, path, type, [&](const Place& place, const Trail& trail) {
    return edit_with(place, trail, [&](void* wanted) -> Result<void> {
      const Result<void> filled = fill(wanted, place.address);
      return filled ? filled : trail.blame(filled.error());
    });
  });
}

/// A new number starts within its bounds, or it could never be added.
inline void start_within(const bounded* bounds, const Type& type, void* address) noexcept {
  Number nearest;
  if (bounds != nullptr && shape(type) == Shape::scalar &&
      !is_within(raw(type).scalar, address, *bounds, nearest))
    (void)store_number(raw(type).scalar, nearest, address);
}

/// The same for an element or entry that has just been added.
inline Result<void> bring_within(View object, std::string_view path) {
  return Walk(Walk::Purpose::edit,
              [](const Place& place, const Trail& trail) -> Result<bool> {
                if (shape(place.type) != Shape::scalar) return false;
                return edit_with(place, trail, [&](void* wanted) {
                  return start_within(place.bounds, place.type, wanted), Result<void>();
                });
              })
      .follow(object, path);
}

/// Gives `to` those editable properties and elements of `after` that differ from `before`.
inline Result<void> take_differences(const Type& type, void* to, const void* before, const void* after) {
  if (compare(type, before, after) == 0) return {};
  Result<void> done;
  if (shape(type) == Shape::sequence && ops<SequenceOps>(type).fixed) {
    const Elements own(type, to);
    const Elements old(type, before);
    const Elements changed(type, after);
    for (std::size_t i = 0; done && i < own.size(); ++i)
      done = take_differences(own.type(), own[i], old[i], changed[i]);
    return done;
  }
  if (shape(type) != Shape::record) return copy(type, to, after);
  RecordWrites writes(type, to);
  for (const Property& property : type.properties()) {
    if (!done || !holds_state(property) || !property.has(editable)) continue;
    const Cell old(property, before);
    const Cell changed(property, after);
    if (compare(property.type(), old.address(), changed.address()) == 0) continue;
    done = writes.write(property, [&](void* own) {
      return take_differences(property.type(), own, old.address(), changed.address());
    });
  }
  if (done) writes.settle();
  return done;
}

/// A null `before` stands for the present value.
inline Result<void> write_differences(View object, std::string_view path, const Type& type,
                                      const void* before, const void* after) {
  return rewrite(object, path, type, [&](void* wanted, const void* present) {
    const Result<void> copied = copy(type, wanted, present, {.shares = true});
    return copied ? take_differences(type, wanted, before != nullptr ? before : present, after) : copied;
  });
}

inline Result<void> reset_value(View object, const std::string& path, const Type& type, Prefabs* prefabs) {
  if (prefabs != nullptr && instance_around(object) != 0)
    return prefabs->revert({FromHandle{}, handle_in(object)}, path);
  const Result<Value> baseline = baseline_of(object, false);
  if (!baseline) return std::unexpected(baseline.error());
  return visit_counterpart(object, *baseline, path, type, [&](const Place& usual, const Trail& /*unused*/) {
    Result<void> done = write_differences(object, path, type, nullptr, usual.address);
    return done ? Result<bool>(false) : failure(done);
  });
}

inline Result<void> edit_set(View object, std::string_view path, const Type& type, View key, bool adds) {
  return rewrite(object, path, type, [&](void* wanted, const void* present) {
    const Result<void> copied = copy(type, wanted, present, {.shares = true});
    return copied ? change_set(type, wanted, key, adds) : copied;
  });
}

struct Applied {
  bool is_changed = false;
  /// The first refusal. An object that refuses does not hold the others back.
  Result<void> status;
};

/// An inspected object, with its handle as it was before any change could destroy it.
struct Subject {
  View view;
  Handle handle;
};

inline Result<void> apply_to(const Subject& subject, const Change& change, const imgui::Options& options) {
  using enum Change::Manner;
  const Ref<Object> managed(FromHandle{}, subject.handle);
  if (options.history != nullptr && managed && change.manner != query) {
    if (Result<void> watched = options.history->watch(managed, change.path); !watched) return watched;
  }
  if (options.before_change && change.manner != query) {
    if (Result<void> allowed = options.before_change(subject.view); !allowed) return allowed;
  }
  const auto run = [&] {
    const HeapLinkKeeper links(subject.view);
    return change.run(subject.view, change.path);
  };
  if (Result<void> done = run(); !done) return done;
  const bool is_override = (change.manner == set || change.manner == drag) && change.is_saved &&
                           options.prefabs != nullptr && instance_root(managed) &&
                           !is_pinned(subject.view, change.path, false);
  return is_override ? mark_override(managed, change.path) : Result<void>();
}

/// No transaction outlives the call: the frames of a drag are joined by their `gesture`.
inline Applied apply_change(std::span<const Subject> subjects, const Change& change,
                            const imgui::Options& options, std::uint64_t gesture) {
  Applied applied;
  const auto report = [&](Result<void> done) {
    if (applied.status) applied.status = std::move(done);
  };
  if (options.history != nullptr) options.history->begin(change.label, gesture);
  for (const Subject& subject : subjects) {
    if (subject.handle != 0 && !is_alive(subject.handle)) continue;
    Result<void> done = catch_exceptions([&] { return apply_to(subject, change, options); });
    applied.is_changed = applied.is_changed || (done && change.manner != Change::Manner::query);
    report(std::move(done));
  }
  if (options.history != nullptr) report(options.history->commit());
  return applied;
}

}  // namespace tain::detail::ui
