// The marks around a text file, which tell a whole one from one that was cut short.

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <tain/file.hpp>
#include <vector>

#include "schema/scratch_folder.hpp"
#include "support/outcome.hpp"

namespace text_file_test {

using namespace outcome;
using tain::ErrorCode;

struct Settings {
  std::string name = "a";
  int volume = 50;
  std::vector<int> keys;
  int zoom = 1;
  bool operator==(const Settings&) const = default;
};
TAIN_DESCRIBE(Settings, name, volume, keys, zoom)

std::string changed(std::string text, std::string_view old, std::string_view now) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += now.size())
    text.replace(at, old.size(), now);
  return text;
}

class TextFile : public testing::Test {
 protected:
  /// Loads the text from memory and from a file, and expects the same of both.
  testing::AssertionResult gives(const std::string& text, const Settings& expected) {
    scratch::put(path, text);
    Settings a;
    Settings b;
    for (const auto& report : {tain::text::load(a, text), tain::text::load_file(b, path)}) {
      if (!report || !report->clean())
        return testing::AssertionFailure() << (report ? report->to_string() : report.error().message());
    }
    return testing::AssertionResult(a == expected && b == expected);
  }

  testing::AssertionResult is_refused(const std::string& text) {
    scratch::put(path, text);
    Settings read;
    if (auto failed = fails(tain::text::load(read, text), ErrorCode::corrupt, "cut short"); !failed)
      return failed;
    if (auto failed = fails(tain::text::load_file(read, path), ErrorCode::corrupt, "cut short"); !failed)
      return failed;
    return testing::AssertionResult(read == Settings{});
  }

  scratch::Folder folder;
  std::filesystem::path path = folder / "settings.txt";
  std::string golden = scratch::contents(TAIN_TEST_DIR "/text/marked.txt");
  Settings whole{"# tain: end", 875, {11, 22}};
  std::vector<std::string> edited{
      golden,
      changed(golden, "\n", "\r\n"),
      changed(golden, "\n", "\r"),
      changed(golden, "\n", " \t\n  "),
      changed(changed(golden, "# tain: b", "# TAIN: B"), "\n# tain: e", "\n#Tain:E"),
      "\xef\xbb\xbf" + golden};
};

TEST_F(TextFile, IsTheGoldenFile) {
  ASSERT_TRUE(succeeds(tain::text::save_file(whole, path, {.omit_defaults = true})));
  EXPECT_EQ(scratch::contents(path), golden);
  EXPECT_EQ("# tain: begin\n" + text_of(tain::text::save(whole, {.omit_defaults = true})) + "# tain: end\n",
            golden);
}

TEST_F(TextFile, EveryCutIsRefusedWhateverAnEditorHasDone) {
  for (const std::string& text : edited) {
    const std::size_t last = text.find_last_of("dD") + 1;
    for (std::size_t size = text.find('#') + 1; size <= text.size(); ++size)
      EXPECT_TRUE(size < last ? is_refused(text.substr(0, size)) : gives(text.substr(0, size), whole))
          << text.substr(0, size);
  }
}

TEST_F(TextFile, APersonMayAddLinesAnywhere) {
  whole.zoom = 3;
  for (const std::string& text : {golden + "zoom=3\n", golden + "# mine\nzoom=3", "zoom=3\n" + golden,
                                  "# mine\n\n" + changed(golden, "keys[0]", "zoom=3\nkeys[0]"),
                                  "# tain: end\nzoom=3\n" + changed(golden, "\n# tain: end", "")})
    EXPECT_TRUE(gives(text, whole)) << text;
}

TEST_F(TextFile, ACutIsRefusedBelowAddedLinesAndInASecondFile) {
  for (std::size_t size = std::string_view("# tain:").size(); size + 1 < golden.size(); ++size) {
    EXPECT_TRUE(is_refused("# mine\nzoom=3\n" + golden.substr(0, size))) << size;
    EXPECT_TRUE(is_refused("# tain: begin\nzoom=3\n# tain: end\n" + golden.substr(0, size))) << size;
  }
}

TEST_F(TextFile, NeedsNoMarks) {
  for (const char* const text : {"volume=7\n", "volume=7", "volume=7\n#", "volume=7 # tain: begin\n",
                                 "# tain: begins here\nvolume=7\n", "volume=7\n# tain: end\n"})
    EXPECT_TRUE(gives(text, {.volume = 7, .keys = {}})) << text;
  EXPECT_TRUE(gives("# volume=7\n", {}));
}

TEST_F(TextFile, AnEmptyOneIsReported) {
  for (const char* const text : {"", "\n", " \r\n\t", "\xef\xbb\xbf"}) {
    scratch::put(path, text);
    Settings read;
    const auto report = tain::text::load_file(read, path);
    ASSERT_TRUE(succeeds(report));
    EXPECT_EQ(report->to_string(), "converted: the file is empty, so no value was read from it\n");
  }
}

TEST_F(TextFile, AnObjectWithNoLineToSaveComesBackClean) {
  ASSERT_TRUE(succeeds(tain::text::save_file(Settings{}, path, {.omit_defaults = true})));
  EXPECT_EQ(scratch::contents(path), "# tain: begin\n# tain: end\n");
  EXPECT_TRUE(gives(scratch::contents(path), {}));

  ASSERT_TRUE(succeeds(tain::text::save_file(std::vector<int>(), path)));
  const auto report = tain::text::load_file(whole.keys, path);
  ASSERT_TRUE(succeeds(report));
  EXPECT_TRUE(report->clean() && whole.keys.empty());

  const auto from_memory = tain::text::load(whole.keys, tain::text::save(whole.keys).value());
  EXPECT_TRUE(from_memory && from_memory->clean());
}

}  // namespace text_file_test
