// Checks the bytes of a module's file before the system's loader, which trusts them, is given any.
#pragma once

#include <elf.h>
#include <link.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <tain/detail/module/handshake.hpp>

namespace tain::detail {

inline std::unexpected<Error> mismatched_build(std::string_view what, Piece module, Piece host) {
  return failure(ErrorCode::version, {"it does not fit this program: ", what, " is ", module,
                                      " in the module and ", host, " in the host; build both alike"});
}

/// Gives the bytes of the handshake, which are none if the library is not a module.
class ModuleImage {
 public:
  /// Mapping a file that is shorter than its headers say ends in SIGBUS. Some linkers give the file its whole
  /// size first, so the parts that they write last must be there too.
  static Result<std::string_view> check(std::string_view file) { return ModuleImage(file).find_handshake(); }

 private:
  using Header = ElfW(Ehdr);
  using Segment = ElfW(Phdr);
  using Section = ElfW(Shdr);
  using Dynamic = ElfW(Dyn);

  explicit ModuleImage(std::string_view file) noexcept : file_(file) {}

  [[nodiscard]] bool has(std::uint64_t offset, std::uint64_t size) const noexcept {
    return offset <= file_.size() && size <= file_.size() - offset;
  }

  template <class Part>
  [[nodiscard]] Part at(std::uint64_t offset, std::size_t index = 0) const noexcept {
    Part part{};
    std::memcpy(&part, file_.data() + offset + index * sizeof part, sizeof part);
    return part;
  }

  [[nodiscard]] std::unexpected<Error> incomplete() const {
    return failure(
        ErrorCode::corrupt,
        {"its ", file_.size(), " bytes are a truncated or half-written library; let the build finish"});
  }

  [[nodiscard]] bool has_segments(const Header& header) const noexcept {
    if (header.e_phentsize != sizeof(Segment) || !has(header.e_phoff, header.e_phnum * sizeof(Segment)))
      return false;
    bool is_dynamic = false;
    for (std::size_t i = 0; i < header.e_phnum; ++i) {
      const auto segment = at<Segment>(header.e_phoff, i);
      if (!has(segment.p_offset, segment.p_filesz)) return false;
      if (segment.p_type == PT_DYNAMIC && segment.p_filesz >= sizeof(Dynamic))
        is_dynamic = at<Dynamic>(segment.p_offset).d_tag != DT_NULL;
    }
    return is_dynamic;
  }

  [[nodiscard]] Result<std::string_view> find_handshake() const {
    if (!has(0, sizeof(Header)) || file_[0] == '\0') return incomplete();
    const auto header = at<Header>(0);
    if (!file_.starts_with(ELFMAG) || header.e_type != ET_DYN)
      return failure(ErrorCode::corrupt, {"it is not a shared library"});
    if (const std::size_t size = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4; size != sizeof(void*))
      return mismatched_build("the size of a pointer", size, sizeof(void*));
    if (!has_segments(header) || header.e_shentsize != sizeof(Section) ||
        header.e_shstrndx >= header.e_shnum || !has(header.e_shoff, header.e_shnum * sizeof(Section)))
      return incomplete();
    const auto names = at<Section>(header.e_shoff, header.e_shstrndx);
    if (!has(names.sh_offset, names.sh_size)) return incomplete();
    constexpr std::string_view wanted(TAIN_DETAIL_HANDSHAKE_SECTION, sizeof TAIN_DETAIL_HANDSHAKE_SECTION);
    std::string_view handshake;
    for (std::size_t i = 1; i < header.e_shnum; ++i) {
      const auto section = at<Section>(header.e_shoff, i);
      if (section.sh_type == SHT_NOBITS) continue;
      if (section.sh_type == SHT_NULL || !has(section.sh_offset, section.sh_size) ||
          section.sh_name >= names.sh_size)
        return incomplete();
      const std::string_view name = file_.substr(names.sh_offset + section.sh_name);
      if (name.starts_with('\0')) return incomplete();
      if (name.starts_with(wanted)) handshake = file_.substr(section.sh_offset, section.sh_size);
    }
    return handshake;
  }

  std::string_view file_;
};

inline Result<void> check_handshake(std::string_view bytes) {
  if (bytes.empty())
    return failure(ErrorCode::not_found, {"it is not a module: none of its sources has TAIN_MODULE(...)"});
  constexpr Handshake host = own_handshake();
  Handshake module{};
  bytes.copy(reinterpret_cast<char*>(&module), sizeof module);
  const auto library = [](const Handshake& side) {
    return side.library == StandardLibrary::libstdcxx ? "libstdc++"
           : side.library == StandardLibrary::libcxx  ? "libc++"
                                                      : "an unknown one";
  };
  const auto debug = [](const Handshake& side) { return side.debug_containers != 0 ? "on" : "off"; };
  const auto sanitizer = [](const Handshake& side) {
    return side.sanitizer == Sanitizer::address  ? "ASan"
           : side.sanitizer == Sanitizer::thread ? "TSan"
                                                 : "none";
  };
  if (module.version != host.version)
    return mismatched_build("Tain's ABI version", module.version, host.version);
  if (module.pointer_size != host.pointer_size)
    return mismatched_build("the size of a pointer", module.pointer_size, host.pointer_size);
  if (module.library != host.library)
    return mismatched_build("the standard library", library(module), library(host));
  if (module.library_abi != host.library_abi) {
    return mismatched_build(
        host.library == StandardLibrary::libcxx ? "_LIBCPP_ABI_VERSION" : "_GLIBCXX_USE_CXX11_ABI",
        module.library_abi, host.library_abi);
  }
  if (module.debug_containers != host.debug_containers)
    return mismatched_build("the standard library's debug mode (_GLIBCXX_DEBUG)", debug(module), debug(host));
  if (module.sanitizer != host.sanitizer)
    return mismatched_build("the sanitizer", sanitizer(module), sanitizer(host));
  if (module.layouts != host.layouts) {
    return mismatched_build("the digest of Tain's layouts (its release, packing, the sizes of C++ types)",
                            module.layouts, host.layouts);
  }
  if (module.keys != host.keys)
    return mismatched_build("the digest of how types are named", module.keys, host.keys);
  return {};
}

}  // namespace tain::detail
