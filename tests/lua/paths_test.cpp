// The same paths through get and set, a patch, the history and a script. What each path must reach is worked
// out from the C++ members, without Tain.
#include <gtest/gtest.h>

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <tain/edit.hpp>
#include <utility>
#include <variant>
#include <vector>

#include "lua/state.hpp"
#include "support/corpus.hpp"
#include "support/outcome.hpp"

namespace paths_test {
struct Wrapped {
  corpus::Tile tile;
};
}  // namespace paths_test

template <>
struct tain::Adapter<paths_test::Wrapped> {
  using Form = corpus::Tile;
  static Form to_form(const paths_test::Wrapped& wrapped) { return wrapped.tile; }
  static tain::Result<paths_test::Wrapped> from_form(Form form) { return paths_test::Wrapped{form}; }
};

namespace paths_test {

using namespace tain::annotations;
using corpus::Tile;
using outcome::fails;
using outcome::succeeds;
using std::to_string;
using tain::ErrorCode;

struct Part : tain::Object {
  TAIN_CLASS(Part)
  TAIN_MEMBER(power, editable) int power = 0;
};
struct Light : Part {
  TAIN_CLASS(Light, tain::bases<Part>, renamed_from("Lamp"))
};

struct Old {
  TAIN_CLASS(Old, renamed_from("i32"), renamed_from("Older"))
  TAIN_MEMBER(size, editable) int size = 0;
};

struct Node {
  int number = 0;
  corpus::Colour colour{};
  std::string text;
  char label[4]{};
  std::list<int> chain;
  std::pair<int, Tile> pair;
  std::map<std::string, int> by_name;
  std::map<Tile, Tile> by_tile;
  std::set<int> members;
  std::optional<Tile> maybe;
  std::variant<int, Tile, std::vector<int>> choice;
  Wrapped wrapped;
  std::vector<std::unique_ptr<Part>> parts;
  std::unique_ptr<Node> owned;
  std::vector<Node> children;
};
TAIN_DESCRIBE(Node, number, colour, text, label, chain, pair, by_name, by_tile, members, maybe, choice,
              wrapped, parts, owned, children)

struct Top : tain::Object {
  TAIN_CLASS(Top, tain::partial)
  TAIN_MEMBER(node, editable) Node node;
  TAIN_MEMBER(other, editable) tain::Ref<Top> other;
  TAIN_MEMBER(get_at, getter("at"), editable) [[nodiscard]] Tile get_at() const { return at; }
  TAIN_MEMBER(set_at, setter("at")) void set_at(Tile wanted) { at = wanted; }
  Tile at;
};

/// Every number that it makes is new, so a number says which part it is.
class Maker {
 public:
  explicit Maker(unsigned seed) : random_(seed) {}

  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }
  int number() { return ++last_; }
  Tile tile() { return {number(), number()}; }

  void fill(Node& node, int depth) {
    node.number = number();
    node.pair = {number(), tile()};
    node.wrapped = {tile()};
    for (unsigned i = below(3); i > 0; --i) node.chain.push_back(number());
    for (unsigned i = below(3); i > 0; --i) node.members.insert(number());
    for (unsigned i = below(3); i > 0; --i) node.by_name[i == 1 ? "iron ore" : "0"] = number();
    if (below(2) == 0) node.by_tile[{-1, 2}] = tile();
    if (below(2) == 0) node.maybe = tile();
    node.choice = number();
    if (below(2) == 0) node.choice = tile();
    if (below(3) == 0) node.choice = std::vector{number(), number()};
    for (unsigned i = below(4); i > 0; --i) {
      node.parts.push_back(below(2) == 0 ? tain::make_unique<Light>() : tain::make_unique<Part>());
      node.parts.back()->power = number();
    }
    if (depth > 0 && below(2) == 0) fill(*(node.owned = std::make_unique<Node>()), depth - 1);
    for (unsigned i = depth > 0 ? below(3) : 0; i > 0; --i) fill(node.children.emplace_back(), depth - 1);
  }

