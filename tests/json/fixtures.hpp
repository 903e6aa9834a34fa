// The types and helpers that the JSON tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <tain/json.hpp>
#include <vector>

#include "support/corpus.hpp"

namespace json_test {

using namespace tain::annotations;
using corpus::Item;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

enum class Job : std::uint8_t { farmer, smith, ranger };
TAIN_ENUM(Job, farmer, smith, (ranger, renamed_from("scout"), renamed_from("hunter")))

struct Hero {
  TAIN_CLASS(Hero, named("Hero"))
  TAIN_MEMBER(name, saved) std::string name = "Asha";
  TAIN_MEMBER(health, saved, bounded(0, 100), renamed_from("hp"), renamed_from("life")) int health = 100;
  TAIN_MEMBER(frames, editable) int frames = 0;
  TAIN_MEMBER(job, saved) Job job = Job::farmer;
  TAIN_MEMBER(id, saved, named("__identifier")) std::optional<std::string> id;
  TAIN_MEMBER(items, saved) std::vector<Item> items;
  TAIN_MEMBER(stock, saved) std::map<std::string, int> stock;
  bool operator==(const Hero&) const = default;
};

/// Version 1 kept whole coins, under another name.
struct Purse : corpus::Shape {
  TAIN_CLASS(Purse, tain::bases<corpus::Shape>, named("shop::Purse"), renamed_from("Pouch"),
             renamed_from("old::Purse"), versioned(2))
  TAIN_MEMBER(cents, saved) int cents = 0;
  TAIN_MEMBER(count_load, after_load) void count_load() { ++loads; }
  TAIN_MEMBER(to_cents, migrates_from(1)) static tain::Result<void> to_cents(tain::Tree& tree) {
    const tain::Tree* const coins = tree.find("coins");
    if (coins == nullptr) return {};
    // Through a load of its own, which must not disturb the one that is running.
    int count = 0;
    const auto report = tain::json::load(count, tain::json::save(*coins).value());
    if (!report) return std::unexpected(report.error());
    tree.erase("coins");
    tree.set("cents", count * 100);
    return {};
  }
  [[nodiscard]] std::pair<std::string_view, double> identity() const override { return {"purse", cents}; }
  int loads = 0;
};

struct Branch {
  std::vector<Branch> children;
};
TAIN_DESCRIBE(Branch, children)

inline const tain::Registry& registry() {
  static tain::Registry types;
  static const bool added = types.add<corpus::Circle, corpus::Square, Purse, Hero>().has_value();
  EXPECT_TRUE(added);
  return types;
}

/// The report, or the error's message.
inline std::string outcome(const tain::Result<tain::LoadReport>& report) {
  return report ? report->to_string() : "error: " + report.error().message();
}

/// Loads, and gives the outcome: empty for a clean one.
inline std::string load(tain::View object, std::string_view text) {
  return outcome(tain::json::load(object, text, {.registry = &registry()}));
}

/// The compact text, or the error's message.
inline std::string compact(tain::View object) {
  const auto text = tain::json::save(object, {.pretty = false});
  return text ? *text : "error: " + text.error().message();
}

inline std::string contents(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.good()) << path;
  return (std::ostringstream() << file.rdbuf()).str();
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace json_test
