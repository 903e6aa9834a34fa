// Fuzzes the JSON readers of values, scenes and prefabs, the handling of comments, and merging.

#include <simdjson.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tain/detail/json/comments.hpp>
#include <tain/detail/json/routes.hpp>
#include <tain/json.hpp>
#include <vector>

#include "fuzz/scene.hpp"
#include "fuzz/subject.hpp"
#include "support/commented.hpp"
#include "support/plain_data.hpp"

namespace {

using fuzz::require;

constexpr std::string_view prefab = R"({"$scene": 1, "root": {"$ref": "a"}, "objects": {
  "a": {"$type": "fuzz::Actor", "gear": {"$ref": "g"}, "worn": [{"$type": "fuzz::Gear"}, null, {"$type": "fuzz::Gear"},]},
  "g": {"$type": "fuzz::Gear", "owner": {"$ref": "a"}}, // held
}})";

constexpr std::string_view with_instances = R"({"$scene": 1, "root": {"$ref": "x"}, "objects": {
  "x": {"$prefab": "actor", "removed": ["g"], "overrides": [
    {"erase": "worn[null]", "value": null},
    {"insert": "worn[0]", "value": {"$type": "fuzz::Gear"}},
    {"set": "worn[Gear:3].owner", "value": {"$ref": "y"}},
    {"set": "unit.title", "value": "Asha"},
    {"set": "unit.health", "value": 5, "versions": {"unit.$version": 1}}]},
  "y": {"$prefab": "actor", "overrides": [{"object": "g", "set": "owner", "value": {"$ref": "x"}}]}}})";

tain::Result<std::string> save(tain::View object) { return tain::json::save(object, {.pretty = false}); }

tain::Result<tain::LoadReport> load(tain::View object, std::string_view text) {
  return tain::json::load(object, text, fuzz::options());
}

/// All that a load leaves behind, but for the words of an error, which hold its line and column.
std::string outcome_of(std::string_view text) {
  fuzz::Subject subject{};
  const auto report = load(subject, text);
  if (!report) return std::to_string(static_cast<int>(report.error().code()));
  return report->to_string() + save(subject).value_or("");
}

void check_comments(std::string_view text) {
  tain::Tree tree;
  const auto report = load(tree, text);
  // This parser is strict, and refuses more besides, such as a number that no double holds.
  static simdjson::dom::parser strict;
  const bool is_strict = strict.parse(simdjson::padded_string(text)).error() == simdjson::SUCCESS;
  if (!report)
    return require(!is_strict || report.error().code() == tain::ErrorCode::limit, "valid JSON is accepted");
  const std::string plain = save(tree).value();
  const std::string_view bare = tain::detail::without_mark(text);
  const simdjson::error_code verdict =
      strict.parse(simdjson::padded_string(tain::detail::without_comments(bare).value_or(std::string(bare))))
          .error();
  require(
      verdict == simdjson::SUCCESS || verdict == simdjson::NUMBER_ERROR || verdict == simdjson::BIGINT_ERROR,
      "only JSON is accepted");
  require(outcome_of(plain) == outcome_of(text), "a text means what it does without its comments");
  const std::string commented = commented::with_comments(is_strict && text[0] != '\xef' ? text : plain,
                                                         static_cast<unsigned>(text.size()));
  require(load(tree, commented) && save(tree).value() == plain,
          "comments and trailing commas change no tree");
  require(outcome_of(commented) == outcome_of(text), "comments and trailing commas change no value");
}

/// A type that is only data is read by its plan, and must get what it would through a tree.
template <class T>
void check_direct_reader(std::string_view text, T direct, T general) {
  const auto report = tain::json::load(direct, text);
  text = tain::detail::without_mark(text);
  const std::string strict = tain::detail::without_comments(text).value_or(std::string(text));
  const auto expected = tain::detail::load_json(general, {text, strict}, {}, tain::detail::JsonRoute::tree);
  require(report.has_value() == expected.has_value(), "both readers take the same texts");
  require(tain::get_text(direct, "").value_or("") == tain::get_text(general, "").value_or(""),
          "both readers give the same value");
  require(!report || report->to_string() == expected->to_string(), "both readers give the same notes");
}

