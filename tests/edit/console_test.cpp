// The console's commands, as people type them, and its completion.
#include <stdexcept>

#include "edit/desk.hpp"

namespace edit_console_test {

using namespace desk;
using Lines = std::vector<std::string>;

namespace rival {
struct Circle {
  TAIN_CLASS(Circle)
};
}  // namespace rival

class EditConsole : public Desk {
 protected:
  std::string run(std::string_view line) { return outcome::text_of(console.run(line)); }

  Ref<Unit> boss = heap.create<Unit>();
  corpus::Item loose{"rope", 2};
  std::map<std::string, tain::View, std::less<>> views{
      {"a", *a}, {"b", *b}, {"Big Boss v1.2", *boss}, {"loose", loose}};
  tain::ConsoleObjects objects{[this](std::string_view name) {
                                 const auto found = views.find(name);
                                 return found != views.end() ? found->second : tain::View();
                               },
                               [this] {
                                 Lines names;
                                 for (const auto& entry : views) names.push_back(entry.first);
                                 return names;
                               }};
  tain::Console console{registry, objects, &history};
};

TEST_F(EditConsole, SetPrintsNothingAndGetPrintsTheBareValue) {
  int health = 0;
  for (const char* start : {"set a.health ", "  SET\ta.health   ",
                            "set a.health=", "Set a.health = ", "\xef\xbb\xbfset a.health "}) {
    for (const char* end : {"", " \r\n", "  # why not"}) {
      EXPECT_EQ(run(start + std::to_string(++health) + end), "");
      EXPECT_EQ(a->health, health);
    }
  }
  EXPECT_EQ(run("get a.health\r"), "15");
  for (const char* nothing : {"", " \r\n", "#set a.health 1", "  # a \"note"}) EXPECT_EQ(run(nothing), "");
  EXPECT_EQ(run("set a.position {x=1, y=2}"), "");
  EXPECT_EQ(run("get a.position"), "{x=1, y=2, z=0}");
  EXPECT_EQ(run("set a.stock[iron ore] 4"), "");
  EXPECT_EQ(a->stock.at("iron ore"), 4);
  EXPECT_EQ(run("set loose.count 9"), "");
  EXPECT_EQ(loose.count, 9);
}

TEST_F(EditConsole, AStringIsTheRestOfTheLineOrWhatIsInQuotes) {
  const std::pair<std::string, std::string> cases[] = {{"Sir  Robin ", "Sir  Robin"},
                                                       {R"(" a # b\n")", " a # b\n"},
                                                       {R"("")", ""},
                                                       {"Player #1", "Player #1"},
                                                       {"a 6\" nail # long", "a 6\" nail"},
                                                       {R"("a" or "b")", R"("a" or "b")"},
                                                       {"=)", "=)"},
                                                       {"null", "null"}};
  for (const auto& [typed, meant] : cases) {
    EXPECT_EQ(run("set a.name " + typed), "");
    EXPECT_EQ(a->name, meant);
    EXPECT_EQ(run("get a.name"), meant);
  }
}

TEST_F(EditConsole, AReferenceIsTheNameOfItsObject) {
  EXPECT_EQ(run("set a.target b"), "");
  EXPECT_EQ(a->target, b);
  EXPECT_EQ(run("get a.target"), "b");
  EXPECT_EQ(run(R"(set a.friends [b, "Big Boss v1.2", null])"), "");
  EXPECT_EQ(a->friends, (std::vector<Ref<Unit>>{b, boss, {}}));
  a->friends.push_back(heap.create<Unit>());
  EXPECT_EQ(run("get a.friends"), R"([b, "Big Boss v1.2", null, <desk::Unit>])");
  EXPECT_EQ(run(R"(set "Big Boss v1.2" {target=a, health=3})"), "");
  EXPECT_EQ(run(R"(get "Big Boss v1.2".target.friends[1].health)"), "3");
  EXPECT_EQ(run("set a.target null"), "");
  EXPECT_EQ(run("get a.target"), "null");
}

TEST_F(EditConsole, APointerTakesAnyTypeOfTheRegistryByItsShortName) {
  EXPECT_EQ(run("set a.shape {$type=Circle, radius=3}"), "");
  EXPECT_EQ(run("set a.shape {$type=circle, at={x=1}}"), "");
  EXPECT_EQ(a->shape->identity().second, 3);
  ASSERT_TRUE(registry.add<rival::Circle>());
  EXPECT_TRUE(fails(console.find_type("Circle"), ErrorCode::ambiguous, "corpus::Circle"));
  EXPECT_EQ(console.find_type("rival::Circle").value(), &tain::type_of<rival::Circle>());
  EXPECT_TRUE(fails(console.find_type("nit"), ErrorCode::not_found, "did you mean \"desk::Unit\""));
}

TEST_F(EditConsole, ACallMayBeSpelledInSeveralWays) {
  EXPECT_EQ(run("call a.damage 10 true"), "80");
  EXPECT_EQ(run("call a damage 10 no"), "70");
  EXPECT_EQ(run("call a.damage(10, true)"), "50");
  EXPECT_EQ(run("call a damage ( 1,false )"), "49");
  EXPECT_EQ(run(R"(call a.rename "Sir, Robin" blue)"), "");
  EXPECT_EQ(a->name, "Sir, Robin");
  EXPECT_EQ(run("call a.rename(Sir Robin, green)"), "");
  EXPECT_EQ(a->name, "Sir Robin");
  EXPECT_EQ(run("call a.weapon.fire()"), "5");
  EXPECT_EQ(run("call a.weapon fire"), "4");
  EXPECT_EQ(run("call a.relic.is_empty"), "false");
  EXPECT_EQ(run("call Unit.twice 21"), "42");
  EXPECT_EQ(run("call a.attack b"), "");
  EXPECT_EQ(run("call a.victim"), "b");
  EXPECT_EQ(run("call a.target.damage 1 false"), "94");
  EXPECT_EQ(run("call a.heal b"), "");
  EXPECT_EQ(b->health, 100);
  EXPECT_EQ(run("call a.rally [b, a]"), "");
  EXPECT_EQ(a->friends, (std::vector{b, a}));
  EXPECT_EQ(run("call a.attack null"), "");
  EXPECT_FALSE(a->target);
}

TEST_F(EditConsole, EachSetAndCallIsOneStep) {
  for (const char* line :
       {"set a.health 61", "get a.health", "call a.attack b", "call a.victim", "call a.weapon.fire"})
    ASSERT_TRUE(succeeds(console.run(line)));
  EXPECT_TRUE(fails(console.run("call a.stumble"), ErrorCode::io, "it fell"));
  EXPECT_EQ(a->health, 61) << "a call that fails is taken back";
  EXPECT_EQ(history.undo_label(), "Call a.weapon.fire");
  EXPECT_EQ(run("undo"), "");
  EXPECT_EQ(a->weapon.rounds, 6);
  EXPECT_EQ(run("undo"), "");
  EXPECT_TRUE(!a->target && b->health == 100);
  EXPECT_EQ(run("undo"), "");
  EXPECT_EQ(run("undo"), "ERROR there is nothing to undo");
  EXPECT_EQ(run("redo"), "");
  EXPECT_EQ(a->health, 61);
}

TEST_F(EditConsole, WithoutAHistoryThereIsNoUndo) {
  tain::Console plain(registry, objects);
  EXPECT_TRUE(plain.run("set a.health 5") && plain.run("call a.damage 1 false"));
  EXPECT_EQ(a->health, 4);
  EXPECT_TRUE(fails(plain.run("undo"), ErrorCode::not_found, "no command"));
  EXPECT_TRUE(fails(tain::Console(registry, {}).run("get a.health"), ErrorCode::not_found, "no object"));
}

TEST_F(EditConsole, AnErrorSaysWhatIsWrongAndWhatToDo) {
  const std::pair<const char*, const char*> cases[] = {
      {"sett a.health 1", R"(there is no command "sett"; did you mean "set"?)"},
      {"xyzzy", "help lists them all"},
      {"get lose.count", R"(there is no object "lose"; did you mean "loose"?)"},
      {"get a.helth", R"(desk::Unit has no property "helth"; did you mean "health"?)"},
      {"get a.", "a name is missing"},
      {"get", "write get OBJECT.PATH"},
      {"get a.health now", R"("now" is too much)"},
      {"get \"Big Boss", "no closing quote"},
      {"set a.health", R"(the value for "a.health" is missing; write set OBJECT.PATH VALUE)"},
      {"set a.health 101", "desk::Unit.health: 101 is outside its bounds"},
      {"set a.colour gren", R"(did you mean "green"?)"},
      {"set a.name \"Sir", "no closing quote"},
      {"set a.target nobody", R"(desk::Unit.target: there is no object "nobody")"},
      {"set a.target loose", "is not in a heap"},
      {"set a.shape {$type=Circel}", R"(did you mean "corpus::Circle"?)"},
      {"call a", "names no function"},
      {"call a.damge 1", R"(did you mean "damage"?)"},
      {"call a.damage 1", "it takes 2 arguments, not 1"},
      {"call a.damage(1, true", "does not end with )"},
      {"call a.damage(1,)", "argument 2 is missing"},
      {"call a.attack nobody", R"(desk::Unit.attack, argument 1: there is no object "nobody")"},
      {"call a.target.damage 1 true", "desk::Unit.target is null"},
      {"call a.relic.fire", "desk::Unit.relic is read-only"},
      {"call Unit.damage 1 true", "it needs an object"},
      {"describe Unti", R"(did you mean "desk::Unit"?)"},
      {"help cal", R"(did you mean "call"?)"},
      {"undo 3", "write undo"},
      {"set a.name x\nset a.health 1", "run one at a time"}};
  for (const auto& [line, advice] : cases) {
    const std::string said = run(line);
    EXPECT_TRUE(said.starts_with("ERROR") && said.contains(advice)) << line << " gave " << said;
  }
  EXPECT_FALSE(history.can_undo() || history.is_open());
}

TEST_F(EditConsole, ALineHasALimit) {
  std::string line = "set a.name ";
  line.resize(tain::Console::max_line_length, 'x');
  EXPECT_EQ(run(line), "");
  EXPECT_TRUE(fails(console.run(line + 'x'), ErrorCode::limit, "65536"));
}

TEST_F(EditConsole, ListDescribeAndHelpShowWhatThereIs) {
  EXPECT_EQ(run("list Unit"),
            "\"Big Boss v1.2\"  desk::Unit\na                desk::Unit\nb                desk::Unit");
  EXPECT_TRUE(run("list").ends_with("loose            corpus::Item"));
  EXPECT_EQ(run("list loose"), "name   \"rope\"\ncount  2");
  a->items.resize(103);
  EXPECT_TRUE(run("list a.items").ends_with("[99]  {name=\"\", count=1}\nand 3 more"));
  EXPECT_EQ(run("describe a.colour"), "corpus::Colour\n  red    0\n  green  1\n  blue   2");
  const std::string unit = run("describe Unit");
  EXPECT_EQ(run("describe a"), unit);
  for (const char* part :
       {"desk::Unit : tain::Object\n", "100  # Hit points", "desk::Weapon, read-only", "::damage(i32"})
    EXPECT_TRUE(unit.contains(part)) << part << " is not in " << unit;
  EXPECT_TRUE(run("describe").contains("corpus::Square\n"));
  EXPECT_EQ(run("help GET"), "get OBJECT.PATH  Prints a value.");
}

TEST_F(EditConsole, UsersAddAndRemoveCommands) {
  Lines got;
  const auto say = [&](std::span<const std::string> words,
                       std::string_view rest) -> tain::Result<std::string> {
    console.remove_group("once");
    got.assign(words.begin(), words.end());
    return std::string(rest);
  };
  ASSERT_TRUE(succeeds(
      console.add({.name = "say", .usage = "say TEXT", .help = "Talks.", .run = say, .group = "once"})));
  EXPECT_TRUE(fails(console.add({.name = "SAY", .run = say}), ErrorCode::clash));
  EXPECT_TRUE(fails(console.add({.name = "get", .run = say}), ErrorCode::clash));
  EXPECT_TRUE(fails(console.add({.name = "two words", .run = say}), ErrorCode::bad_syntax));
  EXPECT_TRUE(fails(console.add({.name = "idle"}), ErrorCode::unsupported));
  EXPECT_TRUE(run("help").ends_with("Talks."));
  EXPECT_TRUE(fails(console.run("sayy"), ErrorCode::not_found, "did you mean \"say\""));
  EXPECT_EQ(run(R"(Say  "a b" C:\x {x=1, y=2} "" # note)"), R"("a b" C:\x {x=1, y=2} "")");
  EXPECT_EQ(got, (Lines{"a b", "C:\\x", "{x=1, y=2}", ""}));
  EXPECT_FALSE(console.run("say again"));
}

TEST_F(EditConsole, CompletionGivesWholeLines) {
  a->target = b;
  a->items.resize(2);
  const auto nothing = [](auto /*words*/, auto /*rest*/) { return tain::Result<std::string>(); };
  const auto places = [](std::span<const std::string> words) {
    return words.empty() ? Lines{"inn", "old mill"} : Lines{words[0]};
  };
  ASSERT_TRUE(console.add({.name = "go", .run = nothing, .complete = places}));
  const std::pair<const char*, Lines> cases[] = {
      {"G", {"get", "go"}},
      {"help un", {"help undo"}},
      {"get b", {"get \"Big Boss v1.2\"", "get b"}},
      {"get \"Big B", {"get \"Big Boss v1.2\""}},
      {"get \"Big Boss v1.2\".he", {"get \"Big Boss v1.2\".health"}},
      {"  set  a.target.pos", {"  set  a.target.position"}},
      {"get a.position.", {"get a.position.x", "get a.position.y", "get a.position.z"}},
      {"get a.items[", {"get a.items[0]", "get a.items[1]"}},
      {"get a.items[1].c", {"get a.items[1].count"}},
      {"set a.colour ", {"set a.colour blue", "set a.colour green", "set a.colour red"}},
      {"set a.layers=air|w", {"set a.layers=air|water"}},
      {"set a.target ",
       {"set a.target \"Big Boss v1.2\"", "set a.target a", "set a.target b", "set a.target null"}},
      {"set a.shape {$type=", {"set a.shape {$type=Circle", "set a.shape {$type=Square"}},
      {"call a.he", {"call a.heal"}},
      {"call a da", {"call a damage"}},
      {"call Unit.", {"call Unit.twice"}},
      {"call a.damage 1 t", {"call a.damage 1 true"}},
      {"call a.rename(x, g", {"call a.rename(x, green"}},
      {"describe Un", {"describe Unit"}},
      {"describe desk::W", {"describe desk::Weapon"}},
      {"go ", {"go \"old mill\"", "go inn"}},
      {"go inn i", {"go inn inn"}},
      {"get nobody.", {}},
      {"get a.health ", {}}};
  for (const auto& [typed, lines] : cases) EXPECT_EQ(console.complete(typed), lines) << typed;
}

TEST_F(EditConsole, NoHalfTypedLineLeavesATransactionOpen) {
  for (const std::string line :
       {R"(set "Big Boss v1.2".stock["a\"]"] = 4 # c)", R"(call a.rename("x\\", blue))",
        "set a.shape {$type=Circle, at={x=1}}", "call a.friends[0] rally [a, b]"}) {
    for (std::size_t length = 0; length <= line.size(); ++length) {
      for (const std::string& offered : console.complete(line.substr(0, length)))
        EXPECT_FALSE(offered.empty());
      std::ignore = console.run(line.substr(0, length));
      ASSERT_FALSE(history.is_open());
    }
  }
}

#if defined(__cpp_exceptions)
TEST_F(EditConsole, AnExceptionIsAnErrorAndItsTransactionsAreTakenBack) {
  ASSERT_TRUE(succeeds(console.add({.name = "fail",
                                    .run = [&](auto words, auto) -> tain::Result<std::string> {
                                      history.begin("outer");
                                      history.begin("inner");
                                      std::ignore = history.set(a, "health", 1);
                                      if (words.empty()) throw std::runtime_error("no luck");
                                      throw 7;
                                    },
                                    .complete = [](auto) -> Lines { throw std::bad_alloc(); }})));
  EXPECT_EQ(run("set a.health 61"), "");
  EXPECT_TRUE(fails(console.run("fail"), ErrorCode::script, "a C++ exception: no luck"));
  EXPECT_FALSE(history.is_open());
  EXPECT_EQ(console.complete("fail "), Lines());

  history.begin("the caller's");
  EXPECT_EQ(run("set b.health 5"), "");
  EXPECT_TRUE(fails(console.run("fail oddly"), ErrorCode::script, "a C++ exception"));
  ASSERT_TRUE(succeeds(history.commit()));
  EXPECT_EQ(a->health, 61);
  EXPECT_EQ(b->health, 5);

  // The hook throws again while the change is taken back, and so does it in an undo.
  EXPECT_EQ(run("set a.cap 90"), "");
  a->when_capped = [] { throw std::logic_error("no cap"); };
  EXPECT_TRUE(fails(console.run("set a.cap 10"), ErrorCode::script, "no cap"));
  EXPECT_EQ(a->cap, 90);
  EXPECT_EQ(a->health, 61);
  EXPECT_TRUE(fails(console.run("undo"), ErrorCode::script, "no cap"));
  EXPECT_EQ(run("undo"), "");
  EXPECT_EQ(b->health, 100);
}
#endif

}  // namespace edit_console_test
