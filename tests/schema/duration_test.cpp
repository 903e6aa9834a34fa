// Durations carry their units through every format, and properties that are as_number do without.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <variant>
#include <vector>

#include <tain/scene.hpp>

#include "schema/formats.hpp"

namespace schema_duration_test {

using namespace tain::annotations;
using namespace std::chrono_literals;
using formats::fails, formats::Lines, formats::notes;
using std::chrono::duration, std::chrono::milliseconds, std::chrono::seconds;
using tain::ErrorCode;

using Frames = duration<std::int32_t, std::ratio<1, 60>>;

template <class Duration>
struct One {
  TAIN_CLASS(One)
  TAIN_MEMBER(wait, saved, editable) Duration wait{};
};

template <class Duration>
struct Timers {
  TAIN_CLASS(Timers)
  using Table = std::map<Duration, std::vector<Duration>>;
  using Choice = std::variant<bool, Duration>;
  TAIN_MEMBER(table, saved) Table table;
  TAIN_MEMBER(choice, saved) Choice choice;
  TAIN_MEMBER(limit, saved, bounded(0, 5000)) std::optional<Duration> limit;
};

struct Migrating {
  TAIN_CLASS(Migrating, versioned(1))
  TAIN_MEMBER(wait, saved) milliseconds wait{};
  TAIN_MEMBER(finer, migrates_from(0)) static void finer(tain::Tree& tree) {
    tree.set("wait", tree.find("wait")->as<int>().value_or(-1) * 1000);
  }
};

class Durations : public formats::EveryFormat {};
RUN_ON_EVERY_FORMAT(Durations);

TEST_P(Durations, ConvertWhenTheUnitChanges) {
  One<milliseconds> finer;
  EXPECT_EQ(notes(carry(One<seconds>{-5s}, finer)), Lines{});
  EXPECT_EQ(finer.wait.count(), -5000);
  EXPECT_EQ(notes(carry(One<Frames>{Frames(90)}, finer)), Lines{});
  EXPECT_EQ(finer.wait.count(), 1500);
  EXPECT_EQ(notes(carry(One<duration<float>>{duration<float>(0.1F)}, finer)), Lines{});
  EXPECT_EQ(finer.wait.count(), 100);
  One<duration<float>> real;
  EXPECT_EQ(notes(carry(One<milliseconds>{250ms}, real)), Lines{});
  EXPECT_EQ(real.wait.count(), 0.25F);
  // More digits than a double has.
  EXPECT_EQ(notes(carry(One<seconds>{9'007'199'254'740'993s}, finer)), Lines{});
  EXPECT_EQ(finer.wait.count(), 9'007'199'254'740'993'000);
}

TEST_P(Durations, ReportLostDigitsAndRefuseWhatIsOutOfRange) {
  One<seconds> coarse;
  const formats::Loaded rounded = carry(One<milliseconds>{1500ms}, coarse);
  ASSERT_EQ(notes(rounded), Lines{"converted wait"});
  EXPECT_EQ(rounded->notes()[0].message, R"("1500ms" was rounded to 2s)");
  EXPECT_EQ(coarse.wait, 2s);
  One<duration<float>> real;
  EXPECT_EQ(notes(carry(One<milliseconds>{16'777'217'000ms}, real)), Lines{"converted wait"});
  One<milliseconds> finer{7ms};
  EXPECT_TRUE(fails(carry(One<seconds>{seconds::max()}, finer), ErrorCode::out_of_range, {"wait", "1ms"}));
  EXPECT_EQ(finer.wait, 7ms);
}

TEST_P(Durations, KeepTheirExtremesAndInfinities) {
  for (const milliseconds extreme : {milliseconds::min(), milliseconds::max()}) {
    One<milliseconds> loaded;
    EXPECT_EQ(notes(carry(One<milliseconds>{extreme}, loaded)), Lines{});
    EXPECT_EQ(loaded.wait, extreme);
  }
  const float infinity = std::numeric_limits<float>::infinity();
  for (const float count : {infinity, -infinity, 1e-40F, 3e38F}) {
    One<duration<float>> loaded;
    EXPECT_EQ(notes(carry(One<duration<float>>{duration<float>(count)}, loaded)), Lines{});
    EXPECT_EQ(loaded.wait.count(), count);
  }
  One<duration<double, std::milli>> wide;
  EXPECT_EQ(notes(carry(One<duration<float>>{duration<float>(-infinity)}, wide)), Lines{});
  EXPECT_TRUE(std::isinf(wide.wait.count()) && wide.wait.count() < 0);
}

TEST_P(Durations, ConvertAsKeysElementsAndAlternativesAndAreThenBounded) {
  const Timers<seconds> old{{{2s, {3s, 4s}}}, 6s, 9s};
  Timers<seconds> same;
  EXPECT_EQ(notes(carry(old, same)), Lines{});
  EXPECT_TRUE(tain::equal(old, same));
  Timers<milliseconds> now;
  EXPECT_EQ(notes(carry(old, now)), (Lines{"converted choice", "clamped limit"}));
  EXPECT_TRUE(tain::equal(now, Timers<milliseconds>{{{2000ms, {3000ms, 4000ms}}}, 6000ms, 5000ms}));
  now.table = {{1100ms, {}}, {1200ms, {}}};
  EXPECT_TRUE(fails(carry(now, same), ErrorCode::ambiguous, {"twice"}));
}

TEST_P(Durations, TakeABareCountInTheirOwnUnitAndGiveOneToAPlainNumber) {
  One<milliseconds> timed;
  EXPECT_EQ(notes(carry(One<int>{250}, timed)), Lines{});
  EXPECT_EQ(timed.wait, 250ms);
  One<int> plain;
  EXPECT_EQ(notes(carry(One<Frames>{Frames(-90)}, plain)), Lines{"converted wait"});
  EXPECT_EQ(plain.wait, -90);
  Migrating migrated;
  EXPECT_EQ(notes(carry(One<seconds>{5s}, migrated)), Lines{"converted "});
  EXPECT_EQ(migrated.wait, 5000ms);
}

TEST(DurationText, NamesEveryUnit) {
  const auto text = [](tain::View value) { return tain::json::save(value, {.pretty = false}).value(); };
  EXPECT_EQ(text(std::chrono::nanoseconds(-7)), R"("-7ns")");
  EXPECT_EQ(text(duration<double, std::ratio<3600>>(1.5)), R"("1.5h")");
  EXPECT_EQ(text(Frames(90)), R"("90/60s")");
  EXPECT_EQ(text(duration<int, std::ratio<1001, 30000>>(3)), R"("3*1001/30000s")");
  EXPECT_EQ(tain::text::save(Timers<seconds>{{{2s, {3s}}}, true, 1s}).value(),
            "table[2s][0]=3s\nchoice[bool]=true\nlimit=1s\n");
}

TEST(DurationText, IsReadAsPeopleWriteIt) {
  const std::pair<const char*, std::int64_t> good[] = {{"5s", 5000},
                                                       {"5 s", 5000},
                                                       {"+5 Seconds", 5000},
                                                       {"250 msec", 250},
                                                       {"1.5h", 5'400'000},
                                                       {".5 min", 30'000},
                                                       {"1h30m", 5'400'000},
                                                       {"-1 hr 30 mins", -5'400'000},
                                                       {"2e3us", 2},
                                                       {"3000\xc2\xb5s", 3},
                                                       {"1 day", 86'400'000},
                                                       {"90 / 60 s", 1500},
                                                       {"30*1001/30000s", 1001},
                                                       {"0s", 0},
                                                       {"1.000 s", 1000},
                                                       {"250", 250}};
  for (const auto& [given, count] : good) {
    One<milliseconds> loaded[3]{{1ms}, {1ms}, {1ms}};
    const std::string typed = given;
    EXPECT_EQ(notes(tain::text::load(loaded[0], "wait = " + typed + "\n")), Lines{}) << given;
    EXPECT_TRUE(tain::json::load(loaded[1], R"({"wait": ")" + typed + "\"}")) << given;
    EXPECT_EQ(formats::problem(tain::set_text(loaded[2], "wait", given)), "") << given;
    for (const auto& one : loaded) EXPECT_EQ(one.wait.count(), count) << given;
  }
  for (const char* bad :
       {"s", "5 parsecs", "1h30", "1,5s", "5M", "1/0s", "1/3s 2s", "1:30", "--1s", ".s", ""}) {
    One<milliseconds> loaded;
    EXPECT_TRUE(fails(tain::text::load(loaded, std::string("wait=") + bad + "\n"), ErrorCode::bad_syntax,
                      {"wait", "is not a duration", "line 1"}))
        << bad;
  }
  Timers<milliseconds> timers;
  EXPECT_EQ(notes(tain::text::load(timers, "choice=2s # bare\n")), Lines{});
  EXPECT_EQ(timers.choice, Timers<milliseconds>::Choice(2000ms));
}

TEST(DurationText, AgreesWithWholeArithmetic) {
  std::mt19937_64 random(15);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  for (int i = 0; i < 300; ++i) {
    const std::uint64_t count = random() % 1'000'000;
    const std::uint64_t num = random() % 1000 + 1;
    const std::uint64_t den = random() % (i % 2 == 0 ? 100 : 1'000'000) + 1;
    const std::string text =
        "wait=" + std::to_string(count) + "*" + std::to_string(num) + "/" + std::to_string(den) + "s";
    One<milliseconds> loaded;
    EXPECT_EQ(tain::text::load(loaded, text).value().clean(), count * num * 1000 % den == 0) << text;
    EXPECT_EQ(loaded.wait.count(), static_cast<std::int64_t>((count * num * 2000 + den) / (2 * den))) << text;
  }
  One<seconds> loaded;
  EXPECT_EQ(notes(tain::text::load(loaded, "wait=7*9223372036854775807/9223372036854775807s")), Lines{});
  EXPECT_EQ(loaded.wait, 7s);
}

TEST(DurationEdits, ShowTheCountAndNeverRoundIt) {
  One<seconds> timer{5s};
  EXPECT_EQ(tain::get_text(timer, "wait"), "5");
  EXPECT_TRUE(fails(tain::set_text(timer, "wait", "1500ms"), ErrorCode::wrong_type, {"nearest is 2s"}));
  One<int> plain;
  EXPECT_TRUE(fails(tain::set_text(plain, "wait", "5s"), ErrorCode::bad_syntax, {"not an integer"}));
}

TEST(DurationEdits, APatchOutlastsAChangeOfUnit) {
  const tain::Patch patch =
      tain::diff(Timers<seconds>{{}, 1s, {}}, Timers<seconds>{{{2s, {3s}}}, 6s, 4s}).value();
  Timers<milliseconds> now{{}, 1000ms, {}};
  EXPECT_EQ(notes(tain::apply(now, patch)), Lines{});
  EXPECT_TRUE(tain::equal(now, Timers<milliseconds>{{{2000ms, {3000ms}}}, 6000ms, 4000ms}));
}

enum class Mode : std::int8_t { back = -1, walk = 4, run = 7 };
TAIN_ENUM(Mode, back, walk, run)
enum class Keys : std::uint8_t { brass = 1, iron = 2 };
TAIN_ENUM((Keys, bitmask), brass, iron)

struct Exported {
  TAIN_CLASS(Exported)
  using Speeds = std::map<Mode, One<milliseconds>>;
  TAIN_MEMBER(mode, saved, editable, as_number) Mode mode = Mode::walk;
  TAIN_MEMBER(keys, saved, as_number) std::vector<Keys> keys;
  TAIN_MEMBER(speeds, saved, as_number) Speeds speeds;
  TAIN_MEMBER(named, saved) Mode named = Mode::walk;
};

inline Exported exported() { return {Mode::back, {Keys{3}}, {{Mode::run, {250ms}}}, Mode::run}; }

TEST_P(Durations, AndEnumsAsNumbersLoadClean) {
  Exported loaded;
  EXPECT_EQ(notes(carry(exported(), loaded)), Lines{});
  EXPECT_TRUE(tain::equal(loaded, exported()));
}

TEST(AsNumber, ReachesAllOfItsPropertyAndNoOther) {
  EXPECT_EQ(tain::json::save(exported(), {.pretty = false}).value(),
            R"({"mode":-1,"keys":[3],"speeds":{"7":{"wait":250}},"named":"run"})");
  EXPECT_EQ(tain::text::save(exported()).value(), "mode=-1\nkeys[0]=3\nspeeds[7].wait=250\nnamed=run\n");
  Exported loaded;
  EXPECT_EQ(notes(tain::text::load(loaded, "mode=7\nnamed=7\n")), Lines{"converted named"});
  EXPECT_EQ(notes(tain::json::load(loaded, R"({"mode": 5})")), Lines{"converted mode"});
  EXPECT_EQ(notes(tain::json::load(loaded, R"({"mode": "run", "speeds": {"run": {"wait": "1s"}}})")),
            Lines{});
  EXPECT_EQ(tain::get_text(loaded, "mode"), "run");
  EXPECT_EQ(loaded.speeds[Mode::run].wait, 1000ms);
}

}  // namespace schema_duration_test
