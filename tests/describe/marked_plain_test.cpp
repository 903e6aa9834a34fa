// Which classes with markers are plain, and what `transient` does on a class.

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <variant>

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace marked_plain_test {

using namespace tain::annotations;
using namespace tables;

template <class T>
std::string all_flags() {
  std::string text;
  for (const tain::Property& each : tain::type_of<T>().properties())
    text.append(each.name()).append(": ").append(flags_of(each)).append("; ");
  return text;
}

class Drop {
  TAIN_CLASS(Drop, versioned(1))
 public:
  TAIN_MEMBER(count) int count = 1;
  TAIN_MEMBER(slot, bounded(0, 9), renamed_from("place"), mandatory, as_key, per_instance) int slot = 0;
  TAIN_MEMBER(twice, callable) [[nodiscard]] int twice() const { return 2 * count + total_; }

 private:
  TAIN_MEMBER(total_, transient) int total_ = 0;
};

TEST(MarkedPlain, AnnotationsThatChooseNothingLeaveAClassPlain) {
  EXPECT_EQ(all_flags<Drop>(), "count: editable saved; slot: editable saved; total_: transient; ");
}

struct Chosen : Drop {
  TAIN_CLASS(Chosen, bases<Drop>)
  TAIN_MEMBER(glow) int glow = 0;
  TAIN_MEMBER(seen, read_only) int seen = 0;
};
struct Again : Chosen {
  TAIN_CLASS(Again, bases<Chosen>)
  TAIN_MEMBER(edge) int edge = 0;
};

TEST(MarkedPlain, EachClassIsJudgedOnItsOwnMembers) {
  EXPECT_EQ(all_flags<Again>(), all_flags<Drop>() + "glow: ; seen: read_only; edge: editable saved; ");
}

class Guarded {
  TAIN_CLASS(Guarded)
 public:
  TAIN_MEMBER(open) int open = 0;

 protected:
  TAIN_MEMBER(shut_, tooltip("Kept")) int shut_ = 0;
};
struct Actor : tain::Object {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(health) int health = 0;
};

TEST(MarkedPlain, AnObjectOrAClassWithHiddenDataIsNot) {
  EXPECT_EQ(all_flags<Guarded>(), "open: ; shut_: ; ");
  EXPECT_EQ(all_flags<Actor>(), "health: ; ");
}

class Foreign {
  [[maybe_unused]] long users_ = 0;
};
TAIN_DESCRIBE((Foreign, transient))

struct Session : Foreign {
  TAIN_CLASS(Session, bases<Foreign>, transient)
  TAIN_MEMBER(user, saved) int user = 0;
  TAIN_MEMBER(zoom, editable) int zoom = 0;
};
struct Game : Foreign {
  TAIN_CLASS(Game, bases<Foreign>, saved)
  TAIN_MEMBER(level) int level = 3;
};

TEST(TransientClass, CoversItsOwnMembersThatAreNotSaved) {
  EXPECT_EQ(all_flags<Session>(), "user: saved; zoom: editable transient; ");
}

TEST(TransientClass, MayBeTheBaseOfASavedOne) {
  EXPECT_EQ(tain::text::save(Game{}).value_or(""), "level=3\n");
}

enum class Mode { walk };
TAIN_ENUM(Mode, walk)
struct Gait {
  Mode mode;
};
TAIN_DESCRIBE(Gait, mode)

struct Numbered {
  TAIN_CLASS(Numbered)
  TAIN_MEMBER(wait, as_number) std::optional<std::chrono::seconds> wait;
  TAIN_MEMBER(speeds, as_number) std::map<Mode, int> speeds;
  TAIN_MEMBER(either, as_number) std::variant<int, Mode> either;
  TAIN_MEMBER(gait, as_number) Gait gait;
};

TEST(MarkedPlain, AsNumberGoesWhereverAnEnumOrADurationIsHeld) {
  for (const tain::Property& each : tain::type_of<Numbered>().properties())
    EXPECT_TRUE(each.has(as_number) && each.has(saved)) << each.name();
}

}  // namespace marked_plain_test
