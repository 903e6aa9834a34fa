// Finds the mistakes in the use of `spelled`, `tagged_by` and `as_extras`.
#pragma once

#include <cstdint>

#include <tain/detail/type/queries.hpp>
#include <tain/detail/type/support.hpp>

namespace tain::detail {

/// For a function that is not a getter, or an enumerator.
constexpr void refuse_foreign_forms(const char* name, const Marks& marks, Mistakes& mistakes) noexcept {
  if ((marks.flags & flag::spelled) != 0)
    mistakes.note("@::% is marked spelled; move that to @, or give this one name with named(\"...\")", name);
  if ((marks.flags & flag::foreign_forms) != 0)
    mistakes.note("@::% is tagged_by or as_extras, but not a saved property; mark it saved, or remove that",
                  name);
}

/// For a property. `flags` has what its class hands down too.
constexpr void check_foreign_forms(const char* name, const Marks& marks, const Field& field, Flags flags,
                                   Mistakes& mistakes) noexcept {
  if ((flags & flag::spelled) != 0 || (flags & flag::saved) == 0)
    return refuse_foreign_forms(name, marks, mistakes);
  if (!field.problem.empty()) return;
  if ((flags & flag::as_extras) != 0 && !has_trait(*field.type, trait::untyped)) {
    mistakes.note("@::% is as_extras, so it must be a tain::Tree", name);
  } else if ((flags & flag::as_extras) != 0 && (flags & flag::mandatory) != 0) {
    mistakes.note("@::% is as_extras, which no input has to give; remove mandatory", name);
  }
  if ((flags & flag::tagged_by) == 0) return;
  const char* const tag = marks.text(flag::tagged_by);
  if (tag[0] == '\0' || tag[0] == '$') {
    mistakes.note("@::% is tagged_by \"%\"; a tag is not empty and does not start with $", name, tag);
  } else if ((field.leaves & leaf::choice) == 0) {
    mistakes.note("@::% is tagged_by but holds no variant or polymorphic pointer; remove tagged_by", name);
  } else if ((field.leaves & leaf::bare_alternative) != 0) {
    mistakes.note(
        "@::% is tagged_by, but an alternative is not a record and has no room for the tag; put it in a "
        "struct",
        name);
  }
}

/// Gives the traits of a class in which some property is `as_extras`.
constexpr Traits check_extras(const IndexBuilder<Property>& index, Mistakes& mistakes) noexcept {
  std::uint32_t first = index.count;
  for (std::uint32_t i = 0; i < index.count; ++i) {
    if (!index.entries[i].has(as_extras) || !index.entries[i].has(saved)) continue;
    if (first == index.count) {
      first = i;
    } else {
      mistakes.note("@ has two members for its extras, % and %; keep as_extras on one of them",
                    raw(index.entries[first]).name.text, raw(index.entries[i]).name.text);
    }
  }
  return first != index.count ? trait::extras | trait::sparse : 0;
}

}  // namespace tain::detail
