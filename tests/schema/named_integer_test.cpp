// An integer that is as_enum: to C++, in files and in the lock.
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tain/markers.hpp>
#include <tain/schema.hpp>
#include <vector>

#include "schema/formats.hpp"
#include "schema/scratch_folder.hpp"

namespace named_integer_test {

using namespace tain::annotations;
using formats::fails;
using formats::problem;
using tain::ErrorCode;

enum class Mode : std::uint64_t { walk, run = 100 };
TAIN_ENUM((Mode, named("Mode")), walk, run)

struct Sprite {
  TAIN_CLASS(Sprite, named("Sprite"))
  enum Flags { none = 0, visible = 1, shadow = 2, selected = INT32_MIN };
  using Steps = std::map<int, std::vector<std::int8_t>>;

  TAIN_MEMBER(flags, as_enum<Flags>) std::uint32_t flags = 0;
  TAIN_MEMBER(mode, as_enum<Mode>) std::optional<std::int16_t> mode;
  TAIN_MEMBER(steps, as_enum<Mode>) Steps steps;
  TAIN_MEMBER(code, as_enum<Mode>, as_number) std::uint8_t code = 0;
  TAIN_MEMBER(toggled, callable) static std::uint32_t toggled(std::uint32_t bits) { return bits ^ 1U; }
};
TAIN_ENUM((Sprite::Flags, named("Flags"), bitmask, partial), visible, shadow, selected)

/// Before the annotations were added.
struct Plain {
  std::uint32_t flags = 0x80000042;
  std::optional<std::int8_t> mode = -5;
  Sprite::Steps steps{{100, {100, 7}}};
  std::uint8_t code = 100;
};
TAIN_DESCRIBE((Plain, named("Sprite")), flags, mode, steps, code)

Sprite sample() { return {0x80000042, -5, {{100, {100, 7}}}, 100}; }

template <class T>
tain::Registry registry_of() {
  tain::Registry registry;
  EXPECT_EQ(problem(registry.add<T>()), "");
  return registry;
}

TEST(NamedInteger, IsAnIntegerToCppAndTakesItsEnumToo) {
  Sprite sprite;
  const tain::Property& flags = *tain::type_of<Sprite>().find_property("flags");
  EXPECT_EQ(flags.type().kind(), tain::Kind::enumeration);
  EXPECT_EQ(flags.type().enumerators()[2].value(), 0x80000000);
  EXPECT_EQ(flags.get_if<std::uint32_t>(sprite), &sprite.flags);
  EXPECT_EQ(flags.get_if<Sprite::Flags>(sprite), nullptr);
  EXPECT_EQ(problem(flags.set(sprite, 64U)), "");
  EXPECT_EQ(tain::get<double>(sprite, "flags"), 64.0);
  EXPECT_EQ(problem(tain::set(sprite, "flags", Sprite::selected)), "");
  EXPECT_EQ(sprite.flags, 0x80000000);
  EXPECT_EQ(tain::get<Sprite::Flags>(sprite, "flags"), Sprite::selected);
  const tain::View member[] = {{flags.type(), &sprite.flags}};
  const auto result = tain::call_views(sprite, "toggled", member);
  ASSERT_EQ(problem(result), "");
  EXPECT_EQ(tain::get<std::uint32_t>(*result, ""), 0x80000001);

  EXPECT_EQ(problem(tain::set(sprite, "mode", Mode::run)), "");
  EXPECT_EQ(sprite.mode, 100);
  EXPECT_EQ(problem(tain::set(sprite, "mode", -3)), "");
  EXPECT_EQ(problem(tain::set(sprite, "steps", Sprite::Steps{{1, {9}}})), "");
  EXPECT_TRUE(fails(tain::get<Mode>(sprite, "mode"), ErrorCode::out_of_range, {"-3"}));
  EXPECT_TRUE(fails(tain::set(sprite, "code", Mode{300}), ErrorCode::out_of_range, {"300"}));
  EXPECT_TRUE(fails(tain::set(sprite, "flags", Mode::run), ErrorCode::wrong_type, {"Mode"}));
  EXPECT_TRUE(fails(tain::set_text(sprite, "flags", "shadwo"), ErrorCode::not_found, {"\"shadow\"?"}));
}

TEST(NamedInteger, IsSavedByItsNamesAndWhatHasNoneByNumber) {
  const std::string golden = scratch::contents(TAIN_TEST_DIR "/schema/golden/named-integers.json");
  EXPECT_EQ(tain::json::save(sample()).value_or(""), golden);
  const std::string schema = tain::schema::json_schema(tain::type_of<Sprite>()).value_or("");
  EXPECT_TRUE(schema.contains(R"("const": "shadow")")) << schema;
}

TEST(NamedInteger, LoadsItsOwnFilesAndThoseOfThePlainIntegerWithoutANote) {
  const Sprite named = sample();
  const Plain plain;
  for (const formats::Format& format : formats::all) {
    for (const tain::View saved_from : {tain::View(named), tain::View(plain)}) {
      Sprite loaded;
      EXPECT_EQ(formats::notes(format.load(loaded, format.save(saved_from, {}).value_or(""), {})),
                formats::Lines{})
          << format.name;
      EXPECT_TRUE(tain::equal(loaded, named)) << format.name;
    }
  }
}

TEST(NamedInteger, TheLockTakesTheAnnotationAndThenGuardsTheNumbersInOldSaves) {
  const scratch::Folder folder;
  ASSERT_EQ(problem(tain::schema::update_file(registry_of<Plain>(), folder / "lock")), "");
  EXPECT_EQ(tain::schema::update_file(registry_of<Sprite>(), folder / "lock"), true);
  EXPECT_EQ(scratch::contents(folder / "lock"),
            scratch::contents(TAIN_TEST_DIR "/schema/golden/named-integers.lock"));
  EXPECT_EQ(tain::schema::update_file(registry_of<Sprite>(), folder / "lock"), false);
  EXPECT_TRUE(fails(tain::schema::update_file(registry_of<Plain>(), folder / "lock"), ErrorCode::clash,
                    {"Sprite.flags was as_enum<Flags,u32> and is now u32"}));
}

struct Typed {
  Mode mode{};
};
TAIN_DESCRIBE((Typed, named("Sprite")), mode)

TEST(NamedInteger, TheLockMindsItsWidth) {
  const auto check = [](const tain::Registry& registry, const char* type) {
    return tain::schema::check(registry, std::string("format 2\nclass Sprite\nfield Sprite.mode ") + type)
        .has_value();
  };
  const tain::Registry named = registry_of<Sprite>();
  for (const char* type : {"as_enum<Mode,u8>", "i16", "Mode"}) EXPECT_TRUE(check(named, type)) << type;
  for (const char* type : {"as_enum<Mode,u16>", "as_enum<Flags,i16>", "i32", "f32"})
    EXPECT_FALSE(check(named, type)) << type;
  EXPECT_TRUE(check(registry_of<Typed>(), "as_enum<Mode,u32>"));
  EXPECT_FALSE(check(registry_of<Typed>(), "as_enum<Mode,i8>"));
}

struct Frozen {};
TAIN_DESCRIBE((Frozen, named("Frozen")))

struct Ice : Frozen {
  int depth = 0;
};
TAIN_DESCRIBE((Ice, named("Ice"), bases<Frozen>), depth)

TEST(TagInTheLock, IsListedIfItWasAddedItselfAndMustThenBeRetired) {
  tain::Registry registry = registry_of<Ice>();
  const std::string without = tain::schema::write(registry);
  EXPECT_FALSE(without.contains("Frozen")) << without;
  ASSERT_EQ(problem(registry.add<Frozen>()), "");
  const std::string with = tain::schema::write(registry);
  EXPECT_TRUE(with.ends_with("\nclass Frozen\n\nclass Ice\nfield Ice.depth i32\n")) << with;
  EXPECT_EQ(problem(tain::schema::check(registry, with)), "");
  EXPECT_TRUE(fails(tain::schema::check(registry, with + "class Burning\n"), ErrorCode::clash,
                    {"Burning is not in the registry"}));
}

}  // namespace named_integer_test
