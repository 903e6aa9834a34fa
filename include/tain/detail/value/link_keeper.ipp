// Defines what link_keeper.hpp declares.
#pragma once

#include <algorithm>
#include <utility>

#include <tain/detail/value/link_keeper.hpp>
#include <tain/detail/value/link_rewrite.hpp>
#include <tain/detail/value/walk.hpp>

namespace tain::detail {

/// Whether a value of this type can hold a record that is not always at the same place in it.
inline bool may_hold_loose_records(const Type& type, bool is_loose = false) noexcept {
  if (shape(type) == Shape::record) {
    return (is_loose && !has_trait(type, trait::positional)) ||
           std::ranges::any_of(type.properties(), [&](const Property& property) {
             return may_hold_loose_records(property.type(), is_loose);
           });
  }
  if (!may_hold_pointers(type) || has_trait(type, trait::tree_form)) return false;
  for (std::size_t i = 0; type.alternative(i) != nullptr; ++i) {
    if (may_hold_loose_records(*type.alternative(i), true)) return true;
  }
  return (type.key_type() != nullptr && may_hold_loose_records(*type.key_type(), true)) ||
         (type.element_type() != nullptr && may_hold_loose_records(*type.element_type(), true));
}

TAIN_DETAIL_ONCE void LinkKeeper::DeleteMoves::operator()(Moves* moves) const noexcept { delete moves; }

TAIN_DETAIL_ONCE void LinkKeeper::for_each_other(FunctionRef<void(View)> visit) const {
  for (const LinkKeeper* keeper = this; keeper != nullptr; keeper = keeper->outer_) {
    if (!keeper->others) continue;
    (*keeper->others)([&](View other) {
      if (other && !is_same_object(other, root_)) visit(other);
    });
  }
}

TAIN_DETAIL_ONCE bool LinkKeeper::is_linked_to(View value) {
  if (!may_hold_loose_records(value.type(), true) || !is_needed()) return false;
  LinkIndex inside;
  inside.add(value);
  LinkIndex all;
  all.add(root_);
  for_each_other([&](View other) { all.add(other); });
  const auto leads_inside = [&](const LinkIndex::Met& link) {
    return inside.find(*link.type, link.pointer) != nowhere;
  };
  return std::ranges::count_if(all.links(), leads_inside) >
         std::ranges::count_if(inside.links(), leads_inside);
}

TAIN_DETAIL_ONCE bool LinkKeeper::is_needed() {
  if (!has_links_) {
    bool found = has_links(root_);
    if (!found) for_each_other([&](View other) { found = found || has_links(other); });
    has_links_ = found;
  }
  return *has_links_;
}

TAIN_DETAIL_ONCE LinkKeeper::Moves& LinkKeeper::moves() {
  if (!moves_) moves_.reset(new Moves{LinkIndex(), {}, {}, {}});
  return *moves_;
}

TAIN_DETAIL_ONCE void LinkKeeper::note(const std::vector<std::pair<View, void*>>& moved) {
  if (moved.empty()) return;
  Moves& all = moves();
  // All leave before any arrives, since one may take the address of another.
  std::vector<std::size_t> numbers;
  for (const auto& [object, to] : moved) {
    const auto [first, last] = all.by_present.equal_range({object.address(), raw(object.type()).key});
    for (auto known = first; known != last; ++known)
      numbers.push_back(known->second), all.now[known->second] = to;
    all.by_present.erase(first, last);
    // An earlier object at this address keeps its number, since the index finds the first.
    numbers.push_back(all.now.size());
    all.was.add_alone(object);
    all.now.push_back(to);
  }
  for (const std::size_t number : numbers) {
    if (all.now[number] != nullptr)
      all.by_present.insert({{all.now[number], raw(all.was[number].type()).key}, number});
  }
}

TAIN_DETAIL_ONCE void LinkKeeper::rewrite() {
  if (!moves_->shared.empty()) {
    LinkIndex owned;
    owned.add(root_);
    for_each_other([&](View other) { owned.add(other); });
    std::vector<std::pair<View, void*>> gone;
    for (const LinkIndex& objects : moves_->shared) {
      for (std::size_t i = 0; i < objects.size(); ++i) {
        if (objects.is_shared(i) && owned.find(objects[i]) == nowhere) gone.emplace_back(objects[i], nullptr);
      }
    }
    note(gone);
  }
  const std::unique_ptr<Moves, DeleteMoves> all = std::move(moves_);
  const auto map = [&](const Type& link, void* pointer) -> void* {
    const std::size_t number = all->was.find(link, pointer);
    if (number == nowhere) return pointer;
    if (all->now[number] == nullptr) return ++cleared_, nullptr;
    return link_to_object(link, {all->was[number].type(), all->now[number]});
  };
  SharedIndex met;
  const auto rewrite_in = [&](View value) {
    if (std::optional<Error> refused = rewrite_links(value, map, met); !refusal_)
      refusal_ = std::move(refused);
  };
  rewrite_in(root_);
  for_each_other(rewrite_in);
}

TAIN_DETAIL_ONCE LinkMove::LinkMove(const Type& changed) {
  LinkKeeper* const keeper = may_hold_loose_records(changed) ? LinkKeeper::current() : nullptr;
  if (keeper != nullptr && keeper->is_needed()) start(keeper);
}

TAIN_DETAIL_ONCE LinkMove::LinkMove(View wanted) {
  const bool has_objects = shape(wanted.type()) == Shape::record || may_hold_pointers(wanted.type());
  LinkKeeper* const keeper = has_objects ? LinkKeeper::current() : nullptr;
  if (keeper == nullptr || !(keeper->is_expecting_ || has_links(wanted))) return;
  keeper->has_links_ = true;
  start(keeper);
  leaves(wanted);
}

TAIN_DETAIL_ONCE void LinkMove::note_growth(View list, const void* old) {
  const Elements elements(list.type(), list.address());
  if (old == nullptr || old == elements.data() || elements.type().kind() == Kind::pointer) return;
  const LinkMove move(list.type());
  if (!move) return;
  LinkIndex objects;
  objects.add(list);
  std::vector<std::pair<View, void*>> moved;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(objects[i].address()) -
                               reinterpret_cast<std::uintptr_t>(elements.data());
    if (offset < (elements.size() - 1) * elements.type().size())
      moved.emplace_back(View(objects[i].type(), advance(old, offset)), address_in(objects[i]));
  }
  move.keeper_->note(moved);
}

