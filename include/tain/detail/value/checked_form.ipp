// Defines what checked_form.hpp declares, and the calls of such adapters.
#pragma once

#include <cstring>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/children.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/defaults.hpp>

namespace tain::detail {

/// Null where there is no need.
inline Result<void*> context_of_adapter(const Type& type, const ContextNeed* need) {
  void* const context = need != nullptr ? ContextScope::find(*need) : nullptr;
  if (need != nullptr && context == nullptr) return missing_context(type, *need);
  return context;
}

TAIN_DETAIL_ONCE Result<void> check_context_to_write(const Type& type) {
  const CheckedFormOps* const adapter = ops<FormOps>(type).checked;
  Result<void*> context = context_of_adapter(type, adapter != nullptr ? adapter->to_form_needs : nullptr);
  return context ? Result<void>() : failure(context);
}

TAIN_DETAIL_ONCE Result<void> check_contexts(const Type& type) {
  const CheckedFormOps* const adapter = ops<FormOps>(type).checked;
  Result<void*> context = context_of_adapter(type, adapter != nullptr ? adapter->from_form_needs : nullptr);
  return context ? check_context_to_write(type) : failure(context);
}

TAIN_DETAIL_ONCE Result<void> store_checked_form(const Type& type, void* form, void* object) {
  const CheckedFormOps& adapter = *ops<FormOps>(type).checked;
  Result<void*> context = context_of_adapter(type, adapter.from_form_needs);
  if (!context) return failure(context);
  const ContextPause pause;
  return adapter.from_form(form, object, *context);
}

TAIN_DETAIL_ONCE bool is_blank_form(const Type& form, const void* address) {
  if (shape(form) == Shape::std_string) return as<std::string>(address).empty();
  return compare(form, address, Scratch(form).address()) == 0;
}

inline bool form_has_reference(const Type& type, const void* address, std::size_t depth = 0) {
  if (shape(type) == Shape::reference) return true;
  return !is_leaf(type) && depth < deepest_value &&
         !for_each_child(
             type, address, {.leaves = false},
             [&](const Child& child) { return !form_has_reference(child.type, child.address, depth + 1); });
}

/// Uses the form up.
inline Result<bool> form_leads_to(const Type& type, void* form, const void* address) {
  if (Result<void> found = check_contexts(type); !found) return failure(found);
  const Scratch back(type);
  return store_checked_form(type, form, back.address()) &&
         referring_ops_of(type).equal(back.address(), address);
}

TAIN_DETAIL_ONCE Result<void> make_checked_form(const Type& type, const void* address, void* storage) {
  const CheckedFormOps& adapter = *ops<FormOps>(type).checked;
  const Type& form = ops<FormOps>(type).form();
  Result<void> made = [&]() -> Result<void> {
    Result<void*> context = context_of_adapter(type, adapter.to_form_needs);
    if (!context) return failure(context);
    const ContextPause pause;
    return adapter.to_form(address, storage, *context);
  }();
  if (!made) return raw(form).construct(storage), made;
  if (adapter.referring != nullptr && form_has_reference(form, storage)) {
    return failure(ErrorCode::unsupported,
                   {"the form of ", type.name(),
                    " holds a Ref or a link, which clones and the collector would miss; "
                    "let it hold a name, or give its adapter `refers = false`"});
  }
  if (!is_adapted_pointer(type) || is_null_pointer(type, address) || !is_blank_form(form, storage)) return {};
  // An asset that was made in code has an empty path, and would come back as null.
  Result<bool> is_named = form_leads_to(type, Scratch(form).address(), address);
  if (!is_named) return failure(is_named);
  if (*is_named) return {};
  return failure(ErrorCode::unsupported, {"what this ", type.name(),
                                          " points to has no name: its adapter gives it an empty form, which "
                                          "does not lead back to it; give it a name"});
}

TAIN_DETAIL_ONCE Result<bool> leads_back(const Type& type, const void* address) {
  if (Result<void> found = check_contexts(type); !found) return failure(found);
  const FormOf form(type, address);
  return form.status() ? form_leads_to(type, form.address(), address) : false;
}

TAIN_DETAIL_ONCE void FormOf::start_referring(const void* address, Start start) {
  if (start == Start::with_parts && is_edited_in_part(type_) && !is_null_pointer(type_, address)) {
    make(address);
    // A value without a name has no parts to keep.
    if (check_context_to_write(type_)) status_ = {};
  } else {
    form_.make(type(), raw(type()).construct);
  }
}

TAIN_DETAIL_ONCE int compare_referring(const Type& type, const void* a, const void* b) {
  const ReferringOps& referring = referring_ops_of(type);
  if (referring.equal(a, b)) return 0;
  const int order =
      referring.identity != nullptr ? three_way(referring.identity(a), referring.identity(b)) : 0;
  return order != 0 ? order : 1;
}

TAIN_DETAIL_ONCE bool holds_referring(const Type& type, int depth) noexcept {
  if (is_referring(type)) return true;
  if (depth == 0) return false;
  if (shape(type) == Shape::form) return holds_referring(ops<FormOps>(type).form(), depth - 1);
  if (is_leaf(type)) return false;
  for (const Property& property : type.properties()) {
    if (holds_referring(property.type(), depth - 1)) return true;
  }
  for (std::size_t i = 0; type.alternative(i) != nullptr; ++i) {
    if (holds_referring(*type.alternative(i), depth - 1)) return true;
  }
  return (type.element_type() != nullptr && holds_referring(*type.element_type(), depth - 1)) ||
         (type.key_type() != nullptr && holds_referring(*type.key_type(), depth - 1));
}

}  // namespace tain::detail
