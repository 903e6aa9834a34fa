// How every operation reports failure. Nothing in Tain throws.
#pragma once

#include <cstdint>
#include <expected>
#include <string>
#include <utility>

#include <tain/detail/describe/compiler.hpp>

namespace tain {

/// The class of a failure, for a program to act on. Later versions may add codes.
enum class ErrorCode : std::uint8_t {
  not_found,     ///< no such property, element, function, type or enumerator
  not_editable,  ///< the property or the object may not be changed
  wrong_type,    ///< a value of another kind, or arguments that fit no signature
  out_of_range,  ///< a value that its type or its `bounded` does not allow
  bad_syntax,    ///< text or a path that cannot be parsed
  ambiguous,     ///< input that could mean two things
  unsupported,   ///< a type that cannot be saved, copied or created
  limit,         ///< input past a stated limit
  clash,         ///< two types of one name, or a schema that breaks its lock
  version,       ///< data from a newer build
  corrupt,       ///< a damaged or truncated file
  io,            ///< the file system or the network refused
  script,        ///< a script raised an error
};

/// Why an operation failed. An adapter, a migration or a `callable` function may make one of its own.
class Error {
 public:
  /// `code` is for programs, and `message` for people.
  Error(ErrorCode code, std::string message);
  Error(const Error& other);
  TAIN_DETAIL_INLINE Error(Error&& other) noexcept : body_(std::exchange(other.body_, nullptr)) {}
  Error& operator=(Error other) noexcept;
  TAIN_DETAIL_INLINE ~Error() {
    if (body_ != nullptr) dispose(body_);
  }

  /// Test this, and not the message, whose wording may change.
  [[nodiscard]] ErrorCode code() const noexcept;
  /// One line for a person: where, what, and what to do. It is empty once the error has been moved from.
  [[nodiscard]] const std::string& message() const noexcept;

 private:
  struct Body;

  TAIN_DETAIL_TABLE TAIN_DETAIL_COLD static const Body& no_body() noexcept;
  TAIN_DETAIL_COLD static void dispose(Body* body) noexcept;

  // One pointer, so that the optimiser can keep a Result in registers.
  Body* body_;
};

/// What every operation that can fail gives: its value, or an Error.
template <class T>
using Result = std::expected<T, Error>;

}  // namespace tain

#ifndef TAIN_COMPILED
#include <tain/detail/type/error.hpp>
#endif
