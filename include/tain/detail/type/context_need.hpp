// Names the type of a context, for the tables that ask for one and the calls that give it.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <tain/detail/describe/name.hpp>

namespace tain::detail {

/// A type of context that something asks for.
struct ContextNeed {
  std::uint64_t key = 0;
  std::string_view name;
  bool is_const = false;
};

/// A file may see only a declaration of the class, so its key and name come from that.
template <class T>
struct ContextName {
  static constexpr NameBuffer<usual_name> draft{write_cpp_name<T>};
  TAIN_DETAIL_TABLE static constexpr Chars<draft.size> text{draft.chars, write_cpp_name<T>};
};

template <class T, class Name = ContextName<std::remove_const_t<T>>>
TAIN_DETAIL_TABLE inline constexpr ContextNeed context_need{
    Name::draft.key, {Name::text.chars, Name::draft.size}, std::is_const_v<T>};

}  // namespace tain::detail
