// A patch adds coins to a wallet, and nobody adds them to the list of what is saved. Then the two ways in
// which Tain rules that out. Compile with -DFORGET_COINS to see the second one's error.
// needs: reflection

#include <iostream>
#include <sstream>
#include <string>
#include <tain/tain.hpp>

using namespace tain::annotations;

namespace by_hand {

struct Wallet {
  int gems = 0;
  int coins = 0;  // added by the patch
};

struct Field {
  const char* name;
  int Wallet::* member;
};

// Usually in another file. The patch should have added a line, and nothing says so.
constexpr Field fields[] = {{"gems", &Wallet::gems}};

Wallet save_and_load(const Wallet& wallet) {
  std::stringstream file;
  for (const Field& field : fields) file << field.name << ' ' << wallet.*field.member << '\n';

  Wallet loaded;
  for (std::string name; file >> name;) {
    for (const Field& field : fields) {
      if (name == field.name) file >> loaded.*field.member;
    }
  }
  return loaded;
}

}  // namespace by_hand

// The first way: the class is saved, so every member is, including the one added next year.
struct [[=saved]] SavedWallet {
  int gems = 0;
  int coins = 0;
  [[=transient]] int shown_total = 0;
};

// The second way: each member must say what it is, or the build stops.
struct [[=exhaustive]] CheckedWallet {
  [[=saved]] int gems = 0;
#ifdef FORGET_COINS
  int coins = 0;
#else
  [[=saved]] int coins = 0;
#endif
};

template <class Wallet>
Wallet save_and_load(const Wallet& wallet) {
  Wallet loaded;
  const auto report = tain::text::save(wallet).and_then(
      [&](const std::string& file) { return tain::text::load(loaded, file); });
  std::cerr << (report ? report->to_string() : report.error().message() + '\n');
  return loaded;
}

void show(const char* title, const auto& wallet) {
  std::cout << title << wallet.gems << " gems, " << wallet.coins << " coins\n";
}

int main() {
  std::cout << "A player with 3 gems and 250 coins saves, quits and loads.\n";
  show("  a hand-kept list:  ", by_hand::save_and_load({.gems = 3, .coins = 250}));
  show("  [[=saved]]:        ", save_and_load(SavedWallet{.gems = 3, .coins = 250}));
  show("  [[=exhaustive]]:   ", save_and_load(CheckedWallet{.gems = 3, .coins = 250}));
  std::cout << "[[=saved]] on the class takes the new member with no line to add.\n"
               "[[=exhaustive]] does not compile until the new member is marked saved or transient.\n";
}
