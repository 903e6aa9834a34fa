// Assertions on a tain::Result that show its message when they fail.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <tain/tain.hpp>

namespace outcome {

template <class T>
testing::AssertionResult succeeds(const tain::Result<T>& result) {
  if (result) return testing::AssertionSuccess();
  return testing::AssertionFailure() << result.error().message();
}

inline testing::AssertionResult is_error(const tain::Error* error, tain::ErrorCode code,
                                         std::string_view part) {
  if (error == nullptr) return testing::AssertionFailure() << "it succeeded";
  if (error->code() == code && error->message().contains(part)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "code " << static_cast<int>(error->code()) << ": "
                                     << error->message();
}

/// Whether it failed with this code, and with `part` in its message.
template <class T>
testing::AssertionResult fails(const tain::Result<T>& result, tain::ErrorCode code,
                               std::string_view part = {}) {
  return is_error(result ? nullptr : &result.error(), code, part);
}

inline testing::AssertionResult succeeds(const tain::VisitResult& result) { return succeeds<void>(result); }

inline testing::AssertionResult fails(const tain::VisitResult& result, tain::ErrorCode code,
                                      std::string_view part = {}) {
  return fails<void>(result, code, part);
}

/// The text, or the error's message, which no test expects.
inline std::string text_of(const tain::Result<std::string>& result) {
  return result ? *result : "ERROR " + result.error().message();
}

}  // namespace outcome
