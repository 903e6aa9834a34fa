// The one copy of the replicated state that all connections share, and the search for what has changed.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/heap/handle_map.hpp>
#include <tain/detail/net/cells.hpp>
#include <tain/detail/net/schema.hpp>

namespace tain::detail::replication {

/// The objects of one class, side by side so that comparing them walks through memory.
class ShadowTable {
 public:
  TAIN_DETAIL_COLD explicit ShadowTable(const NetClass& kind) : kind_(kind) {
    for (std::size_t i = 0; i < kind.fields.size(); ++i) {
      const NetField& field = kind.fields[i];
      if (field.sort == NetField::Sort::text) {
        texts_.push_back({distance_to(field.offset()), field.position, Mask{1} << i});
      } else if (field.has_cells() || !field.has_address()) {
        always_ |= Mask{1} << i;
      } else {
        add_words(field.offset(),
                  field.sort == NetField::Sort::reference ? sizeof(Handle) : field.codec->type->size(),
                  Mask{1} << i);
      }
      quick_plans_.push_back({distance_to(field.offset()), field.position, field.codec->packing});
      quick_ |= field.sort == NetField::Sort::scalar && field.has_address()
                    ? (Mask{1} << i) & ~kind.for_owner & ~kind.initial
                    : 0;
      references_ |= field.sort == NetField::Sort::reference ? Mask{1} << i : 0;
    }
  }

  [[nodiscard]] const NetClass& kind() const noexcept { return kind_; }
  [[nodiscard]] Packed number(std::uint32_t row, const NetField& field) const noexcept {
    return numbers_[std::size_t{row} * kind_.numbers + field.position];
  }
  [[nodiscard]] std::span<const std::string> cells(std::uint32_t row, const NetField& field) const noexcept {
    if (field.has_many_cells()) return lists_[std::size_t{row} * kind_.lists + field.position].cells;
    return {&singles_[std::size_t{row} * kind_.singles + field.position], 1};
  }
  [[nodiscard]] std::uint32_t index_at(std::uint32_t row) const noexcept { return indices_[row]; }

  std::uint32_t add_row(std::uint32_t index) {
    if (spare_.empty()) {
      spare_.push_back(static_cast<std::uint32_t>(indices_.size()));
      const std::size_t rows = indices_.size() + 1;
      indices_.resize(rows);
      watched_.resize(rows);
      copies_.resize(rows * stride());
      numbers_.resize(rows * kind_.numbers);
      singles_.resize(rows * kind_.singles);
      lists_.resize(rows * kind_.lists);
    }
    const std::uint32_t row = spare_.back();
    spare_.pop_back();
    indices_[row] = index;
    return row;
  }

  /// Which object `find_suspects` compares with the row; 0 for none.
  void watch(std::uint32_t row, Handle object) noexcept { watched_[row] = object; }

  void free_row(std::uint32_t row) {
    for (std::size_t i = 0; i < kind_.singles; ++i) singles_[std::size_t{row} * kind_.singles + i].clear();
    for (std::size_t i = 0; i < kind_.lists; ++i) lists_[std::size_t{row} * kind_.lists + i] = {};
    spare_.push_back(row);
  }

  /// The watched rows in which something may have changed, or whose objects may be gone. `relinks` says that
  /// a Ref which is as it was may now have another id.
  std::span<const std::uint32_t> find_suspects(bool relinks) {
    suspects_.resize(watched_.size());
    std::size_t count = 0;
    const auto with_words = [&]<std::size_t... Count>(std::index_sequence<Count...>) {
      return ((words_.size() == Count &&
               (count = texts_.empty() ? sift<Count, false>() : sift<Count, true>(), true)) ||
              ...);
    };
    if (unseen(relinks) != 0 || texts_.size() > 1 || !with_words(std::make_index_sequence<7>{})) {
      for (std::uint32_t row = 0; row < watched_.size(); ++row) suspects_[count++] = row;
    }
    return {suspects_.data(), count};
  }

  [[nodiscard]] Handle watched(std::uint32_t row) const noexcept { return watched_[row]; }

  TAIN_DETAIL_INLINE void prefetch_row(std::uint32_t row) const noexcept {
    for (std::size_t i = 0; i < kind_.numbers && i <= 8; i += 3)
      prefetch(numbers_.data() + std::size_t{row} * kind_.numbers + i);
    prefetch(copies_.data() + std::size_t{row} * stride());
    prefetch(indices_.data() + row);
    if (is_plainly_alive(watched_[row])) prefetch_object(slot_of(watched_[row]).object);
  }

  /// The fields whose changes `differences` cannot see.
  [[nodiscard]] Mask unseen(bool relinks) const noexcept { return always_ | (relinks ? references_ : 0); }

