#include <gtest/gtest.h>

#include <cstdint>
#include <tain/detail/heap/mark_filter.hpp>

namespace heap_mark_filter_test {

using tain::detail::Handle;

/// The filter never looks at a slot, so none need be there.
Handle slot(std::uint64_t chunk, std::uint64_t position) {
  return (chunk * tain::detail::chunk_bytes + position * sizeof(tain::detail::HeapSlot)) << 16U | 1U;
}

TEST(MarkFilter, NeverClaimsASlotThatWasNotAdded) {
  tain::detail::MarkFilter filter;
  EXPECT_TRUE(filter.contains(0));
  // Far more chunks than it has entries, so that each entry is fought over.
  std::size_t known = 0;
  for (std::uint64_t chunk = 1; chunk < 10'000; ++chunk) {
    for (const std::uint64_t position : {0U, 1U, 70U})
      ASSERT_FALSE(filter.contains(slot(chunk, position))) << chunk;
    filter.add(slot(chunk, 70));
    known += filter.contains(slot(chunk, 70)) ? 1U : 0U;
    for (const std::uint64_t position : {0U, 6U, 71U})
      ASSERT_FALSE(filter.contains(slot(chunk, position))) << chunk;
  }
  EXPECT_GT(known, 1000U);
}

}  // namespace heap_mark_filter_test
