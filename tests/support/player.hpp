// A small gameplay class, and a chain that can be nested to any depth.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "support/corpus.hpp"

namespace corpus {

struct Player {
  TAIN_CLASS(Player)
  TAIN_MEMBER(name, editable, saved) std::string name = "Asha";
  TAIN_MEMBER(health, editable, saved, bounded(0, 100), renamed_from("hp")) int health = 100;
  TAIN_MEMBER(speed, editable, saved, tooltip("Metres a second")) float speed = 4.5F;
  TAIN_MEMBER(coins, saved) int coins = 0;
  TAIN_MEMBER(colour, editable, saved, grouped("Looks")) Colour colour = Colour::red;
  TAIN_MEMBER(at, editable, saved) Vec3 at;
  TAIN_MEMBER(items, editable, saved) std::vector<Item> items;
  TAIN_MEMBER(zoom, editable, bounded(0.1, 8)) float zoom = 1;
  TAIN_MEMBER(id, read_only) int id = 7;
  int frames_alive = 0;
  bool operator==(const Player&) const = default;
};

struct Link {
  int value = 0;
  std::shared_ptr<Link> next;
  std::vector<std::shared_ptr<Link>> others;
};
TAIN_DESCRIBE(Link, value, next, others)

inline Link chain(int length) {
  Link first;
  Link* last = &first;
  for (int i = 1; i < length; ++i) last = (last->next = std::make_shared<Link>()).get();
  return first;
}

inline std::string repeated(std::string_view text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += text;
  return all;
}

}  // namespace corpus
