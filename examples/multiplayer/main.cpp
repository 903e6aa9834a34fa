// The arena game in a server and client processes, over UDP on this machine, with packets delayed and lost on
// purpose.
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <random>
#include <string_view>

#include "match.hpp"

namespace multiplayer {
namespace {

constexpr const char* usage = R"(usage: multiplayer [OPTION VALUE]...

  --clients N            client processes, from 1 to 64 (3)
  --loss SHARE           of the packets in each direction, from 0 to 1 (0)
  --delay MILLISECONDS   of the game's time, in each direction, up to 1000 (0)
  --ticks N              how long the match lasts, up to 1000000 (400)
  --timeout SECONDS      for joining, for settling and for leaving, from 1 to 3600 (30)
  --seed N               decides which packets are lost (0)
  --client-program PATH  another build of this program, to run as the clients
  --join PORT            be a client of the server on this port of 127.0.0.1
)";

template <class T>
bool parse(std::string_view text, T& value, double least, double most) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && value >= least && value <= most;
}

bool take_option(Options& options, std::string_view name, std::string_view value) {
  if (name == "--clients") return parse(value, options.clients, 1, 64);
  if (name == "--loss") return parse(value, options.loss, 0, 1);
  if (name == "--delay") return parse(value, options.delay, 0, 1000);
  if (name == "--ticks") return parse(value, options.ticks, 0, 1'000'000);
  if (name == "--timeout") return parse(value, options.timeout, 1, 3600);
  if (name == "--seed") return parse(value, options.seed, 0, UINT32_MAX);
  if (name == "--join") return parse(value, options.join, 1, UINT16_MAX);
  if (name != "--client-program") return false;
  options.client_program = value;
  return !value.empty();
}

Outcome run(const Options& options) {
  tain::Registry registry;
  if (auto added = registry.add<arena::Level, arena::Hero, arena::Enemy, arena::Potion>(); !added)
    return problem(added.error());
  return options.join != 0 ? run_client(registry, options) : run_server(registry, options);
}

}  // namespace

std::function<bool(std::span<const std::byte>)> lossy(const Options& options) {
  return [random = std::mt19937(options.seed), is_lost = std::bernoulli_distribution(options.loss)](
             std::span<const std::byte> /*packet*/) mutable { return is_lost(random); };
}

void print_state(std::uint64_t digest) {
  std::printf("state %016" PRIx64 "\n", digest);
  std::fflush(stdout);
}

std::unexpected<std::string> problem(const tain::Error& error) { return std::unexpected(error.message()); }

}  // namespace multiplayer

int main(int argc, char** argv) {
  multiplayer::Options options{.client_program = argv[0]};
  for (int i = 1; i < argc; i += 2) {
    const std::string_view name = argv[i];
    if (name == "-h" || name == "--help") {
      std::fputs(multiplayer::usage, stdout);
      return 0;
    }
    const char* const value = i + 1 < argc ? argv[i + 1] : "";
    if (!multiplayer::take_option(options, name, value)) {
      std::fprintf(stderr, "multiplayer: cannot use %s \"%s\"\n%s", argv[i], value, multiplayer::usage);
      return 2;
    }
  }
  const multiplayer::Outcome outcome = multiplayer::run(options);
  if (!outcome)
    std::fprintf(stderr, "%s: %s\n", options.join != 0 ? "client" : "server", outcome.error().c_str());
  return outcome ? 0 : 1;
}
