// One client as its server sees it: the handshake, the checks on all that it sends, and the calls that wait
// for it.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tain/detail/net/packer.hpp>

namespace tain::detail::repl {

/// A call that the server has made, for any number of clients.
struct OutgoingCall {
  std::uint32_t index;
  const Function* function;
  std::string message;
  /// The objects in its arguments.
  std::vector<NetId> mentioned;
  /// Its object's, when the call was made.
  net::Connection owner;
};

class ClientPeer final : private Ids {
 public:
  ClientPeer(net::Connection id, World& world, const net::Settings& settings) noexcept
      : audience(world, id),
        settings_(settings),
        id_(id),
        world_(world),
        calls_left_(burst()),
        packets_left_(burst()) {}
  ~ClientPeer() = default;

  Audience audience;
  /// Whether the next tick must look at every object for it.
  bool is_new = false;

  [[nodiscard]] const Result<void>& status() const noexcept { return status_; }
  [[nodiscard]] bool is_welcome() const noexcept { return stage_ == Stage::welcome && status_; }
  [[nodiscard]] bool is_settled() const noexcept {
    return is_welcome() && !is_new && !audience.has_queue() && link_.departures.is_idle() &&
           link_.messages.empty() && link_.large_cells.empty() && waiting_.empty();
  }

  void fail(std::unexpected<Error> error) {
    if (status_) status_ = std::move(error);
  }

  /// All of a packet is checked before any of it counts. `run(call)` makes one call that has passed.
  template <class Run>
  Result<void> receive(std::string_view bytes, Run run) {
    if (!status_ && stage_ != Stage::refused) return status_;
    if (bytes.size() > settings_.packet_bytes)
      return malformed({"it has ", bytes.size(), " bytes, and the limit is ", settings_.packet_bytes});
    if (packets_left_ == 0) return too_many("packets");
    --packets_left_;
    Result<Incoming> packet = parse(bytes);
    if (!packet) return failure(packet);
    if (packet->calls > calls_left_) return too_many("calls");
    calls_left_ -= packet->calls;
    link_.departures.apply(acks_, [&](const PacketLog& log) { confirm(log); });
    if (packet->number == 0) return status_;
    link_.arrivals.add(packet->number);
    for (Segment& segment : packet->segments) messages_.add(std::move(segment));
    Result<void> outcome;
    const auto act = [&](std::string_view message) {
      Result<void> done = status_ ? act_on(message, run) : status_;
      if (outcome) outcome = std::move(done);
    };
    for (std::string message; messages_.take(message);) act(message);
    for (const std::string& call : packet->loose_calls) act(call);
    return outcome;
  }

  void queue(const std::shared_ptr<const OutgoingCall>& call) {
    if (call->function->has(unreliable)) {
      if (audience.stage_of(call->index) == Audience::Stage::present) loose_.push_back(&call->message);
      return;
    }
    audience.pin(call->index);
    waiting_.push_back(call);
    waiting_bytes_ += call->message.size() + sizeof(OutgoingCall);
    if (waiting_bytes_ + link_.messages.bytes() + link_.messages.size() * sizeof(Segment) > most_queued_bytes)
      fail(failure(ErrorCode::limit,
                   {"more than ", most_queued_bytes, " bytes of reliable calls wait for the client"}));
  }

  void start_tick() {
    calls_left_ = std::min(calls_left_ + settings_.calls_per_tick, burst());
    // One more, for a packet of nothing but acknowledgements.
    packets_left_ = std::min(packets_left_ + settings_.calls_per_tick + 1, burst());
    audience.start_tick();
    link_.departures.tick([&](const PacketLog& log) {
      audience.lose(log);
      for (const Sequence number : log.messages) link_.messages.lose(number);
      for (const Sequence number : log.large_cells) link_.large_cells.lose(number);
    });
    const std::uint32_t silence = stage_ == Stage::welcome ? link_.departures.silence() : audience.now();
    if (silence > settings_.timeout_ticks)
      fail(failure(ErrorCode::io, {"the client has not answered for ", settings_.timeout_ticks, " ticks"}));
    // It could otherwise answer now and then, and make the server keep every object that there ever was.
    if (audience.longest_departure() > settings_.timeout_ticks)
      fail(failure(ErrorCode::io, {"the client has not acknowledged the end of an object for ",
                                   settings_.timeout_ticks, " ticks"}));
  }

