// Structs that say nothing about themselves.

#include <functional>

#include <gmock/gmock.h>

#include "support/tables.hpp"

namespace plain_test {

using namespace tables;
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

struct OneFunction {
  int count;
  [[=tain::callable]] void reset() {}
};

TEST(PlainStruct, OneAnnotationAnywhereEndsThat) { EXPECT_EQ(property_names<OneFunction>(), Names{}); }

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
  float real;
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
    float real;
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
