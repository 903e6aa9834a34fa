// The bytes of the present protocol version. A change to them needs a new one.

#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <string>

#include "net/link.hpp"

namespace netgame::wire_test {

/// The golden packets are of this class, so it must stay as it is.
struct Beacon : tain::Object {
  TAIN_CLASS(Beacon, tain::bases<tain::Object>)
  TAIN_MEMBER(charge, replicated, bounded(0, 100)) int charge = 0;
  TAIN_MEMBER(height, replicated, quantized(-8, 8, 0.25)) float height = 0;
  TAIN_MEMBER(mood, replicated) Mood mood = Mood::calm;
  TAIN_MEMBER(pin, replicated, owner_only) std::uint64_t pin = 0;
  TAIN_MEMBER(name, replicated) std::string name;
  TAIN_MEMBER(next, replicated) Weak<Beacon> next;
  TAIN_MEMBER(marks, replicated) std::vector<int> marks;
  TAIN_MEMBER(stock, replicated) std::map<std::string, int> stock;
  TAIN_MEMBER(spot, replicated) std::optional<Spot> spot;
  TAIN_MEMBER(sign, replicated) std::variant<bool, double> sign;
  int heard = 0;

  TAIN_MEMBER(ask, server_rpc) void ask(int number) { heard += number; }
  TAIN_MEMBER(tell, owner_rpc) void tell(int number) { heard += number; }
  TAIN_MEMBER(flash, multicast_rpc, unreliable) void flash() { heard += 100; }
};

/// One client on a perfect link, with a line for each packet.
struct WireFormat : testing::Test {
  static tain::Registry beacons() {
    tain::Registry made;
    EXPECT_TRUE(succeeds(made.add<Beacon>()));
    return made;
  }

  void write_down(const char* sender, std::span<const std::byte> packet) {
    transcript += sender;
    for (const std::byte byte : packet) {
      transcript += "0123456789abcdef"[std::to_integer<unsigned>(byte) / 16];
      transcript += "0123456789abcdef"[std::to_integer<unsigned>(byte) % 16];
    }
    transcript += '\n';
  }

  void exchange(int ticks) {
    for (; ticks > 0; --ticks) {
      std::vector<Packet> packets;
      EXPECT_TRUE(
          succeeds(client.tick([&](auto bytes) { packets.emplace_back(bytes.begin(), bytes.end()); })));
      for (const Packet& packet : std::exchange(packets, {})) {
        write_down("client ", packet);
        EXPECT_TRUE(succeeds(server.receive(id, packet)));
      }
      EXPECT_TRUE(succeeds(server.tick([&](tain::net::Connection /*to*/, auto bytes) {
        packets.emplace_back(bytes.begin(), bytes.end());
      })));
      for (const Packet& packet : packets) {
        write_down("server ", packet);
        EXPECT_TRUE(succeeds(client.receive(packet)));
      }
    }
  }

  tain::Registry registry = beacons();
  tain::Heap heap;
  tain::Heap far_heap;
  tain::net::Server server = tain::net::Server::create(registry, {.packet_bytes = 256}).value();
  tain::net::Client client = tain::net::Client::create(far_heap, registry, {.packet_bytes = 256}).value();
  tain::net::Connection id = server.connect();
  std::string transcript;
};

TEST_F(WireFormat, EveryKindOfItemIsSentAsTheGoldenPackets) {
  const Ref<Beacon> beacon = heap.create<Beacon>();
  const Ref<Beacon> other = heap.create<Beacon>();
  beacon->charge = 61;
  beacon->height = -1.25F;
  beacon->mood = Mood::glad;
  beacon->pin = 0xfedcba9876543210;
  beacon->name = "north";
  beacon->next = other;
  beacon->marks = {1, -2, 3};
  beacon->stock = {{"oil", 4}};
  beacon->spot = Spot{0.5F, 2};
  beacon->sign = 0.1;
  ASSERT_TRUE(succeeds(server.add(beacon, {.owner = id})));
  ASSERT_TRUE(succeeds(server.add(other)));
  exchange(3);
  const Ref<Beacon> copy = tain::cast<Beacon>(client.objects().at(0));
  ASSERT_TRUE(client.owns(copy));

  beacon->charge = 7;
  exchange(2);
  beacon->marks[1] = 9;
  beacon->height = 99;
  ASSERT_TRUE(succeeds(client.call(copy, "ask", 5)));
  ASSERT_TRUE(succeeds(server.call(beacon, "tell", 6)));
  ASSERT_TRUE(succeeds(server.call(beacon, "flash")));
  exchange(2);
  beacon->name = std::string(300, 'w');
  heap.destroy(other);
  exchange(3);

  EXPECT_EQ(client.digest(), server.digest());
  EXPECT_EQ(beacon->heard, 5);
  EXPECT_EQ(copy->heard, 106);
  std::ifstream golden(TAIN_TEST_DIR "/net/version-2.txt");
  EXPECT_EQ(transcript, std::string(std::istreambuf_iterator<char>(golden), {}));
}

}  // namespace netgame::wire_test