  /// The fields that share a word with a change, and the texts that have changed. It copies the words.
  TAIN_DETAIL_INLINE Mask differences(std::uint32_t row, const Object& object) noexcept {
    const char* const base = reinterpret_cast<const char*>(&object);
    std::uint64_t* copy = copies_.data() + std::size_t{row} * stride();
    Mask fields = 0;
    for (const Word& word : words_) {
      const std::uint64_t now = load_as<std::uint64_t>(base + word.distance) & word.bits;
      fields |= std::exchange(*copy++, now) != now ? word.fields : 0;
    }
    for (const TextPlace& text : texts_) {
      const auto& now = as<std::string>(base + text.distance);
      if (!is_same_text(now, copy, singles_[std::size_t{row} * kind_.singles + text.position])) [[unlikely]] {
        fields |= text.field;
        copy[0] = now.size();
        for (std::size_t i = 0; i < 2 && is_short(now.size()); ++i)
          copy[1 + i] = load_as<std::uint64_t>(now.data() + i * (now.size() - 8));
      }
      copy += text_words;
    }
    return fields;
  }

  /// The fields that `refresh_quickly` takes: numbers with an address, which every client gets.
  [[nodiscard]] Mask quick_fields() const noexcept { return quick_; }

  /// Like `refresh`, and it writes the values that have changed. `out` has room for 128 bits for each.
  TAIN_DETAIL_INLINE Mask refresh_quickly(std::uint32_t row, const Object& object, Mask fields,
                                          ChunkCursor& out) noexcept {
    const char* const base = reinterpret_cast<const char*>(&object);
    Packed* const numbers = numbers_.data() + std::size_t{row} * kind_.numbers;
    const QuickField* const plans = quick_plans_.data();
    Mask changed = 0;
    for (; fields != 0; fields &= fields - 1) {
      const QuickField& plan = plans[std::countr_zero(fields)];
      const Packed now = plan.packing.pack(plan.packing.bits_at(base + plan.distance));
      Packed& kept = numbers[plan.position];
      if (((kept.code ^ now.code) | (kept.whole ^ now.whole)) == 0) continue;
      kept.code = now.code;
      kept.whole = now.whole;
      changed |= fields & (0 - fields);
      plan.packing.write(out, now);
    }
    return changed;
  }

  /// Brings these fields of a row up to date, and gives those that a client would see change.
  Mask refresh(std::uint32_t row, const Object& object, Mask fields, Encoder& encoder, ObjectIds& ids,
               std::vector<CellChange>& changes) {
    const void* const start = reinterpret_cast<const char*>(&object) - kind_.object_offset;
    Mask changed = 0;
    for_each_bit(fields, [&](std::size_t i) {
      changed |= Mask{refresh_field(row, static_cast<std::uint32_t>(i), start, encoder, ids, changes)} << i;
    });
    return changed;
  }

  /// The field whose value could not be encoded, if the encoder has failed.
  const NetField* failed_field = nullptr;

 private:
  /// Eight aligned bytes of the object, of which some belong to fields.
  struct Word {
    std::ptrdiff_t distance = 0;
    std::uint64_t bits = 0;
    Mask fields = 0;
  };
  struct TextPlace {
    std::ptrdiff_t distance;
    std::uint32_t position;
    Mask field;
  };
  struct QuickField {
    std::ptrdiff_t distance;
    std::uint32_t position;
    Packing packing;
  };

  /// From the tain::Object, which is what a slot points to.
  [[nodiscard]] std::ptrdiff_t distance_to(std::size_t offset) const noexcept {
    return static_cast<std::ptrdiff_t>(offset) - static_cast<std::ptrdiff_t>(kind_.object_offset);
  }

  void add_words(std::size_t offset, std::size_t size, Mask field) {
    for (std::size_t byte = offset; byte < offset + size; ++byte) {
      const std::ptrdiff_t distance = distance_to(byte / 8 * 8);
      auto word = std::ranges::find(words_, distance, &Word::distance);
      if (word == words_.end()) word = words_.insert(word, {distance, 0, 0});
      word->bits |= std::uint64_t{0xff} << (byte % 8 * 8);
      word->fields |= field;
    }
  }

  /// Most names are of this length. Their size and their two ends are copied beside the object's words, since
  /// a call of memcmp would cost more than the rest of the object.
  static constexpr bool is_short(std::size_t size) noexcept { return size - 8 <= 8; }
  static constexpr std::size_t text_words = 3;

  [[nodiscard]] std::size_t stride() const noexcept { return words_.size() + text_words * texts_.size(); }

