// A client's workings: the handshake, reading the server's packets, and sending calls.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/net/mirror.hpp>

namespace tain::detail::repl {

class ServerPeer {
 public:
  ServerPeer(Heap& heap, std::unique_ptr<Schema> schema, const net::Settings& settings)
      : mirror(heap), schema_(std::move(schema)), settings_(settings) {
    BitWriter out;
    put_message(out, Message::hello);
    out.put(protocol_version, 16);
    out.put(settings.packet_bytes, 16);
    out.put(schema_->digest(), 64);
    messages_out_.push(out.bytes(), settings.packet_bytes);
  }

  Mirror mirror;

  [[nodiscard]] const Result<void>& status() const noexcept { return status_; }
  [[nodiscard]] bool is_welcome() const noexcept { return is_welcome_ && status_; }
  [[nodiscard]] bool is_settled() const noexcept {
    return is_welcome() && messages_out_.empty() && loose_.empty();
  }

  Result<void> receive(std::string_view bytes) {
    if (is_busy_) stop({"Client::receive was called from a remote call or a hook"});
    if (!status_) return status_;
    if (bytes.size() > settings_.packet_bytes)
      return malformed({"it has ", bytes.size(), " bytes, and the limit is ", settings_.packet_bytes});
    Result<Incoming> packet = parse(bytes);
    if (!packet) return failure(packet);
    departures_.apply(acks_, [&](const Log& log) {
      for (const Sequence number : log) messages_out_.confirm(number, [](std::uint32_t /*no tag*/) {});
    });
    if (packet->number == 0) return {};
    arrivals_.add(packet->number);
    struct Busy {
      bool& flag;
      ~Busy() { flag = false; }
    } const busy{is_busy_ = true};
    return act_on(*packet);
  }

  Result<void> call(Identity object, std::string_view name, const ArgumentList& arguments) {
    if (!status_) return status_;
    const NetId id = mirror.id_of(raw(object));
    if (id == 0) return failure(ErrorCode::not_found, {"the object did not come from the server"});
    const Mirror::Copy& copy = *mirror.find(index_of(id), UINT64_MAX);
    Result<const Remote*> remote = find_remote(*copy.kind, name, false);
    if (!remote) return failure(remote);
    const auto refusal = [&](ErrorCode code, Pieces why) {
      return Trail(copy.kind->type->name()).field(name).blame(code, why);
    };
    if (!copy.is_owned) return refusal(ErrorCode::not_editable, {"this client does not own the object"});
    Encoder encoder(mirror);
    Result<std::string> message = encode_call(id, *copy.kind, **remote, *copy.object, arguments, encoder);
    if (!message) return failure(message);
    if (const std::size_t most = settings_.packet_bytes - packet_overhead; message->size() > most)
      return refusal(ErrorCode::limit,
                     {"a client's call has at most ", most, " bytes, and this has ", message->size()});
    if (messages_out_.size() + loose_.size() >= most_waiting)
      return refusal(ErrorCode::limit, {most_waiting, " calls are waiting for the server already"});
    (*remote)->function->has(unreliable) ? loose_.push_back(std::move(*message))
                                         : messages_out_.push(*message, settings_.packet_bytes);
    return {};
  }

  Result<void> tick(const std::function<void(std::span<const std::byte>)>& send) {
    departures_.tick([&](const Log& log) {
      for (const Sequence number : log) messages_out_.lose(number);
    });
    if (departures_.silence() > settings_.timeout_ticks && status_)
      status_ =
          failure(ErrorCode::io, {"the server has not answered for ", settings_.timeout_ticks, " ticks"});
    // Its last acknowledgement tells a server that has refused it to stop.
    if (!status_) loose_.clear();
    std::uint32_t allowed = status_ ? calls_per_tick_ : 0;
    // Many acknowledgements would leave no room for a call.
    if (arrivals_.owes_ack() && unacknowledged_ > 8) send_packet(0, send);
    for (std::uint32_t sent = 1; sent != 0 && allowed != 0; allowed -= sent)
      sent = send_packet(allowed, send);
    if (arrivals_.owes_ack()) send_packet(0, send);
    loose_.clear();
    return status_;
  }

 private:
  using Log = std::vector<Sequence>;
  static constexpr std::size_t most_waiting = 4096;

  struct Incoming {
    Sequence number = 0;  // 0 for one with nothing to take but its acknowledgements
    std::vector<Update> updates;
    std::vector<Segment> messages;
    std::vector<Segment> large_cells;
    std::vector<std::string> loose_calls;
  };

