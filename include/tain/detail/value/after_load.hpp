// Runs `after_load` hooks: inner objects first, and a shared object's once.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

/// One serves all the values of a load or clone, since they may share objects.
class AfterLoad {
 public:
  /// Runs the hooks of a value and of everything saved inside it. It passes over keys, forms and properties
  /// without an address: those are copies, whose hooks ran while they were.
  void run(const Type& type, void* address) {
    if (has_trait(type, trait::after_load) || !waiting_.empty()) run_all(type, address);
  }

  /// For such a copy. A shared object in it may not be complete yet, so its hooks wait for the next `run`.
  void run_on_copy(const Type& type, void* address) { walk(type, address, true, &waiting_, 0); }

 private:
  void run_all(const Type& type, void* address);
  /// With `shared`, the shared objects are added to that, and their hooks do not run.
  void walk(const Type& type, void* address, bool runs, std::vector<std::size_t>* shared, std::size_t depth);
  void run_shared(std::size_t number);

  SharedIndex met_;
  std::vector<bool> is_begun_;
  std::vector<std::size_t> waiting_;
};

}  // namespace tain::detail
