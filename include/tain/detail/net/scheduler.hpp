// Chooses what one client gets in one tick, and writes it into packets.
#pragma once

#include <array>
#include <span>
#include <string>

#include <tain/detail/net/client_state.hpp>
#include <tain/detail/net/packet_writer.hpp>

namespace tain::detail::replication {

class Scheduler : PacketWriter {
 public:
  using PacketWriter::Send;

  /// What is reused from one connection to the next.
  struct Buffers {
    BitWriter packet;
    BitWriter values;
  };

  Scheduler(net::Connection id, ServerLink& link, ClientState& client, Buffers& buffers,
            const net::Settings& settings, const Send& send) noexcept
      : PacketWriter(id, link, buffers.packet, settings, send),
        client_(client),
        objects_(client.objects()),
        values_(buffers.values),
        piece_(largest_piece(packet_bytes_, budget_)) {}

  /// Until the client `is_welcome`, the state that it is owed only gathers.
  void run(std::span<const std::string* const> loose_calls, bool is_welcome) {
    // Streams go first with up to half of the budget, and get what the state leaves of the rest.
    pack_streams(budget_ / 2);
    for (const std::string* call : loose_calls) {
      if (!make_room(item_bits + BitWriter::text_bits(call->size()), budget_ / 2)) continue;
      put_item(out_, Item::loose_call);
      out_.put_text(*call);
    }
    if (is_welcome) {
      pack_state();
    } else if (client_.has_queue()) {
      for (const ObjectChange& change : objects_.changes()) owe(change);
    }
    pack_streams(0);
    close();
    if (link_.received.owes_ack()) {
      start_packet(false);
      finish_packet();
    }
  }

 private:
  /// An arrival's item, step, class, generation and ownership.
  static constexpr std::size_t heading_bits = item_bits + 48 + 48 + 9;

  void pack_streams(std::size_t spared) {
    const auto pack_one = [&](StreamOut& stream, Item item) {
      const Segment* const segment = stream.peek();
      if (segment == nullptr || !make_room(item_bits + segment->bits(), spared)) return false;
      put_item(out_, item);
      (item == Item::message ? log_.messages : log_.large_cells).push_back(stream.write(out_));
      return true;
    };
    // They take turns to go first, since there may be room for only one.
    const bool cells_first = client_.now() % 2 == 0;
    for (bool going = true; going;) {
      going = cells_first && pack_one(link_.large_cells, Item::large_cell);
      going = pack_one(link_.messages, Item::message) || going;
      going = (!cells_first && pack_one(link_.large_cells, Item::large_cell)) || going;
    }
  }

  void pack_state() {
    const std::span<const ObjectChange> changes = objects_.changes();
    // Priorities matter only where not everything fits.
    const std::size_t used = is_open_ ? out_.bytes().size() : 0;
    const bool has_room = !client_.has_queue() && used + objects_.ready_bits() / 7 + packet_overhead < left_;
    const std::span<const ObjectChange> later = has_room ? pack_ready(changes) : changes;
    for (const ObjectChange& change : later) owe(change);
    while (!link_.large_queue.empty() && takes_large_cell()) {
      const auto [index, field] = link_.large_queue.take();
      has_turn_ = ((client_[index].owed & client_.allowed(index)) >> field & 1U) != 0;
      if (has_turn_) least_bits(index, field);
      has_turn_ = false;
    }
    if (client_.has_queue()) client_.serve([&](std::uint32_t index) { return pack_object(index); });
  }

  TAIN_DETAIL_NOINLINE void owe(const ObjectChange& change) {
    const std::uint32_t first = &change == objects_.changes().data() ? 0 : (&change)[-1].cells_end;
    client_.take(change, objects_.cells().subspan(first, change.cells_end - first));
  }

  /// Gives those that it has not got to.
  std::span<const ObjectChange> pack_ready(std::span<const ObjectChange> changes) {
    while (!changes.empty()) {
      const ObjectChange& change = changes.front();
      if (change.bits == 0 || !client_.is_up_to_date(change.index)) {
        owe(change);
        changes = changes.subspan(1);
      } else if (make_room(change.bits + longest_step)) {
        changes = changes.subspan(fill_with_ready(changes));
      } else {
        break;
      }
    }
    return changes;
  }

