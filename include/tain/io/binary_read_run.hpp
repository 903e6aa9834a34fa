// The quick way to read numbers, enums and strings into an object that belongs to the load. A run says
// nothing and keeps no path: at anything unusual it gives up, and the reader goes over its fields one by one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tain/io/binary_bytes.hpp>
#include <tain/value/number_text.hpp>
#include <tain/value/parts.hpp>

namespace tain::detail::wire {

/// Stands for a path with its indices and keys left out. A field adds its own; a container scrambles it.
using Site = std::uint64_t;

constexpr Site scrambled(Site site, std::uint64_t salt = 0) noexcept {
  site = (site + 1 + salt * 0x9e3779b97f4a7c15) * 0xbf58476d1ce4e5b9;
  site = (site ^ (site >> 29U)) * 0x94d049bb133111eb;
  return site ^ (site >> 32U);
}

/// Counts how often each note has come up, so that a long list does not repeat it for every element.
class Tally {
 public:
  enum class Turn : std::uint8_t { here, everywhere, silent };

  Turn next(Site site) {
    std::size_t& count = counts_[site];
    ++count;
    return count <= one_by_one ? Turn::here : count == one_by_one + 1 ? Turn::everywhere : Turn::silent;
  }

  [[nodiscard]] bool is_silent(Site site) const {
    const auto found = counts_.find(site);
    return found != counts_.end() && found->second > one_by_one;
  }

 private:
  static constexpr std::size_t one_by_one = 10;
  std::map<Site, std::size_t> counts_;
};

/// What the values of a file's enum have turned out to be in this build.
class Meanings {
 public:
  struct Meaning {
    std::uint64_t bits = 0;
    bool known = false;
    bool noted = false;    // or refused
    bool retired = false;  // the place keeps its value
  };

  [[nodiscard]] Meaning find(std::uint64_t saved_bits) const {
    if (saved_bits < small_.size()) return small_[saved_bits];
    const auto found = others_.find(saved_bits);
    return found != others_.end() ? found->second : Meaning{};
  }

  void add(std::uint64_t saved_bits, Meaning meaning) {
    if (saved_bits < 64 && saved_bits >= small_.size()) small_.resize(saved_bits + 1);
    (saved_bits < 64 ? small_[saved_bits] : others_[saved_bits]) = meaning;
  }

 private:
  std::vector<Meaning> small_;
  std::map<std::uint64_t, Meaning> others_;
};

/// Turns one number into another exactly as printing and parsing it would, so that `0.1f` widens to `0.1`.
inline bool convert_number(Scalar from, std::uint64_t bits, Scalar to, std::uint64_t& converted) noexcept {
  if (from == to) {
    converted = bits;
    return true;
  }
  // Rounding a double gives what parsing its digits gives, unless it is halfway between two floats.
  const auto real = std::bit_cast<double>(bits);
  const bool rounds_alike = from == Scalar::f64 && to == Scalar::f32 && (bits & 0x1fffffffU) != 0x10000000 &&
                            (real > 0x1p-126 || real < -0x1p-126);
  if (rounds_alike || (is_whole(from) && (is_whole(to) || width_of(from) < 8)))
    return store_number(to, load_number(from, &bits), &converted) == Fit::fits;
  char digits[longest_number];
  return parse_scalar(to, {digits, print_scalar(digits, from, &bits)}, &converted) == Fit::fits;
}

struct ReadStep {
  enum class Op : std::uint8_t {
    copy,
    check,       // looks ahead into the next copy: `((bits - low) & mask) <= high`
    check_real,  // the same, for a float between the doubles `low` and `high`
    string,
    skip,
    skip_string,
    convert,
    translate,
  };

  Op op = Op::copy;
  Scalar from = Scalar::none;
  Scalar to = Scalar::none;
  std::size_t offset = 0;  // in the object; for a check, in the input
  std::size_t size = 0;
  std::uint64_t mask = 0;
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  const bounded* bounds = nullptr;
  const Meanings* meanings = nullptr;
  Site site = 0;

  [[nodiscard]] bool is_check() const noexcept { return op == Op::check || op == Op::check_real; }
};

struct ReadRun {
  using Op = ReadStep::Op;

  std::vector<ReadStep> steps;
  std::size_t levels = 0;
  /// Whether it drops or renames a field, and so must wait until those notes have been given.
  bool noted = false;

