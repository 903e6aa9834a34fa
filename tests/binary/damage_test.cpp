// Damaged files, and files whose checksum is right but whose contents are not.

#include <random>

#include "binary/fixtures.hpp"

namespace binary_tests::damage {

/// Loads into a tree, which takes any file that is sound.
inline ErrorCode code_of(const Bytes& bytes) {
  tain::Tree any;
  return refusal(any, bytes).code();
}

TEST(BinaryDamage, EveryTruncationIsAnError) {
  const Bytes whole = saved_bytes(corpus::full());
  corpus::Everything loaded;
  for (auto end = whole.begin(); end != whole.end(); ++end)
    EXPECT_EQ(refusal(loaded, Bytes(whole.begin(), end)).code(), ErrorCode::corrupt);
  EXPECT_EQ(refusal(loaded, join({whole, 0})).code(), ErrorCode::corrupt);
  EXPECT_TRUE(loaded == corpus::Everything());
}

TEST(BinaryDamage, EveryFlippedByteIsAnError) {
  Bytes bytes = saved_bytes(corpus::full());
  corpus::Everything loaded;
  for (std::byte& byte : bytes) {
    for (const std::byte flip : {std::byte{0x01}, std::byte{0x80}, std::byte{0xff}}) {
      byte ^= flip;
      EXPECT_EQ(refusal(loaded, bytes).code(), ErrorCode::corrupt);
      byte ^= flip;
    }
  }
  EXPECT_TRUE(loaded == corpus::Everything());
}

TEST(BinaryDamage, AShortSectionIsAnErrorEvenWithTheRightChecksum) {
  std::vector<corpus::Everything> all(1);
  all[0] = corpus::full();
  const Bytes whole = saved_bytes(all);
  const std::size_t size =
      std::to_integer<std::size_t>(whole[13]) + 256 * std::to_integer<std::size_t>(whole[14]);
  const Bytes value(&whole[21], &whole[21 + size]);
  const Bytes schema(&whole[30 + size], &whole[whole.size() - 8]);
  ASSERT_EQ(file({schema}, {value}), whole);
  for (auto end = value.begin(); end != value.end(); ++end) {
    const Bytes bytes = file({schema}, {Bytes(value.begin(), end)});
    EXPECT_EQ(refusal(all, bytes).code(), ErrorCode::corrupt);
    EXPECT_EQ(code_of(bytes), ErrorCode::corrupt);
  }
  for (auto end = schema.begin(); end != schema.end(); ++end)
    EXPECT_EQ(refusal(all, file({Bytes(schema.begin(), end)}, {value})).code(), ErrorCode::corrupt);
}

TEST(BinaryDamage, AChangeUnderARepairedChecksumLoadsOrChangesNothing) {
  const Bytes whole = saved_bytes(corpus::full());
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed): the same cases on every run
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    Bytes bytes(whole.begin(), whole.end() - 8);
    bytes[random() % bytes.size()] = static_cast<std::byte>(random() % (round % 2 == 0 ? 256 : 48));
    corpus::Everything loaded;
    if (tain::binary::load(loaded, with_checksum(bytes), {.registry = &shapes()})) continue;
    ++refused;
    EXPECT_TRUE(loaded == corpus::Everything()) << round;
  }
  EXPECT_GT(refused, 100);
}

TEST(BinaryDamage, AnotherFormatIsNamedAsSuch) {
  corpus::Item item;
  EXPECT_THAT(refusal(item, join({'{', '}'})).message(), HasSubstr("not a binary save"));
}

TEST(BinaryDamage, WhatALaterFormatMayAddIsAVersionError) {
  const Bytes sections = join({section(1, join({7})), section(2, join({0, u8}))});
  EXPECT_EQ(code_of(framed(sections, 2)), ErrorCode::version);
  EXPECT_EQ(code_of(framed(join({sections, section(5, {})}))), ErrorCode::version);
  EXPECT_EQ(code_of(file({0, 17}, {0})), ErrorCode::version);
  EXPECT_EQ(code_of(file({1, 99, first}, {0})), ErrorCode::version);
  EXPECT_EQ(code_of(file({1, record, "R", 8, 0, 0, first}, {0})), ErrorCode::version);
}

