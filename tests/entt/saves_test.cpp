// Saving and loading a registry. Most tests run for both formats.
#include <cstring>
#include <tain/binary.hpp>
#include <tain/detail/binary/frame.hpp>
#include <tain/json.hpp>

#include <tain/detail/entt/stamps.hpp>

#include "entt/game.hpp"
#include "schema/scratch_folder.hpp"

namespace entt_test::saves {

using tain::ecs::Components;
using tain::ecs::Loaded;

struct Format {
  bool is_json;

  [[nodiscard]] tain::Result<std::string> try_save(const tain::ecs::Entities& entities,
                                                   const Components& components = game(),
                                                   const tain::SaveOptions& options = {}) const {
    if (is_json) return tain::json::save(entities, components, options);
    const auto bytes = tain::binary::save(entities, components, options);
    if (!bytes) return std::unexpected(bytes.error());
    return std::string(reinterpret_cast<const char*>(bytes->data()), bytes->size());
  }
  [[nodiscard]] std::string save(const tain::ecs::Entities& entities,
                                 const Components& components = game()) const {
    return outcome::text_of(try_save(entities, components));
  }
  tain::Result<Loaded> load(entt::registry& registry, std::string_view saved_world,
                            const Components& components = game(), tain::LoadOptions options = {}) const {
    options.registry = &orders();
    return is_json ? tain::json::load(registry, components, saved_world, options)
                   : tain::binary::load(registry, components, std::as_bytes(std::span(saved_world)), options);
  }
};

constexpr Format json{true};
constexpr Format binary{false};
constexpr Format formats[] = {json, binary};

std::string world_of(std::string_view objects) {
  return R"({"$scene": 1, "root": "entt::registry", "objects": {)" + std::string(objects) + "}}";
}

void crowd(entt::registry& registry) {
  for (int i = 0; i < 9; ++i) registry.emplace<Position>(registry.create(), -1.F, -1.F);
  registry.destroy(entity{2});
}

std::string golden(const std::string& name) {
  return scratch::contents(TAIN_TEST_DIR "/entt/golden/" + name);
}

TEST(EnttSaves, TheGoldenFilesAreWhatASaveWritesAndALoadReads) {
  entt::registry original;
  const Army army = raise_army(original);
  for (const Format format : formats) {
    const std::string stored = golden(format.is_json ? "world-1.json" : "world-1.bin");
    EXPECT_EQ(format.save(std::as_const(original)), stored);
    entt::registry registry;
    const auto loaded = format.load(registry, stored);
    ASSERT_TRUE(succeeds(loaded));
    EXPECT_EQ(loaded->report.to_string(), "");
    // A new registry keeps the ids.
    expect_army(registry, army);
    EXPECT_EQ(format.save(registry), stored);
  }
}

TEST(EnttSaves, IdsAreRemappedEverywhereInAWorldThatIsNotEmpty) {
  entt::registry original;
  const Army army = raise_army(original);
  for (const Format format : formats) {
    for (const bool omits : {false, true}) {
      const std::string stored =
          outcome::text_of(format.try_save(original, game(), {.omit_defaults = omits}));
      entt::registry registry;
      crowd(registry);
      const auto first = format.load(registry, stored);
      const auto second = format.load(registry, stored);
      ASSERT_TRUE(succeeds(first) && succeeds(second));
      expect_army(registry, mapped(army, first->entities));
      expect_army(registry, mapped(army, second->entities));
      EXPECT_EQ(alive(registry), 16U);
      EXPECT_EQ(second->entities.all().size(), 4U);
      EXPECT_EQ(registry.get<Position>(entity{0}).x, -1);
      EXPECT_FALSE(registry.valid(entity{2}));
      EXPECT_TRUE(first->entities[entity{77}] == entt::null);
    }
  }
}

struct Listener {
  int entities = 0;
  int right = 0;

