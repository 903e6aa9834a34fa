// Compact JSON by hand, with every key a literal. The reader takes blanks, any order and unknown keys. Unlike
// Tain, these check no UTF-8, know no \u escape, and report nothing.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "baselines/tables.hpp"
#include "workload/shapes.hpp"

namespace bench {

/// Calls `visit(R"("name":)", member)` for each member, while it gives true.
template <class T, class Visit>
[[gnu::always_inline]] inline bool all_members(T& record, Visit visit) {
  using Record = std::remove_const_t<T>;
#define BENCH_MEMBER(member) visit("\"" #member "\":", record.member) &&
  if constexpr (std::is_same_v<Record, Character>) return BENCH_CHARACTER_MEMBERS(BENCH_MEMBER) true;
  if constexpr (std::is_same_v<Record, Vec3>) return BENCH_MEMBER(x) BENCH_MEMBER(y) BENCH_MEMBER(z) true;
  if constexpr (std::is_same_v<Record, Item>)
    return BENCH_MEMBER(name) BENCH_MEMBER(durability) BENCH_MEMBER(sockets) true;
  if constexpr (std::is_same_v<Record, Chest>)
    return BENCH_MEMBER(id) BENCH_MEMBER(items) BENCH_MEMBER(counters) true;
  if constexpr (std::is_same_v<Record, Moved>) return BENCH_MEMBER(x) BENCH_MEMBER(y) true;
  if constexpr (std::is_same_v<Record, Hit>)
    return BENCH_MEMBER(target) BENCH_MEMBER(damage) BENCH_MEMBER(critical) true;
  if constexpr (std::is_same_v<Record, Said>) return BENCH_MEMBER(speaker) BENCH_MEMBER(line) true;
  if constexpr (std::is_same_v<Record, Tile>) return BENCH_MEMBER(kind) BENCH_MEMBER(height) true;
#undef BENCH_MEMBER
}

class HandJsonWriter {
 public:
  explicit HandJsonWriter(std::string& out) : out_(out), next_(out.data()), end_(next_ + out.size()) {}

  template <class T>
  void write_file(const T& value) {
    room(0);
    put(value);
    out_.resize(size());
  }

 private:
  /// What may be written after `room`, besides what it asked for: the keys and numbers of any record.
  static constexpr std::size_t slack = 512;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(next_ - out_.data()); }

  [[gnu::noinline]] void grow(std::size_t count) {
    const std::size_t used = size();
    out_.resize(used + count + std::min<std::size_t>(used, 16384));
    next_ = out_.data() + used;
    end_ = out_.data() + out_.size();
  }
  [[gnu::always_inline]] void room(std::size_t count) {
    if (count + slack > static_cast<std::size_t>(end_ - next_)) [[unlikely]]
      grow(count + slack);
  }

  template <std::size_t Size>
  [[gnu::always_inline]] void literal(const char (&text)[Size]) {
    char* const at = next_;
    std::memcpy(at, text, Size - 1);
    next_ = at + Size - 1;
  }
  /// Every item has a comma after it, and the last one's becomes the bracket.
  void close(char bracket) { next_[-1] == ',' ? next_[-1] = bracket : * next_++ = bracket; }

  template <class T>
    requires std::is_arithmetic_v<T>
  void put(T number) {
    next_ = std::to_chars(next_, next_ + 16, number).ptr;
  }
  void put(bool truth) { truth ? literal("true") : literal("false"); }
  void put(Faction faction) { put_text(faction_names.at(static_cast<std::size_t>(faction))); }
  void put(const std::string& text) { put_text(text); }
  void put(const std::optional<float>& value) { value ? put(*value) : literal("null"); }

  void put_text(std::string_view text) {
    room(2 * text.size());
    char* at = next_;
    *at++ = '"';
    for (const char letter : text) {
      if (letter == '"' || letter == '\\' || letter == '\n') [[unlikely]] {
        *at++ = '\\';
        *at++ = letter == '\n' ? 'n' : letter;
      } else {
        *at++ = letter;
      }
    }
    *at = '"';
    next_ = at + 1;
  }

  template <class T>
  void put(const std::vector<T>& list) {
    literal("[");
    for (const T& element : list) room(0), put(element), literal(",");
    close(']');
  }

  template <class Entries>
  void put_entries(const Entries& entries) {
    literal("{");
    for (const auto& [key, value] : entries) {
      if constexpr (std::is_integral_v<decltype(key)>) {
        room(0), literal("\""), put(key), literal("\":");
      } else {
        put(key), literal(":");
      }
      put(value), literal(",");
    }
    close('}');
  }
  template <class Key, class T>
  void put(const std::map<Key, T>& map) {
    put_entries(map);
  }
  void put(const TileHash& tiles) { put_entries(sorted(tiles)); }

  template <class Record>
    requires std::is_aggregate_v<Record>
  void put(const Record& record) {
    literal("{");
    all_members(record, [this](const auto& key, const auto& member) {
      return this->literal(key), this->put(member), this->literal(","), true;
    });
    next_[-1] = '}';
  }

  void put(const Event& event) {
    if (const auto* const moved = std::get_if<Moved>(&event)) {
      literal(R"({"bench::Moved":)"), put(*moved);
    } else if (const auto* const hit = std::get_if<Hit>(&event)) {
      literal(R"({"bench::Hit":)"), put(*hit);
    } else if (const auto* const said = std::get_if<Said>(&event)) {
      literal(R"({"bench::Said":)"), put(*said);
    }
    literal("}");
  }

