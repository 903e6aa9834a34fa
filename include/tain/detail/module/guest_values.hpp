// Carries the values that scripts own over to the next build.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <tain/detail/module/old_parts.hpp>
#include <tain/detail/module/world.hpp>

namespace tain::detail {

class GuestValues {
 public:
  Result<void> prepare(const ReloadWorld& world, Succession& succession, Mover& mover, OldParts& parts,
                       ReloadLog& log) {
    for (const GarbageCollector* const heap : world.heaps()) {
      for (ScriptHost* guest = heap->script_hosts; guest != nullptr; guest = guest->next) {
        for (Value* const value : guest->values()) {
          const bool is_old = succession.old().contains(&value->type());
          if (is_old ? !build(*value, succession, mover, log) || !parts.search({}) : !parts.search(*value))
            return std::unexpected(mover.load().take_error());
        }
      }
    }
    return {};
  }

  /// Afterwards this holds the old values in place of the new.
  void commit() noexcept {
    for (auto& [owned, other] : changes_) std::swap(*owned, other);
  }

  void release() noexcept { changes_.clear(); }

 private:
  bool build(Value& value, Succession& succession, Mover& mover, ReloadLog& log) {
    const Type& type = value.type();
    const Type* const heir = succession.heir_of(type).type;
    Value& made = changes_.emplace_back(&value, Value()).second;
    if (heir == nullptr || !heir->is_default_constructible()) {
      mover.shares().watch_inside(succession, type, value.view().address());
      log.add(ReloadChange::dropped, std::string(type.name()),
              {"a script had a value of this type, which the registry cannot make now"});
      return true;
    }
    made = *default_object(*heir);
    return mover.move(mover.plan(type, *heir), value.view().address(), address_in(made), Trail(heir->name()));
  }

  std::vector<std::pair<Value*, Value>> changes_;
};

}  // namespace tain::detail
