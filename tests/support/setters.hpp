// A class whose setters disturb each other and its members, whatever the order in which they run.
#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <tain/tain.hpp>

namespace setters {

using namespace tain::annotations;

struct Turret {
  TAIN_CLASS(Turret)
  TAIN_MEMBER(ammo, saved, editable) int ammo = 6;
  TAIN_MEMBER(mods, saved, editable) std::vector<std::string> mods{"sight"};

  // Each is held by a limit that comes after it.
  TAIN_MEMBER(heat, saved, editable, getter("heat")) [[nodiscard]] int heat() const { return heat_; }
  TAIN_MEMBER(set_heat, setter("heat")) void set_heat(int heat) { heat_ = std::min(heat, limit_); }
  TAIN_MEMBER(limit, saved, editable, getter("limit")) [[nodiscard]] int limit() const { return limit_; }
  TAIN_MEMBER(set_limit, setter("limit")) void set_limit(int limit) {
    limit_ = std::min(limit, rating_);
    set_heat(heat_);
  }
  TAIN_MEMBER(rating, saved, editable, getter("rating")) [[nodiscard]] int rating() const { return rating_; }
  TAIN_MEMBER(set_rating, setter("rating")) void set_rating(int rating) {
    rating_ = rating;
    set_limit(limit_);
  }

  TAIN_MEMBER(gun, saved, editable, getter("gun")) [[nodiscard]] std::string gun() const { return gun_; }
  TAIN_MEMBER(set_gun, setter("gun")) void set_gun(std::string gun) {
    gun_ = std::move(gun);
    ammo = 0;
    mods.clear();
    heat_ = std::min(0, limit_);
  }

  /// Read without Tain.
  [[nodiscard]] std::string state() const {
    std::string text = gun_;
    for (const int number : {ammo, heat_, limit_, rating_}) text += " " + std::to_string(number);
    for (const std::string& mod : mods) text += " " + mod;
    return text;
  }

  /// Many of the values are the defaults.
  void scramble(std::mt19937& random) {
    const auto pick = [&](int usual, int other) { return random() % 2 == 0 ? usual : other; };
    set_gun(random() % 2 == 0 ? "rifle" : "laser");
    set_rating(pick(30, 300));
    set_limit(pick(20, 200));
    set_heat(pick(10, 100));
    ammo = pick(6, 9);
    mods.assign(static_cast<std::size_t>(pick(1, 2)), "sight");
  }

 private:
  int heat_ = 10;
  int limit_ = 20;
  int rating_ = 30;
  std::string gun_ = "rifle";
};

inline Turret random_turret(std::mt19937& random) {
  Turret turret;
  turret.scramble(random);
  return turret;
}

}  // namespace setters
