// Properties that are `tagged_by`. Only text and JSON files have tags: a reader turns each into the form that
// a value has without one, so that all other code knows a single form.
#pragma once

#include <string_view>
#include <utility>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// Empty where it has none.
inline std::string_view tag_of(const Property& property) noexcept {
  return raw(property).marks->text(flag::tagged_by);
}

/// Gives a load this tag, or none, for as long as it lives.
class TagScope {
 public:
  TagScope(Load& load, std::string_view tag) noexcept : load_(load), outer_(std::exchange(load.tag, tag)) {}
  TagScope(const TagScope&) = delete;
  TagScope& operator=(const TagScope&) = delete;
  ~TagScope() { load_.tag = outer_; }

 private:
  Load& load_;
  std::string_view outer_;
};

/// Fails for a record that has a property of the tag's name.
Result<void> check_tag(const Type& record, std::string_view tag, const Trail& trail);

/// The item that names the class of a polymorphic member: its `$type`, or else the load's tag. Or null.
const Tree* find_type_name(const Load& load, const Tree& object) noexcept;

// These are for a load that has a tag. They leave a value that has none as it is, unless they fail.

/// Makes the tag a `$type`.
bool untag_pointer(Load& load, Tree& tree, const Type& pointer, const Trail& trail);
/// Puts the other keys under the tag's value.
bool untag_variant(Load& load, Tree& tree, const Type& variant, const Trail& trail);

/// Takes the tags out of a saved `record` at any depth, so that its migrations see what they would in a
/// binary file or a patch. What does not fit its type stays as it is, for them to mend or for the load to
/// refuse.
bool untag_all(Load& load, Tree& tree, const Type& record, const Trail& trail);

/// For a shared object that is needed before the load has come to its property, which may have any tag.
void untag_definition(const Load& load, Tree& object, const Type& declared);

}  // namespace tain::detail
