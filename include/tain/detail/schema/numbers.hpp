// What a save holds as a bare number, so that its meaning lies only in the program: an enum's value or a
// duration's count in a property that is `as_number`, and every duration that Tain 0.1 saved.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/schema/saved_types.hpp>

namespace tain::detail::lock {

inline bool is_duration(const SavedType& type) noexcept { return type.is(count_word) || type.is(unit_word); }

inline bool has_counts(const SavedType& type) {
  return type.is(count_word) || std::ranges::any_of(type.parts, &has_counts);
}

inline void make_counts(SavedType& type) {
  if (type.is(unit_word)) type.word = count_word;
  for (SavedType& part : type.parts) make_counts(part);
}

/// Marks all that the properties which are `as_number` hold, down to the objects that they only refer to.
class NumberMarker {
 public:
  explicit NumberMarker(DeclaredTypes& types) noexcept : types_(types) {}

  void run() {
    for (auto& [name, type] : types_) {
      for (Member& member : type.members) {
        if (member.is_as_number) mark(member.type);
      }
    }
    while (!pending_.empty()) {
      DeclaredType& type = *pending_.back();
      pending_.pop_back();
      type.numbers = type.values;
      for (const std::string& base : type.bases) reach(base);
      for (Member& member : type.members) mark(member.type);
    }
  }

 private:
  void mark(SavedType& type) {
    if (type.is("reference") || type.is("weak")) return;
    if (type.is(unit_word)) type.word = count_word;
    if (type.is_declared) reach(type.word);
    for (SavedType& part : type.parts) mark(part);
    if (!type.is("pointer")) return;
    for (const auto& [name, derived] : types_) {
      const auto is_held = [&](const DeclaredType* base) { return base->name == type.parts[0].word; };
      if (type.parts[0].word == type_of<Object>().name()
              ? derived.is_dynamic
              : std::ranges::any_of(lineage_of(derived, types_), is_held))
        reach(name);
    }
  }

  void reach(const std::string& name) {
    const auto found = types_.find(name);
    if (found != types_.end() && reached_.insert(name).second) pending_.push_back(&found->second);
  }

  DeclaredTypes& types_;
  std::set<std::string> reached_;
  std::vector<DeclaredType*> pending_;
};

inline DeclaredTypes present_types(const Registry& registry) {
  DeclaredTypes types = declared_types_of(registry);
  NumberMarker(types).run();
  return types;
}

/// What a count is multiplied by when the unit changes, in lowest terms. Doubles are exact as far as any
/// count could bear it.
struct Scale {
  double times = 1;
  double over = 1;
};

/// Nothing if a unit in the lock is no fraction.
inline std::optional<Scale> scale_between(const SavedType& from, const SavedType& to) noexcept {
  const auto parse = [](std::string_view unit, Period& period) {
    const std::size_t slash = unit.find('/');
    return slash != std::string_view::npos &&
           parse_scalar(Scalar::u64, unit.substr(0, slash), &period.num) == Fit::fits &&
           parse_scalar(Scalar::u64, unit.substr(slash + 1), &period.den) == Fit::fits && period.num != 0 &&
           period.den != 0;
  };
  Period old;
  Period now;
  if (!parse(from.parts[1].word, old) || !parse(to.parts[1].word, now)) return std::nullopt;
  const auto reduced = [](std::uint64_t part, std::uint64_t other) {
    const std::uint64_t rest = part / std::gcd(part, other);
    return static_cast<double>(rest);
  };
  return Scale{reduced(old.num, now.num) * reduced(now.den, old.den),
               reduced(now.num, old.num) * reduced(old.den, now.den)};
}

}  // namespace tain::detail::lock
