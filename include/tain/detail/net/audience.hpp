// What one client has of each object, and what it is still owed.
#pragma once

#include <algorithm>
#include <deque>
#include <limits>
#include <unordered_map>
#include <vector>

#include <tain/detail/net/world.hpp>

namespace tain::detail::repl {

/// What was in one packet.
struct PacketLog {
  struct Record {
    std::uint32_t index;
    /// Of the object's stay with this client, where `fields` has the header bit.
    std::uint32_t epoch;
    Mask fields;
  };
  struct CellRecord {
    std::uint32_t index;
    CellChange cell;
  };

  void clear() noexcept {
    records.clear();
    cells.clear();
    messages.clear();
    large_cells.clear();
  }

  std::vector<Record> records;
  std::vector<CellRecord> cells;
  // The numbers of segments.
  std::vector<Sequence> messages;
  std::vector<Sequence> large_cells;
};

/// The cells of a list that a client is owed, the longest owed first.
class OwedCells {
 public:
  [[nodiscard]] bool empty() const noexcept { return next_ == queue_.size(); }
  [[nodiscard]] std::uint32_t front() const noexcept { return queue_[next_]; }

  void add(std::uint32_t cell) {
    if (cell >= is_owed_.size()) is_owed_.resize(std::size_t{cell} + 1);
    if (!is_owed_[cell]) queue_.push_back(cell);
    is_owed_[cell] = true;
  }

  void pop() {
    is_owed_[queue_[next_++]] = false;
    if (2 * next_ >= queue_.size())
      queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(std::exchange(next_, 0)));
  }

 private:
  std::vector<std::uint32_t> queue_;
  std::size_t next_ = 0;
  std::vector<bool> is_owed_;
};

/// An object arrives, stays and departs, and each step waits for the client's acknowledgement of the one
/// before. So the client can tell by a packet's number alone which stay of an index it belongs to.
class Audience {
 public:
  enum class Stage : std::uint8_t { absent, arriving, present, departing };

  struct Standing {
    Mask owed = 0;
    /// The `initial_only` lists that have changed since they were sent.
    Mask outdated = 0;
    /// The tick since which it has been in the queue.
    std::uint32_t since = 0;
    std::uint32_t epoch = 0;
    /// Reliable calls that need it to be there.
    std::uint32_t pins = 0;
    Stage stage = Stage::absent;
    bool is_wanted = false;
    bool is_queued = false;
    /// Whether any packet has told of this stay.
    bool is_announced = false;
    /// The field to start with next time, so that none is always left over.
    std::uint8_t next_field = 0;
  };

  Audience(World& world, net::Connection id) noexcept : world_(world), id_(id) {}
  Audience(const Audience&) = delete;
  Audience& operator=(const Audience&) = delete;
  ~Audience() {
    for (std::uint32_t index = 0; index < standings_.size(); ++index) {
      if (standings_[index].stage != Stage::absent) world_.release(index);
    }
  }

  [[nodiscard]] World& world() const noexcept { return world_; }
  [[nodiscard]] bool owns(std::uint32_t index) const noexcept { return world_[index].owner == id_; }
  [[nodiscard]] Stage stage_of(std::uint32_t index) const noexcept {
    return index < standings_.size() ? standings_[index].stage : Stage::absent;
  }
  Standing& operator[](std::uint32_t index) noexcept { return standings_[index]; }
  [[nodiscard]] std::uint32_t now() const noexcept { return now_; }
  [[nodiscard]] bool has_queue() const noexcept { return !queue_.empty(); }

  /// Whether the client has the object, is owed nothing of it and does not own it: a ready-made update will
  /// do.
  [[nodiscard]] TAIN_DETAIL_INLINE bool is_plain(std::uint32_t index) const noexcept {
    return (plain_[index / 64] >> (index % 64) & 1U) != 0;
  }

