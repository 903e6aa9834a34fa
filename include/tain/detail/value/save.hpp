// The state of one save, and the rules that every format's writer shares.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <tain/detail/value/children.hpp>
#include <tain/detail/value/compare.hpp>
#include <tain/detail/value/direct_plan.hpp>
#include <tain/detail/value/extras_ids.hpp>
#include <tain/detail/value/link_save.hpp>
#include <tain/detail/value/migration.hpp>
#include <tain/detail/value/original.hpp>
#include <tain/detail/value/record_checks.hpp>
#include <tain/detail/value/shared_save.hpp>

namespace tain::detail {

/// Whether `omit_defaults` leaves a property out. Its version, or a hook or refusal at any depth inside it,
/// has its say even where nothing differs yet.
bool can_omit(const Property& property, const void* value, const void* usual);

/// How enums and durations are written: `a|b` and a count for people; the names of single flags, and a unit,
/// in a save; or as numbers, in a property that is `as_number`.
enum class Spelling : std::uint8_t { shown, saved, number };

/// What every writer needs: its limits, the class defaults that it has made, and its error.
class Save {
 public:
  /// Only saving runs hooks. `saved_state` takes the saved properties, `all_state` all that hold state, and
  /// showing every one.
  enum class Purpose : std::uint8_t { save, saved_state, all_state, show };

  /// Which of the values that are referring a tree carries as they are, beside their forms. One that lasts
  /// keeps only those that their forms do not lead back to, since an asset with a name may be unloaded.
  enum class Originals : std::uint8_t { none, all, unnamed, unnamed_or_without_context };

  Originals originals = Originals::none;

  // What the writer of a scene sets.
  /// Orders the references among a container's keys in a way that outlives their addresses.
  std::uint64_t (*rank)(Handle handle) = nullptr;
  /// The names of properties that are written even if they hold their defaults, sorted.
  std::span<const std::string_view> needed;
  /// The objects that the pass before found to be parts of saved instances, sorted.
  std::vector<Handle> in_instances;

  SharedSave shared;

  /// The value whose links get ids. Without it and `name_link`, every link is written as null.
  View link_root;
  /// Null until a link is met.
  std::unique_ptr<LinkSave> links;
  /// Says where an object lies that is not written with its link.
  std::optional<FunctionRef<Result<LinkPlace>(const Type& link, const void* pointer)>> name_link;
  /// For the values of a patch, which sets its links apart: a property with one that is not null is left out.
  bool omits_links = false;
  /// Adds the anchors to a place in a prefab's instance.
  void (*anchor_link)(LinkPlace& place) = nullptr;

  /// What loading the output will take. Its limit is known only once the output is, so a writer goes on after
  /// a charge that fails.
  Budget budget;

  Save(Purpose purpose, bool writable, bool omit_defaults, std::size_t max_depth) noexcept
      : max_depth_(max_depth),
        purpose_(purpose),
        writes_file_(purpose == Purpose::save),
        writable_(writable),
        omit_defaults_(omit_defaults) {}

  [[nodiscard]] bool is_show() const noexcept { return purpose_ == Purpose::show; }
  [[nodiscard]] bool takes_unsaved() const noexcept { return purpose_ >= Purpose::all_state; }
  [[nodiscard]] bool writes_file() const noexcept { return writes_file_; }
  [[nodiscard]] bool omits_defaults() const noexcept { return omit_defaults_; }
  [[nodiscard]] std::size_t max_depth() const noexcept { return max_depth_; }

  /// Calls `write` for each pass that `shared` needs. It starts its output afresh each time.
  Result<void> run(FunctionRef<Result<void>()> write);

  /// While it lives, what is written is a copy that a getter or an adapter has just made, so its hooks run in
  /// every pass.
  class InCopy {
   public:
    InCopy(Save& save, bool is_copy) noexcept : save_(save), outer_(save.hooks_have_run_) {
      save.hooks_have_run_ = outer_ && !is_copy;
    }
    InCopy(const InCopy&) = delete;
    InCopy& operator=(const InCopy&) = delete;
    ~InCopy() { save_.hooks_have_run_ = outer_; }

   private:
    Save& save_;
    bool outer_;
  };

  /// Whether `omit_defaults` leaves out a value whose default is `usual`.
  bool omits(const Property& property, const void* value, const void* usual) {
    const Type& type = property.type();
    return can_omit(property, value, usual) &&
           (is_leaf(type) ||
            (may_omit_links({type, value}) && shared.may_omit(*this, {type, value}, {type, usual})));
  }

  /// Calls `write(node, levels)` if the type is direct, and nothing in this save bears on how it is written.
  template <class Write>
  bool try_direct(const Type& type, Write write) {
    if (!tries_direct_ || omit_defaults_ || takes_unsaved() || links || shared.writes_ids() ||
        depth_ > max_depth_)
      return false;
    const DirectNode* const node = plan_for<DirectPlan>(type).root;
    // Were the parts of a value tried in turn, the work would grow with its depth.
    return node != nullptr && (tries_direct_ = write(*node, max_depth_ - depth_));
  }

