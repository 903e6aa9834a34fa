// Integers with names, unions and types that cannot be moved, in every layer.

#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <tain/check.hpp>
#include <tain/json.hpp>
#include <tain/markers.hpp>
#include <tain/module.hpp>
#include <tain/schema.hpp>
#include <variant>
#include <vector>

#include <tain/detail/module/value_migration.hpp>

#include "check/rig.hpp"
#include "schema/scratch_folder.hpp"
#include "support/textures.hpp"

namespace check_members_test {

/// Neither copied nor moved. With `Refuses`, its adapter can fail, and so needs `assign`.
template <bool Refuses>
struct Guarded {
  Guarded() = default;
  explicit Guarded(std::string value) : text(std::move(value)) {}
  std::mutex lock;
  std::string text;
};

struct Pinned {
  std::atomic<textures::Texture*> texture;
};

}  // namespace check_members_test

template <>
struct tain::Adapter<check_members_test::Pinned> {
  using Pinned = check_members_test::Pinned;
  using Form = std::string;
  using Context = textures::Textures;
  static Form to_form(const Pinned& pinned) { return pinned.texture ? pinned.texture.load()->path : ""; }
  static Pinned from_form(const Form& path, Context& all) { return {all[path]}; }
  static void assign(Pinned& to, const Pinned& from) { to.texture = from.texture.load(); }
};

template <>
struct tain::Adapter<check_members_test::Guarded<false>> {
  using Guarded = check_members_test::Guarded<false>;
  using Form = std::string;
  static Form to_form(const Guarded& guarded) { return guarded.text; }
  static Guarded from_form(Form text) { return Guarded(std::move(text)); }
};

template <>
struct tain::Adapter<check_members_test::Guarded<true>> {
  using Guarded = check_members_test::Guarded<true>;
  using Form = std::string;
  static Form to_form(const Guarded& guarded) { return guarded.text; }
  static Result<Guarded> from_form(Form text) {
    if (text == "forbidden") return std::unexpected(Error(ErrorCode::out_of_range, "not that"));
    return Result<Guarded>(std::in_place, std::move(text));
  }
  static void assign(Guarded& to, const Guarded& from) { to.text = from.text; }
};

namespace check_members_test {
enum class Ticket : std::int16_t {};
}  // namespace check_members_test

template <>
struct tain::Adapter<std::atomic<check_members_test::Ticket>> {
  using Ticket = check_members_test::Ticket;
  using Form = std::int16_t;
  static Form to_form(const std::atomic<Ticket>& ticket) {
    return static_cast<Form>(~std::to_underlying(ticket.load()));
  }
  static std::atomic<Ticket> from_form(Form form) { return {Ticket{static_cast<Form>(~form)}}; }
};

namespace check_members_test {

using namespace tain::annotations;
using outcome::fails;
using outcome::succeeds;
using outcome::text_of;

enum class Render : std::uint8_t { visible = 1, shadow = 2, lit = 4 };
TAIN_ENUM((Render, bitmask), visible, shadow, lit)
enum class Slot : std::int64_t { none = -1, head, hand };
TAIN_ENUM(Slot, none, head, hand)

union Colour {
  TAIN_CLASS(Colour)
  TAIN_MEMBER(rgba) std::uint32_t rgba;
  std::uint8_t channels[4];
};

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
struct Matrix {
  union {
    struct {
      float m11, m12, m21, m22;
    };
    float m[2][2];
  };
};
#pragma GCC diagnostic pop
TAIN_DESCRIBE(Matrix, m11, m12, m21, m22)

struct Job {
  TAIN_CLASS(Job)
  TAIN_MEMBER(done, editable, saved, replicated) std::atomic<int> done = 0;
};

struct Mesh : tain::Object {
  TAIN_CLASS(Mesh, tain::bases<tain::Object>, editable, saved, replicated)
  using Worn = std::map<std::int8_t, std::string>;
  using Progress = std::variant<std::string, std::atomic<int>, Job>;
  using Counters = std::array<std::atomic<int>, 2>;

  TAIN_MEMBER(flags, as_enum<Render>) std::uint32_t flags = 1;
  TAIN_MEMBER(mask) std::uint32_t mask = 0;
  TAIN_MEMBER(real) Render real = Render::lit;
  TAIN_MEMBER(wide, as_enum<Render>, as_number) std::int64_t wide = 0;
  TAIN_MEMBER(few, as_enum<Render>) std::uint16_t few : 4 = 0;
  TAIN_MEMBER(layers, as_enum<Render>) std::vector<std::uint32_t> layers;
  TAIN_MEMBER(plain) std::vector<std::uint32_t> plain;
  TAIN_MEMBER(slot, as_enum<Slot>) std::optional<std::int16_t> slot;
  TAIN_MEMBER(slots, as_enum<Slot>) std::set<int> slots;
  TAIN_MEMBER(worn, as_enum<Slot>) Worn worn;
  TAIN_MEMBER(pass, getter("pass"), as_enum<Slot>) [[nodiscard]] int pass() const { return stored_pass; }
  TAIN_MEMBER(set_pass, setter("pass")) void set_pass(int value) { stored_pass = value; }
  TAIN_MEMBER(stored_pass, transient, read_only) int stored_pass = 0;