TEST(BinaryDamage, SectionsAreWholeAndComeOnce) {
  const Bytes value = section(1, join({7}));
  const Bytes schema = section(2, join({0, u8}));
  EXPECT_EQ(code_of(framed(value)), ErrorCode::corrupt);
  EXPECT_EQ(code_of(framed(schema)), ErrorCode::corrupt);
  EXPECT_EQ(code_of(framed(join({value, schema, value}))), ErrorCode::corrupt);
  EXPECT_EQ(code_of(framed(join({value, schema, 200, little(UINT64_MAX, 8)}))), ErrorCode::corrupt);
  EXPECT_EQ(code_of(framed(join({value, schema}), 0)), ErrorCode::corrupt);
  EXPECT_EQ(code_of(file({0, u8}, {7, 7})), ErrorCode::corrupt);
  EXPECT_EQ(code_of(file({0, u8, 0}, {7})), ErrorCode::corrupt);
}

TEST(BinaryDamage, ASchemaThatMakesNoSenseIsRefused) {
  const Bytes schemas[] = {
      join({1, record, "Self", 0, 0, 1, "self", first}),
      join({2, record, "A", 0, 0, 1, "b", first + 1, record, "B", 0, 0, 1, "a", first}),
      join({1, array, 1, first}),
      join({1, array, 0, u8}),
      join({1, list, first + 1}),
      join({1, map, 1, first, u8}),
      join({1, enumeration, "E", 0, 10, 0}),
      join({1, enumeration, "E", 0, 200, 0}),
      join({1, record, "R", 2, 0, 0}),
      join({1, record, "R", 0, 1, "", varint(1ULL << 32U), 0}),
      join({1, record, "R", 0, 0, varint(1ULL << 60U)}),
      join({1, u8}),
      join({varint(UINT64_MAX)}),
  };
  for (const Bytes& schema : schemas)
    EXPECT_EQ(code_of(file({schema, first}, {0})), ErrorCode::corrupt) << &schema - schemas;
}

TEST(BinaryDamage, AVarintHasOneSpelling) {
  std::vector<corpus::Item> items;
  const Bytes schema = join({2, list, first + 1, record, "Item", 0, 0, 1, "name", string, first});
  EXPECT_EQ(notes(items, file({schema}, {1, 0})), "");
  for (const Bytes& bad : {join({0x80, 0}), join({repeat(9, join({0x80})), 2}), repeat(30, join({0xff}))}) {
    EXPECT_EQ(refusal(items, file({schema}, {bad})).code(), ErrorCode::corrupt);
    EXPECT_EQ(refusal(items, file({schema}, {1, bad})).code(), ErrorCode::corrupt);
  }
}

TEST(BinaryDamage, ABadBoolIsRefusedWithItsPath) {
  std::vector<corpus::Scalars> loaded;
  const Bytes bytes = file({2, list, first + 1, record, "S", 0, 0, 2, "flag", boolean, "letter", 2, first},
                           {3, 1, 'a', 0, 'b', 2, 'c'});
  const tain::Error error = refusal(loaded, bytes);
  EXPECT_EQ(error.code(), ErrorCode::corrupt);
  EXPECT_THAT(error.message(), HasSubstr("[2].flag"));
  EXPECT_EQ(code_of(bytes), ErrorCode::corrupt);
}

TEST(BinaryDamage, ABadTagOrIndexIsRefused) {
  std::optional<int> maybe;
  corpus::Choice choice;
  std::unique_ptr<corpus::Shape> shape;
  corpus::Item item;
  EXPECT_EQ(refusal(maybe, file({1, optional, u8, first}, {2, 0})).code(), ErrorCode::corrupt);
  EXPECT_EQ(refusal(choice, file({1, variant, 1, "i32", u8, first}, {1, 0})).code(), ErrorCode::corrupt);
  EXPECT_EQ(refusal(shape, file({0, dynamic}, {first, 0})).code(), ErrorCode::corrupt);
  EXPECT_EQ(refusal(shape, file({0, dynamic}, {dynamic, 0})).code(), ErrorCode::corrupt);
  EXPECT_EQ(refusal(item, file({1, record, "I", 2, 0, 1, "count", u8, first}, {3, 0})).code(),
            ErrorCode::corrupt);
  EXPECT_EQ(refusal(item, file({1, record, "I", 0, 0, 0, first}, {1})).code(), ErrorCode::corrupt);
  EXPECT_EQ(code_of(file({0, tree}, {7})), ErrorCode::corrupt);
  EXPECT_EQ(code_of(file({0, tree}, {3, "12abc"})), ErrorCode::corrupt);
  EXPECT_EQ(code_of(file({0, nothing}, {0})), ErrorCode::corrupt);
}

inline std::size_t made = 0;

struct Counted {
  TAIN_CLASS(Counted)
  Counted() { ++made; }
  TAIN_MEMBER(children, saved) std::vector<Counted> children;
};

