// What the server and the clients of a match share.
#pragma once

#include <chrono>
#include <cstdint>
#include <expected>
#include <functional>
#include <span>
#include <string>
#include <tain/enet.hpp>

#include "../arena/game/game.hpp"

namespace multiplayer {

inline constexpr const char* address = "127.0.0.1";
/// A tick is a sixtieth of a second of the game, played at four times its speed.
inline constexpr float tick_seconds = 1.0F / 60;
inline constexpr std::chrono::milliseconds tick_period{4};
/// In metres a second.
inline constexpr float goblin_speed = 4;

#ifdef __cpp_impl_reflection
inline constexpr const char* backend = "reflection";
#else
inline constexpr const char* backend = "macro";
#endif

struct Options {
  unsigned clients = 3;
  double loss = 0;
  unsigned delay = 0;  // milliseconds of the game
  unsigned ticks = 400;
  unsigned timeout = 30;  // seconds
  unsigned seed = 0;
  unsigned join = 0;  // a port, in a client
  std::string client_program;

  [[nodiscard]] std::uint32_t delay_ticks() const { return (delay * 60 + 999) / 1000; }
  [[nodiscard]] tain::net::Settings settings() const {
    return {.timeout_ticks = static_cast<std::uint32_t>(std::chrono::seconds(timeout) / tick_period)};
  }
};

/// For `drop_if`.
std::function<bool(std::span<const std::byte>)> lossy(const Options& options);
void print_state(std::uint64_t digest);
std::unexpected<std::string> problem(const tain::Error& error);

using Outcome = std::expected<void, std::string>;
Outcome run_server(const tain::Registry& registry, const Options& options);
Outcome run_client(const tain::Registry& registry, const Options& options);

}  // namespace multiplayer
