// Undo and redo for the objects of a heap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <tain/detail/edit/recording.hpp>

namespace tain {
namespace detail {
struct HistoryAccess;
}  // namespace detail

/// What a History is made with.
struct HistorySettings {
  /// The memory that the steps may take, with the destroyed objects that they hold. The oldest go first.
  std::size_t max_bytes = std::size_t{64} << 20U;
};

/// Records changes to a heap's objects as steps that can be undone and redone. A step keeps alive the objects
/// that it refers to. What setters and hooks ask of it during an undo, a redo or a cancel is not recorded.
class History {
 public:
  /// The heap and the registry must outlive every call.
  History(Heap& heap, const Registry& registry, const HistorySettings& settings = {})
      : heap_(heap), types_(registry), settings_(settings) {}
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  /// The changes of an open transaction stay.
  ~History() {
    is_playing_ = true;
    while (is_open()) take_last(open_);
    drop_all();
  }

  /// Opens a transaction, which may lie inside another. The outermost makes one step, under its own label.
  /// Transactions that follow each other with the same `gesture`, other than 0, make one step together.
  void begin(std::string_view label, std::uint64_t gesture = 0) { open_.emplace_back(label, gesture); }

  /// Closes the innermost transaction. If nothing has changed there is no step, and redo stays possible. A
  /// step that alone is larger than `max_bytes` is an error, and its changes are taken back.
  Result<void> commit() { return close(true); }

  /// Closes the innermost transaction, and takes back what was watched, created and destroyed in it.
  Result<void> cancel() {
    if (!is_open()) return not_open("cancel");
    Result<void> status;
    detail::UndoStep step = take_last(open_).finish(types_, status);
    const Result<void> played = play(step);
    return status ? played : status;
  }

  /// Whether a transaction is open.
  [[nodiscard]] bool is_open() const noexcept { return !open_.empty(); }

  /// Call it in a transaction before changing the object in any way. It copies the object's properties, once,
  /// and `commit` records how they differ. The root of a prefab's instance stands for all of its objects.
  Result<void> watch(Ref<Object> object) { return watch(object, {}); }

  /// The same for the value at `path` alone, on whichever object that leads to. Where a setter or an
  /// `on_change` hook lies on the way, all of its record is watched.
  Result<void> watch(Ref<Object> object, std::string_view path) {
    if (!is_open()) return not_open("watch");
    if (auto usable = check(object); !usable) return usable;
    return watch_view(*object, path);
  }

  /// Watches the path and calls `tain::set`. With no transaction open, it is a step of its own.
  template <class T>
  Result<void> set(Ref<Object> object, std::string_view path, T&& value) {
    return edit(object, path, [&] { return tain::set(*object, path, std::forward<T>(value)); });
  }

  /// The same for `tain::set_text`.
  Result<void> set_text(Ref<Object> object, std::string_view path, std::string_view text) {
    return edit(object, path, [&] { return tain::set_text(*object, path, text); });
  }

  /// A default object, which undo takes away and redo brings back.
  [[nodiscard]] Result<Ref<Object>> create(const Type& type) {
    Result<Ref<Object>> made = heap_.create(type);
    if (made) created(*made);
    return made;
  }

  /// Records a new object that was made in another way. The root of a prefab's instance stands for all of its
  /// objects. A null Ref, or an object of another heap, is ignored.
  void created(Ref<Object> object) {
    if (is_playing_ || !check(object)) return;
    begin(detail::join({"Create ", type_of(*object).name()}));
    detail::for_each_in_unit(raw(object), [&](detail::Handle each) { open_.back().add_created(each); });
    std::ignore = close(false);
  }

  /// Every handle to the object reads null at once, and works again after undo. Its destructor runs when the
  /// step is dropped. The root of a prefab's instance takes all of its objects with it.
  Result<void> destroy(Ref<Object> object) {
    if (auto usable = check(object); !usable) return usable;
    if (is_playing_) return heap_.destroy(object), Result<void>();
    begin(detail::join({"Destroy ", type_of(*object).name()}));
    detail::for_each_in_unit(raw(object), [&](detail::Handle each) { open_.back().destroy(each); });
    return commit();
  }

