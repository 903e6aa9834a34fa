// Saving and loading `name=value` text, one text for each character of the scene.

#include <algorithm>
#include <string>
#include <tain/tain.hpp>
#include <utility>
#include <vector>

#include "harness/timing.hpp"
#include "topics/text/by_hand.hpp"
#include "workload/character.hpp"

namespace bench {
namespace {

using Scene = std::vector<Character>;
using Texts = std::vector<std::string>;

constexpr const char* baseline = "macro list, C library";

/// A pass that counts the characters for which `work(character, text)` succeeds.
template <class Work>
auto over_scene(Scene& scene, Texts& texts, Work work) {
  return [&scene, &texts, work] {
    Checksum succeeded = 0;
    for (std::size_t index = 0; index != scene.size(); ++index) {
      succeeded += work(scene[index], texts[index]) ? 1 : 0;
    }
    return succeeded;
  };
}

constexpr auto tain_save = [](const Character& character, std::string& out) {
  out.clear();
  return tain::text::save(character, out).has_value();
};

constexpr auto tain_load = [](Character& character, const std::string& text) {
  return tain::text::load(character, text).has_value();
};

void save_row(Suite& suite, Scene& scene) {
  constexpr const char* quickest = "by hand, to_chars";
  Texts texts(scene.size());
  // They spell a float with different numbers of digits, so compare what the texts load as.
  const auto read_back = [&] {
    Scene loaded(scene.size());
    return over_scene(loaded, texts, by_hand::load)() == scene.size() ? digest(loaded) : 0;
  };
  race(suite, {.id = "save",
               .title = "save a character into a reused buffer",
               .operations = scene.size(),
               .expected = scene.size() + digest(scene),
               .reset = [&] { std::ranges::fill(texts, ""); },
               .contenders = {{quickest, over_scene(scene, texts, by_hand::save_with_to_chars), read_back},
                              {"Tain", over_scene(scene, texts, tain_save), read_back},
                              {baseline, over_scene(scene, texts, by_hand::save), read_back}},
               .targets = {at_most("Tain", 1, {quickest}), faster("Tain", 3, baseline)}});
}

void load_row(Suite& suite, const Scene& scene, Texts texts, Row row) {
  Scene loaded(scene.size());
  const auto result = [&] { return digest(loaded); };
  row.operations = scene.size();
  row.expected = scene.size() + digest(scene);
  row.reset = [&] { std::ranges::fill(loaded, Character{}); };
  row.contenders = {{baseline, over_scene(loaded, texts, by_hand::load), result},
                    {"Tain", over_scene(loaded, texts, tain_load), result}};
  race(suite, row);
}

Texts hand_edited(Texts texts) {
  for (std::string& text : texts) {
    std::string edited = "# Tuned for the second level\r\n\r\n";
    for (const char letter : text) {
      if (letter == '=') {
        edited += " = ";
      } else if (letter == '\n') {
        edited += "\r\n";
      } else {
        edited += letter;
      }
    }
    text = std::move(edited);
  }
  return texts;
}

}  // namespace

void run_topic(Suite& suite) {
  Scene scene = make_scene();
  save_row(suite, scene);

  Texts texts(scene.size());
  if (over_scene(scene, texts, tain_save)() != scene.size()) suite.fail("cannot save the scene");
  load_row(
      suite, scene, texts,
      {.id = "load", .title = "load a character as it was saved", .targets = {faster("Tain", 3, baseline)}});
  load_row(suite, scene, hand_edited(texts),
           {.id = "edited", .title = "load a character with a comment, CRLF and spaces round ="});
}

}  // namespace bench
