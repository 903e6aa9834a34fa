// Edits that outlast changes to the value that they were made for, as a prefab's overrides must.
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/tain.hpp>

#include <tain/detail/object/registry_state.hpp>
#include <tain/detail/scene/edit_anchors.hpp>

#include "scene/patch_fixtures.hpp"

namespace patches::lasting {
namespace {

using tain::detail::lasting_path;

tain::Result<tain::Patch> overrides(const Machine& prefab, const Machine& instance) {
  return tain::detail::diff_with(prefab, instance, {.saved_only = true, .lasting_paths = true});
}

/// Gives the edit's path as it is afterwards.
tain::Result<std::string> override_with(Machine& machine, Edit edit) {
  const tain::Registry registry = registry_of_parts();
  tain::detail::Load load(tain::detail::Load::Purpose::load, {}, tain::detail::type_finder(registry));
  if (auto done = tain::detail::apply_lenient(machine, edit, load); !done)
    return std::unexpected(done.error());
  return edit.path;
}

/// The parts of `later` with the overrides that make `instance` of `prefab`.
std::string rebased(std::string_view prefab, std::string_view instance, std::string_view later) {
  Machine machine = machine_with(later);
  tain::Patch patch = overrides(machine_with(prefab), machine_with(instance)).value();
  tain::detail::anchor_edits(machine_with(prefab), raw(patch).edits);
  const tain::Registry registry = registry_of_parts();
  EXPECT_TRUE(succeeds(tain::detail::apply_with(machine, patch, &registry, {.lenient = true})));
  return parts_of(machine);
}

TEST(TypeStep, NamesAnElementInEveryPath) {
  Machine machine = machine_with("M1 L2 L3");
  EXPECT_EQ(tain::get<int>(machine, "parts[patches::Light].power").value_or(0), 2);
  ASSERT_TRUE(succeeds(tain::set(machine, "parts[Light:2].power", 4)));
  EXPECT_EQ(parts_of(machine), "M1 L2 L4");
  EXPECT_TRUE(
      fails(tain::get_text(machine, "parts[Light:3]"), ErrorCode::not_found, "it has 2 of that type"));
  EXPECT_TRUE(fails(tain::get_text(machine, "parts[ight]"), ErrorCode::not_found, "it has 0 of that type"));
  EXPECT_TRUE(fails(tain::get_text(machine, "parts[patches::Lamp]"), ErrorCode::not_found));

  machine.parts.push_back(tain::make_unique<spare::Motor>());
  EXPECT_TRUE(fails(tain::get_text(machine, "parts[Motor]"), ErrorCode::ambiguous, "patches::spare::Motor"));
  EXPECT_TRUE(succeeds(tain::get_text(machine, "parts[spare::Motor]")));
}

TEST(LastingDiff, NeverEditsOneComponentIntoAnother) {
  EXPECT_EQ(summary(overrides(machine_with("M1 L1 L2"), machine_with("L2 M1"))),
            "-parts[1] -parts[0] +parts[1]");
  EXPECT_EQ(summary(overrides(machine_with("M1 L1 L2"), machine_with("L1 L5"))), "-parts[0] =parts[1].power");
}

TEST(LastingDiff, PassesOverWhatIsNotSaved) {
  Machine instance = machine_with("L1");
  instance.wear = instance.parts[0]->heat = 1;
  EXPECT_EQ(summary(overrides(machine_with("L1"), instance)), "");
}

TEST(LastingDiff, SetsAFormWhole) {
  Machine instance;
  instance.span = {5, 6};
  EXPECT_EQ(summary(overrides(Machine(), instance)), "=span");
}

TEST(LastingDiff, ReproducesAnyOrderOfComponents) {
  const char* const lists[] = {"", "L1", "M2", "L1 M2", "M3 L1", "L4 L1 M2", "L1 M2 L5", "M2 L1 M6 L7"};
  for (const char* prefab : lists) {
    for (const char* instance : lists) EXPECT_EQ(rebased(prefab, instance, prefab), instance) << prefab;
  }
}

TEST(LastingDiff, AnOverrideStaysOnItsComponent) {
  EXPECT_EQ(rebased("L1", "L5", "M2 L1"), "M2 L5");
  EXPECT_EQ(rebased("M1 L1 L1", "M1 L1 L5", "L2 L2"), "L2 L5");
  EXPECT_EQ(rebased("L1", "", "M2 L3"), "M2");
  EXPECT_EQ(rebased("", "L4", "M2"), "M2 L4");
}

TEST(LenientApply, ClampsAndCallsSettersButNoHook) {
  Machine machine;
  ASSERT_TRUE(succeeds(override_with(machine, setting("fuel", "999"))));
  ASSERT_TRUE(succeeds(override_with(machine, setting("at.x", "1"))));
  EXPECT_EQ(machine.fuel, 100);
  EXPECT_EQ(machine.log, "set_at ");
}

TEST(LenientApply, RewritesThePathToPresentNames) {
  Machine machine = machine_with("L1 L1");
  EXPECT_EQ(text_of(override_with(machine, setting("modules[patches::Lamp:2].strength", "3"))),
            "parts[patches::Light:2].power");
  EXPECT_EQ(text_of(override_with(machine, inserting("modules[patches::Lamp:3]", "{$type=patches::Lamp}"))),
            "parts[patches::Light:3]");
  EXPECT_EQ(text_of(override_with(machine, erasing("modules[patches::Lamp]"))), "parts[patches::Light]");
  EXPECT_EQ(parts_of(machine), "L3 L1");
}

TEST(LenientApply, ATargetThatIsGoneIsAnErrorAndChangesNothing) {
  Machine machine = machine_with("L1");
  machine.numbers = {1};
  const std::string before = text_of(tain::get_text(machine, ""));
  for (const Edit& edit :
       {setting("rust", "1"), setting("wear", "1"), setting("fuel", "full"), setting("stock[tin]", "1"),
        setting("parts[patches::Motor].power", "1"), setting("numbers[1]", "1"), erasing("numbers[0]", "2"),
        erasing("parts[0]", "{$type=patches::Motor}"), inserting("parts[1]", "{$type=patches::Smoke}"),
        setting("at", "{x=1, y=high}")}) {
    EXPECT_FALSE(override_with(machine, edit)) << edit.path;
    EXPECT_EQ(text_of(tain::get_text(machine, "")), before) << edit.path;
  }
}

TEST(LenientApply, IndicesAreHints) {
  Machine machine = machine_with("M1 L2 M3");
  machine.numbers = {7, 1, 2, 3, 7, 4};
  machine.stock = {{"tin", 1}};
  for (const Edit& edit :
       {erasing("numbers[3]", "7"), erasing("numbers[99]", "1"), inserting("numbers[99]", "5"),
        inserting("stock[tin]", "2"), erasing("parts[0]", "{$type=patches::Motor, power=3}"),
        erasing("parts[0]", "{$type=patches::Light, power=9}")})
    ASSERT_TRUE(succeeds(override_with(machine, edit)));
  EXPECT_EQ(machine.numbers, (std::vector{7, 2, 3, 4, 5}));
  EXPECT_EQ(machine.stock, (Stock{{"tin", 2}}));
  EXPECT_EQ(parts_of(machine), "M1");
}

TEST(LastingPath, IsSpelledAsTheDiffSpellsIt) {
  Machine machine = machine_with("L1 M1 L1");
  machine.stock = {{"iron ore", 1}};
  machine.choice = corpus::Vec3();
  EXPECT_EQ(text_of(tain::detail::typed_path(machine, " parts[2] . power")), "parts[patches::Light:2].power");
  EXPECT_EQ(text_of(lasting_path(machine, "parts[Motor]")), "parts[1]");
  EXPECT_EQ(text_of(lasting_path(machine, "stock[iron ore]")), R"(stock["iron ore"])");
  EXPECT_EQ(text_of(lasting_path(machine, "choice.x")), "choice[corpus::Vec3].x");
  EXPECT_EQ(text_of(lasting_path(machine, "span.row")), "span");
  EXPECT_EQ(text_of(lasting_path(machine, "")), "");
  EXPECT_TRUE(fails(lasting_path(machine, "parts[0].heat"), ErrorCode::not_editable, "is not saved"));
}

TEST(LastingPath, ContainsOnlyWholeSteps) {
  using tain::detail::path_contains;
  EXPECT_TRUE(path_contains("", "at") && path_contains("at", "at") && path_contains("at", "at.x"));
  EXPECT_TRUE(path_contains("parts", "parts[0].power"));
  EXPECT_FALSE(path_contains("at", "attack") || path_contains("at.x", "at"));
  EXPECT_FALSE(path_contains("parts[Light]", "parts[Light:2]"));
}

}  // namespace
}  // namespace patches::lasting
