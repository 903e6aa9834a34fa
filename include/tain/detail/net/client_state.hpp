// What one client has of each object, and what it is still owed.
#pragma once

#include <algorithm>
#include <deque>
#include <limits>
#include <unordered_map>
#include <vector>

#include <tain/detail/net/acks.hpp>
#include <tain/detail/net/server_objects.hpp>

namespace tain::detail::replication {

/// The cells of a list that a client is owed, the longest owed first.
class OwedCells {
 public:
  [[nodiscard]] bool empty() const noexcept { return next_ == queue_.size(); }
  [[nodiscard]] std::uint32_t front() const noexcept { return queue_[next_]; }

  void add(std::uint32_t cell) {
    if (cell >= is_owed_.size()) is_owed_.resize(std::size_t{cell} + 1);
    if (std::exchange(is_owed_[cell], 1) == 0) queue_.push_back(cell);
  }

  void pop() {
    is_owed_[queue_[next_++]] = 0;
    if (2 * next_ >= queue_.size())
      queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(std::exchange(next_, 0)));
  }

 private:
  std::vector<std::uint32_t> queue_;
  std::size_t next_ = 0;
  std::vector<std::uint8_t> is_owed_;
};

/// An object arrives, stays and departs, and each step waits for the client's acknowledgement of the one
/// before. So the client can tell by a packet's number alone which stay of an index it belongs to.
class ClientState {
 public:
  enum class Stage : std::uint8_t { absent, arriving, present, departing };

  struct ObjectState {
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

  ClientState(ServerObjects& objects, net::Connection id) noexcept : objects_(objects), id_(id) {}
  ClientState(const ClientState&) = delete;
  ClientState& operator=(const ClientState&) = delete;
  ~ClientState() {
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
      if (states_[index].stage != Stage::absent) objects_.release(index);
    }
  }

  [[nodiscard]] ServerObjects& objects() const noexcept { return objects_; }
  [[nodiscard]] bool owns(std::uint32_t index) const noexcept { return objects_[index].owner == id_; }
  [[nodiscard]] Stage stage_of(std::uint32_t index) const noexcept {
    return index < states_.size() ? states_[index].stage : Stage::absent;
  }
  ObjectState& operator[](std::uint32_t index) noexcept { return states_[index]; }
  [[nodiscard]] std::uint32_t now() const noexcept { return now_; }
  [[nodiscard]] bool has_queue() const noexcept { return !queue_.empty(); }

  /// Whether the client has the object, is owed nothing of it and does not own it: a ready-made update will
  /// do.
  [[nodiscard]] TAIN_DETAIL_INLINE bool is_up_to_date(std::uint32_t index) const noexcept {
    return (up_to_date_[index / 64] >> (index % 64) & 1U) != 0;
  }

  void start_tick() {
    ++now_;
    states_.resize(objects_.size());
    up_to_date_.resize(objects_.size() / 64 + 1);
    for (; !leaving_.empty(); leaving_.pop_front()) {
      const ObjectState& state = states_[leaving_.front().index];
      if (state.stage == Stage::departing && state.epoch == leaving_.front().epoch) break;
    }
  }

  /// In ticks. The server must keep an object's row and index for as long as it lasts.
  [[nodiscard]] std::uint32_t longest_departure() const noexcept {
    return leaving_.empty() ? 0 : now_ - leaving_.front().since;
  }

  /// The fields that the client may be sent.
  [[nodiscard]] Mask allowed(std::uint32_t index) const noexcept {
    const NetClass& kind = objects_[index].kind();
    return kind.all & (owns(index) ? ~Mask{0} : ~kind.for_owner);
  }

  void want(std::uint32_t index, bool is_wanted) {
    if (std::exchange(states_[index].is_wanted, is_wanted) != is_wanted) move_on(index);
  }

  void pin(std::uint32_t index) {
    ++states_[index].pins;
    move_on(index);
  }

  void unpin(std::uint32_t index) {
    --states_[index].pins;
    move_on(index);
  }

  void change_owner(std::uint32_t index) {
    if (!is_staying(index)) return;
    owe(index, header_bit);
    owe_whole(index, objects_[index].kind().for_owner & allowed(index));
  }

  void take(const ObjectChange& change, std::span<const CellChange> cells) {
    const std::uint32_t index = change.index;
    if (!is_staying(index)) return;
    // What is sent only at first may still change until it has been.
    const NetClass& kind = objects_[index].kind();
    const Mask held_back = change.fields & kind.initial & ~states_[index].owed;
    const Mask fields = change.fields & allowed(index) & ~held_back;
    states_[index].outdated |= held_back & kind.with_many_cells;
    for (const CellChange cell : cells) {
      if ((fields >> cell.field & 1U) != 0) owe_cell(index, cell);
    }
    if (fields != 0) owe(index, fields);
  }

  void confirm(const PacketLog& log) {
    for (const PacketLog::Record& record : log.records) {
      if ((record.fields & header_bit) == 0) [[likely]]
        continue;
      ObjectState& state = states_[record.index];
      if (record.epoch != state.epoch) continue;
      if (state.stage == Stage::arriving) {
        state.stage = Stage::present;
      } else if (state.stage == Stage::departing) {
        state.stage = Stage::absent;
        state.owed = 0;
        // It may be wanted again, so it is let go only afterwards.
        move_on(record.index);
        objects_.release(record.index);
      }
      note_progress(record.index);
    }
  }

