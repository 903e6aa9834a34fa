// Defines the two ways into a ValueMigration, so that the check of a registry does not compile it again.
#pragma once

#include <tain/detail/module/value_migration.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE const MigrationPlan& ValueMigration::plan(const Type& from, const Type& to) {
  return planner_.plan(from, to);
}

TAIN_DETAIL_ONCE bool ValueMigration::move(const MigrationPlan& plan, const void* from, void* to,
                                           const Trail& trail) {
  if (++depth_ > deepest_value)
    return load_.fail(trail, ErrorCode::limit, {"it is nested deeper than ", deepest_value, " levels"});
  bool moved = follow(plan, from, to, trail);
  for (std::size_t i = 0; moved && depth_ == 1 && i < put_off_.size(); ++i) {
    const PutOff next = put_off_[i];
    moved = move(*next.plan, next.from.object.address(), next.to, Trail(next.plan->to->name()));
  }
  if (depth_ == 1) put_off_.clear();
  --depth_;
  return moved;
}

}  // namespace tain::detail
