// What every reader does with a list or an array: make room, and deal with the elements that the input lacks.
#pragma once

#include <cstddef>
#include <vector>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

/// Every function that gives a bool gives false once it has failed the load.
class SequenceRead {
 public:
  SequenceRead(Load& load, const Place& place) : load_(load), place_(place), target_(load.renew(place)) {}

  /// A list gets `given` elements, and a fixed array keeps its size.
  bool start(std::size_t given, const Trail& trail) {
    given_ = given;
    if (ops<SequenceOps>(place_.type).fixed) return start_array(trail);
    return load_.make_elements(place_.type, target_, given, trail);
  }

  [[nodiscard]] Elements elements() const { return {place_.type, target_}; }

  /// Calls `read(place)` for one of `elements()`. `trail` is the element's.
  template <class Read>
  TAIN_DETAIL_INLINE bool into_element(const Elements& all, std::size_t index, const Trail& trail,
                                       Read read) {
    if (has_rows_) [[unlikely]]
      return into_row(all, index, read);
    return read(place_.part(all.type(), all[index])) || pass_over(index, trail);
  }

  bool finish(const Trail& trail) { return (dropped_.empty() && given_ >= room_) || finish_unusual(trail); }

 private:
  bool start_array(const Trail& trail);
  bool into_row(const Elements& all, std::size_t index, FunctionRef<bool(const Place&)> read);
  bool pass_over(std::size_t index, const Trail& trail);
  bool finish_unusual(const Trail& trail);
  bool fill(std::size_t index, const Trail& trail);

  [[nodiscard]] bool has_defaults_elsewhere() const noexcept {
    return place_.origin != nullptr && place_.origin->gives_defaults();
  }

  Load& load_;
  const Place& place_;
  void* target_;
  std::size_t given_ = 0;
  std::size_t room_ = 0;  // of an array
  /// An array as it was, where its elements had to be made anew and some may be wanted back.
  Value before_;
  std::vector<std::size_t> dropped_;
  /// The elements do not start as their defaults: they are arrays themselves, or the input is laid over them.
  bool has_rows_ = false;
};

}  // namespace tain::detail
