// Raw pointers that are `as_link` lead to the client's own copies.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <variant>

#include "net/link.hpp"

namespace net_links {

using namespace tain::annotations;
using netgame::Lines;
using netgame::Player;
using outcome::succeeds;
using tain::Ref;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

struct Bone {
  TAIN_CLASS(Bone)
  TAIN_MEMBER(tag, replicated) int tag = 0;
  TAIN_MEMBER(parent, replicated, as_link) Bone* parent = nullptr;
};

struct Muscle : Bone {
  TAIN_CLASS(Muscle, tain::bases<Bone>)
  TAIN_MEMBER(force, replicated) int force = 0;
};

struct Leash {
  Bone* end = nullptr;
  int length = 0;
};

struct LeashForm {
  TAIN_CLASS(LeashForm)
  TAIN_MEMBER(end, replicated, as_link) Bone* end = nullptr;
  TAIN_MEMBER(length, replicated) int length = 0;
};

}  // namespace net_links

template <>
struct tain::Adapter<net_links::Leash> {
  using Form = net_links::LeashForm;
  static Form to_form(const net_links::Leash& leash) { return {leash.end, leash.length}; }
  static Result<net_links::Leash> from_form(Form form) {
    if (form.end == nullptr && form.length != 0)
      return std::unexpected(Error(ErrorCode::out_of_range, "it has no end"));
    return net_links::Leash{form.end, form.length};
  }
};

namespace net_links {

struct Walker : tain::Object {
  TAIN_CLASS(Walker, tain::bases<tain::Object>)
  TAIN_MEMBER(leash, replicated) Leash leash;
};

/// It has no links itself.
struct Rack : tain::Object {
  TAIN_CLASS(Rack, tain::bases<tain::Object>)
  struct Peg {
    TAIN_CLASS(Peg)
    TAIN_MEMBER(tag, replicated) int tag = 0;
  };
  TAIN_MEMBER(serial, replicated) int serial = 0;
  TAIN_MEMBER(pegs, replicated) std::vector<Peg> pegs;
  TAIN_MEMBER(fixed, replicated) std::shared_ptr<const Peg> fixed;
  TAIN_MEMBER(secret, replicated, owner_only) Peg secret;
  TAIN_MEMBER(local, saved) Peg local;
};

struct Rig : tain::Object {
  TAIN_CLASS(Rig, tain::bases<tain::Object>)
  TAIN_MEMBER(serial, replicated) int serial = 0;
  TAIN_MEMBER(leader, replicated, as_link) Rig* leader = nullptr;
  TAIN_MEMBER(peg, replicated, as_link) const Rack::Peg* peg = nullptr;
  TAIN_MEMBER(chosen, replicated, as_link) std::vector<Bone*> chosen;
  TAIN_MEMBER(weights, replicated, as_link) std::map<Bone*, int> weights;
  TAIN_MEMBER(first, replicated, initial_only, as_link) Bone* first = nullptr;
  TAIN_MEMBER(root, replicated) Bone root;
  TAIN_MEMBER(bones, replicated) std::vector<Bone> bones;
  TAIN_MEMBER(named, replicated) std::map<std::string, std::list<Bone>> named;
  TAIN_MEMBER(owned, replicated) std::vector<std::unique_ptr<Bone>> owned;
  TAIN_MEMBER(extra, replicated) std::variant<int, Muscle> extra;

  // The setter and the hook read through their links, so a sanitizer sees one that dangles.
  TAIN_MEMBER(aim, replicated, as_link, getter("aim")) Bone* aim() const { return aimed; }
  TAIN_MEMBER(set_aim, setter("aim")) void set_aim(Bone* bone) {
    touched += (aimed != nullptr ? aimed->tag : 0) + (bone != nullptr ? bone->tag : 0);
    aimed = bone;
  }
  TAIN_MEMBER(aim_changed, on_replicated("aim")) void aim_changed() {
    aims.push_back(aimed != nullptr ? aimed->tag : 0);
  }
  TAIN_MEMBER(bones_changed, on_replicated("bones")) void bones_changed(const std::vector<Bone>& old) {
    for (const Bone& bone : old) touched += bone.parent != nullptr ? bone.parent->tag : 0;
    ++bone_changes;
  }

