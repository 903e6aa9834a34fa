// Structs that do not choose their properties.

#include <functional>
#include <memory>

#include <gmock/gmock.h>

#include "support/tables.hpp"

namespace plain_test {

using namespace tables;
using namespace tain::annotations;
using testing::HasSubstr;

struct Vec2 {
  float x, y;
};
struct Body : Vec2 {
  double mass;
  std::vector<Vec2> path;
  void step() {}
  static inline int bodies = 0;
};

TEST(PlainStruct, EveryMemberIsEditableAndSaved) {
  EXPECT_EQ(property_names<Body>(), (Names{"x", "y", "mass", "path"}));
  for (const tain::Property& each : tain::type_of<Body>().properties()) {
    EXPECT_EQ(flags_of(each), "editable saved");
  }
}

enum class Rarity { common };

class [[=named("Loot"), =versioned(1), =retired("gold")]] Loot {
  [[=transient]] void* cache_ = nullptr;

 public:
  int count = 1;
  [[=transient]] int total = 0;
  [[=bounded(0, 9), =renamed_from("place"), =mandatory, =as_key, =per_instance, =42]] int slot = 0;
  [[=as_number, =tooltip("How rare")]] Rarity rarity{};
  [[=callable]] void reset() {}
  [[=after_load]] void loaded() {}
  [[=getter("twice")]] int twice() const { return 2 * count; }
};

TEST(PlainStruct, AnnotationsThatChooseNothingLeaveItPlain) {
  EXPECT_EQ(property_names<Loot>(), (Names{"cache_", "count", "total", "slot", "rarity", "twice"}));
  for (const char* name : {"count", "slot", "rarity"})
    EXPECT_EQ(flags_of(property<Loot>(name)), "editable saved");
  EXPECT_EQ(flags_of(property<Loot>("total")), "transient");
  EXPECT_EQ(flags_of(property<Loot>("twice")), "read_only");
  EXPECT_EQ(names_in(tain::type_of<Loot>().functions()), Names{"reset"});
}

template <tain::Flag Choice>
struct Chooses {
  int before;
  [[=Choice]] int chosen;
};
struct ChoosesByGetter {
  int count;
  [[=getter("size"), =read_only]] int size() const { return count; }
};
struct Actor : tain::Object {
  int health;
};

TEST(PlainStruct, ChoosingOnePropertyOrBeingAnObjectEndsThat) {
  EXPECT_EQ(property_names<Chooses<saved>>(), Names{"chosen"});
  EXPECT_EQ(property_names<Chooses<editable>>(), Names{"chosen"});
  EXPECT_EQ(property_names<Chooses<replicated>>(), Names{"chosen"});
  EXPECT_EQ(property_names<ChoosesByGetter>(), Names{"size"});
  EXPECT_EQ(property_names<Actor>(), Names{});
}

struct Derived : Chooses<saved> {
  int edge;
};
struct ChoosesAgain : Derived {
  int unlisted;
  [[=editable]] int glow;
};

TEST(PlainStruct, EachClassIsJudgedOnItsOwnMembers) {
  EXPECT_EQ(property_names<ChoosesAgain>(), (Names{"chosen", "edge", "glow"}));
  EXPECT_EQ(flags_of(property<ChoosesAgain>("edge")), "editable saved");
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
struct Aliased {
  char tag;
  union {
    float x, r, s;
  };
  struct {
    short lap;
    union {
      double y, g;
    };
  };
};
#pragma GCC diagnostic pop

TEST(PlainStruct, TheFirstAliasInAnAnonymousUnionIsTheProperty) {
  const Aliased aliased{};
  EXPECT_EQ(property_names<Aliased>(), (Names{"tag", "x", "lap", "y"}));
  EXPECT_EQ(property<Aliased>("x").get_if<float>(aliased), &aliased.x);
  EXPECT_EQ(property<Aliased>("y").get_if<double>(aliased), &aliased.y);
}

struct Chosen {
  union {
    float x;
    [[=tain::saved]] float red;
  };
};

TEST(AnonymousUnion, AnAnnotationPicksTheAlias) { EXPECT_EQ(property_names<Chosen>(), Names{"red"}); }

union Either {
  int whole;
  double real;
};

struct Awkward {
  int steps;
  int& shared;
  void (*callback)();
  void* user_data;
  const int limit;
  Either either;
  union {
    int whole;
    double real;
  };
  std::function<void()> closure;
  std::vector<int*> pointers;
  std::vector<int>::iterator cursor;
  long double wide;
};

TEST(PlainStruct, WhatCannotBeStoredIsListedAsOpaque) {
  const auto properties = tain::type_of<Awkward>().properties();
  ASSERT_EQ(names_in(properties), (Names{"steps", "shared", "callback", "user_data", "limit", "either",
                                         "whole", "closure", "pointers", "cursor", "wide"}));
  for (const tain::Property& each : properties.subspan(1)) {
    EXPECT_EQ(each.type().kind(), tain::Kind::opaque) << each.name();
    EXPECT_FALSE(each.has(tain::editable)) << each.name();
  }
}

struct Settings {
  int steps = 4;
  void (*callback)() = nullptr;
};
struct DescribedSettings {
  int steps = 4;
  void (*callback)() = nullptr;
};
TAIN_DESCRIBE(DescribedSettings, steps, (callback, transient))

TEST(PlainStruct, SavingNamesAnOpaqueMemberUntilItIsTransient) {
  const auto refused = tain::text::save(Settings{});
  ASSERT_FALSE(refused);
  EXPECT_THAT(refused.error().message(), HasSubstr("callback"));
  EXPECT_EQ(tain::text::save(DescribedSettings{}).value_or(""), "steps=4\n");
}

struct Shared : virtual Vec2 {
  int own = 0;
};

TEST(PlainStruct, AVirtualBaseIsOpaque) {
  EXPECT_EQ(property_names<Shared>(), (Names{"plain_test::Vec2", "own"}));
  const auto refused = tain::text::save(Shared{});
  ASSERT_FALSE(refused);
  EXPECT_THAT(refused.error().message(), HasSubstr("Vec2"));
}

class Sealed {
  [[maybe_unused]] int secret_ = 0;
};
struct Extended : Sealed {
  int own = 0;
};
struct Holder {
  Sealed sealed;
  Extended extended;
};

TEST(PlainStruct, PrivateDataEvenInABaseIsNeverAnEmptyRecord) {
  EXPECT_EQ(property<Holder>("sealed").type().kind(), tain::Kind::opaque);
  EXPECT_EQ(property<Holder>("extended").type().kind(), tain::Kind::opaque);
}

class Service {
  [[maybe_unused]] int secret_ = 0;

 public:
  [[=callable]] void start() {}
};
struct OnSealed : Sealed {
  int own = 0;
  [[=transient]] int total = 0;
};
struct OnService : Service {
  int own = 0;
};
class PrivateOnSaved : public Derived {
  [[maybe_unused]] int secret_ = 0;
};

TEST(PlainStruct, SavingRefusesPrivateDataThatNobodyDecidedOn) {
  const OnSealed on_sealed;
  const OnService on_service;
  const PrivateOnSaved on_saved{};
  for (const tain::View object : {tain::View(on_sealed), tain::View(on_service), tain::View(on_saved)}) {
    const auto refused = tain::text::save(object);
    ASSERT_FALSE(refused) << object.type().name();
    EXPECT_THAT(refused.error().message(), HasSubstr("transient"));
  }
}

class [[=transient]] Counted {
  [[maybe_unused]] int users_ = 0;
};
struct Excused : [[=transient]] Sealed,
                 [[=transient]] Service,
                 [[=transient]] Vec2,
                 [[=transient]] std::vector<int>,
                 Counted,
                 std::enable_shared_from_this<Excused> {
  int own = 1;
};
struct [[=saved]] SavedObject : tain::Object,
                                [[=transient]] virtual Sealed,
                                Counted,
                                std::enable_shared_from_this<SavedObject> {
  int own = 2;
};
struct SharedNode : std::enable_shared_from_this<SharedNode> {
  int own = 3;
};

TEST(PlainStruct, ATransientBaseKeepsItsPropertiesAndFunctionsButSavesNothing) {
  EXPECT_EQ(flags_of(property<Excused>("x")), "editable transient");
  EXPECT_EQ(names_in(tain::type_of<Excused>().functions()), Names{"start"});
  EXPECT_EQ(tain::text::save(Excused()).value_or(""), "own=1\n");
  EXPECT_EQ(tain::text::save(*tain::make_unique<SavedObject>()).value_or(""), "own=2\n");
  EXPECT_EQ(tain::text::save(SharedNode()).value_or(""), "own=3\n");
}

struct BodyDef : Vec2 {
  int kind = 1;
  void* user_data = nullptr;
  union {
    float mass = 2, weight;
  };
  unsigned awake : 1 = 1;
  float damping = 3;
  int speed() const { return 4; }
};
TAIN_DESCRIBE((BodyDef, and_the_rest), (damping, named("drag")), (user_data, transient), weight,
              (speed, getter("speed")))

class Joint {
  [[maybe_unused]] int solver_index_ = 0;

 public:
  int limit = 5;
};
TAIN_DESCRIBE((Joint, and_the_rest, partial))

TEST(AndTheRest, UnlistedMembersAndBasesArePlainAndKeepTheirOrder) {
  EXPECT_EQ(property_names<BodyDef>(),
            (Names{"x", "y", "kind", "user_data", "weight", "awake", "drag", "speed"}));
  EXPECT_EQ(flags_of(property<BodyDef>("kind")), "editable saved");
  EXPECT_EQ(tain::text::save(BodyDef{}).value_or(""), "x=0\ny=0\nkind=1\nweight=2\nawake=1\ndrag=3\n");
  EXPECT_EQ(tain::text::save(Joint{}).value_or(""), "limit=5\n");
}

typedef struct {
  struct {
    int width;
  } size;
  enum { windowed, full } mode;
} CStyle;

TEST(PlainStruct, UnnamedTypesFromCWork) {
  CStyle style{{640}, CStyle::full};
  EXPECT_EQ(tain::type_of<CStyle>().name(), "plain_test::CStyle");
  EXPECT_EQ(tain::text::save(style).value_or(""), "size.width=640\nmode=full\n");
}

TEST(PlainStruct, ALocalOneWorks) {
  struct Local {
    int count;
  };
  EXPECT_EQ(tain::type_of<Local>().name(), "Local");
  EXPECT_EQ(property_names<Local>(), Names{"count"});
}

struct Empty {};
struct Overlapping {
  [[no_unique_address]] Empty nothing;
  int count;
};

TEST(PlainStruct, AnEmptyMemberIsAnEmptyRecord) {
  const Overlapping object{};
  EXPECT_TRUE(property<Overlapping>("nothing").type().properties().empty());
  EXPECT_EQ(property<Overlapping>("count").get_if<int>(object), &object.count);
}

}  // namespace plain_test
