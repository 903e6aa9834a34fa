// How the editor's functions say what became of them.
#pragma once

#include <exception>
#include <string>
#include <tain/result.hpp>
#include <utility>

namespace editor {

/// What to tell the user, which may be nothing.
using Outcome = tain::Result<std::string>;

inline std::unexpected<tain::Error> refusal(tain::ErrorCode code, std::string message) {
  return std::unexpected(tain::Error(code, std::move(message)));
}

template <class T>
std::unexpected<tain::Error> passed_on(const tain::Result<T>& failed) {
  return std::unexpected(failed.error());
}

template <class T>
Outcome quietly(const tain::Result<T>& result) {
  return result ? Outcome("") : passed_on(result);
}

template <class Report>
Outcome told(const tain::Result<Report>& report) {
  return report ? Outcome(report->to_string()) : passed_on(report);
}

/// For whatever runs the game's code, other than the console and the inspector, which do this themselves.
template <class Work>
Outcome catch_exceptions(const Work& work) {
#if defined(__cpp_exceptions)
  try {
    return work();
  } catch (const std::exception& thrown) {
    return refusal(tain::ErrorCode::script, std::string("a C++ exception: ") + thrown.what());
  } catch (...) {
    return refusal(tain::ErrorCode::script, "a C++ exception");
  }
#else
  return work();
#endif
}

}  // namespace editor
