// Each line after the using-directive must be an error. The test knows their numbers.
#include <tain/annotations.hpp>

// clang-format off
using namespace tain::annotations;
struct NoEquals { [[saved]] int health; };
struct Qualified { [[tain::saved]] int health; };
struct [[saved]] OnClass {};
[[=saved]] struct BeforeClass {};
struct AfterClass {} [[=saved]];
struct AfterType { int [[=saved]] health; };
enum class OnEnumerator { air [[named("sky")]] };
// clang-format on
