// Where the Refs of a managed class lie, worked out from its table.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <tain/detail/heap/scene_info.hpp>
#include <tain/detail/type/plan_cache.hpp>

namespace tain::detail {

/// It covers the members of the class, of its bases and of its member records. Offsets are from the start of
/// the whole object.
struct RefLayout {
  static constexpr PlanKind kind = PlanKind::ref_layout;

  struct List {
    std::size_t offset;
    RefRun (*run)(const void* member);
    void (*watch)(const void* member, Handle owner);
  };

  std::span<const std::size_t> refs;
  /// The vectors and long arrays, and after those the RefLists.
  std::span<const List> lists;
  std::size_t first_ref_list;
  /// There are no other Refs. So a scan runs none of the user's code, and leads to nothing that is shared.
  bool is_flat;

  static const RefLayout& make(const Type& type, PlanMemory& memory) {
    Draft draft;
    draft.add(raw(type).class_data->edges, 0);
    RefLayout& layout = memory.make<RefLayout>();
    layout.first_ref_list = draft.vectors.size();
    draft.vectors.insert(draft.vectors.end(), draft.ref_lists.begin(), draft.ref_lists.end());
    layout.refs = memory.keep(draft.refs);
    layout.lists = memory.keep(draft.vectors);
    layout.is_flat = draft.is_flat;
    return layout;
  }

 private:
  struct Draft {
    static constexpr std::size_t longest_unrolled = 16;

    std::vector<std::size_t> refs;
    std::vector<List> vectors;
    std::vector<List> ref_lists;
    bool is_flat = true;

    void add(Slice<Edge> edges, std::size_t start) {
      for (const Edge& edge : edges) {
        const std::size_t offset = start + edge.offset;
        const EdgeForm* const form = edge.form;
        if (edge.trace == nullptr) {
          refs.push_back(offset);
        } else if (form == nullptr) {
          is_flat = false;
        } else if (form->run == nullptr) {
          add(form->members, offset);
        } else if (form->fixed != 0 && form->fixed <= longest_unrolled) {
          for (std::size_t i = 0; i < form->fixed; ++i) refs.push_back(offset + i * sizeof(Handle));
        } else {
          (form->watch != nullptr ? ref_lists : vectors).push_back({offset, form->run, form->watch});
        }
      }
    }
  };
};

inline const RefLayout& layout_of(const Object& object) {
  return plan_for<RefLayout>(tain_dynamic_type(object));
}

/// Whether a scene makes the object keep others alive, beside those that its members lead to.
TAIN_DETAIL_INLINE bool holds_others(Handle handle) noexcept {
  if (chunk_of(handle).holders == 0) [[likely]]
    return false;
  const SceneExtras* const extras = extras_of(handle);
  return extras != nullptr && !extras->held.empty();
}

}  // namespace tain::detail
