// The layers that a registry goes through, in order, and the text of the report.
#pragma once

#include <tain/check.hpp>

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
#include <tain/detail/value/context_scope.hpp>
#endif

namespace tain {

TAIN_DETAIL_ONCE std::string CheckReport::to_string() const {
  std::string text;
  const auto list = [&](std::string_view start, std::span<const CheckNote> listed) {
    for (const CheckNote& note : listed) {
      text += detail::join({start, note.layer, ": ", note.type, note.path.empty() ? "" : ".", note.path,
                            note.type.empty() ? "" : ": ", note.message, "\n"});
    }
  };
  list("", notes());
  list("passed over in ", passed_over_);
  return detail::join({text, "classes checked: ", counts_, "\n",
                       absent_.empty() ? "" : "not in this build: ", absent_, absent_.empty() ? "" : "\n"});
}

TAIN_DETAIL_ONCE CheckReport check_registry(const Registry& registry, const CheckOptions& options) {
  const detail::ContextScope scope(options.context);
  using namespace detail::checking;
  Checker checker(registry, options);
  checker.run("text", is_saved, &through_text);
#ifdef TAIN_CHECK_JSON
  checker.run("json", is_saved, [](TestCase& test) {
    through_file(test, [](View from, View to, const SaveOptions& saving, const LoadOptions& loading) {
      Result<std::string> text = json::save(from, saving);
      return text ? json::load(to, *text, loading) : detail::failure(text);
    });
  });
#else
  checker.context.report.lack("json");
#endif
#ifdef TAIN_CHECK_BINARY
  checker.run("binary", is_saved, [](TestCase& test) {
    through_file(test, [](View from, View to, const SaveOptions& saving, const LoadOptions& loading) {
      Result<std::vector<std::byte>> bytes = binary::save(from, saving);
      return bytes ? binary::load(to, *bytes, loading) : detail::failure(bytes);
    });
  });
#else
  checker.context.report.lack("binary");
#endif
  checker.run("clone", has_state, &through_clone);
  checker.run("patch", has_state, &through_patch);
  checker.run("undo", is_managed, &through_undo);
#ifdef TAIN_CHECK_IMGUI
  InspectorCheck inspector;
  checker.run("inspector", has_state, [&](TestCase& test) { inspector.run(test); });
#else
  checker.context.report.lack("inspector");
#endif
  ReplicationCheck replication;
  checker.run(
      replication_layer, is_replicated, [&](TestCase& test) { replication.run(test); }, is_replicated);
#ifdef TAIN_CHECK_LUA
  ScriptCheck scripting(checker.context);
  checker.run("lua", has_state, [&](TestCase& test) { scripting.run(test); });
#else
  checker.context.report.lack("lua");
#endif
#ifdef TAIN_CHECK_MODULE
  checker.run("reload", has_state, &through_reload);
#else
  checker.context.report.lack("reload");
#endif
  return checker.context.report.finish();
}

}  // namespace tain
