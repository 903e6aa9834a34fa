#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <stack>
#include <string>
#include <variant>

#include <tain/heap.hpp>

namespace unannotated_test {

struct Weapon : tain::Object {};
using Link = tain::Ref<Weapon>;

class Chest {
  std::map<std::string, std::vector<std::optional<std::variant<int, Link>>>> drawers_;

 public:
  void put(Link link) { drawers_["top"].emplace_back(link); }
};

class Person : public tain::Object {
  Link heirloom_;

 protected:
  explicit Person(Link heirloom) : heirloom_(heirloom) {}
};

template <class Tag>
struct AssetId {
  int value = 0;
};

class Knight : public Person {
  std::unique_ptr<Chest> chest_ = std::make_unique<Chest>();
  const Link given_;
  std::stack<Link> stack_;
  std::queue<Link> queue_;
  struct {
    Link inner;
  } unnamed_;
  // None of these can hide a Ref, so none is refused.
  std::mutex mutex_;
  std::weak_ptr<Weapon> observer_;
  AssetId<Weapon> asset_;
  const char* text_ = nullptr;
  Chest* borrowed_ = nullptr;
  [[=tain::untraced]] Weapon* unmanaged_ = nullptr;

 public:
  explicit Knight(tain::Heap& heap) : Person(heap.create<Weapon>()), given_(heap.create<Weapon>()) {
    chest_->put(heap.create<Weapon>());
    stack_.push(heap.create<Weapon>());
    queue_.push(heap.create<Weapon>());
    unnamed_.inner = heap.create<Weapon>();
  }
  void lose_chest() { chest_.reset(); }
};

TEST(Unannotated, PrivateInheritedAndNestedRefsAreAllTraced) {
  tain::Heap heap;
  const tain::Root<Knight> knight{heap.create<Knight>(heap)};
  heap.collect();
  EXPECT_EQ(heap.size(), 7U);
  knight->lose_chest();
  heap.collect();
  EXPECT_EQ(heap.size(), 6U);
}

}  // namespace unannotated_test
