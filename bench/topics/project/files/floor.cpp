// The floor: the standard headers that a file which saves and edits needs in any case.

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <meta>
#include <string>
#include <vector>