  /// These go through setters and `on_change` hooks, and pass over objects that the program has destroyed. A
  /// step that no longer fits its objects changes nothing, gives an error, and is dropped.
  Result<void> undo() { return move(undo_, redo_, "undo"); }
  Result<void> redo() { return move(redo_, undo_, "redo"); }

  /// False also while a transaction is open.
  [[nodiscard]] bool can_undo() const noexcept { return is_idle() && !undo_.empty(); }
  [[nodiscard]] bool can_redo() const noexcept { return is_idle() && !redo_.empty(); }

  /// Of the step that would be next, or empty. The text lasts until the history changes.
  [[nodiscard]] std::string_view undo_label() const noexcept { return last_label(undo_); }
  [[nodiscard]] std::string_view redo_label() const noexcept { return last_label(redo_); }

  /// Drops every step. An open transaction stays open.
  void clear() { drop_all(); }

  /// What counts against `max_bytes`.
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

 private:
  friend detail::HistoryAccess;
  using Steps = std::deque<detail::UndoStep>;

  /// An item leaves its list before it ends, since the destructors that it runs may come back here.
  template <class Item>
  static Item take_last(std::deque<Item>& items) {
    Item last = std::move(items.back());
    items.pop_back();
    return last;
  }

  static std::string_view last_label(const Steps& steps) noexcept {
    return steps.empty() ? std::string_view() : steps.back().label;
  }

  static std::unexpected<Error> not_open(std::string_view function) {
    return detail::failure(ErrorCode::unsupported,
                           {"History::", function, " needs an open transaction; call begin first"});
  }

  [[nodiscard]] bool is_idle() const noexcept { return !is_open() && !is_playing_; }

  [[nodiscard]] Result<void> check_idle(std::string_view action) const {
    if (is_idle()) return {};
    return detail::failure(ErrorCode::unsupported,
                           {"cannot ", action,
                            is_playing_ ? " from a hook or destructor that the history is running"
                                        : " while a transaction is open; commit or cancel it first"});
  }

  [[nodiscard]] bool is_own(detail::Handle object) const noexcept {
    return object != 0 && &detail::heap_of(object) == &detail::HeapAccess::collector(heap_);
  }

  [[nodiscard]] Result<void> check(Ref<Object> object) const {
    if (!object) return detail::no_object();
    if (is_own(raw(object))) return {};
    return detail::failure(ErrorCode::unsupported,
                           {"this ", type_of(*object).name(), " is in another heap than the history"});
  }

  /// The view may be of any value. What lies in no object of this heap is not recorded.
  Result<void> watch_view(View object, std::string_view path) {
    const detail::Handle start = detail::handle_in(object);
    if (is_playing_ || open_.back().knows(start, path)) return {};
    const Result<detail::Extent> extent = detail::ExtentFinder::find(object, path);
    if (!extent) return std::unexpected(extent.error());
    if (!is_own(extent->object)) return {};
    Result<void> watched;
    const auto watch_one = [&](detail::Handle each) {
      if (watched && detail::is_alive(each)) watched = open_.back().watch(each, extent->path);
    };
    detail::trimmed(path).empty() ? detail::for_each_in_unit(start, watch_one) : watch_one(extent->object);
    if (watched && !extent->may_leave) open_.back().learn(start, path);
    return watched;
  }

  template <class Write>
  Result<void> edit(Ref<Object> object, std::string_view path, const Write& write);

  Result<void> close(bool may_refuse) {
    if (!is_open()) return not_open("commit");
    detail::Recording recording = take_last(open_);
    if (is_open()) return open_.back().add(std::move(recording)), Result<void>();
    const std::uint64_t gesture = recording.gesture();
    Result<void> status;
    detail::UndoStep step = std::move(recording).finish(types_, status);
    if (!status) {
      std::ignore = play(step);
      return detail::failure(status.error().code(),
                             {detail::excerpt(step.label), " cannot be recorded, and was taken back but for ",
                              "the object of ", status.error().message()});
    }
    if (step.empty()) return {};
    if (const std::size_t size = step.bytes(); may_refuse && size > settings_.max_bytes) {
      std::ignore = play(step);
      return detail::failure(
          ErrorCode::limit,
          {detail::excerpt(step.label), " was taken back: undoing it would need ", size,
           " bytes, and the history has ", settings_.max_bytes, "; raise HistorySettings::max_bytes"});
    }
    push(std::move(step), gesture);
    while (!redo_.empty()) drop_first(redo_);
    while (bytes_ > settings_.max_bytes && undo_.size() > 1) drop_first(undo_);
    return {};
  }

