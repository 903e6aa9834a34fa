// Makes the shared objects of one load, and points each pointer to its own.
//
// A pointer gets its object as soon as it is read, since it may then be moved. If the definition has not come
// yet, the object starts from its defaults. A definition that the load never comes to, as in a field that is
// dropped, is read at the end from a second tree of the input, which is built only if it is needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/value/load.hpp>
#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

/// Every function that gives a bool gives false once it has failed the load.
class SharedLoad {
 public:
  explicit SharedLoad(Load& load) noexcept : load_(load) {}
  SharedLoad(const SharedLoad&) = delete;
  SharedLoad& operator=(const SharedLoad&) = delete;
  ~SharedLoad() { guard_.hold(); }

  /// Whether what is given for a value of this type is an id, and not the value's own keys.
  bool is_marked(const Tree& tree, const Type& type);

  /// Reads such a tree into a shared or weak pointer.
  bool read(Tree& tree, const Place& place, const Trail& trail);

  /// Reads a tree that refers to a shared object, or holds one under `$value`, into a place that cannot share
  /// it. The place gets a copy.
  bool read_copy(Tree& tree, const Place& place, const Trail& trail);

  /// The definition of what a tree refers to; for any other tree, or an unknown id, the tree itself.
  const Tree& definition_for(const Tree& tree);

  /// Gives the objects that a key, a form or a setter's argument leads to as much of their values as needs
  /// no other shared object, since the copy is about to be used.
  void fill_ahead(View copy);

  /// Reads the objects that pointers lead to and that have not been read.
  bool complete();

  /// Has `complete` report it if a weak pointer that keeps its default has expired by then.
  void watch_default(const Type& weak, const void* address, const Trail& trail);

  /// Frees the objects with the load, cycles included.
  void fail() noexcept { guard_.condemn(); }

  /// Makes an id stand for an object that is there already. Its definition is passed over.
  void borrow(std::string id, SharedObject shared);
  /// What the load has made for an id; or nothing.
  [[nodiscard]] SharedObject made_for(std::string_view id) const;

  /// Of the whole input.
  const Definitions& definitions();
  /// Says that a part which is kept, to be written back, has its own copy of this object.
  void note_kept(const std::string& id) { entries_[id].is_kept = true; }
  /// Extras outlast the ids of a file. So where they refer to an object that a property has defined, the
  /// first gets a copy of its saved form.
  void copy_read_objects(Tree& tree, bool is_copy = false, std::size_t depth = 0);
  /// Tells the ids that this load keeps from those of any other. It is the first `owner` that is given.
  Handle kept_scope(Handle owner) noexcept { return kept_scope_ != 0 ? kept_scope_ : kept_scope_ = owner; }

 private:
  enum class State : std::uint8_t { unknown, made, filled_ahead, reading, read };

  struct Entry {
    /// Empty for a type or an enumerator that is retired.
    SharedObject shared;
    const bounded* bounds = nullptr;
    /// Of the first pointer to it, where that is not its definition.
    std::string where;
    std::string path;
    std::size_t position = nowhere;
    State state = State::unknown;
    bool is_defined = false;
    bool is_borrowed = false;
    bool is_kept = false;
    bool is_in_extras = false;
  };
  using Named = std::pair<const std::string, Entry>;

  const Tree* find_definition(std::string_view id, const Trail& trail);
  bool make(Named& named, const Tree& tree, const Place& place, const Trail& trail);
  bool point(const SharedObject& shared, const Place& place, const Trail& trail);
  bool follow_path(std::string_view path, const Place& place, const Trail& trail);
  bool fill(Entry& entry, Tree& definition, const Trail& trail);

  Load& load_;
  CycleGuard guard_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::vector<Named*> waiting_;
  /// The objects that were made before their definitions came.
  std::map<const void*, Named*> early_;
  std::vector<std::pair<std::weak_ptr<void>, std::string>> weak_defaults_;
  Tree whole_;
  Definitions definitions_;
  Handle kept_scope_ = 0;
  std::size_t copied_depth_ = 0;
  bool has_definitions_ = false;
};

/// Gives a load that reads trees one after another a fresh set of ids, for as long as it lives. Declare it
/// before the values that are read, and call `Load::complete_shared` before using them.
class SharedScope {
 public:
  /// `input` gives all of those trees, as they were. `patched` is where an id that is a path starts.
  SharedScope(Load& load, FunctionRef<bool(Tree&)> input, View patched = {}) noexcept
      : load_(load), outer_(std::exchange(load.sharing, {input, patched, nullptr})) {}
  SharedScope(const SharedScope&) = delete;
  SharedScope& operator=(const SharedScope&) = delete;
  ~SharedScope() { load_.sharing = std::move(outer_); }

 private:
  Load& load_;
  Load::Sharing outer_;
};

/// Reads a tree that is a whole input.
bool read_whole_tree(Load& load, Tree& tree, const Place& place, const Trail& trail);

}  // namespace tain::detail
