// Without reflection, gaps in an exhaustive class's layout count as unlisted data. These have gaps of every
// other kind.

#include <cstdint>
#include <memory>
#include <string>

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace layout_test {

using namespace tain::annotations;

struct Empty {};
struct Listener {
  virtual ~Listener() = default;
};
struct Painter {
  virtual ~Painter() = default;
};

struct Padded {
  TAIN_CLASS(Padded, exhaustive)
  TAIN_MEMBER(tag, saved) char tag = 0;
  TAIN_MEMBER(mass, saved) double mass = 0;
  TAIN_MEMBER(first, saved) char first = 0;
  TAIN_MEMBER(aligned, saved) alignas(8) char aligned = 0;
  TAIN_MEMBER(last, saved) char last = 0;
};

struct alignas(64) Wide : Padded {
  TAIN_CLASS(Wide, bases<Padded>, exhaustive)
  TAIN_MEMBER(in_padding, saved) char in_padding = 0;
  TAIN_MEMBER(far, saved) alignas(32) int far = 0;
};

struct Unplaced {
  TAIN_CLASS(Unplaced, exhaustive)
  TAIN_MEMBER(tag, saved) char tag;
  TAIN_MEMBER(low, saved) std::uint32_t low : 31;
  std::uint32_t : 0;
  TAIN_MEMBER(middle, saved) char middle;
  TAIN_MEMBER(target, transient) int& target;
  TAIN_MEMBER(high, saved) bool high : 1;
};

#pragma pack(push, 1)
struct Packed {
  TAIN_CLASS(Packed, exhaustive)
  TAIN_MEMBER(tag, saved) char tag;
  TAIN_MEMBER(size, saved) std::int32_t size;
};
#pragma pack(pop)

struct Inner : Empty {
  TAIN_CLASS(Inner, exhaustive)
  TAIN_MEMBER(count, saved) int count;
  TAIN_MEMBER(nothing, transient) [[no_unique_address]] std::allocator<int> nothing;
};
// `inner` cannot start where the empty base does.
struct Outer : Empty {
  TAIN_CLASS(Outer, exhaustive)
  TAIN_MEMBER(inner, saved) Inner inner;
};

struct Overlapping {
  TAIN_CLASS(Overlapping, exhaustive)
  TAIN_MEMBER(tag, saved) char tag;
  TAIN_MEMBER(padded, saved) [[no_unique_address]] Padded padded;
  TAIN_MEMBER(in_padding, saved) char in_padding;
};

struct Interfaces : Listener, tain::Object, Painter, std::enable_shared_from_this<Interfaces> {
  TAIN_CLASS(Interfaces, exhaustive)
  TAIN_MEMBER(on, saved) bool on = false;
};

struct VirtualEmpty : virtual Empty {
  TAIN_CLASS(VirtualEmpty, exhaustive)
  TAIN_MEMBER(count, saved) int count = 0;
};
struct VirtualInterfaces : virtual Listener, virtual Painter {
  TAIN_CLASS(VirtualInterfaces, exhaustive)
  TAIN_MEMBER(count, saved) int count = 0;
};
struct Final final : VirtualInterfaces {
  TAIN_CLASS(Final, bases<VirtualInterfaces>, exhaustive)
  TAIN_MEMBER(on, saved) bool on = false;
};

class Shared : public std::enable_shared_from_this<Shared> {
  TAIN_CLASS(Shared, saved)
  TAIN_MEMBER(name_) std::string name_;

 protected:
  ~Shared() = default;
};

struct Shuffled {
  short first;
  int second;
  char third;
};
TAIN_DESCRIBE((Shuffled, exhaustive), third, first, second)

template <class... T>
std::string property_counts() {
  return (std::to_string(tain::type_of<T>().properties().size()) + ...);
}

TEST(Layout, PaddingAlignmentBasesAndBitFieldsAreNotTakenForMembers) {
  EXPECT_EQ((property_counts<Padded, Wide, Unplaced, Packed, Inner, Outer, Overlapping>()), "5752213");
  EXPECT_EQ((property_counts<Interfaces, VirtualEmpty, VirtualInterfaces, Final, Shared, Shuffled>()),
            "111213");
}

}  // namespace layout_test
