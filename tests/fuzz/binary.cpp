// Fuzzes the binary readers of values and scenes. An input is a file without its checksum, which is added
// here.

#include <cstddef>
#include <cstdint>
#include <span>
#include <tain/binary.hpp>
#include <vector>

#include "fuzz/scene.hpp"
#include "fuzz/subject.hpp"

namespace {

namespace wire = tain::detail::wire;

/// In an input, this may stand for the length of a section, which then runs to the next such heading. So a
/// mutation can add or remove bytes.
constexpr std::string_view length_mark = "<length>";
constexpr std::size_t heading_size = 1 + length_mark.size();

std::vector<std::byte> repaired(std::string file) {
  for (std::size_t mark = file.find(length_mark); mark != std::string::npos;) {
    const std::size_t start = mark + length_mark.size();
    const std::size_t next = file.find(length_mark, start + 1);
    tain::detail::store_as<std::uint64_t>(&file[mark],
                                          (next != std::string::npos ? next - 1 : file.size()) - start);
    mark = next;
  }
  const std::uint64_t sum = wire::checksum(file.data(), file.size());
  file.append(reinterpret_cast<const char*>(&sum), sizeof sum);
  const auto bytes = std::as_bytes(std::span(file));
  return {bytes.begin(), bytes.end()};
}

std::string seed(tain::View object, const tain::SaveOptions& options) {
  const std::vector<std::byte> bytes = tain::binary::save(object, options).value();
  std::string file(reinterpret_cast<const char*>(bytes.data()), bytes.size() - wire::checksum_size);
  for (std::size_t heading = wire::header_size; heading < file.size();) {
    const auto size = tain::detail::load_as<std::uint64_t>(&file[heading + 1]);
    file.replace(heading + 1, length_mark.size(), length_mark);
    heading += heading_size + size;
  }
  return file;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const auto reopen = [](tain::View to, tain::View from, const tain::LoadOptions& options) {
    return tain::binary::load(to, tain::binary::save(from).value(), options);
  };
  fuzz::write_seeds_if_asked(*argc, *argv, seed, fuzz::scene_seeds(seed, reopen));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<std::byte> file = repaired({data, data + size});
  const auto load = [](tain::View object, std::span<const std::byte> bytes) {
    return tain::binary::load(object, bytes, fuzz::options());
  };
  const auto save = [](tain::View object) { return tain::binary::save(object); };
  fuzz::check(file, save, load);
  fuzz::check_scene(file, save, &tain::binary::load);
  // A tree takes the whole file by its schema alone, without any plan.
  tain::Tree any;
  (void)load(any, file);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
