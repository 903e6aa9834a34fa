// Types are named by Tain, the same on every compiler.

#include <gtest/gtest.h>

#include "describe/specimens.hpp"
#include "support/tables.hpp"

namespace names_test {

using namespace specimens;

template <class T>
constexpr std::string_view name = tain::type_of<T>().name();

TEST(TypeNames, NumbersAreNamedByWidth) {
  EXPECT_EQ(name<bool>, "bool");
  EXPECT_EQ(name<char>, "char");
  EXPECT_EQ(name<signed char>, "i8");
  EXPECT_EQ(name<unsigned short>, "u16");
  EXPECT_EQ(name<long long>, "i64");
  EXPECT_EQ(name<char32_t>, "u32");
  EXPECT_EQ(name<float>, "f32");
  EXPECT_EQ(name<const double&>, "f64");
  EXPECT_EQ(name<std::byte>, "byte");
}

TEST(TypeNames, TheIdIsTheFnv1aHashOfTheName) {
  EXPECT_EQ(tain::type_of<int>().id(), 0x2af2b3192b419145U);
  EXPECT_EQ(tain::type_of<Player>().id(), 0x293dbf82f0f49349U);
}

TEST(TypeNames, TypesThatShareANameAreEqualYetNotInterchangeable) {
  const Stack<unsigned, 1> stack;
  EXPECT_TRUE(tain::type_of<unsigned>() == tain::type_of<char32_t>());
  const tain::Property& items = tables::property<Stack<unsigned, 1>>("items");
  EXPECT_EQ(items.get_if<unsigned[1]>(stack), &stack.items);
  EXPECT_EQ(items.get_if<char32_t[1]>(stack), nullptr);
}

TEST(TypeNames, TemplateArgumentsAreNamedInTurnAndDefaultsAreWritten) {
  EXPECT_EQ(name<Stack<Vec3>>, "specimens::Stack<specimens::Vec3,2>");
  EXPECT_EQ((name<Stack<std::string, 1>>), "specimens::Stack<string,1>");
}

TEST(TypeNames, ValueArgumentsAreNumbers) {
  EXPECT_EQ((name<Collider<Shape::sphere, true, -4>>), "specimens::Collider<1,true,-4>");
}

TEST(TypeNames, AClassInATemplateCarriesItsArguments) {
  EXPECT_EQ(name<Outer<unsigned long long>::Inner>, "specimens::Outer<u64>::Inner");
  EXPECT_EQ(name<Outer<Vec3>::Inner>, "specimens::Outer<specimens::Vec3>::Inner");
}

TEST(TypeNames, NamedReplacesTheScopesAndTheIdentifier) {
  EXPECT_EQ(name<Lamp>, "Light");
  EXPECT_EQ(name<Lamp[2][3]>, "Light[2][3]");
  EXPECT_EQ(name<Tagged<Counted>>, "Tag<specimens::Counted>");
}

template <class A, class B>
struct Both {
  A a;
  B b;
};
using Range = Both<int, float>;
TAIN_DESCRIBE((Range, named("Range")), a, b)

TEST(TypeNames, AListNamesOneInstanceWhole) { EXPECT_EQ(name<Range>, "Range"); }

namespace {
struct Hidden {
  TAIN_CLASS(Hidden)
};
}  // namespace

TEST(TypeNames, AnAnonymousNamespaceLeavesNoTrace) { EXPECT_EQ(name<Hidden>, "names_test::Hidden"); }

TEST(TypeNames, ALongOneIsWholeAndEndsInANull) {
  using Deep = Stack<Stack<Stack<Stack<Stack<Vec3, 1>, 1>, 1>, 1>, 1>;
  EXPECT_STREQ(name<Deep>.data(),
               "specimens::Stack<specimens::Stack<specimens::Stack<specimens::Stack<specimens::Stack<"
               "specimens::Vec3,1>,1>,1>,1>,1>");
}

// A user's class is not mistaken for the standard one whose name it has.
namespace engine {
template <class T>
struct vector {  // NOLINT(readability-identifier-naming)
  TAIN_CLASS(vector)
  TAIN_MEMBER(x, saved) T x{};
};
}  // namespace engine

TEST(TypeNames, OnlyNamespaceStdHoldsStandardTypes) {
  EXPECT_EQ(name<engine::vector<int>>, "names_test::engine::vector<i32>");
  EXPECT_EQ(tain::type_of<engine::vector<int>>().kind(), tain::Kind::record);
}

}  // namespace names_test
