// Writes several properties of one record so that each ends with its value, whatever its setters do to the
// others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <tain/detail/type/function_ref.hpp>
#include <tain/detail/value/flat_copy.hpp>

namespace tain::detail {

/// What is meant for a property.
enum class Intent : std::uint8_t {
  none,     ///< nothing: a setter may change it
  implied,  ///< a default, or the value that it had; its setter runs only if it holds another
  given,    ///< its setter always runs, and it wins over an implied value that it contradicts
};

/// Is told of a property that its record's setters leave with another value than was meant.
using Unsettled = FunctionRef<void(const Property& property, std::string_view message)>;

/// The caller writes each property through it, and then calls `settle`. For a class without setters it does
/// no more than write.
class RecordWrites {
 public:
  /// At every depth, only the properties that have all the flags `only` count.
  RecordWrites(const Type& type, void* object, Flags only = 0)
      : type_(&type),
        object_(object),
        only_(only),
        slots_(has_trait(type, trait::setters) ? type.properties().size() : 0),
        meant_(only) {}

  [[nodiscard]] bool covers(const Property& property) const noexcept {
    return (raw(property).flags & only_) == only_ && holds_state(property);
  }

  /// Means each property to keep its present value, unless it gets another. Call it before the first write,
  /// so that the getters see a whole object. Unless `any` is 0, it takes only those with one of these flags.
  void open_all(Intent intent, Flags any = 0) {
    if (!slots_.empty()) open_each(intent, any);
  }

  /// Calls `fill(address)`, which changes the property's value there, and gives what that gives. A setter
  /// waits for `settle`.
  template <class Fill>
  auto write(const Property& property, Fill fill, Intent intent = Intent::given) {
    if (has_setter(property)) return fill(open(property, intent));
    mean(property, intent);
    const Cell cell(property, object_);
    auto done = fill(cell.address());
    if (done) cell.store();
    return done;
  }

  /// For a property with a setter: the value that it is to get, which starts as what the getter gives.
  void* open(const Property& property, Intent intent = Intent::given);
  void put(const Property& property, Value value);

  /// Where it has not been opened, what is meant is the value that it has when its class's first setter runs.
  void mean(const Property& property, Intent intent) noexcept {
    if (!slots_.empty()) slot_of(property).intent = intent;
  }

  /// Visits the values that wait for their setters.
  template <class Visit>
  void for_each_value(Visit visit) {
    for (Slot& slot : slots_) {
      if (slot.copy) visit(slot.copy.view());
    }
  }

  /// Runs the setters in the order of their properties. It then reads every property back, and writes those
  /// that differ again until nothing changes.
  void settle(Unsettled report) {
    if (!slots_.empty()) settle_setters(report);
  }
  void settle() {
    settle([](const Property& /*property*/, std::string_view /*message*/) {});
  }

 private:
  struct Slot {
    Value copy;
    std::size_t position = 0;  // in `meant_`
    Intent intent = Intent::none;
  };

  Slot& slot_of(const Property& property) noexcept {
    return slots_[static_cast<std::size_t>(&property - type_->properties().data())];
  }

  void open_each(Intent intent, Flags any);
  void settle_setters(Unsettled report);
  bool holds(const Property& property, bool may_drift = false);
  bool all_hold();
  bool run_setters();
  bool write_again(Intent least);
  FlatCopy present_state();
  void explain(const Property& property, Unsettled report);

  const Type* type_;
  void* object_;
  Flags only_;
  std::vector<Slot> slots_;
  FlatCopy meant_;
};

/// Moves any value. A record that its class cannot move goes property by property.
void relocate(const Type& type, void* to, void* from, void (*move_whole)(void*, void*) = nullptr);

}  // namespace tain::detail
