// Runs a part of a test in a child process that has only so much memory and processor time.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdio>
#include <fstream>
#include <functional>
#include <tuple>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace capped {

// A sanitizer maps terabytes, and is several times slower.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool is_sanitized = true;
#else
inline constexpr bool is_sanitized = false;
#endif

/// The caps are on top of what the process has now. `work` may use GoogleTest's assertions.
inline testing::AssertionResult within(std::size_t megabytes, rlim_t seconds,
                                       const std::function<void()>& work) {
  std::ignore = std::fflush(nullptr);
  const pid_t child = ::fork();
  if (child == 0) {
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t bytes = pages * static_cast<rlim_t>(::sysconf(_SC_PAGESIZE)) + (rlim_t{megabytes} << 20U);
    const rlimit memory{bytes, bytes};
    const rlimit time{seconds * (is_sanitized ? 5 : 1), seconds * (is_sanitized ? 5 : 1)};
    if (!is_sanitized && pages != 0) ::setrlimit(RLIMIT_AS, &memory);
    ::setrlimit(RLIMIT_CPU, &time);
    // An exception must end this process, and not reach GoogleTest, which would go on to the next test.
    [&]() noexcept { work(); }();
    std::ignore = std::fflush(nullptr);
    ::_exit(testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  if (child < 0 || ::waitpid(child, &status, 0) != child)
    return testing::AssertionFailure() << "no child ran";
  if (WIFSIGNALED(status))
    return testing::AssertionFailure() << "signal " << WTERMSIG(status) << ": it ran out of memory or time";
  return testing::AssertionResult(status == 0) << "the child's assertions failed";
}

}  // namespace capped