  void count() { ++entities; }
  void check_parent(entt::registry& registry, entity child) {
    const Parent& parent = registry.get<Parent>(child);
    right += parent.seen_by_hook == parent.id && (parent.id == entt::null || entt::to_entity(parent.id) > 8)
                 ? 1
                 : 0;
  }
  void check_pinned(entt::registry& registry, entity owner) {
    const Pinned& pinned = registry.get<Pinned>(owner);
    right += pinned.value == 7 && pinned.self == &pinned && registry.all_of<Position>(owner) ? 10 : 0;
  }
};

TEST(EnttSaves, HooksAndThenListenersSeeFinishedComponents) {
  entt::registry original;
  const Army army = raise_army(original);
  for (const Format format : formats) {
    entt::registry registry;
    crowd(registry);
    (void)registry.create();
    Listener listener;
    registry.on_construct<entity>().connect<&Listener::count>(listener);
    registry.on_construct<Parent>().connect<&Listener::check_parent>(listener);
    registry.on_construct<Pinned>().connect<&Listener::check_pinned>(listener);
    // The saved one replaces what a listener adds.
    registry.on_construct<Name>().connect<&entt::registry::emplace_or_replace<Squad>>();
    const auto group = registry.group<Position, Parent>();
    const auto loaded = format.load(registry, format.save(original));
    ASSERT_TRUE(succeeds(loaded));
    expect_army(registry, mapped(army, loaded->entities));
    EXPECT_EQ(listener.entities, 4);
    EXPECT_EQ(listener.right, 13);
    EXPECT_EQ(group.size(), 2U);
  }
}

TEST(EnttSaves, EqualWorldsGiveEqualBytes) {
  entt::registry ordered;
  entt::registry shuffled;
  constexpr unsigned count = 2500;
  for (unsigned i = 0; i < count; ++i) {
    const auto fill = [](entt::registry& registry, unsigned id) {
      const entity one = registry.create(entity{3 * id});
      registry.emplace<Position>(one, static_cast<float>(id), 0.F);
      if (id % 2 == 0) registry.emplace<Pinned>(one).value = static_cast<int>(id);
      if (id % 5 == 0) registry.emplace<Name>(one, std::to_string(id));
    };
    fill(ordered, i);
    fill(shuffled, i * 7 % count);
  }
  shuffled.emplace<Pinned>(entity{3});
  shuffled.erase<Pinned>(entity{3});
  (void)shuffled.storage<Frozen>();
  const Components reversed = listed<Pinned, Frozen, Name, Position>();
  for (const Format format : formats) EXPECT_TRUE(format.save(ordered) == format.save(shuffled, reversed));
  entt::registry registry;
  crowd(registry);
  const auto loaded = binary.load(registry, binary.save(shuffled));
  ASSERT_TRUE(succeeds(loaded));
  for (unsigned i = 0; i < count; i += 2) {
    ASSERT_EQ(registry.get<Position>(loaded->entities[entity{3 * i}]).x, static_cast<float>(i));
    ASSERT_EQ(registry.get<Pinned>(loaded->entities[entity{3 * i}]).value, static_cast<int>(i));
  }
}

TEST(EnttSaves, AnIdOfNoSavedEntityNeverMeansAnotherAndIsNotNull) {
  entt::registry original;
  const entity holder = original.create();
  const entity recycled = original.create();
  const entity gone = original.create();
  original.destroy(recycled);
  const entity successor = original.create();
  original.destroy(gone);
  original.emplace<Squad>(holder).threat = {{recycled, 1}, {gone, 2}, {successor, 3}};
  for (const Format format : formats) {
    for (const bool is_crowded : {false, true}) {
      entt::registry registry;
      if (is_crowded) crowd(registry);
      const auto loaded = format.load(registry, format.save(original));
      ASSERT_TRUE(succeeds(loaded));
      ASSERT_EQ(loaded->report.notes().size(), 2U);
      EXPECT_EQ(loaded->report.notes()[0].change, tain::LoadChange::dangling);
      EXPECT_TRUE(loaded->report.notes()[0].path.starts_with("objects[0].Squad.threat["));
      EXPECT_TRUE(is_crowded || format.save(registry) == format.save(original));
      for (int i = 0; i < 20; ++i) (void)registry.create();
      const auto& threat = registry.get<Squad>(loaded->entities[holder]).threat;
      ASSERT_EQ(threat.size(), 3U);
      for (const auto& [id, number] : threat) {
        EXPECT_FALSE(id == entt::null);
        EXPECT_EQ(registry.valid(id), number == 3);
      }
    }
  }
}

TEST(EnttSaves, SomeEntitiesCanBeSavedAlone) {
  entt::registry registry;
  const Army army = raise_army(registry);
  registry.emplace<Sprite>(army.king);
  const entity some[] = {army.page, army.knight, army.page};
  for (const Format format : formats) {
    const auto loaded = format.load(registry, format.save({registry, some}));
    ASSERT_TRUE(succeeds(loaded));
    const Army copy = mapped(army, loaded->entities);
    EXPECT_EQ(loaded->entities.all().size(), 2U);
    EXPECT_EQ(registry.get<Parent>(copy.page).id, copy.knight);
    EXPECT_FALSE(registry.valid(registry.get<Parent>(copy.knight).id));
    EXPECT_EQ(loaded->report.to_string(),
              "dangling objects[1v1].Parent.id: the save has no entity 0, so this id is not valid\n");
    const entity invalid[] = {entity{1}};
    EXPECT_TRUE(fails(format.try_save({registry, invalid}), ErrorCode::not_found, "no entity 1"));
  }
}

TEST(EnttSaves, APoolThatIsNotListedIsAnErrorUntilItIsIgnored) {
  for (const Format format : formats) {
    entt::registry registry;
    const entity one = registry.create();
    Components components = game();
    registry.emplace<Sprite>(one);
    EXPECT_TRUE(
        fails(format.try_save(registry, components), ErrorCode::unsupported, "Sprite, which is not listed"));
    components.ignore<Sprite>();
    registry.storage<Position>(5).emplace(one);
    EXPECT_TRUE(fails(format.try_save(registry, components), ErrorCode::unsupported, "in the pool 5"));
    components.ignore(5);
    EXPECT_TRUE(succeeds(format.try_save(registry, components)));
    registry.storage<Position>().emplace(entity{9});
    EXPECT_TRUE(fails(format.try_save(registry, components), ErrorCode::not_found, "9, which is no entity"));
  }
}

TEST(EnttSaves, UnknownComponentsAreKeptThroughBothFormatsWithTheirIds) {
  entt::registry original;
  const Army army = raise_army(original);
  const Components few = listed<Position>();
  for (const Format from : formats) {
    for (const Format to : formats) {
      entt::registry older;
      crowd(older);
      const auto first = from.load(older, from.save(original), few);
      ASSERT_TRUE(succeeds(first));
      EXPECT_TRUE(first->report.to_string().contains("kept objects[*].Squad: no listed component"));
      const auto second = to.load(older, to.save(original), few);
      const auto copied = tain::ecs::clone(older, few, first->entities.all());
      ASSERT_TRUE(succeeds(second) && succeeds(copied));
      entt::registry newer;
      crowd(newer);
      const auto back = to.load(newer, to.save(older, few));
      ASSERT_TRUE(succeeds(back));
      EXPECT_EQ(back->report.to_string(), "");
      const Army kept = mapped(army, first->entities);
      const Army one = mapped(kept, back->entities);
      const Army other = mapped(mapped(army, second->entities), back->entities);
      expect_army(newer, one);
      expect_army(newer, other);
      expect_army(newer, mapped(mapped(kept, *copied), back->entities));
      EXPECT_NE(newer.get<Bearer>(one.page).banner, newer.get<Bearer>(other.page).banner);
    }
  }
  entt::registry older;
  const std::string stored = golden("world-1.json");
  ASSERT_TRUE(succeeds(json.load(older, stored, few)));
  EXPECT_EQ(binary.save(older, few), golden("world-1-kept.bin"));
  EXPECT_EQ(json.save(older, few), golden("world-1-kept.json"));
  for (const Format format : formats) {
    entt::registry newer;
    ASSERT_TRUE(
        succeeds(format.load(newer, golden(format.is_json ? "world-1-kept.json" : "world-1-kept.bin"))));
    expect_army(newer, army);
  }
}

TEST(EnttSaves, UnknownComponentsGoWithTheirEntity) {
  entt::registry original;
  const Army army = raise_army(original);
  for (const Format format : formats) {
    // The banner is written in the squad or in its bearer, and outlives either.
    for (const entity victim : {army.king, army.page}) {
      Components few = listed<Position>();
      entt::registry older;
      ASSERT_TRUE(succeeds(format.load(older, format.save(original), few)));
      older.destroy(victim);
      (void)older.create();
      entt::registry newer;
      ASSERT_TRUE(succeeds(format.load(newer, format.save(older, few))));
      ASSERT_EQ(newer.storage<Squad>().size() + newer.storage<Bearer>().size(), 1U);
      const auto& banner =
          victim == army.king ? newer.get<Bearer>(army.page).banner : newer.get<Squad>(army.king).banner;
      EXPECT_EQ(banner->owner, army.knight);
      older.emplace<Parent>(army.knight);
      EXPECT_TRUE(fails(format.try_save(older), ErrorCode::ambiguous, "another among its UnknownComponents"));
    }
    // A known owner and an unknown one.
    const Components most = listed<Position, Name, Frozen, Parent, Squad, Pinned>();
    entt::registry older;
    const auto loaded = format.load(older, format.save(original), most);
    ASSERT_TRUE(succeeds(loaded));
    EXPECT_TRUE(loaded->report.to_string().contains("has a copy of its own"));
    entt::registry newer;
    ASSERT_TRUE(succeeds(format.load(newer, format.save(older, most))));
    EXPECT_EQ(newer.get<Bearer>(army.page).banner->owner, army.knight);
  }
}

namespace older {
struct Place {
  TAIN_CLASS(Place, named("Place"))
  TAIN_MEMBER(x) double x = 0;
  TAIN_MEMBER(z) int z = 0;
};
struct Pet {
  TAIN_CLASS(Pet, named("Pet"))
  TAIN_MEMBER(owner) entity owner = entt::null;
  TAIN_MEMBER(vet) std::uint32_t vet = 0;
};
enum class Team { red, grey };
TAIN_ENUM((Team, named("Team")), red, grey)
}  // namespace older

struct Pet {
  TAIN_CLASS(Pet, named("Pet"), versioned(1))
  TAIN_MEMBER(owners, saved) std::vector<entity> owners;
  TAIN_MEMBER(vet, saved) entity vet = entt::null;
  TAIN_MEMBER(home, saved) entity home{};
  TAIN_MEMBER(share, migrates_from(0)) static void share(tain::Tree& tree) {
    tain::Tree owners = tain::Tree::list();
    owners.push_back(*tree.find("owner"));
    tree.set("owners", owners);
    tree.erase("owner");
  }
};
enum class Team { red };
TAIN_ENUM((Team, named("Team"), retired("grey")), red)

TEST(EnttSaves, ComponentsEvolveAsAnySavedValueDoes) {
  entt::registry original;
  const entity owner = original.create();
  const entity pet = original.create();
  original.emplace<older::Place>(owner, 2.5, 1);
  original.emplace<older::Pet>(pet, owner, entt::to_integral(pet));
  original.emplace<older::Team>(owner, older::Team::grey);
  original.emplace<older::Team>(pet, older::Team::red);
  original.emplace<Frozen>(pet);
  Components present = listed<Position, Pet, Team>();
  present.retire("Frozen");
  for (const Format format : formats) {
    entt::registry registry;
    crowd(registry);
    const auto loaded = format.load(
        registry, format.save(original, listed<older::Place, older::Pet, older::Team, Frozen>()), present);
    ASSERT_TRUE(succeeds(loaded));
    const tain::ecs::EntityMap& map = loaded->entities;
    EXPECT_EQ(registry.get<Position>(map[owner]).x, 2.5F);
    EXPECT_EQ(registry.get<Pet>(map[pet]).owners, std::vector{map[owner]});
    EXPECT_EQ(registry.get<Pet>(map[pet]).vet, map[pet]);
    // A default is no saved id.
    EXPECT_EQ(registry.get<Pet>(map[pet]).home, entity{});
    EXPECT_TRUE(registry.all_of<Team>(map[pet]) && !registry.all_of<Team>(map[owner]));
    EXPECT_TRUE(registry.storage<tain::ecs::UnknownComponents>().empty());
    const std::string report = loaded->report.to_string();
    for (const char* note :
         {"renamed objects[*].Position", "converted objects[1].Pet: Pet was migrated",
          "dropped objects[*].Frozen", ".z: Position has no such", "dropped objects[0].Team"})
      EXPECT_TRUE(report.contains(note)) << note << " in " << report;
    EXPECT_TRUE(fails(format.load(registry, format.save(registry, present), listed<older::Pet>()),
                      ErrorCode::version));
  }
  EXPECT_TRUE(fails(present.add<Name, older::Place>(), ErrorCode::clash, "the name Place"));
  EXPECT_EQ(present.types().size(), 3U);
}

TEST(EnttSaves, AFailedLoadChangesNothing) {
  entt::registry original;
  raise_army(original);
  entt::registry registry;
  crowd(registry);
  Listener listener;
  registry.on_construct<entity>().connect<&Listener::count>(listener);
  const std::string before = json.save(registry);
  for (const Format format : formats) {
    const std::string stored = format.save(original);
    for (std::size_t size = 0; size + 1 < stored.size(); size += 37)
      EXPECT_FALSE(format.load(registry, stored.substr(0, size)));
    EXPECT_TRUE(fails(format.load(registry, stored, game(), {.max_depth = 1}), ErrorCode::limit));
    EXPECT_TRUE(fails(format.load(registry, stored, game(), {.max_bytes = 9}), ErrorCode::limit));
    EXPECT_TRUE(
        fails(format.load(registry, stored, game(), {.max_memory = 900}), ErrorCode::limit, "max_memory"));
    EXPECT_TRUE(
        fails(format.load(registry, stored, game(), {.max_objects = 3}), ErrorCode::limit, "max_objects"));
    EXPECT_TRUE(
        fails(format.try_save(original, game(), {.max_depth = 1}), ErrorCode::limit, "world.objects["));
    EXPECT_TRUE(fails(format.try_save(original, game(), {.max_objects = 3}), ErrorCode::limit));
  }
  EXPECT_TRUE(fails(tain::binary::load(registry, game(), *tain::binary::save(original, game())),
                    ErrorCode::not_found, "world.objects[0].Squad.order"));
  EXPECT_TRUE(
      fails(tain::binary::load(registry, game(), *tain::binary::save(Position{})), ErrorCode::wrong_type));
  const auto refuses = [&](std::string_view objects, ErrorCode code, std::string_view part) {
    return fails(json.load(registry, world_of(objects)), code, part);
  };
  EXPECT_TRUE(refuses(R"("0": {"Frozen": {}},
    "1": {"Position": {"x": "far"}})",
                      ErrorCode::bad_syntax, "world.objects[1].Position.x: \"far\" is not a number (line 2"));
  EXPECT_TRUE(refuses(R"("0": {}, " 0": {})", ErrorCode::ambiguous, "objects[0]: it is given twice"));
  EXPECT_TRUE(refuses(R"("a": {}, "A": {})", ErrorCode::ambiguous, "objects[a]: it is given twice"));
  EXPECT_TRUE(
      refuses(R"("0": {"Position": {}, "Place": {}})", ErrorCode::ambiguous, "Position: it is given twice"));
  EXPECT_TRUE(refuses(R"("0": {"Odd": 1, "Odd": 2})", ErrorCode::ambiguous, "Odd: it is given twice"));
  EXPECT_TRUE(refuses(R"("0": [])", ErrorCode::wrong_type, "an object of components"));
  EXPECT_TRUE(refuses(R"("a b": {})", ErrorCode::bad_syntax, "not an id"));
  EXPECT_TRUE(refuses(R"("1v4095": {})", ErrorCode::out_of_range, "this version"));
  EXPECT_TRUE(refuses(R"("0": {"Parent": {"id": true}})", ErrorCode::wrong_type, "expected an entity"));
  EXPECT_TRUE(fails(json.load(registry, "[]"), ErrorCode::wrong_type, "not a world"));
  EXPECT_TRUE(fails(json.load(registry, R"({"$scene": 2, "root": "entt::registry", "objects": {}})"),
                    ErrorCode::version));
  EXPECT_EQ(json.save(registry), before);
  EXPECT_EQ(listener.entities, 0);
  EXPECT_EQ(std::ranges::distance(registry.storage()), 1);
  EXPECT_EQ(registry.storage<entity>().size(), 9U);
}

