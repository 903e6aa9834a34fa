// One object's way through one layer, and the loop over all of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/check/maker.hpp>

namespace tain::detail::checking {

class Trial {
 public:
  /// The last round is for the class's default.
  Trial(Stock& from, std::string_view name, const Type& subject_type, std::size_t number, TypeFilter admits)
      : stock(from), layer(name), type(subject_type), round(number), maker_(from, type, round, admits) {
    is_managed(type) ? void(maker_.create(type)) : void(plain_ = *default_object(type));
    if (round != stock.rounds) maker_.fill_all(plain_, false);
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    for (const Root<Object>& object : maker_.objects) stock.heap.destroy(object);
  }

  Stock& stock;
  const std::string_view layer;
  const Type& type;
  const std::size_t round;
  bool is_passed_over = false;

  [[nodiscard]] bool is_sound() const noexcept { return maker_.is_sound; }
  [[nodiscard]] View subject() { return plain_ ? plain_.view() : View(*maker_.objects[0]); }
  /// The subject, if it is managed, and all that it leads to.
  [[nodiscard]] std::vector<Ref<Object>> objects() const {
    std::vector<Ref<Object>> all;
    for (const Root<Object>& object : maker_.objects) {
      if (object) all.push_back(object.ref());
    }
    return all;
  }

  /// Gives some properties of the subject and of each object other values.
  bool change() {
    maker_.fill_all(plain_, true);
    return is_sound();
  }
  /// The same for another value of the subject's class.
  bool change_only(View other) {
    maker_.fill_one(other, true);
    return is_sound();
  }

  void find(const Trail& trail, Pieces message) { stock.log.find(Log::note(layer, trail, message)); }

  void pass_over(Pieces reason) {
    is_passed_over = true;
    stock.log.pass_over(Log::note(layer, Trail(type.name()), reason));
  }

  /// A copy of the subject to compare with later. If there is none, the clone's own trial says why.
  Value snapshot() {
    Result<Value> copy = clone(subject());
    if (copy && Comparer(Carried::all).same(subject(), *copy)) return std::move(*copy);
    pass_over({"it cannot be cloned"});
    return {};
  }

  void fail(std::string_view step, const Error& error) {
    stock.log.find(stock.log.note_error(layer, Trail(type.name()), step, error.message()));
  }
  template <class T>
  bool succeeds(std::string_view step, const Result<T>& result) {
    if (!result) fail(step, result.error());
    return result.has_value();
  }

  /// What has just been written must be read without a note.
  bool is_clean(std::string_view step, const Result<LoadReport>& report) {
    if (!succeeds(step, report)) return false;
    for (const LoadNote& note : report->notes())
      stock.log.find(
          {std::string(layer), std::string(type.name()), note.path, join({step, " notes: ", note.message})});
    return report->clean();
  }

  void expect_same(std::string_view step, Comparer& comparer, View was, View is) {
    comparer.same(was, is);
    for (const CheckNote& note : std::exchange(comparer.differences, {}))
      stock.log.find({std::string(layer), note.type, note.path, join({"after ", step, ", ", note.message})});
    for (const CheckNote& note : std::exchange(comparer.other_alternatives, {}))
      stock.log.pass_over({std::string(layer), note.type, note.path, note.message});
  }
  void expect_same(std::string_view step, View was, View is) {
    Comparer comparer(Carried::all);
    expect_same(step, comparer, was, is);
  }

 private:
  Maker maker_;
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
  Checker(const Registry& registry, const CheckOptions& options) : stock(registry, options) {
    for (const Type* type : registry.types()) {
      if (shape(*type) != Shape::record || same_type(*type, type_of<Object>())) continue;
      if (type->is_default_constructible() && has_state(*type)) {
        classes_.push_back(type);
      } else if (type->is_default_constructible() || stock.classes_of(raw(*type).key).empty()) {
        pass_over(*type, has_state(*type) ? "it is abstract or has no default constructor, and no registered "
                                            "class that can be created derives from it"
                                          : "it has no property that holds state");
      }
    }
  }

  Stock stock;

  /// `applies` says which classes the layer is for, and `admits` which its references may lead to.
  void run(std::string_view layer, TypeFilter applies, const std::function<void(Trial&)>& take,
           TypeFilter admits = &is_managed) {
    std::size_t count = 0;
    for (const Type*& type : classes_) {
      bool goes_on = type != nullptr && applies(*type);
      for (std::size_t round = 0; goes_on && round <= stock.rounds; ++round) {
        Trial trial(stock, layer, *type, round, admits);
        if (trial.is_sound()) take(trial);
        if (!trial.is_sound())
          pass_over(*std::exchange(type, nullptr),
                    "an adapter or setter that it leads to must be mended first");
        goes_on = trial.is_sound() && !trial.is_passed_over;
      }
      count += goes_on ? 1 : 0;
      stock.heap.collect();
    }
    stock.log.count(layer, count);
  }

 private:
  void pass_over(const Type& type, std::string_view reason) {
    stock.log.pass_over(Log::note(making, Trail(type.name()), {reason}));
  }

  std::vector<const Type*> classes_;
};

}  // namespace tain::detail::checking
