// Reads what one item of a packet says of one object.
#pragma once

#include <utility>
#include <vector>

#include <tain/detail/net/protocol.hpp>

namespace tain::detail::replication {

struct Update {
  /// `end` for a plain update.
  Item item = Item::end;
  std::uint32_t index = 0;
  /// An item that has none of its own is read by the class of the client's copy. Null in a bare departure.
  const NetClass* kind = nullptr;
  bool is_owned = false;
  CallsRun calls_run;
  std::vector<std::pair<const NetField*, StateNode>> fields;

  // Of an arrival, as a Replica has them.
  std::uint8_t generation = 0;
  bool is_seeded = false;
  std::uint64_t origin = 0;
  std::uint64_t member = 0;
  std::uint64_t instance = 0;

  [[nodiscard]] bool needs_copy() const noexcept { return item == Item::end || item == Item::owned_update; }

  /// What follows its index. It fails the reader for a class that does not exist.
  void read(BitReader& in, const Schema& schema) {
    if (item == Item::departure && !in.take_flag()) return;
    if (!needs_copy()) {
      const std::uint64_t number = in.take_count(2);
      if (number >= schema.classes().size()) return void(in.fail());
      kind = &schema.classes()[static_cast<std::size_t>(number)];
    }
    if (item == Item::arrival) {
      generation = static_cast<std::uint8_t>(in.take(8));
      if (origin = in.take_count(); origin != 0) {
        member = in.take_count(4);
        instance = in.take_large();
        is_seeded = in.take_flag();
      }
    }
    is_owned = item == Item::arrival ? in.take_flag() : item == Item::owned_update;
    if (is_owned) calls_run.read(in);
    DeltaReader reader(in);
    kind->for_each_field(in.take(kind->bit_count()), [&](const NetField& field) {
      if ((field.bit & kind->shared_bits) == 0 || in.take_flag())
        reader.read(*field.codec, fields.emplace_back(&field, StateNode()).second);
    });
  }
};

}  // namespace tain::detail::replication
