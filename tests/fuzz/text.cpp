// Fuzzes the text reader.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/subject.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  fuzz::write_seeds_if_asked(*argc, *argv, [](tain::View object, const tain::SaveOptions& options) {
    const std::string text = tain::text::save(object, options).value();
    return options.omit_defaults ? "# tain: begin\n" + text + "# tain: end\n" : text;
  });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz::check(
      std::string_view(reinterpret_cast<const char*>(data), size),
      [](tain::View object) { return tain::text::save(object); },
      [](tain::View object, std::string_view text) {
        return tain::text::load(object, text, fuzz::options());
      });
  return 0;
}
// NOLINTEND(readability-identifier-naming)
