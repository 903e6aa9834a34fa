// Just enough JSON for the hand-written game: it has no white space and no escapes.

#include "macro_json.hpp"

#include <charconv>

using std::to_string;

void Writer::put(std::string_view key, std::string_view value) {
  text.append(",\"").append(key).append("\":").append(value);
}

void Writer::open(std::string_view type) { text.append(R"({"$type":")").append(type).append("\""); }
void Writer::close() { text += "}\n"; }
void Writer::field(std::string_view key, int value) { put(key, to_string(value)); }
void Writer::field(std::string_view key, float value) { put(key, to_string(value)); }
void Writer::field(std::string_view key, bool value) { field(key, value ? 1 : 0); }
void Writer::field(std::string_view key, Team value) { field(key, static_cast<int>(value)); }
void Writer::field(std::string_view key, Link value) { field(key, value.id); }
void Writer::field(std::string_view key, const std::string& value) { put(key, '"' + value + '"'); }

void Writer::field(std::string_view key, const Vec3& value) {
  put(key, '[' + to_string(value.x) + ',' + to_string(value.y) + ',' + to_string(value.z) + ']');
}

void Writer::field(std::string_view key, const std::vector<int>& value) {
  std::string list;
  for (const int item : value) list += (list.empty() ? "" : ",") + to_string(item);
  put(key, '[' + list + ']');
}

namespace {

template <class T>
bool read_number(std::string_view& rest, T& value) {
  const auto parsed = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  rest.remove_prefix(parsed.ptr - rest.data());
  return parsed.ec == std::errc();
}

template <class T>
bool read_through_int(std::string_view& rest, T& value) {
  int number = 0;
  const bool done = read_number(rest, number);
  value = static_cast<T>(number);
  return done;
}

}  // namespace

bool Reader::take(char c) {
  if (!rest.starts_with(c)) return false;
  rest.remove_prefix(1);
  return true;
}

bool Reader::read(int& value) { return read_number(rest, value); }
bool Reader::read(float& value) { return read_number(rest, value); }
bool Reader::read(bool& value) { return read_through_int(rest, value); }
bool Reader::read(Team& value) { return read_through_int(rest, value); }
bool Reader::read(Link& value) { return read(value.id); }

bool Reader::read(std::string& value) {
  if (!take('"')) return false;
  value = rest.substr(0, rest.find('"'));
  rest.remove_prefix(value.size());
  return take('"');
}

bool Reader::read(Vec3& value) {
  return take('[') && read(value.x) && take(',') && read(value.y) && take(',') && read(value.z) && take(']');
}

bool Reader::read(std::vector<int>& value) {
  if (!take('[')) return false;
  while (!take(']')) {
    if ((!value.empty() && !take(',')) || !read(value.emplace_back())) return false;
  }
  return true;
}
