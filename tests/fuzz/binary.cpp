// Fuzzes the binary reader. An input is a file without its checksum, which is added here.

#include <cstddef>
#include <cstdint>
#include <span>
#include <tain/binary.hpp>
#include <vector>

#include "fuzz/subject.hpp"

namespace {

namespace wire = tain::detail::wire;

/// In an input, this may stand for the tag and length of the schema. The lengths of both sections are then
/// worked out, so that a mutation can add or remove bytes.
constexpr std::string_view schema_mark = "\x02<schema>";
constexpr std::size_t heading_size = schema_mark.size();
constexpr std::size_t value_start = wire::header_size + heading_size;

std::vector<std::byte> repaired(std::string file) {
  if (const std::size_t mark = file.find(schema_mark, value_start); mark != std::string::npos) {
    tain::detail::store_as<std::uint64_t>(&file[value_start - 8], mark - value_start);
    tain::detail::store_as<std::uint64_t>(&file[mark + 1], file.size() - mark - heading_size);
  }
  const std::uint64_t sum = wire::checksum(file.data(), file.size());
  file.append(reinterpret_cast<const char*>(&sum), sizeof sum);
  const auto bytes = std::as_bytes(std::span(file));
  return {bytes.begin(), bytes.end()};
}

std::string seed(tain::View object, const tain::SaveOptions& options) {
  const std::vector<std::byte> bytes = tain::binary::save(object, options).value();
  std::string file(reinterpret_cast<const char*>(bytes.data()), bytes.size() - wire::checksum_size);
  const auto value_size = tain::detail::load_as<std::uint64_t>(&file[value_start - 8]);
  return file.replace(value_start + value_size, heading_size, schema_mark);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  fuzz::write_seeds_if_asked(*argc, *argv, seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<std::byte> file = repaired({data, data + size});
  const auto load = [](tain::View object, std::span<const std::byte> bytes) {
    return tain::binary::load(object, bytes, fuzz::options());
  };
  fuzz::check(file, [](tain::View object) { return tain::binary::save(object); }, load);
  // A tree takes the whole file by its schema alone, without any plan.
  tain::Tree any;
  (void)load(any, file);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
