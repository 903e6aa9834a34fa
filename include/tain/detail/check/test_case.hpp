// One object's way through one layer, and the loop over all of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/check/generator.hpp>
#include <tain/detail/heap/heap.hpp>
#include <tain/detail/value/link_marks.hpp>

namespace tain::detail::checking {

inline constexpr std::string_view replication_layer = "replication";

class TestCase {
 public:
  /// The last round is for the class's default.
  TestCase(Context& from, std::string_view name, const Type& subject_type, std::size_t number,
           TypeFilter admits)
      : context(from),
        layer(name),
        type(subject_type),
        round(number),
        generator_(from, type, round, admits, name == replication_layer) {
    is_managed(type) ? void(generator_.create(type)) : void(plain_ = blank());
    if (round != context.rounds && is_sound()) generator_.fill_all(plain_, false);
  }
  TestCase(const TestCase&) = delete;
  TestCase& operator=(const TestCase&) = delete;
  ~TestCase() {
    for (const Root<Object>& object : generator_.objects) context.heap.destroy(object);
  }

  Context& context;
  const std::string_view layer;
  const Type& type;
  const std::size_t round;
  bool is_passed_over = false;

  [[nodiscard]] bool is_sound() const noexcept { return generator_.is_sound; }
  [[nodiscard]] View subject() { return plain_ ? plain_.view() : View(*generator_.objects[0]); }
  /// The subject, if it is managed, and all that it leads to.
  [[nodiscard]] std::vector<Ref<Object>> objects() const {
    std::vector<Ref<Object>> all;
    for (const Root<Object>& object : generator_.objects) {
      if (object) all.push_back(object.ref());
    }
    return all;
  }

  /// Gives some properties of the subject and of each object other values.
  bool change() {
    generator_.fill_all(plain_, true);
    return is_sound();
  }
  /// The same for another value of the subject's class.
  bool change_only(View other) {
    generator_.fill_one(other, true);
    return is_sound();
  }

  void find(const Trail& trail, Pieces message) { context.report.find(note_at(layer, trail, message)); }

  void pass_over(Pieces reason) {
    is_passed_over = true;
    context.report.pass_over(note_at(layer, Trail(type.name()), reason));
  }

  /// A default object. If its factory fails it is empty, and the case is no longer sound.
  Value blank() {
    Result<Value> made = default_object(type);
    return generator_.is_made(made, Trail(type.name())) ? std::move(*made) : Value();
  }

  /// A copy of the subject to compare with later. If there is none, the clone's own test says why.
  Value snapshot() {
    Result<Value> copy = exact_copy(subject());
    if (copy && Comparer(Carried::all).same(subject(), *copy)) return std::move(*copy);
    pass_over({"it cannot be cloned"});
    return {};
  }

  void fail(std::string_view step, const Error& error) {
    context.report.find(context.report.note_error(layer, Trail(type.name()), step, error.message()));
  }
  template <class T>
  bool succeeds(std::string_view step, const Result<T>& result) {
    if (!result) fail(step, result.error());
    return result.has_value();
  }

  /// What has just been written must be read without a note.
  bool is_clean(std::string_view step, const Result<LoadReport>& report) {
    if (!succeeds(step, report)) return false;
    bool clean = true;
    for (const LoadNote& note : report->notes()) {
      // The object that was loaded into had a link that is not saved.
      if (note.change == LoadChange::dangling && note.message.ends_with(replaced_targets_note)) continue;
      context.report.find(
          {std::string(layer), std::string(type.name()), note.path, join({step, " notes: ", note.message})});
      clean = false;
    }
    return clean;
  }

  void expect_same(std::string_view step, Comparer& comparer, View was, View is) {
    comparer.same(was, is);
    for (const CheckNote& note : std::exchange(comparer.differences, {}))
      context.report.find(
          {std::string(layer), note.type, note.path, join({"after ", step, ", ", note.message})});
    for (const CheckNote& note : std::exchange(comparer.other_alternatives, {}))
      context.report.pass_over({std::string(layer), note.type, note.path, note.message});
  }
  void expect_same(std::string_view step, View was, View is) {
    Comparer comparer(Carried::all);
    expect_same(step, comparer, was, is);
  }

 private:
  ValueGenerator generator_;
  Value plain_;
};

inline bool has_state(const Type& type) noexcept {
  return std::ranges::any_of(type.properties(), holds_state);
}

inline bool has_any(const Type& type, Flag wanted) noexcept {
  return std::ranges::any_of(type.properties(),
                             [&](const Property& property) { return property.has(wanted); });
}

/// Takes a registry's classes through the layers.
class Checker {
 public:
  Checker(const Registry& registry, const CheckOptions& options) : context{registry, options} {
    // The program that is checked may have no heap at all.
    HeapAccess::collector(context.heap).admits_hidden_refs = true;
    for (const Type* type : registry.types()) {
      if (shape(*type) != Shape::record || same_type(*type, type_of<Object>())) continue;
      if (type->is_default_constructible() && has_state(*type)) {
        classes_.push_back(type);
      } else if (type->is_default_constructible() || context.samples.classes_of(raw(*type).key).empty()) {
        pass_over(*type,
                  has_state(*type)
                      ? "it is abstract or has no default constructor or as_factory, and no registered "
                        "class that can be created derives from it"
                      : "it has no property that holds state");
      }
    }
  }

  Context context;

  /// `applies` says which classes the layer is for, and `admits` which its references may lead to.
  void run(std::string_view layer, TypeFilter applies, FunctionRef<void(TestCase&)> take,
           TypeFilter admits = &is_managed) {
    std::size_t count = 0;
    for (const Type*& type : classes_) {
      bool goes_on = type != nullptr && applies(*type);
      for (std::size_t round = 0; goes_on && round <= context.rounds; ++round) {
        TestCase test(context, layer, *type, round, admits);
        if (test.is_sound()) take(test);
        if (!test.is_sound())
          pass_over(*std::exchange(type, nullptr),
                    "an adapter, setter or factory that it leads to must be mended first");
        goes_on = test.is_sound() && !test.is_passed_over;
      }
      count += goes_on ? 1 : 0;
      context.heap.collect();
    }
    context.report.count(layer, count);
  }

 private:
  void pass_over(const Type& type, std::string_view reason) {
    context.report.pass_over(note_at(values_layer, Trail(type.name()), {reason}));
  }

  std::vector<const Type*> classes_;
};

}  // namespace tain::detail::checking
