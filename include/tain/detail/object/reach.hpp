// Which types a type leads to.
#pragma once

#include <tain/detail/value/parts.hpp>

namespace tain::detail {

/// Visits the classes and enums that `type` is or holds, looking through containers but not into classes.
template <class Visit>
void for_each_declared(const Type& type, const Visit& visit) {
  const auto inside = [&](const Type* part) {
    if (part != nullptr) for_each_declared(*part, visit);
  };
  switch (shape(type)) {
    case Shape::enumeration:
      return visit(is_named_integer(type) ? ops<EnumOps>(type).declared() : type);
    case Shape::record:
      if (!has_trait(type, trait::positional)) return type.name() != "monostate" ? visit(type) : void();
      for (const Property& property : type.properties()) inside(&property.type());
      break;
    case Shape::form:
      return inside(&ops<FormOps>(type).form());
    case Shape::variant:
      for (std::size_t i = 0; type.alternative(i) != nullptr; ++i) inside(type.alternative(i));
      break;
    case Shape::sequence:
    case Shape::table:
    case Shape::holder:
      inside(type.key_type());
      return inside(type.element_type());
    case Shape::scalar:
    case Shape::std_string:
    case Shape::string:
    case Shape::reference:
    case Shape::opaque:
      break;
  }
}

/// Visits the types of a class's bases, properties, parameters and results.
template <class Visit>
void for_each_used(const Type& type, const Visit& visit) {
  for (const Base& base : type.bases()) visit(base.type());
  // Most classes hold only numbers and strings, and their tables say so.
  if (has_trait(type, trait::nests)) {
    for (const Property& property : type.properties()) visit(property.type());
  }
  for (const Function& function : type.functions()) {
    for (const Parameter& parameter : function.parameters()) visit(parameter.type());
    if (function.return_type() != nullptr) visit(*function.return_type());
    if (const TypeLink referent = raw(function).call_data->referent) visit(referent());
  }
}

}  // namespace tain::detail
