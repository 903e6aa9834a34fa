// Mistakes in the use of spelled, tagged_by and as_extras.

#include <tain/tain.hpp>

#include <map>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

using namespace tain::annotations;

struct Box {
  TAIN_CLASS(Box)
  TAIN_MEMBER(size, saved) int size = 0;
};

#if CASE == 1
// error: Knight has two properties called "hitPoints"; give one of them another with named("...")
// error: Knight::rank is marked spelled; move that to Knight, or give this one name with named("...")
// error: Knight::heal watches "max_health", which is not a property of Knight
struct Knight {
  TAIN_CLASS(Knight, spelled(camel_case))
  TAIN_MEMBER(hit_points, saved) int hit_points;
  TAIN_MEMBER(hit_points_, saved) int hit_points_;
  TAIN_MEMBER(rank, saved, spelled(upper_case)) int rank;
  TAIN_MEMBER(max_health, saved) int max_health;
  TAIN_MEMBER(heal, on_change("max_health")) void heal() {}
};
#elif CASE == 2
// error: Knight has two enumerators called "SIR_KAY"
// error: Knight::page is tagged_by or as_extras, but not a saved property
enum class Knight { sir_kay, SirKay, page };
TAIN_ENUM((Knight, spelled(upper_case)), sir_kay, SirKay, (page, as_extras))
#elif CASE == 3
// error: Knight::box is tagged_by but holds no variant or polymorphic pointer; remove tagged_by
// error: Knight::keys is tagged_by but holds no variant or polymorphic pointer
// error: Knight::loot is tagged_by, but an alternative is not a record and has no room for the tag
// error: Knight::pair is tagged_by, but an alternative is not a record
// error: Knight::shield is tagged_by "$type"; a tag is not empty and does not start with $
// error: Knight::shown is tagged_by or as_extras, but not a saved property; mark it saved, or remove that
struct Knight {
  TAIN_CLASS(Knight)
  TAIN_MEMBER(box, saved, tagged_by("type")) std::unique_ptr<Box> box;
  TAIN_MEMBER(keys, saved, tagged_by("type")) std::map<std::variant<int, bool>, Box> keys;
  TAIN_MEMBER(loot, saved, tagged_by("type")) std::vector<std::variant<Box, int>> loot;
  TAIN_MEMBER(pair, saved, tagged_by("type")) std::variant<Box, std::pair<int, int>> pair;
  TAIN_MEMBER(shield, saved, tagged_by("$type")) std::variant<Box> shield;
  TAIN_MEMBER(shown, editable, tagged_by("type")) std::variant<Box> shown;
};
#elif CASE == 4
// error: Knight has two members for its extras, rest and more; keep as_extras on one of them
// error: Knight::box is as_extras, so it must be a tain::Tree
// error: Knight::more is as_extras, which no input has to give; remove mandatory
// error: Knight has an annotation that does nothing on a class
struct Soldier {
  TAIN_CLASS(Soldier)
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};
struct Knight : Soldier {
  TAIN_CLASS(Knight, bases<Soldier>, tagged_by("type"))
  TAIN_MEMBER(more, saved, as_extras, mandatory) tain::Tree more;
  TAIN_MEMBER(box, saved, as_extras) Box box;
};
#else
struct Knight {
  TAIN_CLASS(Knight, spelled(camel_case))
  TAIN_MEMBER(left_hand, saved, tagged_by("type")) std::variant<std::monostate, Box> left_hand;
  TAIN_MEMBER(rest, saved, as_extras) tain::Tree rest;
};
#endif

const tain::Type& table = tain::type_of<Knight>();
