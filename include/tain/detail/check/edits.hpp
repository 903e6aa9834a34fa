// Takes an object through a clone, a patch and the undo history.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/check/trial.hpp>
#include <tain/edit.hpp>

namespace tain::detail::checking {

inline void through_clone(Trial& trial) {
  const Result<Value> copy = clone(trial.subject());
  if (!trial.succeeds("cloning", copy)) return;
  trial.expect_same("cloning", trial.subject(), *copy);

  const std::vector<Ref<Object>> objects = trial.objects();
  const Result<std::vector<Ref<Object>>> copies = clone_graph(trial.stock.heap, objects);
  if (!trial.succeeds("cloning its graph", copies)) return;
  Comparer comparer(Carried::all);
  for (std::size_t i = 0; i < objects.size(); ++i) comparer.copies[raw(objects[i])] = raw((*copies)[i]);
  for (std::size_t i = 0; i < objects.size(); ++i)
    trial.expect_same("cloning its graph", comparer, *objects[i], *(*copies)[i]);
}

inline void through_patch(Trial& trial) {
  const Value before = trial.snapshot();
  Value patched = trial.snapshot();
  if (!before || !patched || !trial.change()) return;
  const Result<Patch> patch = diff(before, trial.subject());
  const Registry* const registry = &trial.stock.registry;
  if (!trial.succeeds("diff", patch) || !trial.is_clean("a patch", tain::apply(patched, *patch, registry)))
    return;
  trial.expect_same("a patch", trial.subject(), patched);
  if (trial.is_clean("an inverted patch", tain::apply(patched, invert(*patch), registry)))
    trial.expect_same("an inverted patch", before, patched);
}

inline void through_undo(Trial& trial) {
  const Value before = trial.snapshot();
  if (!before) return;
  History history(trial.stock.heap, trial.stock.registry);
  history.begin("Check");
  if (!trial.succeeds("watching", history.watch(trial.objects()[0])) || !trial.change()) return;
  const Value after = trial.snapshot();
  if (!after || !trial.succeeds("committing", history.commit())) return;
  const bool has_step = history.can_undo();
  if (has_step && !trial.succeeds("undo", history.undo())) return;
  trial.expect_same("undo", before, trial.subject());
  if (has_step && trial.succeeds("redo", history.redo())) trial.expect_same("redo", after, trial.subject());
}

}  // namespace tain::detail::checking
