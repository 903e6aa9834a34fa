// Fuzzes the binary readers of values and scenes. An input is a file without its checksum, which is added
// here.

#include <cstddef>
#include <cstdint>
#include <span>
#include <tain/binary.hpp>
#include <vector>

#include "fuzz/scene.hpp"
#include "fuzz/subject.hpp"
#include "support/plain_data.hpp"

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

std::string value_in(const std::vector<std::byte>& file) {
  const wire::Cursor value =
      wire::open_file({reinterpret_cast<const char*>(file.data()), file.size()})->value;
  return {value.next, value.left()};
}

/// The direct reader takes only files with this build's schema. So the input is only the value, and gets that
/// schema here. `keep_missing` asks for the general reader, and a shared object for the general writer.
void check_direct(std::string_view value) {
  static const std::string model = seed(plain_data::Node(), {});
  const std::size_t start = wire::header_size + heading_size;
  const std::vector<std::byte> file =
      repaired(model.substr(0, start).append(value).append(model, model.rfind(length_mark) - 1));
  plain_data::Beside direct{std::make_shared<int>(), {}, {}};
  plain_data::Node general;
  direct.second = direct.first;
  direct.node.corners[0].unsaved = general.corners[0].unsaved = plain_data::Point().unsaved;
  const auto report = tain::binary::load(direct.node, file);
  fuzz::require(plain_data::shown(report, direct.node) ==
                    plain_data::shown(tain::binary::load(general, file, {.keep_missing = true}), general),
                "both readers give the same value, notes and error");
  const auto beside = tain::binary::save(direct);
  fuzz::require(!beside || value_in(*beside).ends_with(value_in(tain::binary::save(direct.node).value())),
                "both writers give the same bytes");
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const auto reopen = [](tain::View to, tain::View from, const tain::LoadOptions& options) {
    return tain::binary::load(to, tain::binary::save(from).value(), options);
  };
  std::vector<std::string> seeds = fuzz::scene_seeds(seed, reopen);
  for (unsigned i = 0; i < 8; ++i)
    seeds.push_back(value_in(tain::binary::save(plain_data::make_node(i, i == 0 ? 1 : 0)).value()));
  fuzz::write_seeds_if_asked(*argc, *argv, seed, seeds);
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
  check_direct({reinterpret_cast<const char*>(data), size});
  // A tree takes the whole file by its schema alone, without any plan.
  tain::Tree any;
  (void)load(any, file);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
