// A client: the handshake, reading the server's packets, and sending calls.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>

#include <tain/detail/net/client_links.hpp>
#include <tain/detail/net/link.hpp>
#include <tain/detail/net/link_finder.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail::replication {

class ClientImpl {
 public:
  TAIN_DETAIL_COLD ClientImpl(Heap& heap, std::unique_ptr<Schema> schema, const net::Settings& settings)
      : objects_(heap),
        schema_(std::move(schema)),
        link_(settings.packet_bytes),
        context_(settings.context),
        timeout_ticks_(settings.timeout_ticks),
        calls_per_tick_(settings.calls_per_tick) {
    BitWriter out;
    put_message(out, Message::hello);
    out.put(protocol_version, 16);
    out.put(settings.packet_bytes, 16);
    out.put(schema_->digest(), 64);
    link_.messages.push(out.bytes(), settings.packet_bytes);
  }

 private:
  friend net::Client;

  static constexpr std::size_t most_waiting = 4096;

  struct Incoming : IncomingPacket {
    std::vector<Update> updates;
    std::vector<Segment> large_cells;
  };

  /// With up to `allowed` calls, or with none only acknowledgements. Gives how many it had.
  std::uint32_t send_packet(std::uint32_t allowed,
                            const std::function<void(std::span<const std::byte>)>& send) {
    if (allowed != 0 && ((link_.messages.peek() == nullptr && loose_.empty()) || !link_.sent.may_send()))
      return 0;
    // A run takes at most 20 bits.
    link_.write_header(out_, allowed != 0, allowed != 0 ? 17 : link_.packet_bytes / 3 - 4);
    unacknowledged_ = 0;
    const auto fits = [&](std::size_t bits) {
      return out_.bits() + bits + std::size_t{2} * item_bits <= 8 * link_.packet_bytes;
    };
    PacketLog log = link_.sent.take_log();
    std::uint32_t count = 0;
    for (const Segment* next = nullptr;
         count < allowed && (next = link_.messages.peek()) != nullptr && fits(next->bits()); ++count) {
      put_item(out_, Item::message);
      log.messages.push_back(link_.messages.write(out_));
    }
    for (; count < allowed && !loose_.empty() && fits(BitWriter::text_bits(loose_.front().size()));
         ++count, loose_.pop_front()) {
      put_item(out_, Item::loose_call);
      out_.put_text(loose_.front());
    }
    put_item(out_, Item::end);
    if (allowed != 0) link_.sent.add(std::move(log));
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
        part.read_cell(0, in);
      } else {
        part.size = static_cast<std::uint32_t>(in.take_count(1));
        for (std::uint64_t next = 0; in.take_flag();) {
          next = after_step(next, in.take_count());
          if (next - 1 >= part.size || part.size > most_elements) in.fail();
          part.read_cell(static_cast<std::uint32_t>(next - 1), in);
        }
      }
    });
  }

  /// It gives the packet its number only if there is more to take than its acknowledgements.
  Result<void> parse(BitReader in, Incoming& packet) {
    Result<std::optional<Sequence>> numbered = link_.read_header(in);
    if (!numbered) return failure(numbered);
    const bool is_numbered = numbered->has_value();
    if (is_numbered && !link_.received.is_new(**numbered)) return {};
    std::uint64_t index = 0;
    for (;;) {
      const bool is_plain = in.take_flag();
      const auto item = is_plain ? Item::end : static_cast<Item>(in.take(item_bits - 1));
      if (!is_plain && item == Item::end) break;
      if (!is_numbered || item > Item::loose_call) return malformed({"it has an item of an unknown kind"});
      if (item == Item::message) link_.incoming.read(in, packet.messages);
      if (item == Item::large_cell) large_cells_.read(in, packet.large_cells);
      if (item == Item::loose_call) packet.read_loose_call(in);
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
        const ClientObjects::Copy* const copy = objects_.find(update.index, **numbered);
        // Without its object's class the rest cannot be read. It counts as lost, and what still matters is
        // sent again.
        if (copy == nullptr) return {};
        update.kind = copy->kind;
      }
      if (update.kind != nullptr) parse_parts(in, update);
    }
    if (!in.ends_here()) return malformed({"it is cut short, or goes on after its end"});
    packet.number = numbered->value_or(0);
    return {};
  }

  TAIN_DETAIL_COLD Result<void> fail(std::unexpected<Error> error) { return link_.status = std::move(error); }

  Result<void> act_on(Incoming& packet) {
    ++unacknowledged_;
    for (Update& update : packet.updates) objects_.take(update, packet.number);
    large_cells_.add(packet.large_cells);
    bool is_sound = true;
    for (std::string message; large_cells_.take(message);) is_sound = take_large_cell(message) && is_sound;
    is_sound = objects_.write() && is_sound;
    if (!objects_.problem) return fail(failure(objects_.problem));
    if (!is_sound) return fail(malformed({"it has a value that does not fit its property"}));
    Result<void> outcome = link_.deliver(packet, [&](std::string_view message) { return act_on(message); });
    if (std::max(link_.incoming.partial_bytes(), large_cells_.partial_bytes()) >
        largest_value + packet_overhead)
      return fail(malformed({"it has a value of more than ", largest_value, " bytes"}));
    return outcome;
  }

  TAIN_DETAIL_COLD bool take_large_cell(std::string_view message) {
    BitReader in(message);
    const Sequence number = in.take(48);
    Update update;
    update.item = Item::large_cell;
    update.index = static_cast<std::uint32_t>(in.take_count());
    Update::Part& part = update.parts.emplace_back();
    part.field = static_cast<std::uint32_t>(in.take_count());
    part.size = static_cast<std::uint32_t>(in.take_count());
    const auto cell = static_cast<std::uint32_t>(in.take_count());
    part.read_cell(cell, in);
    if (!in.ends_here() || cell >= part.size || part.size > most_elements) return false;
    const ClientObjects::Copy* const copy = objects_.find(update.index, number);
    if (copy == nullptr) return true;
    update.kind = copy->kind;
    if (part.field >= copy->fields.size() || !update.kind->fields[part.field].has_cells()) return false;
    objects_.take(update, number);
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
        Result<DecodedCall> call = decode_call(in, *schema_, true, objects_);
        if (!call) return fail(failure(call));
        const Handle object = objects_.object_of(call->id);
        return object != 0 ? call->run(*resolve(object)) : Result<void>();
      }
      default:
        break;
    }
    return fail(malformed({"it has a message that is out of place"}));
  }

  TAIN_DETAIL_COLD void send_line(std::string_view line) {
    BitWriter out;
    put_message(out, Message::schema_line);
    out.put_text(line);
    link_.messages.push(out.bytes(), link_.packet_bytes);
  }

  ClientObjects objects_;
  std::unique_ptr<Schema> schema_;
  Link link_;
  StreamIn large_cells_;
  std::deque<std::string> loose_;
  BitWriter out_;
  Contexts context_;
  std::uint32_t timeout_ticks_;
  std::uint32_t calls_per_tick_;
  std::uint32_t unacknowledged_ = 0;
  bool is_welcome_ = false;
  bool has_sent_schema_ = false;
  bool is_busy_ = false;
};

}  // namespace tain::detail::replication

