// Takes an object through a clone, a patch and the undo history.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/check/test_case.hpp>
#include <tain/edit.hpp>

namespace tain::detail::checking {

inline void through_clone(TestCase& test) {
  const Result<Value> copy = exact_copy(test.subject());
  if (!test.succeeds("cloning", copy)) return;
  test.expect_same("cloning", test.subject(), *copy);

  const std::vector<Ref<Object>> objects = test.objects();
  const Result<std::vector<Ref<Object>>> copies = clone_listed(test.context.heap, objects, false);
  if (!test.succeeds("cloning its graph", copies)) return;
  Comparer comparer(Carried::all);
  for (std::size_t i = 0; i < objects.size(); ++i) comparer.copies[raw(objects[i])] = raw((*copies)[i]);
  for (std::size_t i = 0; i < objects.size(); ++i)
    test.expect_same("cloning its graph", comparer, *objects[i], *(*copies)[i]);
}

inline void through_patch(TestCase& test) {
  const Value before = test.snapshot();
  Value patched = test.snapshot();
  if (!before || !patched || !test.change()) return;
  const Result<Patch> patch = diff(before, test.subject());
  const Registry* const registry = &test.context.registry;
  if (!test.succeeds("diff", patch) || !test.is_clean("a patch", tain::apply(patched, *patch, registry)))
    return;
  test.expect_same("a patch", test.subject(), patched);
  if (test.is_clean("an inverted patch", tain::apply(patched, invert(*patch), registry)))
    test.expect_same("an inverted patch", before, patched);
}

inline void through_undo(TestCase& test) {
  const Value before = test.snapshot();
  if (!before) return;
  History history(test.context.heap, test.context.registry);
  history.begin("Check");
  if (!test.succeeds("watching", history.watch(test.objects()[0])) || !test.change()) return;
  const Value after = test.snapshot();
  if (!after || !test.succeeds("committing", history.commit())) return;
  const bool has_step = history.can_undo();
  if (has_step && !test.succeeds("undo", history.undo())) return;
  test.expect_same("undo", before, test.subject());
  if (has_step && test.succeeds("redo", history.redo())) test.expect_same("redo", after, test.subject());
}

}  // namespace tain::detail::checking
