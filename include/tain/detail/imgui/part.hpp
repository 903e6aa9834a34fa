// The same value in each of the inspected objects, and the way to it. It lasts while its row is drawn.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/imgui/controls.hpp>
#include <tain/detail/imgui/memory.hpp>
#include <tain/detail/value/children.hpp>
#include <tain/detail/value/walk.hpp>

namespace tain::detail::ui {

/// Up to this many elements, a container is searched, and the properties inside it have marks of their own.
inline constexpr std::size_t short_container = 64;

/// One address for each object. For a single object it allocates nothing.
class Addresses {
 public:
  void add(void* address) {
    if (count_ == 1) many_.push_back(one_);
    count_++ == 0 ? void(one_ = address) : many_.push_back(address);
  }
  /// Of a member, or of a copy of a property that has no address.
  void add(const Property& property, void* owner) {
    if (raw(property).accessor == nullptr || shape(property.type()) == Shape::opaque)
      return add(advance(owner, raw(property).offset));
    keep(ValueAccess::make(property.type(),
                           [&](void* storage) { read_property(raw(property), owner, storage); }));
  }
  void keep(Value copy) { add(address_in(copies_.emplace_back(std::move(copy)))); }

  [[nodiscard]] std::span<void* const> all() const noexcept {
    return {count_ > 1 ? many_.data() : &one_, count_};
  }

 private:
  std::size_t count_ = 0;
  void* one_ = nullptr;
  std::vector<void*> many_;
  std::vector<Value> copies_;
};

struct Part {
  /// How it follows from its parent.
  enum class Step : std::uint8_t {
    none,   ///< the root, or what a pointer, an optional or an adapter's form holds
    field,  ///< `name`
    index,  ///< `index`
    key,    ///< `name`, in brackets
    item,   ///< `index` in a Tree, where no path leads
  };

  const Type* type = nullptr;
  std::span<void* const> at{};
  const Part* parent = nullptr;
  Step step = Step::none;
  std::string_view name{};
  std::size_t index = 0;
  /// Stands for its path, whichever objects are inspected.
  Key key = 0;
  /// How many rows it is nested in.
  int depth = 0;
  const bounded* bounds = nullptr;
  bool is_editable = true;
  bool is_saved = true;
  bool is_colour = false;
  /// It may have a mark for differing from the default.
  bool is_compared = true;
  /// The search has not matched it or anything around it.
  bool is_filtered = false;

  [[nodiscard]] Part inner(const Type& inner_type, const Addresses& addresses) const noexcept {
    Part part = *this;
    part.type = &inner_type;
    part.at = addresses.all();
    part.parent = this;
    part.step = Step::none;
    return part;
  }

  [[nodiscard]] Part below(const Type& inner_type, const Addresses& addresses, Step how,
                           std::string_view text, std::size_t position = 0) const noexcept {
    Part part = inner(inner_type, addresses);
    part.step = how;
    part.name = text;
    part.index = position;
    part.key = how == Step::index || how == Step::item ? mix(key, position) : mix(key, text);
    ++part.depth;
    return part;
  }

  [[nodiscard]] Part field(const Property& property, const Addresses& addresses) const noexcept {
    Part part = below(property.type(), addresses, Step::field, property.name());
    part.bounds = raw(property).marks->bounds;
    part.is_editable = is_editable && property.has(editable);
    part.is_saved = is_saved && property.has(saved);
    part.is_colour = property.annotation<AsColour>() != nullptr;
    return part;
  }

  [[nodiscard]] std::string path() const {
    std::string text = parent != nullptr ? parent->path() : std::string();
    if (step == Step::field || step == Step::key) append_step(text, name, step == Step::key);
    if (step == Step::index) text += join({"[", index, "]"});
    return text;
  }

  /// Whether `read(address)` differs among the objects.
  template <class Read>
  [[nodiscard]] bool differs_in(Read read) const {
    for (void* const other : at.subspan(1)) {
      if (read(other) != read(at[0])) return true;
    }
    return false;
  }

