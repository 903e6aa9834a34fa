// Runs `after_load` or `after_clone` hooks: inner objects first, and a shared object's once.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

/// One serves all the values of a load or clone, since they may share objects.
class AfterLoad {
 public:
  AfterLoad() noexcept = default;
  /// For the hooks of `role` that do not also have the role `except`. Those of a clone are looked for in all
  /// that it copies, saved or not.
  explicit AfterLoad(Flags role, Flags except = 0) noexcept : role_(role), except_(except) {}

  /// A pointer of a copy may lead back to this, which is no copy.
  View original;

  /// Runs the hooks of a value and of everything saved inside it. After a load it passes over keys, forms and
  /// properties without an address: those are copies, whose hooks ran while they were. After a clone it runs
  /// the hooks of a form or a getter's result, and stores that again.
  void run(const Type& type, void* address) {
    if (may_have_hooks(type) || !waiting_.empty()) run_all(type, address);
  }

  /// For such a copy. A shared object in it may not be complete yet, so its hooks wait for the next `run`.
  void run_on_copy(const Type& type, void* address) { walk(type, address, true, &waiting_, 0); }

 private:
  [[nodiscard]] bool may_have_hooks(const Type& type) const noexcept {
    return role_ == flag::after_load ? has_trait(type, trait::after_load) : !is_leaf(type);
  }

  void run_all(const Type& type, void* address);
  /// With `shared`, the shared objects are added to that, and their hooks do not run.
  void walk(const Type& type, void* address, bool runs, std::vector<std::size_t>* shared, std::size_t depth);
  void walk_getters(const Type& type, void* address, bool runs, std::vector<std::size_t>* shared,
                    std::size_t depth);
  void run_shared(std::size_t number);
  /// Notes a class, and gives whether its objects are to be looked into.
  bool enters(const Type& type);

  using Classes = std::vector<const Type*>;

  Flags role_ = flag::after_load;
  Flags except_ = 0;
  SharedIndex met_;
  std::vector<bool> is_begun_;
  std::vector<std::size_t> waiting_;
  /// The classes met in the data members of a record that has getters, and those that a getter only shows.
  Classes* in_members_ = nullptr;
  const Classes* shown_ = nullptr;
  /// How many objects have run hooks, short of those that others share.
  std::size_t hooked_ = 0;
};

}  // namespace tain::detail
