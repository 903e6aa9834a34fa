// Chooses among overloads, and makes the calls whose arguments need checking.
#pragma once

#include <string>

#include <tain/detail/value/binding.hpp>
#include <tain/tain.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE Result<Value> call_checked(const Function& function, View object,
                                            const ArgumentList& arguments, const Type* wanted) {
  Binding binding(function);
  if (auto bound = binding.bind(object, arguments, wanted); !bound) return failure(bound);
  return binding.call();
}

TAIN_DETAIL_ONCE Result<Value> call_checked(std::string_view name, View object, const ArgumentList& arguments,
                                            const Type* wanted) {
  const Type& type = object.type();
  const Function* const first = type.find_function(name);
  if (first == nullptr) {
    return failure(ErrorCode::not_found,
                   {type.name(), " has no function ", excerpt(name), suggest(type.functions(), name)});
  }
  if (!raw(*first).overloaded) return call_checked(*first, object, arguments, wanted);

  const Function* best = nullptr;
  const Function* rival = nullptr;
  unsigned least = 0;
  std::string signatures;
  for (const Function& function : type.functions()) {
    if (function.name() != name) continue;
    Binding trial(function);
    if (!trial.bind(object, arguments, wanted)) {
      signatures += join({signatures.empty() ? "" : " or ", function.signature()});
    } else if (best == nullptr || trial.cost() < least) {
      best = &function;
      least = trial.cost();
      rival = nullptr;
    } else if (trial.cost() == least) {
      rival = &function;
    }
  }
  if (best == nullptr) {
    return failure(ErrorCode::wrong_type, {type.name(), ".", name,
                                           ": the arguments fit no overload; the signature is ", signatures});
  }
  if (rival != nullptr) {
    return failure(ErrorCode::ambiguous, {type.name(), ".", name, ": the arguments fit both ",
                                          best->signature(), " and ", rival->signature()});
  }
  return call_checked(*best, object, arguments, wanted);
}

}  // namespace tain::detail

namespace tain {

TAIN_DETAIL_ONCE Result<Value> call_views(View object, std::string_view name,
                                          std::span<const View> arguments) {
  return detail::call_checked(name, object, {.size = arguments.size(), .views = arguments.data()}, nullptr);
}

TAIN_DETAIL_ONCE Result<Value> call_text(View object, std::string_view name,
                                         std::span<const std::string_view> arguments) {
  return detail::call_checked(name, object, {.size = arguments.size(), .texts = arguments.data()}, nullptr);
}

TAIN_DETAIL_ONCE Result<Value> Function::call_views(const View& object,
                                                    std::span<const View> arguments) const {
  return detail::call_checked(*this, object, {.size = arguments.size(), .views = arguments.data()}, nullptr);
}

TAIN_DETAIL_ONCE Result<Value> Function::call_text(const View& object,
                                                   std::span<const std::string_view> arguments) const {
  return detail::call_checked(*this, object, {.size = arguments.size(), .texts = arguments.data()}, nullptr);
}

TAIN_DETAIL_ONCE Result<Value> call_views(View object, std::string_view name, std::span<const View> arguments,
                                          const Contexts& context) {
  const detail::ContextScope scope(context);
  return call_views(object, name, arguments);
}

TAIN_DETAIL_ONCE Result<Value> Function::call_views(const View& object, std::span<const View> arguments,
                                                    const Contexts& context) const {
  const detail::ContextScope scope(context);
  return call_views(object, arguments);
}

TAIN_DETAIL_ONCE Result<Value> call_text(View object, std::string_view name,
                                         std::span<const std::string_view> arguments,
                                         const Contexts& context) {
  const detail::ContextScope scope(context);
  return call_text(object, name, arguments);
}

TAIN_DETAIL_ONCE Result<Value> Function::call_text(const View& object,
                                                   std::span<const std::string_view> arguments,
                                                   const Contexts& context) const {
  const detail::ContextScope scope(context);
  return call_text(object, arguments);
}

}  // namespace tain
