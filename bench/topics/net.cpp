// A server's tick with 10,000 objects, of which 5% move.

#include <cstddef>
#include <tain/net.hpp>
#include <vector>

#include <tain/detail/net/bits.hpp>

#include "harness/timing.hpp"
#include "topics/net/by_hand.hpp"

namespace bench {
namespace {

using Bytes = std::vector<std::byte>;

/// Each tick moves the next twentieth of a shuffled list, the same for every contender.
struct Field {
  Field() {
    const std::vector<Character> scene = make_scene();
    for (const Character& character : scene) {
      const tain::Ref<Mover> mover = movers.emplace_back(heap.create<Mover>());
      mover->name = character.name;
      mover->health = static_cast<int>(fold(character.health) % 101);
      mover->faction = character.faction;
    }
  }

  void move() {
    for (std::size_t i = 0; i < movers.size() / 20; ++i) {
      Mover& mover = *movers[next = (next + 6007) % movers.size()];
      const float step = mover.position.x < 400 ? 0.25F : -800;
      mover.position = {mover.position.x + step, mover.position.y, mover.position.z - step};
      mover.heading = mover.heading < 6 ? mover.heading + 0.05F : 0;
    }
  }

  tain::Heap heap;
  std::vector<tain::Ref<Mover>> movers;
  std::size_t next = 0;
};

/// One real client takes the packets until its state has been checked. All connections are sent the same, so
/// its answers serve for each. After that, packets are acknowledged without being read: a client runs on
/// another machine, and does not empty the server's cache.
class Served {
 public:
  explicit Served(std::size_t connections) {
    for (const tain::Ref<Mover> mover : field_.movers) server_.add(mover).value();
    for (std::size_t i = 0; i < connections; ++i) ids_.push_back(server_.connect());
    for (int i = 0; i < 30; ++i) {
      answer();
      tick();
    }
  }

  /// What is not the server's work.
  void prepare() {
    answer();
    field_.move();
  }

  /// Takes every client's acknowledgements, and sends. Gives the bytes that the first gets.
  std::size_t tick() {
    for (const tain::net::Connection id : ids_) {
      for (const Bytes& packet : answers_) is_right_ = server_.receive(id, packet) && is_right_;
    }
    const auto send = [&](tain::net::Connection id, std::span<const std::byte> packet) {
      sent_ += packet.size();
      if (id != ids_[0]) return;
      bytes_.insert(bytes_.end(), packet.begin(), packet.end());
      ends_.push_back(bytes_.size());
    };
    sent_ = 0;
    is_right_ = server_.tick(send) && sent_ == bytes_.size() * ids_.size() && is_right_;
    return bytes_.size();
  }

  void answer() { is_checked_ ? acknowledge() : answer_as_client(); }

  void acknowledge() {
    answers_.clear();
    if (ends_.empty()) return;
    const std::byte* const last = &bytes_[ends_.size() > 1 ? ends_[ends_.size() - 2] : 0];
    tain::detail::replication::BitWriter out;
    out.put(2, 2);
    out.put(tain::detail::load_as<std::uint32_t>(last) >> 1U & UINT16_MAX, 16);
    out.put_count(ends_.size() - 1, 1);
    out.put(0, 5);
    const std::span<const std::byte> packet = std::as_bytes(std::span(out.bytes()));
    answers_.emplace_back(packet.begin(), packet.end());
    bytes_.clear();
    ends_.clear();
  }

  /// Nothing has been refused, and nothing is owed.
  bool is_settled() {
    answer();
    tick();
    return is_right_ && server_.is_settled(ids_.back());
  }

  void answer_as_client() {
    for (std::size_t start = 0; const std::size_t end : ends_) {
      is_right_ = client_.receive(std::span(bytes_).subspan(start, end - start)) && is_right_;
      start = end;
    }
    bytes_.clear();
    ends_.clear();
    answers_.clear();
    client_
        .tick([&](std::span<const std::byte> packet) { answers_.emplace_back(packet.begin(), packet.end()); })
        .value();
  }

  bool is_right() {
    answer();
    const bool is_equal = client_.digest() == server_.digest() && client_.objects().size() == scene_size;
    tick();
    is_checked_ = true;
    return is_equal && is_right_;
  }

 private:
  static tain::Registry registry() {
    tain::Registry made;
    made.add<Mover>().value();
    return made;
  }

  Field field_;
  tain::Heap copies_;
  tain::net::Server server_ = tain::net::Server::create(registry()).value();
  tain::net::Client client_ = tain::net::Client::create(copies_, registry()).value();
  std::vector<tain::net::Connection> ids_;
  Bytes bytes_;
  std::vector<std::size_t> ends_;
  std::vector<Bytes> answers_;
  std::size_t sent_ = 0;
  bool is_right_ = true;
  bool is_checked_ = false;
};

struct ByHand {
  ByHand() {
    for (const tain::Ref<Mover> mover : field.movers) packer.add(mover.get());
    packer.tick();
    unpacker.take(packer.bytes());
  }

  void prepare() { field.move(); }

  Field field;
  HandPacker packer;
  HandUnpacker unpacker;
};

Contender serving(const char* name, Served& served) {
  return {name, [&] { return Checksum{served.tick() != 0}; }, [&] { return Checksum{served.is_right()}; },
          [&] { served.prepare(); }};
}

}  // namespace

void run_topic(Suite& suite) {
  Served one(1);
  ByHand hand;
  const auto hand_is_right = [&] {
    hand.unpacker.take(hand.packer.bytes());
    return Checksum{hand.unpacker.matches(hand.field.movers)};
  };
  race(suite, {.id = "tick",
               .title = "a server's tick with one connection",
               .expected = 2,
               .contenders = {{"by hand", [&] { return Checksum{hand.packer.tick() != 0}; }, hand_is_right,
                               [&] { hand.prepare(); }},
                              serving("Tain", one)},
               .targets = {at_most("Tain", 1.5, {"by hand"})}});

  if (!one.is_settled()) suite.fail("tick: a packet was not acknowledged");

  if (suite.wants("connections")) {
    Served single(1);
    Served many(64);
    race(suite, {.id = "connections",
                 .title = "a server's tick",
                 .expected = 2,
                 .contenders = {serving("one connection", single), serving("64 connections", many)},
                 .targets = {at_most("64 connections", 16, {"one connection"})}});
    if (!single.is_settled() || !many.is_settled()) suite.fail("connections: a packet was not acknowledged");
  }

  if (!suite.wants("bytes")) return;
  constexpr std::size_t ticks = 100;
  double packed = 0;
  double sent = 0;
  for (std::size_t i = 0; i < ticks; ++i) {
    hand.prepare();
    one.prepare();
    packed += static_cast<double>(hand.packer.tick()) / ticks;
    sent += static_cast<double>(one.tick()) / ticks;
  }
  suite.report({.id = "bytes",
                .title = "what a client is sent in a tick",
                .unit = "bytes",
                .figures = {{"by hand", packed}, {"Tain", sent}},
                .targets = {at_most("Tain", 1.15, {"by hand"})}});
  std::size_t idle = 0;
  for (std::size_t i = 0; i < ticks; ++i) {
    one.answer();
    idle += one.tick();
  }
  suite.report({.id = "bytes-idle",
                .title = "what it is sent in 100 ticks of an idle world",
                .unit = "bytes",
                .figures = {{"Tain", static_cast<double>(idle)}},
                .targets = {{"Tain", 0}}});
}

}  // namespace bench
