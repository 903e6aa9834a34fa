// Runs another program and measures its processor time and memory.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// Of a program and its children.
struct Usage {
  double seconds = 0;  ///< of the processor: user and system
  double peak_megabytes = 0;
};

/// Runs `command` with its standard output in `output`. Gives nothing if it failed.
[[nodiscard]] std::optional<Usage> run_process(std::vector<std::string> command,
                                               const std::filesystem::path& output);

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

}  // namespace bench