  std::vector<Bone*> parts() {
    std::vector<Bone*> all{&root};
    for (Bone& bone : bones) all.push_back(&bone);
    for (auto& [name, chain] : named) {
      for (Bone& bone : chain) all.push_back(&bone);
    }
    for (const auto& bone : owned) {
      if (bone) all.push_back(bone.get());
    }
    if (auto* const muscle = std::get_if<Muscle>(&extra)) all.push_back(muscle);
    return all;
  }

  Bone* aimed = nullptr;
  std::int64_t touched = 0;
  int bone_changes = 0;
  std::vector<int> aims;
};

tain::Registry rigs() {
  tain::Registry registry;
  EXPECT_TRUE((registry.add<Rig, Rack>()));
  return registry;
}

struct Stage : netgame::Match {
  explicit Stage(unsigned seed = 0) : Match(seed, {.packet_bytes = 256}, rigs()) {}

  template <class T = Rig>
  Ref<T> make(const tain::net::ObjectOptions& options = {}) {
    const Ref<T> made = heap.create<T>();
    made->serial = ++serial;
    EXPECT_TRUE(succeeds(server.add(made, options)));
    return made;
  }

  int serial = 0;
};

template <class T>
T* copy_in(const Player& player, Ref<T> original) {
  for (const Ref<T> copy : player.all<T>()) {
    if (copy->serial == original->serial) return copy.get();
  }
  return nullptr;
}

TEST(NetLinks, LeadToTheClientsCopyOfEachKindOfTarget) {
  Stage stage;
  const Player& player = stage.join();
  const Ref<Rig> a = stage.make();
  const Ref<Rig> b = stage.make();
  b->bones.resize(3);
  b->named["tail"].resize(2);
  b->owned.push_back(std::make_unique<Bone>());
  b->extra = Muscle();
  a->leader = b.get();
  b->leader = b.get();
  a->chosen = b->parts();
  a->chosen.push_back(nullptr);
  a->weights = {{&b->bones[1], 7}, {&a->root, 8}};
  for (Bone* bone : b->parts()) bone->parent = &b->bones[2];
  ASSERT_TRUE(stage.settle());
  EXPECT_EQ(stage.errors, Lines{});

  Rig& first = *copy_in(player, a);
  Rig& second = *copy_in(player, b);
  EXPECT_EQ(first.leader, &second);
  EXPECT_EQ(second.leader, &second);
  std::vector<Bone*> expected = second.parts();
  ASSERT_EQ(expected.size(), 8U);
  for (const Bone* bone : expected) EXPECT_EQ(bone->parent, &second.bones[2]);
  expected.push_back(nullptr);
  EXPECT_EQ(first.chosen, expected);
  EXPECT_EQ(first.weights, (std::map<Bone*, int>{{&second.bones[1], 7}, {&first.root, 8}}));
  EXPECT_EQ(player.client.digest(), stage.server.digest());
  first.leader = &first;
  EXPECT_NE(player.client.digest(), stage.server.digest());
}

TEST(NetLinks, AreNullWhileTheirTargetIsAway) {
  Stage stage;
  Player& player = stage.join();
  const Ref<Rig> a = stage.make();
  const Ref<Rig> b = stage.make();
  b->bones = {{.tag = 5}};
  a->leader = b.get();
  a->set_aim(b->bones.data());
  a->weights[a->aim()] = 1;
  a->bones = {{.parent = a->aim()}};
  b->leader = a.get();
  bool shows_b = false;
  stage.server.set_relevancy(
      [&](auto /*to*/, const tain::Object& object) { return shows_b || &object != b.get(); });
  player.client.on_despawn(
      [&](Ref<tain::Object> gone) { EXPECT_EQ(tain::cast<Rig>(gone)->leader, copy_in(player, a)); });
  for (const bool shows : {false, true, false, true}) {
    shows_b = shows;
    ASSERT_TRUE(stage.settle());
    player.heap.collect();
    const Rig& first = *copy_in(player, a);
    Rig* const second = copy_in(player, b);
    ASSERT_EQ(second != nullptr, shows);
    EXPECT_EQ(first.leader, second);
    EXPECT_EQ(first.aim(), shows ? second->bones.data() : nullptr);
    EXPECT_EQ(first.bones[0].parent, first.aim());
    EXPECT_EQ(first.weights.size(), shows ? 1U : 0U);
  }
  EXPECT_THAT(copy_in(player, a)->aims, ElementsAre(5, 0, 5));
  EXPECT_EQ(stage.errors, Lines{});
}

TEST(NetLinks, FollowATargetWhoseListIsRebuiltWithoutRunningAHook) {
  Stage stage;
  const Player& player = stage.join();
  const Ref<Rig> a = stage.make();
  const Ref<Rig> b = stage.make();
  b->bones.reserve(100);
  b->bones.push_back({.tag = 5});
  a->set_aim(b->bones.data());
  a->bones.resize(2);
  a->bones[0].parent = a->aim();
  a->bones[1].parent = a->bones.data();
  ASSERT_TRUE(stage.settle());
  b->bones.resize(100);
  ASSERT_TRUE(stage.settle());
  const Rig& first = *copy_in(player, a);
  EXPECT_EQ(first.aim(), copy_in(player, b)->bones.data());
  EXPECT_EQ(first.bones[0].parent, first.aim());
  EXPECT_THAT(first.aims, ElementsAre(5));
  EXPECT_EQ(first.bone_changes, 1);
}

TEST(NetLinks, StayWithATargetThatChangesIndex) {
  for (const bool is_pushed : {false, true}) {
    Stage stage;
    const Player& player = stage.join();
    const Ref<Rig> a = stage.make({.is_pushed = is_pushed});
    const Ref<Rig> b = stage.make();
    for (const int tag : {1, 2, 3}) b->owned.push_back(std::make_unique<Bone>(tag));
    a->set_aim(a->first = b->owned[2].get());
    ASSERT_TRUE(stage.settle());
    b->owned.erase(b->owned.begin());
    ASSERT_TRUE(stage.settle());
    EXPECT_EQ(copy_in(player, a)->aim(), copy_in(player, b)->owned[1].get());
    EXPECT_EQ(copy_in(player, a)->aim()->tag, 3);
    EXPECT_EQ(copy_in(player, a)->first, copy_in(player, a)->aim());
  }
}

TEST(NetLinks, NeverLeadToAnotherElementUnderLoss) {
  Stage stage(3);
  stage.weather = {.loss = 30, .repeats = 10, .most_delay = 4};
  const Player& player = stage.join(300);
  const Ref<Rig> a = stage.make();
  const Ref<Rig> b = stage.make();
  int tags = 0;
  int checked = 0;
  for (int tick = 0; tick < 400; ++tick) {
    a->set_aim(nullptr);
    const auto any = b->bones.begin() + static_cast<std::ptrdiff_t>(stage.random() % (b->bones.size() + 1));
    b->bones.size() > 20 && any != b->bones.end() ? b->bones.erase(any)
                                                  : b->bones.insert(any, {.tag = ++tags});
    // The holder's own state says which element it means.
    auto aimed = std::ranges::find(b->bones, a->root.tag, &Bone::tag);
    if (aimed == b->bones.end() || tick % 7 == 0)
      aimed = b->bones.begin() + static_cast<std::ptrdiff_t>(b->bones.size() / 2);
    a->set_aim(&*aimed);
    a->root.tag = aimed->tag;
    stage.tick();
    const Rig* const copy = copy_in(player, a);
    if (copy == nullptr || copy->aim() == nullptr) continue;
    ASSERT_EQ(copy->aim()->tag, copy->root.tag) << tick;
    ++checked;
  }
  EXPECT_GT(checked, 200);
  EXPECT_EQ(stage.errors, Lines{});
}

TEST(NetLinks, InAFormThatRefusesNullAreReportedAndComeBackWithTheirTarget) {
  tain::Registry registry = rigs();
  ASSERT_TRUE(registry.add<Walker>());
  netgame::Match match(0, {}, std::move(registry));
  const Player& player = match.join();
  const Ref<Walker> walker = match.heap.create<Walker>();
  const Ref<Rig> rig = match.heap.create<Rig>();
  walker->leash = Leash{&rig->root, 3};
  ASSERT_TRUE(match.server.add(walker) && match.server.add(rig));
  bool shows = true;
  match.server.set_relevancy(
      [&](auto /*to*/, const tain::Object& object) { return shows || &object != rig.get(); });
  for (const bool next : {true, false, true}) {
    shows = next;
    ASSERT_TRUE(match.settle());
    const Leash& leash = player.all<Walker>().at(0)->leash;
    EXPECT_EQ(leash.end, shows ? &player.all<Rig>().at(0)->root : nullptr);
    EXPECT_EQ(leash.length, shows ? 3 : 0);
    EXPECT_THAT(std::exchange(match.errors, {}), testing::SizeIs(shows ? 0 : 1));
  }
  EXPECT_TRUE(player.client.is_connected());
}

TEST(NetLinks, FollowAConstObjectThatAClientMakesAnew) {
  Stage stage;
  const Player& player = stage.join();
  const Ref<Rig> rig = stage.make();
  const Ref<Rack> rack = stage.make<Rack>();
  for (const int tag : {1, 2}) {
    rack->fixed = std::make_shared<const Rack::Peg>(tag);
    rig->peg = rack->fixed.get();
    ASSERT_TRUE(stage.settle());
    EXPECT_EQ(copy_in(player, rig)->peg, copy_in(player, rack)->fixed.get());
  }
}

TEST(NetLinks, IntoAnOwnersPropertyAreNullForOthers) {
  Stage stage;
  const Player& owner = stage.join();
  const Player& other = stage.join();
  const Ref<Rig> rig = stage.make();
  const Ref<Rack> rack = stage.make<Rack>({.owner = owner.id});
  rig->peg = &rack->secret;
  ASSERT_TRUE(stage.settle());
  EXPECT_EQ(copy_in(owner, rig)->peg, &copy_in(owner, rack)->secret);
  EXPECT_EQ(copy_in(other, rig)->peg, nullptr);
  ASSERT_TRUE(stage.server.set_owner(rack, other.id));
  ASSERT_TRUE(stage.settle());
  EXPECT_EQ(copy_in(other, rig)->peg, &copy_in(other, rack)->secret);
}

TEST(NetLinks, ToWhatIsNotReplicatedAreErrorsThatNameTheMember) {
  Stage stage;
  const Player& player = stage.join();
  const Ref<Rig> rig = stage.make();
  const Ref<Rack> rack = stage.make<Rack>();
  const auto errors = [&] {
    EXPECT_TRUE(stage.settle());
    return std::exchange(stage.errors, {});
  };
  rig->peg = &rack->local;
  EXPECT_THAT(errors(),
              ElementsAre(StartsWith("net_links::Rig.peg: its link leads to nothing that is replicated")));

  rack->pegs.resize(1);
  rig->peg = rack->pegs.data();
  EXPECT_EQ(errors(), Lines{});
  EXPECT_EQ(copy_in(player, rig)->peg, copy_in(player, rack)->pegs.data());
  stage.heap.destroy(rack);
  EXPECT_THAT(errors(), ElementsAre(StartsWith("net_links::Rig.peg: ")));
  EXPECT_EQ(copy_in(player, rig)->peg, nullptr);

  Bone outside;
  rig->peg = nullptr;
  rig->named["arm"] = {{.tag = 1}, {.tag = 2, .parent = &outside}, {.tag = 3}};
  EXPECT_THAT(errors(), ElementsAre(StartsWith("net_links::Rig.named[arm][1].parent: ")));
  EXPECT_EQ(copy_in(player, rig)->named["arm"].back().tag, 3);
}

struct Caller : tain::Object {
  TAIN_CLASS(Caller, tain::bases<tain::Object>)
  TAIN_MEMBER(bend, server_rpc) void bend(Bone bone) { last = bone.tag; }
  int last = 0;
};

TEST(NetLinks, InACallAreRefusedByName) {
  tain::Registry registry;
  ASSERT_TRUE(registry.add<Caller>());
  const auto server = tain::net::Server::create(registry);
  ASSERT_FALSE(server);
  EXPECT_THAT(server.error().message(), HasSubstr("Caller.bend: a remote call cannot take a link"));
}

/// Every link of a rig, by the tags of what it leads to. It fails on one that leads to none of `live`.
std::vector<int> links_of(Rig& rig, const std::set<const void*>& live) {
  const auto tag_of = [&](const Bone* bone) {
    EXPECT_TRUE(bone == nullptr || live.contains(bone));
    return live.contains(bone) ? bone->tag : 0;
  };
  EXPECT_TRUE(rig.leader == nullptr || live.contains(rig.leader));
  std::vector<int> tags;
  tags.reserve(rig.weights.size());
  for (const auto& [bone, weight] : rig.weights) tags.push_back(tag_of(bone) * 100 + weight);
  std::ranges::sort(tags);
  tags.push_back(live.contains(rig.leader) ? rig.leader->serial : 0);
  tags.push_back(tag_of(rig.aim()));
  for (const Bone* bone : rig.chosen) tags.push_back(tag_of(bone));
  for (const Bone* bone : rig.parts()) tags.push_back(tag_of(bone->parent));
  return tags;
}

std::map<int, std::vector<int>> links_of(const std::vector<Ref<Rig>>& all) {
  std::set<const void*> live;
  for (const Ref<Rig> rig : all) {
    live.insert(rig.get());
    for (const Bone* bone : rig->parts()) live.insert(bone);
  }
  std::map<int, std::vector<int>> links;
  for (const Ref<Rig> rig : all) links[rig->serial] = links_of(*rig, live);
  return links;
}

void reshape(Stage& stage, Ref<Rig>& rig) {
  const auto below = [&](std::size_t count) { return stage.random() % count; };
  const std::string name(1, static_cast<char>('a' + below(3)));
  switch (below(8)) {
    case 0:
      stage.heap.destroy(std::exchange(rig, stage.make()));
      break;
    case 1:
      rig->bones.resize(below(40));
      break;
    case 2:
      rig->named[name].emplace_front();
      break;
    case 3:
      rig->named.erase(name);
      break;
    case 4:
      rig->owned.insert(rig->owned.begin(), std::make_unique<Bone>());
      break;
    case 5:
      if (!rig->owned.empty()) rig->owned.erase(rig->owned.begin());
      break;
    case 6:
      rig->chosen.resize(below(6));
      break;
    default:
      below(2) == 0 ? void(rig->extra = 1) : void(rig->extra = Muscle());
  }
}

/// Mends the links that have lost their targets, and changes a few others.
void relink(Stage& stage, const std::vector<Ref<Rig>>& all) {
  std::vector<Bone*> parts;
  for (const Ref<Rig> rig : all) std::ranges::copy(rig->parts(), std::back_inserter(parts));
  const std::set<const Bone*> live(parts.begin(), parts.end());
  const auto any = [&] { return parts[stage.random() % parts.size()]; };
  const auto mend = [&](Bone*& link) {
    if (!live.contains(link) || stage.random() % 50 == 0) link = any();
  };
  for (Bone* bone : parts) {
    if (bone->tag == 0) bone->tag = ++stage.serial;
    mend(bone->parent);
  }
  for (const Ref<Rig> rig : all) {
    rig->leader = all[static_cast<std::size_t>(rig->serial) % all.size()].get();
    mend(rig->aimed);
    for (Bone*& link : rig->chosen) mend(link);
    std::erase_if(rig->weights, [&](const auto& entry) { return !live.contains(entry.first); });
    if (rig->weights.size() < 3) rig->weights[any()] = static_cast<int>(stage.random() % 100);
  }
}

TEST(NetLinks, NeverDangleAndCatchUpUnderLossAndReordering) {
  for (unsigned seed = 0; seed < 2; ++seed) {
    SCOPED_TRACE(seed);
    Stage stage(seed);
    stage.weather = {.loss = 25, .repeats = 10, .most_delay = 5};
    Player& player = stage.join(seed % 2 == 0 ? 0 : 400);
    std::vector<Ref<Rig>> all{stage.make(), stage.make(), stage.make()};
    const Rig* hidden = nullptr;
    stage.server.set_relevancy([&](auto /*to*/, const tain::Object& object) { return &object != hidden; });
    for (int round = 0; round < 3; ++round) {
      for (int tick = 0; tick < 40; ++tick) {
        reshape(stage, all[stage.random() % all.size()]);
        relink(stage, all);
        if (tick % 10 == 0) hidden = stage.random() % 2 == 0 ? all[0].get() : nullptr;
        stage.tick();
        player.heap.collect();
        (void)links_of(player.all<Rig>());
      }
      hidden = nullptr;
      ASSERT_TRUE(stage.settle());
      ASSERT_EQ(stage.errors, Lines{});
      ASSERT_EQ(links_of(player.all<Rig>()), links_of(all));
      EXPECT_EQ(player.client.digest(), stage.server.digest());
    }
  }
}

}  // namespace net_links
