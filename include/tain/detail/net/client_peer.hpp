// One client as its server sees it: the handshake, the checks on all that it sends, and the calls that wait
// for it.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <tain/detail/net/scheduler.hpp>

namespace tain::detail::replication {

/// A call that the server has made, for any number of clients.
struct OutgoingCall {
  std::uint32_t index;
  const Function* function;
  /// Its object's, when the call was made.
  net::Connection owner;
  std::string message{};
  /// The objects in its arguments.
  std::vector<NetId> mentioned{};
};

class ClientPeer final : private ObjectIds {
 public:
  TAIN_DETAIL_COLD ClientPeer(net::Connection id, ServerObjects& objects,
                              const net::Settings& settings) noexcept
      : client(objects, id),
        settings_(settings),
        id_(id),
        objects_(objects),
        link_(settings.packet_bytes),
        calls_left_(burst()),
        packets_left_(burst()) {}
  TAIN_DETAIL_COLD ~ClientPeer() = default;

  ClientState client;
  /// Whether the next tick must look at every object for it.
  bool is_new = false;

  [[nodiscard]] const Result<void>& status() const noexcept { return link_.status; }
  [[nodiscard]] bool is_welcome() const noexcept { return stage_ == Stage::welcome && link_.status; }
  [[nodiscard]] bool is_settled() const noexcept {
    return is_welcome() && !is_new && !client.has_queue() && link_.sent.is_idle() && link_.messages.empty() &&
           link_.large_cells.empty() && waiting_.empty();
  }

  TAIN_DETAIL_COLD void fail(std::unexpected<Error> error) {
    if (link_.status) link_.status = std::move(error);
  }

  /// All of a packet is checked before any of it counts.
  Result<void> receive(std::span<const std::byte> bytes) {
    if (!link_.status && stage_ != Stage::refused) return link_.status;
    if (auto checked = link_.check_size(bytes.size()); !checked) return checked;
    if (packets_left_ == 0) return too_many("packets");
    --packets_left_;
    IncomingPacket packet;
    if (auto parsed = parse(BitReader(bytes), packet); !parsed) return parsed;
    const std::size_t calls = packet.messages.size() + packet.loose_calls.size();
    if (calls > calls_left_) return too_many("calls");
    calls_left_ -= static_cast<std::uint32_t>(calls);
    link_.sent.apply([&](const PacketLog& log) {
      client.confirm(log);
      link_.messages.confirm(log.messages, [&](std::uint32_t index) { client.unpin(index); });
      link_.large_cells.confirm(log.large_cells);
    });
    if (packet.number == 0) return link_.status;
    link_.received.add(packet.number);
    return link_.deliver(packet, [&](std::string_view message) { return act_on(message); });
  }

  void queue(const std::shared_ptr<const OutgoingCall>& call) {
    if (call->function->has(unreliable)) {
      if (client.stage_of(call->index) == ClientState::Stage::present) loose_.push_back(&call->message);
      return;
    }
    client.pin(call->index);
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
    client.start_tick();
    link_.sent.tick([&](const PacketLog& log) {
      client.lose(log);
      link_.messages.lose(log.messages);
      link_.large_cells.lose(log.large_cells);
    });
    const std::uint32_t silence = stage_ == Stage::welcome ? link_.sent.silence() : client.now();
    if (silence > settings_.timeout_ticks)
      fail(failure(ErrorCode::io, {"the client has not answered for ", settings_.timeout_ticks, " ticks"}));
    // It could otherwise answer now and then, and make the server keep every object that there ever was.
    if (client.longest_departure() > settings_.timeout_ticks)
      fail(failure(ErrorCode::io, {"the client has not acknowledged the end of an object for ",
                                   settings_.timeout_ticks, " ticks"}));
  }

  void send(Scheduler::Buffers& buffers, const Scheduler::Send& send) {
    // One that is refused is still told why.
    if (link_.status || (stage_ == Stage::refused && client.now() <= settings_.timeout_ticks)) {
      release_calls();
      Scheduler(id_, link_, client, buffers, settings_, send).run(loose_, stage_ == Stage::welcome);
    }
    loose_.clear();
  }

 private:
  enum class Stage : std::uint8_t { greeting, comparing, refused, welcome };

  [[nodiscard]] std::uint32_t burst() const noexcept { return 4 * settings_.calls_per_tick; }

  [[nodiscard]] std::unexpected<Error> too_many(std::string_view what) const {
    return failure(ErrorCode::limit,
                   {"the client sends more than ", settings_.calls_per_tick, " ", what, " for each tick"});
  }

  NetId id_of(Handle handle) override { return objects_.id_of(handle); }

  /// A client cannot name an object that it was never shown.
  Handle object_of(NetId id) override {
    return client.stage_of(index_of(id)) != ClientState::Stage::absent ? objects_.object_of(id) : 0;
  }

