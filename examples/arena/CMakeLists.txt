# needs: json, binary, lua, module
tain_add_module(arena_game game/game.cpp game/module.cpp)
set_target_properties(arena_game PROPERTIES UNITY_BUILD ON)

# The editor writes to its content, so it gets a copy, which configuring again must not replace.
if(NOT EXISTS "${CMAKE_CURRENT_BINARY_DIR}/content")
  file(COPY content DESTINATION .)
endif()

# It neither links the game nor includes any of its headers.
add_executable(example_arena editor/main.cpp editor/commands.cpp editor/edits.cpp editor/file_watcher.cpp
  editor/files.cpp editor/play.cpp editor/prefab_files.cpp editor/problems.cpp editor/scripting.cpp
  editor/session.cpp editor/stage.cpp)
set_target_properties(example_arena PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
add_dependencies(example_arena arena_game)
target_compile_definitions(example_arena PRIVATE
  ARENA_GAME="$<TARGET_FILE:arena_game>" ARENA_CONTENT="${CMAKE_CURRENT_BINARY_DIR}/content")

tain_resolve_needs(window_libraries window_lacks imgui glfw)
if(window_lacks)
  message(NOTICE "Tain: the arena will run only with --headless, since its window needs ${window_lacks}")
else()
  target_sources(example_arena PRIVATE editor/console_panel.cpp editor/details.cpp editor/dialogs.cpp
    editor/menus.cpp editor/outliner.cpp editor/problems_panel.cpp editor/theme.cpp editor/toolbar.cpp
    editor/view.cpp editor/window.cpp)
  target_link_libraries(example_arena PRIVATE ${window_libraries})
  target_compile_definitions(example_arena PRIVATE ARENA_HAS_WINDOW)
endif()

if(BUILD_TESTING)
  add_test(NAME example.arena COMMAND "${PROJECT_SOURCE_DIR}/tests/build/arena.sh" $<TARGET_FILE:example_arena>)
endif()
