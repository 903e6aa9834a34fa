// Races a format against its baseline on each shape of data.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <tain/tain.hpp>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"
#include "workload/shapes.hpp"

namespace bench {

struct ShapeRow {
  std::string id;
  std::string what;
  std::size_t operations = 1;
  /// The most that Tain may take to write and to read, as multiples of the baseline.
  std::optional<double> write{};
  std::optional<double> read{};
};

/// A `Format` has a `name`, a `Buffer`, and static `write(value, buffer)` and `read(value, buffer)`.
template <class Baseline, class Ours, class T>
void shape_rows(Suite& suite, const ShapeRow& shape, const T& value) {
  typename Baseline::Buffer their_bytes;
  typename Ours::Buffer our_bytes;
  T loaded{};
  const auto their_write = [&] { return Checksum{Baseline::write(*opaque(&value), their_bytes)}; };
  const auto our_write = [&] { return Checksum{Ours::write(*opaque(&value), our_bytes)}; };
  const auto their_read = [&] { return Checksum{Baseline::read(*opaque(&loaded), their_bytes)}; };
  const auto our_read = [&] { return Checksum{Ours::read(*opaque(&loaded), our_bytes)}; };
  const auto is_right = [&] { return Checksum{tain::equal(loaded, value)}; };
  const auto row = [&](const char* verb, std::optional<double> limit,
                       const std::vector<Contender>& contenders) {
    race(suite, {.id = shape.id + "-" + verb,
                 .title = verb + (" " + shape.what),
                 .operations = shape.operations,
                 .expected = 2,
                 .reset = [&] { loaded = T{}; },
                 .contenders = contenders,
                 .targets = limit ? std::vector{at_most(Ours::name, *limit, {Baseline::name})}
                                  : std::vector<Target>()});
  };
  row("write", shape.write,
      {{Baseline::name, their_write, [&] { return their_read() * is_right(); }},
       {Ours::name, our_write, [&] { return our_read() * is_right(); }}});
  their_write();
  our_write();
  row("read", shape.read, {{Baseline::name, their_read, is_right}, {Ours::name, our_read, is_right}});
}

}  // namespace bench
