// Carries the values that scripts own over to the next build.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <tain/detail/module/part_migration.hpp>
#include <tain/detail/module/world.hpp>

namespace tain::detail {

class ScriptValues {
 public:
  Result<void> prepare(const ReloadWorld& world, ReplacementMap& replacements, ValueMigration& values,
                       PartMigration& parts, ReloadLog& log) {
    for (const GarbageCollector* const heap : world.heaps()) {
      for (ScriptHost* host = heap->script_hosts; host != nullptr; host = host->next) {
        for (Value* const value : host->values()) {
          const bool is_old = replacements.old().contains(&value->type());
          if (is_old ? !build(*value, replacements, values, log) || !parts.search({}) : !parts.search(*value))
            return std::unexpected(values.load().take_error());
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
  bool build(Value& value, ReplacementMap& replacements, ValueMigration& values, ReloadLog& log) {
    const Type& type = value.type();
    const Type* const new_class = replacements.new_class_of(type).type;
    Value& made = changes_.emplace_back(&value, Value()).second;
    if (new_class == nullptr || !new_class->is_default_constructible()) {
      values.shared_pointers().watch_inside(replacements, type, value.view().address());
      log.add(ReloadChange::dropped, std::string(type.name()),
              {"a script had a value of this type, which the registry cannot make now"});
      return true;
    }
    made = *default_object(*new_class);
    return values.move(values.plan(type, *new_class), value.view().address(), address_in(made),
                       Trail(new_class->name()));
  }

  std::vector<std::pair<Value*, Value>> changes_;
};

}  // namespace tain::detail
