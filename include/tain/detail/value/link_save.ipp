// Defines what link_save.hpp declares, and what a Save does about links.
#pragma once

#include <algorithm>

#include <tain/detail/value/link_save.hpp>
#include <tain/detail/value/save.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool LinkSave::needs_id(std::size_t number) const noexcept {
  const Root& root = roots_[index_.root_of(number)];
  return root.is_written && (root.managed == 0 || !is_same_object(root.value, index_[number]));
}

TAIN_DETAIL_ONCE void LinkSave::number_targets(std::size_t last_avoided) {
  is_numbered_ = true;
  index_ = LinkIndex(only_, !std::ranges::all_of(roots_, &Root::is_written));
  for (const Root& root : roots_) index_.add(root.value);
  ids_.resize(index_.size());
  for (const LinkIndex::Met& link : index_.links()) {
    const std::size_t number = index_.find(*link.type, link.pointer);
    if (number != nowhere && needs_id(number)) ids_[number] = 1;
  }
  for (std::size_t i = 0; i < ids_.size(); ++i) {
    if (ids_[i] == 0) continue;
    ids_[i] = ++last_avoided;
    if (!has_targets_of(index_[i].type())) target_types_.push_back(&index_[i].type());
  }
}

TAIN_DETAIL_ONCE void LinkSave::number_all(View value) {
  is_numbered_ = true;
  index_.add(value);
  while (ids_.size() < index_.size()) ids_.push_back(ids_.size() + 1);
}

TAIN_DETAIL_ONCE bool LinkSave::has_targets_of(const Type& type) const noexcept {
  return std::ranges::any_of(target_types_, [&](const Type* target) { return same_type(*target, type); });
}

TAIN_DETAIL_ONCE bool LinkSave::find(const Type& link, const void* pointer, LinkOutput& out) {
  const std::size_t number = index_.find(link, pointer);
  if (number == nowhere || roots_.empty()) return false;
  out.id = ids_[number];
  if (needs_id(number)) return out.id != 0;
  const Root& root = roots_[index_.root_of(number)];
  out.place.owner = root.managed;
  if (is_same_object(root.value, index_[number])) return true;
  const std::optional<std::string> path = index_.path_of(number);
  out.place.path = path.value_or("");
  return path.has_value();
}

TAIN_DETAIL_ONCE std::size_t LinkSave::id_of(View record) {
  const std::size_t number = index_.find(record);
  return number != nowhere && same_type(index_[number].type(), record.type()) ? ids_[number] : 0;
}

TAIN_DETAIL_ONCE void Save::meet_link() {
  if (links || !link_root) return;
  links = std::make_unique<LinkSave>(takes_unsaved() ? 0 : flag::saved);
  links->add_root(link_root);
}

TAIN_DETAIL_ONCE bool Save::find_link(const Type& type, const void* address, const Trail& trail,
                                      LinkOutput& out) {
  const void* const pointer = link_in(address);
  if (pointer != nullptr) meet_link();
  out.is_null = pointer == nullptr || (links ? !links->is_numbered() : !name_link);
  if (out.is_null) return true;
  if (links && links->find(type, pointer, out)) {
    if (out.id == 0 && !out.place.path.empty() && anchor_link != nullptr) anchor_link(out.place);
    return true;
  }
  if (!name_link) {
    return fail(
        trail, ErrorCode::not_found,
        {"this ", type.name(), " leads to no object that is saved with it; save the object's owner too, ",
         "or make the link null or transient"});
  }
  Result<LinkPlace> place = (*name_link)(type, pointer);
  if (!place) return fail(trail.blame(place.error()));
  out = {0, std::move(*place)};
  return true;
}

TAIN_DETAIL_ONCE bool Save::may_omit_links(View value) {
  if (!link_root || (!links && !may_hold_links(value.type()))) return true;
  LinkIndex inside(flag::saved);
  inside.add(value);
  for (std::size_t i = 0; links && i < inside.size(); ++i) {
    if (links->id_of(inside[i]) != 0) return false;
  }
  return inside.links().empty();
}

}  // namespace tain::detail
