// Repeats the note for a key that a record lacks, without matching and wording it for every element of a
// list.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

class DroppedKeys {
 public:
  /// The message of the last note for this key, or null.
  [[nodiscard]] const std::string* find(const Type& record, std::string_view key) const noexcept {
    if (known_.empty()) return nullptr;
    for (std::size_t at = slot_of(key); known_[at].record != nullptr; at = (at + 1) % room) {
      if (known_[at].record == &record && known_[at].key == key) return &known_[at].message;
    }
    return nullptr;
  }

  /// For a key that `match_property` has just dropped. `notes` is how many the load had before that.
  void remember(Load& load, std::size_t notes, const Type& record, std::string_view key) {
    // Otherwise what becomes of a key depends on where it is, or on how many notes came before it.
    if (notes < Load::most_suggestions || load.notes().size() != notes + 1 || key.starts_with('$') ||
        load.unknown != Load::Unknown::drop || count_ == room / 4)
      return;
    known_.resize(room);
    std::size_t at = slot_of(key);
    while (known_[at].record != nullptr) at = (at + 1) % room;
    known_[at] = {&record, std::string(key), load.notes().back().message};
    ++count_;
  }

 private:
  static constexpr std::size_t room = 256;

  struct Known {
    const Type* record = nullptr;
    std::string key;
    std::string message;
  };

  static std::size_t slot_of(std::string_view key) noexcept {
    return Name(key.data(), key.size()).hash() >> 24U;
  }

  std::vector<Known> known_;
  std::size_t count_ = 0;
};

}  // namespace tain::detail
