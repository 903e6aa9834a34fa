// Plays both versions of the game in docs/tutorial.md. They get a folder of their own, since they overwrite
// files such as save.json.
#include <cstdio>
#include <cstdlib>
#include <filesystem>

int main() {
  std::filesystem::remove_all(TUTORIAL_FOLDER);
  std::filesystem::create_directory(TUTORIAL_FOLDER);
  std::filesystem::current_path(TUTORIAL_FOLDER);
  if (std::system("\"" TUTORIAL_1 "\"") != 0 || std::system("\"" TUTORIAL_2 "\"") != 0) return 1;
  std::puts("\nThe saves and the prefab are in " TUTORIAL_FOLDER);
}
