// The pass over JSON text that comes before any reading. It looks only at quotes, brackets and commas.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include <tain/detail/json/scanner.hpp>

namespace tain::detail {

/// Finds the size of every list, so that each is allocated once, and checks the depth. It is right up to the
/// first fault in the syntax, and reading never gets further than that.
template <class Block>
class JsonListMeasure {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the buffer is storage
  JsonListMeasure(const BasicJsonScanner<Block>& text, std::vector<std::uint32_t>& sizes) noexcept
      : text_(text), sizes_(sizes) {}

  /// Adds the sizes in the order in which the lists open. False if the text is too deep, or ends inside a
  /// string or a bracket.
  TAIN_DETAIL_NOINLINE bool run(std::size_t max_depth) {
    Level* outer = few_;
    std::size_t depth = 0;
    Level level{no_list, 0};
    const std::size_t size = text_.rest(text_.begin()).size();
    std::uint64_t in_string = 0;
    for (std::size_t done = 0; done < size; done += 64) {
      const char* const start = text_.begin() + done;
      Marks marks = marks_in(text_.window(start));
      in_string = spread_quotes(marks.quotes) ^ (0 - (in_string >> 63U));
      marks.commas &= ~in_string;
      for (marks.brackets &= ~in_string; marks.brackets != 0; marks.brackets &= marks.brackets - 1) {
        const char* const bracket = start + std::countr_zero(marks.brackets);
        const std::uint64_t before = marks.brackets ^ (marks.brackets - 1);
        if (level.slot != no_list) level.commas += count_bits(marks.commas & before);
        marks.commas &= ~before;
        if (*bracket == '[' || *bracket == '{') {
          if (depth == max_depth) return false;
          if (depth >= std::size(few_)) [[unlikely]]
            outer = make_room(depth);
          outer[depth++] = level;
          level = {*bracket == '[' ? add_list() : no_list, 0};
        } else {
          if (depth == 0) return false;
          if (level.slot != no_list) sizes_[level.slot] = level.commas + (follows_opening(bracket) ? 0 : 1);
          level = outer[--depth];
        }
      }
      if (level.slot != no_list) level.commas += count_bits(marks.commas);
    }
    return depth == 0 && in_string >> 63U == 0;
  }

 private:
  static constexpr std::uint32_t no_list = UINT32_MAX;

  struct Level {
    std::uint32_t slot;  // in `sizes_`
    std::uint32_t commas;
  };

  /// A bit for each of 64 bytes.
  struct Marks {
    std::uint64_t quotes = 0;
    std::uint64_t commas = 0;
    std::uint64_t brackets = 0;
  };

  template <class Test>
  TAIN_DETAIL_INLINE static std::uint64_t where(const Block (&parts)[4], Test test) noexcept {
    return std::uint64_t{test(parts[0]).bits() | test(parts[1]).bits() << 16U} |
           std::uint64_t{test(parts[2]).bits() | test(parts[3]).bits() << 16U} << 32U;
  }

  struct Is {
    Block wanted;
    TAIN_DETAIL_INLINE Block operator()(Block bytes) const noexcept { return bytes.equals(wanted); }
  };

  struct IsBracket {
    TAIN_DETAIL_INLINE Block operator()(Block bytes) const noexcept {
      // A square bracket differs from a brace in this bit alone.
      const Block braces = bytes | Block::all(0x20);
      return braces.equals(Block::all('{')) | braces.equals(Block::all('}'));
    }
  };

  TAIN_DETAIL_INLINE Marks marks_in(const char* bytes) noexcept {
    const Block parts[] = {Block::load(bytes), Block::load(bytes + 16), Block::load(bytes + 32),
                           Block::load(bytes + 48)};
    Marks marks{where(parts, Is{Block::all('"')}), where(parts, Is{Block::all(',')}),
                where(parts, IsBracket())};
    const Is slash{Block::all('\\')};
    if (((slash(parts[0]) | slash(parts[1]) | slash(parts[2]) | slash(parts[3])).bits() | starts_escaped_) !=
        0) [[unlikely]]
      marks.quotes &= ~escaped_by(where(parts, slash));
    return marks;
  }

  TAIN_DETAIL_INLINE std::uint64_t escaped_by(std::uint64_t backslashes) noexcept {
    std::uint64_t escaped = starts_escaped_;
    std::uint64_t last = 0;
    for (backslashes &= ~escaped; backslashes != 0; backslashes &= ~(last | last << 1U)) {
      last = backslashes & (0 - backslashes);
      escaped |= last << 1U;
    }
    starts_escaped_ = static_cast<std::uint32_t>(last >> 63U);
    return escaped;
  }

  /// Sets the bits that have an odd number of quotes at or before them.
  TAIN_DETAIL_INLINE static std::uint64_t spread_quotes(std::uint64_t bits) noexcept {
    bits ^= bits << 1U;
    bits ^= bits << 2U;
    bits ^= bits << 4U;
    bits ^= bits << 8U;
    bits ^= bits << 16U;
    return bits ^ bits << 32U;
  }

  /// `std::popcount` is a call where the target may lack the instruction. Compilers know this form too.
  TAIN_DETAIL_INLINE static std::uint32_t count_bits(std::uint64_t bits) noexcept {
    bits -= bits >> 1U & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2U & 0x3333333333333333);
    return static_cast<std::uint32_t>(((bits + (bits >> 4U)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >>
                                      56U);
  }

  TAIN_DETAIL_INLINE static bool follows_opening(const char* bracket) noexcept {
    while (static_cast<unsigned char>(*--bracket) <= ' ') {
    }
    return *bracket == '[';
  }

  TAIN_DETAIL_INLINE std::uint32_t add_list() {
    sizes_.push_back(0);
    return static_cast<std::uint32_t>(sizes_.size() - 1);
  }

  TAIN_DETAIL_NOINLINE Level* make_room(std::size_t depth) {
    if (many_.empty()) many_.assign(std::begin(few_), std::end(few_));
    if (depth == many_.size()) many_.resize(2 * depth);
    return many_.data();
  }

  const BasicJsonScanner<Block>& text_;
  std::vector<std::uint32_t>& sizes_;
  std::uint32_t starts_escaped_ = 0;
  Level few_[32];
  std::vector<Level> many_;
};

}  // namespace tain::detail
