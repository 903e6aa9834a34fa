// The quick way to load text: it expects the lines in the order in which saving writes them.
#pragma once

#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/text/writer.hpp>
#include <tain/detail/value/load.hpp>
#include <tain/detail/value/rounding.hpp>
#include <tain/detail/value/sequence_read.hpp>

namespace tain::detail {

/// Adds the digits at `at` to `value`, which wraps, and gives their end. Something else must follow them.
TAIN_DETAIL_INLINE const char* take_digits(const char* at, std::uint64_t& value) noexcept {
  for (; is_digit(*at); ++at) value = value * 10 + static_cast<unsigned char>(*at - '0');
  return at;
}

/// Reads a number of few digits and no exponent, and gives its end; or null, for the full parser to decide.
/// JSON's quick parsers cannot serve here: they read whole words past the end, and this text has no padding.
TAIN_DETAIL_INLINE const char* take_short_number(const char* at, std::int32_t& number) noexcept {
  const int negative = *at == '-' ? 1 : 0;
  std::uint64_t value = 0;
  const char* const end = take_digits(at += negative, value);
  if (end == at || end - at > 9) return nullptr;
  number = static_cast<std::int32_t>(value) * (1 - 2 * negative);
  return end;
}

TAIN_DETAIL_INLINE const char* take_short_number(const char* at, float& number) noexcept {
  const std::uint32_t negative = *at == '-' ? 1 : 0;
  std::uint64_t digits = 0;
  const char* const point = take_digits(at += negative, digits);
  const char* const fraction = *point == '.' ? point + 1 : point;
  const char* const end = fraction != point ? take_digits(fraction, digits) : point;
  if (point == at || end - at > 15) return nullptr;
  const double power = exact_powers_of_ten[end - fraction];
  const auto exact = static_cast<double>(static_cast<std::int64_t>(digits));
  const double wide = exact / power;
  if (!narrows_plainly(wide, exact, power)) return nullptr;
  number = std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(wide)) | negative << 31U);
  return end;
}

/// Takes records, lists, numbers, enums and strings, with blank lines, comment lines, CRLF, spaces round `=`
/// and properties left out. At anything else it gives up, with nothing committed, and the general parser
/// starts afresh.
class LineReplay {
 public:
  LineReplay(Load& load, std::string_view text, std::size_t max_depth) noexcept
      : load_(load), next_(text.data()), end_(next_ + text.size()), levels_left_(max_depth) {}

  bool read_all(const Place& root, const Trail& trail) {
    if (shape(root.type) != Shape::record || next_ == end_ || end_[-1] != '\n') return false;
    start_line(next_);
    if (!read_record(root, 0, trail) || next_ != end_) return false;
    for (const Lack& lack : lacks_) {
      if (!load_.lacks(*lack.property, lack.record, trail.along(lack.path))) return false;
    }
    return true;
  }

  /// False if no line was a comment, so that the text need not be searched for its marks.
  [[nodiscard]] bool met_comment() const noexcept { return met_comment_; }

 private:
  struct Lack {
    const Property* property;
    Place record;
    std::string path;
  };

  [[nodiscard]] std::size_t left() const noexcept { return static_cast<std::size_t>(end_ - next_); }

  static const char* after_spaces(const char* at) noexcept {
    while (*at == ' ' || *at == '\t') ++at;
    return at;
  }

  /// Goes on to the first line from `at` that is neither blank nor a comment.
  TAIN_DETAIL_INLINE void start_line(const char* at) noexcept {
    next_ = at;
    if (at != end_ && static_cast<unsigned char>(*at) <= '#') [[unlikely]]
      skip_comments();
  }

  /// It stays at a comment that is not UTF-8, which is then a line that nothing takes.
  TAIN_DETAIL_NOINLINE void skip_comments() noexcept {
    for (const char* at = next_;;) {
      while (at != end_ && is_blank(*at)) ++at;
      next_ = at;
      if (at == end_ || *at != '#') return;
      met_comment_ = true;
      for (std::size_t length = 0; *at != '\n' && *at != '\r'; at += length) {
        length = utf8_length({at, end_});
        if (length == 0 || *at == '\0') return;
      }
    }
  }

