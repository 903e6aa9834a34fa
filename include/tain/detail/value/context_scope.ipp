// Defines what context_scope.hpp declares.
#pragma once

#include <utility>

#include <tain/detail/value/context_scope.hpp>

namespace tain::detail {

/// Not inlined, since a compiler keeps the address of a thread's variable across a fiber's switch.
TAIN_DETAIL_TABLE TAIN_DETAIL_NOINLINE inline const ContextScope*& innermost_scope() noexcept {
  thread_local const ContextScope* scope = nullptr;
  memory_barrier(static_cast<void*>(&scope));
  return scope;
}

TAIN_DETAIL_ONCE void ContextScope::enter() noexcept {
  outer_ = std::exchange(innermost_scope(), this);
  is_entered_ = true;
}

TAIN_DETAIL_ONCE void ContextScope::leave() noexcept { innermost_scope() = outer_; }

TAIN_DETAIL_ONCE void* ContextScope::find(const ContextNeed& need) noexcept {
  for (const ContextScope* scope = innermost_scope(); scope != nullptr; scope = scope->outer_) {
    if (void* const found = find_in(scope->contexts_, need)) return found;
  }
  return nullptr;
}

TAIN_DETAIL_ONCE ContextPause::ContextPause() noexcept : paused_(std::exchange(innermost_scope(), nullptr)) {}

TAIN_DETAIL_ONCE ContextPause::~ContextPause() { innermost_scope() = paused_; }

TAIN_DETAIL_ONCE std::unexpected<Error> missing_context(const Type& user, const ContextNeed& need) {
  return failure(ErrorCode::not_found, {user.name(), " needs a context of type ", need.name,
                                        "; give a pointer to one as the `context` of this operation"});
}

}  // namespace tain::detail