TEST(EnttSaves, ADamagedFileWithARightChecksumLoadsOrChangesNothing) {
  entt::registry original;
  raise_army(original);
  const std::string stored = binary.save(original);
  std::size_t refused = 0;
  for (std::size_t at = 12; at + 8 < stored.size(); ++at) {
    std::string changed = stored;
    changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
    const std::uint64_t sum = tain::detail::wire::checksum(changed.data(), changed.size() - 8);
    std::memcpy(&changed[changed.size() - 8], &sum, 8);
    entt::registry registry;
    const bool is_loaded = binary.load(registry, changed).has_value();
    refused += is_loaded ? 0 : 1;
    ASSERT_EQ(alive(registry), is_loaded ? 4U : 0U);
  }
  EXPECT_GT(refused, stored.size() / 4);
}

TEST(EnttSaves, JsonMergesByEntity) {
  entt::registry original;
  const Army army = raise_army(original);
  const std::string base = json.save(original);
  const auto branch = [&](const char* recruit, float x) {
    entt::registry registry;
    EXPECT_TRUE(succeeds(json.load(registry, base)));
    const entity added = registry.create();
    registry.emplace<Name>(added, recruit);
    registry.emplace<Parent>(added, added);
    (x < 0 ? registry.get<Position>(army.king).x : registry.get<Position>(army.knight).y) = x;
    return json.save(registry);
  };
  const auto merged = tain::json::merge(base, branch("ours", -5), branch("theirs", 5));
  ASSERT_TRUE(succeeds(merged));
  EXPECT_TRUE(merged->conflicts.empty());
  entt::registry registry;
  ASSERT_TRUE(succeeds(json.load(registry, merged->text)));
  expect_army(registry, army);
  EXPECT_EQ(registry.get<Position>(army.king).x, -5);
  EXPECT_EQ(registry.get<Position>(army.knight).y, 5);
  EXPECT_EQ(alive(registry), 6U);
  for (const auto [id, name, parent] : registry.view<Name, Parent>().each())
    EXPECT_TRUE(id == army.king || parent.id == id);
  EXPECT_EQ(json.save(registry), merged->text);

  original.destroy(army.empty);
  entt::registry theirs;
  ASSERT_TRUE(succeeds(json.load(theirs, base)));
  theirs.emplace<Frozen>(army.empty);
  const auto contested = tain::json::merge(base, json.save(original), json.save(theirs));
  ASSERT_TRUE(succeeds(contested));
  ASSERT_EQ(contested->conflicts.size(), 1U);
  EXPECT_EQ(contested->conflicts[0].path, "objects[3]");
}

