// Keeps what a format works out from a table, for as long as the table's library is loaded.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include <tain/type.hpp>

namespace tain::detail {

enum class PlanKind : std::uint8_t { direct, binary_file, ref_layout, link_use };

/// The memory of one plan. Another library than its maker may use and free it, after its maker has been
/// unloaded. So a plan has no destructor, and points only into itself and into the tables that it is made
/// from: never to a function or a literal of the code that made it.
class PlanMemory {
 public:
  PlanMemory() noexcept = default;
  PlanMemory(const PlanMemory&) = delete;
  PlanMemory& operator=(const PlanMemory&) = delete;
  ~PlanMemory();

  template <class T>
  std::span<T> make(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignof(std::max_align_t));
    T* const items = static_cast<T*>(take(count * sizeof(T)));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class T>
  T& make() {
    return make<T>(1)[0];
  }

  template <class Items>
  auto keep(const Items& items) {
    const auto kept = make<typename Items::value_type>(items.size());
    for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = items[i];
    return kept;
  }

 private:
  struct Block;

  void* take(std::size_t size);

  Block* last_ = nullptr;
  std::size_t room_ = 0;
};

struct CachedPlan {
  CachedPlan* next = nullptr;
  const void* plan = nullptr;
  PlanKind kind{};
  const Type* type = nullptr;
  PlanMemory memory{};
};

struct PlanCache {
  static constexpr std::size_t size = 1024;
  std::atomic<CachedPlan*> lists[size];
};

TAIN_DETAIL_INLINE std::atomic<CachedPlan*>& plans_like(const TypeData& data, PlanKind kind) noexcept {
  return data.plans->lists[(data.key + static_cast<std::uint64_t>(kind)) % PlanCache::size];
}

const void* add_plan(const Type& type, PlanKind kind,
                     FunctionRef<const void*(const Type&, PlanMemory&)> make);

/// The plan that `Plan::make(const Type&, PlanMemory&)` gave the first time. It takes no lock, so two threads
/// may each make one. A plan must follow from the tables alone: no option, registry or context.
template <class Plan>
TAIN_DETAIL_INLINE const Plan& plan_for(const Type& type) {
  const TypeData& data = raw(type);
  for (const CachedPlan* each = plans_like(data, Plan::kind).load(std::memory_order_acquire); each != nullptr;
       each = each->next) {
    if (each->type == &type && each->kind == Plan::kind) return *static_cast<const Plan*>(each->plan);
  }
  const auto make = [](const Type& table, PlanMemory& memory) -> const void* {
    return &Plan::make(table, memory);
  };
  return *static_cast<const Plan*>(add_plan(type, Plan::kind, make));
}

}  // namespace tain::detail
