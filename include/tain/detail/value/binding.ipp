// Defines what binding.hpp declares.
#pragma once

#include <tain/detail/value/binding.hpp>
#include <tain/detail/value/checked_form.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool owns(View value, const void* address) {
  if (!value) return false;
  const auto lies_in = [&](const void* start, std::size_t size) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) < size;
  };
  const Type& type = value.type();
  if (lies_in(value.address(), type.size())) return true;
  if (shape(type) == Shape::std_string || shape(type) == Shape::string) {
    const std::string_view text = string_in(type, value.address());
    return lies_in(text.data(), text.size() + 1);
  }
  return !for_each_child(type, value.address(), {.copies = false},
                         [&](const Child& child) { return !owns(child.view(), address); });
}

TAIN_DETAIL_ONCE Result<void> Binding::bind(View object, const ArgumentList& arguments, const Type* wanted) {
  object_ = object;
  scripts_ = arguments.scripts;
  const Trail root(object.type().name());
  Result<void> bound = bind(object, arguments, wanted, root.field(function_.name()));
  if (bound) return bound;
  return failure(bound.error().code(),
                 {bound.error().message(), "; the signature is ", function_.signature()});
}

TAIN_DETAIL_ONCE Result<Value> Binding::call() {
  if (!function_.has(script_event)) [[likely]]
    return call_body();
  const auto handle_of = raw(function_).call_data->handle;
  const Handle managed = scripts_ == nullptr && handle_of != nullptr ? handle_of(self_) : 0;
  for (ScriptHost* host = managed != 0 ? heap_base_of(managed).script_hosts : scripts_; host != nullptr;
       host = managed != 0 ? host->next : nullptr) {
    if (auto handled = host->handle(function_, object_, arguments())) return std::move(*handled);
  }
  return call_body();
}

TAIN_DETAIL_ONCE Result<Value> Binding::call_body() {
  const CallData& call_data = *raw(function_).call_data;
  Outcome outcome{nullptr, {}};
  const bool gives_view = keeps_references_ && call_data.view_invokers != nullptr;
  const Invoker invoke =
      (gives_view ? call_data.view_invokers : call_data.invokers)[count_ - call_data.required];
  const auto run = [&](void* storage) {
    outcome.value = storage;
    invoke(self_, addresses_, call_data.is_fallible ? &outcome : storage);
    return outcome.status.has_value();
  };
  Value result;
  if (call_data.result == nullptr) {
    run(nullptr);
  } else {
    result = ValueAccess::make(gives_view ? type_of<View>() : call_data.result(), run);
  }
  if (!outcome.status) return failure(outcome.status);
  // A converted argument ends with the call, so a reference to it would dangle.
  if (const View* const view = result.get_if<View>(); view != nullptr && is_temporary(*view))
    return exact_copy(*view);
  return result;
}

TAIN_DETAIL_ONCE Result<void> Binding::bind(View object, const ArgumentList& arguments, const Type* wanted,
                                            const Trail& trail) {
  const FunctionData& function = raw(function_);
  const CallData& call_data = *function.call_data;
  if (!call_data.is_static) {
    // Undoing the signature's part of the key leaves the class whose table holds the function.
    const std::size_t base = offset_of_base(
        object.type(), handle_key(function.key, call_data.parameters_key + call_data.result_key));
    if (base == not_a_base || !object)
      return trail.blame(ErrorCode::wrong_type, {"it needs an object of its own class"});
    if (!call_data.is_const && !object.is_writable())
      return trail.blame(ErrorCode::not_editable, {"the object is const"});
    self_ = advance(object.address(), base + function.offset);
    cost_ += call_data.is_const && object.is_writable() ? cost::adds_const : 0;
  }
  if (arguments.size < call_data.required || arguments.size > call_data.arity) {
    return trail.blame(
        ErrorCode::wrong_type,
        {"it takes ", call_data.required != call_data.arity ? join({call_data.required, " to "}) : "",
         call_data.arity, call_data.arity == 1 ? " argument, not " : " arguments, not ", arguments.size});
  }
  if (wanted != nullptr && !returns(call_data, *wanted))
    return trail.blame(ErrorCode::wrong_type, {"it does not return ", wanted->name()});
  cost_ += arguments.size < call_data.arity ? cost::uses_defaults : 0;
  for (; count_ < arguments.size; ++count_) {
    const Parameter& parameter = function.parameters[count_];
    if (pass_checked(parameter, arguments[count_], trail)) continue;
    // Spelling out the place costs more than the call, so only a second try, which fails alike, does it.
    const bool named = !parameter.name().empty();
    const std::string label = join(
        {trail.where(), ", argument ", count_ + 1, named ? " (" : "", parameter.name(), named ? ")" : ""});
    if (auto passed = pass_checked(parameter, arguments[count_], Trail(label)); !passed) return passed;
  }
  return {};
}