 private:
  std::mt19937 random_;
  int last_ = 0;
};

struct Spelling {
  std::string path;
  std::string lua = "top";

  [[nodiscard]] Spelling then(const std::string& in_path, const std::string& in_lua) const {
    return {path + in_path, lua + in_lua};
  }
  [[nodiscard]] Spelling field(const std::string& name) const {
    return then(path.empty() ? name : "." + name, "." + name);
  }
  [[nodiscard]] Spelling index(std::size_t i) const {
    return then("[" + to_string(i) + "]", "[" + to_string(i + 1) + "]");
  }
  [[nodiscard]] bool leaves_the_object() const { return path.starts_with("other."); }
};

struct Leaf {
  Spelling at;
  int value;
  bool is_in_set = false;
};

struct WrongPath {
  Spelling at;
  std::string message;
  /// What assigning to it in a script says. Empty where a script cannot spell the path.
  std::string lua_message{};
  /// An edit would add what the path names.
  bool is_added = false;
};

/// Lists every number in an object, and wrong paths into each of its values. Where there are several
/// spellings it takes one at random.
class Census {
 public:
  Census(const Top& top, Maker& maker) : maker_(maker) { add(top, {}); }

  [[nodiscard]] std::vector<int> values() const {
    std::vector<int> all;
    all.reserve(leaves.size());
    for (const Leaf& leaf : leaves) all.push_back(leaf.value);
    return all;
  }

  std::vector<Leaf> leaves;
  std::vector<WrongPath> wrong;

 private:
  bool either() { return maker_.below(2) == 0; }
  void add(int value, const Spelling& at) { leaves.push_back({at, value}); }
  void add_null(const Spelling& at) { wrong.push_back({at.field("row"), " is null", "index a nil value"}); }

  void add(const Tile& tile, const Spelling& at) {
    add(tile.column, at.field("column"));
    add(tile.row, at.field("row"));
    const std::string message = R"( has no property "rou"; did you mean "row"?)";
    wrong.push_back({at.field("rou"), message, message});
  }

  template <class List>
  void add_list(const List& list, const Spelling& at) {
    std::size_t size = 0;
    for (const auto& element : list) add(element, at.index(size++));
    const std::string end = "; its size is " + to_string(size);
    wrong.push_back({at.index(size + 1), " has no element \"" + to_string(size + 1) + "\"" + end,
                     " has no element " + to_string(size + 2) + end});
    wrong.push_back({at.then("[-1]", "[0]"), R"( has no element "-1")" + end, " has no element 0" + end});
  }

  void add_parts(const Node& node, const Spelling& at) {
    std::map<std::string, int> counts;
    for (std::size_t i = 0; i < node.parts.size(); ++i) {
      const std::string name = tain::cast<Light>(node.parts[i].get()) != nullptr ? "Light" : "Part";
      const std::string step = (either() ? "paths_test::" : "") + name + ":" + to_string(++counts[name]);
      const Spelling by_type{at.path + "[" + step + "]", at.index(i).lua};
      add(node.parts[i]->power, (either() ? by_type : at.index(i)).field("power"));
    }
    wrong.push_back({at.then("[Light:9]", ""),
                     R"( has no element "Light:9"; it has )" + to_string(counts["Light"]) + " of that type"});
  }

  void add_choice(const Node& node, const Spelling& at) {
    if (const int* const number = std::get_if<int>(&node.choice)) {
      add(*number, at.then("[i32]", ""));
    } else {
      wrong.push_back({at.then("[i32]", ""), R"( does not hold the alternative "i32")", "", true});
    }
    if (const Tile* const tile = std::get_if<Tile>(&node.choice))
      add(*tile, either() ? at : at.then("[corpus::Tile]", ""));
    if (const auto* const list = std::get_if<std::vector<int>>(&node.choice))
      add_list(*list, at.then("[" + std::string(tain::type_of<std::vector<int>>().name()) + "]", ""));
    wrong.push_back({at.then("[f32]", ""), R"( does not hold the alternative "f32")"});
  }