  void push(detail::UndoStep step, std::uint64_t gesture) {
    const bool goes_on = std::exchange(gesture_, gesture) == gesture && gesture != 0 && !undo_.empty() &&
                         undo_.back().bytes() + step.bytes() <= settings_.max_bytes;
    if (goes_on) bytes_ -= undo_.back().bytes();
    goes_on ? undo_.back().add(std::move(step)) : undo_.push_back(std::move(step));
    if (!undo_.back().empty()) {
      bytes_ += undo_.back().bytes();
      return;
    }
    // The gesture has come back to where it started.
    undo_.pop_back();
    gesture_ = 0;
  }

  class Playing {
   public:
    explicit Playing(History& history) noexcept
        : flag_(history.is_playing_), was_(std::exchange(flag_, true)) {}
    Playing(const Playing&) = delete;
    Playing& operator=(const Playing&) = delete;
    ~Playing() { flag_ = was_; }

   private:
    bool& flag_;
    bool was_;
  };

  Result<void> play(detail::UndoStep& step) {
    const Playing playing(*this);
    return step.play(types_.finder());
  }

  Result<void> move(Steps& from, Steps& to, std::string_view action) {
    if (auto idle = check_idle(action); !idle) return idle;
    if (from.empty()) return detail::failure(ErrorCode::not_found, {"there is nothing to ", action});
    const Playing playing(*this);
    gesture_ = 0;
    detail::UndoStep step = take_last(from);
    bytes_ -= step.bytes();
    if (const Result<void> played = play(step); !played) {
      return detail::failure(played.error().code(), {"cannot ", action, " ", detail::excerpt(step.label),
                                                     ", so that step was dropped and nothing has changed: ",
                                                     played.error().message()});
    }
    bytes_ += step.bytes();
    to.push_back(std::move(step));
    return {};
  }

  void drop_first(Steps& steps) {
    const Playing playing(*this);
    const detail::UndoStep step = std::move(steps.front());
    steps.pop_front();
    bytes_ -= step.bytes();
  }

  void drop_all() {
    while (!redo_.empty()) drop_first(redo_);
    while (!undo_.empty()) drop_first(undo_);
  }

  Heap& heap_;
  detail::StepTypes types_;
  HistorySettings settings_;
  Steps undo_;
  Steps redo_;
  std::deque<detail::Recording> open_;
  std::size_t bytes_ = 0;
  std::uint64_t gesture_ = 0;  // that made the newest step, while nothing else has happened
  bool is_playing_ = false;
};

/// A transaction that is cancelled at the end of its scope unless it was committed.
class Transaction {
 public:
  /// Calls `History::begin`.
  Transaction(History& history, std::string_view label, std::uint64_t gesture = 0) : history_(&history) {
    history.begin(label, gesture);
  }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    if (history_ != nullptr) std::ignore = history_->cancel();
  }

  /// As `History::commit`, once.
  Result<void> commit() {
    if (history_ != nullptr) return std::exchange(history_, nullptr)->commit();
    return detail::failure(ErrorCode::unsupported, {"the transaction has already been committed"});
  }

 private:
  History* history_;
};

template <class Write>
Result<void> History::edit(Ref<Object> object, std::string_view path, const Write& write) {
  const auto run = [&] {
    const Result<void> watched = watch(object, path);
    return watched ? write() : watched;
  };
  if (is_open()) return run();
  Transaction own(*this, detail::join({"Set ", path}));
  const Result<void> done = run();
  return done ? own.commit() : done;
}

namespace detail {

struct HistoryAccess {
  /// An open transaction holds values of the old types, so a module cannot be replaced under one.
  static Result<void> check_reload(const History& history) { return history.check_idle("replace a module"); }

  /// Afterwards the history refers to no table, and finds every type in its registry.
  static void forget_types(History& history) noexcept { history.types_.forget(); }

  /// Like `History::watch`, in an open transaction, from a value that need not be a managed object.
  static Result<void> watch(History& history, View object, std::string_view path) {
    return history.watch_view(object, path);
  }
};

}  // namespace detail
}  // namespace tain
