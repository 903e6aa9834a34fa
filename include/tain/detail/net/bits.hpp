// Writes and reads runs of bits, lowest first.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include <tain/detail/value/number.hpp>

namespace tain::detail::replication {

static_assert(std::endian::native == std::endian::little, "tain::net needs a little-endian machine");

/// The most that one `put` or `take` moves without being split.
inline constexpr unsigned bits_at_once = 56;

constexpr std::uint64_t low_bits(std::size_t count) noexcept {
  return count >= 64 ? UINT64_MAX : (std::uint64_t{1} << count) - 1;
}

/// Small steps in either direction become small numbers, and the step to the next is the smallest.
constexpr std::uint64_t step_code(std::uint64_t from, std::uint64_t to) noexcept {
  return to > from ? 2 * (to - from - 1) : 2 * (from - to) + 1;
}
constexpr std::uint64_t after_step(std::uint64_t from, std::uint64_t code) noexcept {
  return code % 2 == 0 ? from + code / 2 + 1 : from - code / 2;
}

/// Counts are Exp-Golomb codes: `order` is how many low bits go as they are.
constexpr std::size_t count_bits(std::uint64_t count, unsigned order = 0) noexcept {
  return 2 * static_cast<std::size_t>(std::bit_width((count >> order) + 1)) - 1 + order;
}

/// Writes into memory that has 8 bytes to spare. It is a value, so a loop can keep it in registers.
struct BitCursor {
  char* next = nullptr;
  std::uint64_t pending = 0;
  unsigned filled = 0;

  /// `value` has no bits above `count`, which is at most `bits_at_once`.
  TAIN_DETAIL_INLINE void put(std::uint64_t value, unsigned count) noexcept {
    pending |= value << filled;
    filled += count;
    store_as(next, pending);
    next += filled / 8;
    pending >>= filled & ~7U;
    filled &= 7U;
  }

  /// Up to 64.
  TAIN_DETAIL_INLINE void put_wide(std::uint64_t value, unsigned count) noexcept {
    if (count <= bits_at_once) [[likely]]
      return put(value, count);
    put(value & UINT32_MAX, 32);
    put(value >> 32U, count - 32);
  }

  /// Below 2 to the 27th.
  TAIN_DETAIL_INLINE void put_count(std::uint64_t count, unsigned order = 0) noexcept {
    const std::uint64_t high = (count >> order) + 1;
    const auto zeros = static_cast<unsigned>(std::bit_width(high)) - 1;
    const std::uint64_t rest = (high ^ (std::uint64_t{1} << zeros)) << order | (count & low_bits(order));
    put((rest << 1U | 1U) << zeros, 2 * zeros + 1 + order);
  }
};

/// Writes `bits_at_once` bits to each word, and leaves the last word in `pending`. Unlike a BitCursor's, its
/// stores do not overlap, so reading them back at once does not stall.
struct ChunkCursor {
  std::uint64_t* next = nullptr;
  std::uint64_t pending = 0;
  unsigned filled = 0;

  /// `value` has no bits above `count`, which is at most 64.
  TAIN_DETAIL_INLINE void put_wide(std::uint64_t value, unsigned count) noexcept {
    pending |= value << filled;
    for (filled += count; filled > bits_at_once;) {
      *next++ = pending & low_bits(bits_at_once);
      filled -= bits_at_once;
      pending = value >> (count - filled);
    }
  }
};

class BitWriter {
 public:
  BitWriter() { clear(); }
  BitWriter(const BitWriter&) = delete;
  BitWriter& operator=(const BitWriter&) = delete;
  ~BitWriter() = default;

  void clear() noexcept { at_ = {buffer_.data(), 0, 0}; }
  [[nodiscard]] std::size_t bits() const noexcept { return bits_to(at_); }
  [[nodiscard]] std::size_t bits_to(const BitCursor& at) const noexcept {
    return static_cast<std::size_t>(at.next - buffer_.data()) * 8 + at.filled;
  }
  /// Padded with zeros.
  [[nodiscard]] std::string_view bytes() const noexcept { return {buffer_.data(), (bits() + 7) / 8}; }

  /// The cursor, with room for this many more bytes.
  TAIN_DETAIL_INLINE BitCursor& room(std::size_t count) {
    if (static_cast<std::size_t>(buffer_.data() + buffer_.size() - at_.next) < count + 16) [[unlikely]]
      grow(count);
    return at_;
  }

  // Out of line, since they have many callers. The loops that must be fast use a cursor.
  TAIN_DETAIL_NOINLINE void put(std::uint64_t value, unsigned count) { room(16).put_wide(value, count); }

