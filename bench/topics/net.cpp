// A server's tick with 10,000 objects, of which 5% move, on a perfect link and on one with delay and loss.

#include <cstddef>
#include <deque>
#include <random>
#include <string>
#include <tain/net.hpp>
#include <vector>

#include <tain/detail/net/acks.hpp>

#include "harness/timing.hpp"
#include "topics/net/by_hand.hpp"

namespace bench {
namespace {

using Bytes = std::vector<std::byte>;

struct Shape {
  std::string id;
  std::string title;
  /// The same objects move on every tick. Otherwise each tick moves the next twentieth of a shuffled list.
  bool is_steady = false;
  unsigned loss_percent = 0;
  std::size_t round_trip = 0;
};

struct Field {
  explicit Field(const Shape& shape) : is_steady(shape.is_steady) {
    const std::vector<Character> scene = make_scene();
    for (const Character& character : scene) {
      const tain::Ref<Mover> mover = movers.emplace_back(heap.create<Mover>());
      mover->name = character.name;
      mover->health = static_cast<int>(fold(character.health) % 101);
      mover->faction = character.faction;
    }
  }

  void move() {
    if (is_steady) next = 0;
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
  bool is_steady;
};

/// One real client takes the packets until its state has been checked. All connections are sent the same, so
/// its answers serve for each. After that, packets are acknowledged without being read: a client runs on
/// another machine, and does not empty the server's cache.
class Served {
 public:
  Served(const Shape& shape, std::size_t connections) : shape_(shape), field_(shape) {
    for (const tain::Ref<Mover> mover : field_.movers) server_.add(mover).value();
    for (std::size_t i = 0; i < connections; ++i) ids_.push_back(server_.connect());
    is_right_ = settle() && is_right_;
  }

  /// What is not the server's work.
  void prepare() {
    answer();
    field_.move();
  }

  /// Takes every client's acknowledgements, and sends. Gives the bytes that the first gets.
  std::size_t tick() {
    for (const tain::net::Connection id : ids_) {
      for (const Bytes& packet : answers_.front()) is_right_ = server_.receive(id, packet) && is_right_;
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

  void answer() {
    answers_.pop_front();
    std::vector<Bytes>& answers = answers_.emplace_back();
    for (std::size_t start = 0; const std::size_t end : ends_) {
      const std::span<const std::byte> packet = std::span(bytes_).subspan(start, end - start);
      if (start = end; random_() % 100 < shape_.loss_percent) continue;
      const auto head = tain::detail::load_as<std::uint32_t>(packet.data());
      if ((head & 1U) != 0)
        received_.add(tain::detail::replication::widened(head >> 1U & UINT16_MAX, received_.newest()));
      if (!is_checked_) is_right_ = client_.receive(packet) && is_right_;
    }
    bytes_.clear();
    ends_.clear();
    const auto keep = [&](std::span<const std::byte> packet) {
      answers.emplace_back(packet.begin(), packet.end());
    };
    tain::detail::replication::BitWriter out;
    out.put(0, 1);
    received_.write(out, 17);
    out.put(0, 4);
    is_checked_ ? keep(std::as_bytes(std::span(out.bytes()))) : client_.tick(keep).value();
  }

  /// Whether nothing has been refused, and soon nothing is owed.
  bool settle() {
    for (int i = 0; i < 300 && (i == 0 || !server_.is_settled(ids_.back())); ++i) {
      answer();
      tick();
    }
    return is_right_ && server_.is_settled(ids_.back());
  }

  bool is_right() {
    for (int i = 0; i < 30; ++i) prepare(), tick();
    const bool is_equal =
        settle() && client_.digest() == server_.digest() && client_.objects().size() == scene_size;
    is_checked_ = true;
    return is_equal;
  }

 private:
  static tain::Registry registry() {
    tain::Registry made;
    made.add<Mover>().value();
    return made;
  }

  Shape shape_;
  Field field_;
  tain::Heap copies_;
  tain::net::Server server_ = tain::net::Server::create(registry()).value();
  tain::net::Client client_ = tain::net::Client::create(copies_, registry()).value();
  std::vector<tain::net::Connection> ids_;
  Bytes bytes_;
  std::vector<std::size_t> ends_;
  std::deque<std::vector<Bytes>> answers_{shape_.round_trip + 1};
  tain::detail::replication::ReceivedPackets received_;
  std::minstd_rand random_{1};  // NOLINT(*-random-generator-seed,cert-*): the same losses in each run
  std::size_t sent_ = 0;
  bool is_right_ = true;
  bool is_checked_ = false;
};

struct ByHand {
  explicit ByHand(const Shape& shape) : field(shape) {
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

/// The loop by hand is told of no loss, and sends nothing again.
void race_with_hand(Suite& suite, const Shape& shape) {
  const std::string tick = "tick" + shape.id;
  const std::string bytes = "bytes" + shape.id;
  if (!suite.wants(tick) && !suite.wants(bytes)) return;
  Served one(shape, 1);
  ByHand hand(shape);
  const auto hand_is_right = [&] {
    hand.unpacker.take(hand.packer.bytes());
    return Checksum{hand.unpacker.matches(hand.field.movers)};
  };
  race(suite, {.id = tick,
               .title = "a server's tick with one connection" + shape.title,
               .expected = 2,
               .contenders = {{"by hand", [&] { return Checksum{hand.packer.tick() != 0}; }, hand_is_right,
                               [&] { hand.prepare(); }},
                              serving("Tain", one)},
               .targets = {at_most("Tain", 1.5, {"by hand"})}});
  if (!one.settle()) suite.fail(tick + ": a packet was not acknowledged");

  if (!suite.wants(bytes)) return;
  constexpr std::size_t ticks = 1000;
  double packed = 0;
  double sent = 0;
  for (std::size_t i = 0; i < ticks; ++i) {
    hand.prepare();
    one.prepare();
    packed += static_cast<double>(hand.packer.tick()) / ticks;
    sent += static_cast<double>(one.tick()) / ticks;
  }
  suite.report({.id = bytes,
                .title = "what a client is sent in a tick" + shape.title,
                .unit = "bytes",
                .figures = {{"by hand", packed}, {"Tain", sent}},
                .targets = {at_most("Tain", 1.15, {"by hand"})}});
}

}  // namespace

void run_topic(Suite& suite) {
  const Shape perfect;
  race_with_hand(suite, perfect);
  race_with_hand(suite, {"-loss", ", at 5% loss and a round trip of 6 ticks", false, 5, 6});
  race_with_hand(suite, {"-steady-loss", ", on that link, where the same objects keep moving", true, 5, 6});

  if (suite.wants("connections")) {
    Served single(perfect, 1);
    Served many(perfect, 64);
    race(suite, {.id = "connections",
                 .title = "a server's tick",
                 .expected = 2,
                 .contenders = {serving("one connection", single), serving("64 connections", many)},
                 .targets = {at_most("64 connections", 16, {"one connection"})}});
    if (!single.settle() || !many.settle()) suite.fail("connections: a packet was not acknowledged");
  }

  if (!suite.wants("bytes-idle")) return;
  Served one(perfect, 1);
  std::size_t idle = 0;
  for (std::size_t i = 0; i < 100; ++i) {
    one.answer();
    idle += one.tick();
  }
  suite.report({.id = "bytes-idle",
                .title = "what it is sent in the first 100 ticks of an idle world",
                .unit = "bytes",
                .figures = {{"Tain", static_cast<double>(idle)}},
                .targets = {{"Tain", 0}}});
}

}  // namespace bench
