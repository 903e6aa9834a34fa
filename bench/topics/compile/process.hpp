// Runs another program and measures its processor time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// Runs `command` with its standard output in `output`. Gives the user time, in seconds, of it and
/// its children, or nothing if it failed.
[[nodiscard]] std::optional<double> run_process(std::vector<std::string> command,
                                                const std::filesystem::path& output);

}  // namespace bench