  std::string& out_;
  char* next_;
  char* end_;
};

/// Like Tain, it reads into a new value, so that a failure leaves the old one as it was.
class HandJsonReader {
 public:
  /// The string's null character stops every scan.
  explicit HandJsonReader(const std::string& in) : next_(in.data()), end_(next_ + in.size()) {}

  template <class T>
  bool read_file(T& value) {
    T read{};
    if (!take(read) || token() != end_) return false;
    value = std::move(read);
    return true;
  }

 private:
  [[gnu::always_inline]] const char* token() {
    while (*next_ <= ' ' && (*next_ == ' ' || *next_ == '\n' || *next_ == '\t' || *next_ == '\r')) ++next_;
    return next_;
  }
  [[gnu::always_inline]] bool skip(char punctuation) { return *token() == punctuation && (++next_, true); }
  template <std::size_t Size>
  [[gnu::always_inline]] bool skip(const char (&text)[Size]) {
    return static_cast<std::size_t>(end_ - token()) >= Size - 1 && std::memcmp(next_, text, Size - 1) == 0 &&
           (next_ += Size - 1, true);
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  bool take(T& number) {
    const auto parsed = std::from_chars(token(), end_, number);
    next_ = parsed.ptr;
    return parsed.ec == std::errc();
  }
  bool take(bool& truth) { return (truth = skip("true")) || skip("false"); }
  bool take(std::optional<float>& value) { return skip("null") || take(value.emplace()); }

  /// Gives what stands between the quotes.
  bool take_quoted(std::string_view& text, bool& has_escape) {
    if (!skip('"')) return false;
    const char* at = next_;
    for (; *at != '"'; ++at) {
      if (*at == '\\') [[unlikely]]
        has_escape = true, ++at;
      if (static_cast<unsigned char>(*at) < ' ') return false;
    }
    text = {next_, at};
    next_ = at + 1;
    return true;
  }
  bool take(std::string_view& name) {
    bool has_escape = false;
    return take_quoted(name, has_escape);
  }
  bool take(std::string& out) {
    std::string_view text;
    bool has_escape = false;
    if (!take_quoted(text, has_escape)) return false;
    if (!has_escape) return out.append(text), true;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const bool is_escape = text[i] == '\\';
      if (is_escape) ++i;
      out += is_escape && text[i] == 'n' ? '\n' : text[i];
    }
    return true;
  }
  bool take(Faction& faction) {
    std::string_view name;
    if (!take(name)) return false;
    faction = static_cast<Faction>(std::ranges::find(faction_names, name) - faction_names.begin());
    return faction <= Faction::wildlife;
  }

  template <class TakeItem>
  [[gnu::always_inline]] bool take_items(char open, char close, TakeItem take_item) {
    if (!skip(open)) return false;
    if (skip(close)) return true;
    do {
      if (!take_item()) return false;
    } while (skip(','));
    return skip(close);
  }

  template <class T>
  bool take(std::vector<T>& list) {
    return take_items('[', ']', [&] { return this->take(list.emplace_back()); });
  }

  template <class Map, class Key = typename Map::key_type>
  bool take(Map& map) {
    return take_items('{', '}', [&] {
      Key key{};
      const bool has_key =
          std::is_integral_v<Key> ? skip('"') && this->take(key) && skip('"') : this->take(key);
      return has_key && skip(':') && this->take(map.try_emplace(map.end(), std::move(key))->second);
    });
  }

  bool skip_value(int depth) {
    std::string_view text;
    if (*token() == '"') return take(text);
    if (depth == 256) return false;
    if (*next_ == '[') return take_items('[', ']', [&] { return skip_value(depth + 1); });
    if (*next_ == '{')
      return take_items('{', '}', [&] { return take(text) && skip(':') && skip_value(depth + 1); });
    const char* const start = next_;
    while (*next_ > ' ' && *next_ != ',' && *next_ != ']' && *next_ != '}') ++next_;
    return next_ != start;
  }

  template <class Record>
    requires std::is_aggregate_v<Record>
  bool take(Record& record) {
    if (!skip('{')) return false;
    bool is_right = true;
    bool has_more = *token() != '}';
    all_members(record, [&](const auto& key, auto& member) {
      return has_more && this->skip(key) && (is_right = this->take(member)) && (has_more = skip(','));
    });
    for (std::string_view name; is_right && has_more; has_more = skip(',')) {
      if (!take(name) || !skip(':')) return false;
      const bool is_unknown = all_members(record, [&](const auto& key, auto& member) {
        constexpr std::size_t size = sizeof key - 4;
        return name.size() != size || std::memcmp(name.data(), key + 1, size) != 0 ||
               (is_right = this->take(member), false);
      });
      if (is_unknown) is_right = skip_value(0);
    }
    return is_right && skip('}');
  }

  bool take(Event& event) {
    return skip('{') &&
           (skip(R"("bench::Moved":)") ? take(event.emplace<Moved>())
            : skip(R"("bench::Hit":)") ? take(event.emplace<Hit>())
                                       : skip(R"("bench::Said":)") && take(event.emplace<Said>())) &&
           skip('}');
  }

  const char* next_;
  const char* end_;
};

}  // namespace bench
