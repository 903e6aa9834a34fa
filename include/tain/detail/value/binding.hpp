// Matches arguments to a function's parameters, and makes the call.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <tain/detail/value/edit.hpp>
#include <tain/detail/value/script_host.hpp>
#include <tain/detail/value/tree_reader.hpp>
#include <tain/tain.hpp>

namespace tain::detail {

/// Whether `address` lies in `value` or in storage that it owns.
bool owns(View value, const void* address);

// What each way of fitting counts against an overload. The sum over the arguments decides.
namespace cost {
inline constexpr unsigned adds_const = 1;
inline constexpr unsigned uses_defaults = 32;
inline constexpr unsigned base_step = 64;
inline constexpr unsigned indirection = 4096;  // a pointer for a value, or the reverse
inline constexpr unsigned same_kind = 2 * indirection;
inline constexpr unsigned other_kind = 2 * same_kind;
inline constexpr unsigned wildcard = 8 * other_kind;

/// Text goes to the type that accepts least.
constexpr unsigned of_text(Kind kind) noexcept {
  switch (kind) {
    case Kind::integer:
      return 0;
    case Kind::floating:
      return indirection;
    case Kind::boolean:
      return same_kind;
    case Kind::string:
      return 2 * other_kind;
    default:
      return other_kind;
  }
}

inline unsigned of_upcast(const Type& from, const Type& to) noexcept {
  for (const Base& base : from.bases()) {
    if (base.type().derives_from(to)) return base_step + of_upcast(base.type(), to);
  }
  return 0;
}
}  // namespace cost

/// One function with one list of arguments.
class Binding {
 public:
  explicit Binding(const Function& function) noexcept : function_(function) {}

  /// Converts and checks the arguments, once, and calls nothing.
  Result<void> bind(View object, const ArgumentList& arguments, const Type* wanted);

  /// The better the arguments fit, the lower.
  [[nodiscard]] unsigned cost() const noexcept { return cost_; }

  /// The address of each argument, as a value of its parameter's type.
  [[nodiscard]] std::span<void* const> arguments() const noexcept { return {addresses_, count_}; }

  /// A returned reference to a container, an optional or the like is to come back as a View, and no copy.
  void keep_references() noexcept { keeps_references_ = true; }

  /// An empty value for a function that returns nothing.
  Result<Value> call();

  /// The same without asking any script.
  Result<Value> call_body();

 private:
  Result<void> bind(View object, const ArgumentList& arguments, const Type* wanted, const Trail& trail);

  static bool returns(const CallData& call_data, const Type& wanted) noexcept;

  [[nodiscard]] bool is_temporary(View view) const;

  Result<void> pass_address(void* address) noexcept;

  Result<void> pass_temporary(const Type& type, const Trail& trail);

  Result<void> pass_as_view(const Argument& argument);

  Result<void> pass_text(const Type& type, std::string_view text, const Trail& trail);

  Result<void> pass_converted(const Type& type, View value, const Trail& trail);

  Result<void> pass(const Parameter& parameter, const Argument& argument, const Trail& trail);

  Result<void> pass_checked(const Parameter& parameter, const Argument& argument, const Trail& trail);

  const Function& function_;
  View object_;
  ScriptHost* scripts_ = nullptr;
  void* self_ = nullptr;
  std::size_t count_ = 0;
  unsigned cost_ = 0;
  bool keeps_references_ = false;
  void* addresses_[need::max_parameters]{};
  const std::string* literals_[need::max_parameters]{};
  View views_[need::max_parameters];
  Value temporaries_[need::max_parameters];
};

}  // namespace tain::detail