  /// Whether the present line starts with the first `length` bytes of `path`.
  [[nodiscard]] TAIN_DETAIL_INLINE bool continues(const char* path, std::size_t length) const noexcept {
    return length == 0 || (length < left() && Name(next_, length) == Name(path, length));
  }

  /// The first `used` bytes of the present line are the path to `place`, and more follow.
  TAIN_DETAIL_INLINE bool read(const Place& place, std::size_t used, const Trail& trail) {
    const char* sign = next_ + used;
    if (*sign != '=' && *(sign = after_spaces(sign)) != '=') return read_parts(place, used, trail);
    const char* const value = after_spaces(sign + 1);
    const Scalar scalar = shape(place.type) == Shape::scalar ? raw(place.type).scalar : Scalar::none;
    if (scalar == Scalar::i32) return read_number<std::int32_t>(place, value, trail);
    return scalar == Scalar::f32 ? read_number<float>(place, value, trail) : read_word(place, value, trail);
  }

  template <class T>
  TAIN_DETAIL_INLINE bool read_number(const Place& place, const char* value, const Trail& trail) {
    T number = 0;
    const char* end = take_short_number(value, number);
    if (end != nullptr && *end == '\r') ++end;
    if (end == nullptr || *end != '\n') [[unlikely]]
      return read_word(place, value, trail);
    start_line(end + 1);
    return load_.put(place, load_as<std::uint32_t>(&number), trail);
  }

  TAIN_DETAIL_NOINLINE bool read_word(const Place& place, const char* value, const Trail& trail) {
    const char* end = value;
    while (*end != '\n') ++end;
    start_line(end + 1);
    while (end != value && is_blank(end[-1])) --end;
    const std::string_view text(value, end);
    switch (shape(place.type)) {
      case Shape::scalar:
        return load_.put_number(place, text, trail);
      case Shape::enumeration:
        if (is_bare_string(text) && load_.put_enum(place, text, trail)) return true;
        // A retired enumerator is left to the general parser too.
        load_.take_absent();
        return false;
      case Shape::std_string:
      case Shape::string:
        return is_bare_string(text) ? load_.put_string(place, text, trail) : read_quoted(place, text, trail);
      case Shape::sequence:
        return text == "[]" && levels_left_ != 0 && !ops<SequenceOps>(place.type).fixed &&
               renew_sequence(place.type, load_.renew(place), 0);
      case Shape::form:
        return is_duration(place.type) && is_plain_text(text) && !is_bare_count(text) &&
               load_.put_duration(place, text, trail);
      case Shape::record:
      case Shape::table:
      case Shape::holder:
      case Shape::variant:
      case Shape::reference:
      case Shape::opaque:
        break;
    }
    return false;
  }

  TAIN_DETAIL_NOINLINE bool read_quoted(const Place& place, std::string_view text, const Trail& trail) {
    std::string string;
    return text.starts_with('"') && is_plain_text(text) && take_quoted(text, string) && text.empty() &&
           load_.put_string(place, string, trail);
  }

  bool read_parts(const Place& place, std::size_t used, const Trail& trail) {
    return shape(place.type) == Shape::record
               ? read_record(place, used, trail)
               : shape(place.type) == Shape::sequence && read_sequence(place, used, trail);
  }

  static constexpr Traits unusual =
      trait::extras | trait::versioned | trait::positional | trait::unsavable | trait::hollow;

  TAIN_DETAIL_INLINE bool read_record(const Place& place, std::size_t used, const Trail& trail) {
    return has_trait(place.type, unusual | trait::setters) ? read_with_setters(place, used, trail)
                                                           : read_properties(place, used, trail);
  }

  /// No setter may run before it is known that this way will reach the end. Those of a live record wait.
  TAIN_DETAIL_NOINLINE bool read_with_setters(const Place& place, std::size_t used, const Trail& trail) {
    if (has_trait(place.type, unusual) || !place.live) return false;
    const std::size_t lacking = lacks_.size();
    return load_.into_record(place, trail, [&] { return read_properties(place, used, trail); }) &&
           lacks_.size() == lacking;
  }

