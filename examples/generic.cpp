// Generic code over any described class: interpolates snapshots, builds a vertex layout and exports a CSV
// table. With a file name, it also writes the table there.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <string>
#include <string_view>
#include <tain/tain.hpp>
#include <type_traits>
#include <vector>

using namespace tain::annotations;

struct Vec3 {
  float x = 0, y = 0, z = 0;
};
TAIN_DESCRIBE(Vec3, x, y, z)

// Interpolation

/// An annotation of the game's own: the value is in degrees, and takes the short way round.
struct Angle {};

struct Snapshot {
  TAIN_CLASS(Snapshot)
  TAIN_MEMBER(position, replicated) Vec3 position;
  TAIN_MEMBER(heading, replicated, Angle{}) float heading = 0;
  TAIN_MEMBER(ammo, replicated) int ammo = 0;
};

/// The result is a local that overlaps neither input, which lets the compiler blend several floats at once.
template <class T>
T interpolate(const T& from, const T& to, float t) {
  T result;
  tain::for_each_property(result, from, to, [t](auto property, auto& out, const auto& a, const auto& b) {
    using Value = typename decltype(property)::value_type;
    if constexpr (property.template has<Angle>()) {
      out = a + std::remainder(b - a, 360.0F) * t;
    } else if constexpr (std::is_floating_point_v<Value>) {
      out = a + (b - a) * t;
    } else if constexpr (tain::type_of<Value>().kind() == tain::Kind::record) {
      out = interpolate(a, b, t);
    } else {
      out = t < 0.5F ? a : b;
    }
  });
  return result;
}

// A vertex layout

struct Location {
  int index;
};

struct Vertex {
  TAIN_CLASS(Vertex)
  TAIN_MEMBER(position, Location{0}) Vec3 position;
  TAIN_MEMBER(colour, Location{2}) std::uint8_t colour[4]{};
  TAIN_MEMBER(uv, Location{1}) float uv[2]{};
};

struct Attribute {
  std::string_view name;
  int location = 0;
  std::size_t offset = 0;
  std::size_t components = 0;
  bool is_float = false;
};

template <class T>
constexpr auto layout_of() {
  std::array<Attribute, tain::type_of<T>().properties().size()> layout{};
  std::size_t next = 0;
  tain::for_each_property<T>([&](auto property) {
    using Value = typename decltype(property)::value_type;
    using Component = std::conditional_t<std::is_same_v<Value, Vec3>, float, std::remove_extent_t<Value>>;
    static_assert(property.offset() && property.template has<Location>(), "an attribute needs a Location");
    layout[next++] = {property.name(), property.template annotation<Location>()->index,
                      property.offset().value_or(0), sizeof(Value) / sizeof(Component),
                      std::is_same_v<Component, float>};
  });
  return layout;
}

// A CSV table

enum class Rank : std::uint8_t { rookie, veteran };
TAIN_ENUM(Rank, rookie, veteran)

struct Score {
  std::string player;
  Rank rank = Rank::rookie;
  int points = 0;
  float ratio = 0;
  int session = 0;
};
TAIN_DESCRIBE(Score, player, rank, points, ratio, (session, transient))

/// Quotes as RFC 4180 says. A spreadsheet runs a cell that starts like a formula, quoted or not, so such a
/// text gets an apostrophe first.
inline std::string text_cell(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool would_run =
      first != std::string_view::npos && std::string_view("=+-@\t\r\n").contains(text[first]);
  std::string cell = would_run ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

/// Only a number goes in as it is, with its minus sign. All else is text, even `-inf`.
template <class T>
std::string cell_of(const T& value) {
  std::string text = tain::get_text(value, "").value();
  if constexpr (std::is_arithmetic_v<T>) {
    if (std::isfinite(static_cast<double>(value))) return text;
  }
  return text_cell(text);
}

template <class T>
std::string to_csv(const std::vector<T>& rows) {
  std::string table;
  std::size_t column = 0;
  const auto add = [&](const std::string& cell) { table += column++ == 0 ? cell : "," + cell; };
  const auto end_row = [&] {
    table += "\r\n";
    column = 0;
  };
  tain::for_each_property<T>([&](auto property) {
    if constexpr (property.has(saved)) add(text_cell(property.name()));
  });
  end_row();
  for (const T& row : rows) {
    tain::for_each_property(row, [&](auto property, const auto& value) {
      if constexpr (property.has(saved)) add(cell_of(value));
    });
    end_row();
  }
  return table;
}

int main(int argc, char** argv) {
  const Snapshot before{{0, 0, 8}, 350, 30};
  const Snapshot after{{4, 2, 8}, 10, 29};
  for (const float t : {0.25F, 0.75F}) {
    std::printf("at %.2f: %s\n", static_cast<double>(t),
                tain::get_text(interpolate(before, after, t), "").value().c_str());
  }

  std::printf("\na vertex has %zu bytes\n", sizeof(Vertex));
  static constexpr auto layout = layout_of<Vertex>();
  for (const Attribute& attribute : layout) {
    std::printf("location %d: %s, %zu %s at byte %zu\n", attribute.location,
                std::string(attribute.name).c_str(), attribute.components,
                attribute.is_float ? "floats" : "bytes", attribute.offset);
  }

  const std::string table = to_csv<Score>({{"Asha", Rank::veteran, 1200, 2.5F},
                                           {"Ravi \"the Rock\", Jr.", Rank::rookie, -40, -0.25F},
                                           {"two\nlines", Rank::rookie, 0, -INFINITY},
                                           {"=1+2"},
                                           {"  =1+2"},
                                           {"+1"},
                                           {"-40"},
                                           {"@SUM(C2:C3)"},
                                           {"\t=1+2"},
                                           {"\r=1+2"},
                                           {""}});
  std::puts("\nthe table, with its tabs and carriage returns spelled out");
  for (const char c : table)
    c == '\r' ? std::printf("\\r") : c == '\t' ? std::printf("\\t") : std::putchar(c);

  if (argc > 1 && !(std::ofstream(argv[1], std::ios::binary) << table << std::flush)) {
    std::perror(argv[1]);
    return 1;
  }
}
