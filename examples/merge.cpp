// A git merge driver for scenes, prefabs and other JSON that Tain saves. docs/merging.md sets it up.
//
//     examples/run merge BASE OURS THEIRS [NAME]
//
// needs: json

#include <cstdio>
#include <tain/json.hpp>

namespace {

// Git takes any status from 1 to 128 for a conflict, and leaves the file for a person to finish.
constexpr int clean = 0;
constexpr int has_conflicts = 1;
constexpr int not_merged = 2;

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4 && argc != 5) {
    std::fputs(
        "usage: merge BASE OURS THEIRS [NAME]\n"
        "Replaces OURS with the result. NAME is what messages call the file.\n",
        stderr);
    return not_merged;
  }
  const char* const name = argv[argc == 5 ? 4 : 2];
  const tain::Result<tain::json::Merged> merged = tain::json::merge_files(argv[1], argv[2], argv[3]);
  if (!merged) {
    std::fprintf(stderr, "%s is not merged, and is still as ours has it: %s\n", name,
                 merged.error().message().c_str());
    return not_merged;
  }
  if (merged->conflicts.empty()) return clean;
  for (const tain::json::Conflict& conflict : merged->conflicts)
    std::fprintf(stderr, "%s: %s\n", name, conflict.to_string().c_str());
  std::fprintf(stderr, "%s has ours where the sides conflict, and all other changes of both.\n", name);
  if (argc == 5) std::fprintf(stderr, "Until you add it, `git show :3:%s` prints all of theirs.\n", name);
  return has_conflicts;
}
