// Moves an object as a hot reload would, into a build that has the same tables.
#pragma once

#include <cstdint>

#include <tain/module.hpp>

#include <tain/detail/check/trial.hpp>
#include <tain/detail/module/value_migration.hpp>

namespace tain::detail::checking {

inline void through_reload(Trial& trial) {
  // As if everything were the old library's, so that nothing stays where it is.
  ReplacementMap replacements({0, UINTPTR_MAX}, trial.stock.registry, false);
  ReloadLog log;
  Value moved = *default_object(trial.type);
  ValueMigration values(replacements, log);
  if (!values.move(values.plan(trial.type, trial.type), trial.subject().address(), address_in(moved),
                   Trail(trial.type.name())))
    return trial.fail("moving", values.load().take_error());
  values.run_setters();
  trial.expect_same("moving", trial.subject(), moved);
}

}  // namespace tain::detail::checking