TEST(EnttSaves, AnIdThatIsTooLargeForAKeyStillGetsOneOfItsOwnInEachCopyOfAWorld) {
  using tain::detail::ecs::StampedId;
  std::set<std::string> keys;
  for (const std::uint32_t stamp : {1U, 2U}) {
    for (const auto& [slot, version] :
         {std::pair<std::uint64_t, std::uint64_t>(1U << 20U, 0), {1U << 21U, 0}, {0, 4096}})
      keys.insert(StampedId::key_of(stamp, slot, version));
  }
  EXPECT_EQ(keys.size(), 6U);
  for (const std::string& key : keys) {
    entt::registry registry;
    std::string entity = '"' + key;
    entity.append(R"(": {"Parent": {"id": {"$ref": ")").append(key).append(R"("}}})");
    const auto loaded = json.load(registry, world_of(entity));
    ASSERT_TRUE(succeeds(loaded));
    EXPECT_EQ(registry.get<Parent>(loaded->entities[key]).id, loaded->entities[key]);
    EXPECT_TRUE(json.save(registry).contains(key));
  }
}

TEST(EnttSaves, HandWrittenJsonKeepsItsNamesThroughBothFormats) {
  const std::string text = "\xef\xbb\xbf// a level\r\n" + world_of(R"(
    "Boss": {"position": {"x": 4,}, "Nmae": {}},
    "5": {"Parent": {"id": {"$ref": "boss"}}}, "5v2": {"Parent": {"id": {"$ref": "5"}}},
    "7": {"Parent": {"id": {"$ref": "bos"}}}, "8": {"Parent": {"id": null}})");
  entt::registry registry;
  const auto loaded = json.load(registry, text);
  ASSERT_TRUE(succeeds(loaded));
  const entity boss = loaded->entities["boss"];
  EXPECT_EQ(registry.get<Position>(boss).x, 4);
  EXPECT_EQ(registry.get<Parent>(entity{5}).id, boss);
  EXPECT_EQ(registry.get<Parent>(loaded->entities[entity{5 | 2 << 20}]).id, entity{5});
  EXPECT_FALSE(registry.valid(registry.get<Parent>(entity{7}).id));
  EXPECT_TRUE(registry.get<Parent>(entity{8}).id == entt::null && loaded->entities["bos"] == entt::null);
  EXPECT_TRUE(loaded->report.to_string().contains(R"(did you mean "Name"?)"));
  entt::registry again;
  ASSERT_TRUE(succeeds(binary.load(again, binary.save(registry))));
  EXPECT_EQ(json.save(again), json.save(registry));
  EXPECT_TRUE(json.save(again).contains(R"("id": {"$ref": "boss"})"));
  ASSERT_TRUE(succeeds(json.load(again, text)));
  entt::registry both;
  ASSERT_TRUE(succeeds(json.load(both, json.save(again))));
  EXPECT_EQ(alive(both), 10U);
  registry.get<tain::ecs::SavedName>(boss).text = "12";
  EXPECT_TRUE(fails(json.try_save(registry), ErrorCode::bad_syntax, "SavedName"));
}

