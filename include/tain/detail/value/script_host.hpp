// How calls, the collector and a reload reach the scripts that work on a heap, without knowing their
// language.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tain/value.hpp>

namespace tain::detail {

/// The scripts of one interpreter.
class ScriptHost {
 public:
  ScriptHost(const ScriptHost&) = delete;
  ScriptHost& operator=(const ScriptHost&) = delete;

  /// Runs the handler of a `script_event`, whose arguments have been checked; nothing if there is none.
  virtual std::optional<Result<Value>> handle(const Function& event, View object,
                                              std::span<void* const> arguments) = 0;
  /// Marking is about to begin: roots all that its values refer to.
  virtual void update_roots() noexcept = 0;
  /// The values that it owns. A reload replaces those of the old build, or empties them.
  virtual std::vector<Value*> values() = 0;
  /// The heap is ending. Afterwards the host is out of its list.
  virtual void leave() noexcept = 0;

  ScriptHost* next = nullptr;
  /// Off where the scripts are Tain's own, and so are their clones.
  bool runs_after_clone = true;

 protected:
  ScriptHost() = default;
  ~ScriptHost() = default;
};

/// What a heap is to the layers beneath it.
struct HeapBase {
  ScriptHost* script_hosts = nullptr;

  void update_script_roots() const noexcept {
    for (ScriptHost* host = script_hosts; host != nullptr; host = host->next) host->update_roots();
  }
};

/// A heap's slots come in chunks that are aligned to their size, and start with the heap's address.
inline constexpr std::size_t chunk_bytes = std::size_t{1} << 18U;

inline void* start_of_chunk(Handle handle) noexcept {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(static_cast<std::uintptr_t>(handle >> 16U) & ~(chunk_bytes - 1));
}

inline HeapBase& heap_base_of(Handle handle) noexcept { return *as<HeapBase*>(start_of_chunk(handle)); }

}  // namespace tain::detail