  void start_tick() {
    ++now_;
    standings_.resize(world_.size());
    plain_.resize(world_.size() / 64 + 1);
    for (; !leaving_.empty(); leaving_.pop_front()) {
      const Standing& standing = standings_[leaving_.front().index];
      if (standing.stage == Stage::departing && standing.epoch == leaving_.front().epoch) break;
    }
  }

  /// In ticks. The server must keep an object's row and index for as long as it lasts.
  [[nodiscard]] std::uint32_t longest_departure() const noexcept {
    return leaving_.empty() ? 0 : now_ - leaving_.front().since;
  }

  /// The fields that the client may be sent.
  [[nodiscard]] Mask allowed(std::uint32_t index) const noexcept {
    const NetClass& kind = world_[index].table->kind();
    return kind.all & (owns(index) ? ~Mask{0} : ~kind.for_owner);
  }

  void want(std::uint32_t index, bool is_wanted) {
    if (std::exchange(standings_[index].is_wanted, is_wanted) != is_wanted) move_on(index);
  }

  void pin(std::uint32_t index) {
    ++standings_[index].pins;
    move_on(index);
  }

  void unpin(std::uint32_t index) {
    --standings_[index].pins;
    move_on(index);
  }

  void change_owner(std::uint32_t index) {
    if (!is_staying(index)) return;
    owe(index, header_bit);
    owe_whole(index, world_[index].table->kind().for_owner & allowed(index));
  }

  void take(const ObjectChange& change, std::span<const CellChange> cells) {
    const std::uint32_t index = change.index;
    if (!is_staying(index)) return;
    // What is sent only at first may still change until it has been.
    const NetClass& kind = world_[index].table->kind();
    const Mask held_back = change.fields & kind.initial & ~standings_[index].owed;
    const Mask fields = change.fields & allowed(index) & ~held_back;
    standings_[index].outdated |= held_back & kind.with_many_cells;
    for (const CellChange cell : cells) {
      if ((fields >> cell.field & 1U) != 0) owe_cell(index, cell);
    }
    if (fields != 0) owe(index, fields);
  }

  void confirm(const PacketLog& log) {
    for (const PacketLog::Record& record : log.records) {
      if ((record.fields & header_bit) == 0) [[likely]]
        continue;
      Standing& standing = standings_[record.index];
      if (record.epoch != standing.epoch) continue;
      if (standing.stage == Stage::arriving) {
        standing.stage = Stage::present;
      } else if (standing.stage == Stage::departing) {
        standing.stage = Stage::absent;
        standing.owed = 0;
        // It may be wanted again, so it is let go only afterwards.
        move_on(record.index);
        world_.release(record.index);
      }
      update_plain(record.index);
    }
  }

  /// Nothing of a lost packet is sent again as it was: its parts are owed, and get their latest values.
  void lose(const PacketLog& log) {
    for (const PacketLog::Record& record : log.records) {
      Standing& standing = standings_[record.index];
      const Mask header =
          record.epoch == standing.epoch && standing.stage != Stage::absent ? record.fields & header_bit : 0;
      const Mask fields = header | (is_staying(record.index) ? record.fields & allowed(record.index) : 0);
      if (fields != 0) owe(record.index, fields);
      // New cells among the old would make a list that the server never had.
      if ((fields & standing.outdated) != 0) owe_whole(record.index, fields & standing.outdated);
    }
    for (const auto& [index, cell] : log.cells) {
      if (is_staying(index) && (allowed(index) >> cell.field & 1U) != 0) owe_cell(index, cell);
    }
  }

  /// Null if the list is owed nothing but perhaps its size.
  [[nodiscard]] OwedCells* owed_cells(std::uint32_t index, std::size_t field) {
    const auto found = cells_.find(key_of(index, field));
    return found != cells_.end() ? &found->second : nullptr;
  }
  void forget_cells(std::uint32_t index, std::size_t field) { cells_.erase(key_of(index, field)); }