struct Counted {
  TAIN_CLASS(Counted)
  TAIN_MEMBER(saves, saved) int saves = 0;
  TAIN_MEMBER(order, saved) tain::Ref<Order> order;
  TAIN_MEMBER(count, before_save) void count() { ++saves; }
};

TEST(EnttSaves, ASaveRunsHooksAndRefusesObjectsOfAHeap) {
  const Components components = listed<Counted>();
  tain::Heap heap;
  for (const Format format : formats) {
    entt::registry registry;
    Counted& counted = registry.emplace<Counted>(registry.create());
    EXPECT_TRUE(succeeds(format.try_save(registry, components)));
    EXPECT_EQ(counted.saves, 1);
    EXPECT_TRUE(fails(format.try_save(std::as_const(registry), components), ErrorCode::not_editable));
    counted.order = heap.create<Attack>();
    EXPECT_TRUE(fails(format.try_save(registry, components), ErrorCode::unsupported, "an object of a heap"));
  }
}

TEST(EnttSaves, FilesHoldWorlds) {
  const scratch::Folder folder;
  entt::registry original;
  const Army army = raise_army(original);
  ASSERT_TRUE(succeeds(tain::json::save_file(original, game(), folder / "a.json")));
  ASSERT_TRUE(succeeds(tain::binary::save_file(original, game(), folder / "a.bin")));
  entt::registry registry;
  ASSERT_TRUE(succeeds(tain::json::load_file(registry, game(), folder / "a.json", {.registry = &orders()})));
  const auto loaded = tain::binary::load_file(registry, game(), folder / "a.bin", {.registry = &orders()});
  ASSERT_TRUE(succeeds(loaded));
  expect_army(registry, army);
  expect_army(registry, mapped(army, loaded->entities));
  EXPECT_TRUE(
      fails(tain::binary::load_file(registry, game(), folder / "a.json"), ErrorCode::corrupt, "a.json"));
  EXPECT_TRUE(fails(tain::json::load_file(registry, game(), folder / "b.json"), ErrorCode::io, "b.json"));
  // It is an ordinary binary file.
  tain::Tree tree;
  ASSERT_TRUE(succeeds(tain::binary::load_file(tree, folder / "a.bin")));
  EXPECT_EQ(tree.find("Parent")->find("$values")->items().size(), 3U);
}

