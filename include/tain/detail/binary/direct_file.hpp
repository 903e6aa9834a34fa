// The whole file of a direct type, whose schema is made only once.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include <tain/detail/binary/write_plan.hpp>
#include <tain/detail/value/direct_plan.hpp>

namespace tain::detail::wire {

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
