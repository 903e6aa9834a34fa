// What the fuzzers load into, what must hold afterwards, and the saves that they start from.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/corpus.hpp"

namespace fuzz {

using namespace tain::annotations;

enum class Rank : std::int16_t { recruit = -1, grunt, captain };
TAIN_ENUM((Rank, retired("ghost")), recruit, grunt, (captain, renamed_from("chief")))

/// Is read in one run, when it is in a list.
struct Unit {
  TAIN_CLASS(Unit, versioned(1), retired("motto"))
  TAIN_MEMBER(name, saved) std::string name;
  TAIN_MEMBER(health, saved, renamed_from("hp"), bounded(0, 100)) int health = 100;
  TAIN_MEMBER(speed, saved, bounded(0, 10)) float speed = 1;
  TAIN_MEMBER(alive, saved) bool alive = true;
  TAIN_MEMBER(rank, saved) Rank rank = Rank::grunt;
  TAIN_MEMBER(rename, migrates_from(0)) static void rename(tain::Tree& tree) {
    if (const tain::Tree* const title = tree.find("title")) tree.set("name", *title);
  }
};

struct Subject {
  std::vector<Unit> units;
  std::map<Rank, int> ranks;
  std::vector<Subject> children;
  std::vector<corpus::Scalars> scalars;
  corpus::Everything all;
  std::vector<std::weak_ptr<corpus::Vec3>> seen{};
  std::vector<std::shared_ptr<Rank>> medals{};
};
TAIN_DESCRIBE(Subject, units, ranks, children, scalars, all, seen, medals)

inline const tain::LoadOptions& options() {
  static tain::Registry registry;
  static const tain::LoadOptions made{.registry = registry.add<corpus::Circle, corpus::Square>() ? &registry
                                                                                                 : nullptr};
  return made;
}

inline void require(bool holds, const char* promise) {
  if (holds) return;
  (void)std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

/// `save(object)` and `load(object, input)` are those of one format.
template <class Input, class Save, class Load>
void check(const Input& input, Save save, Load load) {
  static const Subject untouched{};
  Subject subject{};
  if (!load(subject, input)) return require(tain::equal(subject, untouched), "a failed load changes nothing");
  const auto saved_again = save(subject);
  // The fields that the input left out can lie deeper than any that it gave.
  if (!saved_again && saved_again.error().code() == tain::ErrorCode::limit) return;
  require(saved_again.has_value(), "what loads also saves");
  Subject copy{};
  require(load(copy, *saved_again).has_value(), "what saves also loads");
  // A getter and setter need not give back what they took.
  copy.all.set_mass(1);
  subject.all.set_mass(1);
  require(tain::equal(copy, subject), "what is saved comes back");
}

/// For `--seeds=FOLDER`, fills the folder with the bytes of `save(object, options)` and with `more`, and ends
/// the program.
template <class Save>
void write_seeds_if_asked(int argc, char** argv, Save save, const std::vector<std::string>& more = {}) {
  constexpr std::string_view flag = "--seeds=";
  if (argc != 2 || !std::string_view(argv[1]).starts_with(flag)) return;
  int count = 0;
  const auto put = [&](const std::string& bytes) {
    std::ofstream(argv[1] + flag.size() + ("/seed-" + std::to_string(count++)), std::ios::binary) << bytes;
  };
  const auto write = [&](const Subject& subject) {
    for (const bool omit : {false, true}) put(save(subject, {.omit_defaults = omit}));
  };
  for (const std::string& bytes : more) put(bytes);
  Subject subject{};
  subject.units.resize(14, {.name = "Asha", .health = 7});
  subject.ranks = {{Rank::captain, 1}};
  subject.children.resize(1);
  subject.scalars = {corpus::full().scalars};
  const std::shared_ptr<corpus::Shape> shape = tain::make_shared<corpus::Circle>();
  subject.all.pointers.shapes = {shape, shape};
  subject.children[0].all.pointers.shared = subject.all.pointers.shared = std::make_shared<corpus::Vec3>();
  subject.seen = {subject.all.pointers.shared};
  subject.medals = {2, std::make_shared<Rank>(Rank::captain)};
  write(subject);
  write({.units = {}, .ranks = {}, .children = {}, .scalars = {}, .all = corpus::full()});
  std::exit(0);
}

}  // namespace fuzz