TAIN_DETAIL_ONCE void LinkMove::start(LinkKeeper* keeper) {
  keeper_ = keeper;
  objects_.resize(replacing + 1);
}

TAIN_DETAIL_ONCE void LinkMove::finish() {
  LinkIndex& from = objects_[leaving];
  LinkIndex& to = objects_[arrived];
  LinkIndex& ended = objects_[ending];
  // A setter may have made other objects of a value than it was given.
  bool are_alike = from.size() == to.size();
  for (std::size_t i = 0; are_alike && i < from.size(); ++i)
    are_alike = same_type(from[i].type(), to[i].type());
  std::vector<std::pair<View, void*>> moved;
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (are_alike ? from[i].address() != to[i].address() : to.find(from[i]) == nowhere)
      moved.emplace_back(from[i], are_alike ? address_in(to[i]) : nullptr);
  }
  for (std::size_t i = 0; i < ended.size(); ++i) {
    if (!ended.is_shared(i) && objects_[replacing].find(ended[i]) == nowhere)
      moved.emplace_back(ended[i], nullptr);
  }
  keeper_->note(moved);
  if (ended.shared().size() != 0) keeper_->moves().shared.push_back(std::move(ended));
}

TAIN_DETAIL_ONCE Result<void*> link_into(const Type& link, View value) {
  while (value && (shape(value.type()) == Shape::holder || shape(value.type()) == Shape::variant)) {
    value = shape(value.type()) == Shape::holder ? held_in(value.type(), value.address())
                                                 : active_in(value.type(), value.address());
  }
  if (!value) return failure(ErrorCode::not_found, {"there is no object for the link to lead to"});
  if (is_link(value.type()) && same_type(value.type(), link)) return link_in(value.address());
  if (void* const pointer = link_to_object(link, value)) return pointer;
  return failure(ErrorCode::wrong_type, {"a ", link.name(), " cannot lead to a ", value.type().name()});
}

TAIN_DETAIL_ONCE Result<void*> link_to_path(const Type& link, View root, std::string_view path,
                                            LinkIndex& owned) {
  return read_at<void*>(root, path, [&](const Place& place, const Trail& trail) -> Result<void*> {
    Result<void*> pointer = link_into(link, {place.type, place.address});
    if (!pointer || is_link(place.type) || owned.find(link, *pointer) != nowhere) return pointer;
    return failure(ErrorCode::unsupported,
                   {"no link can lead to ", trail.where(), ", which is a copy or a part of another object"});
  });
}

}  // namespace tain::detail
