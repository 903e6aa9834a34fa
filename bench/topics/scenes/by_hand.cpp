#include "baselines/binary.hpp"
#include "topics/scenes/world.hpp"

namespace bench {

struct HandLevel::Node {
  virtual ~Node() = default;

  Character values;
  Node* parent = nullptr;
  std::vector<Node*> children;
  std::uint32_t number = 0;
  std::uint8_t kind = 0;
};

namespace {

using Node = HandLevel::Node;

struct Hunter final : Node {
  Node* target = nullptr;
};

struct Lamp final : Node {
  float charge = 1;
};

std::unique_ptr<Node> make_node(std::size_t kind) {
  std::unique_ptr<Node> node = kind == 0   ? std::make_unique<Node>()
                               : kind == 1 ? std::unique_ptr<Node>(std::make_unique<Hunter>())
                                           : std::make_unique<Lamp>();
  node->kind = static_cast<std::uint8_t>(kind);
  return node;
}

std::uint64_t digest_of(const Node* root) {
  return digest_level(
      root,
      [](const Node& node) { return node.kind == 1 ? static_cast<const Hunter&>(node).target : nullptr; },
      [](const Node& node) { return node.parent; });
}

}  // namespace

HandLevel::HandLevel(const std::vector<Character>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    Node& node = *nodes_.emplace_back(make_node(class_of(i)));
    node.values = values[i];
    if (i == 0) continue;
    node.parent = nodes_[parent_of(i)].get();
    node.parent->children.push_back(&node);
  }
  for (std::size_t i = 1; i < nodes_.size(); i += 3)
    static_cast<Hunter&>(*nodes_[i]).target = nodes_[target_of(i, nodes_.size())].get();
}

HandLevel::~HandLevel() = default;

bool HandLevel::is_right() const {
  return loaded_.size() == nodes_.size() && digest_of(loaded_[0].get()) == digest_of(nodes_[0].get());
}

void HandLevel::drop_loaded() { loaded_.clear(); }

/// Like Tain, it saves what the root leads to.
void HandLevel::save() {
  std::vector<Node*> met;
  std::vector<std::uint8_t> kinds;
  const auto number_of = [&](Node* node) -> std::uint32_t {
    if (node == nullptr) return 0;
    if (node->number != 0) return node->number;
    met.push_back(node);
    kinds.push_back(node->kind);
    return node->number = static_cast<std::uint32_t>(met.size());
  };
  HandWriter out(bytes_);
  number_of(nodes_[0].get());
  for (std::size_t i = 0; i < met.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    const Node& node = *met[i];
    out.write(node.values, number_of(node.parent), static_cast<std::uint32_t>(node.children.size()));
    for (Node* const child : node.children) out.write(number_of(child));
    if (node.kind == 1) out.write(number_of(static_cast<const Hunter&>(node).target));
    if (node.kind == 2) out.write(static_cast<const Lamp&>(node).charge);
  }
  for (Node* const node : met) node->number = 0;
  // The classes come last, since only now are they known.
  out.write(kinds, static_cast<std::uint32_t>(kinds.size()));
  out.seal();
}

bool HandLevel::load() {
  HandReader in(bytes_);
  std::uint32_t count = 0;
  if (!in.open() || in.left() < sizeof count) return false;
  const std::span<const std::byte> before_count = std::span(bytes_).first(in.left() - sizeof count);
  std::memcpy(&count, before_count.data() + before_count.size(), sizeof count);
  if (count > before_count.size()) return false;
  std::vector<std::unique_ptr<Node>> nodes;
  nodes.reserve(count);
  for (const std::byte kind : before_count.last(count)) {
    if (kind > std::byte{2}) return false;
    nodes.push_back(make_node(static_cast<std::size_t>(kind)));
  }
  const auto read_link = [&](Node*& link) {
    std::uint32_t number = 0;
    if (!in.read(number) || number > count) return false;
    link = number != 0 ? nodes[number - 1].get() : nullptr;
    return true;
  };
  for (const std::unique_ptr<Node>& node : nodes) {
    std::uint32_t children = 0;
    if (!in.read(node->values) || !read_link(node->parent) || !in.read(children) || children > in.left())
      return false;
    node->children.resize(children);
    if (!std::ranges::all_of(node->children, read_link) ||
        (node->kind == 1 && !read_link(static_cast<Hunter&>(*node).target)) ||
        (node->kind == 2 && !in.read(static_cast<Lamp&>(*node).charge)))
      return false;
  }
  loaded_ = std::move(nodes);
  return true;
}

}  // namespace bench
