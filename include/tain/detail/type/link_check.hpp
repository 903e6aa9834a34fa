// Makes a file and a compiled library that disagree about a layout fail to link.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <tain/detail/type/data.hpp>
#include <tain/version.hpp>

namespace tain::detail {

// A standard library gives its containers other names where it lays them out otherwise, as with
// _GLIBCXX_DEBUG. Packing and other flags show in the sizes.
template <int Version, class String, class Vector, std::size_t... Size>
struct LayoutTag {};

using OwnLayout =
    LayoutTag<TAIN_VERSION, std::string, std::vector<int>, sizeof(std::vector<int>), sizeof(TypeData),
              sizeof(Result<void>), alignof(std::max_align_t), __STDCPP_DEFAULT_NEW_ALIGNMENT__>;

/// The linker misses this where the library was built with other settings than the file that it names.
void library_built_with(OwnLayout /*unused*/) noexcept;

#if defined(TAIN_COMPILED)
TAIN_DETAIL_KEPT static constexpr auto* link_check = &library_built_with;
#endif

}  // namespace tain::detail
