// What every reader checks of a record: that it can be saved at all, and which properties the input gives.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// Which properties of one record the input has given, so that none is given twice.
class SeenProperties {
 public:
  explicit SeenProperties(const Type& type) : first_(type.properties().data()) {
    if (type.properties().size() > 64) many_.resize(type.properties().size() / 64);
  }

  bool add(const Property& property, Load& load, const Trail& trail) {
    const auto position = static_cast<std::size_t>(&property - first_);
    std::uint64_t& word = position < 64 ? few_ : many_[position / 64 - 1];
    const std::uint64_t bit = std::uint64_t{1} << (position % 64);
    if ((word & bit) != 0) [[unlikely]] {
      // In a scene it may come under two names, which a tree can make one.
      if (load.unknown == Load::Unknown::ask) return load.wants_tree = true, false;
      return load.fail(trail, ErrorCode::ambiguous, {"it is given twice; remove one"});
    }
    word |= bit;
    return true;
  }

  [[nodiscard]] bool has(const Property& property) const noexcept {
    const auto position = static_cast<std::size_t>(&property - first_);
    return (((position < 64 ? few_ : many_[position / 64 - 1]) >> (position % 64)) & 1U) != 0;
  }

  /// Deals with the properties that the input has not given.
  bool finish(Load& load, const Place& record, const Trail& trail) const {
    if (static_cast<std::size_t>(std::popcount(few_)) == record.type.properties().size()) return true;
    for (const Property& property : record.type.properties()) {
      if (!has(property) && load.is_read(property) &&
          !load.lacks(property, record, trail.field(property.name())))
        return false;
    }
    return true;
  }

 private:
  const Property* first_;
  std::uint64_t few_ = 0;
  std::vector<std::uint64_t> many_;
};

/// Fails for a record that can be neither saved nor loaded.
inline Result<void> check_savable(const Type& type, const Trail& trail) {
  if (!has_trait(type, trait::unsavable)) [[likely]]
    return {};
  for (const Property& property : type.properties()) {
    if (!property.has(saved) || shape(property.type()) != Shape::opaque) continue;
    return trail.field(property.name())
        .blame(ErrorCode::unsupported,
               {"its type cannot be saved; mark it transient, in TAIN_DESCRIBE if you cannot edit ",
                type.name(), ", or give the class a tain::Adapter"});
  }
  return {};
}

inline bool saves_nothing(const Type& type) noexcept {
  for (const Property& property : type.properties()) {
    if (property.has(saved)) return false;
  }
  return true;
}

/// Why a record with `trait::hollow` is not saved.
TAIN_DETAIL_COLD inline std::unexpected<Error> blame_hollow(const Type& type, const Trail& trail) {
  return trail.blame(
      ErrorCode::unsupported,
      {type.name(), saves_nothing(type)
                        ? " has data, but nothing in it is saved; mark members saved, or the class transient"
                        : " has private or unlisted data that would be lost; mark that member or base saved "
                          "or transient"});
}

}  // namespace tain::detail
