// What a reload makes of extras and of names that are `spelled`. Two types stand for the two builds.
#include <gtest/gtest.h>

#include <string>

#include <tain/json.hpp>
#include <tain/module.hpp>

#include <tain/detail/module/value_migration.hpp>

namespace module_extras_test {

using namespace tain::annotations;

struct Item {
  TAIN_CLASS(Item)
  TAIN_MEMBER(item_id, saved) int item_id = 0;
  TAIN_MEMBER(is_shown, editable) bool is_shown = false;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};

struct PricedItem {
  TAIN_CLASS(PricedItem, spelled(camel_case))
  TAIN_MEMBER(item_id, saved) int item_id = 0;
  TAIN_MEMBER(unit_price, saved) int unit_price = 0;
  TAIN_MEMBER(others, saved, as_extras) tain::Tree others;
};

struct MigratedItem {
  TAIN_CLASS(MigratedItem, versioned(1))
  TAIN_MEMBER(item_id, saved) int item_id = 0;
  TAIN_MEMBER(is_shown, editable) bool is_shown = false;
  TAIN_MEMBER(cents, saved) int cents = 0;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
  TAIN_MEMBER(to_cents, migrates_from(0)) static void to_cents(tain::Tree& tree) {
    tree.set("cents", tree.find("unitPrice")->as<int>().value() * 100);
    tree.erase("unitPrice");
  }
};

std::string reloaded(tain::View now) {
  Item old;
  if (!tain::json::load(old, R"({"item_id": 4, "unitPrice": 30, "colour": "red"})")) return "not loaded";
  const tain::Registry registry;
  tain::detail::ReplacementMap replacements({0, UINTPTR_MAX}, registry, false);
  tain::detail::ReloadLog log;
  tain::detail::ValueMigration values(replacements, log);
  if (!values.move(values.plan(tain::type_of<Item>(), now.type()), &old, tain::detail::address_in(now),
                   tain::detail::Trail("Item")))
    return values.load().take_error().message();
  const tain::Result<std::string> json = tain::json::save(now, {.pretty = false});
  return json ? *json : json.error().message();
}

TEST(ReloadedExtras, ANewPropertyOrAMigrationTakesItsKeyOutOfThem) {
  PricedItem priced;
  EXPECT_EQ(reloaded(priced), R"({"itemId":4,"unitPrice":30,"colour":"red"})");
  EXPECT_EQ(priced.unit_price, 30);
  MigratedItem migrated;
  EXPECT_EQ(reloaded(migrated), R"({"$version":1,"item_id":4,"cents":3000,"colour":"red"})");
}

}  // namespace module_extras_test
