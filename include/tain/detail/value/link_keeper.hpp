// Keeps the links of a value right while an edit moves or destroys the objects that they lead to.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/link_index.hpp>

namespace tain::detail {

/// Whatever edits a value by path has one, which the code that moves its parts finds as a context. A link
/// follows an object that moves, and one whose object is destroyed becomes null.
class LinkKeeper {
 public:
  using VisitValues = FunctionRef<void(FunctionRef<void(View)> visit)>;

  explicit LinkKeeper(View root) noexcept
      : root_(root), outer_(current()), contexts_(this), scope_(contexts_) {}
  LinkKeeper(const LinkKeeper&) = delete;
  LinkKeeper& operator=(const LinkKeeper&) = delete;
  ~LinkKeeper() {
    update();
    if (refusal_ && outer_ != nullptr && !outer_->refusal_) outer_->refusal_ = std::move(refusal_);
  }

  /// The innermost one, or null.
  static LinkKeeper* current() noexcept {
    return static_cast<LinkKeeper*>(ContextScope::find(context_need<LinkKeeper>));
  }

  /// Before the user's code runs.
  static void update_current() {
    if (LinkKeeper* const keeper = current()) keeper->update();
  }

  [[nodiscard]] View root() const noexcept { return root_; }

  /// Other values whose links may lead into the root. They count for the keepers inside this one too.
  std::optional<VisitValues> others;
  /// Says that there are links, whatever the root has now.
  void expect_links() noexcept { has_links_ = is_expecting_ = true; }

  /// Rewrites the links for the moves so far.
  void update() {
    if (moves_) rewrite();
  }
  /// Updates, and fails if an adapter has refused a link's change, here or in a keeper inside this one.
  Result<void> finish() {
    update();
    if (!refusal_) return {};
    Result<void> refused = std::unexpected(std::move(*refusal_));
    refusal_.reset();
    return refused;
  }
  /// Whether a link leads to the value, or to an object inside it.
  bool is_linked_to(View value);

  /// How many links have become null.
  [[nodiscard]] std::size_t cleared() const noexcept { return cleared_; }

 private:
  friend class LinkMove;

  struct Moves {
    /// By number: where the links have each object, and where it is. Null for one that is gone.
    LinkIndex was;
    std::vector<void*> now;
    std::multimap<std::pair<const void*, std::uint64_t>, std::size_t> by_present;
    /// A shared object is gone only if the root no longer has it. Until that is known it is kept alive.
    std::vector<LinkIndex> shared;
  };
  struct DeleteMoves {
    void operator()(Moves* moves) const noexcept;
  };

  void for_each_other(FunctionRef<void(View)> visit) const;
  bool is_needed();
  Moves& moves();
  /// Each pair is an object, and where it has gone.
  void note(const std::vector<std::pair<View, void*>>& moved);
  void rewrite();

  View root_;
  LinkKeeper* outer_;
  Contexts contexts_;
  ContextScope scope_;
  std::unique_ptr<Moves, DeleteMoves> moves_;
  std::optional<bool> has_links_;
  std::optional<Error> refusal_;
  std::size_t cleared_ = 0;
  bool is_expecting_ = false;
};

/// Tells the present keeper, if it needs to know, of one change to a value.
class LinkMove {
 public:
  /// For a change that moves or replaces the parts of a value of this type.
  explicit LinkMove(const Type& changed);
  /// For a new value that is about to take the place of another. Links may lead into it already.
  explicit LinkMove(View wanted);
  LinkMove(const LinkMove&) = delete;
  LinkMove& operator=(const LinkMove&) = delete;
  ~LinkMove() {
    if (keeper_ != nullptr) finish();
  }

  /// Without a keeper that needs it, the rest does nothing.
  explicit operator bool() const noexcept { return keeper_ != nullptr; }

  /// Before the change: a value that will be somewhere else, and one that will be gone.
  void leaves(View value) { add(leaving, value); }
  void ends(View value) { add(ending, value); }
  /// After it: where each value that has left is, in their order.
  void arrives(View value) { add(arrived, value); }
  /// After it: what has taken the place of an ended value. An object that is at its old address lives on.
  void replaces(View value) { add(replacing, value); }

  /// For a list that has grown: its adjacent elements were at `old`.
  static void note_growth(View list, const void* old);

 private:
  enum Role : std::uint8_t { leaving, ending, arrived, replacing };

  void add(Role role, View value) {
    if (keeper_ != nullptr) objects_[role].add(value);
  }
  void start(LinkKeeper* keeper);
  void finish();

  LinkKeeper* keeper_ = nullptr;
  std::vector<LinkIndex> objects_;
};

/// The object at a path, for a link of this type. `owned` has the objects of `root`.
Result<void*> link_to_path(const Type& link, View root, std::string_view path, LinkIndex& owned);

/// The same for a value that a path has led to, which may be an optional or a pointer that holds the object.
Result<void*> link_into(const Type& link, View value);

}  // namespace tain::detail
