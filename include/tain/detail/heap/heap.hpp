// What the later layers reach inside a Heap.
#pragma once

#include <tain/detail/heap/collector.hpp>
#include <tain/detail/value/path.hpp>
#include <tain/heap.hpp>

namespace tain::detail {

struct HeapAccess {
  static GarbageCollector& collector(Heap& heap) noexcept { return heap.collector(); }

  /// For a type that `Heap::create` accepts, whose tain::Object starts at this offset.
  TAIN_DETAIL_INLINE static Result<Handle> create(Heap& heap, const Type& type, std::size_t object_offset) {
    return heap.store_->create(type, object_offset);
  }
};

}  // namespace tain::detail
