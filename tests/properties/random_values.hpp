// Fills the corpus's types from RapidCheck's generators, without Tain's help. Call these inside a property.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <string>
#include <string_view>

#include <rapidcheck.h>

#include "support/corpus.hpp"

namespace random_values {

// Everything comes from these two generators, since each kind of generator is slow to compile.
inline std::uint64_t bits() {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
}
inline std::size_t below(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

template <class T, std::size_t Count>
T one_of(const T (&choices)[Count]) {
  return choices[below(Count)];
}

/// Any value at all, NaN included, and often one at an edge.
template <class T>
T any_number() {
  using Limits = std::numeric_limits<T>;
  if (below(3) == 0) {
    return one_of<T>({0, 1, static_cast<T>(-T{}), Limits::lowest(), Limits::min(), Limits::max(),
                      Limits::denorm_min(), Limits::infinity(), static_cast<T>(-Limits::infinity()),
                      Limits::quiet_NaN()});
  }
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(
        static_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(bits()));
  } else {
    return static_cast<T>(bits());
  }
}

/// UTF-8, made of the pieces that mean something to one format or another.
inline std::string text() {
  std::string made;
  for (std::size_t count = below(5); count > 0; --count) {
    if (below(3) == 0) {
      made += static_cast<char>(below(128));
    } else {
      made += one_of<std::string_view>(
          {"a", " ", "\n", "\r", "\"",   "\\",   "=",     "#",   "[",     "]", "{",  ".",           ",",
           "|", "0", "-1", "1e", "null", "true", "$type", "NaN", "\\x41", "é", "😀", "\xef\xbb\xbf"});
    }
  }
  return made;
}

inline tain::Tree tree(int depth = 2) {
  tain::Tree made;
  switch (below(depth > 0 ? 6 : 4)) {
    case 0:
      return made;
    case 1:
      return below(2) == 1;
    case 2:
      return any_number<std::int64_t>();
    case 3:
      return text();
    case 4:
      made = tain::Tree::list();
      for (std::size_t count = below(3); count > 0; --count) made.push_back(tree(depth - 1));
      return made;
    default:
      made = tain::Tree::object();
      for (std::size_t count = below(3); count > 0; --count) made.set(text(), tree(depth - 1));
      return made;
  }
}

/// Gives values that equal themselves, so no NaN.
struct Random {
  template <class... Part>
    requires(sizeof...(Part) > 1)
  static void fill(Part&... parts) {
    (fill(parts), ...);
  }

  template <class T>
  static T make() {
    T value{};
    fill(value);
    return value;
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  static void fill(T& number) {
    number = any_number<T>();
    if (std::isnan(number)) number = 2;
  }
  static void fill(bool& flag) { flag = below(2) == 1; }
  static void fill(std::string& string) { string = text(); }
  static void fill(std::monostate& /*unused*/) {}

  // Half of the values have no name.
  template <class T>
    requires std::is_enum_v<T>
  static void fill(T& value) {
    value = below(2) == 0 ? static_cast<T>(below(3)) : static_cast<T>(make<std::underlying_type_t<T>>());
  }

  template <class T>
    requires requires(T container) { container.clear(); }
  static void fill(T& container) {
    container.clear();
    for (std::size_t count = below(4); count > 0; --count) {
      if constexpr (requires { typename T::mapped_type; }) {
        container.emplace(make<typename T::key_type>(), make<typename T::mapped_type>());
      } else if constexpr (requires { container.before_begin(); }) {
        container.push_front(make<typename T::value_type>());
      } else {
        container.insert(container.end(), make<typename T::value_type>());
      }
    }
  }

  template <class T>
  static void fill(std::optional<T>& maybe) {
    make<bool>() ? fill(maybe.emplace()) : maybe.reset();
  }

  static void fill(corpus::Choice& choice) {
    choice = one_of<corpus::Choice>({{}, 0, "", corpus::Vec3{}});
    std::visit([](auto& held) { fill(held); }, choice);
  }

  static void fill(corpus::Vec3& v) { fill(v.x, v.y, v.z); }
  static void fill(corpus::Tile& tile) { fill(tile.column, tile.row); }
  static void fill(corpus::Item& item) { make<bool>() ? fill(item.name, item.count) : fill(item.name); }

  static std::unique_ptr<corpus::Shape> shape() {
    if (below(3) == 0) return nullptr;
    auto circle = tain::make_unique<corpus::Circle>();
    auto square = tain::make_unique<corpus::Square>();
    fill(circle->at, circle->radius, square->side);
    if (make<bool>()) return circle;
    return square;
  }

  static void fill(corpus::Scalars& s) {
    fill(s.flag, s.letter, s.byte, s.i8, s.u8, s.i16, s.u16, s.i32, s.u32, s.i64, s.u64, s.f32, s.f64, s.text,
         s.colour, s.mood, s.era, s.layers);
  }

  static void fill(corpus::Unaddressed& u) {
    u.small = below(8) & 7U;
    u.signed_bits = static_cast<int>(below(32)) - 16;
    u.on = make<bool>();
    u.packed = {make<std::uint8_t>(), make<std::uint32_t>(), make<double>()};
    fill(u.bits, u.row[0], u.row[2], u.grid[0][1], u.grid[1][0]);
    std::string(below(sizeof u.label), one_of({'x', ' ', '"'})).copy(u.label, sizeof u.label);
  }

  static void fill(corpus::Lists& l) {
    fill(l.items, l.nested, l.words, l.range[0], l.range[1], l.queue, l.chain, l.links, l.colours, l.tags,
         l.rolls);
  }
  static void fill(corpus::Maps& m) { fill(m.stock, m.slots, m.by_colour, m.by_tile, m.repeats); }
  static void fill(corpus::Choices& c) {
    fill(c.maybe, c.emptied, c.nickname, c.inner_empty, c.inner_full, c.choice, c.choices, c.pair.first,
         c.pair.second, std::get<1>(c.tuple), std::get<2>(c.tuple));
  }

  static void fill(corpus::Pointers& p) {
    if (make<bool>()) p.owned = std::make_unique<corpus::Item>(make<corpus::Item>());
    if (make<bool>()) p.shared = std::make_shared<corpus::Vec3>(make<corpus::Vec3>());
    p.shape = shape();
    for (std::size_t count = below(4); count > 0; --count) p.shapes.push_back(shape());
  }

  static void fill(corpus::Adapted& a) {
    a.delay = std::chrono::milliseconds(make<std::int64_t>());
    a.seconds = std::chrono::duration<float>(make<float>());
    a.file = one_of<std::string_view>({"", "a b/c.map", "../up"});
    a.array.resize(static_cast<int>(below(3)));
    for (int i = 0; i < a.array.count(); ++i) fill(a.array[i]);
    a.string = corpus::engine::String(text());
    a.guid = {bits()};
    a.extra = tree();
  }

  static void fill(corpus::Everything& all) {
    all.rename(text());
    all.set_mass(static_cast<float>(below(1000)) / 4);
    all.health = static_cast<int>(below(101));
    fill(all.scalars, all.unaddressed, all.lists, all.maps, all.choices, all.pointers, all.adapted);
  }
};

}  // namespace random_values