/// As an older build has them.
struct OpenParent {
  TAIN_CLASS(OpenParent, named("Parent"))
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};
struct LooseSquad {
  TAIN_CLASS(LooseSquad, named("Squad"))
  TAIN_MEMBER(members, saved) tain::Tree members;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};
/// And a later one.
struct LaterParent {
  TAIN_CLASS(LaterParent, named("Parent"))
  TAIN_MEMBER(id, saved) entity id = entt::null;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};

TEST(EnttSaves, IdsInTreesAndExtrasFollowTheirEntities) {
  entt::registry original;
  const Army army = raise_army(original);
  original.emplace<tain::ecs::SavedName>(army.knight, "knight");
  const Components open = listed<OpenParent, LooseSquad>();
  const auto follow = [](Army ids, const tain::ecs::EntityMap& map) {
    ids = mapped(ids, map);
    if (ids.knight == entt::null) ids.knight = map["knight"];
    return ids;
  };
  for (const Format from : formats) {
    for (const Format to : formats) {
      entt::registry older;
      crowd(older);
      older.clear<Position>();
      (void)older.create();
      const auto loaded = from.load(older, from.save(original), open);
      ASSERT_TRUE(succeeds(loaded));
      const Army kept = follow(army, loaded->entities);
      const auto copied = tain::ecs::clone(older, open, std::array{kept.knight, kept.page});
      ASSERT_TRUE(succeeds(copied));
      entt::registry newer;
      const auto back = to.load(newer, to.save(older, open), listed<LaterParent, Name, Position>());
      ASSERT_TRUE(succeeds(back));
      const Army now = follow(kept, back->entities);
      const Army copy = mapped(mapped(kept, *copied), back->entities);
      EXPECT_EQ(newer.get<LaterParent>(now.page).id, now.knight);
      EXPECT_EQ(newer.get<LaterParent>(copy.page).id, copy.knight);
      EXPECT_EQ(newer.get<LaterParent>(copy.knight).id, now.king);
      const tain::Tree& members = older.get<LooseSquad>(kept.king).members;
      EXPECT_EQ(members.items()[1].find("$ref")->as<std::uint32_t>(), entt::to_integral(kept.page));
    }
  }
}

