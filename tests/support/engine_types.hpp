// An engine's own array, string and GUID, each joined to Tain by an adapter.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tain/tain.hpp>
#include <vector>

namespace corpus::engine {

template <class T>
class Array {
 public:
  [[nodiscard]] int count() const { return static_cast<int>(items_.size()); }
  void resize(int count) { items_.resize(static_cast<std::size_t>(count)); }
  T& operator[](int index) { return items_[static_cast<std::size_t>(index)]; }
  bool operator==(const Array&) const = default;

 private:
  std::vector<T> items_;
};

class String {
 public:
  String() = default;
  explicit String(std::string_view text) : chars_(text.begin(), text.end()) {}
  [[nodiscard]] std::string_view text() const { return {chars_.data(), chars_.size()}; }
  bool operator==(const String&) const = default;

 private:
  std::vector<char> chars_;
};

/// Saved as 16 hexadecimal digits. Any other text is refused.
struct Guid {
  std::uint64_t bits = 0;
  bool operator==(const Guid&) const = default;
};

}  // namespace corpus::engine

template <class T>
struct tain::Adapter<corpus::engine::Array<T>> {
  using Array = corpus::engine::Array<T>;
  using Element = T;
  static constexpr bool contiguous = true;

  static std::size_t size(const Array& array) { return static_cast<std::size_t>(array.count()); }
  static void resize(Array& array, std::size_t size) { array.resize(static_cast<int>(size)); }
  static T& at(Array& array, std::size_t index) { return array[static_cast<int>(index)]; }
};

template <>
struct tain::Adapter<corpus::engine::String> {
  using String = corpus::engine::String;

  static std::string_view view(const String& string) { return string.text(); }
  static void assign(String& string, std::string_view text) { string = String(text); }
};

template <>
struct tain::Adapter<corpus::engine::Guid> {
  using Guid = corpus::engine::Guid;
  using Form = std::string;

  static Form to_form(const Guid& guid) {
    std::string text(16, '0');
    for (std::size_t i = 0; i < 16; ++i) text[15 - i] = "0123456789abcdef"[guid.bits >> (4 * i) & 15U];
    return text;
  }
  static tain::Result<Guid> from_form(const Form& text) {
    Guid guid;
    const char* const end = text.data() + text.size();
    if (text.size() == 16 && std::from_chars(text.data(), end, guid.bits, 16).ptr == end) return guid;
    return std::unexpected(tain::Error(tain::ErrorCode::bad_syntax, "a GUID is 16 hexadecimal digits"));
  }
};
