// Matches arguments to a function's parameters, chooses among overloads, and makes the call.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tain/value/edit.hpp>

namespace tain::detail {

struct Argument {
  enum class Form : std::uint8_t { value, expiring, null, text };

  Form form = Form::null;
  View value;
  std::string_view text;
};

/// One function with one list of arguments. Making it converts and checks them, and calls nothing.
class Binding {
 public:
  static Result<Binding> make(const Function& function, View object, std::span<const Argument> arguments,
                              const Type* wanted) {
    Binding binding(function);
    if (Result<void> bound = binding.bind(object, arguments, wanted); !bound) {
      return failure(bound.error().code(),
                     {bound.error().message(), "; the signature is ", function.signature()});
    }
    return binding;
  }

  [[nodiscard]] const Function& function() const noexcept { return *function_; }
  /// The better the arguments fit, the lower.
  [[nodiscard]] unsigned cost() const noexcept { return cost_; }

  /// An empty value for a function that returns nothing.
  Result<Value> call() {
    const Routine& routine = *raw(*function_).routine;
    Outcome outcome{nullptr, {}};
    const auto run = [&](void* storage) {
      outcome.value = storage;
      routine.invokers[addresses_.size() - routine.required](self_, addresses_.data(),
                                                             routine.is_fallible ? &outcome : storage);
      return outcome.status.has_value();
    };
    Value result;
    routine.result != nullptr ? void(result = Values::make(routine.result(), run)) : void(run(nullptr));
    if (!outcome.status) return failure(outcome.status);
    return result;
  }

 private:
  explicit Binding(const Function& function) noexcept : function_(&function) {}

  Result<void> bind(View object, std::span<const Argument> arguments, const Type* wanted) {
    const FunctionData& function = raw(*function_);
    const Routine& routine = *function.routine;
    const Trail root(object.type().name());
    const Trail trail = root.field(function_->name());
    if (!routine.is_static) {
      // Undoing the signature's part of the key leaves the class whose table holds the function.
      const std::size_t base = offset_of_base(
          object.type(), handle_key(function.key, routine.parameters_key + routine.result_key));
      if (base == not_a_base || !object)
        return trail.blame(ErrorCode::wrong_type, {"it needs an object of its own class"});
      if (!routine.is_const && !object.is_writable())
        return trail.blame(ErrorCode::not_editable, {"the object is const"});
      self_ = advance(object.address(), base + function.offset);
      cost_ += routine.is_const && object.is_writable() ? 1U : 0U;
    }
    if (arguments.size() < routine.required || arguments.size() > routine.arity) {
      return trail.blame(
          ErrorCode::wrong_type,
          {"it takes ", routine.required != routine.arity ? join({routine.required, " to "}) : "",
           routine.arity, routine.arity == 1 ? " argument, not " : " arguments, not ", arguments.size()});
    }
    if (wanted != nullptr && !returns(routine, *wanted))
      return trail.blame(ErrorCode::wrong_type, {"it does not return ", wanted->name()});
    cost_ += arguments.size() < routine.arity ? 2U : 0U;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = function.parameters[i];
      const std::string label =
          join({trail.where(), ", argument ", i + 1, parameter.name().empty() ? "" : " (", parameter.name(),
                parameter.name().empty() ? "" : ")"});
      Result<void*> address = pass(parameter, arguments[i], Trail(label));
      if (!address) return failure(address);
      if (const auto* bounds = parameter.annotation<bounded>(); bounds != nullptr && *address != nullptr) {
        if (auto checked = check_edit({parameter.type(), *address, false, bounds}, nullptr, Trail(label));
            !checked)
          return checked;
      }
      addresses_.push_back(*address);
    }
    return {};
  }

  static bool returns(const Routine& routine, const Type& wanted) noexcept {
    if (routine.result == nullptr) return false;
    // What a View refers to is known only after the call.
    if (routine.result_key == key_for<View>())
      return wanted.kind() == Kind::record || raw(wanted).key == key_for<View>();
    return find_conversion(routine.result(), wanted) != Conversion::none;
  }

  Result<void*> temporary(const Type& type, const Trail& trail) {
    Result<Value> made = default_object(type);
    if (!made) return trail.blame(made.error());
    return address_in(temporaries_.emplace_back(std::move(*made)));
  }

  Result<void*> pass_as_view(const Argument& argument) {
    View view = argument.value;
    if (argument.form == Argument::Form::text) view = temporaries_.emplace_back(std::string(argument.text));
    cost_ += 64;
    return address_in(temporaries_.emplace_back(
        Values::make(type_of<View>(), [&](void* storage) { ::new (storage) View(view); })));
  }

