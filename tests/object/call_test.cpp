// Functions in the tables, and calls by name and through handles.

#include <gmock/gmock.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tain/tain.hpp>
#include <utility>
#include <vector>

#include "object/outcome.hpp"

namespace arena {

using namespace tain::annotations;
using outcome::error_of;
using testing::HasSubstr;
using Texts = std::vector<std::string_view>;
using Views = std::vector<tain::View>;
using Bag = std::vector<std::unique_ptr<int>>;

struct Point {
  int x = 0;
  int y = 0;
};
TAIN_DESCRIBE(Point, x, y)

struct Fighter {
  TAIN_CLASS(Fighter)
  virtual ~Fighter() = default;

  TAIN_MEMBER(health, saved) int health = 100;
  Point home{1, 2};
  Bag bag;

  TAIN_MEMBER(damage, callable, tooltip("Hurts"), with_parameter("amount"), with_parameter("critical")) int
  damage(int amount, bool critical = false) {
    return health -= critical ? 2 * amount : amount;
  }
  TAIN_MEMBER(alive, callable) bool alive() const noexcept { return health > 0; }
  TAIN_MEMBER(sum, callable) static int sum(int a, int b = 10) { return a + b; }
  TAIN_MEMBER(rank, callable) virtual int rank() const { return 1; }
  TAIN_MEMBER(locate, callable) void locate(Point& out) const { out = home; }
  TAIN_MEMBER(aim, callable) int aim(Point* at) { return at != nullptr ? ++at->x : -1; }
  TAIN_MEMBER(peek, callable) int peek(const Point* at) const { return at != nullptr ? at->y : -1; }
  TAIN_MEMBER(greet, callable) std::string greet(std::string_view first, const char* second) const {
    return std::string(first) + second;
  }
  TAIN_MEMBER(title, callable) std::string_view title() const { return "Sir"; }
  TAIN_MEMBER(base, callable) Point* base(bool found) {
    --health;
    return found ? &home : nullptr;
  }
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the case under test
  TAIN_MEMBER(same, callable) const Point& same(const Point& point) const { return point; }
  TAIN_MEMBER(stow, callable) void stow(std::unique_ptr<int> item) { bag.push_back(std::move(item)); }
  TAIN_MEMBER(refill, callable) void refill(Bag items) { bag = std::move(items); }
  TAIN_MEMBER(carried, callable) const Bag& carried() const { return bag; }
  TAIN_MEMBER(drop, callable) std::unique_ptr<int> drop() { return std::move(bag.back()); }
  TAIN_MEMBER(spend, callable) tain::Result<int> spend(int amount) {
    if (amount > health) return std::unexpected(tain::Error(tain::ErrorCode::out_of_range, "too dear"));
    return health -= amount;
  }
  TAIN_MEMBER(rest, callable) tain::Result<void> rest(std::optional<int> hours) {
    if (!hours) return std::unexpected(tain::Error(tain::ErrorCode::not_found, "how long?"));
    return {};
  }
  TAIN_MEMBER(show, callable) static std::string show(tain::View value) {
    std::string text(value.type().name());
    for (const tain::Property& property : value.type().properties())
      text += " " + std::string(property.name()) + "=" + *tain::get_text(value, property.name());
    return text;
  }

 private:
  TAIN_MEMBER(secret, callable) int secret(int offset = 2) const { return health + offset; }
};

struct Banner {
  TAIN_CLASS(Banner)
  virtual ~Banner() = default;
  TAIN_MEMBER(colour, saved) int colour = 0;
};

struct Knight : Banner, Fighter {
  TAIN_CLASS(Knight, bases<Banner, Fighter>)
  TAIN_MEMBER(rank, callable) int rank() const override { return 2; }
};

struct King : Knight {
  TAIN_CLASS(King, bases<Knight>)
};

struct Judge {
  TAIN_CLASS(Judge)
  TAIN_MEMBER(pick, callable, with_signature<int(int)>) int pick(int /*unused*/) { return 1; }
  TAIN_MEMBER(pick, callable, with_signature<int(int) const>) int pick(int /*unused*/) const { return 2; }
  TAIN_MEMBER(pick, callable, with_signature<int(double)>) int pick(double /*unused*/) { return 3; }
  TAIN_MEMBER(pick, callable, with_signature<int(std::string_view)>) int pick(std::string_view /*unused*/) {
    return 4;
  }

