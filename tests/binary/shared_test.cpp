// Kind 40 is frozen with format version 1. If this fails, mend the code, never the file or the types here.
#include <algorithm>
#include <cstdint>
#include <fstream>
#include <memory>
#include <vector>

#include "binary/fixtures.hpp"

namespace binary_tests::shared {

struct Flag : tain::Object {
  TAIN_CLASS(Flag, bases<tain::Object>, named("Flag"))
  TAIN_MEMBER(colour, saved) std::uint8_t colour = 0;
};

struct Fleet {
  TAIN_CLASS(Fleet, named("Fleet"))
  TAIN_MEMBER(watched, saved) std::weak_ptr<std::uint8_t> watched;
  TAIN_MEMBER(numbers, saved) std::vector<std::shared_ptr<std::uint8_t>> numbers;
  TAIN_MEMBER(flags, saved) std::vector<std::shared_ptr<Flag>> flags;
};

TEST(BinaryShared, TheGoldenFileLoadsAndIsWhatIsSaved) {
  const auto seven = std::make_shared<std::uint8_t>(7);
  const auto flag = tain::make_shared<Flag>();
  flag->colour = 9;
  const Fleet fleet{seven,
                    {seven, nullptr, std::make_shared<std::uint8_t>(8), seven},
                    {flag, flag, tain::make_shared<Flag>()}};
  std::ifstream stream(TAIN_TEST_DIR "/binary/version-1-shared.bin", std::ios::binary);
  Bytes golden;
  for (char c = 0; stream.get(c);) golden.push_back(static_cast<std::byte>(c));
  EXPECT_EQ(saved_bytes(fleet), golden);
  // The weak pointer and the numbers, as the specification has them.
  EXPECT_FALSE(std::ranges::search(golden, join({0x03, 0x04, 0x02, 0x07, 0x00, 0x01, 0x08, 0x03})).empty());

  Fleet back;
  ASSERT_EQ(notes(back, golden), "");
  EXPECT_TRUE(tain::equal(back, fleet));
  EXPECT_EQ(back.watched.lock(), back.numbers[3]);
  EXPECT_EQ(back.flags[0], back.flags[1]);
}

}  // namespace binary_tests::shared
