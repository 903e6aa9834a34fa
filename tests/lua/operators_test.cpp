#include "lua/state.hpp"

namespace lua_operators_test {

using namespace tain::annotations;

struct Pair {
  TAIN_CLASS(Pair)
  TAIN_MEMBER(x, editable) int x = 0;
  TAIN_MEMBER(y, editable) int y = 0;
  TAIN_MEMBER(operator+, callable) Pair operator+(const Pair& other) const {
    return {x + other.x, y + other.y};
  }
  TAIN_MEMBER(operator-, callable, with_signature<Pair() const>) Pair operator-() const { return {-x, -y}; }
  TAIN_MEMBER(operator-, callable, with_signature<Pair(Pair) const>) Pair operator-(Pair other) const {
    return *this + -other;
  }
  TAIN_MEMBER(operator*, callable) Pair operator*(int times) const { return {x * times, y * times}; }
  TAIN_MEMBER(operator/, callable) Pair operator/(int parts) const { return {x / parts, y / parts}; }
  TAIN_MEMBER(operator^, callable) int operator^(Pair other) const { return x * other.y - y * other.x; }
  TAIN_MEMBER(operator==, callable) bool operator==(const Pair& other) const = default;
  TAIN_MEMBER(operator<, callable) bool operator<(const Pair& other) const { return x < other.x; }
  TAIN_MEMBER(operator+=, callable) void operator+=(Pair other) { *this = *this + other; }
  TAIN_MEMBER(operator(), callable) int operator()(int a, int b = 1) const { return a * x + b * y; }
};

struct Board : tain::Object {
  TAIN_CLASS(Board)
  TAIN_MEMBER(pairs, editable) std::vector<Pair> pairs{{3, 4}, {1, 2}};
  TAIN_MEMBER(operator[], callable) Pair& operator[](int index) {
    return pairs.at(static_cast<std::size_t>(index));
  }
};

class LuaOperators : public testing::Test, public lua_state::State {
 protected:
  LuaOperators() {
    EXPECT_TRUE(registry.add<Board>() && tain::lua::open(lua, heap, registry));
    give("board", board.ref());
    EXPECT_EQ(run("a, b = table.unpack(board.pairs)"), "");
  }

  tain::Registry registry;
  tain::Heap heap;
  tain::Root<Board> board{heap.create<Board>()};
};

TEST_F(LuaOperators, DoArithmetic) {
  EXPECT_EQ(run("return (a + b).y, (a - b).x, (-a).x, (a * 2).x, (2 * a).y, (a / 2).y, a ~ b, (a + {1, "
                "1}).x, a(2), a(0, 2)"),
            "6 2 -3 6 8 2 2 4 10 8");
  EXPECT_TRUE(refuses("return 2 / a", "cannot apply / to 2"));
  EXPECT_TRUE(
      refuses("return a % 2", "to a lua_operators_test::Pair; the first operand needs a callable operator%"));
  EXPECT_TRUE(refuses("return a * b", "expected an integer"));
  EXPECT_TRUE(refuses("board()", "operator()"));
}

TEST_F(LuaOperators, Compare) {
  EXPECT_EQ(run("return a == b, a == b + {2, 2}, a ~= b, a == board, a < b, a > b, a <= b, a >= b, a <= a"),
            "false true true false false true false true true");
  EXPECT_EQ(run("table.sort(board.pairs)"), "");
  EXPECT_EQ(board->pairs[0], (Pair{1, 2}));
}

TEST_F(LuaOperators, ChangeTheirObject) {
  EXPECT_EQ(run("board[1].x = 5 a['operator+='](a, b) return board[0] == a"), "true");
  EXPECT_EQ(board->pairs, (std::vector<Pair>{{8, 6}, {5, 2}}));
  EXPECT_TRUE(refuses("board[1] = a", "the name of a property"));
  EXPECT_EQ(tain::call<Pair>(Pair{1, 2}, "operator*", 3).value(), (Pair{3, 6}));
}

TEST_F(LuaOperators, AreInTheDefinitions) {
  const std::string text = tain::lua::definitions(registry);
  for (const char* const part :
       {"Pair-members\n---@operator add(lua_operators_test.Pair): lua_operators_test.Pair\n",
        "---@operator unm: ", "---@operator mul(integer): ", "---@operator call: integer\n",
        "---@field [integer] ", "---@field [\"operator+=\"] fun("})
    EXPECT_TRUE(text.contains(part)) << part;
}

}  // namespace lua_operators_test
