// The part of Writer that writes tags and extras. Only writer.hpp includes it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

namespace tain::detail {

template <class Sink>
bool Writer<Sink>::write_foreign_record(const Type& type, const void* address, const void* defaults,
                                        std::string_view name, const Trail& trail) {
  const std::string_view tag = std::exchange(tag_, {});
  if (!tag.empty()) {
    if (Result<void> fits = check_tag(type, tag, trail); !fits) return save_.fail(failure(fits));
  }
  if (!save_.prepare(type, address, trail) || !open(false, trail)) return false;
  const std::string_view heading[] = {tag, id_key, value_key};
  const auto taken = std::span(heading).first(id_ != 0 ? 3 : 1).subspan(tag.empty() ? 1 : 0);
  std::size_t count = 0;
  write_heading(type, !name.empty(), count, tag.empty() ? type_key : tag, name);
  if (save_.links) write_link_id({type, address}, count);
  const Property* const holder = has_trait(type, trait::extras) ? &extras_property(type) : nullptr;
  std::optional<Cell> extras;
  if (holder != nullptr) extras.emplace(*holder, address);
  for (const Property& property : type.properties()) {
    if (save_.takes_unsaved() ? !save_.is_show() && !holds_state(property) : !property.has(saved)) continue;
    const Trail inner = trail.field(property.name());
    if (extras && &property == holder) {
      if (!write_extras(property, as<Tree>(extras->address()), taken, count, inner)) return false;
      continue;
    }
    std::optional<Given> given;
    if (extras) given = how_given(as<Tree>(extras->address()), type, property);
    tag_ = save_.writes_file() ? tag_of(property) : "";
    if (!write_cell(property, address, defaults, count, inner, given)) return false;
    tag_ = {};
  }
  tag_ = tag;
  return close(false, count == 0);
}

/// `taken` are the keys that lead the record.
template <class Sink>
bool Writer<Sink>::write_extras(const Property& property, const Tree& extras,
                                std::span<const std::string_view> taken, std::size_t& count,
                                const Trail& trail) {
  if (!save_.writes_file()) {
    sink_.field(save_.is_show() ? property.name() : extras_key, count++ == 0);
    return write(property.type(), &extras, nullptr, trail);
  }
  // They are at the level of their record.
  if (!save_.leave() || !save_.check_depth(extras, trail) || !save_.enter(trail)) return false;
  Tree spare;
  const Tree* const written = save_.extras_to_write(extras, spare, trail);
  if (written == nullptr) return false;
  for (const Tree& item : written->items()) {
    if (std::ranges::find(taken, item.key()) != taken.end()) {
      return save_.fail(trail, ErrorCode::clash,
                        {"its key ", excerpt(item.key()), " is needed for the object's ",
                         item.key().starts_with('$') ? "id" : "tag", "; erase it"});
    }
    const bool is_first = count++ == 0;
    if (is_plain_name(item.key())) {
      sink_.field(item.key(), is_first);
    } else if (!sink_.key(item.key(), is_first)) {
      return not_text(trail);
    }
    if (!sink_.tree(item)) return not_text(trail);
  }
  return true;
}

}  // namespace tain::detail
