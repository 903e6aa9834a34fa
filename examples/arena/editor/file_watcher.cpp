#include "file_watcher.hpp"

#include <fstream>
#include <functional>
#include <string>
#include <system_error>
#include <tain/saving.hpp>

namespace editor {
namespace {

/// One spelling for all the ways to a file.
std::filesystem::path key_of(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path key =
      std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  return error ? file : key;
}

}  // namespace

FileWatcher::Version FileWatcher::version_of(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) return std::nullopt;
  // No load would take such a file, so it is not worth reading.
  if (size > tain::LoadOptions().max_bytes) return size;
  std::string bytes(size, '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size));
  return std::hash<std::string>()(bytes);
}

void FileWatcher::accept(const std::filesystem::path& file, Version version) {
  entries_[key_of(file)] = {version, version, {}};
}

void FileWatcher::watch(const std::filesystem::path& file) {
  if (!entries_.contains(key_of(file))) accept(file, version_of(file));
}

bool FileWatcher::would_overwrite(const std::filesystem::path& file) const {
  const auto found = entries_.find(key_of(file));
  if (found == entries_.end()) return false;
  const Version present = version_of(file);
  return present && present != found->second.accepted;
}

bool FileWatcher::poll(const std::filesystem::path& file) {
  const auto found = entries_.find(key_of(file));
  if (found == entries_.end()) return false;
  Entry& entry = found->second;
  std::error_code missing;
  const TimeAndSize now{std::filesystem::last_write_time(file, missing),
                        std::filesystem::file_size(file, missing)};
  if (std::exchange(entry.polled_at, now) == now) return false;
  const Version present = version_of(file);
  return std::exchange(entry.polled, present) != present;
}

bool FileWatcher::is_outdated(const std::filesystem::path& file) const {
  const auto found = entries_.find(key_of(file));
  return found != entries_.end() && found->second.polled && found->second.polled != found->second.accepted;
}

}  // namespace editor
