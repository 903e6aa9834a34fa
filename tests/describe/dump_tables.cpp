// Prints everything in a broad set of tables. It is built on both backends, which must print the same.

#include <array>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include <tain/tain.hpp>

#include "describe/specimens.hpp"

namespace {

using namespace specimens;

struct Actor : tain::Object {
  TAIN_CLASS(Actor)
  TAIN_MEMBER(lamp, saved) Lamp lamp;
  TAIN_MEMBER(loaded, after_load) void loaded() {}
};

struct Boss : Counted, Actor {
  TAIN_CLASS(Boss, bases<Counted, Actor>)
  TAIN_MEMBER(minion, saved) std::unique_ptr<Actor> minion;
  TAIN_MEMBER(count, callable) static long count() { return 1; }
};

void print(const char* label, std::string_view text) {
  std::printf(" %s=%s", label, std::string(text).c_str());
}
void print(const char* label, std::uint64_t number) { std::printf(" %s=%" PRIx64, label, number); }

void print_marks(const tain::detail::Marks& marks) {
  print("marks", marks.flags);
  for (const tain::detail::Mark& mark : marks.all()) {
    if (mark.role == 0 && mark.key == 0) continue;
    print("role", mark.role);
    print("number", mark.number);
    print("of", mark.key);
    if (mark.text != nullptr) print("text", mark.text);
  }
  if (marks.bounds != nullptr)
    std::printf(" bounds=%g..%g", marks.bounds->minimum(), marks.bounds->maximum());
  if (const auto* unit = marks.find<Unit>()) std::printf(" unit=%c^%d", unit->symbol, unit->exponent);
  std::puts("");
}

void print_function(const char* label, const tain::Function& function) {
  print(label, function.signature());
  print("key", raw(function).key);
  print("needs", raw(function).needs);
  print("offset", raw(function).offset);
  print_marks(*raw(function).marks);
}

/// Prints a type and, once each, the types that it leads to.
void dump(const tain::Type* type, std::set<std::uint64_t>& seen) {
  if (type == nullptr || !seen.insert(raw(*type).key).second) return;
  const tain::detail::TypeData& data = raw(*type);
  print("type", type->name());
  print("id", type->id());
  print("key", data.key);
  print("kind", static_cast<std::uint64_t>(type->kind()));
  print("shape", static_cast<std::uint64_t>(data.shape));
  print("scalar", static_cast<std::uint64_t>(data.scalar));
  print("traits", data.traits);
  print("size", type->size());
  print("alignment", type->alignment());
  print("constructible", type->is_default_constructible() ? "yes" : "no");
  for (std::uint32_t level = 0; level < data.depth; ++level) print("lineage", data.lineage[level]);
  print_marks(*data.marks);

  for (const tain::Base& base : type->bases()) {
    print("  base", base.type().name());
    print("offset", raw(base).offset);
    std::puts("");
  }
  for (const tain::Property& property : type->properties()) {
    print("  property", property.name());
    print("type", property.type().name());
    print("key", raw(property).key);
    print("offset", raw(property).offset);
    print("flags", raw(property).flags);
    print_marks(*raw(property).marks);
  }
  for (const tain::Function& function : type->functions()) print_function("  function", function);
  for (const tain::Function& hook : data.class_data->hooks) print_function("  hook", hook);
  for (const tain::Enumerator& enumerator : type->enumerators()) {
    print("  enumerator", enumerator.name());
    print("value", static_cast<std::uint64_t>(enumerator.value()));
    print_marks(*raw(enumerator).marks);
  }

  for (const tain::Base& base : type->bases()) dump(&base.type(), seen);
  for (const tain::Property& property : type->properties()) dump(&property.type(), seen);
  dump(type->key_type(), seen);
  dump(type->element_type(), seen);
  for (std::size_t i = 0; type->alternative(i) != nullptr; ++i) dump(type->alternative(i), seen);
}

template <class... T>
void dump_all() {
  std::set<std::uint64_t> seen;
  (dump(&tain::type_of<T>(), seen), ...);
}

}  // namespace

int main() {
  dump_all<Player, Wallet, Banner, Shaded, Stack<Vec3>, Stack<Stack<long long, 1>, 3>, Outer<unsigned>::Inner,
           Collider<Shape::sphere, true, -4>, Tagged<Counted>, Node, Bits, Packet, Colour, Boss,
           std::tuple<std::byte, std::array<bool, 2>, std::chrono::milliseconds>,
           std::unordered_map<Shape, std::set<unsigned long>>, std::vector<bool>>();
}