  /// The line may yet come, out of order, so no default object is made before the end.
  TAIN_DETAIL_NOINLINE bool pass_over(const Property& property, const Place& record, const Trail& trail) {
    if (record.origin == nullptr) return can_lack(property);
    // Nothing is left to do, and the origin of an array's element would not last until the end.
    if (record.origin->keeps() && !has_trait(record.type, trait::setters)) return true;
    lacks_.push_back({&property, record, trail.field(property.name()).path()});
    return true;
  }

  bool read_properties(const Place& place, std::size_t used, const Trail& trail) {
    if (levels_left_ == 0 || (used != 0 && next_[used] != '.')) return false;
    if (used != 0) ++used;
    --levels_left_;
    const char* const path = next_;
    for (const Property& property : place.type.properties()) {
      const PropertyData& data = raw(property);
      if ((data.flags & flag::saved) == 0) continue;
      const std::size_t length = used + data.name.size;
      if (!continues(path, used) || length >= left() || Name(next_ + used, data.name.size) != data.name ||
          (next_[length] != '=' && is_name_char(next_[length]))) {
        if (!pass_over(property, place, trail)) return false;
        continue;
      }
      const Trail inner = trail.field(property.name());
      if (Load::is_unusual(data) || (data.flags & flag::named) != 0) [[unlikely]] {
        if (!read_unusual(property, place, length, inner)) return false;
        continue;
      }
      const Place part{*data.type, advance(place.address, data.offset), place.live, data.marks->bounds,
                       place.origin};
      if (!read(part, length, inner)) return false;
    }
    ++levels_left_;
    return next_ != path;
  }

  TAIN_DETAIL_NOINLINE bool read_unusual(const Property& property, const Place& record, std::size_t used,
                                         const Trail& trail) {
    // Nor may a hook, as that of a copy would.
    if (raw(property).accessor != nullptr && !(record.live && is_leaf(property.type()))) return false;
    return is_plain_name(property.name()) &&
           load_.into_property(property, record, trail,
                               [&](const Place& part) { return read(part, used, trail); });
  }

  /// The length of the present line's path up to the end of `[index]`, or 0 if that is not what follows.
  [[nodiscard]] std::size_t after_index(const char* path, std::size_t used,
                                        std::size_t index) const noexcept {
    if (!continues(path, used) || used >= left() || next_[used] != '[') return 0;
    if (next_[used + 1] == '0' && next_[used + 2] != ']') return 0;
    std::size_t found = 0;
    const auto parsed = std::from_chars(next_ + used + 1, end_, found);
    return parsed.ec == std::errc() && *parsed.ptr == ']' && found == index
               ? static_cast<std::size_t>(parsed.ptr + 1 - next_)
               : 0;
  }

  /// Looks ahead over the lines of a list. It counts indices that are there, so no line can declare a size.
  std::size_t count_elements(std::size_t used) noexcept {
    const char* const path = next_;
    std::size_t count = 0;
    for (; next_ != end_; start_line(static_cast<const char*>(std::memchr(next_, '\n', left())) + 1)) {
      if (count != 0 && after_index(path, used, count - 1) != 0) continue;
      if (after_index(path, used, count) == 0) break;
      ++count;
    }
    next_ = path;
    return count;
  }

  TAIN_DETAIL_NOINLINE bool read_sequence(const Place& place, std::size_t used, const Trail& trail) {
    const std::size_t count = count_elements(used);
    SequenceRead list(load_, place);
    if (count == 0 || levels_left_ == 0 || !list.start(count, trail)) return false;
    const Elements elements = list.elements();
    if (elements.size() != count) return false;
    --levels_left_;
    const char* const path = next_;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t length = after_index(path, used, i);
      const Trail at = trail.index(i);
      const auto read_element = [&](const Place& element) { return read(element, length, at); };
      if (length == 0 || !list.into_element(elements, i, at, read_element)) return false;
    }
    ++levels_left_;
    return true;
  }

  Load& load_;
  const char* next_;  // the start of the present line
  const char* end_;   // the text ends in a line feed, so no search for one needs to look at this
  std::size_t levels_left_;
  std::vector<Lack> lacks_;
  bool met_comment_ = false;
};

}  // namespace tain::detail
