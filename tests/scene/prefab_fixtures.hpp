// An entity with every kind of value that an override can change, and with versions.
#pragma once

#include <functional>
#include <string>

#include "scene/world.hpp"

namespace stage::prefab_fixtures {

struct Item {
  TAIN_CLASS(Item, versioned(1))
  TAIN_MEMBER(name, saved) std::string name;
  TAIN_MEMBER(count, saved) int count = 0;

  /// Version 0 counted in dozens.
  TAIN_MEMBER(count_singly, migrates_from(0)) static void count_singly(tain::Tree& tree) {
    if (const tain::Tree* const dozens = tree.find("count"))
      tree.set("count", dozens->as<int>().value_or(0) * 12);
  }
};

struct Chest : Entity {
  TAIN_CLASS(Chest, tain::bases<Entity>, versioned(2), retired("gold"))
  TAIN_MEMBER(copper, saved) int copper = 0;
  TAIN_MEMBER(locked, saved) bool locked = false;
  TAIN_MEMBER(items, saved) std::vector<Item> items;
  TAIN_MEMBER(stock, saved) std::map<std::string, int> stock;
  TAIN_MEMBER(prize, saved) std::optional<Item> prize;
  TAIN_MEMBER(key, saved) std::variant<int, std::string> key;

  TAIN_MEMBER(set_weight, setter("weight")) void set_weight(int weight) { grams_ = weight * 1000; }
  TAIN_MEMBER(weight, saved, getter("weight")) [[nodiscard]] int weight() const { return grams_ / 1000; }

  /// Version 1 had gold, called its items loot, and was always locked.
  TAIN_MEMBER(modernize, migrates_from(1)) static void modernize(tain::Tree& tree) {
    if (const tain::Tree* const gold = tree.find("gold"))
      tree.set("copper", gold->as<int>().value_or(0) * 100);
    if (const tain::Tree* const loot = tree.find("loot")) tree.set("items", *loot);
    tree.erase("gold");
    tree.erase("loot");
    tree.set("locked", true);
  }

  std::function<void()> on_save;
  friend void tain_trace(const Chest& /*unused*/, tain::Tracer& /*unused*/) {}  // it captures no Ref
  TAIN_MEMBER(saving, before_save) void saving() const {
    if (on_save) on_save();
  }

  [[nodiscard]] std::string item_list() const {
    std::string text;
    for (const Item& item : items) text += item.name + std::to_string(item.count) + " ";
    return text;
  }

  [[nodiscard]] std::string contents() const {
    std::string text = " items " + item_list() + "stock";
    for (const auto& [what, count] : stock) text += " " + what + std::to_string(count);
    if (prize) text += " prize " + prize->name + std::to_string(prize->count);
    return text + " key " + (key.index() == 0 ? std::to_string(std::get<0>(key)) : std::get<1>(key)) + " " +
           std::to_string(grams_);
  }

 private:
  int grams_ = 0;
};

}  // namespace stage::prefab_fixtures
