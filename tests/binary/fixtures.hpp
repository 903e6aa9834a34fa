// Assembles binary files from the specification, without Tain's writer, and shortens the common checks.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tain/binary.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <vector>

#include "support/corpus.hpp"

namespace binary_tests {

using namespace tain::annotations;
using tain::ErrorCode;
using testing::HasSubstr;

using Bytes = std::vector<std::byte>;

// Built-in types, the kinds of definition, and the number of the first definition.
inline constexpr int nothing = 0, boolean = 1, u8 = 3, i32 = 6, string = 12, tree = 13, dynamic = 14;
inline constexpr int enumeration = 32, record = 33, list = 34, array = 35, map = 36, optional = 37,
                     variant = 38;
inline constexpr int first = 32;

/// A byte, a string with its length in front, or bytes as they are.
struct Part {
  // NOLINTBEGIN(google-explicit-constructor)
  Part(int byte) : bytes{static_cast<std::byte>(byte)} {}
  Part(Bytes given) : bytes(std::move(given)) {}
  Part(const char* text);
  // NOLINTEND(google-explicit-constructor)
  Bytes bytes;
};

inline Bytes join(std::initializer_list<Part> parts) {
  Bytes all;
  for (const Part& part : parts) all.insert(all.end(), part.bytes.begin(), part.bytes.end());
  return all;
}

inline Bytes repeat(std::size_t times, const Bytes& bytes) {
  Bytes all;
  for (; times != 0; --times) all.insert(all.end(), bytes.begin(), bytes.end());
  return all;
}

inline Bytes varint(std::uint64_t value) {
  Bytes bytes;
  for (; value > 127; value /= 128) bytes.push_back(static_cast<std::byte>(128 + value % 128));
  bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

inline Bytes little(std::uint64_t value, std::size_t width) {
  Bytes bytes;
  for (; bytes.size() < width; value /= 256) bytes.push_back(static_cast<std::byte>(value % 256));
  return bytes;
}

inline Part::Part(const char* text) : bytes(varint(std::string_view(text).size())) {
  for (const char c : std::string_view(text)) bytes.push_back(static_cast<std::byte>(c));
}

inline Bytes section(int tag, const Bytes& payload) {
  return join({tag, little(payload.size(), 8), payload});
}

inline Bytes with_checksum(const Bytes& bytes) {
  return join({bytes, little(XXH3_64bits(bytes.data(), bytes.size()), 8)});
}

inline Bytes framed(const Bytes& sections, std::uint32_t version = 1) {
  return with_checksum(join({0x89, 'T', 'A', 'I', 'N', '\r', '\n', 0x1a, little(version, 4), sections}));
}

inline Bytes file(std::initializer_list<Part> schema, std::initializer_list<Part> value) {
  return framed(join({section(1, join(value)), section(2, join(schema))}));
}

inline Bytes saved_bytes(tain::View object, const tain::SaveOptions& options = {}) {
  auto bytes = tain::binary::save(object, options);
  EXPECT_TRUE(bytes) << bytes.error().message();
  return bytes.value_or(Bytes());
}

inline const tain::Registry& shapes() {
  static const tain::Registry registry = [] {
    tain::Registry made;
    EXPECT_TRUE((made.add<corpus::Circle, corpus::Square>()));
    return made;
  }();
  return registry;
}

/// The report of a load that has to succeed.
inline std::string notes(tain::View object, const Bytes& bytes,
                         const tain::LoadOptions& options = {.registry = &shapes()}) {
  const auto report = tain::binary::load(object, bytes, options);
  return report ? report->to_string() : "failed: " + report.error().message();
}

/// The error of a load that has to fail.
inline tain::Error refusal(tain::View object, const Bytes& bytes,
                           const tain::LoadOptions& options = {.registry = &shapes()}) {
  const auto report = tain::binary::load(object, bytes, options);
  EXPECT_FALSE(report);
  return report ? tain::Error(ErrorCode::io, "it loaded") : report.error();
}

/// Holds a value under a name, so that its type can change between a save and a load.
template <class T>
struct Box {
  TAIN_CLASS(Box)
  TAIN_MEMBER(value, saved) T value{};
};

struct Node {
  std::vector<Node> children;
};
TAIN_DESCRIBE(Node, children)

}  // namespace binary_tests