  /// Nothing of a lost packet is sent again as it was: its parts are owed, and get their latest values.
  void lose(const PacketLog& log) {
    for (const PacketLog::Record& record : log.records) {
      ObjectState& state = states_[record.index];
      const Mask header =
          record.epoch == state.epoch && state.stage != Stage::absent ? record.fields & header_bit : 0;
      const Mask fields = header | (is_staying(record.index) ? record.fields & allowed(record.index) : 0);
      if (fields != 0) owe(record.index, fields);
      // New cells among the old would make a list that the server never had.
      if ((fields & state.outdated) != 0) owe_whole(record.index, fields & state.outdated);
    }
    for (const auto& [index, cell] : log.cells) {
      if (is_staying(index) && (allowed(index) >> cell.field & 1U) != 0) owe_cell(index, cell);
    }
  }

  /// Null if the list is owed nothing but perhaps its size.
  [[nodiscard]] OwedCells* owed_cells(std::uint32_t index, std::size_t field) {
    const auto found = cells_.find(field_key(index, field));
    return found != cells_.end() ? &found->second : nullptr;
  }
  void forget_cells(std::uint32_t index, std::size_t field) { cells_.erase(field_key(index, field)); }

  /// Calls `send(index)` for those that are owed something, by priority times the time waited, while it gives
  /// true. An object that waits gains on all others, so none starves. Departures, which are a few bytes, go
  /// first.
  template <class Send>
  void serve(Send send) {
    std::vector<std::pair<float, std::uint32_t>> order;
    order.reserve(queue_.size());
    for (const std::uint32_t index : queue_) {
      const ObjectState& state = states_[index];
      order.emplace_back(state.stage == Stage::departing
                             ? std::numeric_limits<float>::lowest()
                             : -objects_[index].priority * static_cast<float>(now_ - state.since + 1),
                         index);
    }
    std::ranges::sort(order);
    for (const auto& [urgency, index] : order) {
      if (states_[index].owed != 0 && !send(index)) break;
    }
    std::erase_if(queue_, [&](std::uint32_t index) {
      states_[index].is_queued = states_[index].owed != 0;
      note_progress(index);
      return !states_[index].is_queued;
    });
  }

 private:
  struct Leaving {
    std::uint32_t index;
    std::uint32_t epoch;
    std::uint32_t since;
  };

  [[nodiscard]] bool is_staying(std::uint32_t index) const noexcept {
    return stage_of(index) == Stage::arriving || stage_of(index) == Stage::present;
  }

  void note_progress(std::uint32_t index) noexcept {
    const ObjectState& state = states_[index];
    const std::uint64_t bit = std::uint64_t{1} << (index % 64);
    up_to_date_[index / 64] = (up_to_date_[index / 64] & ~bit) |
                              (state.stage == Stage::present && state.owed == 0 && !owns(index) ? bit : 0);
  }

  void owe(std::uint32_t index, Mask fields) {
    ObjectState& state = states_[index];
    state.owed |= fields;
    note_progress(index);
    if (std::exchange(state.is_queued, true)) return;
    state.since = now_;
    queue_.push_back(index);
  }

  void owe_cell(std::uint32_t index, CellChange cell) {
    if (objects_[index].kind().fields[cell.field].has_many_cells())
      cells_[field_key(index, cell.field)].add(cell.cell);
  }

  void owe_whole(std::uint32_t index, Mask fields) {
    const Replica& replica = objects_[index];
    const NetClass& kind = replica.kind();
    for_each_bit(fields & kind.with_cells, [&](std::size_t field) {
      const std::span<const std::string> cells = replica.cells(field);
      for (std::uint32_t cell = 0; cell < cells.size(); ++cell)
        owe_cell(index, {static_cast<std::uint32_t>(field), cell});
    });
    states_[index].outdated &= ~fields;
    owe(index, fields);
  }

  void move_on(std::uint32_t index) {
    ObjectState& state = states_[index];
    const bool is_needed = state.is_wanted || state.pins != 0;
    if (is_needed && state.stage == Stage::absent) {
      ++objects_[index].holders;
      state.stage = Stage::arriving;
      state.is_announced = false;
      state.outdated = 0;
      ++state.epoch;
      owe_whole(index, header_bit | allowed(index));
    } else if (!is_needed && is_staying(index)) {
      for_each_bit(objects_[index].kind().with_cells, [&](std::size_t field) { forget_cells(index, field); });
      state.stage = state.is_announced ? Stage::departing : Stage::absent;
      ++state.epoch;
      state.owed = 0;
      if (!state.is_announced) return objects_.release(index);
      leaving_.push_back({index, state.epoch, now_});
      owe(index, header_bit);
    }
  }

  ServerObjects& objects_;
  net::Connection id_;
  std::vector<ObjectState> states_;
  std::vector<std::uint64_t> up_to_date_;
  std::vector<std::uint32_t> queue_;
  std::deque<Leaving> leaving_;
  std::unordered_map<std::uint32_t, OwedCells> cells_;
  std::uint32_t now_ = 0;
};

}  // namespace tain::detail::replication