  /// With up to `allowed` calls, or with none only acknowledgements. Gives how many it had.
  std::uint32_t send_packet(std::uint32_t allowed,
                            const std::function<void(std::span<const std::byte>)>& send) {
    if (allowed != 0 && ((messages_out_.peek() == nullptr && loose_.empty()) || !departures_.may_send()))
      return 0;
    out_.clear();
    out_.put(allowed != 0 ? 1 : 0, 1);
    if (allowed != 0) out_.put(departures_.next() & UINT16_MAX, 16);
    // A run takes at most 20 bits.
    arrivals_.write(out_, allowed != 0 ? 17 : settings_.packet_bytes / 3 - 4);
    unacknowledged_ = 0;
    const auto fits = [&](std::size_t bits) {
      return out_.bits() + bits + std::size_t{2} * item_bits <= 8 * settings_.packet_bytes;
    };
    Log log = departures_.take_log();
    std::uint32_t count = 0;
    for (const Segment* next = nullptr;
         count < allowed && (next = messages_out_.peek()) != nullptr && fits(next->bits()); ++count) {
      put_item(out_, Item::message);
      log.push_back(messages_out_.write(out_));
    }
    for (; count < allowed && !loose_.empty() && fits(BitWriter::text_bits(loose_.front().size()));
         ++count, loose_.pop_front()) {
      put_item(out_, Item::loose_call);
      out_.put_text(loose_.front());
    }
    put_item(out_, Item::end);
    if (allowed != 0) departures_.add(std::move(log));
    send(std::as_bytes(std::span(out_.bytes())));
    return count;
  }

  static void parse_parts(BitReader& in, Update& update) {
    for_each_bit(in.take(static_cast<unsigned>(update.kind->fields.size())), [&](std::size_t i) {
      const NetField& field = update.kind->fields[i];
      Update::Part& part = update.parts.emplace_back();
      part.field = static_cast<std::uint32_t>(i);
      if (!field.has_cells()) {
        part.number =
            field.sort == NetField::Sort::scalar ? field.codec->packing.read(in) : Packed{take_id(in), 0};
      } else if (!field.has_many_cells()) {
        part.cells.emplace_back(0, in.take_text());
      } else {
        part.size = static_cast<std::uint32_t>(in.take_count(1));
        for (std::uint64_t next = 0; in.take_flag();) {
          next = after_step(next, in.take_count());
          if (next - 1 >= part.size || part.size > most_elements) in.fail();
          part.cells.emplace_back(static_cast<std::uint32_t>(next - 1), in.take_text());
        }
      }
    });
  }

  Result<Incoming> parse(std::string_view bytes) {
    BitReader in(bytes);
    Incoming packet;
    const bool is_numbered = in.take_flag();
    packet.number = is_numbered ? widened(in.take(16), arrivals_.newest()) : 0;
    if (!departures_.read(in, acks_))
      return malformed({"its acknowledgements are cut short, or of packets that were never sent"});
    if (is_numbered && !arrivals_.is_new(packet.number)) return Incoming{};
    std::uint64_t index = 0;
    for (;;) {
      const bool is_plain = in.take_flag();
      const auto item = is_plain ? Item::end : static_cast<Item>(in.take(item_bits - 1));
      if (!is_plain && item == Item::end) break;
      if (!is_numbered || item > Item::loose_call) return malformed({"it has an item of an unknown kind"});
      if (item == Item::message) packet.messages.push_back(messages_in_.read(in));
      if (item == Item::large_cell) packet.large_cells.push_back(large_cells_.read(in));
      if (item == Item::loose_call) packet.loose_calls.push_back(in.take_text());
      if (item > Item::departure) continue;
      index = after_step(index, in.take_count(step_order));
      if (index >= most_objects) return malformed({"it names an object past the last"});
      Update& update = packet.updates.emplace_back();
      update.item = item;
      update.index = static_cast<std::uint32_t>(index);
      if (item == Item::arrival) {
        const std::uint64_t number = in.take_count(2);
        if (number >= schema_->classes().size()) return malformed({"it names a class that does not exist"});
        update.kind = &schema_->classes()[number];
        update.generation = static_cast<std::uint8_t>(in.take(8));
        update.is_owned = in.take_flag();
      } else if (is_plain) {
        const Mirror::Copy* const copy = mirror.find(update.index, packet.number);
        // Without its object's class the rest cannot be read. It counts as lost, and what still matters is
        // sent again.
        if (copy == nullptr) return Incoming{};
        update.kind = copy->kind;
      }
      if (update.kind != nullptr) parse_parts(in, update);
    }
    if (!in.ends_here()) return malformed({"it is cut short, or goes on after its end"});
    return packet;
  }