void check_direct(std::string_view text) {
  check_direct_reader<std::vector<plain_data::Node>>(text, {}, {});
  check_direct_reader(text, plain_data::make_node(1, 0), plain_data::make_node(1, 0));
  plain_data::Beside beside{std::make_shared<int>(), std::make_shared<int>(), {}};
  if (!load(beside.node, text)) return;
  const auto node_in = [&] {
    const std::string whole = tain::json::save(beside, {.pretty = text.size() % 2 == 0}).value_or("\"node\"");
    return whole.substr(whole.find("\"node\""));
  };
  const std::string direct = node_in();
  beside.second = beside.first;
  require(direct == node_in(), "both writers give the same text");
}

/// Any prefab but "actor" is the input itself.
tain::Result<tain::LoadReport> load_scene(tain::View root, std::string_view text, tain::LoadOptions options) {
  const auto read = [&](std::string_view name, tain::Ref<tain::Object>& into,
                        const tain::LoadOptions& given) {
    return tain::json::load(into, name == "actor" ? prefab : text, given);
  };
  tain::Prefabs prefabs(*options.heap, *options.registry, {read, {}});
  options.prefabs = &prefabs;
  return tain::json::load(root, text, options);
}

/// The input is a base, ours and theirs with a form feed between them. The last stands for any that it lacks.
void check_merge(std::string_view text) {
  std::string_view sides[3];
  for (std::string_view& side : sides) {
    side = text.substr(0, text.find('\f'));
    if (side.size() != text.size()) text.remove_prefix(side.size() + 1);
  }
  const auto [base, ours, theirs] = sides;
  const auto merged = tain::json::merge(base, ours, theirs);
  if (!merged) return;
  // A tree is no scene, so it needs the levels that a scene has around its objects.
  const auto is_json = [](std::string_view side) {
    tain::Tree tree;
    return tain::json::load(tree, side, {.max_depth = 300}).has_value();
  };
  require(is_json(ours) && is_json(theirs), "a merge accepts only what a load does");
  require(is_json(merged->text), "a merge gives JSON");
  for (const tain::json::Conflict& conflict : merged->conflicts)
    require(conflict.to_string().contains(conflict.message), "a conflict can be shown");
  const auto alone = tain::json::merge(base, ours, std::string(base) + " ");
  require(!alone || alone->conflicts.empty(), "nothing conflicts with a side that has changed nothing");
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const auto seed = [](tain::View object, const tain::SaveOptions& options) {
    const std::string text =
        tain::json::save(object, {.omit_defaults = options.omit_defaults, .pretty = false}).value();
    return options.omit_defaults ? commented::with_comments(text, 1) : text;
  };
  const auto reopen = [](tain::View to, tain::View from, const tain::LoadOptions& options) {
    return tain::json::load(to, save(from).value(), options);
  };
  std::vector<std::string> scenes = fuzz::scene_seeds(seed, reopen);
  scenes.emplace_back(with_instances);
  const std::string with_sharing =
      R"({"a": {"$id": "@1", "b": [{"$shared": "@1"}, 1, 2]}, "c": {"$shared": "@1"}})";
  for (const std::string& one : {scenes[0], scenes.back(), with_sharing})
    scenes.push_back(one + '\f' + commented::with_comments(one, 2) + '\f' + one + ' ');
  scenes.push_back(scenes[0] + '\f' + scenes[1] + '\f' + scenes[2]);
  for (unsigned i = 0; i < 6; ++i) {
    scenes.push_back(tain::json::save(plain_data::make_node(i, i == 0 ? 1 : 0), {.pretty = i == 1}).value());
    scenes.push_back('[' + scenes.back() + ']');
  }
  fuzz::write_seeds_if_asked(*argc, *argv, seed, scenes);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  fuzz::check(text, &save, &load);
  fuzz::check_scene(text, &save, &load_scene);
  check_direct(text);
  check_comments(text);
  check_merge(text);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
