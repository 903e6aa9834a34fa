#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include <tain/detail/value/sort.hpp>
#include <tain/tain.hpp>

namespace value_sort_test {

TEST(Sort, AgreesWithTheStandardStableSort) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed)
  const auto by_first = [](const auto& a, const auto& b) { return a.first < b.first; };
  for (unsigned size = 0; size < 70; ++size) {
    std::vector<std::pair<unsigned, unsigned>> items(size);
    for (unsigned i = 0; i < size; ++i) items[i] = {random() % 9, i};
    auto expected = items;
    std::ranges::stable_sort(expected, by_first);
    tain::detail::sort_items(items, by_first);
    EXPECT_EQ(items, expected);
  }
}

TEST(Sort, AnOrderThatContradictsItselfLosesNoItem) {
  const std::vector<int> given{5, 3, 9, 1, 7, 2, 8};
  std::vector<int> items = given;
  tain::detail::sort_items(items, [](int /*unused*/, int /*unused*/) { return true; });
  EXPECT_TRUE(std::ranges::is_permutation(items, given));
}

}  // namespace value_sort_test
