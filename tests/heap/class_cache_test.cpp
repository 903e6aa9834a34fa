#include <gtest/gtest.h>

#include <memory>
#include <tain/detail/heap/heap.hpp>
#include <tain/detail/type/plan_cache.hpp>

#include "heap/cells.hpp"

namespace cells::class_cache_test {

/// Stands for a shared library, whose one table is always loaded at the same address.
class Library {
 public:
  ~Library() { unload(); }

  const tain::Type& load(const tain::Type& build) {
    unload();
    raw(table_) = raw(build);
    raw(table_).plans = plans_.get();
    return table_;
  }

 private:
  void unload() {
    for (auto& list : plans_->lists) {
      for (auto* plan = list.exchange(nullptr); plan != nullptr;) delete std::exchange(plan, plan->next);
    }
  }

  tain::Type table_{raw(tain::type_of<Cell>())};
  std::unique_ptr<tain::detail::PlanCache> plans_ = std::make_unique<tain::detail::PlanCache>();
};

TEST(ClassCache, AClassThatIsLoadedWhereAnotherWasIsSearchedForLinks) {
  tain::Heap heap;
  Library library;
  const tain::Type& first = library.load(tain::type_of<Direct>());
  heap.destroy(heap.create(first).value());
  EXPECT_FALSE(tain::detail::HeapAccess::collector(heap).has_links);
  heap.destroy(heap.create(library.load(tain::type_of<Linker>())).value());
  EXPECT_TRUE(tain::detail::HeapAccess::collector(heap).has_links);
}

}  // namespace cells::class_cache_test
