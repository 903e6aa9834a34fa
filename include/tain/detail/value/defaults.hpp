// Class defaults: what `omit_defaults` leaves out, and what a load gives to that which its input lacks.
#pragma once

#include <cstddef>
#include <cstdint>

#include <tain/detail/value/parts.hpp>
#include <tain/detail/value/path.hpp>

namespace tain::detail {

/// A default object on zeroed storage, so that a member which the constructor leaves out is the same each
/// time.
Result<Value> class_default(const Type& type);

/// Leads from a value that does not start as its default, as the object that is loaded into does not, to that
/// default. It makes nothing until it is asked.
class Origin {
 public:
  /// For a value that is laid over: what the input lacks stays as it is.
  Origin() noexcept = default;

  /// For the object that is loaded into.
  Origin(const Type& type, const void* address) noexcept
      : type_(&type),
        address_(address),
        mode_(type.is_default_constructible() ? Mode::gives : Mode::has_none) {}

  /// For the value at `address`, which is the form of `owner` or its property or element of this index.
  /// `outer` is the origin of `owner`, or null.
  Origin(const Origin* outer, const Type& type, const void* owner, std::size_t index,
         const void* address) noexcept
      : outer_(outer),
        type_(&type),
        owner_(owner),
        index_(index),
        address_(address),
        mode_(outer != nullptr ? outer->mode_ : Mode::keeps) {}

  /// A part of a value that needs no origin needs none either.
  [[nodiscard]] const Origin* if_needed() const noexcept { return outer_ != nullptr ? this : nullptr; }

  [[nodiscard]] bool keeps() const noexcept { return mode_ == Mode::keeps; }
  [[nodiscard]] bool gives_defaults() const noexcept { return mode_ == Mode::gives; }

  /// Makes the default of the object that is loaded into, unless it has been made. Only if it
  /// `gives_defaults`.
  [[nodiscard]] Result<void> make_default() const;
  /// After that: the default of the value, or of a member inside it at any depth.
  [[nodiscard]] void* default_of(const void* member) const;
  /// The default that has been made for this value, if one has.
  [[nodiscard]] View made() const noexcept { return made_; }
  [[nodiscard]] const void* address() const noexcept { return address_; }

  void release() noexcept { made_ = {}; }

 private:
  enum class Mode : std::uint8_t { keeps, gives, has_none };

  const Origin* outer_ = nullptr;
  const Type* type_ = nullptr;
  const void* owner_ = nullptr;
  std::size_t index_ = 0;
  const void* address_ = nullptr;
  mutable Value made_;
  Mode mode_ = Mode::keeps;
};

/// Fails, with its path, at a mandatory property that every value of the type has inside it.
Result<void> check_can_lack(const Type& type, const Trail& trail, std::size_t depth = 0);
/// The same for a property, which may itself be mandatory.
Result<void> check_can_lack(const Property& property, const Trail& trail, std::size_t depth = 0);

inline bool can_lack(const Property& property) {
  return is_leaf(property.type()) ? !property.has(mandatory)
                                  : check_can_lack(property, Trail("")).has_value();
}

bool has_part_that_can_be_absent(const Type& type, std::size_t depth) noexcept;

/// Whether a retired enumerator can leave nothing to read a value of this type as: it is such an enum, or a
/// variant, tuple or form of one. A retired alternative does the same to its variant.
inline bool can_be_absent(const Type& type, std::size_t depth = 0) noexcept {
  if (shape(type) == Shape::enumeration)
    return (raw(type).marks->flags & (flag::retired | flag::bitmask)) == flag::retired;
  return (shape(type) == Shape::variant || shape(type) == Shape::form ||
          has_trait(type, trait::positional)) &&
         has_part_that_can_be_absent(type, depth);
}

inline bool is_fixed_array(const Type& type) noexcept {
  return shape(type) == Shape::sequence && ops<SequenceOps>(type).fixed;
}

/// Whether an edit can give some parts of the value and keep the others.
inline bool is_edited_in_part(const Type& type) noexcept {
  return type.kind() == Kind::record || is_fixed_array(stored_form(type));
}

}  // namespace tain::detail
