// The part of Writer that writes optionals, pointers and links. Only writer.hpp includes it.
#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

namespace tain::detail {

template <class Sink>
bool Writer<Sink>::write_link(const Type& type, const void* address, const Trail& trail) {
  LinkOutput link;
  if (!save_.find_link(type, address, trail, link)) return false;
  if (link.is_null) return sink_.null(), true;
  if (link.id == 0 && save_.is_show()) return sink_.word(link.place.path), true;
  const auto write_owner = [&] {
    if constexpr (requires { sink_.reference(Handle{}, true); }) sink_.reference(link.place.owner, true);
  };
  if (link.place.is_whole_object()) return write_owner(), true;
  if (!open(false, trail)) return false;
  sink_.field(link_key, true);
  sink_.word(link.id != 0 ? shared_id(link.id) : join({path_id_prefix, link.place.path}));
  if (link.place.owner != 0) sink_.field(link_owner_key, false), write_owner();
  if (!link.place.anchors.empty()) sink_.field(link_anchors_key, false), sink_.word(link.place.anchors);
  return close(false, false);
}

template <class Sink>
void Writer<Sink>::write_link_id(View record, std::size_t& count) {
  const std::size_t id = save_.links->id_of(record);
  if (id == 0) return;
  sink_.field(target_key, count++ == 0);
  sink_.word(shared_id(id));
}

template <class Sink>
bool Writer<Sink>::write_holder(const Type& type, const void* address, const Trail& trail) {
  const View held = held_in(type, address);
  if (!held) {
    sink_.null();
    return true;
  }
  return is_shared_pointer(type) ? write_shared(type, address, trail) : write_held({type, held}, trail);
}

template <class Sink>
bool Writer<Sink>::write_shared(const Type& type, const void* address, const Trail& trail) {
  const auto write_object = [this](const Pointee& pointee, const Trail& at) {
    if (!pointee.is_extra) return write_held(pointee, at);
    // It belongs to another property than the one that is being written.
    sink_.index(1);
    const std::string_view tag = std::exchange(tag_, {});
    const bool done = write_held(pointee, at);
    tag_ = tag;
    return done;
  };
  const auto refer = [&](std::size_t /*id*/, std::string_view text) {
    if (!text.starts_with('@')) return text.empty() ? sink_.null() : sink_.word(text), true;
    if (!open(false, trail)) return false;
    sink_.field(shared_key, true);
    sink_.word(text);
    return close(false, false);
  };
  return save_.shared.write(save_, type, address, trail, {write_object, refer});
}

template <class Sink>
bool Writer<Sink>::write_held(const Pointee& pointee, const Trail& trail) {
  const Type& type = pointee.object.type();
  const void* const address = pointee.object.address();
  if (!save_.check_made(pointee.object, trail)) return false;
  save_.budget.spend_on_held(pointee.pointer, type);
  const auto write_value = [&] {
    if (!tag_.empty() && shape(type) == Shape::record)
      return write_foreign_record(type, address, save_.defaults_of(type, trail), type.name(), trail);
    return is_polymorphic_member(pointee.pointer) && shape(type) == Shape::record
               ? write_record(type, address, save_.defaults_of(type, trail), true, trail)
               : write_new(type, address, trail);
  };
  if (pointee.id != 0 && takes_id_inline(type)) return id_ = pointee.id, write_value();
  if (pointee.id != 0) {
    if (!open(false, trail)) return false;
    sink_.field(id_key, true);
    sink_.word(shared_id(pointee.id));
    sink_.field(value_key, false);
    return write_value() && close(false, false);
  }
  if (save_.is_show() ? !is_nullable(type) : !is_wrapped(type)) return write_value();
  if (!open(true, trail)) return false;
  sink_.index(0);
  return write_value() && close(true, false);
}

}  // namespace tain::detail
