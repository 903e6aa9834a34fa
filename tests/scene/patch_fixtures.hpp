// Types and helpers that the tests of patches share.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tain/scene.hpp>

#include <tain/detail/scene/patch_apply.hpp>
#include <tain/detail/scene/patch_paths.hpp>

#include "support/corpus.hpp"
#include "support/outcome.hpp"

namespace patches {

/// A map of an engine's own, which cannot erase, and has room for three keys.
struct Slots {
  std::vector<std::pair<std::string, int>> entries;
};

/// Its form must stay in order.
struct Span {
  int low = 0, high = 0;
};

}  // namespace patches

template <>
struct tain::Adapter<patches::Slots> {
  using Key = std::string;
  using Mapped = int;
  static std::size_t size(const patches::Slots& slots) { return slots.entries.size(); }
  static void for_each(patches::Slots& slots, auto visit) {
    for (auto& [key, value] : slots.entries) visit(key, value);
  }
  static int* find(patches::Slots& slots, const Key& wanted) {
    for (auto& [key, value] : slots.entries) {
      if (key == wanted) return &value;
    }
    return nullptr;
  }
  static int* insert(patches::Slots& slots, Key&& key) {
    if (find(slots, key) != nullptr || slots.entries.size() == 3) return nullptr;
    return &slots.entries.emplace_back(std::move(key), 0).second;
  }
};

template <>
struct tain::Adapter<patches::Span> {
  using Form = corpus::Tile;
  static Form to_form(const patches::Span& span) { return {span.low, span.high}; }
  static tain::Result<patches::Span> from_form(Form form) {
    if (form.column <= form.row) return patches::Span{form.column, form.row};
    return std::unexpected(tain::Error(tain::ErrorCode::out_of_range, "a span cannot be backwards"));
  }
};

namespace patches {

using namespace tain::annotations;
using outcome::fails;
using outcome::succeeds;
using outcome::text_of;
using tain::Edit;
using tain::EditKind;
using tain::ErrorCode;

struct Part : tain::Object {
  TAIN_CLASS(Part, retired("patches::Smoke"))
  TAIN_MEMBER(power, editable, saved, bounded(0, 10), renamed_from("strength")) int power = 1;
  TAIN_MEMBER(heat, editable, transient) int heat = 0;
};
struct Light : Part {
  TAIN_CLASS(Light, tain::bases<Part>, renamed_from("patches::Lamp"))
};
struct Motor : Part {
  TAIN_CLASS(Motor, tain::bases<Part>)
};
namespace spare {
struct Motor : Part {
  TAIN_CLASS(Motor, tain::bases<Part>)
};
}  // namespace spare

/// It cannot be copied, and has a member that is no property.
struct Crate {
  TAIN_CLASS(Crate, tain::partial)
  TAIN_MEMBER(label, editable, saved) int label = 0;
  TAIN_MEMBER(cargo, editable, saved) std::unique_ptr<corpus::Item> cargo;
  std::string secret;
};

using Parts = std::vector<std::unique_ptr<Part>>;
using Stock = std::map<std::string, int>;

struct Machine {
  TAIN_CLASS(Machine, tain::partial, retired("rust"))
  TAIN_MEMBER(fuel, editable, saved, bounded(0, 100), renamed_from("petrol")) int fuel = 50;
  TAIN_MEMBER(serial, saved) int serial = 0;
  TAIN_MEMBER(wear, editable, transient) int wear = 0;
  TAIN_MEMBER(parts, editable, saved, renamed_from("modules")) Parts parts;
  TAIN_MEMBER(crates, editable, saved) std::vector<Crate> crates;
  TAIN_MEMBER(numbers, editable, saved) std::vector<int> numbers;
  TAIN_MEMBER(stock, editable, saved) Stock stock;
  TAIN_MEMBER(slots, editable, saved) Slots slots;
  TAIN_MEMBER(span, editable, saved) Span span;
  TAIN_MEMBER(choice, editable, saved) corpus::Choice choice;
  TAIN_MEMBER(get_at, getter("at"), editable, saved) [[nodiscard]] corpus::Vec3 get_at() const { return at; }
  TAIN_MEMBER(set_at, setter("at")) void set_at(corpus::Vec3 wanted) {
    at = wanted;
    log += "set_at ";
  }
  TAIN_MEMBER(changed, on_change("fuel"), on_change("at"), on_change("numbers"), on_change("stock")) void
  changed() {
    log += "changed ";
  }

  corpus::Vec3 at;
  std::string log;
};

/// Lights and motors, each with its power: "L1 M2".
inline Machine machine_with(std::string_view parts) {
  Machine machine;
  for (std::size_t i = 0; i < parts.size(); i += 3) {
    if (parts[i] == 'L') machine.parts.push_back(tain::make_unique<Light>());
    if (parts[i] == 'M') machine.parts.push_back(tain::make_unique<Motor>());
    machine.parts.back()->power = parts[i + 1] - '0';
  }
  return machine;
}

inline std::string parts_of(const Machine& machine) {
  std::string text;
  for (const auto& part : machine.parts) {
    text += text.empty() ? "" : " ";
    text += (tain::cast<Light>(part.get()) != nullptr ? "L" : "M") + std::to_string(part->power);
  }
  return text;
}

/// A crate for each digit, which is its label, its cargo's count and its secret.
inline std::vector<Crate> crates_of(std::string_view labels) {
  std::vector<Crate> crates;
  for (const char label : labels)
    crates.push_back({label - '0', std::make_unique<corpus::Item>(corpus::Item{"", label - '0'}), {label}});
  return crates;
}

/// "=fuel +numbers[2] -stock[rope]".
inline std::string summary(const tain::Result<tain::Patch>& patch) {
  if (!patch) return "ERROR " + patch.error().message();
  std::string text;
  for (const Edit& edit : patch->edits()) {
    text += text.empty() ? "" : " ";
    text += "=+-"[static_cast<int>(edit.kind)] + edit.path;
  }
  return text;
}

inline tain::Tree tree(std::string_view literal) { return tain::detail::parse_literal(literal).value(); }
inline Edit setting(std::string path, std::string_view after) {
  return {EditKind::set, std::move(path), {}, tree(after)};
}
inline Edit inserting(std::string path, std::string_view after) {
  return {EditKind::insert, std::move(path), {}, tree(after)};
}
inline Edit erasing(std::string path, std::string_view before = "null") {
  return {EditKind::erase, std::move(path), tree(before), {}};
}

inline tain::Registry registry_of_parts() {
  tain::Registry registry;
  EXPECT_TRUE(succeeds(registry.add<Light, Motor>()));
  return registry;
}

/// It knows no dynamic types, so it needs a registry for any that the edits name.
inline tain::Patch patch_of(std::vector<Edit> edits) {
  tain::Patch patch;
  raw(patch).edits = std::move(edits);
  return patch;
}

inline tain::Result<tain::LoadReport> apply_edits(tain::View object, std::vector<Edit> edits) {
  const tain::Registry registry = registry_of_parts();
  return tain::apply(object, patch_of(std::move(edits)), &registry);
}

}  // namespace patches