TEST(BinaryDamage, AHugeCountOfEmptyElementsAllocatesNothing) {
  std::vector<Counted> loaded;
  made = 0;
  for (const std::uint64_t count : {std::uint64_t{3}, std::uint64_t{1} << 32U, UINT64_MAX}) {
    const Bytes as_list = file({2, list, first + 1, record, "Empty", 0, 0, 0, first}, {varint(count), 0, 0});
    const Bytes as_array =
        file({2, record, "Empty", 0, 0, 0, array, varint(count), first, first + 1}, {0, 0});
    EXPECT_EQ(refusal(loaded, as_list).code(), ErrorCode::corrupt);
    EXPECT_EQ(refusal(loaded, as_array).code(), ErrorCode::corrupt);
  }
  EXPECT_EQ(made, 0U);
}

const Bytes nodes = join({2, list, first + 1, record, "Node", 0, 0, 1, "children", first, first + 1});

TEST(BinaryDamage, NestedListsCannotEachClaimTheWholeInput) {
  Counted loaded;
  made = 0;
  EXPECT_EQ(refusal(loaded, file({nodes}, {repeat(100, varint(1000)), Bytes(1000)})).code(),
            ErrorCode::corrupt);
  EXPECT_LE(made, 1200U);
}

TEST(BinaryDamage, DeepNestingStopsAtTheLimitOnEveryWay) {
  const Bytes ones = repeat(100'000, join({1}));
  Node node;
  corpus::Item without_children;
  for (const std::size_t limit : {std::size_t{256}, std::size_t{1000}}) {
    EXPECT_EQ(refusal(node, file({nodes}, {ones, 0}), {.max_depth = limit}).code(), ErrorCode::limit);
    EXPECT_EQ(refusal(without_children, file({nodes}, {ones, 0}), {.max_depth = limit}).code(),
              ErrorCode::limit);
  }
  EXPECT_EQ(code_of(file({nodes}, {ones, 0})), ErrorCode::limit);
  EXPECT_EQ(code_of(file({1, optional, first, first}, {ones})), ErrorCode::limit);
  EXPECT_EQ(code_of(file({1, variant, 1, "v", first, first}, {Bytes(100'000)})), ErrorCode::limit);
  EXPECT_EQ(code_of(file({0, tree}, {repeat(100'000, join({5, 1}))})), ErrorCode::limit);
}

TEST(BinaryDamage, ALongChainOfTypesTakesNoStack) {
  constexpr std::uint64_t length = 20'000;
  Bytes chain = join({array, 1, u8});
  for (std::uint64_t i = 0; i < length - 1; ++i) {
    for (const std::byte byte : join({array, 1, varint(first + i)})) chain.push_back(byte);
  }
  EXPECT_EQ(code_of(file({varint(length), chain, varint(first + length - 1)}, {0})), ErrorCode::limit);
}

TEST(BinaryDamage, ALongNameIsNotCopiedForEveryElement) {
  const std::string name(100'000, 'n');
  const Bytes bytes = file({2, list, first + 1, record, "R", 0, 0, 1, name.c_str(), u8, first},
                           {varint(100'000), Bytes(100'000)});
  std::vector<corpus::Tile> dropped;
  EXPECT_LT(notes(dropped, bytes).size(), 10'000U);
  EXPECT_EQ(dropped.size(), 100'000U);

  const Bytes shorter = file({2, list, first + 1, record, "R", 0, 0, 1, name.c_str() + 95'000, u8, first},
                             {varint(5000), Bytes(5000)});
  EXPECT_EQ(code_of(shorter), ErrorCode::limit);
}

TEST(BinaryDamage, ANestedRecordWithManyDroppedFieldsStillLoads) {
  const Bytes schema = join({3, record, "Tile", 0, 0, 101, repeat(100, join({"junk", string})), "row", u8,
                             record, "Box", 0, 0, 1, "value", first, list, first + 1, first + 2});
  std::vector<Box<corpus::Tile>> loaded;
  EXPECT_THAT(notes(loaded, file({schema}, {20, repeat(20, join({repeat(100, join({"x"})), 7}))})),
              HasSubstr("dropped [*].value.junk"));
  ASSERT_EQ(loaded.size(), 20U);
  for (const Box<corpus::Tile>& box : loaded) EXPECT_EQ(box.value, (corpus::Tile{0, 7}));
}

TEST(BinaryDamage, InputPastTheSizeLimitIsRefused) {
  corpus::Item item;
  const Bytes bytes = saved_bytes(item);
  EXPECT_EQ(notes(item, bytes, {.max_bytes = bytes.size()}), "");
  EXPECT_EQ(refusal(item, bytes, {.max_bytes = bytes.size() - 1}).code(), ErrorCode::limit);
}

}  // namespace binary_tests::damage
