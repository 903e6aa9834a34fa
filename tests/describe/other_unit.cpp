// A second translation unit, in which __COUNTER__ stands elsewhere when the classes are read.

#include <tain/tain.hpp>

namespace {
struct Earlier {
  TAIN_CLASS(Earlier)
  TAIN_MEMBER(one, tain::saved) int one;
  TAIN_MEMBER(two, tain::saved) int two;
};
}  // namespace

#include "describe/specimens.hpp"

namespace two_units_test {
namespace {
struct Twin {
  TAIN_CLASS(Twin)
  TAIN_MEMBER(count, tain::saved) int count;
};
}  // namespace

const tain::Type& twin_elsewhere() { return tain::type_of<Twin>(); }
const tain::Type& player_elsewhere() { return tain::type_of<specimens::Player>(); }
const tain::Type& lamp_elsewhere() { return tain::type_of<specimens::Lamp>(); }
}  // namespace two_units_test
