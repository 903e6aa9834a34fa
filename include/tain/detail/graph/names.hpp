// What a scene's load calls its objects in messages, and which classes the names in its file mean.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include <tain/detail/graph/ids.hpp>
#include <tain/detail/object/formats.hpp>
#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// The place of one object in messages: `scene.objects[id]`.
class ObjectTrail {
 public:
  explicit ObjectTrail(ObjectId id) noexcept : id_(id) {}
  ObjectTrail(const ObjectTrail&) = delete;
  ObjectTrail& operator=(const ObjectTrail&) = delete;
  ~ObjectTrail() = default;

  operator const Trail&() const noexcept { return object_; }  // NOLINT(google-explicit-constructor)

 private:
  IdText id_;
  Trail root_{"scene"};
  Trail objects_ = root_.field("objects");
  Trail object_ = objects_.key(id_.view());
};

inline void add_prefab_notes(Load& load, std::string_view prefab, std::span<const LoadNote> notes) {
  for (const LoadNote& note : notes)
    load.notes().push_back(
        {note.change, note.path, join({"in the prefab ", excerpt(prefab), ": ", note.message})});
}

/// What a type's name in the file is in this build.
struct SceneClass {
  const Type* type = nullptr;  // null if it is retired or unknown
  bool is_retired = false;
  std::size_t uses = 0;
  std::string_view name;
};

/// Nothing after a failure. It leaves `name` to the caller, who keeps the text.
inline std::optional<SceneClass> match_class(Load& load, const Registry& registry, std::string_view name,
                                             const Trail& trail) {
  const Match<Type> match = load.types().find(load.types().registry, name);
  SceneClass found{.type = match.entry, .name = {}};
  if (found.type == nullptr || found.type->name() != name) {
    found.is_retired = std::ranges::any_of(
        registry.types(), [&](const Type* type) { return raw(*type).marks->says(flag::retired, name); });
  }
  if (found.is_retired) found.type = nullptr;
  if (found.type != nullptr && match.rival != nullptr)
    return load.fail(trail, ambiguous_name(name, match).error()), std::nullopt;
  if (found.type != nullptr && match.renamed)
    load.note(LoadChange::renamed, trail, {"the type ", excerpt(name), " is now ", found.type->name()});
  return found;
}

}  // namespace tain::detail
