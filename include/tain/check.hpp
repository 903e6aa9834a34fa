// One call for a game's test suite, which takes every registered class through every layer that the build
// has. Link `tain::check`, which defines TAIN_CHECK_JSON, TAIN_CHECK_BINARY, TAIN_CHECK_IMGUI, TAIN_CHECK_LUA
// and TAIN_CHECK_MODULE for the optional targets that exist.
#pragma once

#include <functional>

#include <tain/tain.hpp>

#include <tain/detail/check/edits.hpp>
#include <tain/detail/check/replication.hpp>
#include <tain/detail/check/saves.hpp>

#ifdef TAIN_CHECK_JSON
#include <tain/json.hpp>
#endif
#ifdef TAIN_CHECK_BINARY
#include <tain/binary.hpp>
#endif
#ifdef TAIN_CHECK_IMGUI
#include <tain/detail/check/inspector.hpp>
#endif
#ifdef TAIN_CHECK_LUA
#include <tain/detail/check/scripts.hpp>
#endif
#ifdef TAIN_CHECK_MODULE
#include <tain/detail/check/reload.hpp>
#endif

namespace tain {

/// Makes objects of each class with seeded values, and reports what a layer refuses, loses or changes. It
/// runs the classes' constructors, accessors and hooks, in a heap of its own, and calls none of their other
/// functions. It opens no file, socket or window.
[[nodiscard]] inline CheckReport check_registry(const Registry& registry, const CheckOptions& options = {}) {
  using namespace detail::checking;
  Checker checker(registry, options);
  checker.run("text", is_saved, through_text);
#ifdef TAIN_CHECK_JSON
  checker.run("json", is_saved, [](Trial& trial) {
    through_file(trial, [](View from, View to, const SaveOptions& saving, const LoadOptions& loading) {
      Result<std::string> text = json::save(from, saving);
      return text ? json::load(to, *text, loading) : detail::failure(text);
    });
  });
#else
  checker.stock.log.lack("json");
#endif
#ifdef TAIN_CHECK_BINARY
  checker.run("binary", is_saved, [](Trial& trial) {
    through_file(trial, [](View from, View to, const SaveOptions& saving, const LoadOptions& loading) {
      Result<std::vector<std::byte>> bytes = binary::save(from, saving);
      return bytes ? binary::load(to, *bytes, loading) : detail::failure(bytes);
    });
  });
#else
  checker.stock.log.lack("binary");
#endif
  checker.run("clone", has_state, through_clone);
  checker.run("patch", has_state, through_patch);
  checker.run("undo", is_managed, through_undo);
#ifdef TAIN_CHECK_IMGUI
  Inspection inspection;
  checker.run("inspector", has_state, std::ref(inspection));
#else
  checker.stock.log.lack("inspector");
#endif
  Replication replication;
  checker.run("replication", is_replicated, std::ref(replication), is_replicated);
#ifdef TAIN_CHECK_LUA
  Scripting scripting(checker.stock);
  checker.run("lua", has_state, std::ref(scripting));
#else
  checker.stock.log.lack("lua");
#endif
#ifdef TAIN_CHECK_MODULE
  checker.run("reload", has_state, through_reload);
#else
  checker.stock.log.lack("reload");
#endif
  return checker.stock.finish();
}

}  // namespace tain
