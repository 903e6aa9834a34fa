// The few calls to the operating system that whole files need. Each leaves its cause in `errno`.
#pragma once

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#if defined(_WIN32)
#include <io.h>
#else
#include <unistd.h>
#endif

namespace tain::detail::os {

#if defined(_WIN32)

inline int open_to_read(const std::filesystem::path& path) noexcept {
  return ::_wopen(path.c_str(), _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}
inline int create(const std::filesystem::path& path, bool /*is_private*/) noexcept {
  return ::_wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                  _S_IREAD | _S_IWRITE);
}
inline bool may_write(const std::filesystem::path& path) noexcept { return ::_waccess(path.c_str(), 2) == 0; }
// A new file takes its permissions from its folder.
inline void copy_permissions(const std::filesystem::path& /*from*/, int /*to*/) noexcept {}
inline std::ptrdiff_t read(int file, char* bytes, unsigned count) noexcept {
  return ::_read(file, bytes, count);
}
inline std::ptrdiff_t write(int file, const char* bytes, unsigned count) noexcept {
  return ::_write(file, bytes, count);
}
inline bool sync(int file) noexcept { return ::_commit(file) == 0; }
inline bool close(int file) noexcept { return ::_close(file) == 0; }
inline bool sync_folder(const std::filesystem::path& /*folder*/) noexcept { return true; }

#else

/// Repeats a call that a signal interrupted.
template <class Call>
auto uninterrupted(Call call) noexcept {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

inline int open_to_read(const std::filesystem::path& path) noexcept {
  return uninterrupted([&] { return ::open(path.c_str(), O_RDONLY | O_CLOEXEC); });
}

/// Fails if the name is taken.
inline int create(const std::filesystem::path& path, bool is_private) noexcept {
  return uninterrupted([&] {
    return ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666);
  });
}

inline bool may_write(const std::filesystem::path& path) noexcept {
  return ::access(path.c_str(), W_OK) == 0;
}

/// As far as is allowed: only root may give a file away, and a memory card has no permissions.
inline void copy_permissions(const std::filesystem::path& from, int to) noexcept {
  struct stat old{};
  if (::stat(from.c_str(), &old) != 0) return;
  [[maybe_unused]] const bool has_group =
      ::fchown(to, old.st_uid, old.st_gid) == 0 || ::fchown(to, static_cast<uid_t>(-1), old.st_gid) == 0;
  (void)::fchmod(to, old.st_mode & 0777U);
}

inline std::ptrdiff_t read(int file, char* bytes, unsigned count) noexcept {
  return uninterrupted([&] { return ::read(file, bytes, count); });
}
inline std::ptrdiff_t write(int file, const char* bytes, unsigned count) noexcept {
  return uninterrupted([&] { return ::write(file, bytes, count); });
}

inline bool sync(int file) noexcept {
#if defined(F_FULLFSYNC)
  // On Apple's systems fsync leaves the data in the drive's cache.
  if (::fcntl(file, F_FULLFSYNC) == 0) return true;
#endif
  // EINVAL: this file system has nothing to sync.
  return uninterrupted([&] { return ::fsync(file); }) == 0 || errno == EINVAL;
}

inline bool close(int file) noexcept { return ::close(file) == 0 || errno == EINTR; }

/// Makes a rename last. A folder that may be written but not read cannot be synced.
inline bool sync_folder(const std::filesystem::path& folder) noexcept {
  const int file = open_to_read(folder);
  if (file < 0) return errno == EACCES;
  const bool synced = sync(file);
  const int cause = errno;
  close(file);
  errno = cause;
  return synced;
}

#endif

/// Owns a descriptor, or a negative number.
class File {
 public:
  explicit File(int descriptor) noexcept : descriptor_(descriptor) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(); }

  [[nodiscard]] int get() const noexcept { return descriptor_; }
  /// A network file system may report a full disk only here.
  bool close() noexcept { return descriptor_ < 0 || os::close(std::exchange(descriptor_, -1)); }

 private:
  int descriptor_;
};

}  // namespace tain::detail::os
