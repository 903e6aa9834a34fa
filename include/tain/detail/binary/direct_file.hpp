// The whole file of a direct type, whose schema is made only once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <tain/detail/binary/write_plan.hpp>
#include <tain/detail/value/direct_plan.hpp>

namespace tain::detail::wire {

/// Whether it is a list of records that hold only numbers and strings. The general code takes those in
/// batches, which on a long list is a sixth quicker, and so pays for its plans.
inline bool is_flat_list(const DirectNode& node) noexcept {
  return node.shape == Shape::sequence && !node.part->is_bytes &&
         std::ranges::all_of(node.part->pieces, [](const DirectPiece& piece) {
           return piece.kind <= DirectPiece::Kind::std_string;
         });
}

inline constexpr std::size_t long_list = 1024;

inline bool is_long_flat_list(const DirectNode& node, const void* address) {
  return is_flat_list(node) && node.as<SequenceOps>().size(address) >= long_list;
}

struct DirectFile {
  static constexpr PlanKind kind = PlanKind::binary_file;

  DirectPlan value;
  /// The contents of the section, for a type that is direct.
  std::string_view schema;

  static const DirectFile& make(const Type& type, PlanMemory& memory) {
    DirectFile& file = memory.make<DirectFile>();
    file.value = plan_for<DirectPlan>(type);
    if (file.value.root == nullptr) return file;
    std::vector<std::byte> bytes;
    {
      Encoder out(bytes);
      out.clear();
      WritePlanner planner(false, false);
      planner.write_schema(out, planner.plan(type));
    }
    file.schema = {reinterpret_cast<const char*>(memory.keep(bytes).data()), bytes.size()};
    return file;
  }
};

}  // namespace tain::detail::wire
