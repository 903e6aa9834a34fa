// Tells whether somebody else has changed a file. It goes by the contents, so touching a file is no change.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

namespace editor {

class FileWatcher {
 public:
  /// A hash of a file's bytes, or nothing where there is no file.
  using Version = std::optional<std::size_t>;

  static Version version_of(const std::filesystem::path& file);

  /// Says which version the user has opened or saved, and so may replace without being asked.
  void accept(const std::filesystem::path& file, Version version);

  /// Accepts the file as it is, unless it is watched already.
  void watch(const std::filesystem::path& file);

  /// Whether a save would replace another version than the accepted one. It reads the file.
  [[nodiscard]] bool would_overwrite(const std::filesystem::path& file) const;

  /// True once for each change of a watched file. It reads the file only if its time or size is another.
  bool poll(const std::filesystem::path& file);

  /// Whether the last `poll` found another version than the accepted one.
  [[nodiscard]] bool is_outdated(const std::filesystem::path& file) const;

 private:
  using TimeAndSize = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  struct Entry {
    Version accepted;
    Version polled;
    std::optional<TimeAndSize> polled_at;
  };

  std::map<std::filesystem::path, Entry> entries_;
};

}  // namespace editor
