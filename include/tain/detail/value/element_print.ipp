// Defines what element_print.hpp declares.
#pragma once

#include <algorithm>
#include <bit>
#include <string>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/children.hpp>
#include <tain/detail/value/element_print.hpp>
#include <tain/detail/value/enum_text.hpp>
#include <tain/detail/value/links.hpp>
#include <tain/detail/value/number.hpp>
#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE std::uint64_t stable_hash(std::string_view text) noexcept {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

TAIN_DETAIL_ONCE std::uint64_t stable_hash(std::uint64_t first, std::uint64_t second) noexcept {
  const auto stir = [](std::uint64_t bits) {
    bits = (bits ^ (bits >> 32U)) * 0xff51afd7ed558ccd;
    bits = (bits ^ (bits >> 29U)) * 0xc4ceb9fe1a85ec53;
    return bits ^ (bits >> 32U);
  };
  return stir(stir(first + 0x9e3779b97f4a7c15) ^ second);
}

TAIN_DETAIL_ONCE std::uint64_t ElementPrint::whole() const noexcept {
  std::uint64_t sum = 0;
  for (const std::uint64_t one : fields()) sum += one >> 12U;
  return stable_hash(kind, sum);
}

TAIN_DETAIL_ONCE const Property* key_property(const Type& type) noexcept {
  for (const Property& property : type.properties()) {
    if (property.has(as_key)) return &property;
  }
  return nullptr;
}

/// One step of `record_in`.
inline View value_inside(View outer) {
  if (shape(outer.type()) == Shape::variant) return active_in(outer.type(), outer.address());
  return shape(outer.type()) == Shape::holder ? held_in(outer.type(), outer.address()) : View();
}

TAIN_DETAIL_ONCE View record_in(View element) {
  while (element && shape(element.type()) != Shape::record) element = value_inside(element);
  return element;
}

inline bool counts_in_print(const Tree& item) noexcept {
  return !raw(item).foreign && item.kind() != TreeKind::null && item.key() != id_key &&
         item.key() != shared_key;
}

inline std::uint64_t hash_of_tree(const Tree& tree) noexcept {
  const Node& node = raw(defined_value(tree));
  std::uint64_t hash =
      stable_hash(stable_hash(node.text) + static_cast<std::uint64_t>(node.kind), node.handle);
  for (const Tree& item : node.items) {
    if (node.kind == TreeKind::list) {
      if (!raw(item).foreign && item.kind() != TreeKind::null) hash = stable_hash(hash, hash_of_tree(item));
    } else if (counts_in_print(item)) {
      hash += stable_hash(stable_hash(item.key()), hash_of_tree(item));
    }
  }
  return hash;
}

TAIN_DETAIL_ONCE ElementPrint print_of(const Tree& element, std::string_view key_name) {
  const Tree& tree = defined_value(element);
  PrintBuilder print;
  if (raw(tree).link != Link::none || address_in(raw(tree)) != nullptr) {
    print.add_kind(hash_of_tree(tree));
  } else if (tree.kind() != TreeKind::object) {
    print.add_field(0, hash_of_tree(tree), tree.kind() == TreeKind::string);
  } else {
    for (const Tree& item : tree.items()) {
      if (!counts_in_print(item) || item.key().starts_with("$version")) continue;
      const std::uint64_t value = hash_of_tree(item);
      if (item.key() == "$type") {
        print.add_kind(value);
        continue;
      }
      if (!key_name.empty() && item.key() == key_name) print.set_key(value);
      print.add_field(stable_hash(item.key()), value,
                      item.kind() == TreeKind::string || address_in(raw(item)) != nullptr);
    }
  }
  return std::move(print).finish();
}

/// A name counts as the first that it was renamed from, so that renaming changes no print.
template <class Entry>
std::uint64_t hash_of_first_name(const Entry& entry) noexcept {
  const Marks& marks = *raw(entry).marks;
  return stable_hash((marks.flags & flag::renamed_from) != 0 ? marks.text(flag::renamed_from) : entry.name());
}

/// By value, whatever the width of its type.
inline std::uint64_t hash_of_number(const Type& type, const void* address) noexcept {
  Number number = load_number(raw(type).scalar, address);
  if (make_whole(number) == Fit::fits) return number.bits;
  return is_nan(number.real) ? UINT64_MAX / 3 : std::bit_cast<std::uint64_t>(number.real);
}

/// One that is `as_enum` counts as its number, so that adding the annotation changes no print.
inline std::uint64_t hash_of_enum(const Type& type, const void* address) {
  if (is_named_integer(type)) return hash_of_number(type, address);
  std::string spare;
  const std::string_view text = enum_text(type, address, spare);
  const Enumerator* const named = ops<EnumOps>(type).enumerators.find(text);
  return named != nullptr ? hash_of_first_name(*named) : stable_hash(text);
}

inline bool is_label(const Type& type) noexcept {
  if (is_named_integer(type)) return false;
  return type.kind() == Kind::string || type.kind() == Kind::enumeration || type.kind() == Kind::reference;
}

TAIN_DETAIL_ONCE std::uint64_t ElementPrinter::hash_of_reference(const Type& type,
                                                                 const void* address) const {
  // An address says nothing that lasts.
  if (ops<ReferenceOps>(type).linked != 0) return 0;
  const std::uint64_t identity = ops<ReferenceOps>(type).identity(address);
  return mode_.remap != nullptr ? mode_.remap->map(mode_.remap->self, identity) : identity;
}

/// A getter may need more than a default object has.
TAIN_DETAIL_ONCE ChildFilter ElementPrinter::filter() const noexcept {
  return {.flags = mode_.saved_only ? flag::saved : 0, .copies = !is_in_default_};
}