  /// Says what to write for a link, or fails.
  bool find_link(const Type& type, const void* address, const Trail& trail, LinkOutput& out);

  /// Checks an object that a load would have to make.
  bool check_made(View object, const Trail& trail);
  /// Checks that the keys of a map or set will still differ once they are loaded.
  bool check_keys(const Type& type, const void* address, std::span<const Entry> entries, const Trail& trail);
  /// Checks that an adapter takes back the form that it gives.
  bool check_form(const Type& type, const void* address, const Trail& trail) {
    return !ops<FormOps>(type).may_refuse || purpose_ != Purpose::save || try_form(type, address, trail);
  }

  /// For a value that `is_referring`: what its node is to carry, if anything. It fails where the value has no
  /// form and is not carried.
  [[nodiscard]] Result<Original> original_of(const Type& type, const void* address, const FormOf& form) const;

  /// Whether a map's keys, which are referring, must be written as values in order to carry their originals.
  [[nodiscard]] bool has_unnamed_key(const Type& key, std::span<const Entry> entries) const;

  /// Checks a map's key that has an adapter, and is written as a name.
  bool check_named_key(const Type& type, const void* address, const Trail& trail);

  /// Goes on with the objects that the root refers to, which are never const.
  void go_on_as(Purpose purpose) noexcept {
    purpose_ = purpose;
    writable_ = true;
  }

  [[nodiscard]] bool is_needed(std::string_view property) const noexcept {
    const auto found = std::lower_bound(needed.begin(), needed.end(), property);
    return found != needed.end() && *found == property;
  }

  /// A container's entries in the order in which they are saved.
  [[nodiscard]] std::vector<Entry> entries_of(const Type& type, const void* address) const;

  TAIN_DETAIL_COLD bool fail(std::unexpected<Error> error);
  TAIN_DETAIL_COLD bool fail(const Trail& trail, ErrorCode code, Pieces message);

  /// Goes into a list or an object. Loading counts levels in the same way, so what saves also loads.
  bool enter(const Trail& trail) { return ++depth_ <= max_depth_ || fail_deep(trail); }
  bool leave() noexcept {
    --depth_;
    return true;
  }
  bool check_depth(const Tree& tree, const Trail& trail) {
    budget.keep_tree(tree);
    shared.avoid_ids_in(tree);
    shared.avoid_links_in(tree);
    return depth_ + depth_of(tree) <= max_depth_ || fail_deep(trail);
  }

  /// What a file gets for a record's extras: they themselves, or `spare`. Null after a failure.
  const Tree* extras_to_write(const Tree& extras, Tree& spare, const Trail& trail);

  /// Checks that a record can be saved, and runs its hooks.
  TAIN_DETAIL_INLINE bool prepare(const Type& type, const void* address, const Trail& trail) {
    return !has_trait(type, trait::unsavable | trait::hollow | trait::before_save | trait::extras) ||
           takes_unsaved() || prepare_unusual(type, address, trail);
  }

  /// A string's text. A char array that is full to its end would not load again.
  bool take_string(const Type& type, const void* address, std::string_view& text, const Trail& trail) {
    text = string_in(type, address);
    if (shape(type) == Shape::std_string || is_show()) return true;
    const std::size_t capacity = ops<StringOps>(type).capacity;
    return capacity == 0 || text.size() <= capacity ||
           fail(trail, ErrorCode::out_of_range, {"the ", type.name(), " has no null character at its end"});
  }

  /// What a record that a load makes anew starts from, or null where everything is to be written. If a
  /// factory cannot make it, the save fails at its end.
  const void* defaults_of(const Type& type, const Trail& trail);

  Result<void> finish(bool succeeded) {
    if (succeeded) return {};
    return std::unexpected(std::move(*error_));  // NOLINT(bugprone-unchecked-optional-access)
  }

 private:
  friend SharedSave;

  void meet_link();
  bool may_omit_links(View value);
  bool try_form(const Type& type, const void* address, const Trail& trail);

  TAIN_DETAIL_COLD bool fail_deep(const Trail& trail);

  bool prepare_unusual(const Type& type, const void* address, const Trail& trail);
  bool check_extras(const Type& type, const void* address, const Trail& trail);

  std::vector<Value> defaults_;
  ExtrasIds extras_ids_;
  /// Some of the assets whose forms have been tried, each at the position that its identity gives.
  std::vector<std::uint64_t> tried_;
  Result<void> has_defaults_;
  std::optional<Error> error_;
  std::size_t depth_ = 0;
  std::size_t max_depth_;
  Purpose purpose_;
  bool writes_file_;  // even where it goes on as `saved_state`, for a prefab
  bool writable_;
  bool omit_defaults_;
  bool hooks_have_run_ = false;
  bool tries_direct_ = true;
};

}  // namespace tain::detail