  /// One of 2^26 or more needs `take_large`. It is below 2^60.
  TAIN_DETAIL_NOINLINE void put_count(std::uint64_t count, unsigned order = 0) {
    if (count >> 26U == 0) [[likely]]
      return room(8).put_count(count, order);
    const std::uint64_t high = (count >> order) + 1;
    const auto zeros = static_cast<unsigned>(std::bit_width(high)) - 1;
    put(std::uint64_t{1} << zeros, zeros + 1);
    put(count & low_bits(order), order);
    put(high & low_bits(zeros), zeros);
  }

  /// Gives it back, to be tested.
  bool put_flag(bool flag) { return put(flag ? 1 : 0, 1), flag; }

  /// `count` bits of `from`, starting at bit `first`.
  TAIN_DETAIL_NOINLINE void put_bits(std::string_view from, std::size_t first, std::size_t count) {
    BitCursor& at = room(count / 8 + 8);
    for (const std::size_t end = first + count; first < end; first += bits_at_once) {
      std::uint64_t word = 0;
      first / 8 + sizeof word <= from.size()
          ? void(word = load_as<std::uint64_t>(from.data() + first / 8))
          : void(from.copy(reinterpret_cast<char*>(&word), sizeof word, first / 8));
      const auto taken = static_cast<unsigned>(std::min<std::size_t>(bits_at_once, end - first));
      at.put(word >> (first % 8) & low_bits(taken), taken);
    }
  }

  void put_text(std::string_view text) {
    put_count(text.size(), 2);
    put_bits(text, 0, 8 * text.size());
  }

  static constexpr std::size_t text_bits(std::size_t size) noexcept { return count_bits(size, 2) + 8 * size; }

 private:
  TAIN_DETAIL_NOINLINE void grow(std::size_t count) {
    const auto used = static_cast<std::size_t>(at_.next - buffer_.data());
    buffer_.resize(2 * (used + count) + 64);
    at_.next = buffer_.data() + used;
  }

  std::string buffer_;
  BitCursor at_;
};

/// Past the end it gives zeros, and `failed()` is true from then on.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) noexcept : bytes_(bytes) {}
  explicit BitReader(std::span<const std::byte> bytes) noexcept
      : bytes_(reinterpret_cast<const char*>(bytes.data()), bytes.size()) {}

  [[nodiscard]] bool failed() const noexcept { return failed_; }
  [[nodiscard]] std::size_t left() const noexcept { return 8 * bytes_.size() - position_; }
  /// Whether all went well, and only the zeros that pad the last byte are left.
  [[nodiscard]] bool ends_here() noexcept {
    return left() < 8 && take(static_cast<unsigned>(left())) == 0 && !failed_;
  }

  std::uint64_t fail() noexcept {
    failed_ = true;
    position_ = 8 * bytes_.size();
    return 0;
  }

  TAIN_DETAIL_NOINLINE std::uint64_t take(unsigned count) noexcept {
    if (count > left()) return fail();
    if (count > bits_at_once) {
      const std::uint64_t low = take(32);
      return low | take(count - 32) << 32U;
    }
    std::uint64_t word = 0;
    bytes_.copy(reinterpret_cast<char*>(&word), sizeof word, position_ / 8);
    word >>= position_ % 8;
    position_ += count;
    return word & low_bits(count);
  }

  bool take_flag() noexcept { return take(1) != 0; }

  TAIN_DETAIL_NOINLINE std::uint64_t take_count(unsigned order = 0, unsigned most_zeros = 27) noexcept {
    unsigned zeros = 0;
    while (!take_flag()) {
      if (++zeros > most_zeros) return fail();
    }
    const std::uint64_t rest = take(zeros + order);
    return ((std::uint64_t{1} << zeros | rest >> order) - 1) << order | (rest & low_bits(order));
  }

  std::uint64_t take_large(unsigned order = 0) noexcept { return take_count(order, 60 - order); }

  TAIN_DETAIL_NOINLINE std::string take_text() {
    const std::uint64_t size = take_count(2);
    if (size > left() / 8) return fail(), std::string();
    std::string text(static_cast<std::size_t>(size), '\0');
    for (std::size_t done = 0; done < text.size(); done += 7) {
      const std::size_t count = std::min<std::size_t>(7, text.size() - done);
      const std::uint64_t word = take(static_cast<unsigned>(8 * count));
      std::memcpy(&text[done], &word, count);
    }
    return text;
  }

 private:
  std::string_view bytes_;
  std::size_t position_ = 0;
  bool failed_ = false;
};

TAIN_DETAIL_COLD inline std::unexpected<Error> malformed(Pieces what) {
  return failure(ErrorCode::corrupt, {"the packet is malformed: ", join(what)});
}

}  // namespace tain::detail::replication