namespace tain::net {

TAIN_DETAIL_ONCE Result<Client> Client::create(Heap& heap, const Registry& registry,
                                               const Settings& settings) {
  const detail::ContextScope scope(settings.context);
  auto schema = detail::replication::checked_schema(registry, settings);
  if (!schema) return detail::failure(schema);
  if (!(*schema)->can_read()) return std::unexpected((*schema)->can_read().error());
  return Client(std::make_unique<Impl>(heap, std::move(*schema), settings));
}

TAIN_DETAIL_ONCE Client::Client(std::unique_ptr<Impl> impl) noexcept : impl_(std::move(impl)) {}
TAIN_DETAIL_ONCE Client::Client(Client&&) noexcept = default;
TAIN_DETAIL_ONCE Client& Client::operator=(Client&&) noexcept = default;
TAIN_DETAIL_ONCE Client::~Client() = default;

TAIN_DETAIL_ONCE Result<void> Client::receive(std::span<const std::byte> packet) {
  const detail::ContextScope scope(impl_->context_);
  Impl& client = *impl_;
  detail::replication::Link& link = client.link_;
  if (client.is_busy_) detail::stop({"Client::receive was called from a remote call or a hook"});
  if (!link.status) return link.status;
  if (auto checked = link.check_size(packet.size()); !checked) return checked;
  Impl::Incoming incoming;
  if (auto parsed = client.parse(detail::replication::BitReader(packet), incoming); !parsed) return parsed;
  link.sent.apply([&](const auto& log) { link.messages.confirm(log.messages); });
  if (incoming.number == 0) return {};
  link.received.add(incoming.number);
  struct Busy {
    bool& flag;
    ~Busy() { flag = false; }
  } const busy{client.is_busy_ = true};
  return client.act_on(incoming);
}

TAIN_DETAIL_ONCE Result<void> Client::tick(const std::function<void(std::span<const std::byte>)>& send) {
  Impl& client = *impl_;
  detail::replication::Link& link = client.link_;
  link.sent.tick([&](const auto& log) { link.messages.lose(log.messages); });
  if (const std::uint32_t most = client.timeout_ticks_; link.sent.silence() > most && link.status)
    link.status = detail::failure(ErrorCode::io, {"the server has not answered for ", most, " ticks"});
  // Its last acknowledgement tells a server that has refused it to stop.
  if (!link.status) client.loose_.clear();
  std::uint32_t allowed = link.status ? client.calls_per_tick_ : 0;
  // Many acknowledgements would leave no room for a call.
  if (link.received.owes_ack() && client.unacknowledged_ > 8) client.send_packet(0, send);
  for (std::uint32_t sent = 1; sent != 0 && allowed != 0; allowed -= sent)
    sent = client.send_packet(allowed, send);
  if (link.received.owes_ack()) client.send_packet(0, send);
  client.loose_.clear();
  return link.status;
}

TAIN_DETAIL_ONCE Result<void> Client::status() const { return impl_->link_.status; }

TAIN_DETAIL_ONCE bool Client::is_connected() const noexcept {
  return impl_->is_welcome_ && impl_->link_.status;
}

TAIN_DETAIL_ONCE bool Client::is_settled() const noexcept {
  return is_connected() && impl_->link_.messages.empty() && impl_->loose_.empty();
}

TAIN_DETAIL_ONCE void Client::on_spawn(std::function<void(Ref<Object>)> hook) {
  impl_->objects_.on_spawn = std::move(hook);
}

TAIN_DETAIL_ONCE void Client::on_despawn(std::function<void(Ref<Object>)> hook) {
  impl_->objects_.on_despawn = std::move(hook);
}

TAIN_DETAIL_ONCE std::vector<Ref<Object>> Client::objects() const {
  std::vector<Ref<Object>> found;
  for (const auto& [index, copy] : impl_->objects_.copies()) {
    if (copy.object) found.push_back(copy.object.ref());
  }
  return found;
}

TAIN_DETAIL_ONCE bool Client::owns(Weak<const Object> object) const {
  const auto* const copy = impl_->objects_.copy_for(raw(object));
  return copy != nullptr && copy->is_owned;
}

TAIN_DETAIL_ONCE Result<void> Client::call_with(Weak<const Object> object, std::string_view name,
                                                std::initializer_list<detail::Argument> arguments) {
  const detail::ContextScope scope(impl_->context_);
  using namespace detail::replication;
  Link& link = impl_->link_;
  if (!link.status) return link.status;
  const ClientObjects::Copy* const copy = impl_->objects_.copy_for(raw(object));
  if (copy == nullptr)
    return detail::failure(ErrorCode::not_found, {"the object did not come from the server"});
  Result<const RemoteFunction*> remote = find_remote(*copy->kind, name, false);
  if (!remote) return detail::failure(remote);
  const detail::Trail type(copy->kind->type->name());
  const detail::Trail trail = type.field(name);
  if (!copy->is_owned) return trail.blame(ErrorCode::not_editable, {"this client does not own the object"});
  Result<std::string> message = encode_call(copy->handle, *copy->kind, **remote, arguments, impl_->objects_);
  if (!message) return detail::failure(message);
  if (const std::size_t most = link.packet_bytes - packet_overhead; message->size() > most)
    return trail.blame(ErrorCode::limit,
                       {"a client's call has at most ", most, " bytes, and this has ", message->size()});
  if (link.messages.size() + impl_->loose_.size() >= Impl::most_waiting)
    return trail.blame(ErrorCode::limit, {Impl::most_waiting, " calls are waiting for the server already"});
  (*remote)->function->has(unreliable) ? impl_->loose_.push_back(std::move(*message))
                                       : link.messages.push(*message, link.packet_bytes);
  return {};
}

TAIN_DETAIL_ONCE std::uint64_t Client::digest() const {
  const detail::ContextScope scope(impl_->context_);
  detail::replication::LinkFinder finder(impl_->objects_);
  return digest_of(impl_->objects_, finder);
}

}  // namespace tain::net
