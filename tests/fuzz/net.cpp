// Fuzzes the packet readers of a server and of a client. An input's first byte says which end gets it, and
// whether the handshake is over. Then come packets, each after two bytes of length, with a tick between them.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "net/game.hpp"

namespace {

using namespace netgame;
using Bytes = std::span<const std::byte>;

constexpr unsigned to_client = 1;
constexpr unsigned before_handshake = 2;

void require(bool condition, const char* promise) {
  if (condition) return;
  std::fprintf(stderr, "broken: %s\n", promise);
  std::abort();
}

struct Post {
  TAIN_CLASS(Post)
  TAIN_MEMBER(height, replicated, as_key) int height = 0;
  TAIN_MEMBER(label, replicated) std::variant<int, std::optional<std::string>> label{};
  TAIN_MEMBER(relabelled, on_replicated("label")) void relabelled() { ++changes; }
  int changes = 0;
};

/// It has links and hooks, and is a scene.
struct Fence : tain::Object {
  TAIN_CLASS(Fence, tain::bases<tain::Object>)
  TAIN_MEMBER(posts, replicated) std::vector<Post> posts{{.height = 1}, {.height = 2}};
  TAIN_MEMBER(corners, replicated) std::array<Post, 2> corners;
  TAIN_MEMBER(next, replicated, as_link) Post* next = nullptr;
  TAIN_MEMBER(weights, replicated, as_link) std::map<Post*, int> weights;
  TAIN_MEMBER(touch, on_element_added("posts"), on_element_changed("posts"), on_element_removed("posts")) void
  touch(Post& post) {
    post.changes = next != nullptr && next->height == post.height ? 1 : 0;
  }
  TAIN_MEMBER(length, saved) int length = 0;
};

const tain::Registry& types() {
  static const tain::Registry made = [] {
    tain::Registry all = registry();
    require(all.add<Fence>().has_value(), "the classes are registered");
    return all;
  }();
  return made;
}

struct Guest {
  explicit Guest(tain::net::Server& server) : id(server.connect()) {
    require(client.add_scene("fence", *heap.create<Fence>()).has_value(), "a client has the scene");
  }

  tain::Heap heap;
  tain::net::Client client = tain::net::Client::create(heap, types()).value();
  tain::net::Connection id;
};

/// The same game every time, so that recorded packets fit it.
class Session {
 public:
  explicit Session(unsigned mode) : mode_(mode) {
    Unit::numbers = &numbers_;
    require(server_.add(own_, {.owner = suspect_.id}) && server_.add(foreign_, {.owner = witness_.id}) &&
                server_.add_scene("fence", *scenery_),
            "objects are added");
    if ((mode & before_handshake) == 0) tick(5);
  }

  /// Plays honestly, and gives the packets that went to the end under test.
  std::string record() {
    recording_ = std::string(1, static_cast<char>(mode_));
    if ((mode_ & before_handshake) != 0) tick(5);
    const Ref<tain::Object> copy = suspect_.client.objects().at(0);
    require(suspect_.client.call(copy, "request", 7) && suspect_.client.call(copy, "steer", 1.5F) &&
                suspect_.client.call(copy, "command", Order{3, Mood::sad}, copy,
                                     std::vector<std::string>{"go", "now"}) &&
                server_.call(own_, "whisper", "hello", foreign_) && server_.call(own_, "ping") &&
                server_.add(heap_.create<Mote>()),
            "calls are taken");
    own_->name.assign(1300, 'x');
    own_->friends = {foreign_, own_};
    own_->scores = {1, 2, 3};
    own_->stock = {{"ore", 4}};
    own_->notes = {"a note"};
    own_->gear.push_back(tain::make_unique<Sword>());
    tick(2);
    own_->scores = {3, 4, 1};
    own_->stock = {{"coal", 1}};
    own_->gear.insert(own_->gear.begin(), tain::make_unique<Gear>());
    own_->gear[1]->wear = 2;
    scenery_->next = scenery_->posts.data();
    tick(2);
    scenery_->posts.insert(scenery_->posts.begin(), {.height = 9});
    scenery_->next = &scenery_->posts[1];
    scenery_->weights[scenery_->next] = 1;
    scenery_->posts[2].label = "gate";
    tick(2);
    require(server_.set_owner(own_, witness_.id) && server_.remove_scene("fence"), "objects change hands");
    foreign_->health = 50;
    heap_.destroy(foreign_);
    tick(2);
    return recording_;
  }

