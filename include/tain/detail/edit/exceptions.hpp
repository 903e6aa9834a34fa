// Keeps an exception in the game's code from ending the editor that called it.
#pragma once

#include <exception>

#include <tain/tain.hpp>

namespace tain::detail {

/// Gives the Result of `work`, or an error for what it throws.
template <class Work>
auto catch_exceptions(const Work& work) -> decltype(work()) {
#if defined(__cpp_exceptions)
  try {
    return work();
  } catch (const std::exception& thrown) {
    return failure(ErrorCode::script, {"a C++ exception: ", thrown.what()});
  } catch (...) {
    return failure(ErrorCode::script, {"a C++ exception"});
  }
#else
  return work();
#endif
}

}  // namespace tain::detail