  Result<void> parse(BitReader in, IncomingPacket& packet) {
    Result<std::optional<Sequence>> numbered = link_.read_header(in);
    if (!numbered) return failure(numbered);
    const bool is_numbered = numbered->has_value();
    if (is_numbered && !link_.received.is_new(**numbered)) return {};
    packet.number = numbered->value_or(0);
    for (std::uint64_t item = 0; (item = in.take(item_bits)) != 0;) {
      const bool is_loose = item == static_cast<unsigned>(Item::loose_call) << 1U;
      if (!is_numbered || (!is_loose && item != static_cast<unsigned>(Item::message) << 1U))
        return malformed({"a client can send only calls"});
      const Segment* const segment = is_loose ? nullptr : &link_.incoming.read(in, packet.messages);
      const std::string& message = is_loose ? packet.read_loose_call(in) : segment->bytes;
      if (in.failed() || (!is_loose && segment->has_more))
        return malformed({"a message is cut short, or out of its turn"});
      if (!is_loose && !link_.incoming.is_new(*segment)) {
        packet.messages.pop_back();
        continue;
      }
      if (packet.messages.size() + packet.loose_calls.size() > burst()) return too_many("calls");
      if (auto checked = check(message, is_loose); !checked) return checked;
    }
    if (!in.ends_here()) return malformed({"it is cut short, or goes on after its end"});
    return {};
  }

  Result<void> check(std::string_view message, bool is_loose) {
    BitReader in(message);
    const auto kind = static_cast<Message>(in.take(3));
    if (kind == Message::call && stage_ == Stage::welcome) {
      Result<DecodedCall> call = decode_call(in, objects_.schema(), false, *this);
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

  Result<void> act_on(std::string_view message) {
    BitReader in(message);
    const auto kind = static_cast<Message>(in.take(3));
    if (kind == Message::hello) return stage_ == Stage::greeting ? greet(in) : Result<void>();
    if (kind == Message::schema_line) return compare(in.take_text());
    Result<DecodedCall> call = decode_call(in, objects_.schema(), false, *this);
    if (!call) return failure(call);
    const Trail type(call->kind->type->name());
    const Trail trail = type.field(call->remote->function->name());
    const Handle object = objects_.object_of(call->id);
    // It may have been made in good faith before the client heard of the change.
    if (object == 0 || !client.owns(index_of(call->id)) || &objects_[index_of(call->id)].kind() != call->kind)
      return trail.blame(ErrorCode::not_editable, {"the client does not own the object"});
    if (call->is_unusual)
      return trail.blame(ErrorCode::out_of_range,
                         {"an argument is outside its bounds, not finite, or no value of its enum"});
    for (const Value& argument : call->arguments) {
      if (auto checked = check_edit({argument.type(), address_in(argument)}, nullptr, trail); !checked)
        return checked;
    }
    return call->run(*resolve(object));
  }

  TAIN_DETAIL_COLD void tell(Message kind, std::string_view text = {}) {
    BitWriter out;
    put_message(out, kind);
    if (kind == Message::welcome) out.put_count(settings_.calls_per_tick);
    if (kind == Message::refusal) out.put_text(text);
    link_.messages.push(out.bytes(), largest_piece(settings_.packet_bytes, settings_.bytes_per_tick));
  }

  TAIN_DETAIL_COLD Result<void> refuse(Pieces difference) {
    stage_ = Stage::refused;
    link_.status = failure(ErrorCode::clash, {"the client is of another build: ", join(difference)});
    tell(Message::refusal, join(difference));
    return link_.status;
  }

  TAIN_DETAIL_COLD Result<void> greet(BitReader& in) {
    if (const std::uint64_t version = in.take(16); version != protocol_version)
      return refuse({"the server has protocol version ", protocol_version, ", and the client ", version});
    if (const std::uint64_t size = in.take(16); size != settings_.packet_bytes)
      return refuse({"the server's packet_bytes is ", settings_.packet_bytes, ", and the client's ", size});
    is_new = in.take(64) == objects_.schema().digest();
    stage_ = is_new ? Stage::welcome : Stage::comparing;
    tell(is_new ? Message::welcome : Message::send_schema);
    return {};
  }

  /// The client's lines come in order, and then an empty one.
  TAIN_DETAIL_COLD Result<void> compare(const std::string& theirs) {
    const std::string ours = next_line_ != objects_.schema().lines().end() ? line_to_send(*next_line_++) : "";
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

  /// A reliable call goes once its object is with the client, and those in its arguments are not on their
  /// way.
  void release_calls() {
    const auto is_arriving = [&](NetId id) {
      return client.stage_of(index_of(id)) == ClientState::Stage::arriving;
    };
    for (; !waiting_.empty(); waiting_.pop_front()) {
      const OutgoingCall& call = *waiting_.front();
      if (client.stage_of(call.index) != ClientState::Stage::present ||
          std::ranges::any_of(call.mentioned, is_arriving))
        return;
      link_.messages.push(call.message, largest_piece(settings_.packet_bytes, settings_.bytes_per_tick),
                          call.index);
      waiting_bytes_ -= call.message.size() + sizeof(OutgoingCall);
    }
  }

  net::Settings settings_;
  net::Connection id_;
  ServerObjects& objects_;
  ServerLink link_;
  Stage stage_ = Stage::greeting;
  std::set<std::string>::const_iterator next_line_ = objects_.schema().lines().begin();
  std::uint32_t calls_left_;
  std::uint32_t packets_left_;
  std::deque<std::shared_ptr<const OutgoingCall>> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::vector<const std::string*> loose_;
};

}  // namespace tain::detail::replication
