// Google Benchmark's own flags, and its own reports of all of a topic's rounds.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace benchmark {
class State;
}

namespace bench {

/// Gives it the arguments that are its own, and returns the rest without the program's name.
[[nodiscard]] std::vector<std::string> take_google_flags(int argc, char** argv);

/// Whether its flags ask for its own report, or its list of names, in place of the tables.
[[nodiscard]] bool google_has_the_output();

using TimedLoop = std::function<void(benchmark::State&)>;

/// Runs the loops that its filter allows, interleaved, and gives the nanoseconds of each one's best round.
[[nodiscard]] std::map<std::string, double> best_rounds(
    const std::vector<std::pair<std::string, TimedLoop>>& loops);

/// Writes the reports that its flags ask for. False if it cannot.
[[nodiscard]] bool write_google_reports();

}  // namespace bench
