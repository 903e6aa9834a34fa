// Defines what children.hpp declares.
#pragma once

#include <vector>

#include <tain/detail/value/children.hpp>
#include <tain/detail/value/compare.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool for_each_child(const Type& type, const void* address, ChildFilter filter,
                                     FunctionRef<bool(const Child&)> visit) {
  using Role = Child::Role;
  const auto wanted = [&](const Type& part) {
    return (filter.leaves || !is_leaf(part)) && (filter.traits == 0 || has_trait(part, filter.traits));
  };
  const auto visit_if_any = [&](Role role, View part, std::size_t index) {
    return !part || !wanted(part.type()) || visit({role, part.type(), address_in(part), index});
  };
  switch (shape(type)) {
    case Shape::record:
      for (const Property& property : type.properties()) {
        if ((raw(property).flags & filter.flags) != filter.flags || !wanted(property.type()) ||
            !holds_state(property) || (raw(property).accessor != nullptr && !filter.copies))
          continue;
        const auto index = static_cast<std::size_t>(&property - type.properties().data());
        if (!visit({Role::property, property.type(), Cell(property, address).address(), index, &property}))
          return false;
      }
      break;
    case Shape::sequence: {
      if (!wanted(ops<SequenceOps>(type).element())) break;
      const Elements elements(type, address);
      for (std::size_t i = 0; i < elements.size(); ++i) {
        if (!visit({Role::element, elements.type(), elements[i], i})) return false;
      }
      break;
    }
    case Shape::table: {
      const auto& table = ops<TableOps>(type);
      const bool keys = filter.keys && wanted(table.key());
      const bool values = table.mapped != nullptr && wanted(table.mapped());
      if (!keys && !values) break;
      const std::vector<Entry> entries =
          filter.sorted ? sorted_entries(type, address) : entries_in(type, address);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        if (keys && !visit({Role::key, table.key(), entries[i].key, i})) return false;
        if (values && !visit({Role::mapped, table.mapped(), entries[i].value, i, nullptr, entries[i].key}))
          return false;
      }
      break;
    }
    case Shape::holder:
      return is_weak_pointer(type) || visit_if_any(Role::held, held_in(type, address), 0);
    case Shape::variant:
      return visit_if_any(Role::alternative, active_in(type, address), ops<VariantOps>(type).index(address));
    case Shape::form: {
      const Type& form = ops<FormOps>(type).form();
      if (!filter.copies || !wanted(form) || (is_referring(type) && !filter.referring)) break;
      const FormOf made(type, address);
      return !made.status() || visit({Role::form, form, made.address()});
    }
    case Shape::scalar:
    case Shape::enumeration:
    case Shape::std_string:
    case Shape::string:
    case Shape::reference:
    case Shape::opaque:
      break;
  }
  return true;
}

}  // namespace tain::detail