  void add(const Node& node, const Spelling& at) {
    add(node.number, at.field("number"));
    for (const char* const leaf : {"number", "colour", "text", "label"})
      wrong.push_back({at.field(leaf).field("x"), R"( has no part "x")", "attempt to index"});
    add_list(node.chain, at.field("chain"));
    add(node.pair.first, either() ? at.field("pair").field("first") : at.field("pair").index(0));
    add(node.pair.second, either() ? at.field("pair").field("second") : at.field("pair").index(1));
    for (const auto& [key, value] : node.by_name)
      add(value,
          at.field("by_name").then(either() ? "[" + key + "]" : "[\"" + key + "\"]", "['" + key + "']"));
    wrong.push_back({at.field("by_name").then("[tin]", ""), R"( has no key "tin")", "", true});
    for (const auto& [key, value] : node.by_tile)
      add(value, at.field("by_tile").then("[{row=2, column=-1}]", "[{row=2, column=-1}]"));
    wrong.push_back({at.field("by_tile").then("[{rou=1}]", ""), R"(did you mean "row"?)"});
    std::size_t position = 0;
    for (const int member : node.members)
      leaves.push_back({at.field("members").index(position++), member, true});
    node.maybe ? add(*node.maybe, at.field("maybe")) : add_null(at.field("maybe"));
    add_choice(node, at.field("choice"));
    add(node.wrapped.tile, at.field("wrapped"));
    add_parts(node, at.field("parts"));
    node.owned ? add(*node.owned, at.field("owned")) : add_null(at.field("owned"));
    add_list(node.children, at.field("children"));
  }

  void add(const Top& top, const Spelling& at) {
    add(top.node, at.field("node"));
    add(top.at, at.field("at"));
    top.other ? add(*top.other, at.field("other")) : add_null(at.field("other"));
  }

  Maker& maker_;
};

tain::Result<tain::LoadReport> patch(tain::View object, const std::string& path, int value) {
  tain::Patch one;
  raw(one).edits.push_back({tain::EditKind::set, path, {}, tain::Tree(value)});
  return tain::apply(object, one);
}

class SamePaths : public testing::TestWithParam<unsigned> {
 protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds(tain::lua::open(state.lua, heap, registry)));
    top->other = heap.create<Top>();
    for (Top* const each : {&*top, &*top->other}) {
      maker.fill(each->node, each == &*top ? 2 : 0);
      each->at = maker.tile();
    }
    state.give("top", top.ref());
  }

  std::vector<int> values() { return Census(*top, maker).values(); }

  Maker maker{GetParam()};
  tain::Registry registry;
  tain::Heap heap;
  tain::Root<Top> top{heap.create<Top>()};
  tain::History history{heap, registry};
  lua_state::State state;
};

TEST_P(SamePaths, ReachTheSamePart) {
  const Census census(*top, maker);
  std::vector<int> expected = census.values();
  for (std::size_t i = 0; i < census.leaves.size(); ++i) {
    const Leaf& leaf = census.leaves[i];
    const std::string& path = leaf.at.path;
    SCOPED_TRACE(path);
    ASSERT_EQ(tain::get<int>(*top, path), leaf.value);
    if (leaf.is_in_set) {
      EXPECT_TRUE(fails(tain::set(*top, path, 0), ErrorCode::not_editable, "set the whole set"));
      EXPECT_TRUE(fails(history.set(top, path, 0), ErrorCode::not_editable, "set the whole set"));
      EXPECT_TRUE(fails(patch(*top, path, 0), ErrorCode::unsupported));
      ASSERT_EQ(values(), expected);
      continue;
    }
    ASSERT_EQ(state.run("return " + leaf.at.lua), to_string(leaf.value));
    int& wanted = expected[i];
    switch (maker.below(4)) {
      case 0:
        ASSERT_TRUE(succeeds(tain::set(*top, path, wanted = maker.number())));
        break;
      case 1:
        ASSERT_EQ(state.run(leaf.at.lua + " = " + to_string(wanted = maker.number())), "");
        break;
      case 2:
        ASSERT_TRUE(leaf.at.leaves_the_object()
                        ? fails(patch(*top, path, 0), ErrorCode::unsupported, "another object")
                        : succeeds(patch(*top, path, wanted = maker.number())));
        break;
      default:
        ASSERT_TRUE(succeeds(history.set(top, path, -1)));
        ASSERT_TRUE(succeeds(history.undo()));
        ASSERT_EQ(values(), expected);
        ASSERT_TRUE(succeeds(history.redo()));
        wanted = -1;
    }
    ASSERT_EQ(values(), expected);
  }
}

