// What can be asked of a prefab's instance.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/scene/override_selection.hpp>

namespace tain {

/// One way in which an instance differs from its prefab.
struct Override {
  /// The object of the instance that it changes. It is null if the prefab no longer has that object, and in
  /// an erase with an empty path, which says that the instance has destroyed one.
  Ref<Object> object;
  /// `before` is the prefab's value.
  Edit edit;
  /// Its target is gone. It has no effect, but it is saved until it is reverted.
  bool is_lost = false;
};

/// The root of the instance that the object belongs to, or null.
[[nodiscard]] inline Ref<Object> instance_root(Ref<const Object> object) noexcept {
  const detail::Handle root = object ? detail::instance_of(raw(object)) : 0;
  return Weak<Object>(Ref<Object>(detail::FromHandle{}, root)).lock();
}

/// The name of the prefab whose instance the object belongs to, or empty.
[[nodiscard]] inline std::string_view prefab_name(Ref<const Object> object) noexcept {
  const Ref<Object> root = instance_root(object);
  return root ? std::string_view(detail::prefab_at(raw(root)).name) : std::string_view();
}

/// Every override of the instance that the object belongs to: each saved value that differs from the
/// prefab's, however it came to, and each that was marked or loaded as an override.
[[nodiscard]] inline Result<std::vector<Override>> overrides(Ref<const Object> object) {
  Result<detail::Handle> root = detail::root_of_instance(object);
  if (!root) return detail::failure(root);
  Result<detail::InstanceRecord> record = detail::live_record_of(*root);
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

/// Makes the saved value at `path` an override even while it equals the prefab's, so that it stays as it is
/// when the prefab changes.
inline Result<void> mark_override(Ref<Object> object, std::string_view path) {
  Result<detail::Handle> root = detail::root_of_instance(object);
  if (!root) return detail::failure(root);
  Result<std::string> lasting = detail::lasting_path(*object, path);
  if (!lasting) return detail::failure(lasting);
  if (lasting->empty())
    return detail::failure(ErrorCode::bad_syntax, {"an override needs the path of a property"});
  auto& pins = detail::extras_of(*root)->pins;
  // Repeats do no harm, so they are taken out only when there is no room.
  if (pins.size() == pins.capacity()) {
    std::ranges::sort(pins);
    pins.erase(std::ranges::unique(pins).begin(), pins.end());
    pins.reserve(2 * pins.size());
  }
  pins.emplace_back(detail::scene_info_of(raw(object)).member, std::move(*lasting));
  return {};
}

/// Makes ordinary objects of the instance that the object belongs to. Its lost overrides are dropped.
inline Result<void> unpack(Ref<Object> object) {
  Result<detail::Handle> root = detail::root_of_instance(object);
  if (!root) return detail::failure(root);
  detail::SceneExtras& instance = *detail::extras_of(*root);
  for (const detail::Handle member : instance.members) {
    if (detail::is_present(member)) detail::scene_info_of(member).instance = 0;
  }
  instance.forget_instance();
  detail::hold_kept(*root);
  return {};
}

}  // namespace tain
