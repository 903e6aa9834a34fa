// Saving a class that has no description is an error, never an empty record.

#include <tain/tain.hpp>

using namespace tain::annotations;

#if CASE == 1
// error (reflection): Knight has no table: it is or holds a class with private data and no annotation
// error (macro): Knight has no table: it is or holds a class without TAIN_CLASS or TAIN_DESCRIBE
class Knight {
  int health_;
};
#elif CASE == 2
// error (macro): Knight has no table: it is or holds a class without TAIN_CLASS or TAIN_DESCRIBE
struct Knight {
  int health, coins;
};
#elif CASE == 3
// error (macro): Knight has no table: it is or holds a class without TAIN_CLASS or TAIN_DESCRIBE
struct Actor {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health, saved) int health;
};
struct Knight : Actor {};
#else
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(health, saved) int health;
};
#endif

auto save(const Knight& knight) { return tain::text::save(knight); }