  TAIN_MEMBER(hand, callable, with_signature<int(const Point&)>) int hand(const Point& /*unused*/) {
    return 1;
  }
  TAIN_MEMBER(hand, callable, with_signature<int(Point&)>) int hand(Point& /*unused*/) { return 2; }
  TAIN_MEMBER(hand, callable, with_signature<int(Point*)>) int hand(Point* /*unused*/) { return 4; }

  TAIN_MEMBER(keep, callable, with_signature<int(const Point&)>) int keep(const Point& /*unused*/) {
    return 1;
  }
  TAIN_MEMBER(keep, callable, with_signature<int(Point&&)>) int keep(Point&& /*unused*/) { return 2; }

  TAIN_MEMBER(meet, callable, with_signature<int(Fighter&)>) static int meet(Fighter& /*unused*/) {
    return 1;
  }
  TAIN_MEMBER(meet, callable, with_signature<int(Knight&)>) static int meet(Knight& /*unused*/) { return 2; }
};

const tain::Function& function(std::string_view name) {
  return *tain::type_of<Fighter>().find_function(name);
}

static_assert(tain::type_of<Fighter>().find_function("damage")->parameters()[1].name() == "critical");

TEST(Function, TheTableHoldsNamesTypesAndAnnotations) {
  const tain::Function& damage = function("damage");
  ASSERT_EQ(damage.parameters().size(), 2U);
  EXPECT_EQ(damage.parameters()[0].name(), "amount");
  EXPECT_EQ(damage.parameters()[0].type().name(), "i32");
  EXPECT_FALSE(damage.parameters()[0].has_default());
  EXPECT_TRUE(damage.parameters()[1].has_default());
  EXPECT_EQ(damage.tooltip(), "Hurts");
  EXPECT_EQ(damage.signature(), "i32 arena::Fighter::damage(i32 amount, [bool critical])");
  EXPECT_TRUE(function("alive").is_const());
  EXPECT_TRUE(function("sum").is_static());
  EXPECT_EQ(function("locate").return_type(), nullptr);
  EXPECT_EQ(function("spend").return_type()->name(), "i32");
}

TEST(Function, TheTableSaysHowEachArgumentIsPassed) {
  const auto passing = [](std::string_view name) { return function(name).parameters()[0].passing(); };
  EXPECT_EQ(passing("same"), tain::Passing::in);
  EXPECT_EQ(passing("locate"), tain::Passing::out);
  EXPECT_EQ(passing("stow"), tain::Passing::take);
  EXPECT_EQ(passing("aim"), tain::Passing::pointer);
  EXPECT_EQ(passing("peek"), tain::Passing::const_pointer);
  EXPECT_EQ(passing("show"), tain::Passing::any);
}

TEST(Call, TakesTypedArgumentsViewsOrText) {
  Fighter fighter;
  int amount = 4;
  EXPECT_EQ(tain::call<int>(fighter, "damage", 10, true), 80);
  EXPECT_EQ(*tain::call_views(fighter, "damage", Views{amount})->get_if<int>(), 76);
  EXPECT_EQ(*tain::call_text(fighter, "damage", Texts{"3", "true"})->get_if<int>(), 70);
  EXPECT_EQ(function("damage").call<int>(fighter, 10, true), 50);
  EXPECT_EQ(*function("damage").call_views(fighter, Views{amount})->get_if<int>(), 46);
  EXPECT_EQ(*function("damage").call_text(fighter, Texts{"3", "true"})->get_if<int>(), 40);
}

TEST(Call, SuppliesDefaultsAndReachesPrivateAndStaticFunctions) {
  Fighter fighter;
  EXPECT_EQ(tain::call<int>(fighter, "damage", 10), 90);
  EXPECT_EQ(tain::call<int>(fighter, "secret", 5), 95);
  EXPECT_EQ(tain::call<int>(fighter, "secret"), 92);
  EXPECT_EQ(tain::call<int>(fighter, "sum", 1), 11);
  EXPECT_EQ(tain::call<int>(tain::View(tain::type_of<Fighter>()), "sum", 1, 2), 3);
}

TEST(Call, ConvertsArgumentsAndResultsWithoutLoss) {
  Fighter fighter;
  EXPECT_EQ(tain::call<double>(fighter, "damage", 10LL), 90.0);
  EXPECT_TRUE(tain::call(fighter, "damage", 10));
  EXPECT_FALSE(tain::call(fighter, "damage", 1LL << 40));
  EXPECT_FALSE(tain::call(fighter, "damage", 1.5));
  EXPECT_EQ(fighter.health, 80);
}

TEST(Call, AConstObjectAllowsOnlyConstFunctions) {
  const Fighter fighter{};
  EXPECT_EQ(tain::call<bool>(fighter, "alive"), true);
  EXPECT_THAT(error_of(tain::call<int>(fighter, "damage", 10, true)), HasSubstr("the object is const"));
  EXPECT_THAT(error_of(function("damage").call<int>(fighter, 10, true)), HasSubstr("the object is const"));
}

TEST(Call, AnOutParameterWritesToTheCallersVariable) {
  Fighter fighter;
  Point typed;
  Point viewed;
  ASSERT_TRUE(tain::call(fighter, "locate", typed));
  ASSERT_TRUE(tain::call_views(fighter, "locate", Views{viewed}));
  EXPECT_EQ(typed.y, 2);
  EXPECT_EQ(viewed.y, 2);
  EXPECT_THAT(error_of(tain::call(fighter, "locate", std::as_const(typed))), HasSubstr("not const"));
  EXPECT_THAT(error_of(tain::call(fighter, "locate", Point{})), HasSubstr("must be a variable"));
  EXPECT_THAT(error_of(tain::call(fighter, "locate", nullptr)), HasSubstr("cannot be null"));
}

TEST(Call, PointersMayBeNullAndKeepTheirConst) {
  Fighter fighter;
  Point point{5, 6};
  EXPECT_EQ(tain::call<int>(fighter, "aim", &point), 6);
  EXPECT_EQ(tain::call<int>(fighter, "aim", nullptr), -1);
  EXPECT_EQ(*tain::call_text(fighter, "aim", Texts{"null"})->get_if<int>(), -1);
  EXPECT_EQ(*tain::call_views(fighter, "aim", Views(1))->get_if<int>(), -1);
  EXPECT_EQ(tain::call<int>(fighter, "peek", &std::as_const(point)), 6);
  EXPECT_FALSE(tain::call<int>(fighter, "aim", &std::as_const(point)));
  EXPECT_EQ(point.x, 6);
}

TEST(Call, EveryKindOfTextIsAString) {
  Fighter fighter;
  const std::string owned = "ab";
  const char* const none = nullptr;
  EXPECT_EQ(tain::call<std::string>(fighter, "greet", "ab", std::string_view("cde", 2)), "abcd");
  EXPECT_EQ(tain::call<std::string>(fighter, "greet", owned, owned), "abab");
  EXPECT_EQ(tain::call<std::string>(fighter, "title"), "Sir");
  EXPECT_THAT(error_of(tain::call(fighter, "greet", owned, none)), HasSubstr("string cannot be null"));
}

TEST(Call, MoveOnlyValuesMoveInAndOut) {
  Fighter fighter;
  auto item = std::make_unique<int>(5);
  const int* const address = item.get();
  ASSERT_TRUE(tain::call(fighter, "stow", std::move(item)));
  EXPECT_EQ(tain::call<const Bag*>(fighter, "carried"), &fighter.bag);
  EXPECT_EQ(tain::call<std::unique_ptr<int>>(fighter, "drop")->get(), address);
  ASSERT_TRUE(tain::call(fighter, "refill", Bag(3)));
  EXPECT_EQ(fighter.bag.size(), 3U);
}

TEST(Call, AVariableIsCopiedAndNotEmptied) {
  Fighter fighter;
  auto item = std::make_unique<int>(5);
  ASSERT_TRUE(tain::call(fighter, "stow", item));
  ASSERT_NE(item, nullptr);
  EXPECT_EQ(*fighter.bag.at(0), 5);
}

TEST(Call, AReturnedPointerComesBackAsAPointerAViewOrACopy) {
  Fighter fighter;
  EXPECT_EQ(tain::call<Point*>(fighter, "base", true), &fighter.home);
  EXPECT_EQ(tain::call<Point*>(fighter, "base", false), nullptr);
  EXPECT_EQ(tain::call<tain::View>(fighter, "base", true)->address(), &fighter.home);
  EXPECT_EQ(tain::call<Point>(fighter, "base", true)->y, 2);
  EXPECT_EQ(error_of(tain::call<Point>(fighter, "base", false)), "the function returned null");
  EXPECT_FALSE(tain::call<Point*>(fighter, "same", fighter.home));
}

TEST(Call, AReferenceToAConvertedArgumentComesBackAsACopy) {
  Fighter fighter;
  const auto result = tain::call_text(fighter, "same", Texts{"{x=3, y=4}"});
  ASSERT_TRUE(result);
  ASSERT_NE(result->get_if<Point>(), nullptr);
  EXPECT_EQ(result->get_if<Point>()->y, 4);
}

TEST(Call, AFunctionsOwnErrorIsTheCallsError) {
  Fighter fighter;
  EXPECT_EQ(tain::call<int>(fighter, "spend", 30), 70);
  EXPECT_EQ(error_of(tain::call<int>(fighter, "spend", 71)), "too dear");
  EXPECT_TRUE(tain::call(fighter, "rest", 8));
  EXPECT_EQ(error_of(tain::call(fighter, "rest", std::nullopt)), "how long?");
}

TEST(Call, AViewParameterTakesAnyValue) {
  Fighter fighter;
  EXPECT_EQ(tain::call<std::string>(fighter, "show", Point{3, 4}), "arena::Point x=3 y=4");
  EXPECT_EQ(tain::call<std::string>(fighter, "show", fighter), "arena::Fighter health=100");
  EXPECT_EQ(tain::call<std::string>(fighter, "show", 1.5), "f64");
  EXPECT_EQ(*tain::call_text(fighter, "show", Texts{"7"})->get_if<std::string>(), "string");
}

TEST(Call, AMistakeShowsTheSignatureAndCallsNothing) {
  Fighter fighter;
  const std::string signature = "; the signature is i32 arena::Fighter::damage(i32 amount, [bool critical])";
  EXPECT_EQ(error_of(tain::call(fighter, "damage")),
            "arena::Fighter.damage: it takes 1 to 2 arguments, not 0" + signature);
  EXPECT_EQ(error_of(tain::call(fighter, "damage", 1, "yes")),
            "arena::Fighter.damage, argument 2 (critical): a value of type string cannot be used as bool" +
                signature);
  EXPECT_EQ(error_of(tain::call<Point>(fighter, "damage", 1)),
            "arena::Fighter.damage: it does not return arena::Point" + signature);
  EXPECT_THAT(error_of(tain::call_text(fighter, "damage", Texts{"12abc"})), testing::EndsWith(signature));
  EXPECT_THAT(error_of(tain::call_text(fighter, "damage", Texts(40, "1"))), HasSubstr("not 40" + signature));
  EXPECT_THAT(error_of(tain::call<Banner>(fighter, "base", true)),
              HasSubstr("does not return arena::Banner"));
  EXPECT_EQ(error_of(tain::call(fighter, "damag")),
            R"(arena::Fighter has no function "damag"; did you mean "damage"?)");
  EXPECT_EQ(fighter.health, 100);
}

TEST(Call, AHandleWorksOnDerivedObjectsOnly) {
  Knight knight;
  Banner banner;
  EXPECT_EQ(function("damage").call<int>(knight, 10, true), 80);
  EXPECT_EQ(function("damage").call<int>(knight, 10), 70);
  EXPECT_EQ(tain::call<int>(knight, "damage", 10, true), 50);
  EXPECT_EQ(knight.health, 50);
  EXPECT_FALSE(function("damage").call<int>(std::as_const(knight), 10, true));
  for (const tain::View wrong : {tain::View(banner), tain::View(), tain::View(tain::type_of<Fighter>())})
    EXPECT_THAT(error_of(function("damage").call<int>(wrong, 10, true)), HasSubstr("of its own class"));
  Fighter fighter;
  EXPECT_FALSE(tain::type_of<Knight>().find_function("damage")->call<int>(fighter, 10, true));
}

TEST(Call, AVirtualFunctionRunsItsOverride) {
  King king;
  EXPECT_EQ(tain::call<int>(static_cast<Fighter&>(king), "rank"), 2);
  EXPECT_EQ(tain::call<int>(king, "rank"), 2);
  EXPECT_EQ(tain::type_of<King>().functions().size(), tain::type_of<Fighter>().functions().size());
}

TEST(Overload, IsChosenByTypeAndConst) {
  Judge judge;
  EXPECT_EQ(tain::call<int>(judge, "pick", 1), 1);
  EXPECT_EQ(tain::call<int>(std::as_const(judge), "pick", 1), 2);
  EXPECT_EQ(tain::call<int>(judge, "pick", 1.0F), 3);
  EXPECT_EQ(tain::call<int>(judge, "pick", "1"), 4);
}

TEST(Overload, TextGoesToTheTypeThatAcceptsLeast) {
  Judge judge;
  EXPECT_EQ(*tain::call_text(judge, "pick", Texts{"1"})->get_if<int>(), 1);
  EXPECT_EQ(*tain::call_text(judge, "pick", Texts{"1.5"})->get_if<int>(), 3);
  EXPECT_EQ(*tain::call_text(judge, "pick", Texts{"one"})->get_if<int>(), 4);
}

TEST(Overload, FollowsTheLanguageAmongReferencesAndBases) {
  Judge judge;
  Point point;
  King king;
  EXPECT_EQ(tain::call<int>(judge, "hand", std::as_const(point)), judge.hand(std::as_const(point)));
  EXPECT_EQ(tain::call<int>(judge, "hand", point), judge.hand(point));
  EXPECT_EQ(tain::call<int>(judge, "hand", Point{}), judge.hand(Point{}));
  EXPECT_EQ(tain::call<int>(judge, "keep", point), judge.keep(point));
  EXPECT_EQ(tain::call<int>(judge, "keep", Point{}), judge.keep(Point{}));
  EXPECT_EQ(tain::call<int>(judge, "hand", &point), judge.hand(&point));
  EXPECT_EQ(tain::call<int>(judge, "meet", king), Judge::meet(king));
}

TEST(Overload, NoFitShowsEverySignature) {
  Judge judge;
  EXPECT_THAT(error_of(tain::call(judge, "meet", 1)),
              testing::AllOf(HasSubstr("fit no overload"), HasSubstr("meet(arena::Fighter&"),
                             HasSubstr("meet(arena::Knight&")));
}

struct Scale {
  TAIN_CLASS(Scale)
  TAIN_MEMBER(weigh, callable, with_signature<void(short)>) void weigh(short /*unused*/) { ++calls; }
  TAIN_MEMBER(weigh, callable, with_signature<void(long)>) void weigh(long /*unused*/) { ++calls; }
  int calls = 0;
};

TEST(Overload, ATieIsAnError) {
  Scale scale;
  const auto result = tain::call(scale, "weigh", 1);
  ASSERT_FALSE(result);
  EXPECT_EQ(result.error().code(), tain::ErrorCode::ambiguous);
  EXPECT_EQ(scale.calls, 0);
}

}  // namespace arena