  TAIN_DETAIL_INLINE static bool is_same_text(const std::string& now, const std::uint64_t* copy,
                                              const std::string& whole) noexcept {
    const std::size_t size = now.size();
    if (!is_short(size)) [[unlikely]]
      return size == copy[0] && now == whole;
    return ((size ^ copy[0]) | (load_as<std::uint64_t>(now.data()) ^ copy[1]) |
            (load_as<std::uint64_t>(now.data() + size - 8) ^ copy[2])) == 0;
  }

  /// With the offsets in registers, it is the loop that one would write for the class. Which rows have
  /// changed cannot be predicted, so it has no branch on that.
  template <std::size_t Count, bool HasText>
  TAIN_DETAIL_NOINLINE std::size_t sift() noexcept {
    std::array<Word, Count> words;
    std::copy_n(words_.begin(), Count, words.begin());
    const std::ptrdiff_t text_distance = HasText ? texts_[0].distance : 0;
    const std::uint64_t* copy = copies_.data();
    const std::span<const Handle> watched = watched_;
    std::uint32_t* const first = suspects_.data();
    std::uint32_t* next = first;
    for (std::uint32_t row = 0; row < watched.size(); ++row, copy += Count + (HasText ? text_words : 0)) {
      const Handle handle = watched[row];
      std::uint64_t differing = handle;
      if (is_plainly_alive(handle)) [[likely]] {
        const char* const base = reinterpret_cast<const char*>(slot_of(handle).object);
        differing = [&]<std::size_t... I>(std::index_sequence<I...>) {
          return (((load_as<std::uint64_t>(base + words[I].distance) & words[I].bits) ^ copy[I]) | ... | 0U);
        }(std::make_index_sequence<Count>{});
        if (HasText && !is_same_text(as<std::string>(base + text_distance), copy + Count, singles_[row]))
            [[unlikely]]
          differing = 1;
      }
      *next = row;
      next += differing != 0 ? 1 : 0;
    }
    return static_cast<std::size_t>(next - first);
  }

  bool refresh_field(std::uint32_t row, std::uint32_t i, const void* start, Encoder& encoder, ObjectIds& ids,
                     std::vector<CellChange>& changes) {
    const NetField& field = kind_.fields[i];
    const Cell cell(*field.property, advance(start, field.record));
    if (!field.has_cells()) {
      const Packing& packing = field.codec->packing;
      const Packed now = field.sort == NetField::Sort::scalar
                             ? packing.pack(packing.bits_at(cell.address()))
                             : Packed{ids.id_of(load_handle(cell.address())), 0};
      return std::exchange(numbers_[std::size_t{row} * kind_.numbers + field.position], now) != now;
    }
    // A field that cannot be encoded holds up no other.
    std::optional<Error> earlier = encoder.take_error();
    const std::size_t before = changes.size();
    const auto store = [&](std::string& kept, std::string_view now, std::size_t place) {
      if (now.size() > largest_value) encoder.too_large();
      if (encoder.failed() || kept == now) return;
      kept = now;
      changes.push_back({i, static_cast<std::uint32_t>(place)});
    };
    bool is_resized = false;
    if (field.has_many_cells()) {
      CellList& list = lists_[std::size_t{row} * kind_.lists + field.position];
      const std::size_t size = list.cells.size();
      field.sort == NetField::Sort::list
          ? splitter_.refresh_list(list, *field.codec, cell.address(), encoder, store)
          : splitter_.refresh_table(list, *field.codec, cell.address(), encoder, store);
      is_resized = list.cells.size() != size;
    } else {
      store(singles_[std::size_t{row} * kind_.singles + field.position],
            field.sort == NetField::Sort::text ? as<std::string>(cell.address())
                                               : splitter_.encoded(*field.codec, cell.address(), encoder),
            0);
    }
    if (earlier) {
      encoder.restore_error(std::move(*earlier));
    } else if (encoder.failed()) {
      failed_field = &field;
    }
    return is_resized || changes.size() != before;
  }

  const NetClass& kind_;
  std::vector<Word> words_;
  std::vector<TextPlace> texts_;
  Mask always_ = 0;  // what can be compared only by encoding it
  Mask references_ = 0;
  Mask quick_ = 0;
  std::vector<QuickField> quick_plans_;
  std::vector<std::uint32_t> suspects_;
  // By row.
  std::vector<Handle> watched_;
  std::vector<std::uint32_t> indices_;
  std::vector<std::uint64_t> copies_;
  std::vector<Packed> numbers_;
  std::vector<std::string> singles_;
  std::vector<CellList> lists_;
  std::vector<std::uint32_t> spare_;
  CellSplitter splitter_;
};

}  // namespace tain::detail::replication
