#include "topics/text/by_hand.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "baselines/tables.hpp"

namespace bench::by_hand {
namespace {

using Fields = std::span<const AccessorField>;

template <class Number>
void append_number(std::string& out, const char* format, Number number) {
  std::array<char, 32> digits;
  const int length = std::snprintf(digits.data(), digits.size(), format, number);
  out.append(digits.data(), static_cast<std::size_t>(length));
}

void append_escaped(std::string& out, std::string_view text) {
  for (const char letter : text) {
    if (letter == '\n' || letter == '\\') out += '\\';
    out += letter == '\n' ? 'n' : letter;
  }
}

bool append_value(std::string& out, Tag tag, const void* value) {
  switch (tag) {
    case Tag::boolean:
      out += *static_cast<const bool*>(value) ? "true" : "false";
      return true;
    case Tag::integer:
      append_number(out, "%d", *static_cast<const std::int32_t*>(value));
      return true;
    case Tag::real:
      // Nine digits always round-trip; searching for the shortest form would cost more calls.
      append_number(out, "%.9g", static_cast<double>(*static_cast<const float*>(value)));
      return true;
    case Tag::string:
      append_escaped(out, *static_cast<const std::string*>(value));
      return true;
    case Tag::faction: {
      const std::size_t index = std::to_underlying(*static_cast<const Faction*>(value));
      if (index >= faction_names.size()) return false;
      out += faction_names[index];
      return true;
    }
    case Tag::vec3:
      break;
  }
  return false;
}

bool save_fields(Fields fields, void* object, std::string_view parent, std::string& out) {
  for (const AccessorField& field : fields) {
    void* value = field.address(object);
    if (field.tag == Tag::vec3) {
      if (!save_fields(vec3_accessors, value, field.name, out)) return false;
      continue;
    }
    if (!parent.empty()) (out += parent) += '.';
    (out += field.name) += '=';
    if (!append_value(out, field.tag, value)) return false;
    out += '\n';
  }
  return true;
}

std::string_view trim(std::string_view text) {
  const auto blank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

bool parse_string(std::string_view text, std::string& out) {
  out.clear();
  for (std::size_t escape = text.find('\\'); escape != std::string_view::npos; escape = text.find('\\')) {
    if (escape + 1 == text.size()) return false;
    out += text.substr(0, escape);
    out += text[escape + 1] == 'n' ? '\n' : text[escape + 1];
    text.remove_prefix(escape + 2);
  }
  out += text;
  return true;
}

// `text` lies inside a terminated string, so strtol and strtof can read it without a copy.
bool parse_value(std::string_view text, Tag tag, void* value) {
  const char* const first = text.data();
  char* end = nullptr;
  const auto read_all = [&] { return !text.empty() && end == first + text.size(); };
  switch (tag) {
    case Tag::boolean:
      *static_cast<bool*>(value) = text == "true";
      return text == "true" || text == "false";
    case Tag::integer: {
      const long number = std::strtol(first, &end, 10);
      *static_cast<std::int32_t*>(value) = static_cast<std::int32_t>(number);
      return read_all() && std::in_range<std::int32_t>(number);
    }
    case Tag::real: {
      const float number = std::strtof(first, &end);
      *static_cast<float*>(value) = number;
      return read_all() && std::isfinite(number);
    }
    case Tag::string:
      return parse_string(text, *static_cast<std::string*>(value));
    case Tag::faction: {
      const auto* const found = std::ranges::find(faction_names, text);
      *static_cast<Faction*>(value) = static_cast<Faction>(found - faction_names.begin());
      return found != faction_names.end();
    }
    case Tag::vec3:
      break;
  }
  return false;
}

// Keys nearly always come in table order, so the search starts at the last one found.
const AccessorField* find_from(std::size_t& cursor, std::string_view name) {
  for (std::size_t step = 0; step != character_accessors.size(); ++step) {
    const std::size_t index = (cursor + step) % character_accessors.size();
    if (character_accessors[index].name != name) continue;
    cursor = index;
    return &character_accessors[index];
  }
  return nullptr;
}

bool load_line(Character& character, std::string_view line, std::size_t& cursor) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string_view key = trim(line.substr(0, equals));
  const std::size_t dot = key.find('.');

  void* owner = &character;
  const AccessorField* field = find_from(cursor, key.substr(0, dot));
  if (field != nullptr && dot != std::string_view::npos) {
    if (field->tag != Tag::vec3) return false;
    owner = field->address(owner);
    field = find_field(Fields{vec3_accessors}, key.substr(dot + 1));
  }
  return field == nullptr || parse_value(trim(line.substr(equals + 1)), field->tag, field->address(owner));
}

}  // namespace

bool save(Character& character, std::string& out) {
  out.clear();
  return save_fields(character_accessors, &character, {}, out);
}

bool save_with_to_chars(const Character& character, std::string& out) {
  if (character.faction > Faction::wildlife) return false;
  out = "name=";
  append_escaped(out, character.name);
  std::array<char, 512> lines;
  char* at = lines.data();
  const auto put = [&](std::string_view text) {
    std::memcpy(at, text.data(), text.size());
    at += text.size();
  };
#define BENCH_LINE(member) put("\n" #member "="), at = std::to_chars(at, at + 16, character.member).ptr;
  BENCH_CHARACTER_INTEGERS(BENCH_LINE)
  BENCH_CHARACTER_FLOATS(BENCH_LINE)
  character.alive ? put("\nalive=true\nfaction=") : put("\nalive=false\nfaction=");
  put(faction_names[std::to_underlying(character.faction)]);
  BENCH_LINE(position.x)
  BENCH_LINE(position.y)
  BENCH_LINE(position.z)
#undef BENCH_LINE
  put("\n");
  out.append(lines.data(), static_cast<std::size_t>(at - lines.data()));
  return true;
}

bool load(Character& character, const std::string& text) {
  Character staged = character;
  std::size_t cursor = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t length = std::min(rest.find('\n'), rest.size());
    const std::string_view line = trim(rest.substr(0, length));
    rest.remove_prefix(std::min(length + 1, rest.size()));
    if (!line.empty() && line.front() != '#' && !load_line(staged, line, cursor)) return false;
  }
  character = std::move(staged);
  return true;
}

}  // namespace bench::by_hand
