// Graphs of shared pointers, and an account of their shape that does not use Tain.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <tain/tain.hpp>

namespace knots {

using namespace tain::annotations;

struct Knot;
using KnotPtr = std::shared_ptr<Knot>;

inline std::set<Knot*> alive;

struct Knot : std::enable_shared_from_this<Knot> {
  TAIN_CLASS(Knot, named("Knot"))
  Knot() { alive.insert(this); }
  explicit Knot(int its_value) : Knot() { value = its_value; }
  Knot(const Knot&) = delete;
  Knot& operator=(const Knot&) = delete;
  ~Knot() { alive.erase(this); }

  TAIN_MEMBER(value, saved, editable) int value = 0;
  TAIN_MEMBER(back, saved, editable) std::weak_ptr<Knot> back;
  TAIN_MEMBER(ends, saved, editable) std::vector<KnotPtr> ends;

  int saves = 0;
  int loads = 0;
  TAIN_MEMBER(saving, before_save) void saving() { ++saves; }
  TAIN_MEMBER(loaded, after_load) void loaded() { ++loads; }
};

inline KnotPtr knot(int value) { return std::make_shared<Knot>(value); }

struct Rope {
  TAIN_CLASS(Rope, named("Rope"))
  TAIN_MEMBER(left, saved, editable) KnotPtr left;
  TAIN_MEMBER(right, saved, editable) KnotPtr right;
  TAIN_MEMBER(by_name, saved, editable) std::map<std::string, KnotPtr> by_name;
};

/// Frees every cycle at the end of a test.
struct Untie {
  Untie() = default;
  Untie(const Untie&) = delete;
  Untie& operator=(const Untie&) = delete;
  ~Untie() {
    std::vector<KnotPtr> all;
    all.reserve(alive.size());
    for (Knot* const one : alive) all.push_back(one->weak_from_this().lock());
    for (const KnotPtr& one : all) one ? one->ends.clear() : void();
  }
};

/// Numbers the knots in the order in which they are met.
class Survey {
 public:
  Survey& add(const KnotPtr& pointer) { return text_ += name(pointer.get()), *this; }
  Survey& add(const Rope& rope) {
    add(rope.left).add(rope.right);
    for (const auto& [key, pointer] : rope.by_name) text_ += key, add(pointer);
    return *this;
  }

  /// All that the pointers own.
  const std::vector<Knot*>& knots() {
    for (; visited_ < knots_.size(); ++visited_) {
      text_ += "; " + std::to_string(knots_[visited_]->value) + ":";
      for (const KnotPtr& end : knots_[visited_]->ends) add(end);
    }
    return knots_;
  }

  std::string text() {
    for (const Knot* const one : std::vector(knots())) text_ += " back" + name(one->back.lock().get());
    return text_;
  }

 private:
  std::string name(Knot* one) {
    if (one == nullptr) return " null";
    const auto [entry, is_new] = numbers_.try_emplace(one, knots_.size());
    if (is_new) knots_.push_back(one);
    return " #" + std::to_string(entry->second);
  }

  std::map<Knot*, std::size_t> numbers_;
  std::vector<Knot*> knots_;
  std::size_t visited_ = 0;
  std::string text_;
};

inline std::string shape_of(const Rope& rope) { return Survey().add(rope).text(); }

/// Changes some pointers of the ropes and of their knots. Each weak pointer leads to a knot that they own.
inline void tangle(const std::vector<Rope*>& ropes, std::mt19937& random, int changes) {
  const auto owned = [&] {
    Survey survey;
    for (const Rope* const rope : ropes) survey.add(*rope);
    std::vector<KnotPtr> all;
    for (Knot* const one : survey.knots()) all.push_back(one->shared_from_this());
    return all;
  };
  for (; changes > 0; --changes) {
    const std::vector<KnotPtr> all = owned();
    const auto any = [&] { return all[random() % all.size()]; };
    const auto kind = random() % 8;
    const KnotPtr end = kind == 0                 ? nullptr
                        : kind < 5 || all.empty() ? knot(static_cast<int>(random() % 3))
                                                  : any();
    Rope& rope = *ropes[random() % ropes.size()];
    const auto place = random() % (all.empty() ? 3 : 10);
    if (place < 3) {
      (place == 0 ? rope.left : place == 1 ? rope.right : rope.by_name[random() % 2 == 0 ? "a" : "b"]) = end;
      continue;
    }
    Knot& one = *any();
    if (place == 3) {
      one.back = end;
    } else if (place == 4) {
      one.value += 10;
    } else if (place == 5 && !one.ends.empty()) {
      one.ends.erase(one.ends.begin());
    } else {
      one.ends.insert(random() % 2 == 0 ? one.ends.begin() : one.ends.end(), end);
    }
  }
  const std::vector<KnotPtr> all = owned();
  const std::set<KnotPtr> known(all.begin(), all.end());
  for (const KnotPtr& one : all) {
    if (!known.contains(one->back.lock())) one->back.reset();
  }
}

inline Rope random_rope(unsigned seed) {
  std::mt19937 random(seed);
  Rope rope;
  tangle({&rope}, random, 3 + static_cast<int>(seed % 20));
  return rope;
}

/// It has 2 to the power of `rungs` paths.
inline Rope ladder(int rungs) {
  Rope rope;
  rope.left = knot(0);
  for (int i = 1; i < rungs; ++i) {
    const KnotPtr below = std::exchange(rope.left, knot(i));
    rope.left->ends = {below, below};
    below->back = rope.left;
  }
  return rope;
}

}  // namespace knots