  void send(Packer::Buffers& buffers, const Packer::Send& send) {
    // One that is refused is still told why.
    if (status_ || (stage_ == Stage::refused && audience.now() <= settings_.timeout_ticks)) {
      release_calls();
      Packer(id_, link_, audience, buffers, settings_, send).run(loose_, stage_ == Stage::welcome);
    }
    loose_.clear();
  }

 private:
  enum class Stage : std::uint8_t { greeting, comparing, refused, welcome };

  struct Incoming {
    Sequence number = 0;  // 0 for one with nothing new but its acknowledgements
    std::vector<Segment> segments;
    std::vector<std::string> loose_calls;
    std::uint32_t calls = 0;
  };

  [[nodiscard]] std::uint32_t burst() const noexcept { return 4 * settings_.calls_per_tick; }

  [[nodiscard]] std::unexpected<Error> too_many(std::string_view what) const {
    return failure(ErrorCode::limit,
                   {"the client sends more than ", settings_.calls_per_tick, " ", what, " for each tick"});
  }

  NetId id_of(Handle handle) override { return world_.id_of(handle); }

  /// A client cannot name an object that it was never shown.
  Handle object_of(NetId id) override {
    return audience.stage_of(index_of(id)) != Audience::Stage::absent ? world_.object_of(id) : 0;
  }

  Result<Incoming> parse(std::string_view bytes) {
    BitReader in(bytes);
    Incoming packet;
    const bool is_numbered = in.take_flag();
    packet.number = is_numbered ? widened(in.take(16), link_.arrivals.newest()) : 0;
    if (!link_.departures.read(in, acks_))
      return malformed({"its acknowledgements are cut short, or of packets that were never sent"});
    if (!link_.arrivals.is_new(packet.number) && is_numbered) return Incoming{};
    for (std::uint64_t item = 0; (item = in.take(item_bits)) != 0;) {
      const bool is_loose = item == static_cast<unsigned>(Item::loose_call) << 1U;
      if (!is_numbered || (!is_loose && item != static_cast<unsigned>(Item::message) << 1U))
        return malformed({"a client can send only calls"});
      Segment segment = is_loose ? Segment{0, false, in.take_text()} : messages_.read(in);
      if (in.failed() || segment.has_more) return malformed({"a message is cut short, or out of its turn"});
      if (!is_loose && !messages_.is_new(segment)) continue;
      if (++packet.calls > burst()) return too_many("calls");
      if (auto checked = check(segment.bytes, is_loose); !checked) return failure(checked);
      is_loose ? packet.loose_calls.push_back(std::move(segment.bytes))
               : packet.segments.push_back(std::move(segment));
    }
    if (!in.ends_here()) return malformed({"it is cut short, or goes on after its end"});
    return packet;
  }

  Result<void> check(std::string_view message, bool is_loose) {
    BitReader in(message);
    const auto kind = static_cast<Message>(in.take(3));
    if (kind == Message::call && stage_ == Stage::welcome) {
      Decoder decoder(*this, false);
      Result<DecodedCall> call = decode_call(in, world_.schema(), false, decoder);
      if (!call) return failure(call);
      return call->remote->function->has(unreliable) == is_loose
                 ? Result<void>()
                 : malformed({"a call is not as reliable as its function"});
    }
    // Of a later protocol's greeting, only the version can be read.
    const bool is_hello = kind == Message::hello && stage_ == Stage::greeting &&
                          (in.take(16) != protocol_version || in.left() == 85);
    const bool is_line = kind == Message::schema_line &&
                         (stage_ == Stage::comparing || stage_ == Stage::refused) &&
                         in.take_text().size() <= longest_line;
    return !is_loose && (is_hello || is_line) && !in.failed()
               ? Result<void>()
               : malformed({"it has a message that is out of place"});
  }

