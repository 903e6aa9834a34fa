// The three formats behind one interface. They take a View, so a test body is compiled once for all three.
#pragma once

#include <cstddef>
#include <filesystem>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tain/binary.hpp>
#include <tain/file.hpp>
#include <tain/json.hpp>

namespace formats {

using Loaded = tain::Result<tain::LoadReport>;

struct Format {
  const char* name;
  tain::Result<std::string> (*save)(tain::View, const tain::SaveOptions&);
  Loaded (*load)(tain::View, std::string_view, const tain::LoadOptions&);
  tain::Result<void> (*save_file)(tain::View, const std::filesystem::path&);
  Loaded (*load_file)(tain::View, const std::filesystem::path&, const tain::LoadOptions&);

  friend void PrintTo(const Format& format, std::ostream* out) { *out << format.name; }
};

inline constexpr Format all[] = {
    {"text",
     [](tain::View object, const tain::SaveOptions& options) { return tain::text::save(object, options); },
     [](tain::View object, std::string_view bytes, const tain::LoadOptions& options) {
       return tain::text::load(object, bytes, options);
     },
     [](tain::View object, const std::filesystem::path& path) { return tain::text::save_file(object, path); },
     [](tain::View object, const std::filesystem::path& path, const tain::LoadOptions& options) {
       return tain::text::load_file(object, path, options);
     }},
    {"json",
     [](tain::View object, const tain::SaveOptions& options) { return tain::json::save(object, options); },
     [](tain::View object, std::string_view bytes, const tain::LoadOptions& options) {
       return tain::json::load(object, bytes, options);
     },
     [](tain::View object, const std::filesystem::path& path) { return tain::json::save_file(object, path); },
     [](tain::View object, const std::filesystem::path& path, const tain::LoadOptions& options) {
       return tain::json::load_file(object, path, options);
     }},
    {"binary",
     [](tain::View object, const tain::SaveOptions& options) -> tain::Result<std::string> {
       const auto bytes = tain::binary::save(object, options);
       if (!bytes) return std::unexpected(bytes.error());
       return std::string(reinterpret_cast<const char*>(bytes->data()), bytes->size());
     },
     [](tain::View object, std::string_view bytes, const tain::LoadOptions& options) {
       return tain::binary::load(object, std::as_bytes(std::span(bytes)), options);
     },
     [](tain::View object, const std::filesystem::path& path) {
       return tain::binary::save_file(object, path);
     },
     [](tain::View object, const std::filesystem::path& path, const tain::LoadOptions& options) {
       return tain::binary::load_file(object, path, options);
     }}};

class EveryFormat : public testing::TestWithParam<Format> {
 protected:
  static std::string save(tain::View object, const tain::SaveOptions& options = {}) {
    const tain::Result<std::string> bytes = GetParam().save(object, options);
    if (!bytes) ADD_FAILURE() << bytes.error().message();
    return bytes.value_or("");
  }
  static Loaded load(tain::View object, std::string_view bytes, const tain::LoadOptions& options = {}) {
    return GetParam().load(object, bytes, options);
  }
  /// Saves one object, and loads the result into another.
  static Loaded carry(tain::View from, tain::View to, const tain::Registry* registry = nullptr) {
    return load(to, save(from), {.registry = registry});
  }
};

/// The error's message, or nothing.
template <class T>
std::string problem(const tain::Result<T>& result) {
  return result ? "" : result.error().message();
}

using Lines = std::vector<std::string>;

/// A line such as "dropped items[0].weight" for each note, or the error.
inline Lines notes(const Loaded& report) {
  if (!report) return {"error: " + report.error().message()};
  constexpr const char* words[] = {"dropped ", "renamed ",   "converted ", "clamped ",        "kept ",
                                   "missing ", "unsettled ", "dangling ",  "missing_prefab ", "unplaced "};
  Lines lines;
  for (const tain::LoadNote& note : report->notes())
    lines.push_back(words[static_cast<std::size_t>(note.change)] + note.path);
  return lines;
}

template <class T>
testing::AssertionResult fails(const tain::Result<T>& result, tain::ErrorCode code,
                               std::initializer_list<std::string_view> words) {
  if (result) return testing::AssertionFailure() << "it succeeded";
  bool matches = result.error().code() == code;
  for (const std::string_view word : words) matches = matches && result.error().message().contains(word);
  return testing::AssertionResult(matches)
         << "code " << static_cast<int>(result.error().code()) << ": " << result.error().message();
}

}  // namespace formats

#define RUN_ON_EVERY_FORMAT(Suite) \
  INSTANTIATE_TEST_SUITE_P(In, Suite, testing::ValuesIn(formats::all), testing::PrintToStringParamName())
