// Gathers the members that are not properties, for all the classes of a module. TAIN_MODULE does this, and
// not the tables, so that a program without modules pays nothing for it.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tain/type.hpp>

#include <tain/detail/describe/other_members.hpp>

namespace tain::detail {

struct MemberList {
  /// The key of the class.
  std::uint64_t key;
  OtherMembers others;
};

template <class T>
struct CoveredBy {
  static constexpr Slice<Parent> parents = OutlineOf<T>::value.parents;

  consteval bool operator()(std::string_view name) const noexcept {
    for (const Member& member : OutlineOf<T>::value.members) {
      if (member.name == name) return member.field->problem.empty();
    }
    return false;
  }
};

template <class T>
void add_member_list(std::vector<MemberList>& lists);

template <class... T>
void add_member_lists([[maybe_unused]] std::vector<MemberList>& lists, Parts<T...> /*unused*/) {
  (detail::add_member_list<std::remove_cv_t<T>>(lists), ...);
}

template <class T>
void add_member_list([[maybe_unused]] std::vector<MemberList>& lists) {
  if constexpr (!sees_other_members || is_undefined_class<T>()) {
    return;
  } else if constexpr (inside<T> != Inside::members) {
    detail::add_member_lists(lists, parts_of<T>());
  } else if constexpr (problem_with<T>.empty() && shape_of<T> == Shape::record &&
                       standard_family<T> == Standard::none && !std::is_same_v<T, Object>) {
    constexpr std::uint64_t key = key_for<T>();
    for (const MemberList& known : lists) {
      if (known.key == key) return;
    }
    using Others = OtherMembersOf<T, CoveredBy<T>>;
    lists.push_back({key, Others::value});
    detail::add_member_lists(lists, typename Others::template Tabled<Parts>{});
  }
}

}  // namespace tain::detail