/// Empty where there can be no default object. A print must not depend on the contexts, so no factory runs.
TAIN_DETAIL_ONCE std::span<const std::uint64_t> ElementPrinter::defaults_of(const Type& record,
                                                                            std::size_t level) {
  const auto [entry, is_new] = defaults_.try_emplace({&record, level});
  Result<Value> made;
  if (is_new && !has_factory(record)) made = default_object(record);
  // Its prints stay what they were before it had a factory.
  if (is_new && has_factory(record) && raw(record).construct != nullptr)
    made = ValueAccess::make(record, raw(record).construct);
  if (!made || !*made) return entry->second;
  const bool was_in_default = std::exchange(is_in_default_, true);
  std::vector<std::uint64_t> hashes(record.properties().size());
  for_each_child(record, made->view().address(), filter(), [&](const Child& child) {
    return hashes[child.index] = hash_of(child.type, child.address, level), true;
  });
  is_in_default_ = was_in_default;
  return entry->second = std::move(hashes);
}

TAIN_DETAIL_ONCE void ElementPrinter::for_each_field(
    View record, std::size_t level, FunctionRef<void(const Property&, std::uint64_t)> visit) {
  const std::span<const std::uint64_t> usual = defaults_of(record.type(), level);
  for_each_child(record.type(), record.address(), filter(), [&](const Child& child) {
    const std::uint64_t hash = hash_of(child.type, child.address, level);
    if (usual.empty() || usual[child.index] != hash) visit(*child.property, hash);
    return true;
  });
}

/// `level` counts the containers and pointers on the way, which are what can make a value large or cyclic.
TAIN_DETAIL_ONCE std::uint64_t ElementPrinter::hash_of(const Type& type, const void* address,
                                                       std::size_t level) {
  constexpr std::size_t most_looked_at[] = {64, 8, 2, 0};
  std::uint64_t hash = 0;
  std::size_t count = 1;
  switch (shape(type)) {
    case Shape::scalar:
      return hash_of_number(type, address);
    case Shape::enumeration:
      return hash_of_enum(type, address);
    case Shape::std_string:
    case Shape::string:
      return stable_hash(string_in(type, address));
    case Shape::reference:
      return hash_of_reference(type, address);
    case Shape::record:
      for_each_field({type, address}, level, [&](const Property& property, std::uint64_t value) {
        hash += stable_hash(hash_of_first_name(property), value);
      });
      return hash;
    case Shape::form: {
      if ((most_looked_at[level] == 0 && !is_leaf(type)) || is_null_pointer(type, address)) return 0;
      // Only the prints that go into files need names, and so contexts.
      if (is_referring(type) && !mode_.saved_only)
        return referring_ops_of(type).identity != nullptr ? referring_ops_of(type).identity(address) : 0;
      const FormOf form(type, address);
      return hash_of(form.type(), form.address(), level + (is_leaf(type) ? 0 : 1));
    }
    case Shape::sequence:
      hash = count = ops<SequenceOps>(type).size(address);
      break;
    case Shape::table:
      hash = count = ops<TableOps>(type).size(address);
      // Which entries come first depends on the platform.
      if (count > most_looked_at[level]) return hash;
      break;
    case Shape::holder:
    case Shape::variant:
    case Shape::opaque:
      break;
  }
  if (count == 0 || most_looked_at[level] == 0) return hash;
  std::uint64_t key = 0;
  for_each_child(type, address, {}, [&](const Child& child) {
    std::uint64_t own = hash_of(child.type, child.address, level + 1);
    if (child.role == Child::Role::key) key = own;
    if (child.role == Child::Role::alternative || is_polymorphic_member(type))
      own = stable_hash(hash_of_first_name(child.type), own);
    hash = shape(type) == Shape::table ? hash + stable_hash(key, own) : stable_hash(hash, own);
    return child.role != Child::Role::element || child.index + 1 < most_looked_at[level];
  });
  return hash;
}

TAIN_DETAIL_ONCE ElementPrint ElementPrinter::operator()(const Type& type, const void* address) {
  PrintBuilder print;
  View value(type, address);
  while (value && !is_weak_pointer(value.type()) &&
         (shape(value.type()) == Shape::holder || shape(value.type()) == Shape::variant)) {
    const View inner = value_inside(value);
    if (!inner || shape(value.type()) == Shape::variant || is_polymorphic_member(value.type()))
      print.add_kind(inner ? hash_of_first_name(inner.type()) : 0);
    value = inner;
  }
  if (!value) return std::move(print).finish();
  if (shape(value.type()) == Shape::reference) {
    print.add_kind(hash_of_reference(value.type(), value.address()));
  } else if (shape(value.type()) != Shape::record) {
    print.add_field(0, hash_of(value.type(), value.address(), 0), is_label(value.type()));
  } else {
    if (const Property* const key = key_property(value.type()))
      print.set_key(hash_of(key->type(), Cell(*key, value.address()).address(), 0));
    for_each_field(value, 0, [&](const Property& property, std::uint64_t hash) {
      print.add_field(hash_of_first_name(property), hash, is_label(property.type()));
    });
  }
  return std::move(print).finish();
}

TAIN_DETAIL_ONCE std::vector<ElementPrint> ElementPrinter::operator()(const Elements& elements,
                                                                      std::size_t first, std::size_t end) {
  std::vector<ElementPrint> prints;
  prints.reserve(end - first);
  for (std::size_t i = first; i < end; ++i) prints.push_back((*this)(elements.type(), elements[i]));
  return prints;
}

}  // namespace tain::detail
