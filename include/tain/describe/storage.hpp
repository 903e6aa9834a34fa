// Visits everything that a class stores, property or not. Without reflection that is what its lists name.
//
// A visitor has `member<Stored, Untraced>(name, offset)`, where a base has an empty name, and
// `unreachable<Stored>(name)` for a virtual base.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>

#include <tain/describe/backend.hpp>

namespace tain::detail {

#if defined(__cpp_impl_reflection)

/// Leaves out numbers and strings, which are most members, before any template is instantiated for them.
consteval std::vector<Info> notable_parts(Info type) {
  std::vector<Info> parts = bases_of(type, everywhere);
  for (const Info member : nonstatic_data_members_of(type, everywhere)) {
    const Info stored = dealias(type_of(member));
    if (!is_arithmetic_type(stored) && !is_enum_type(stored) && stored != dealias(^^std::string))
      parts.push_back(member);
  }
  return parts;
}

consteval bool is_untraced(Info part) {
  Mistake none;
  return !is_base(part) && (marks_from(annotations_of(part), "", none)->flags & flag::untraced) != 0;
}

template <class T, class Visitor>
consteval void visit_storage(Visitor& visitor) {
  template for (constexpr Info part : std::define_static_array(notable_parts(dealias(^^T)))) {
    using Stored = [:type_of(part):];
    if constexpr (is_base(part) && is_virtual(part)) {
      visitor.template unreachable<Stored>(NameOf<Stored>::value.text.data());
    } else {
      const char* const name = is_base(part)          ? ""
                               : has_identifier(part) ? identifier_of(part).data()
                                                      : "(anonymous)";
      visitor.template member<Stored, is_untraced(part)>(name,
                                                         static_cast<std::size_t>(offset_of(part).bytes));
    }
  }
}

#else

template <class T, class Visitor>
struct StorageSink {
  using Self = T;
  Visitor& visitor;

  template <class Stored, class Annotations>
  constexpr void data(const char* name, Annotations /*unused*/, std::size_t offset) noexcept {
    visitor.template member<Stored, (Annotations::flags & flag::untraced) != 0>(name, offset);
  }
  // A reference has no offset, and nothing is ever read from one.
  template <class Stored, class Annotations>
  constexpr void unaddressed(const char* name, Annotations annotations, auto... /*unused*/) noexcept {
    data<Stored>(name, annotations, 0);
  }
  constexpr void not_data(const char* /*unused*/) noexcept {}
  constexpr void function(auto... /*unused*/) noexcept {}
};

template <class T, class Visitor>
consteval void visit_storage([[maybe_unused]] Visitor& visitor) {
  if constexpr (Listed<T> || Marked<T>) {
    [&]<class... Base>(Bases<Base...> /*unused*/) consteval {
      (visitor.template member<Base, false>("", base_offset<T, Base>()), ...);
    }(direct_bases<T>());
    StorageSink<T, Visitor> sink{visitor};
    if constexpr (Listed<T>) {
      tain_list(Tag<T>{}, sink);
    } else {
      Access::visit_slots<0>(sink);
    }
  }
}

#endif

}  // namespace tain::detail