  /// The loop that runs for each change and each connection. It gives how many it has written.
  TAIN_DETAIL_NOINLINE std::size_t fill_with_ready(std::span<const ObjectChange> changes) {
    BitCursor& kept = out_.room(packet_bytes_);
    BitCursor at = kept;
    const std::uint64_t* const chunks = objects_.chunks();
    std::uint32_t last = last_index_;
    const std::size_t limit = limit_ - longest_step;
    std::size_t count = 0;
    for (; count < changes.size(); ++count) {
      const ObjectChange& change = changes[count];
      if (change.bits == 0 || !client_.is_up_to_date(change.index) || out_.bits_to(at) + change.bits > limit)
        break;
      at.put(1, 1);
      at.put_count(step_code(std::exchange(last, change.index), change.index), step_order);
      const std::uint64_t* chunk = chunks + change.first_chunk;
      unsigned bits = change.bits;
      for (; bits > bits_at_once; bits -= bits_at_once) at.put(*chunk++, bits_at_once);
      at.put(*chunk, bits);
    }
    kept = at;
    last_index_ = last;
    const std::size_t logged = log_.records.size();
    log_.records.resize(logged + count);
    for (std::size_t i = 0; i < count; ++i)
      log_.records[logged + i] = {changes[i].index, 0, changes[i].shared_fields};
    return count;
  }

  void put_step(std::uint32_t index) {
    out_.put_count(step_code(std::exchange(last_index_, index), index), step_order);
  }

  /// False once the budget is spent.
  bool pack_object(std::uint32_t index) {
    ClientState::ObjectState& state = client_[index];
    if (state.stage == ClientState::Stage::departing) {
      if (!make_room(item_bits + longest_step)) return false;
      put_item(out_, Item::departure);
      put_step(index);
      log_.records.push_back({index, state.epoch, std::exchange(state.owed, 0)});
      return true;
    }
    state.owed &= header_bit | client_.allowed(index);
    for (;;) {
      const std::size_t needed = next_piece(index);
      if (needed == 0 && (state.owed & header_bit) == 0) return true;
      const std::size_t overhead = heading_bits + objects_[index].kind().fields.size();
      // An object that one packet can hold is not split, so that a client sees its changes together.
      const std::size_t whole = overhead + bits_owed(index);
      if (!(whole <= 8 * piece_ && make_room(whole)) &&
          !((whole > 8 * piece_ || state.since != client_.now()) && make_room(overhead + needed)))
        return false;
      pack_record(index, room() - overhead);
      state.since = client_.now();
    }
  }

  /// The first field that is owed, counting from where the last record stopped.
  static std::size_t first_owed(const ClientState::ObjectState& state, Mask fields) noexcept {
    const Mask later = fields & ~low_bits(state.next_field);
    return static_cast<std::size_t>(std::countr_zero(later != 0 ? later : fields));
  }

  [[nodiscard]] static std::size_t number_bits(const NetField& field, Packed packed) noexcept {
    return field.sort == NetField::Sort::scalar ? field.codec->packing.size_of(packed)
                                                : count_bits(packed.code >> 8U, 6) + 8;
  }

  /// The least that a field needs to get on, or 0 if it can only wait. Large cells leave for their stream
  /// here.
  std::size_t least_bits(std::uint32_t index, std::size_t i) {
    const Replica& replica = objects_[index];
    const NetField& field = replica.kind().fields[i];
    if (!field.has_cells()) return number_bits(field, replica.number(i));
    const std::span<const std::string> cells = replica.cells(i);
    if (!field.has_many_cells()) {
      if (cells[0].size() <= piece_) return BitWriter::text_bits(cells[0].size());
      if (stream_cell(index, i, 0, cells)) client_[index].owed &= ~(Mask{1} << i);
      return 0;
    }
    const std::size_t frame = count_bits(cells.size(), 1) + 1;
    OwedCells* const owed = client_.owed_cells(index, i);
    for (; owed != nullptr && !owed->empty(); owed->pop()) {
      if (owed->front() >= cells.size()) continue;
      if (cells[owed->front()].size() <= piece_)
        return frame + longest_cell_step + BitWriter::text_bits(cells[owed->front()].size());
      if (!stream_cell(index, i, owed->front(), cells)) return 0;
    }
    return frame;
  }

  /// The same for the first of an object's fields that can get on, which becomes the one to start with.
  std::size_t next_piece(std::uint32_t index) {
    ClientState::ObjectState& state = client_[index];
    for (Mask fields = state.owed & ~header_bit; fields != 0;) {
      const std::size_t i = first_owed(state, fields);
      fields &= ~(Mask{1} << i);
      if (const std::size_t bits = least_bits(index, i)) {
        state.next_field = static_cast<std::uint8_t>(i);
        return bits;
      }
    }
    return 0;
  }

  /// Of a list it counts one cell.
  std::size_t bits_owed(std::uint32_t index) {
    std::size_t bits = 0;
    for_each_bit(client_[index].owed & ~header_bit, [&](std::size_t i) { bits += least_bits(index, i); });
    return bits;
  }

