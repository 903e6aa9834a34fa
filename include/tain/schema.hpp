// The schema lock, which catches a change that would break existing saves, and JSON Schema for editors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

#include <tain/tain.hpp>

#include <tain/detail/file/file.hpp>
#include <tain/detail/schema/check.hpp>
#include <tain/detail/schema/json.hpp>

namespace tain::schema {

/// The text of a lock: what saves of the registry's types depend on. It is the same on every compiler and
/// for every order of registration.
[[nodiscard]] inline std::string write(const Registry& registry) {
  return detail::lock::lock_text(detail::lock::facts_of(registry));
}

/// Fails with `ErrorCode::clash` if a save made under the lock would now lose data or not load. The message
/// has a line for each break, with the annotation that mends it. What was added since the lock was written
/// passes, and is unguarded until the lock lists it: `update_file` sees to that.
[[nodiscard]] inline Result<void> check(const Registry& registry, std::string_view locked_text) {
  Result<detail::lock::Facts> locked = detail::lock::LockReader().read(locked_text);
  if (!locked) return detail::failure(locked);
  return detail::lock::LockCheck(*locked, detail::lock::facts_of(registry)).run();
}

/// Checks the lock in a file and, if nothing breaks it, brings it up to date; a missing one is created.
/// Gives whether the file was written, which a test should treat as a reminder to commit it.
[[nodiscard]] inline Result<bool> update_file(const Registry& registry, const std::filesystem::path& path) {
  namespace lock = detail::lock;
  const lock::Facts present = lock::facts_of(registry);
  const std::string text = lock::lock_text(present);
  if (std::error_code unknown; std::filesystem::exists(path, unknown) || unknown) {
    Result<std::string> old_text = detail::read_file(path, LoadOptions().max_bytes);
    if (!old_text) return detail::failure(old_text);
    Result<lock::Facts> locked = lock::LockReader().read(*old_text);
    const Result<void> held = locked ? lock::LockCheck(*locked, present).run() : detail::failure(locked);
    if (!held)
      return detail::failure(held.error().code(), {detail::path_text(path), ": ", held.error().message()});
    // Line ends and comments are no reason to rewrite it.
    if (lock::lock_text(*locked) == text) return false;
  }
  if (Result<void> written = detail::write_file(path, text); !written) return detail::failure(written);
  return true;
}

/// A JSON Schema (draft 2020-12) for the JSON form of `type`. The registry supplies the types that a
/// polymorphic member may hold. To find the defaults, it makes and saves an object of each class.
[[nodiscard]] inline Result<std::string> json_schema(const Type& type, const Registry& registry = {}) {
  return detail::JsonSchema(registry).document(type);
}

}  // namespace tain::schema
