// Keeps the links in a client's copies right.
//
// A link is made null before anything moves or destroys its target, and is set once all of a packet's values
// are written. So no setter or hook meets one that dangles.
#pragma once

#include <algorithm>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <tain/detail/net/client_objects.hpp>

namespace tain::detail::replication {

inline BoundLink ClientObjects::bind(PathReader& paths, const Type& link, NetPlace place) {
  BoundLink bound{std::move(place)};
  bound.awaits = name_of(bound.place.id, most_fields);
  const View target = find_target(paths, bound.place, bound.awaits);
  if (target) bound.pointer = link_to_object(link, target);
  return bound;
}

inline View ClientObjects::find_target(PathReader& paths, const NetPlace& place, CellName& awaits) {
  if (object_of(place.id) == 0) return {};
  const Copy& copy = copies_[index_of(place.id)];
  const View object = *copy.object;
  if (place.path.empty()) return object;
  const NetClass& kind = *copy.kind;
  BitReader path(place.path);
  const std::uint64_t start = path.take_count();
  if (start >= kind.fields.size() + kind.structs.size()) return {};
  if (start >= kind.fields.size()) {
    const NetClass::Struct& part = kind.structs[start - kind.fields.size()];
    if (part.field == most_fields || copy.fields[part.field].set_by != 0)
      return {*part.codec->type, advance(address_in(object), part.offset)};
    awaits.field = part.field;
    return {};
  }
  const NetField& field = kind.fields[start];
  const KeptField& kept = copy.fields[start];
  awaits.field = static_cast<std::uint32_t>(start);
  if (field.sort == NetField::Sort::list)
    awaits.cell = static_cast<std::uint32_t>(BitReader(path).take_count());
  if ((kind.targets >> start & 1U) == 0 || !kept.is_written ||
      (field.sort == NetField::Sort::list && awaits.cell >= kept.shown))
    return {};
  return paths.follow(path, field.codec, advance(address_in(object), field.offset()));
}

template <class Visit>
void ClientObjects::for_each_field(const std::set<CellName>& names, Visit visit) {
  for (auto next = names.begin(); next != names.end();) {
    const CellName first = *next;
    std::vector<CellName> cells;
    for (; next != names.end() && *next < first.next_field(); ++next) cells.push_back(*next);
    Copy& copy = copies_[first.object];
    if (copy.object) visit(first.object, copy, first.field, cells);
  }
}

inline void ClientObjects::unset_links(const std::set<CellName>& holders) {
  for_each_field(
      holders, [&](std::uint32_t index, Copy& copy, std::size_t i, std::span<const CellName> cells) {
        note_old_value(index, copy, i);
        links_.unset.insert(cells.begin(), cells.end());
        const NetField& field = copy.kind->fields[i];
        const Cell value(*field.property, advance(View(*copy.object).address(), field.record));
        if (!field.has_lasting_elements()) {
          const std::vector<BoundLink> links = links_.take(cells[0], cells[0].next_field());
          if (std::ranges::none_of(links, [](const BoundLink& link) { return link.pointer != nullptr; }))
            return;
          clear_links({*field.codec->type, value.address()}, links);
          return value.store();
        }
        const Elements elements(*field.codec->type, value.address());
        for (const CellName name : cells) {
          const std::vector<BoundLink> links = links_.take(name, name.next_cell());
          if (name.cell < elements.size()) clear_links({elements.type(), elements[name.cell]}, links);
        }
      });
}

inline void ClientObjects::unset_links_into(CellName first, CellName last) {
  std::set<CellName> holders;
  links_.find_holders(first, last, holders);
  unset_links(holders);
}

inline void ClientObjects::prepare_links(std::uint32_t index, Copy& copy, std::size_t i, const void* address,
                                         std::uint32_t current) {
  const NetField& field = copy.kind->fields[i];
  const KeptField& kept = copy.fields[i];
  const Codec& codec = *field.codec;
  const CellName whole = name_of(copy.id, i);
  const bool is_list = field.has_lasting_elements();
  const auto is_resized = [&] {
    const auto& sequence = ops<SequenceOps>(*codec.type);
    return !sequence.fixed && sequence.size(address) != kept.shown;
  };
  if (!kept.is_written || (codec.moves_targets && field.has_address() && (!is_list || is_resized()))) {
    unset_links_into(whole, whole.next_field());
  } else if (codec.moves_targets && is_list) {
    std::set<CellName> holders;
    for (const std::uint32_t cell : kept.changed_cells) {
      const CellName name{whole.object, whole.field, cell};
      if (cell >= current || codec.parts[0]->moves_targets)
        links_.find_holders(name, name.next_cell(), holders);
    }
    unset_links(holders);
  }
  if (!codec.has_links || is_written_late(*copy.kind, i)) return;
  if (!is_list) return void(links_.unset.insert(name_of(index, i)));
  links_.take({index, whole.field, kept.shown}, name_of(index, i + 1));
  for (const std::uint32_t cell : kept.changed_cells) links_.unset.insert({index, whole.field, cell});
}

inline void ClientObjects::clear_first_links(const Copy& copy) {
  SharedIndex met;
  const auto none = [](const Type& /*link*/, void* /*pointer*/) -> void* { return nullptr; };
  rewrite_links(*copy.object, none, met, flag::replicated);
}

inline void ClientObjects::clear_last_links(std::uint32_t index, const Copy& copy) {
  std::vector<BoundLink> links = links_.take(name_of(index, 0), name_of(index + 1, 0));
  std::erase_if(links, [&](const BoundLink& link) { return link.place.id == copy.id; });
  if (copy.object) clear_links(*copy.object, links);
  links_.unset.erase(links_.unset.lower_bound(name_of(index, 0)),
                     links_.unset.lower_bound(name_of(index + 1, 0)));
}

inline bool ClientObjects::set_links() {
  bool is_sound = true;
  PathReader paths(*this);
  // The first value of a field may bring a struct that other links wait for.
  while (!links_.unset.empty()) {
    for_each_field(std::exchange(links_.unset, {}),
                   [&](std::uint32_t index, Copy& copy, std::size_t i, std::span<const CellName> cells) {
                     is_sound = set_links(paths, index, copy, i, cells) && is_sound;
                   });
  }
  return is_sound;
}

inline bool ClientObjects::set_links(PathReader& paths, std::uint32_t index, Copy& copy, std::size_t i,
                                     std::span<const CellName> cells) {
  const NetField& field = copy.kind->fields[i];
  KeptField& kept = copy.fields[i];
  void* const object = address_in(View(*copy.object));
  CellName holder;
  const auto start = [&](CellName name) { links_.take(holder = name, name.next_cell()); };
  const auto find_link = [&](const Type& link, NetPlace place) {
    BoundLink bound = bind(paths, link, std::move(place));
    void* const pointer = bound.pointer;
    links_.add(holder, std::move(bound));
    return pointer;
  };
  Decoder decoder(*this, true);
  decoder.find_link.emplace(find_link);
  if (is_written_late(*copy.kind, i)) {
    start(cells[0]);
    kept.reads_all = true;
    return write_field(decoder, index, copy, i, object);
  }
  LinkSetter setter(decoder);
  void* const address = advance(object, field.offset());
  bool is_read = true;
  if (field.has_lasting_elements()) {
    const Elements elements(*field.codec->type, address);
    for (const CellName name : cells) {
      start(name);
      if (name.cell >= kept.shown || name.cell >= elements.size()) continue;
      is_read = read_cell(setter, *field.codec->parts[0], kept.cells[name.cell].bytes, elements[name.cell]) &&
                is_read;
    }
  } else {
    start(cells[0]);
    is_read = set_links_in(setter, field, kept, address);
  }
  note_problem(decoder, copy, field);
  return is_read;
}

}  // namespace tain::detail::replication