TEST_P(SamePaths, FailAlike) {
  const Census census(*top, maker);
  for (const WrongPath& wrong : census.wrong) {
    const std::string& path = wrong.at.path;
    SCOPED_TRACE(path);
    const tain::Result<int> read = tain::get<int>(*top, path);
    ASSERT_TRUE(fails(read, ErrorCode::not_found, wrong.message));
    // A patch says where in its own spelling of the path.
    if (!wrong.at.leaves_the_object()) {
      EXPECT_TRUE(fails(patch(*top, path, 0), ErrorCode::not_found, wrong.message));
    }
    if (wrong.is_added) continue;
    EXPECT_TRUE(fails(tain::set(*top, path, 0), ErrorCode::not_found, read.error().message()));
    EXPECT_TRUE(fails(history.set(top, path, 0), ErrorCode::not_found, read.error().message()));
    history.begin("Watch");
    EXPECT_TRUE(fails(history.watch(top, path), ErrorCode::not_found, read.error().message()));
    ASSERT_TRUE(succeeds(history.commit()));
    if (!wrong.lua_message.empty()) {
      EXPECT_TRUE(state.refuses(wrong.at.lua + " = 0", wrong.lua_message));
    }
  }
  EXPECT_EQ(values(), census.values());
  EXPECT_FALSE(history.can_undo());
}

TEST_P(SamePaths, AnEditAddsAKeyOrSwitchesAVariantAndUndoTakesThatBack) {
  const Census census(*top, maker);
  for (const WrongPath& wrong : census.wrong) {
    if (!wrong.is_added) continue;
    SCOPED_TRACE(wrong.at.path);
    const int added = maker.number();
    ASSERT_TRUE(succeeds(history.set(top, wrong.at.path, added)));
    EXPECT_EQ(std::ranges::count(values(), added), 1);
    EXPECT_EQ(tain::get<int>(*top, wrong.at.path), added);
    ASSERT_TRUE(succeeds(history.undo()));
    ASSERT_EQ(values(), census.values());
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, SamePaths, testing::Range(0U, 12U));

TEST(PathStep, APresentNameOfAnAlternativeWinsOverAFormerOne) {
  std::variant<int, Old> choice = Old{1};
  EXPECT_TRUE(fails(patch(choice, "[i32].size", 2), ErrorCode::not_found, "does not hold the alternative"));
  EXPECT_TRUE(fails(tain::get<int>(choice, "[Older].size"), ErrorCode::not_found));
  const auto report = patch(choice, "[Older].size", 3);
  ASSERT_TRUE(succeeds(report));
  EXPECT_TRUE(report->to_string().contains(R"(the type "Older" is now paths_test::Old)"));
  EXPECT_EQ(std::get<Old>(choice).size, 3);
}

TEST(PathStep, OnlyAPatchFindsAnElementByAFormerNameOfItsType) {
  Node node;
  node.parts.push_back(tain::make_unique<Part>());
  node.parts.push_back(tain::make_unique<Light>());
  EXPECT_TRUE(fails(tain::set(node, "parts[Lamp].power", 2), ErrorCode::not_found, "it has 0 of that type"));
  const auto report = patch(node, "parts[Lamp].power", 3);
  ASSERT_TRUE(succeeds(report));
  EXPECT_TRUE(report->to_string().contains(R"(the type "Lamp" is now paths_test::Light)"));
  EXPECT_EQ(node.parts[1]->power, 3);
}

}  // namespace paths_test