TEST(EnttSaves, AnotherToolsRefStaysAsItIs) {
  const std::string refs = R"({"a":{"$ref":"Pet"},"b":{"$ref":"#/pets/1"}})";
  const Components open = listed<OpenParent>();
  entt::registry registry;
  ASSERT_TRUE(succeeds(
      json.load(registry, world_of(R"("0": {"Parent": )" + refs + R"(, "Odd": )" + refs + "}"), open)));
  EXPECT_TRUE(outcome::text_of(json.try_save(registry, open, {.pretty = false}))
                  .contains(R"("Odd":)" + refs + R"(,"Parent":)" + refs));
}

TEST(EnttSaves, AClearedRegistryKeepsSavedIdsOnlyOnceItHasForgottenItsOwn) {
  entt::registry registry;
  const Army army = raise_army(registry);
  const std::string stored = json.save(registry);
  registry.clear();
  expect_army(registry, mapped(army, json.load(registry, stored).value().entities));
  EXPECT_FALSE(registry.valid(army.king));
  registry.clear();
  registry.storage<entity>().clear();
  ASSERT_TRUE(succeeds(json.load(registry, stored)));
  EXPECT_EQ(json.save(registry), stored);
}

TEST(EnttSaves, AnEditOfAnEntityThatAnotherHasReplacedIsAConflict) {
  entt::registry ours;
  const Army army = raise_army(ours);
  const std::string base = json.save(ours);
  ours.destroy(army.empty);
  ours.emplace<Name>(ours.create(), "torch");
  entt::registry theirs;
  ASSERT_TRUE(succeeds(json.load(theirs, base)));
  theirs.emplace<Frozen>(army.empty);
  EXPECT_EQ(tain::json::merge(base, json.save(ours), json.save(theirs)).value().conflicts.size(), 1U);
}

}  // namespace entt_test::saves