  Result<void> fail(std::unexpected<Error> error) { return status_ = std::move(error); }

  Result<void> act_on(Incoming& packet) {
    ++unacknowledged_;
    for (Update& update : packet.updates) mirror.take(std::move(update), packet.number);
    for (Segment& segment : packet.large_cells) large_cells_.add(std::move(segment));
    for (Segment& segment : packet.messages) messages_in_.add(std::move(segment));
    bool is_sound = true;
    for (std::string message; large_cells_.take(message);) is_sound = take_large_cell(message) && is_sound;
    if (!mirror.write() || !is_sound)
      return fail(malformed({"it has a value that does not fit its property"}));
    Result<void> outcome;
    const auto act = [&](std::string_view message) {
      Result<void> done = status_ ? act_on(message) : status_;
      if (outcome) outcome = std::move(done);
    };
    for (std::string message; messages_in_.take(message);) act(message);
    for (const std::string& call : packet.loose_calls) act(call);
    if (std::max(messages_in_.partial_bytes(), large_cells_.partial_bytes()) >
        largest_value + packet_overhead)
      return fail(malformed({"it has a value of more than ", largest_value, " bytes"}));
    return outcome;
  }

  bool take_large_cell(std::string_view message) {
    BitReader in(message);
    const Sequence number = in.take(48);
    Update update;
    update.item = Item::large_cell;
    update.index = static_cast<std::uint32_t>(in.take_count());
    Update::Part& part = update.parts.emplace_back();
    part.field = static_cast<std::uint32_t>(in.take_count());
    part.size = static_cast<std::uint32_t>(in.take_count());
    const auto cell = static_cast<std::uint32_t>(in.take_count());
    part.cells.emplace_back(cell, in.take_text());
    if (!in.ends_here() || cell >= part.size || part.size > most_elements) return false;
    const Mirror::Copy* const copy = mirror.find(update.index, number);
    if (copy == nullptr) return true;
    update.kind = copy->kind;
    if (part.field >= copy->fields.size() || !update.kind->fields[part.field].has_cells()) return false;
    mirror.take(std::move(update), number);
    return true;
  }

  Result<void> act_on(std::string_view message) {
    BitReader in(message);
    switch (static_cast<Message>(in.take(3))) {
      case Message::welcome:
        calls_per_tick_ = static_cast<std::uint32_t>(std::max<std::uint64_t>(in.take_count(), 1));
        is_welcome_ = true;
        return {};
      case Message::send_schema:
        if (std::exchange(has_sent_schema_, true)) break;
        for (const std::string& line : schema_->lines()) send_line(line_to_send(line));
        send_line({});
        return {};
      case Message::refusal:
        return fail(failure(ErrorCode::clash, {"the server is of another build: ", in.take_text()}));
      case Message::call: {
        Decoder decoder(mirror, true);
        Result<DecodedCall> call = decode_call(in, *schema_, true, decoder);
        if (!call) return fail(failure(call));
        const Handle object = mirror.object_of(call->id);
        return object != 0 ? call->run(*resolve(object)) : Result<void>();
      }
      default:
        break;
    }
    return fail(malformed({"it has a message that is out of place"}));
  }

  void send_line(std::string_view line) {
    BitWriter out;
    put_message(out, Message::schema_line);
    out.put_text(line);
    messages_out_.push(out.bytes(), settings_.packet_bytes);
  }

  std::unique_ptr<Schema> schema_;
  net::Settings settings_;
  Arrivals arrivals_;
  Departures<Log> departures_;
  Acks acks_;
  StreamOut messages_out_;
  StreamIn messages_in_;
  StreamIn large_cells_;
  std::deque<std::string> loose_;
  BitWriter out_;
  Result<void> status_;
  std::uint32_t calls_per_tick_ = settings_.calls_per_tick;
  std::uint32_t unacknowledged_ = 0;
  bool is_welcome_ = false;
  bool has_sent_schema_ = false;
  bool is_busy_ = false;
};

}  // namespace tain::detail::repl