  Result<void*> pass_text(const Type& type, std::string_view text, const Trail& trail) {
    const Kind kind = type.kind();
    cost_ += kind == Kind::integer    ? 0U
             : kind == Kind::string   ? 32U
             : kind == Kind::floating ? 4U
             : kind == Kind::boolean  ? 8U
                                      : 16U;
    Result<void*> made = temporary(type, trail);
    if (!made) return made;
    if (auto parsed = read_typed(text, type, *made, trail); !parsed) return failure(parsed);
    if (auto checked = check_edit({type, *made}, nullptr, trail); !checked) return failure(checked);
    return made;
  }

  Result<void*> pass(const Parameter& parameter, const Argument& argument, const Trail& trail) {
    const Passing passing = parameter.passing();
    const Type& type = parameter.type();
    const bool by_pointer = passing == Passing::pointer || passing == Passing::const_pointer;
    if (passing == Passing::any) return pass_as_view(argument);
    if (argument.form == Argument::Form::text) {
      if (!by_pointer) return pass_text(type, argument.text, trail);
      if (trimmed(argument.text) == "null") return nullptr;
      return trail.blame(ErrorCode::wrong_type, {"text can give a pointer only as null"});
    }
    const View value = argument.value;
    if (!value) {
      if (by_pointer) return nullptr;
      if (passing != Passing::out && (is_nullable(type) || type.kind() == Kind::reference))
        return temporary(type, trail);
      return trail.blame(ErrorCode::wrong_type, {type.name(), " cannot be null"});
    }
    const bool expiring = argument.form == Argument::Form::expiring;
    const bool must_be_itself = by_pointer || passing == Passing::out;
    const std::size_t base = offset_of_base(value.type(), raw(type).key);
    if (base != not_a_base && (passing != Passing::take || expiring)) {
      if (must_be_itself && passing != Passing::const_pointer && (!value.is_writable() || expiring)) {
        return trail.blame(ErrorCode::wrong_type,
                           {"the function may change it, so it must be a variable that is not const"});
      }
      cost_ += same_type(value.type(), type) ? 0U : 4U;
      return advance(value.address(), base);
    }
    if (must_be_itself || find_conversion(value.type(), type) == Conversion::none)
      return trail.blame(wrong_type(value.type(), type).error());
    cost_ += value.type().kind() == type.kind() ? 8U : 16U;
    Result<void*> made = temporary(type, trail);
    if (!made) return made;
    if (const Result<void> converted = convert(value, type, *made); !converted)
      return trail.blame(converted.error());
    return made;
  }

  const Function* function_;
  void* self_ = nullptr;
  std::vector<void*> addresses_;
  std::vector<Value> temporaries_;
  unsigned cost_ = 0;
};

/// What a call asks for: one function, or the best of those with a name.
struct Target {
  const Function* function;
  std::string_view name;
};

/// `wanted` is the type that the result must convert to, or null. Nothing is called unless all is well.
inline Result<Value> call_checked(Target target, View object, std::span<const Argument> arguments,
                                  const Type* wanted) {
  if (target.function != nullptr) {
    Result<Binding> only = Binding::make(*target.function, object, arguments, wanted);
    return only ? only->call() : failure(only);
  }
  std::optional<Binding> best;
  const Function* rival = nullptr;
  std::optional<Error> refusal;
  std::string signatures;
  for (const Function& function : object.type().functions()) {
    if (function.name() != target.name) continue;
    Result<Binding> bound = Binding::make(function, object, arguments, wanted);
    if (!bound) {
      signatures += join({signatures.empty() ? "" : " or ", function.signature()});
      refusal = !refusal ? bound.error()
                         : Error(ErrorCode::wrong_type,
                                 join({object.type().name(), ".", target.name,
                                       ": the arguments fit no overload; the signature is ", signatures}));
    } else if (!best || bound->cost() < best->cost()) {
      best = std::move(*bound);
      rival = nullptr;
    } else if (bound->cost() == best->cost()) {
      rival = &function;
    }
  }
  if (best && rival != nullptr) {
    return failure(ErrorCode::ambiguous, {object.type().name(), ".", target.name, ": the arguments fit both ",
                                          best->function().signature(), " and ", rival->signature()});
  }
  if (best) return best->call();
  if (refusal) return std::unexpected(std::move(*refusal));
  return failure(ErrorCode::not_found, {object.type().name(), " has no function ", excerpt(target.name),
                                        suggest(object.type().functions(), target.name)});
}

}  // namespace tain::detail
