#include <gtest/gtest.h>

#include <any>
#include <atomic>
#include <list>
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

struct Pocket {
  Link found;
};
struct Coat : virtual Pocket {};
class Cloak : virtual Pocket {
 public:
  void hide(Link link) { found = link; }
};
struct Pack : std::enable_shared_from_this<Pack> {
  Link inside;
};
struct Datum {
  union {
    const char* text;
    int number;
  };
};
struct Outfit : Coat, Cloak {};
struct Traveller : tain::Object {
  Outfit outfit;
  std::atomic<Link> atomic;
  std::shared_ptr<Pack> pack = std::make_shared<Pack>();
  std::weak_ptr<Pack> seen;
  AssetId<Datum> datum;
};

TEST(Unannotated, RefsInVirtualBasesAndAtomicsAreTraced) {
  tain::Heap heap;
  const tain::Root<Traveller> traveller{heap.create<Traveller>()};
  traveller->outfit.hide(heap.create<Weapon>());
  traveller->atomic = heap.create<Weapon>();
  traveller->pack->inside = heap.create<Weapon>();
  heap.collect();
  EXPECT_EQ(heap.size(), 4U);
}

struct Undefined;
struct Ticket {
  Ticket(std::nullptr_t /*unused*/ = nullptr) {}
  bool operator==(const Ticket&) const = default;
};
struct Closer {
  using pointer = Ticket;
  void operator()(pointer /*unused*/) const noexcept {}
};
struct Private : tain::Object {
  ~Private() override;
  virtual void run() = 0;
  [[=tain::editable]] int level = 0;
  std::vector<Undefined> items;
  std::list<Undefined> nodes;
  std::unique_ptr<Undefined> implementation;
  std::unique_ptr<Undefined, Closer> handle;
};

TEST(Unannotated, AClassThatNoHeapHoldsMayOwnTypesThatAreOnlyDeclared) {
  const tain::Type* volatile type = &tain::type_of<Private>();
  EXPECT_EQ(type->properties().size(), 1U);
}

struct Late;
struct Early : tain::Object {
  std::shared_ptr<Late> late;
};
constexpr const tain::Type& early_type = tain::type_of<Early>();
struct Late {
  std::any data;
};

TEST(Unannotated, AHiddenRefIsFoundInAClassThatIsDefinedAfterItsOwnersTable) {
  tain::Heap heap;
  const auto made = heap.create(early_type);
  ASSERT_FALSE(made);
  EXPECT_TRUE(made.error().message().contains("Late::data can hide a Ref"));
}

}  // namespace unannotated_test