  void feed(Bytes packet) {
    is_cut_off_ = true;
    if ((mode_ & to_client) != 0) {
      (void)suspect_.client.receive(packet);
      (void)suspect_.client.tick([](Bytes /*unsent*/) {});
      for (const Ref<tain::Object> object : suspect_.client.objects())
        (void)suspect_.client.reconcile(object);
      (void)suspect_.client.digest();
      return;
    }
    const std::uint64_t state = server_.digest();
    const std::size_t calls = numbers_.size();
    const tain::Result<void> taken = server_.receive(suspect_.id, packet);
    if (!taken &&
        (taken.error().code() == tain::ErrorCode::corrupt || taken.error().code() == tain::ErrorCode::limit))
      require(server_.digest() == state && numbers_.size() == calls, "a malformed packet changes nothing");
    tick(1);
  }

  void check() {
    if ((mode_ & to_client) != 0) return;
    tick(7);
    require(own_->gold == 0 && own_->pings == 0, "only a server_rpc is called");
    require(own_->health == 100 || (own_->health >= 1 && own_->health <= 10), "arguments are within bounds");
    require(foreign_->health == 100 && foreign_->place.x == 0, "only an owned object is called");
    require(server_.is_connected(witness_.id) && witness_.client.digest() == server_.digest(),
            "other clients are not affected");
  }

 private:
  void note(unsigned direction, Bytes packet) {
    if (recording_.empty() || direction != (mode_ & to_client)) return;
    recording_ += {static_cast<char>(packet.size() % 256), static_cast<char>(packet.size() / 256)};
    recording_.append(reinterpret_cast<const char*>(packet.data()), packet.size());
  }

  void send_up(Guest& guest) {
    (void)guest.client.tick([&](Bytes packet) {
      if (&guest == &suspect_) note(0, packet);
      require(server_.receive(guest.id, packet).has_value(), "an honest client's packet is taken");
    });
  }

  void tick(int count) {
    for (; count > 0; --count) {
      send_up(witness_);
      if (!is_cut_off_) send_up(suspect_);
      const tain::Result<void> ticked = server_.tick([&](tain::net::Connection id, Bytes packet) {
        if (id == suspect_.id) note(to_client, packet);
        if (id == suspect_.id && is_cut_off_) return;
        require((id == suspect_.id ? suspect_ : witness_).client.receive(packet).has_value(),
                "the server's packet is taken");
      });
      require(ticked.has_value(), "the server can send its state");
    }
  }

  unsigned mode_;
  std::vector<int> numbers_;
  tain::Heap heap_;
  tain::net::Server server_ = tain::net::Server::create(types()).value();
  Guest suspect_{server_};
  Guest witness_{server_};
  Ref<Unit> own_ = heap_.create<Unit>();
  Ref<Unit> foreign_ = heap_.create<Unit>();
  Ref<Fence> scenery_ = heap_.create<Fence>();
  std::string recording_;
  bool is_cut_off_ = false;
};

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  constexpr std::string_view flag = "--seeds=";
  if (*argc != 2 || !std::string_view((*argv)[1]).starts_with(flag)) return 0;
  for (unsigned mode = 0; mode < 4; ++mode)
    std::ofstream((*argv)[1] + flag.size() + ("/seed-" + std::to_string(mode)), std::ios::binary)
        << Session(mode).record();
  std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  Session session(data[0]);
  Bytes rest = std::as_bytes(std::span(data + 1, size - 1));
  for (int left = 16; left > 0 && rest.size() >= 2; --left) {
    const auto length =
        std::min<std::size_t>(tain::detail::load_as<std::uint16_t>(rest.data()), rest.size() - 2);
    // A copy of its own, so that ASan sees a read past its end.
    session.feed(std::vector(rest.begin() + 2, rest.begin() + 2 + static_cast<std::ptrdiff_t>(length)));
    rest = rest.subspan(2 + length);
  }
  session.check();
  return 0;
}
// NOLINTEND(readability-identifier-naming)