  explicit operator bool() const noexcept { return !steps.empty(); }
  [[nodiscard]] bool copies_all_of(const Type& type) const noexcept {
    return steps.size() == 1 && steps[0].op == Op::copy && steps[0].size == type.size() && !noted;
  }

  /// Joins a copy to the one before it where their fields are adjacent.
  void add(ReadStep step) {
    std::size_t last = steps.size();
    while (last != 0 && steps[last - 1].is_check()) --last;
    if (last-- != 0 && step.op == Op::copy && steps[last].op == Op::copy &&
        steps[last].offset + steps[last].size == step.offset) {
      for (std::size_t i = last + 1; i < steps.size(); ++i) steps[i].offset += steps[last].size;
      step.offset = steps[last].offset;
      step.size += steps[last].size;
      steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(last));
    }
    steps.push_back(step);
  }

  void add(const ReadRun& part, std::size_t offset, Site site) {
    for (ReadStep step : part.steps) {
      if (!step.is_check()) step.offset += offset;
      step.site += site;
      add(step);
    }
    levels = std::max(levels, part.levels);
    noted = noted || part.noted;
  }

  /// Reads up to `count` objects that are `stride` apart, and gives how many. `cursor` stops after the last
  /// whole one. The next may be partly written, but only with values that reading it again will also give.
  std::size_t read(Cursor& cursor, void* first, std::size_t count, std::size_t stride, Site site,
                   const Tally& tally) const {
    const std::span<const ReadStep> all = steps;
    Cursor in = cursor;
    char* object = static_cast<char*>(first);
    for (std::size_t done = 0; done < count; ++done, object += stride) {
      const char* const start = in.next;
      for (const ReadStep& step : all) {
        if (!take(step, in, object, site, tally)) [[unlikely]] {
          cursor.next = start;
          return done;
        }
      }
    }
    cursor.next = in.next;
    return count;
  }

 private:
  TAIN_DETAIL_INLINE static bool take(const ReadStep& step, Cursor& in, char* object, Site site,
                                      const Tally& tally) {
    const char* const at = in.next;
    if (step.op == Op::copy) {
      if (!in.skip(step.size)) return false;
      copy_bytes(object + step.offset, at, step.size);
      return true;
    }
    if (step.op == Op::check) {
      return step.offset <= in.left() &&
             ((load_as<std::uint64_t>(at + step.offset) - step.low) & step.mask) <= step.high;
    }
    if (step.op == Op::string || step.op == Op::skip_string) {
      std::string_view text;
      if (!in.string(text)) return false;
      if (step.op == Op::string) assign(as<std::string>(object + step.offset), text);
      return true;
    }
    if (step.op == Op::check_real) return step.offset <= in.left() && is_between(step, at + step.offset);
    return in.skip(step.size) && (step.op == Op::skip || change(step, at, object + step.offset, site, tally));
  }

  // Unlike std::string::assign this is inlined, and need not allow for the text being a part of the string.
  TAIN_DETAIL_INLINE static void assign(std::string& target, std::string_view text) {
    target.resize_and_overwrite(text.size(), [text](char* chars, std::size_t /*room*/) {
      copy_bytes(chars, text.data(), text.size());
      return text.size();
    });
  }

  static bool is_between(const ReadStep& step, const char* at) noexcept {
    const double value = step.from == Scalar::f32 ? load_as<float>(at) : load_as<double>(at);
    return !is_nan(value) && value >= std::bit_cast<double>(step.low) &&
           value <= std::bit_cast<double>(step.high);
  }

  TAIN_DETAIL_NOINLINE static bool change(const ReadStep& step, const char* at, char* target, Site site,
                                          const Tally& tally) {
    const std::uint64_t saved_bits = load_as<std::uint64_t>(at) & mask_of(step.from);
    std::uint64_t bits = 0;
    if (step.op == Op::translate) {
      const Meanings::Meaning meaning = step.meanings->find(saved_bits);
      if (!meaning.known || (meaning.noted && !tally.is_silent(scrambled(site + step.site, saved_bits + 1))))
        return false;
      if (meaning.retired) return true;
      bits = meaning.bits;
    } else if (!convert_number(step.from, saved_bits, step.to, bits)) {
      return false;
    }
    if (Number nearest; step.bounds != nullptr && !is_within(step.to, &bits, *step.bounds, nearest))
      return false;
    with_scalar(step.to, [&]<class T>(T) { std::memcpy(target, &bits, sizeof(T)); });
    return true;
  }
};

}  // namespace tain::detail::wire