  template <class Run>
  Result<void> act_on(std::string_view message, Run& run) {
    BitReader in(message);
    const auto kind = static_cast<Message>(in.take(3));
    if (kind == Message::hello) return stage_ == Stage::greeting ? greet(in) : Result<void>();
    if (kind == Message::schema_line) return compare(in.take_text());
    Decoder decoder(*this, false);
    Result<DecodedCall> call = decode_call(in, world_.schema(), false, decoder);
    if (!call) return failure(call);
    const Trail type(call->kind->type->name());
    const Trail trail = type.field(call->remote->function->name());
    const Handle object = world_.object_of(call->id);
    // It may have been made in good faith before the client heard of the change.
    if (object == 0 || !audience.owns(index_of(call->id)) ||
        &world_[index_of(call->id)].table->kind() != call->kind)
      return trail.blame(ErrorCode::not_editable, {"the client does not own the object"});
    if (decoder.met_unusual)
      return trail.blame(ErrorCode::out_of_range,
                         {"an argument is outside its bounds, not finite, or no value of its enum"});
    for (const Value& argument : call->arguments) {
      if (auto checked = check_edit({argument.type(), address_in(argument)}, nullptr, trail); !checked)
        return checked;
    }
    return run(*call, object);
  }

  void tell(Message kind, std::string_view text = {}) {
    BitWriter out;
    put_message(out, kind);
    if (kind == Message::welcome) out.put_count(settings_.calls_per_tick);
    if (kind == Message::refusal) out.put_text(text);
    link_.messages.push(out.bytes(), largest_piece(settings_.packet_bytes, settings_.bytes_per_tick));
  }

  Result<void> refuse(Pieces difference) {
    stage_ = Stage::refused;
    status_ = failure(ErrorCode::clash, {"the client is of another build: ", join(difference)});
    tell(Message::refusal, join(difference));
    return status_;
  }

  Result<void> greet(BitReader& in) {
    if (const std::uint64_t version = in.take(16); version != protocol_version)
      return refuse({"the server has protocol version ", protocol_version, ", and the client ", version});
    if (const std::uint64_t size = in.take(16); size != settings_.packet_bytes)
      return refuse({"the server's packet_bytes is ", settings_.packet_bytes, ", and the client's ", size});
    is_new = in.take(64) == world_.schema().digest();
    stage_ = is_new ? Stage::welcome : Stage::comparing;
    tell(is_new ? Message::welcome : Message::send_schema);
    return {};
  }

  /// The client's lines come in order, and then an empty one.
  Result<void> compare(const std::string& theirs) {
    const std::span<const std::string> lines = world_.schema().lines();
    const std::string ours = next_line_ < lines.size() ? line_to_send(lines[next_line_++]) : "";
    if (ours == theirs && !ours.empty()) return {};
    const auto subject = [](std::string_view line) {
      return line.substr(0, std::min({line.find(": "), line.find('('), line.find(" = "), line.find(" is ")}));
    };
    const auto quoted = [](std::string_view line) {
      std::string text;
      append_quoted(text, line);
      return text;
    };
    if (subject(ours) == subject(theirs))
      return refuse({"the server has ", quoted(ours), ", and the client ", quoted(theirs)});
    const bool is_ours = theirs.empty() || (!ours.empty() && ours < theirs);
    return refuse({"only the ", is_ours ? "server" : "client", " has ", quoted(is_ours ? ours : theirs)});
  }

  void confirm(const PacketLog& log) {
    audience.confirm(log);
    for (const Sequence number : log.messages)
      link_.messages.confirm(number, [&](std::uint32_t index) { audience.unpin(index); });
    for (const Sequence number : log.large_cells)
      link_.large_cells.confirm(number, [](std::uint32_t /*no tag*/) {});
  }

  /// A reliable call goes once its object is with the client, and those in its arguments are not on their
  /// way.
  void release_calls() {
    const auto is_arriving = [&](NetId id) {
      return audience.stage_of(index_of(id)) == Audience::Stage::arriving;
    };
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const OutgoingCall& call = *waiting_.front();
      if (audience.stage_of(call.index) != Audience::Stage::present ||
          std::ranges::any_of(call.mentioned, is_arriving))
        return;
      link_.messages.push(call.message, largest_piece(settings_.packet_bytes, settings_.bytes_per_tick),
                          call.index);
      waiting_bytes_ -= call.message.size() + sizeof(OutgoingCall);
    }
  }

  net::Settings settings_;
  net::Connection id_;
  World& world_;
  ServerLink link_;
  StreamIn messages_;
  Acks acks_;
  Stage stage_ = Stage::greeting;
  Result<void> status_;
  std::size_t next_line_ = 0;
  std::uint32_t calls_left_;
  std::uint32_t packets_left_;
  std::deque<std::shared_ptr<const OutgoingCall>> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<const std::string*> loose_;
};

}  // namespace tain::detail::repl