  /// Calls `send(index)` for those that are owed something, by priority times the time waited, while it gives
  /// true. An object that waits gains on all others, so none starves. Departures, which are a few bytes, go
  /// first.
  template <class Send>
  void serve(Send send) {
    std::vector<std::pair<float, std::uint32_t>> order;
    order.reserve(queue_.size());
    for (const std::uint32_t index : queue_) {
      const Standing& standing = standings_[index];
      order.emplace_back(standing.stage == Stage::departing
                             ? std::numeric_limits<float>::lowest()
                             : -world_[index].priority * static_cast<float>(now_ - standing.since + 1),
                         index);
    }
    std::ranges::sort(order);
    for (const auto& [urgency, index] : order) {
      if (standings_[index].owed != 0 && !send(index)) break;
    }
    std::erase_if(queue_, [&](std::uint32_t index) {
      standings_[index].is_queued = standings_[index].owed != 0;
      update_plain(index);
      return !standings_[index].is_queued;
    });
  }

 private:
  struct Leaving {
    std::uint32_t index;
    std::uint32_t epoch;
    std::uint32_t since;
  };

  static std::uint64_t key_of(std::uint32_t index, std::size_t field) noexcept {
    return std::uint64_t{index} << 8U | field;
  }

  [[nodiscard]] bool is_staying(std::uint32_t index) const noexcept {
    return stage_of(index) == Stage::arriving || stage_of(index) == Stage::present;
  }

  void update_plain(std::uint32_t index) noexcept {
    const Standing& standing = standings_[index];
    const std::uint64_t bit = std::uint64_t{1} << (index % 64);
    plain_[index / 64] = (plain_[index / 64] & ~bit) |
                         (standing.stage == Stage::present && standing.owed == 0 && !owns(index) ? bit : 0);
  }

  void owe(std::uint32_t index, Mask fields) {
    Standing& standing = standings_[index];
    standing.owed |= fields;
    update_plain(index);
    if (std::exchange(standing.is_queued, true)) return;
    standing.since = now_;
    queue_.push_back(index);
  }

  void owe_cell(std::uint32_t index, CellChange cell) {
    if (world_[index].table->kind().fields[cell.field].has_many_cells())
      cells_[key_of(index, cell.field)].add(cell.cell);
  }

  void owe_whole(std::uint32_t index, Mask fields) {
    const Replica& replica = world_[index];
    const NetClass& kind = replica.table->kind();
    for_each_bit(fields & kind.with_cells, [&](std::size_t field) {
      const std::span<const std::string> cells = replica.table->cells(replica.row, kind.fields[field]);
      for (std::uint32_t cell = 0; cell < cells.size(); ++cell)
        owe_cell(index, {static_cast<std::uint32_t>(field), cell});
    });
    standings_[index].outdated &= ~fields;
    owe(index, fields);
  }

  void move_on(std::uint32_t index) {
    Standing& standing = standings_[index];
    const bool is_needed = standing.is_wanted || standing.pins != 0;
    if (is_needed && standing.stage == Stage::absent) {
      ++world_[index].holders;
      standing.stage = Stage::arriving;
      standing.is_announced = false;
      standing.outdated = 0;
      ++standing.epoch;
      owe_whole(index, header_bit | allowed(index));
    } else if (!is_needed && is_staying(index)) {
      for_each_bit(world_[index].table->kind().with_cells,
                   [&](std::size_t field) { forget_cells(index, field); });
      standing.stage = standing.is_announced ? Stage::departing : Stage::absent;
      ++standing.epoch;
      standing.owed = 0;
      if (!standing.is_announced) return world_.release(index);
      leaving_.push_back({index, standing.epoch, now_});
      owe(index, header_bit);
    }
  }

  World& world_;
  net::Connection id_;
  std::vector<Standing> standings_;
  std::vector<std::uint64_t> plain_;
  std::vector<std::uint32_t> queue_;
  std::deque<Leaving> leaving_;
  std::unordered_map<std::uint64_t, OwedCells> cells_;
  std::uint32_t now_ = 0;
};

}  // namespace tain::detail::repl
