// Holds the components of a load or a copy until it has succeeded, and then moves them into their pools.
#pragma once

#include <cstring>
#include <deque>
#include <new>
#include <tuple>

#include <tain/detail/entt/new_ids.hpp>
#include <tain/detail/value/construct.hpp>
#include <tain/detail/value/settle.hpp>

namespace tain::detail::ecs {

/// Runs a new component's hooks.
using Ready = FunctionRef<void(View component)>;

/// `ready` sees the value before any listener does: in its pool if it will stay there, and else just before.
/// It replaces one that a listener has added. `value` is null for a tag that has no hooks to run.
inline void insert_one(const ComponentOps& ops, Pool& pool, entt::entity entity, void* value, Ready ready) {
  pool.remove(entity);
  if (ops.insert != nullptr) {
    if (value != nullptr) ready({*ops.type, value});
    return ops.insert(pool, &entity, 1, value);
  }
  const auto complete = [&] {
    void* const placed = pool.value(entity);
    if (ops.move == nullptr) relocate(*ops.type, placed, value);
    if (const std::size_t offset = offset_of_base(*ops.type, key_for<Object>()); offset != not_a_base)
      stamp_type(static_cast<Object*>(advance(placed, offset)), *ops.type);
    ready({*ops.type, placed});
  };
  Arrival arrival{complete};
  if (ops.move != nullptr || !has_factory(*ops.type)) return ops.place(pool, entity, value, arrival);
  // It cannot fail, since the same factory has made `value`.
  PartMaker maker;
  std::ignore = maker.prepare(*ops.type, 1);
  ops.place(pool, entity, &maker.supply(), arrival);
}

/// New components of one type.
class Batch {
 public:
  explicit Batch(const ComponentOps& its_ops) noexcept : ops(its_ops) {}
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;

  ~Batch() {
    const auto destroy_one = raw(type()).destroy;
    for (std::size_t i = 0; destroy_one != nullptr && i < made_; ++i) destroy_one(at(i));
    if (values_ != nullptr) ::operator delete(values_, std::align_val_t{type().alignment()});
  }

  const ComponentOps& ops;
  /// One for each value. It is null for a value that is left out.
  std::vector<entt::entity> entities;
  bool has_gaps = false;
  /// The values, if they are still the unaligned bytes of the input.
  const void* bytes = nullptr;

  [[nodiscard]] const Type& type() const noexcept { return *ops.type; }
  [[nodiscard]] void* at(std::size_t position) const noexcept { return advance(values_, position * size_); }

  /// Once only.
  void reserve(std::size_t count) {
    values_ = ::operator new(count * size_, std::align_val_t{type().alignment()});
  }

  /// Adds default values, and gives the first.
  Result<void*> make(std::size_t count) {
    if (auto creatable = check_creatable(type()); !creatable) return failure(creatable);
    void* const first = at(made_);
    for (const std::size_t end = made_ + count; made_ < end; ++made_) {
      if (Result<void> constructed = construct(type(), at(made_)); !constructed) return failure(constructed);
    }
    return first;
  }

  void leave_out(std::size_t position) noexcept {
    entities[position] = entt::null;
    has_gaps = true;
  }

  /// With `is_quiet`, none of the user's code has run since the entities were created.
  void insert(entt::registry& registry, bool& is_quiet, bool has_hooks, Ready ready) {
    Pool& pool = ops.assure(registry);
    if (entities.size() > pool.size()) pool.reserve(pool.size() + entities.size());
    is_quiet = is_quiet && !has_hooks && !ops.has_listeners(pool, false);
    const std::size_t step = bytes != nullptr ? std::max<std::size_t>(8192 / size_, 1) : entities.size();
    if (bytes != nullptr) reserve(step);
    for (std::size_t done = 0; done < entities.size(); done += step) {
      const std::size_t count = std::min(step, entities.size() - done);
      if (bytes != nullptr) std::memcpy(values_, advance(bytes, done * size_), count * size_);
      if (is_quiet && !has_gaps && ops.insert != nullptr) {
        ops.insert(pool, &entities[done], count, values_);
        continue;
      }
      for (std::size_t i = 0; i < count; ++i) {
        const entt::entity entity = entities[done + i];
        if (registry.valid(entity)) insert_one(ops, pool, entity, at(i), ready);
      }
    }
  }

 private:
  const std::size_t size_ = type().size();
  void* values_ = nullptr;
  std::size_t made_ = 0;
};

class NewComponents {
 public:
  Batch& add(const ComponentOps& ops) { return batches_.emplace_back(ops); }
  [[nodiscard]] std::deque<Batch>& batches() noexcept { return batches_; }

  /// Creates the entities, and gives them their components in the order of the list. Unless they are
  /// copies, `ready` sees only those that may have an `after_load` hook.
  void commit(entt::registry& registry, const Components& components, NewIds& ids, bool is_copy,
              Ready ready) {
    bool is_quiet = !ids.create();
    const auto nothing = [](View /*component*/) {};
    for (const ComponentOps* const ops : all_ops(components)) {
      for (Batch& batch : batches_) {
        if (&batch.ops != ops) continue;
        std::vector<const Type*> met;
        const bool is_hooked = is_copy || may_have_hooks(batch.type(), met);
        batch.insert(registry, is_quiet, is_hooked, is_hooked ? ready : Ready(nothing));
      }
    }
  }

 private:
  std::deque<Batch> batches_;
};

}  // namespace tain::detail::ecs
