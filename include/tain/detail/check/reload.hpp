// Moves an object as a hot reload would, into a build that has the same tables.
#pragma once

#include <cstdint>

#include <tain/module.hpp>

#include <tain/detail/check/test_case.hpp>
#include <tain/detail/module/value_migration.hpp>

namespace tain::detail::checking {

inline void through_reload(TestCase& test) {
  // As if everything were the old library's, so that nothing stays where it is.
  ReplacementMap replacements({0, UINTPTR_MAX}, test.context.registry, false);
  ReloadLog log;
  Value moved = test.blank();
  if (!moved) return;
  ValueMigration values(replacements, log);
  if (has_links(test.subject())) values.links().add_old(test.subject());
  if (!values.move(values.plan(test.type, test.type), test.subject().address(), address_in(moved),
                   Trail(test.type.name())))
    return test.fail("moving", values.load().take_error());
  if (values.links().is_active()) values.links().add_new(moved), values.links().rewrite(moved, log);
  values.run_setters();
  test.expect_same("moving", test.subject(), moved);
}

}  // namespace tain::detail::checking
