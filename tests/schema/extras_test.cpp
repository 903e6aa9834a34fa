// `as_extras` in the three formats and the lock, and a glTF file through partly declared structs.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tain/schema.hpp>

#include "schema/foreign_types.hpp"
#include "schema/formats.hpp"
#include "schema/scratch_folder.hpp"

namespace schema_extras_test {

using namespace foreign_types;
using formats::fails;
using formats::Lines;
using formats::notes;
using formats::problem;
using tain::ErrorCode;

std::string compact(tain::View object, bool omit_defaults = false) {
  const tain::Result<std::string> json =
      tain::json::save(object, {.omit_defaults = omit_defaults, .pretty = false});
  return json ? *json : json.error().message();
}

constexpr std::string_view awkward =
    R"({"itemId":7,"big":123456789012345678901234567890,"fine":0.1000000000000000055511151231257827,"far":1e999,)"
    R"("$schema":"item.json","$id":"4","$type":"Game.Item","extras":{"a":[null,{}]},"Owner":"Ravi","":"#","0":[],)"
    R"("two words":"null","owner":"Asha"})";

TEST(Extras, UnknownKeysComeBackExactlyInTheirMembersPlace) {
  Item item;
  ASSERT_EQ(notes(tain::json::load(item, awkward)), Lines{});
  EXPECT_EQ(item.owner, "Asha");
  EXPECT_EQ(item.extras.items().size(), 11U);
  EXPECT_EQ(compact(item), awkward);
  EXPECT_EQ(compact(tain::clone(item).value()), awkward);
  for (const formats::Format& format : formats::all) {
    for (const bool omit_defaults : {false, true}) {
      Item again;
      EXPECT_EQ(notes(format.load(again, format.save(item, {.omit_defaults = omit_defaults}).value(), {})),
                Lines{})
          << format.name;
      EXPECT_EQ(compact(again), awkward) << format.name;
    }
  }
}

TEST(Extras, ALoadReplacesThemUnlessItKeepsWhatIsMissing) {
  Item item;
  ASSERT_TRUE(tain::json::load(item, R"({"a": 1, "b": 2})"));
  ASSERT_TRUE(tain::json::load(item, R"({"b": 3, "c": 4})", {.keep_missing = true}));
  EXPECT_EQ(compact(item), R"({"a":1,"b":3,"c":4})");
  EXPECT_FALSE(tain::json::load(item, R"({"d": 5, "itemId": "x"})"));
  EXPECT_EQ(compact(item), R"({"a":1,"b":3,"c":4})");
  for (const formats::Format& format : formats::all) {
    item.extras.set("old", true);
    EXPECT_EQ(notes(format.load(item, format.save(Item{}, {}).value(), {})), Lines{}) << format.name;
    EXPECT_EQ(item.extras.kind(), tain::TreeKind::null) << format.name;
  }
}

struct Coin {
  TAIN_CLASS(Coin, saved)
  TAIN_MEMBER(worth) int worth = 0;
};

struct Purse {
  TAIN_CLASS(Purse, saved, named("Purse"))
  TAIN_MEMBER(top) std::shared_ptr<Coin> top;
  TAIN_MEMBER(lucky) std::shared_ptr<Coin> lucky;
  TAIN_MEMBER(seen, as_link) Coin* seen = nullptr;
  TAIN_MEMBER(rest, as_extras) tain::Tree rest;
};

struct BarePurse {
  TAIN_CLASS(BarePurse, saved, named("Purse"))
  TAIN_MEMBER(rest, as_extras) tain::Tree rest;
};

TEST(Extras, CopiesOfThemGetIdsOfTheirOwn) {
  std::vector<BarePurse> bare(1);
  ASSERT_TRUE(tain::json::load(bare[0], R"({"lucky": {"$shared": "@1"}, "seen": {"$link": "@1"},
                                            "top": {"$id": "@1", "$target": "@1", "worth": 5}})"));
  bare.push_back(*tain::clone(bare[0]).value().get_if<BarePurse>());
  // Ids that an earlier save has given may come again too.
  ASSERT_TRUE(tain::json::load(bare, compact(bare)));
  bare.insert(bare.begin(), BarePurse(bare[0]));
  for (const formats::Format& format : formats::all) {
    std::vector<Purse> purses;
    ASSERT_EQ(notes(format.load(purses, format.save(bare, {}).value(), {})), Lines{}) << format.name;
    ASSERT_EQ(purses.size(), 3U);
    for (const Purse& purse : purses) {
      EXPECT_TRUE(purse.top == purse.lucky && purse.top.use_count() == 2 && purse.top->worth == 5 &&
                  purse.seen == purse.top.get())
          << format.name;
    }
  }
}

TEST(Extras, ASaveDoesNotGuessWhichCopyAnEarlyIdMeans) {
  std::vector<BarePurse> bare;
  ASSERT_TRUE(tain::json::load(bare, R"([{"top": {"$shared": "@1"}}, {"top": {"$id": "@1", "worth": 5}}])"));
  EXPECT_TRUE(tain::json::save(bare));
  bare.push_back(BarePurse(bare[1]));
  EXPECT_TRUE(compact(bare).contains("other extras define too")) << compact(bare);
}

TEST(Extras, FormerAndRetiredNamesAreNotExtras) {
  Item item;
  EXPECT_EQ(notes(tain::json::load(item, R"({"item_id": 2, "weight": 9})")),
            (Lines{"renamed itemId", "dropped weight"}));
  EXPECT_EQ(compact(item), R"({"itemId":2})");
  EXPECT_TRUE(fails(tain::json::load(item, R"({"a": 1, "b": 2, "a": 3})"), ErrorCode::ambiguous,
                    {"Item.a: it is given twice", "column 23"}));
}

TEST(Extras, ASaveRefusesAKeyThatWouldNotLoadAsOne) {
  for (const formats::Format& format : formats::all) {
    for (const char* const key : {"owner", "item_id", "weight", "$version", "$shared", "$extras"}) {
      Chest chest;
      chest.items.emplace_back().extras.set(key, 1);
      EXPECT_TRUE(fails(format.save(chest, {}), ErrorCode::clash, {"Chest.items[0].extras: its key", key}))
          << format.name;
    }
    Item item;
    item.extras = 4;
    EXPECT_TRUE(fails(format.save(item, {}), ErrorCode::wrong_type, {"must hold an object"})) << format.name;
    ASSERT_TRUE(tain::json::load(item.extras, R"({"a": 1, "a": 2})"));
    EXPECT_TRUE(fails(format.save(item, {}), ErrorCode::ambiguous, {R"("a" twice)"})) << format.name;
  }
}

TEST(Extras, TheyCountAgainstTheLimits) {
  Item item;
  item.extras.set("text", std::string(5000, 'x'));
  item.extras.set("deep", tain::Tree::list());
  for (const formats::Format& format : formats::all) {
    Item again;
    const std::string bytes = format.save(item, {}).value();
    EXPECT_TRUE(fails(format.load(again, bytes, {.max_memory = 4000}), ErrorCode::limit, {})) << format.name;
    EXPECT_TRUE(fails(format.save(item, {.max_memory = 4000}), ErrorCode::limit, {})) << format.name;
  }
  EXPECT_TRUE(tain::json::save(item, {.max_depth = 2}));
  EXPECT_TRUE(fails(tain::json::save(item, {.max_depth = 1}), ErrorCode::limit, {}));
  // Each element's are charged, though the trees that they are read through are freed.
  std::vector<Item> items(20, item);
  const std::string list = compact(items);
  EXPECT_TRUE(fails(tain::json::load(items, list, {.max_memory = 50'000}), ErrorCode::limit, {}));
}

TEST(Extras, KeysStayAbsentOrPresentUntilTheirValuesChange) {
  for (const std::string_view json : {"{}", R"({"itemId":0,"owner":null,"tags":[]})"}) {
    Item item;
    ASSERT_TRUE(tain::json::load(item, json));
    EXPECT_EQ(compact(item), json);
    EXPECT_EQ(compact(item, true), json);
    EXPECT_TRUE(tain::equal(item, Item{}));
    item.extras.set("x", 1);
    item.extras.erase("x");
    EXPECT_EQ(compact(tain::clone(item).value()), json);
  }
  Item item;
  EXPECT_EQ(compact(item), R"({"itemId":0})");
  EXPECT_EQ(compact(item, true), "{}");
  ASSERT_TRUE(tain::json::load(item, R"({"owner": "Asha", "tags": ["a"]})"));
  item.item_id = 3;
  item.owner.reset();
  item.tags.clear();
  EXPECT_EQ(compact(item), R"({"itemId":3})");
}

TEST(Extras, AnAbsentKeyIsWrittenOnceItDiffersFromTheDefaultOfItsPlace) {
  Chest chest;
  ASSERT_TRUE(tain::json::load(chest, R"({"lid": {"x": 1}})"));
  EXPECT_EQ(chest.lid.item_id, 5);
  EXPECT_EQ(compact(chest), R"({"lid":{"x":1}})");
  chest.lid.item_id = 0;
  EXPECT_EQ(compact(chest), R"({"lid":{"itemId":0,"x":1}})");
}

TEST(Extras, ATreeIsReadAsAFileIsAndTypedTextAsItIsShown) {
  tain::Tree tree;
  ASSERT_TRUE(tain::json::load(tree, R"({"itemId": 2, "extras": 1})"));
  EXPECT_EQ(compact(tree.as<Item>().value()), R"({"itemId":2,"extras":1})");
  Chest chest;
  EXPECT_EQ(problem(tain::set_text(chest, "lid", "{extras={a=1}}")), "");
  EXPECT_EQ(tain::get_text(chest, "lid"), "{itemId=5, extras={a=1}, owner=null, tags=[]}");
  EXPECT_TRUE(fails(tain::set_text(chest, "lid", "{ownr=x}"), ErrorCode::not_found, {"did you mean"}));
}

class Crate {
 public:
  TAIN_CLASS(Crate, named("Crate"))
  TAIN_MEMBER(count, saved) int count = 0;
  TAIN_MEMBER(rest, getter("rest"), saved, as_extras) tain::Tree rest() const { return rest_; }
  TAIN_MEMBER(set_rest, setter("rest")) void set_rest(tain::Tree rest) { rest_ = std::move(rest); }

 private:
  tain::Tree rest_;
};

TEST(Extras, AGetterAndSetterMayHoldThem) {
  for (const formats::Format& format : formats::all) {
    Crate crate;
    Crate again;
    ASSERT_EQ(notes(tain::json::load(crate, R"({"x": [1], "count": 2})")), Lines{});
    EXPECT_EQ(notes(format.load(again, format.save(crate, {}).value(), {})), Lines{}) << format.name;
    EXPECT_EQ(compact(again), R"({"count":2,"x":[1]})") << format.name;
  }
}

struct LaterItem {
  TAIN_CLASS(LaterItem, named("Item"))
  TAIN_MEMBER(price, saved) int price = 0;
  TAIN_MEMBER(others, saved, as_extras, renamed_from("others")) tain::Tree others = tain::Tree::object();
};

struct NestedItem {
  TAIN_CLASS(NestedItem, named("Item"))
  TAIN_MEMBER(others, saved) tain::Tree others;
};

TEST(Extras, AKeyMovesBetweenThemAndAPropertyAsTheClassChanges) {
  Item item;
  ASSERT_TRUE(tain::json::load(item, R"({"itemId": 1, "price": 30, "owner": "Asha", "tags": ["a"]})"));
  NestedItem nested;
  nested.others.set("colour", "red");
  for (const formats::Format& format : formats::all) {
    LaterItem later;
    EXPECT_EQ(notes(format.load(later, format.save(item, {}).value(), {})), Lines{}) << format.name;
    EXPECT_EQ(compact(later), R"({"price":30,"itemId":1,"owner":"Asha","tags":["a"]})") << format.name;
    EXPECT_EQ(notes(format.load(later, format.save(nested, {}).value(), {})), Lines{}) << format.name;
    EXPECT_EQ(compact(later, true), R"({"colour":"red"})") << format.name;
  }
  LaterItem later;
  ASSERT_TRUE(tain::json::load(later, "{}"));
  EXPECT_TRUE(tain::equal(later, LaterItem{}));
}

TEST(Extras, TheLockBreaksIfAClassLosesThem) {
  tain::Registry nested;
  tain::Registry spread;
  ASSERT_TRUE(nested.add<NestedItem>() && spread.add<LaterItem>());
  EXPECT_EQ(problem(tain::schema::check(spread, tain::schema::write(nested))), "");
  EXPECT_TRUE(fails(tain::schema::check(nested, tain::schema::write(spread)), ErrorCode::clash,
                    {"Item.$extras is gone"}));
}

enum class ComponentType : int { unsigned_short = 5123, real = 5126 };
TAIN_ENUM(ComponentType, unsigned_short, real)
enum class Layout { scalar, vec2, vec3 };
TAIN_ENUM((Layout, spelled(upper_case)), scalar, vec2, vec3)

struct Accessor {
  TAIN_CLASS(Accessor, saved, spelled(camel_case))
  TAIN_MEMBER(buffer_view) std::optional<int> buffer_view;
  TAIN_MEMBER(byte_offset) int byte_offset = 0;
  TAIN_MEMBER(component_type, as_number) ComponentType component_type = ComponentType::real;
  TAIN_MEMBER(normalized) bool normalized = false;
  TAIN_MEMBER(type) Layout type = Layout::scalar;
  TAIN_MEMBER(max) std::vector<double> max;
  TAIN_MEMBER(rest, as_extras) tain::Tree rest;
};

struct Surface {
  TAIN_CLASS(Surface, saved, spelled(camel_case))
  TAIN_MEMBER(base_color_factor) std::vector<double> base_color_factor{1, 1, 1, 1};
  TAIN_MEMBER(metallic_factor) std::optional<double> metallic_factor;
  TAIN_MEMBER(rest, as_extras) tain::Tree rest;
};

struct Material {
  TAIN_CLASS(Material, saved, spelled(camel_case))
  TAIN_MEMBER(name) std::string name;
  TAIN_MEMBER(pbr_metallic_roughness) Surface pbr_metallic_roughness;
  TAIN_MEMBER(extensions) tain::Tree extensions;
  TAIN_MEMBER(extras, as_extras) tain::Tree extras;
};

struct Model {
  TAIN_CLASS(Model, saved)
  TAIN_MEMBER(scene) std::optional<int> scene;
  TAIN_MEMBER(accessors) std::vector<Accessor> accessors;
  TAIN_MEMBER(materials) std::vector<Material> materials;
  TAIN_MEMBER(rest, as_extras) tain::Tree rest;
};

/// The same text for values that are equal as JSON.
std::string canonical(const tain::Tree& tree) {
  if (tree.kind() == tain::TreeKind::number) return compact(tree.as<double>().value());
  if (tree.kind() < tain::TreeKind::list) return compact(tree);
  std::vector<std::string> items;
  for (const tain::Tree& item : tree.items())
    items.push_back(std::string(item.key()) + ":" + canonical(item));
  if (tree.kind() == tain::TreeKind::object) std::ranges::sort(items);
  std::string text = tree.kind() == tain::TreeKind::object ? "{" : "[";
  for (const std::string& item : items) text += item + ",";
  return text + ";";
}

std::string canonical_json(std::string_view json) {
  tain::Tree tree;
  return tain::json::load(tree, json) ? canonical(tree) : std::string(json);
}

TEST(Extras, AGltfFileIsEqualAsJsonAfterALoadAndASave) {
  const std::string original = scratch::contents(TAIN_TEST_DIR "/schema/golden/kite.gltf");
  Model model;
  // 5120 has no enumerator.
  ASSERT_EQ(notes(tain::json::load(model, original)), Lines{"converted accessors[2].componentType"});
  EXPECT_EQ(model.accessors[1].component_type, ComponentType::unsigned_short);
  EXPECT_EQ(model.materials[0].pbr_metallic_roughness.base_color_factor[0], 0.800000011920929);
  EXPECT_EQ(canonical_json(compact(model)), canonical_json(original));
  EXPECT_EQ(canonical_json(compact(model, true)), canonical_json(original));
  Model from_text;
  ASSERT_TRUE(tain::text::load(from_text, tain::text::save(model).value()));
  EXPECT_EQ(compact(from_text), compact(model));
}

}  // namespace schema_extras_test
