// Lists in the definitions, and what the Lua Language Server makes of them.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "lua/camp.hpp"

namespace lua_definitions_test {

using namespace lua_camp;
using LuaListDefinitions = LuaCamp;

// The server gives `#`, and the table library, to arrays.
TEST_F(LuaListDefinitions, MakeEveryListAnArray) {
  const std::string text = tain::lua::definitions(registry);
  for (const char* const part :
       {"queue lua_camp.Sack[]\n", "stock lua_camp.Sack[]\n", "fixed lua_camp.Sack[]\n",
        "ladder lua_camp.Sack[]\n", "parts (lua_camp.Part|nil)[]\n", "bits boolean[]\n",
        "route fun(self: lua_camp.Camp): integer[]\n"})
    EXPECT_TRUE(text.contains(part)) << part;
}

// NOLINTBEGIN(concurrency-mt-unsafe, bugprone-command-processor)
TEST_F(LuaListDefinitions, PassTheLanguageServer) {
  const char* const server = std::getenv("TAIN_LUA_LANGUAGE_SERVER");
  if (server == nullptr) GTEST_SKIP() << "set TAIN_LUA_LANGUAGE_SERVER to the path of lua-language-server";
  const std::string folder = testing::TempDir() + "tain_lua_definitions";
  std::filesystem::create_directories(folder);
  std::ofstream(folder + "/tain.lua") << tain::lua::definitions(registry);
  const auto accepts = [&](const char* code) {
    std::ofstream(folder + "/script.lua") << "local camp = tain.new('Camp')\n" << code << '\n';
    const std::string command =
        std::string(server) + " --check " + folder + " --logpath " + folder + "/log >" + folder + "/out";
    return std::system(command.c_str()) == 0;
  };
  EXPECT_TRUE(
      accepts("camp.sacks[#camp.sacks + 1] = {count = #camp.parts + #camp.stores + #camp:route()}\n"
              "camp.sacks[#camp.sacks].count = #camp.ladder\n"
              "camp.path[#camp.path] = nil\n"
              "tain.data(camp).last = table.remove(camp.queue, #camp.queue)"));
  EXPECT_FALSE(accepts("camp.sacks[1].label = #camp.sacks"));
  std::filesystem::remove_all(folder);
}
// NOLINTEND(concurrency-mt-unsafe, bugprone-command-processor)

}  // namespace lua_definitions_test