  [[nodiscard]] bool is_mixed() const {
    for (void* const other : at.subspan(1)) {
      if (compare(*type, at[0], other) != 0) return true;
    }
    return false;
  }

  /// Whether it is shown inside itself, as shared pointers can make it.
  [[nodiscard]] bool is_cycle() const noexcept {
    for (const Part* outer = parent; outer != nullptr; outer = outer->parent) {
      if (outer->at[0] == at[0] && same_type(*outer->type, *type)) return true;
    }
    return false;
  }
};

/// The properties of a record, or the elements of an array, of two to four numbers of one type.
class Components {
 public:
  explicit Components(const Part& whole) : whole_(whole) {
    const Type& type = *whole.type;
    std::size_t count = 0;
    if (shape(type) == Shape::sequence && ops<SequenceOps>(type).fixed) {
      count = ops<SequenceOps>(type).size(whole.at[0]);
      type_ = &ops<SequenceOps>(type).element();
    } else if (!type.properties().empty()) {
      count = type.properties().size();
      type_ = &type.properties()[0].type();
    }
    if (count < 2 || count > 4 || shape(*type_) != Shape::scalar || type_->kind() == Kind::boolean) return;
    is_vector_ = true;
    for (const Property& property : type.properties()) {
      if (!same_type(property.type(), *type_)) return;
      is_vector_ = is_vector_ && (property.name().size() == 1 || has_trait(type, trait::positional));
    }
    size_ = count;
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  /// Longer names than `x` need rows of their own.
  [[nodiscard]] bool is_vector() const noexcept { return size_ != 0 && is_vector_; }
  [[nodiscard]] bool is_colour() const noexcept {
    return size_ >= 3 && (is_real(raw(*type_).scalar) || raw(*type_).scalar == Scalar::u8) &&
           (whole_.is_colour || whole_.type->annotation<AsColour>() != nullptr);
  }

  [[nodiscard]] Part at(std::size_t index, Addresses& addresses) const {
    if (shape(*whole_.type) == Shape::record) {
      const Property& property = whole_.type->properties()[index];
      for (void* const owner : whole_.at) addresses.add(property, owner);
      return whole_.field(property, addresses);
    }
    for (void* const owner : whole_.at) addresses.add(ops<SequenceOps>(*whole_.type).at(owner, index));
    return whole_.below(*type_, addresses, Part::Step::index, {}, index);
  }

 private:
  const Part& whole_;
  const Type* type_ = nullptr;
  std::size_t size_ = 0;
  bool is_vector_ = false;
};

template <class Member>
bool is_named_like(const Member& member, std::string_view search) noexcept {
  return contains_ignoring_case(member.name(), search) || contains_ignoring_case(member.group(), search);
}

/// Whether a property or function inside the value matches the search. It looks at `budget` values at most.
inline bool holds_match(View value, std::string_view search, int& budget) {
  if (!value || --budget < 0) return false;
  const Type& type = value.type();
  if (shape(type) != Shape::record) {
    if (shape(type) == Shape::table && ops<TableOps>(type).size(value.address()) > short_container)
      return false;
    bool is_found = false;
    const auto look_in = [&](const Child& child) {
      if (child.role == Child::Role::element && child.index == short_container) return false;
      is_found = holds_match(child.view(), search, budget);
      return !is_found;
    };
    const ChildFilter filter{.leaves = false, .copies = type.kind() == Kind::record, .keys = false};
    for_each_child(type, value.address(), filter, look_in);
    return is_found;
  }
  // Computed properties have rows too, so a record's are not just its children.
  for (const Function& function : type.functions()) {
    if (is_named_like(function, search)) return true;
  }
  for (const Property& property : type.properties()) {
    if (is_named_like(property, search)) return true;
    if (!is_leaf(property.type()) && shape(property.type()) != Shape::opaque &&
        holds_match({property.type(), Cell(property, value.address()).address()}, search, budget))
      return true;
  }
  return false;
}

inline bool holds_match(const Part& part, std::string_view search) {
  int budget = 500;
  return holds_match({*part.type, part.at[0]}, search, budget);
}

}  // namespace tain::detail::ui