TAIN_DETAIL_ONCE bool Binding::returns(const CallData& call_data, const Type& wanted) noexcept {
  if (call_data.result == nullptr) return false;
  if (are_owning_pointers(call_data.result(), wanted)) return same_type(call_data.result(), wanted);
  if (call_data.result_key != key_for<View>())
    return find_conversion(call_data.result(), wanted) != Conversion::none;
  // Exactly what a View refers to is known only after the call.
  if (raw(wanted).key == key_for<View>() || call_data.referent == nullptr) return true;
  const Type& referent = call_data.referent();
  return has_trait(referent, trait::dynamic) ? wanted.kind() == Kind::record
                                             : find_conversion(referent, wanted) != Conversion::none;
}

TAIN_DETAIL_ONCE bool Binding::is_temporary(View view) const {
  for (std::size_t i = 0; view && i < count_; ++i) {
    if (owns(temporaries_[i].view(), view.address())) return true;
    if (literals_[i] != nullptr && owns(*literals_[i], view.address())) return true;
  }
  return false;
}

TAIN_DETAIL_ONCE Result<void> Binding::pass_address(void* address) noexcept {
  addresses_[count_] = address;
  return {};
}

TAIN_DETAIL_ONCE Result<void> Binding::pass_temporary(const Type& type, const Trail& trail) {
  Result<Value> made = default_object(type);
  if (!made) return trail.blame(made.error());
  temporaries_[count_] = std::move(*made);
  return pass_address(address_in(temporaries_[count_]));
}

TAIN_DETAIL_ONCE Result<void> Binding::pass_as_view(const Argument& argument) {
  views_[count_] = argument.value;
  if (argument.form == Argument::Form::text) {
    temporaries_[count_] = Value(argument.text);
    views_[count_] = temporaries_[count_];
  }
  cost_ += cost::wildcard;
  return pass_address(&views_[count_]);
}

TAIN_DETAIL_ONCE Result<void> Binding::pass_text(const Type& type, std::string_view text,
                                                 const Trail& trail) {
  cost_ += cost::of_text(type.kind());
  if (auto made = pass_temporary(type, trail); !made) return made;
  if (auto parsed = read_typed(text, type, addresses_[count_], trail); !parsed) return parsed;
  return check_edit({type, addresses_[count_]}, nullptr, trail);
}

TAIN_DETAIL_ONCE Result<void> Binding::pass_converted(const Type& type, View value, const Trail& trail) {
  cost_ += value.type().kind() == type.kind() ? cost::same_kind : cost::other_kind;
  if (auto made = pass_temporary(type, trail); !made) return made;
  const Result<void> converted = convert(value, type, addresses_[count_]);
  return converted ? converted : trail.blame(converted.error());
}

TAIN_DETAIL_ONCE Result<void> Binding::pass(const Parameter& parameter, const Argument& argument,
                                            const Trail& trail) {
  const Passing passing = parameter.passing();
  const Type& type = parameter.type();
  const bool by_pointer = passing == Passing::pointer || passing == Passing::const_pointer;
  if (argument.ends_with_call) literals_[count_] = argument.value.get_if<const std::string>();
  if (passing == Passing::any) return pass_as_view(argument);
  if (argument.form == Argument::Form::text) {
    if (!by_pointer) return pass_text(type, argument.text, trail);
    if (trimmed(argument.text) == "null") return pass_address(nullptr);
    return trail.blame(ErrorCode::wrong_type, {"text can give a pointer only as null"});
  }
  const View value = argument.value;
  if (!value) {
    if (by_pointer) return pass_address(nullptr);
    if (passing == Passing::out ||
        !(is_nullable(type) || type.kind() == Kind::reference || is_adapted_pointer(type)))
      return trail.blame(ErrorCode::wrong_type, {type.name(), " cannot be null"});
    cost_ += cost::other_kind;
    return pass_temporary(type, trail);
  }
  cost_ += by_pointer != (argument.form == Argument::Form::pointer) ? cost::indirection : 0;
  const bool expiring = argument.form == Argument::Form::expiring;
  const bool may_change = passing == Passing::pointer || passing == Passing::out;
  const std::size_t base = offset_of_base(value.type(), raw(type).key);
  if (base != not_a_base && (passing != Passing::take || expiring)) {
    if (may_change && (!value.is_writable() || expiring)) {
      return trail.blame(ErrorCode::wrong_type,
                         {"the function may change it, so it must be a variable that is not const"});
    }
    cost_ += cost::of_upcast(value.type(), type);
    cost_ += value.is_writable() && !may_change && passing != Passing::take ? cost::adds_const : 0;
    return pass_address(advance(value.address(), base));
  }
  if (by_pointer || may_change || find_conversion(value.type(), type) == Conversion::none)
    return trail.blame(wrong_type(value.type(), type).error());
  if (are_owning_pointers(value.type(), type) && (expiring || passing != Passing::take))
    return trail.blame(would_clone(value.type(), type).error());
  return pass_converted(type, value, trail);
}

TAIN_DETAIL_ONCE Result<void> Binding::pass_checked(const Parameter& parameter, const Argument& argument,
                                                    const Trail& trail) {
  Result<void> passed = pass(parameter, argument, trail);
  const auto* const bounds = parameter.annotation<bounded>();
  if (!passed || bounds == nullptr || addresses_[count_] == nullptr) return passed;
  return check_edit({parameter.type(), addresses_[count_], false, bounds}, nullptr, trail);
}

}  // namespace tain::detail
