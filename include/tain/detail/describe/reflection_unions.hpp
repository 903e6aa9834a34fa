// Under reflection: picks the member that stands for a union, and finds whether saving it keeps all the
// others.
#pragma once

#include <cstddef>
#include <meta>
#include <type_traits>
#include <vector>

#include <tain/detail/describe/outline.hpp>
#include <tain/fwd.hpp>

namespace tain::detail {

consteval std::vector<std::meta::info> data_members_of(std::meta::info type) {
  return nonstatic_data_members_of(type, std::meta::access_context::unchecked());
}

/// For an anonymous struct or union, whether any member of it is.
consteval bool is_annotated(std::meta::info member) {
  if (has_identifier(member)) return !annotations_of(member).empty();
  for (const std::meta::info inner : data_members_of(type_of(member))) {
    if (is_annotated(inner)) return true;
  }
  return false;
}

/// The first that has an annotation, or else the first. Null if the union is empty.
consteval std::meta::info chosen_member(std::meta::info union_type) {
  const std::vector<std::meta::info> members = data_members_of(union_type);
  for (const std::meta::info member : members) {
    if (is_annotated(member)) return member;
  }
  return members.empty() ? std::meta::info{} : members[0];
}

/// For a SIMD register such as __m128.
template <class Vector>
inline constexpr bool has_real_lanes =
    requires(Vector lanes) { requires std::is_floating_point_v<std::remove_cvref_t<decltype(lanes[0])>>; };
template <class Vector>
inline constexpr std::size_t lane_size = sizeof(Vector{}[0]);

/// Lays each member of a union over the chosen one, byte by byte.
class UnionSurvey {
 public:
  using Info = std::meta::info;

  static consteval UnionFault fault_of(Info union_type, Info chosen) {
    if (!is_trivially_copyable_type(union_type)) return UnionFault::not_trivial;
    const std::vector<Info> members = data_members_of(union_type);
    if (members.empty()) return UnionFault::none;
    UnionSurvey survey(size_of(union_type));
    survey.add_member(chosen, 0);
    survey.is_chosen_ = false;
    bool has_one_size = true;
    for (const Info member : members) {
      has_one_size = has_one_size && size_of(type_of(member)) == size_of(type_of(chosen));
      survey.add_member(member, 0);
    }
    return has_one_size || survey.fault_ == UnionFault::address ? survey.fault_ : UnionFault::sizes;
  }

  UnionSurvey(const UnionSurvey&) = delete;
  UnionSurvey& operator=(const UnionSurvey&) = delete;
  constexpr ~UnionSurvey() { delete[] bytes_; }

 private:
  // What a byte is part of. Only an integer comes back from a file with whatever bits it had: text has one
  // NaN, a bool two values, and a string ends at its first null. A float's byte is `real`, its size and its
  // position.
  static constexpr std::size_t integer = 0;
  static constexpr std::size_t boolean = 1;
  static constexpr std::size_t text = 2;
  static constexpr std::size_t real = 256;

  struct Byte {
    unsigned kept = 0;  // the bits that the chosen member has
    std::size_t part = integer;
  };

  // Not a vector, each type of which would cost every file milliseconds.
  consteval explicit UnionSurvey(std::size_t size) : bytes_(new Byte[size]) {}

  consteval void refuse(UnionFault fault) {
    if (fault_ == UnionFault::none || fault == UnionFault::address) fault_ = fault;
  }

  consteval void add_byte(std::size_t offset, unsigned bits, std::size_t part) {
    Byte& byte = bytes_[offset];
    if (is_chosen_) {
      byte = {byte.kept | bits, part};
    } else if ((bits & ~byte.kept) != 0) {
      refuse(UnionFault::padding);
    } else if (byte.part != integer && byte.part != part) {
      refuse(UnionFault::patterns);
    }
  }

  consteval void add_member(Info member, std::size_t start) {
    const std::size_t offset = start + static_cast<std::size_t>(offset_of(member).bytes);
    if (!is_bit_field(member)) return add(type_of(member), offset);
    const auto first = static_cast<std::size_t>(offset_of(member).bits);
    for (std::size_t bit = first; bit < first + bit_size_of(member); ++bit)
      add_byte(offset + bit / 8, 1U << (bit % 8), integer);
  }

  consteval void add_class(Info type, std::size_t offset) {
    const bool is_handle =
        has_template_arguments(type) && (template_of(type) == (^^Ref) || template_of(type) == (^^Weak));
    if (is_handle) return refuse(UnionFault::address);
    if (is_union_type(type) && is_chosen_) {
      if (const Info inner = chosen_member(type); inner != Info{}) add_member(inner, offset);
      return;
    }
    for (const Info base : bases_of(type, std::meta::access_context::unchecked()))
      add(type_of(base), offset + static_cast<std::size_t>(offset_of(base).bytes));
    for (const Info member : data_members_of(type)) add_member(member, offset);
  }

  consteval void add(Info declared, std::size_t offset) {
    const Info type = dealias(remove_cv(remove_all_extents(declared)));
    if (is_pointer_type(type) || is_member_pointer_type(type) || is_reference_type(type))
      return refuse(UnionFault::address);
    const std::size_t size = size_of(declared);
    if (is_class_type(type) || is_union_type(type)) {
      for (std::size_t at = 0; at < size; at += size_of(type)) add_class(type, offset + at);
      return;
    }
    std::size_t real_size = is_floating_point_type(type) ? size_of(type) : 0;
    if (!is_scalar_type(type) && extract<bool>(substitute(^^has_real_lanes, std::vector{
                                                                                type})))
      real_size = extract<std::size_t>(substitute(^^lane_size, std::vector{
                                                                   type}));
    const bool is_bool = (is_enum_type(type) ? underlying_type(type) : type) == (^^bool);
    const std::size_t part = is_bool ? boolean : type == (^^char)&&is_array_type(declared) ? text : integer;
    for (std::size_t at = 0; at < size; ++at)
      add_byte(offset + at, 0xff, real_size != 0 ? real * real_size + at % real_size : part);
  }

  Byte* bytes_;
  bool is_chosen_ = true;
  UnionFault fault_ = UnionFault::none;
};

}  // namespace tain::detail