  /// A large value is taken only when this tick may start on it, so that it is as new as it can be.
  [[nodiscard]] bool takes_large_cell() const noexcept {
    return link_.large_cells.size() < stream_window && link_.large_cells.unsent() * piece_ < budget_;
  }

  TAIN_DETAIL_COLD bool stream_cell(std::uint32_t index, std::size_t field, std::uint32_t cell,
                                    std::span<const std::string> cells) {
    if (client_[index].stage != ClientState::Stage::present) return false;
    if (!std::exchange(has_turn_, false) && !(link_.large_queue.empty() && takes_large_cell())) {
      link_.large_queue.join(index, field);
      return false;
    }
    BitWriter message;
    message.put(link_.sent.next(), 48);
    message.put_count(index);
    message.put_count(field);
    message.put_count(cells.size());
    message.put_count(cell);
    message.put_text(cells[cell]);
    link_.large_cells.push(message.bytes(), piece_);
    return true;
  }

  /// Gives whether the list is owed nothing more.
  bool write_cells(std::uint32_t index, std::size_t i, std::size_t end) {
    const std::span<const std::string> cells = objects_[index].cells(i);
    values_.put_count(cells.size(), 1);
    OwedCells* const owed = client_.owed_cells(index, i);
    for (std::uint64_t last = UINT64_MAX; owed != nullptr && !owed->empty(); owed->pop()) {
      const std::uint32_t cell = owed->front();
      if (cell >= cells.size()) continue;
      const std::uint64_t step = step_code(last + 1, std::uint64_t{cell} + 1);
      if (cells[cell].size() > piece_ ||
          values_.bits() + 2 + count_bits(step) + BitWriter::text_bits(cells[cell].size()) > end)
        break;
      values_.put(1, 1);
      values_.put_count(step);
      values_.put_text(cells[cell]);
      log_.cells.push_back({index, {static_cast<std::uint32_t>(i), cell}});
      last = cell;
    }
    values_.put(0, 1);
    if (owed != nullptr && !owed->empty()) return false;
    client_.forget_cells(index, i);
    return true;
  }

  /// Writes as much as fits in `space` bits of values.
  void pack_record(std::uint32_t index, std::size_t space) {
    ClientState::ObjectState& state = client_[index];
    const Replica& replica = objects_[index];
    const NetClass& kind = replica.kind();
    std::array<std::pair<std::uint32_t, std::uint32_t>, most_fields> spans;
    Mask written = 0;
    values_.clear();
    // Lists come last, since they take whatever room there is; but the field whose turn it is comes first.
    const Mask turn = state.owed & (Mask{1} << state.next_field) & ~header_bit;
    const bool is_small = bits_owed(index) <= space;
    for (const Mask group : {is_small ? 0 : turn, ~kind.with_many_cells, kind.with_many_cells}) {
      for_each_bit(state.owed & group & ~written & ~header_bit, [&](std::size_t i) {
        const std::size_t first = values_.bits();
        const std::size_t least = least_bits(index, i);
        if (least == 0 || first + least > space) return;
        const NetField& field = kind.fields[i];
        if (!field.has_cells()) write_number(values_, field, replica.number(i));
        if (field.has_cells() && !field.has_many_cells()) values_.put_text(replica.cells(i)[0]);
        if (!field.has_many_cells() || write_cells(index, i, space)) state.owed &= ~(Mask{1} << i);
        spans[i] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(values_.bits() - first)};
        written |= Mask{1} << i;
      });
    }
    state.next_field = static_cast<std::uint8_t>((state.next_field + 1) % most_fields);
    const bool has_header = state.stage == ClientState::Stage::arriving || (state.owed & header_bit) != 0;
    state.owed &= ~header_bit;
    state.is_announced = true;
    has_header ? put_item(out_, Item::arrival) : out_.put(1, 1);
    put_step(index);
    if (has_header) {
      out_.put_count(kind.number, 2);
      out_.put(replica.generation | (client_.owns(index) ? 256U : 0U), 9);
    }
    out_.put(written, static_cast<unsigned>(kind.fields.size()));
    for_each_bit(written,
                 [&](std::size_t i) { out_.put_bits(values_.bytes(), spans[i].first, spans[i].second); });
    log_.records.push_back({index, state.epoch, written | (has_header ? header_bit : 0)});
  }

  static constexpr std::size_t longest_step = 1 + count_bits(2 * std::uint64_t{most_objects}, step_order);
  static constexpr std::size_t longest_cell_step = 1 + count_bits(2 * most_elements + 2);

  ClientState& client_;
  ServerObjects& objects_;
  BitWriter& values_;
  std::size_t piece_;
  /// Whether the field in hand has just come from the front of the queue for large cells.
  bool has_turn_ = false;
};

}  // namespace tain::detail::replication