  TAIN_MEMBER(tint) Colour tint{};
  TAIN_MEMBER(world) Matrix world{};

  TAIN_MEMBER(users, bounded(0, 99)) std::atomic<int> users = 0;
  TAIN_MEMBER(state, as_enum<Render>) std::atomic<std::uint32_t> state = 0;
  TAIN_MEMBER(ready) std::atomic<bool> ready[2]{};
  TAIN_MEMBER(counters) Counters counters{};
  TAIN_MEMBER(loads) std::vector<std::atomic<float>> loads;
  TAIN_MEMBER(limit) std::optional<std::atomic<int>> limit;
  TAIN_MEMBER(jobs) std::vector<std::optional<Job>> jobs;
  TAIN_MEMBER(progress) Progress progress;
  TAIN_MEMBER(ticket) std::atomic<Ticket> ticket{};
  TAIN_MEMBER(title) Guarded<false> title;
  TAIN_MEMBER(note) Guarded<true> note;
};

class Members : public testing::Test {
 protected:
  Members() { EXPECT_TRUE(succeeds(registry.add<Mesh>())); }

  tain::Registry registry;
  tain::Heap heap;
  tain::Root<Mesh> mesh{heap.create<Mesh>()};
};

TEST_F(Members, GoThroughEveryLayerThatIsChecked) {
  const tain::CheckReport report = tain::check_registry(registry, {.rounds = 8});
  EXPECT_TRUE(report.clean() && report.passed_over().empty()) << report.to_string();
}

TEST_F(Members, AreEditedInTheConsoleAndUndone) {
  mesh->flags = 1 | 64;
  tain::History history(heap, registry);
  const auto find = [&](std::string_view name) { return name == "mesh" ? tain::View(*mesh) : tain::View(); };
  tain::Console console(registry, {find, [] { return std::vector<std::string>{"mesh"}; }}, &history);
  EXPECT_TRUE(text_of(console.run("get mesh.flags")).contains("visible|64"));
  for (const char* line : {"set mesh.flags shadow|128", "set mesh.users 7", "set mesh.world.m21 2.5",
                           "set mesh.tint.rgba 4294967295"})
    EXPECT_TRUE(succeeds(console.run(line))) << line;
  EXPECT_EQ(mesh->flags, 130U);
  EXPECT_EQ(mesh->users, 7);
  EXPECT_EQ(mesh->world.m21, 2.5F);
  EXPECT_EQ(mesh->tint.rgba, UINT32_MAX);
  for (int step = 0; step < 4; ++step) EXPECT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(mesh->flags, 65U);
  EXPECT_EQ(mesh->users, 0);
}

TEST_F(Members, HaveTheirNamesInScripts) {
  mesh->flags = 2 | 64;
  check_rig::Script script(heap, registry);
  script.give("mesh", mesh);
  EXPECT_EQ(script.run("return mesh.flags"), "shadow|64");
  EXPECT_EQ(script.run("mesh.flags = mesh.flags .. '|lit'; mesh.few = 9; mesh.users = mesh.users + 3"), "");
  EXPECT_EQ(mesh->flags, 70U);
  EXPECT_EQ(static_cast<int>(mesh->few), 9);
  EXPECT_EQ(mesh->users, 3);
}

TEST_F(Members, ThatCannotBeMovedAreSetWhereTheyAreOrNotAtAll) {
  EXPECT_TRUE(succeeds(tain::set(*mesh, "users", 5)));
  EXPECT_EQ(tain::get<int>(*mesh, "users"), 5);
  EXPECT_TRUE(fails(tain::set(*mesh, "users", 100), tain::ErrorCode::out_of_range));
  EXPECT_TRUE(fails(tain::text::load(*mesh, "users=6\ntitle=new\nnote=forbidden\n"),
                    tain::ErrorCode::out_of_range, "Mesh.note"));
  EXPECT_EQ(mesh->users, 5);
  EXPECT_EQ(mesh->title.text, "");
  ASSERT_TRUE(
      succeeds(tain::text::load(*mesh, "title=a title that is too long to be short\nnote=b\nticket=-8\n")));
  EXPECT_EQ(mesh->title.text, "a title that is too long to be short");
  EXPECT_EQ(mesh->note.text, "b");
  EXPECT_EQ(mesh->ticket.load(), Ticket{7});
}

TEST_F(Members, ThatCannotBeMovedMayLieInAnOptionalOrVariant) {
  ASSERT_TRUE(succeeds(tain::json::load(*mesh, R"({"limit": 4, "jobs": [null, {"done": 2}]})")));
  ASSERT_TRUE(mesh->limit && mesh->jobs.size() == 2 && mesh->jobs[1]);
  mesh->progress.emplace<1>(7);
  const tain::Value copy = tain::clone(*mesh).value();
  EXPECT_EQ(text_of(tain::get_text(copy, "jobs")), "[null, {done=2}]");
  EXPECT_EQ(text_of(tain::get_text(copy, "limit")), "4");
  EXPECT_EQ(std::get<1>(copy.get_if<Mesh>()->progress), 7);
}

TEST_F(Members, AreLockedAsWhatTheyAreSavedAs) {
  const std::string lock = tain::schema::write(registry);
  for (const char* line : {"Mesh.users i32\n", "Colour.rgba u32\n", "Matrix.m21 f32\n"})
    EXPECT_TRUE(lock.contains(line)) << line << lock;
  EXPECT_TRUE(succeeds(tain::schema::check(registry, lock)));
  EXPECT_FALSE(tain::schema::check(registry, lock + "field check_members_test::Colour.channels u8\n"));
}

TEST_F(Members, AreOverriddenInAnInstanceAndOtherwiseFollowItsPrefab) {
  const scratch::Folder folder;
  const tain::PrefabStore store = tain::json::prefab_folder(folder / "");
  tain::Prefabs prefabs(heap, registry, store);
  ASSERT_TRUE(succeeds(store.save("crate", mesh)));
  const auto made = prefabs.instantiate<Mesh>("crate");
  ASSERT_TRUE(succeeds(made));
  const tain::Root<Mesh> instance{*made};
  instance->flags = 4 | 64;
  instance->users = 2;
  instance->world.m12 = 3;

  mesh->flags = mesh->state = 2 | 128;
  mesh->users = 9;
  mesh->world.m12 = mesh->world.m22 = 5;
  ASSERT_TRUE(succeeds(store.save("crate", mesh)));
  ASSERT_TRUE(succeeds(prefabs.reload()));
  EXPECT_EQ(instance->flags, 68U);
  EXPECT_EQ(instance->state, 130U);
  EXPECT_EQ(instance->users, 2);
  EXPECT_EQ(text_of(tain::get_text(*instance, "world")), "{m11=0, m12=3, m21=0, m22=5}");
}

struct Streamed {
  std::atomic<textures::Texture*> texture;
  Pinned pinned;
};
TAIN_DESCRIBE(Streamed, texture, pinned)

TEST_F(Members, ThatCannotBeMovedMayNeedAContext) {
  textures::Textures all;
  Streamed streamed{};
  const char* const input = "texture=a.png\npinned=b.png\n";
  EXPECT_FALSE(tain::text::load(streamed, input));
  ASSERT_TRUE(succeeds(tain::text::load(streamed, input, {.context = &all})));
  const auto copy = tain::clone(streamed, &all);
  ASSERT_TRUE(succeeds(copy));
  EXPECT_EQ(copy->get_if<Streamed>()->texture.load(), all["a.png"]);
  EXPECT_EQ(copy->get_if<Streamed>()->pinned.texture.load(), all["b.png"]);
}

enum class Renumbered : std::uint8_t { shadow = 1, visible = 2 };
TAIN_ENUM((Renumbered, bitmask), shadow, visible)

struct OldBuild {
  std::uint32_t gains = 66;
  std::uint32_t loses = 66;
  std::uint32_t moves = 66;
  std::vector<std::variant<int, bool, float>> choices{1, true, 2.5F};
};
TAIN_DESCRIBE(OldBuild, gains, (loses, as_enum<Render>), (moves, as_enum<Render>), choices)

struct NewBuild {
  std::uint32_t gains = 0;
  std::uint32_t loses = 0;
  std::uint32_t moves = 0;
  std::vector<std::variant<int, float>> choices;
};
TAIN_DESCRIBE(NewBuild, (gains, as_enum<Render>), loses, (moves, as_enum<Renumbered>),
              (choices, retired("bool")))

TEST_F(Members, KeepTheirMeaningWhenAReloadChangesTheirAnnotations) {
  OldBuild old;
  NewBuild now;
  tain::detail::ReplacementMap replacements({0, UINTPTR_MAX}, registry, false);
  tain::detail::ReloadLog log;
  tain::detail::ValueMigration values(replacements, log);
  ASSERT_TRUE(values.move(values.plan(tain::type_of<OldBuild>(), tain::type_of<NewBuild>()), &old, &now,
                          tain::detail::Trail("NewBuild")));
  EXPECT_EQ(text_of(tain::get_text(now, "")),
            "{gains=shadow|64, loses=66, moves=shadow|64, choices=[{i32=1}, {f32=2.5}]}");
  EXPECT_EQ(now.moves, 65U);
}

}  // namespace check_members_test
