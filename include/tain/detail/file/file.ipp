// Reads a file whole, and replaces one so that a crash or a full disk leaves the old or the new, never a mix.
#pragma once

#include <cerrno>
#include <chrono>
#include <system_error>

#include <tain/detail/file/file.hpp>
#include <tain/detail/file/file_system.hpp>
#include <tain/detail/object/formats.hpp>
#include <tain/detail/text/end_marks.hpp>
#include <tain/file.hpp>

namespace tain::detail {

/// The most that one system call moves everywhere.
inline constexpr std::size_t largest_transfer = std::size_t{1} << 30U;

inline std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

inline std::string last_cause() { return std::generic_category().message(errno); }

TAIN_DETAIL_COLD inline std::unexpected<Error> file_failure(const std::filesystem::path& path,
                                                            std::string_view what, std::string_view cause) {
  return failure(ErrorCode::io, {path_text(path), ": ", what, ": ", cause});
}

/// Why there can be no file's contents at `path`, or empty.
inline std::string_view why_no_file(const std::filesystem::path& path) {
  if (path.empty()) return "the path is empty";
  if (path.native().find(std::filesystem::path::value_type{}) != std::string::npos)
    return "the path holds a null character";
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (std::filesystem::is_directory(status) || !path.has_filename()) return "it is a folder";
  return std::filesystem::is_other(status) ? "it is not a regular file" : "";
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
inline std::filesystem::path follow_links(std::filesystem::path path, std::error_code& error) {
  for (int links = 0; links < 40; ++links) {
    std::error_code ignored;
    if (!std::filesystem::is_symlink(path, ignored)) return path;
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
    if (error) return path;
  }
  error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
  return path;
}

/// Creates a file under a name that nobody else has. The name is short, since the target's may be as long
/// as a name can be.
inline int create_temporary(const std::filesystem::path& folder, bool is_private,
                            std::filesystem::path& created) {
  auto number = static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch().count());
  for (int attempt = 0;; ++attempt) {
    created = folder / join({".tain-", number++, ".tmp"});
    const int descriptor = os::create(created, is_private);
    if (descriptor >= 0 || errno != EEXIST || attempt == 1000) return descriptor;
  }
}

inline bool write_all(int file, std::string_view bytes) noexcept {
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, largest_transfer);
    const std::ptrdiff_t written = os::write(file, part.data(), static_cast<unsigned>(part.size()));
    if (written == 0) errno = ENOSPC;
    if (written <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// Writes a temporary file beside the target, syncs it, and renames it over the target.
TAIN_DETAIL_ONCE Result<void> write_file(const std::filesystem::path& path, std::string_view bytes) {
  constexpr std::string_view what = "cannot be saved";
  if (const std::string_view why = why_no_file(path); !why.empty()) return file_failure(path, what, why);
  std::error_code error;
  const std::filesystem::path target = follow_links(path, error);
  if (error) return file_failure(path, what, error.message());
  // A rename asks only for the folder's permission, so it would replace a read-only file.
  const bool replaces = os::may_write(target);
  if (!replaces && errno != ENOENT) return file_failure(path, what, last_cause());

  const std::filesystem::path folder = target.has_parent_path() ? target.parent_path() : ".";
  std::filesystem::path temporary;
  os::File file(create_temporary(folder, replaces, temporary));
  if (file.get() < 0) return file_failure(path, what, last_cause());
  if (replaces) os::copy_permissions(target, file.get());
  if (write_all(file.get(), bytes) && os::sync(file.get()) && file.close()) {
    std::filesystem::rename(temporary, target, error);
  } else {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    file.close();
    std::error_code ignored;
    std::filesystem::remove(temporary, ignored);
    return file_failure(path, what, error.message());
  }
  if (os::sync_folder(folder)) return {};
  return file_failure(path, "was replaced, but a power cut may bring the old one back", last_cause());
}

TAIN_DETAIL_ONCE Result<std::string> read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  constexpr std::string_view what = "cannot be read";
  constexpr std::size_t spare = 128;
  if (const std::string_view why = why_no_file(path); !why.empty()) return file_failure(path, what, why);
  const os::File file(os::open_to_read(path));
  if (file.get() < 0) return file_failure(path, what, last_cause());
  std::error_code error;
  std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return file_failure(path, what, error.message());

  // The size is only a guess: another process may replace or extend the file meanwhile.
  std::string bytes;
  for (std::size_t used = 0; size <= max_bytes;) {
    if (used == bytes.size()) bytes.resize(static_cast<std::size_t>(size) + used + spare);
    const std::size_t room = std::string_view(bytes).substr(used, largest_transfer).size();
    const std::ptrdiff_t got = os::read(file.get(), bytes.data() + used, static_cast<unsigned>(room));
    if (got < 0) return file_failure(path, what, last_cause());
    if (got == 0) {
      bytes.resize(used);
      return bytes;
    }
    used += static_cast<std::size_t>(got);
    if (used > size) size = used;
  }
  return failure(ErrorCode::limit,
                 {path_text(path), ": the file has ", size, " bytes, and the limit is ", max_bytes});
}

TAIN_DETAIL_ONCE std::unexpected<Error> failure_in(const std::filesystem::path& path, const Error& error) {
  return failure(error.code(), {path_text(path), ": ", error.message()});
}

TAIN_DETAIL_ONCE Result<LoadReport> load_saved(View object, const std::filesystem::path& path,
                                               const LoadOptions& options, LoadBytes load) {
  Result<std::string> bytes = read_file(path, options.max_bytes);
  if (!bytes) return failure(bytes);
  Result<LoadReport> report = load(object, *bytes, options);
  if (!report) return failure_in(path, report.error());
  return report;
}

}  // namespace tain::detail

namespace tain::text {

TAIN_DETAIL_ONCE Result<void> save_file(View object, const std::filesystem::path& path,
                                        const SaveOptions& options) {
  Result<std::string> text = save(object, options);
  if (text) {
    text->insert(0, detail::join({detail::begin_mark, "\n"}));
    text->append(detail::end_mark).push_back('\n');
    if (auto fits = detail::check_saved_size(object, text->size(), options); !fits)
      text = detail::failure(fits);
  }
  return detail::write_saved(path, text);
}

TAIN_DETAIL_ONCE Result<LoadReport> load_file(View object, const std::filesystem::path& path,
                                              const LoadOptions& options) {
  return detail::load_saved(
      object, path, options, [](View into, std::string_view text, const LoadOptions& given) {
        Result<LoadReport> report = load(into, text, given);
        // It is no error, since version 0.1 wrote such a file for an object that had no line to save.
        if (report && detail::trimmed(detail::without_mark(text)).empty())
          raw(*report).push_back(
              {LoadChange::converted, {}, "the file is empty, so no value was read from it"});
        return report;
      });
}

}  // namespace tain::text
