// The quick way to load text: it expects exactly the lines that saving would write, in their order.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstring>
#include <string_view>

#include <tain/io/text_writer.hpp>
#include <tain/value/load.hpp>

namespace tain::detail {

/// Takes records, lists, numbers, enums and plain strings. At anything else it gives up, with nothing
/// committed, and the general parser starts afresh.
class LineReplay {
 public:
  LineReplay(Load& load, std::string_view text, std::size_t max_depth) noexcept
      : load_(load), next_(text.data()), end_(next_ + text.size()), levels_left_(max_depth) {}

  bool read_all(const Place& root, const Trail& trail) {
    return shape(root.type) == Shape::record && next_ != end_ && end_[-1] == '\n' &&
           read_record(root, 0, trail) && next_ == end_;
  }

 private:
  [[nodiscard]] std::size_t left() const noexcept { return static_cast<std::size_t>(end_ - next_); }

  /// Whether the present line starts with the first `length` bytes of `path`.
  [[nodiscard]] TAIN_DETAIL_INLINE bool continues(const char* path, std::size_t length) const noexcept {
    return length == 0 || (length < left() && Name(next_, length) == Name(path, length));
  }

  /// The first `used` bytes of the present line are the path to `place`, and more follow.
  TAIN_DETAIL_INLINE bool read(const Place& place, std::size_t used, const Trail& trail) {
    if (next_[used] != '=') return read_parts(place, used, trail);
    const char* const value = next_ + used + 1;
    switch (raw(place.type).shape == Shape::scalar ? raw(place.type).scalar : Scalar::none) {
      case Scalar::i32:
        return read_number<std::int32_t>(place, value, trail);
      case Scalar::f32:
        return read_number<float>(place, value, trail);
      default:
        return read_word(place, value, trail);
    }
  }

  template <class T>
  TAIN_DETAIL_INLINE bool read_number(const Place& place, const char* value, const Trail& trail) {
    T number = 0;
    const auto parsed = std::from_chars(value, end_, number);
    if (parsed.ec != std::errc() || *parsed.ptr != '\n') return false;
    next_ = parsed.ptr + 1;
    return load_.put(place, load_as<std::uint32_t>(&number), trail);
  }

  bool read_word(const Place& place, const char* value, const Trail& trail) {
    const char* end = value;
    while (*end != '\n') ++end;
    next_ = end + 1;
    const std::string_view text(value, end);
    switch (shape(place.type)) {
      case Shape::scalar:
        return load_.put_number(place, text, trail);
      case Shape::enumeration:
        return is_plain_text(text) && load_.put_enum(place, text, trail);
      case Shape::std_string:
      case Shape::string:
        return is_bare_string(text) && load_.put_string(place, text, trail);
      case Shape::sequence:
        return text == "[]" && levels_left_ != 0 && !ops<SequenceOps>(place.type).fixed &&
               renew_sequence(place.type, load_.renew(place), 0);
      default:
        return false;
    }
  }

  bool read_parts(const Place& place, std::size_t used, const Trail& trail) {
    return shape(place.type) == Shape::record
               ? read_record(place, used, trail)
               : shape(place.type) == Shape::sequence && read_sequence(place, used, trail);
  }

  bool read_record(const Place& place, std::size_t used, const Trail& trail) {
    constexpr std::uint16_t unusual = trait::versioned | trait::positional | trait::unsavable | trait::hollow;
    if (has_trait(place.type, unusual) || levels_left_ == 0 || (used != 0 && next_[used++] != '.'))
      return false;
    --levels_left_;
    const char* const path = next_;
    for (const Property& property : place.type.properties()) {
      const PropertyData& data = raw(property);
      if ((data.flags & flag::saved) == 0) continue;
      // A setter must not run before it is known that this way will reach the end.
      if (data.accessor != nullptr || !continues(path, used)) return false;
      if (used + data.name.size >= left() || Name(next_ + used, data.name.size) != data.name) return false;
      const Place part{*data.type, advance(place.address, data.offset), place.live, data.marks->bounds};
      if (!read(part, used + data.name.size, trail.field(property.name()))) return false;
    }
    ++levels_left_;
    return next_ != path;
  }

  /// The length of the present line's path up to the end of `[index]`, or 0 if that is not what follows.
  [[nodiscard]] std::size_t after_index(const char* path, std::size_t used,
                                        std::size_t index) const noexcept {
    if (!continues(path, used) || used >= left() || next_[used] != '[') return 0;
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
    for (; next_ != end_; next_ = static_cast<const char*>(std::memchr(next_, '\n', left())) + 1) {
      if (count != 0 && after_index(path, used, count - 1) != 0) continue;
      if (after_index(path, used, count) == 0) break;
      ++count;
    }
    next_ = path;
    return count;
  }

  TAIN_DETAIL_NOINLINE bool read_sequence(const Place& place, std::size_t used, const Trail& trail) {
    const std::size_t count = count_elements(used);
    void* const target = load_.renew(place);
    if (count == 0 || levels_left_ == 0 || !renew_sequence(place.type, target, count)) return false;
    const Elements elements(place.type, target);
    if (elements.size() != count) return false;
    --levels_left_;
    const char* const path = next_;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t length = after_index(path, used, i);
      if (length == 0 || !read(place.part(elements.type(), elements[i]), length, trail.index(i)))
        return false;
    }
    ++levels_left_;
    return true;
  }

  Load& load_;
  const char* next_;  // the start of the present line
  const char* end_;   // the text ends in a line feed, so no search for one needs to look at this
  std::size_t levels_left_;
};

}  // namespace tain::detail
