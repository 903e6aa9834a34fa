// Sorts the entries of a hash map by keys that are numbers or text, without a call for each comparison.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <tain/detail/value/number.hpp>
#include <tain/detail/value/parts.hpp>

namespace tain::detail {

/// Whether its keys are whole numbers, enums or strings, of which no two are the same.
inline bool has_plain_keys(const TableOps& table) noexcept {
  const Type& key = table.key();
  return !table.repeats && (shape(key) == Shape::std_string || (is_scalar(key) && !is_real(raw(key).scalar) &&
                                                                raw(key).scalar != Scalar::boolean));
}

/// Copies them to `sorted`, in the order that `compare` gives.
void sort_by_plain_keys(const Type& key, std::span<const Entry> entries, Entry* sorted);

/// The entries of a table that `has_plain_keys`, in the order in which they are saved.
class PlainEntries {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the buffer is storage
  TAIN_DETAIL_INLINE PlainEntries(const TableOps& table, const void* address) {
    const std::size_t size = table.size(address);
    if (size == 0) return;
    const std::size_t room = table.ordered ? size : 2 * size;
    if (room > std::size(few_)) many_ = std::make_unique_for_overwrite<Entry[]>(room);
    all_ = {many_ ? many_.get() : few_, size};
    Entry* const listed = all_.data() + (room - size);
    table.list(const_cast<void*>(address), listed);
    if (!table.ordered) sort_by_plain_keys(table.key(), {listed, size}, all_.data());
  }
  PlainEntries(const PlainEntries&) = delete;
  PlainEntries& operator=(const PlainEntries&) = delete;
  ~PlainEntries() = default;

  [[nodiscard]] std::span<const Entry> all() const noexcept { return all_; }

 private:
  Entry few_[16];
  std::unique_ptr<Entry[]> many_;
  std::span<Entry> all_;
};

}  // namespace tain::detail
