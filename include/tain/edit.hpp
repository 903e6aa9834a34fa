// What an editor needs beside its widgets: undo and redo, and a console.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <tain/scene.hpp>

namespace tain {
namespace detail {
struct ConsoleState;
struct HistoryAccess;
struct HistoryState;
}  // namespace detail

/// What a History is made with.
struct HistorySettings {
  /// The memory that the steps may take, with the destroyed objects that they hold. The oldest go first.
  std::size_t max_bytes = std::size_t{64} << 20U;
  /// What adapters and factories ask for, as in `&textures` or `{&textures, &world}`. They must outlive
  /// every call.
  Contexts context{};
};

/// Records changes to a heap's objects as steps that can be undone and redone. A step keeps alive the objects
/// that it refers to. What setters and hooks ask of it during an undo, a redo or a cancel is not recorded.
class History {
 public:
  /// The heap and the registry must outlive every call.
  History(Heap& heap, const Registry& registry, const HistorySettings& settings = {});
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  /// The changes of an open transaction stay.
  ~History();

  /// Opens a transaction, which may lie inside another. The outermost makes one step, under its own label.
  /// Transactions that follow each other with the same `gesture`, other than 0, make one step together.
  void begin(std::string_view label, std::uint64_t gesture = 0);

  /// Closes the innermost transaction. If nothing has changed there is no step, and redo stays possible. A
  /// step that alone is larger than `max_bytes` is an error, and its changes are taken back.
  Result<void> commit();

  /// Closes the innermost transaction, and takes back what was watched, created and destroyed in it.
  Result<void> cancel();

  /// Whether a transaction is open.
  [[nodiscard]] bool is_open() const noexcept;

  /// Call it in a transaction before changing the object in any way. It copies the object's properties, once,
  /// and `commit` records how they differ. The root of a prefab's instance stands for all of its objects,
  /// and a revert, apply or unpack of the instance is recorded too.
  Result<void> watch(Ref<Object> object) { return watch(object, {}); }

  /// The same for the value at `path` alone, on whichever object that leads to. Where a setter or an
  /// `on_change` hook lies on the way, all of its record is watched.
  Result<void> watch(Ref<Object> object, std::string_view path);

  /// Watches the path and calls `tain::set`. With no transaction open, it is a step of its own.
  template <class T>
  Result<void> set(Ref<Object> object, std::string_view path, T&& value) {
    return edit(object, path, [&] { return tain::set(*object, path, std::forward<T>(value)); });
  }

  /// The same for `tain::set_text`.
  Result<void> set_text(Ref<Object> object, std::string_view path, std::string_view text);

  /// A default object, which undo takes away and redo brings back.
  [[nodiscard]] Result<Ref<Object>> create(const Type& type);

  /// Records a new object that was made in another way. The root of a prefab's instance stands for all of its
  /// objects. A null Ref, or an object of another heap, is ignored.
  void created(Ref<Object> object);

  /// Every handle to the object reads null at once, and works again after undo. Its destructor runs when the
  /// step is dropped. The root of a prefab's instance takes all of its objects with it. Links to them become
  /// null.
  Result<void> destroy(Ref<Object> object);

  /// These go through setters and `on_change` hooks, and pass over objects that the program has destroyed. A
  /// step that no longer fits its objects changes nothing, gives an error, and is dropped.
  Result<void> undo();
  Result<void> redo();

  /// False also while a transaction is open.
  [[nodiscard]] bool can_undo() const noexcept;
  [[nodiscard]] bool can_redo() const noexcept;

  /// Of the step that would be next, or empty. The text lasts until the history changes.
  [[nodiscard]] std::string_view undo_label() const noexcept;
  [[nodiscard]] std::string_view redo_label() const noexcept;

  /// Drops every step. An open transaction stays open.
  void clear();

  /// What counts against `max_bytes`.
  [[nodiscard]] std::size_t bytes() const noexcept;

 private:
  friend detail::HistoryAccess;

  Result<void> edit(Ref<Object> object, std::string_view path, detail::FunctionRef<Result<void>()> write);

  // It is owned by hand, so that the destructors which a dropped step runs find the history whole.
  detail::HistoryState* state_;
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
  Result<void> commit();

 private:
  History* history_;
};

/// How a console finds the objects that its lines name. They need not be managed objects.
struct ConsoleObjects {
  /// The object of exactly this name, or an empty view.
  std::function<View(std::string_view name)> find;
  /// Every name: for `list`, completion, suggestions, and printing a Ref.
  std::function<std::vector<std::string>()> names;
};

/// A command of your own. Only `name` and `run` are needed.
struct ConsoleCommand {
  // NOLINTBEGIN(readability-redundant-member-init): a designated initializer may then leave them out
  /// The first word of the line.
  std::string name{};
  /// As in `spawn TYPE [NAME]`.
  std::string usage{};
  /// One line on what it does.
  std::string help{};
  /// `words` are those after the name, without their quotes. `rest_of_line` is the same text as it was typed,
  /// without a comment.
  std::function<Result<std::string>(std::span<const std::string> words, std::string_view rest_of_line)> run{};
  /// Given the finished words after the name, all that the next could be. The console picks those that fit.
  std::function<std::vector<std::string>(std::span<const std::string> words_so_far)> complete{};
  /// A label for `Console::remove_group`, such as a module's name.
  std::string group{};
  /// For text in another language, such as a script: `rest_of_line` keeps its #, and there are no `words`.
  bool is_verbatim = false;
  // NOLINTEND(readability-redundant-member-init)
};

/// Runs lines such as `set probe.health 61`, however they are shown. It has get, set, call, list, describe
/// and help.
class Console {
 public:
  /// In bytes. A longer line is an error.
  static constexpr std::size_t max_line_length = 65536;

  /// The registry, the history and the contexts must outlive it. With a history there are undo and redo too,
  /// and each set or call is one step.
  Console(const Registry& registry, ConsoleObjects objects, History* history = nullptr,
          const Contexts& context = {});
  Console(const Console& other);
  Console(Console&& other) noexcept;
  Console& operator=(Console other) noexcept;
  ~Console();

  /// What the command prints, with no line break at the end. A blank line or a comment gives an empty string.
  Result<std::string> run(std::string_view line);

  /// The whole lines that `line` could become by finishing its last word: sorted, and at most 1,000.
  [[nodiscard]] std::vector<std::string> complete(std::string_view line) const;

  /// It is refused if the name is taken, in any letter case, or is not one word.
  Result<void> add(ConsoleCommand command);

  /// Takes out the commands that were added with this group.
  void remove_group(std::string_view group);

  /// The registry's type of this name. Namespaces may be left out, and letters be in another case, as long as
  /// only one type fits.
  [[nodiscard]] Result<const Type*> find_type(std::string_view name) const;

 private:
  detail::ConsoleState* state_;
};

}  // namespace tain

#ifndef TAIN_COMPILED
#include <tain/detail/edit/console.ipp>
#include <tain/detail/edit/history.ipp>
#endif
