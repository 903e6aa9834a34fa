// Carries a call's contexts down to the adapters and factories that ask for them.
#pragma once

#include <tain/context.hpp>

namespace tain::detail {

/// While it lives, this thread finds its contexts, and then those of the scopes around it. So the walks
/// between a public function and an adapter pass nothing down, and a type that needs no context costs
/// nothing.
///
/// Each shared library has its own chain. Code in a table therefore takes its contexts as arguments, and an
/// object that keeps contexts opens a scope in each of its functions.
class ContextScope {
 public:
  explicit ContextScope(const Contexts& contexts) noexcept : contexts_(contexts) {
    if (!contexts.empty()) enter();
  }
  explicit ContextScope(const Contexts&& contexts) = delete;
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope() {
    if (is_entered_) leave();
  }

  /// Null if no scope has it.
  static void* find(const ContextNeed& need) noexcept;

 private:
  friend class ContextPause;

  void enter() noexcept;
  void leave() noexcept;

  const Contexts& contexts_;
  const ContextScope* outer_ = nullptr;
  bool is_entered_ = false;
};

/// Goes around an adapter or a factory, which may wait for an asset. On a fiber, other jobs then use the
/// thread, and the call may go on in another.
class ContextPause {
 public:
  ContextPause() noexcept;
  ContextPause(const ContextPause&) = delete;
  ContextPause& operator=(const ContextPause&) = delete;
  ~ContextPause();

 private:
  const ContextScope* paused_;
};

/// The error for a context that was not given. `user` is the type whose adapter or factory asks for it.
TAIN_DETAIL_COLD std::unexpected<Error> missing_context(const Type& user, const ContextNeed& need);

}  // namespace tain::detail
