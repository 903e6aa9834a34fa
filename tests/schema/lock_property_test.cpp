// Whenever the lock passes a series of changes to a class or an enum, every save that was made on the way
// loads with the same meaning. lock_fit_test.cpp does the same for the type of one field.
//
// Each build is a version of "Item" or "Job" in a container of "Save". It turns facts into its own values, so
// what a load should give is worked out without Tain.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

#include <tain/schema.hpp>

#include "schema/formats.hpp"

namespace lock_property_test {

using namespace tain::annotations;

/// What a build can know of, a bit for each.
namespace fact {
constexpr unsigned id = 1, weight = 2, mage = 4, thief = 8, rogue = 16, bard = 32;
constexpr unsigned jobs = mage | thief | rogue | bard;
}  // namespace fact

struct Facts {
  int id = 0;
  int kilograms = 0;
  unsigned job = 0;  // one of the bits
};

// clang-format off
enum class Joined : std::uint8_t { mage, thief, rogue = thief };
TAIN_ENUM((Joined, named("Job")), mage, thief, rogue)
enum class Swapped : std::uint8_t { mage, rogue, thief = rogue };
TAIN_ENUM((Swapped, named("Job")), mage, rogue, thief)
enum class Split : std::uint8_t { mage, thief, rogue };
TAIN_ENUM((Split, named("Job")), mage, thief, rogue)
enum class Grown : std::uint8_t { mage, bard, rogue, thief };
TAIN_ENUM((Grown, named("Job")), mage, bard, rogue, thief)
enum class NoThief : std::uint8_t { mage, rogue };
TAIN_ENUM((NoThief, named("Job"), retired("thief")), mage, rogue)
enum class NoRogue : std::uint8_t { mage, thief };
TAIN_ENUM((NoRogue, named("Job"), retired("rogue")), mage, thief)
enum class Merged : std::uint8_t { mage, rogue };
TAIN_ENUM((Merged, named("Job")), mage, (rogue, renamed_from("thief")))
// clang-format on

/// The fields of a value, for a comparison: id, weight and job. -1 where the build has no such thing.
using Fields = std::array<int, 3>;

template <class Job>
int value_of(unsigned job) {
  if constexpr (requires { Job::bard; }) {
    if (job == fact::bard) return static_cast<int>(Job::bard);
  }
  if constexpr (requires { Job::thief; }) {
    if (job == fact::thief) return static_cast<int>(Job::thief);
  }
  if constexpr (requires { Job::rogue; }) {
    if (job == fact::rogue || (job == fact::thief && std::is_same_v<Job, Merged>))
      return static_cast<int>(Job::rogue);
  }
  return job == fact::mage ? 0 : -1;
}

void scale(tain::Tree& tree) {
  if (const tain::Tree* const weight = tree.find("weight"))
    tree.set("weight", 1000 * weight->as<int>().value());
}

struct Usual {
  int id = 0, weight = 0;
};
TAIN_DESCRIBE((Usual, named("Item")), id, weight)
struct Early {
  int weight = 0;
};
TAIN_DESCRIBE((Early, named("Item")), weight)
struct Weightless {
  int id = 0;
};
TAIN_DESCRIBE((Weightless, named("Item"), retired("weight"), retired("mass")), id)
struct Renamed {
  int id = 0, weight = 0;
};
TAIN_DESCRIBE((Renamed, named("Item")), id, (weight, named("mass"), renamed_from("weight")))
struct Forgetful {
  int id = 0, weight = 0;
};
TAIN_DESCRIBE((Forgetful, named("Item"), retired("weight")), id, (weight, named("mass")))
struct Strict {
  int id = 0, weight = 0;
};
TAIN_DESCRIBE((Strict, named("Item")), (id, mandatory), weight)
template <class Job>
struct Worker {
  int id = 0, weight = 0;
  Job job{};
};
TAIN_DESCRIBE((Worker<Joined>, named("Item")), id, weight, job)
TAIN_DESCRIBE((Worker<Split>, named("Item")), id, weight, job)
TAIN_DESCRIBE((Worker<NoThief>, named("Item")), id, weight, job)

struct InGrams {
  TAIN_CLASS(InGrams, named("Item"), versioned(1))
  static constexpr int per_kilogram = 1000;
  TAIN_MEMBER(id, saved) int id = 0;
  TAIN_MEMBER(weight, saved) int weight = 0;
  TAIN_MEMBER(to_grams, migrates_from(0)) static void to_grams(tain::Tree& tree) { scale(tree); }
};
struct StrictInGrams {
  TAIN_CLASS(StrictInGrams, named("Item"), versioned(1))
  static constexpr int per_kilogram = 1000;
  TAIN_MEMBER(id, saved, mandatory) int id = 0;
  TAIN_MEMBER(weight, saved) int weight = 0;
  TAIN_MEMBER(to_grams, migrates_from(0)) static void to_grams(tain::Tree& tree) {
    scale(tree);
    if (tree.find("id") == nullptr) tree.set("id", 0);
  }
};
struct Cargo {
  int weight = 0;
};
TAIN_DESCRIBE((Cargo, named("Cargo")), weight)
struct OnCargo : Cargo {
  int id = 0;
};
TAIN_DESCRIBE((OnCargo, named("Item"), bases<Cargo>), id)
struct CargoInGrams {
  TAIN_CLASS(CargoInGrams, named("Cargo"), versioned(1))
  static constexpr int per_kilogram = 1000;
  TAIN_MEMBER(weight, saved) int weight = 0;
  TAIN_MEMBER(to_grams, migrates_from(0)) static void to_grams(tain::Tree& tree) { scale(tree); }
};
struct OnCargoInGrams : CargoInGrams {
  TAIN_CLASS(OnCargoInGrams, named("Item"), bases<CargoInGrams>, versioned(1))
  TAIN_MEMBER(id, saved) int id = 0;
  TAIN_MEMBER(moved_away, migrates_from(0)) static void moved_away(tain::Tree& /*tree*/) {}
};

template <class T>
T make(const Facts& facts) {
  if constexpr (std::is_enum_v<T>) {
    return static_cast<T>(std::max(value_of<T>(facts.job), 0));
  } else {
    T item;
    if constexpr (requires { item.id; }) item.id = facts.id;
    if constexpr (requires { item.weight; }) item.weight = facts.kilograms;
    if constexpr (requires { T::per_kilogram; }) item.weight *= T::per_kilogram;
    if constexpr (requires { item.job; }) item.job = make<decltype(item.job)>(facts);
    return item;
  }
}

template <class T>
Fields fields_of(const T& item) {
  Fields fields{-1, -1, -1};
  if constexpr (std::is_enum_v<T>) fields[2] = static_cast<int>(item);
  if constexpr (requires { item.id; }) fields[0] = item.id;
  if constexpr (requires { item.weight; }) fields[1] = item.weight;
  if constexpr (requires { item.job; }) fields[2] = static_cast<int>(item.job);
  return fields;
}

template <class T>
Fields fields_of(const std::tuple<T>& key) {
  return fields_of(std::get<0>(key));
}

template <class T>
unsigned known_to() {
  if constexpr (std::is_enum_v<T>) {
    unsigned known = 0;
    for (const unsigned job : {fact::mage, fact::thief, fact::rogue, fact::bard})
      known |= value_of<T>(job) >= 0 ? job : 0;
    return known;
  } else if constexpr (requires(T item) { item.job; }) {
    return fact::id | fact::weight | known_to<decltype(T::job)>();
  } else {
    const Fields fields = fields_of(T());
    return (fields[0] == 0 ? fact::id : 0) | (fields[1] == 0 ? fact::weight : 0);
  }
}

struct ByFields {
  template <class T>
  bool operator()(const T& a, const T& b) const {
    return fields_of(a) < fields_of(b);
  }
};

template <class Container>
struct Save {
  TAIN_CLASS(Save)
  TAIN_MEMBER(items, saved) Container items;
};

struct Build {
  std::string name;
  const tain::Type* save;
  unsigned known;
  Fields (*expect)(const Facts& facts);
  void (*add)(tain::View save, const Facts& facts);
  std::vector<Fields> (*read)(tain::View save);
  tain::Registry registry{};
  std::string lock{};
};

template <class T, class Container>
Build build_of(const std::string& name) {
  constexpr bool is_map = requires { typename Container::mapped_type; };
  Build build{name,
              &tain::type_of<Save<Container>>(),
              known_to<T>(),
              [](const Facts& facts) { return fields_of(make<T>(facts)); },
              [](tain::View save, const Facts& facts) {
                Container& items = save.get_if<Save<Container>>()->items;
                if constexpr (is_map) {
                  items[{make<T>(facts)}] = 1;
                } else {
                  items.insert(items.end(), make<T>(facts));
                }
              },
              [](tain::View save) {
                std::vector<Fields> all;
                for (const auto& item : save.get_if<Save<Container>>()->items) {
                  if constexpr (is_map) {
                    all.push_back(fields_of(item.first));
                  } else {
                    all.push_back(fields_of(item));
                  }
                }
                return all;
              }};
  EXPECT_TRUE(build.registry.add({&build.save, 1})) << name;
  build.lock = tain::schema::write(build.registry);
  return build;
}

/// Builds that differ in the class or enum alone.
using Family = std::vector<Build>;

template <class T>
void add_to(Family& lists, Family& sets, const std::string& name) {
  lists.push_back(build_of<T, std::vector<T>>("list of " + name));
  sets.push_back(build_of<T, std::set<T, ByFields>>("set of " + name));
}

std::vector<Family> make_families() {
  std::vector<Family> all(5);
  // clang-format off
#define ITEM(T) add_to<T>(all[0], all[1], #T);
#define JOB(T) add_to<T>(all[2], all[3], #T); all[4].push_back(build_of<T, std::map<std::tuple<T>, int>>("map by " #T));
  ITEM(Usual) ITEM(Early) ITEM(Weightless) ITEM(Renamed) ITEM(Forgetful) ITEM(Strict) ITEM(Worker<Joined>)
  ITEM(Worker<Split>) ITEM(Worker<NoThief>) ITEM(InGrams) ITEM(StrictInGrams) ITEM(OnCargo) ITEM(OnCargoInGrams)
  JOB(Joined) JOB(Swapped) JOB(Split) JOB(Grown) JOB(NoThief) JOB(NoRogue) JOB(Merged)
#undef ITEM
#undef JOB
      // clang-format on
      return all;
}

using Random = std::mt19937;

struct OldSave {
  const formats::Format* format;
  std::string bytes;
  std::vector<Facts> facts;
  /// What every build since has known of. The rest was given up on purpose.
  unsigned kept;
};

/// The numbers are small, so that many items differ in one field only, and many have a default.
void save_with(const Build& build, std::vector<OldSave>& saves, Random& random) {
  for (const formats::Format& format : formats::all) {
    tain::Value save = build.registry.create(build.save->name()).value();
    std::vector<Facts> all;
    for (int i = 0; i < 6; ++i) {
      Facts facts{static_cast<int>(random() % 2), static_cast<int>(random() % 2), fact::mage << random() % 4};
      if ((build.known & facts.job) == 0) facts.job = fact::mage;
      build.add(save.view(), all.emplace_back(facts));
    }
    saves.push_back(
        {&format, format.save(save.view(), {.omit_defaults = random() % 2 == 0}).value(), all, build.known});
  }
}

testing::AssertionResult loads_whole(const OldSave& old, const Build& now) {
  tain::Value save = now.registry.create(now.save->name()).value();
  const formats::Loaded report = old.format->load(save.view(), old.bytes, {.registry = &now.registry});
  if (!report) return testing::AssertionFailure() << old.format->name << ": " << report.error().message();
  const std::vector<Fields> loaded = now.read(save.view());
  for (const Facts& facts : old.facts) {
    const Fields wanted = now.expect(facts);
    const bool has_job = (old.kept & facts.job) != 0;
    const auto is_it = [&](const Fields& item) {
      return ((old.kept & fact::id) == 0 || item[0] == wanted[0]) &&
             ((old.kept & fact::weight) == 0 || item[1] == wanted[1]) && (!has_job || item[2] == wanted[2]);
    };
    // A container drops an element that is a retired enumerator.
    if ((has_job || (now.known & ~fact::jobs) != 0) && std::ranges::none_of(loaded, is_it))
      return testing::AssertionFailure() << old.format->name << " lost " << testing::PrintToString(wanted);
  }
  return testing::AssertionResult(loaded.size() <= old.facts.size());
}

/// Each Save has its container in its name, which the class that it stands for has not.
bool lock_passes(const Build& before, const Build& now) {
  const auto spelled = [](const Build& build) { return '"' + std::string(build.save->name()) + '"'; };
  std::string lock = before.lock;
  for (std::size_t at = 0; (at = lock.find(spelled(before), at)) != std::string::npos; ++at)
    lock.replace(at, spelled(before).size(), spelled(now));
  return tain::schema::check(now.registry, lock).has_value();
}

TEST(LockProperty, EverySaveOfAHistoryThatTheLockPassesKeepsItsMeaning) {
  Random random(15);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  std::size_t changes = 0;
  for (const Family& family : make_families()) {
    std::map<const Build*, std::vector<const Build*>> passed;
    for (const Build& before : family) {
      for (const Build& now : family) {
        if (lock_passes(before, now)) passed[&before].push_back(&now);
      }
      ASSERT_THAT(passed[&before], testing::Contains(&before)) << before.name;
    }
    // Every change that passes is tried, and then two more at random.
    for (const Build& first : family) {
      for (const Build* now : passed[&first]) {
        changes += now != &first ? 1 : 0;
        std::string history = first.name;
        std::vector<OldSave> saves;
        const Build* before = &first;
        for (int step = 0; step < 3 && now != before; ++step) {
          save_with(*before, saves, random);
          history += ", then " + now->name;
          for (OldSave& old : saves) {
            old.kept &= now->known;
            // Retiring one name and adding another says that these are two fields.
            if (now->lock.contains("retired Item weight") && !before->lock.contains("Item.mass"))
              old.kept &= ~fact::weight;
            EXPECT_TRUE(loads_whole(old, *now)) << history;
          }
          before = now;
          now = passed[before][random() % passed[before].size()];
        }
      }
    }
  }
  EXPECT_GT(changes, 80U);
}

}  // namespace lock_property_test
