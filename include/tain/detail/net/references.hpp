// What is sent for a reference, and which object a name stands for.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include <tain/detail/graph/parts.hpp>
#include <tain/detail/net/delta.hpp>

namespace tain::detail::replication {

/// A replicated object has an id, and a link has a path in that as its text. Any other has only a text.
struct Reference {
  /// What the text of a handle starts with.
  enum Kind : char { scene_object = 's', asset = 'a', instance_member = 'm', nameless = '-' };

  NetId id = 0;
  std::string text{};

  static Reference by_object_id(Kind kind, ObjectId object) {
    std::string text(1 + sizeof object, kind);
    store_as(&text[1], object);
    return {0, std::move(text)};
  }

  static Reference to_asset(Handle handle) {
    return is_asset(handle) ? Reference{0, static_cast<char>(asset) + extras_of(handle)->asset} : Reference();
  }

  /// 0 if the text is of another kind.
  static ObjectId object_id_in(std::string_view text, Kind kind) noexcept {
    return text.size() == 1 + sizeof(ObjectId) && text[0] == kind ? load_as<ObjectId>(&text[1]) : 0;
  }
};

/// The root of a prefab has no id of its own.
inline ObjectId member_id(const LoadedPrefab& prefab, std::size_t member) noexcept {
  return prefab.ids[member] + 1;
}

/// Gives nothing for a reference that is to keep its name.
using Namer = FunctionRef<std::optional<Reference>(const Codec& codec, const StateNode& reference)>;

/// Names each reference in a tree that has been sampled, and gives whether any has another name now. In a
/// key, one that leads to nothing that a client can have is not null, or several entries would become one.
inline bool name_references(const Codec& codec, StateNode& node, Tick now, Namer name, bool is_key = false) {
  bool changed = false;
  if (codec.sort == Codec::Sort::reference) {
    std::optional<Reference> named = name(codec, node);
    if (is_key && named && named->id == 0 && named->text.empty() && node.value != 0)
      named->text.assign(1, Reference::nameless);
    changed = named && (named->id != node.choice || named->text != node.text());
    if (changed) node.choice = named->id;
    if (changed && named->text != node.text()) node.contents().text = std::move(named->text);
  }
  for (std::size_t i = 0; codec.has_references && i < node.parts().size(); ++i)
    changed = name_references(codec_of_part(codec, node, i), node.parts()[i], now, name,
                              is_key || (codec.sort == Codec::Sort::entry && i == 0)) ||
              changed;
  if (changed) node.changed = now;
  return changed;
}

enum class Reach : std::uint8_t { pending, all, all_and_gone };

/// For a tree that has been merged. `visit` gives what is now `pending` for the reference and all around it.
inline std::uint8_t for_each_reference(const Codec& codec, StateNode& node, Reach reach,
                                       FunctionRef<std::uint8_t(const Codec&, StateNode&)> visit) {
  if (!codec.has_references || node.changed == 0 || (reach == Reach::pending && !node.is(pending::visit)))
    return 0;
  std::uint8_t around = codec.sort == Codec::Sort::reference ? visit(codec, node) : 0;
  for (std::size_t i = 0; i < node.parts().size(); ++i)
    around |= for_each_reference(codec_of_part(codec, node, i), node.parts()[i], reach, visit);
  for (std::size_t i = 0;
       reach == Reach::all_and_gone && node.inside != nullptr && i < node.inside->gone.size(); ++i)
    for_each_reference(*codec.parts[codec.has_elements() ? 0 : node.inside->shown - 1], node.inside->gone[i],
                       reach, visit);
  node.pending |= around;
  return around;
}

struct NetClass;

/// All the objects that one end has.
class KnownObjects {
 public:
  KnownObjects(const KnownObjects&) = delete;
  KnownObjects& operator=(const KnownObjects&) = delete;

  /// 0, and null, for one that is not replicated.
  virtual NetId id_of(Handle handle) = 0;
  virtual const NetClass* class_of(Handle handle) = 0;
  virtual void for_each_object(FunctionRef<void(Handle handle, const NetClass& kind)> visit) = 0;

  /// For a reference in `holder`, which is 0 in a call.
  Reference name_of(Handle target, Handle holder) {
    if (!is_alive(target)) return {};
    if (const auto found = scene_ids_.find(target); found != scene_ids_.end())
      return Reference::by_object_id(Reference::scene_object, found->second);
    if (const NetId id = id_of(target)) return {id};
    const Handle root = instance_of(target);
    if (is_asset(target) || root == 0 || !is_alive(holder) || root != instance_of(holder))
      return Reference::to_asset(target);
    return Reference::by_object_id(Reference::instance_member,
                                   member_id(*extras_of(root)->prefab, scene_info_of(target).member));
  }

  /// For a reference that has a text. An asset that is missing gives an error.
  Result<Handle> find_named(std::string_view text, Handle holder) {
    if (text[0] == Reference::asset) return find_asset(text.substr(1));
    if (const ObjectId id = Reference::object_id_in(text, Reference::scene_object)) return scene_object(id);
    const Handle root = is_alive(holder) ? instance_of(holder) : 0;
    const ObjectId id = Reference::object_id_in(text, Reference::instance_member);
    if (root == 0 || id == 0) return 0;
    const std::size_t member = extras_of(root)->prefab->positions.find(id - 1);
    return member != nowhere ? extras_of(root)->members[member] : 0;
  }

  [[nodiscard]] Handle scene_object(ObjectId id) const {
    const auto found = scene_objects_.find(id);
    return found != scene_objects_.end() ? found->second : 0;
  }

  void add_scene_object(ObjectId id, Handle handle) {
    scene_ids_.erase(std::exchange(scene_objects_[id], handle));
    scene_ids_[handle] = id;
  }

  void remove_scene_object(Handle handle) {
    if (const auto known = scene_ids_.extract(handle)) scene_objects_.erase(known.mapped());
  }

 protected:
  explicit KnownObjects(const AssetFinder* assets) noexcept : assets_(assets) {}
  ~KnownObjects() = default;

 private:
  TAIN_DETAIL_COLD Result<Handle> find_asset(std::string_view name) const {
    if (assets_ == nullptr || !*assets_)
      return failure(ErrorCode::not_found, {"it refers to the asset ", excerpt(name),
                                            ", so Settings::assets needs an AssetFinder"});
    Result<Ref<Object>> found = (*assets_)(name);
    if (!found) return failure(found);
    if (!*found) return failure(ErrorCode::not_found, {"the asset ", excerpt(name), " is missing"});
    set_asset_name(*found, name);
    return raw(*found);
  }

  const AssetFinder* assets_;
  std::unordered_map<Handle, ObjectId> scene_ids_;
  std::unordered_map<ObjectId, Handle> scene_objects_;
};

/// The handle that a reference is to hold. One to an object of another class is null, which for an asset is
/// an error.
inline Result<Handle> fitted(const Codec& codec, const StateNode& reference, Result<Handle> found) {
  if (!found) return found;
  if (is_alive(*found) && can_refer_to(*codec.type, *found)) return found;
  if (!reference.text().starts_with(Reference::asset)) return 0;
  return failure(ErrorCode::wrong_type,
                 {"the asset ", excerpt(reference.text().substr(1)), " does not fit a ", codec.type->name()});
}

}  // namespace tain::detail::replication
