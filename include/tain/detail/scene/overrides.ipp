// What can be asked of a prefab's instance.
#pragma once

#include <tain/detail/scene/instance_link.hpp>
#include <tain/detail/scene/override_selection.hpp>
#include <tain/detail/scene/prefab_cache.hpp>
#include <tain/detail/scene/unpack_check.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain {
namespace detail {

/// Opens the contexts of the Prefabs that made an object's instance, and inside them those of the call.
class InstanceContexts {
 public:
  InstanceContexts(Ref<const Object> object, const Contexts& given) noexcept
      : kept_(kept_for(object)), outer_(kept_), inner_(given) {}

 private:
  static Contexts kept_for(Ref<const Object> object) noexcept {
    const Ref<Object> root = instance_root(object);
    const std::shared_ptr<PrefabCache> cache = root ? prefab_at(raw(root)).owner.lock() : nullptr;
    return cache != nullptr ? cache->context() : Contexts();
  }

  Contexts kept_;
  ContextScope outer_;
  ContextScope inner_;
};

}  // namespace detail

TAIN_DETAIL_ONCE Ref<Object> instance_root(Ref<const Object> object) noexcept {
  const detail::Handle root = object ? detail::instance_of(raw(object)) : 0;
  return Weak<Object>(Ref<Object>(detail::FromHandle{}, root)).lock();
}

TAIN_DETAIL_ONCE std::string_view prefab_name(Ref<const Object> object) noexcept {
  const Ref<Object> root = instance_root(object);
  return root ? std::string_view(detail::prefab_at(raw(root)).name) : std::string_view();
}

TAIN_DETAIL_ONCE Result<std::vector<Override>> overrides(Ref<const Object> object, const Contexts& context) {
  const detail::InstanceContexts scope(object, context);
  Result<detail::Handle> root = detail::root_of_instance(object);
  if (!root) return detail::failure(root);
  Result<detail::InstanceRecord> record = detail::listed_record_of(*root);
  if (!record) return detail::failure(record);
  const detail::SceneExtras& instance = *detail::extras_of(*root);
  std::vector<Override> listed;
  for (detail::MemberEdit& change : record->overrides) {
    const std::size_t member = instance.prefab->positions.find(change.member);
    const Ref<Object> target(detail::FromHandle{}, member != detail::nowhere ? instance.members[member] : 0);
    listed.push_back({Weak<Object>(target).lock(), std::move(change.edit), change.is_lost});
  }
  for (const detail::ObjectId id : record->removed)
    listed.push_back({{},
                      {EditKind::erase, {}, detail::IdText(id).view(), {}},
                      instance.prefab->positions.find(id) == detail::nowhere});
  return listed;
}

TAIN_DETAIL_ONCE Result<void> mark_override(Ref<Object> object, std::string_view path,
                                            const Contexts& context) {
  const detail::InstanceContexts scope(object, context);
  Result<detail::Handle> root = detail::root_of_instance(object);
  if (!root) return detail::failure(root);
  Result<std::string> lasting = detail::lasting_path(*object, path);
  if (!lasting) return detail::failure(lasting);
  if (lasting->empty())
    return detail::failure(ErrorCode::bad_syntax, {"an override needs the path of a property"});
  auto& pins = detail::extras_of(*root)->pins;
  // Repeats do no harm, so they are taken out only when there is no room.
  if (pins.size() == pins.capacity()) {
    detail::sort_unique(pins);
    pins.reserve(2 * pins.size());
  }
  const std::size_t member = detail::scene_info_of(raw(object)).member;
  detail::PinAnchorer(*detail::extras_of(*root), member, *object).note(*lasting);
  pins.emplace_back(member, std::move(*lasting));
  return {};
}

TAIN_DETAIL_ONCE Result<void> unpack(Ref<Object> object, const Contexts& context) {
  const detail::InstanceContexts scope(object, context);
  Result<detail::Handle> root = detail::root_of_instance(object);
  if (!root) return detail::failure(root);
  if (auto checked = detail::check_unpack(*root); !checked) return checked;
  detail::unpack_instance(*root);
  return {};
}

}  // namespace tain
