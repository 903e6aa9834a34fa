// The exported JSON Schema. The expected parts are written from the 2020-12 specification.
#include <string>
#include <string_view>

#include "schema/formats.hpp"
#include "schema/game.hpp"
#include "support/corpus.hpp"

namespace json_schema_test {

using Path = std::initializer_list<std::string_view>;

tain::Tree parsed(std::string_view json) {
  tain::Tree tree;
  EXPECT_EQ(formats::problem(tain::json::load(tree, json)), "") << json;
  return tree;
}

tain::Tree exported(const tain::Type& type) {
  const tain::Result<std::string> text = tain::schema::json_schema(type, game::registry());
  EXPECT_EQ(formats::problem(text), "");
  return parsed(text.value_or("{}"));
}

std::string compact(const tain::Tree& tree) {
  return tain::json::save(tree, {.pretty = false}).value_or("?");
}

std::string part(const tain::Tree& tree, Path path) {
  const tain::Tree* at = &tree;
  for (const std::string_view key : path) {
    if ((at = at->find(key)) == nullptr) return "missing";
  }
  return compact(*at);
}

class JsonSchema : public testing::Test {
 protected:
  [[nodiscard]] std::string field(std::string_view name, std::string_view type = "game::Player") const {
    return part(schema, {"$defs", type, "properties", name});
  }
  tain::Tree schema = exported(tain::type_of<game::Player>());
};

TEST_F(JsonSchema, TheRootRefersToAClosedObjectOfTheSavedFields) {
  EXPECT_EQ(part(schema, {"$schema"}), R"("https://json-schema.org/draft/2020-12/schema")");
  EXPECT_EQ(part(schema, {"$ref"}), R"("#/$defs/game::Player")");
  EXPECT_EQ(part(schema, {"$defs", "game::Player", "additionalProperties"}), "false");
  EXPECT_EQ(part(schema, {"$defs", "game::Player", "description"}), R"("Who you are")");
  EXPECT_EQ(field("gizmo"), "missing");
  EXPECT_EQ(field("$schema"), R"({"type":"string"})");
}

TEST_F(JsonSchema, AFieldHasItsBoundsTooltipAndDefault) {
  EXPECT_EQ(field("health"),
            R"({"type":"integer","minimum":0,"maximum":100,"description":"Hit points","default":100})");
  EXPECT_EQ(field("power", "game::Light"), R"({"type":"number","minimum":0,"maximum":0.1,"default":0.1})");
  EXPECT_EQ(field("top speed"),
            R"({"type":["number","string"],"pattern":"^(NaN|-?Infinity)$","default":4.5})");
  EXPECT_EQ(field("tag"), R"({"type":"string","maxLength":7,"default":""})");
  EXPECT_EQ(field("mods"), R"({"default":null})");
}

TEST_F(JsonSchema, FormerAndRetiredNamesAreAllowedButDeprecated) {
  EXPECT_EQ(field("hp"),
            R"({"type":"integer","minimum":0,"maximum":100,"deprecated":true,"description":"Now health"})");
  EXPECT_EQ(field("mana"), R"({"deprecated":true,"description":"Retired"})");
}

TEST_F(JsonSchema, AVersionedClassMustStateItsVersion) {
  EXPECT_EQ(field("$version"), R"({"const":2})");
  EXPECT_EQ(part(schema, {"$defs", "game::Player", "required"}), R"(["$version"])");
}

TEST_F(JsonSchema, AnEnumListsItsNames) {
  EXPECT_EQ(field("job"), R"({"$ref":"#/$defs/game::Job","default":"wizard"})");
  EXPECT_EQ(part(schema, {"$defs", "game::Job", "anyOf"}),
            R"([{"const":"fighter","description":"Hits \"things\""},{"const":"wizard"},)"
            R"({"const":"mage","deprecated":true,"description":"Now wizard"},)"
            R"({"const":"bard","deprecated":true,"description":"Retired"},)"
            R"({"type":"string","pattern":"^-?[0-9]+$"},{"type":"integer"}])");
  EXPECT_THAT(part(schema, {"$defs", "game::Layers"}),
              testing::HasSubstr(R"(^((-?[0-9]+|ground|air)( *\\| *(-?[0-9]+|ground|air))*)?$)"));
}

TEST_F(JsonSchema, ContainersDescribeWhatTheyHold) {
  EXPECT_EQ(field("keys"), R"({"type":"array","items":{"type":"integer","minimum":0,"maximum":255},)"
                           R"("minItems":2,"maxItems":2,"default":[1,2]})");
  EXPECT_THAT(field("seen"), testing::HasSubstr(R"("uniqueItems":true)"));
  EXPECT_THAT(field("home"),
              testing::HasSubstr(R"("items":false,"prefixItems":[{"type":["number","string"],)"));
  EXPECT_EQ(field("scores"),
            R"({"type":"object","additionalProperties":{"anyOf":[{"type":"null"},{"type":"integer",)"
            R"("minimum":-9223372036854775808,"maximum":9223372036854775807}]},)"
            R"("propertyNames":{"$ref":"#/$defs/game::Job"},"default":{}})");
  EXPECT_THAT(field("hand"),
              testing::AllOf(testing::HasSubstr(R"("game::Item":{"$ref":"#/$defs/game::Item"})"),
                             testing::HasSubstr(R"("minProperties":1,"maxProperties":1)")));
}

TEST_F(JsonSchema, ATypeMayContainItself) {
  EXPECT_EQ(field("contents", "game::Item"),
            R"({"type":"array","items":{"$ref":"#/$defs/game::Item"},"default":[]})");
}

TEST_F(JsonSchema, APolymorphicMemberOffersTheRegisteredTypesThatCanBeMade) {
  EXPECT_EQ(part(schema, {"$defs", "game::Player", "properties", "parts", "items", "anyOf"}),
            R"([{"type":"null"},{"$ref":"#/$defs/game::Light","type":"object","required":["$type"]}])");
  EXPECT_EQ(field("$type", "game::Light"), R"({"enum":["game::Light","Lamp"]})");
  EXPECT_EQ(field("enabled", "game::Light"), R"({"type":"boolean","default":true})");
}

struct Odd {
  int value = 0;
};
TAIN_DESCRIBE((Odd, tain::named("a/b<c d>~")), value)

TEST(JsonSchemaNames, AreEscapedInReferences) {
  EXPECT_EQ(part(exported(tain::type_of<Odd>()), {"$ref"}), R"("#/$defs/a~1b%3Cc%20d%3E~0")");
}

TEST(JsonSchemaDefaults, AreWhatTheJsonFormatWritesForEveryKindOfType) {
  const tain::Tree schema = exported(tain::type_of<corpus::Everything>());
  const tain::Tree saved = parsed(tain::json::save(corpus::Everything{}).value_or(""));
  ASSERT_EQ(saved.items().size(), 10U);
  for (const tain::Tree& item : saved.items())
    EXPECT_EQ(part(schema, {"$defs", "corpus::Everything", "properties", item.key(), "default"}),
              compact(item));
}

TEST(JsonSchemaKey, AFileThatNamesItsSchemaLoadsClean) {
  game::Item item;
  EXPECT_EQ(formats::notes(tain::json::load(item, R"({"$schema": "item.json", "name": "gem"})")),
            formats::Lines{});
  EXPECT_EQ(item.name, "gem");
}

}  // namespace json_schema_test
