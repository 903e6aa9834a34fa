// Reaches and makes the parts of a direct type's containers, as every format does.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <tain/detail/value/budget.hpp>
#include <tain/detail/value/direct_plan.hpp>

namespace tain::detail {

/// A direct reader or writer gives up below this, since without optimisation its frames are large.
inline constexpr std::size_t direct_levels = 32;

constexpr std::size_t direct_levels_of(std::size_t allowed) noexcept {
  return allowed < direct_levels ? allowed : direct_levels;
}

class DirectElements {
 public:
  TAIN_DETAIL_INLINE DirectElements(const DirectNode& node, const void* address) : stride_(node.part->size) {
    if (node.layout.is_known) [[likely]] {
      first_ = DirectLayout::first_in(address);
      size_ = node.layout.count_of(DirectLayout::bytes_in(address));
      return;
    }
    if (node.is_bytes) {
      first_ = static_cast<char*>(const_cast<void*>(address));
      size_ = node.length;
      return;
    }
    const auto& sequence = node.as<SequenceOps>();
    size_ = sequence.size(address);
    if (size_ == 0) return;
    if (sequence.contiguous) {
      first_ = static_cast<char*>(sequence.at(const_cast<void*>(address), 0));
    } else {
      scattered_ = std::make_unique_for_overwrite<void*[]>(size_);
      sequence.list(const_cast<void*>(address), scattered_.get());
    }
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool are_adjacent() const noexcept { return !scattered_; }
  char* operator[](std::size_t index) const noexcept {
    return scattered_ ? static_cast<char*>(scattered_[index]) : first_ + index * stride_;
  }

 private:
  std::size_t size_ = 0;
  std::size_t stride_;
  char* first_ = nullptr;
  std::unique_ptr<void*[]> scattered_;
};

/// Room for one key of a table, which an insertion uses up.
class DirectKey {
 public:
  explicit DirectKey(const DirectNode& key) noexcept : is_text_(key.kind == DirectKind::std_string) {}

  [[nodiscard]] char* address() noexcept { return is_text_ ? reinterpret_cast<char*>(&text_) : number_; }

 private:
  std::string text_;
  alignas(std::uint64_t) char number_[8]{};
  bool is_text_;
};

/// `assign` allows for text that lies inside the string, and takes twice as long.
TAIN_DETAIL_INLINE void assign_text(std::string& string, std::string_view text) {
  string.clear();
  string.append(text);
}

TAIN_DETAIL_INLINE bool spend_on_direct_defaults(const DirectNode& part, std::size_t count, Budget& budget) {
  return !part.may_own || budget.spend_on_defaults(*part.type, count);
}

/// Gives a list that many default elements. An array's records start again from their class's default.
TAIN_DETAIL_INLINE bool start_direct_elements(const DirectNode& node, void* sequence, std::size_t size,
                                              Budget& budget) {
  const auto& list = node.as<SequenceOps>();
  if (!budget.spend(node.cost_of(size)) || !spend_on_direct_defaults(*node.part, size, budget)) return false;
  if (node.length != 0) {
    // Where the input has fewer, the general reader needs the values that the rest have now.
    if (size == node.length && node.part->kind == DirectKind::record) clear(*node.type, sequence);
    return size == node.length;
  }
  if ((node.layout.is_known ? DirectLayout::bytes_in(sequence) : list.size(sequence)) != 0)
    clear(*node.type, sequence);
  return size == 0 || list.resize(sequence, size);
}

TAIN_DETAIL_INLINE bool spend_on_direct_entries(const DirectNode& node, std::size_t count, Budget& budget) {
  return budget.spend(node.cost_of(count)) &&
         (node.part == nullptr || spend_on_direct_defaults(*node.part, count, budget));
}

TAIN_DETAIL_INLINE void empty_direct_holder(const DirectNode& node, void* holder) {
  if (node.held_in(static_cast<char*>(holder)) != nullptr) clear(*node.type, holder);
}

/// Gives its new default value, or null.
TAIN_DETAIL_INLINE void* fill_direct_holder(const DirectNode& node, void* holder, Budget& budget) {
  if (!budget.spend(node.part_cost) || !spend_on_direct_defaults(*node.part, 1, budget)) return nullptr;
  node.as<HolderOps>().emplace(holder);
  return const_cast<void*>(node.held_in(static_cast<char*>(holder)));
}

}  // namespace tain::detail
