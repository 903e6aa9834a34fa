// What belongs to the build that is leaving, and which class or object takes the place of each of its own.
#pragma once

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <tain/detail/graph/order.hpp>
#include <tain/detail/module/library.hpp>
#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/original_value.hpp>
#include <tain/detail/value/sharing.hpp>

namespace tain::detail {

/// The standard has no way to ask whose code will free a shared object. Its control block has virtual
/// functions, whose address tells.
inline const void* control_block_of(const AnyShared& owner) noexcept {
  static_assert(sizeof(AnyShared) == 2 * sizeof(void*));
  return load_as<const void*>(advance(&owner, sizeof(void*)));
}

/// Tries out what `control_block_of` relies on. The handshake then sees to it that a module has the same
/// standard library.
inline bool has_usual_shared_layout() {
  const AnyShared owner = std::make_shared<int>();
  if (control_block_of(owner) == nullptr || control_block_of({owner, nullptr}) != control_block_of(owner))
    return false;
  // A block starts with the address of its virtual functions, which goes by its type alone.
  const auto code_of = [](const AnyShared& one) { return load_as<const void*>(control_block_of(one)); };
  return code_of(owner) == code_of(std::make_shared<int>()) &&
         code_of(owner) != code_of(std::make_shared<char>());
}

class ReplacementMap {
 public:
  struct NewClass {
    const Type* type = nullptr;  // null if the class is gone
    bool is_retired = false;
  };

  /// `registry` is as it will be afterwards.
  ReplacementMap(AddressRange old, const Registry& registry, bool is_unload) noexcept
      : old_(old), registry_(registry), is_unload_(is_unload) {}

  [[nodiscard]] AddressRange old() const noexcept { return old_; }
  [[nodiscard]] const Registry& registry() const noexcept { return registry_; }
  [[nodiscard]] bool is_unload() const noexcept { return is_unload_; }

  /// Without these, the members that are not properties are not looked at.
  void set_member_lists(std::span<const MemberList> olds, std::span<const MemberList> news) noexcept {
    old_members_ = olds;
    new_members_ = news;
    has_member_lists_ = true;
  }
  [[nodiscard]] bool has_member_lists() const noexcept { return has_member_lists_; }
  /// Null where the build has not listed the class.
  [[nodiscard]] const OtherMembers* old_members(const Type& type) const noexcept {
    return members_in(old_members_, type);
  }
  [[nodiscard]] const OtherMembers* new_members(const Type& type) const noexcept {
    return members_in(new_members_, type);
  }

  /// For an object that knows its type. The module's code gives its own table and virtual functions even to
  /// an object of the host's class.
  [[nodiscard]] bool is_old(const Type& type, const void* object) const noexcept {
    return old_.contains(&type) || (type.size() >= sizeof(void*) && old_.has_code_of(object));
  }

  /// Whether the old build made what a pointer holds, or the control block that will free it.
  [[nodiscard]] bool holds_old(const Type& pointer, const void* address, View held) const noexcept {
    if (is_polymorphic_member(pointer) && is_old(held.type(), held.address())) return true;
    // An intrusive pointer's block lasts only as long as this share.
    const AnyShared share = is_shared_pointer(pointer) ? owner_in(pointer, address) : AnyShared();
    const void* const block = control_block_of(share);
    return block != nullptr && old_.has_code_of(block);
  }

  [[nodiscard]] bool holds_old(const SharedObject& shared) const noexcept {
    const View object = shared.object;
    const void* const block = control_block_of(shared.owner);
    return (has_trait(object.type(), trait::dynamic) && is_old(object.type(), object.address())) ||
           (block != nullptr && old_.has_code_of(block));
  }

  /// Whether a value that `is_referring` leads into the old library, or would be freed by its code.
  [[nodiscard]] bool refers_to_old(const Type& type, const void* address) const {
    const ReferringOps& referring = referring_ops_of(type);
    return has_old_address(address, type.size(), referring.is_shared_ptr) ||
           (referring.code != nullptr && old_.contains(referring.code(address)));
  }

  /// Lets a tree go by the forms of such values.
  void forget_old_originals(const Tree& tree) const {
    for_each_original(tree, [&](const Original& original) {
      const Type* const type = original->type.get();
      original->is_gone =
          original->is_gone ||
          (type != nullptr ? refers_to_old(*type, original->address)
                           : has_old_address(original->address, original->size, original->is_shared_ptr));
    });
  }

  /// Whether an unload takes this element out of its list. Code that walks a list expects no nulls.
  bool leaves_list(const Type& element, const void* address) {
    const View held = is_unload_ && is_polymorphic_member(element) ? held_in(element, address) : View();
    return held && new_class_of(held.type()).type == nullptr;
  }

  const NewClass& new_class_of(const Type& type) {
    const auto [known, is_new] = new_classes_.try_emplace(&type);
    if (is_new) known->second = find_new_class(type);
    return known->second;
  }

  [[nodiscard]] static std::unexpected<Error> missing_class(const Type& type) {
    return failure(ErrorCode::not_found,
                   {"there are objects of ", type.name(),
                    ", which the new build lacks; list it in TAIN_MODULE, give its new name renamed_from(\"",
                    type.name(), "\"), or mark a class retired(\"", type.name(), "\") to destroy them"});
  }

  /// Says that the objects of one class become another's, and so may no longer fit some handles.
  void note_bases(const Type& from, const Type& to) {
    if (offset_of_base(to, raw(from).key) == not_a_base) lost_bases_.insert(raw(from).key);
    for (const Base& base : from.bases()) note_bases(base.type(), to);
  }
  [[nodiscard]] bool is_lost_base(std::uint64_t key) const noexcept { return lost_bases_.contains(key); }
  [[nodiscard]] bool has_lost_bases() const noexcept { return !lost_bases_.empty(); }

  /// `made` is null for an object that will read null.
  void replace(Handle handle, Object* made) {
    made_.push_back(made);
    positions_.set(handle, static_cast<std::uint32_t>(made_.size()));
  }
  [[nodiscard]] bool is_replaced(Handle handle) const noexcept { return positions_.find(handle) != 0; }
  [[nodiscard]] Object* replacement(Handle handle) const noexcept {
    return made_[positions_.find(handle) - 1];
  }

  /// Checks a handle against the class that its object will have.
  [[nodiscard]] Result<void> check_handle(const Type& reference, Handle handle) const {
    const Object* const object = is_replaced(handle) ? replacement(handle) : resolve(handle);
    if (object == nullptr) return {};
    const Type& type = tain_dynamic_type(*object);
    if (offset_of_base(type, ops<ReferenceOps>(reference).target) != not_a_base) return {};
    return failure(ErrorCode::wrong_type,
                   {"it refers to a ", type.name(), ", which a ", reference.name(), " cannot hold"});
  }

 private:
  [[nodiscard]] bool has_old_address(const void* value, std::size_t size, bool is_shared_ptr) const noexcept {
    for (std::size_t at = 0; at + sizeof(void*) <= size; at += sizeof(void*)) {
      if (old_.contains(load_as<const void*>(advance(value, at)))) return true;
    }
    const void* const block = is_shared_ptr ? load_as<const void*>(advance(value, sizeof(void*))) : nullptr;
    return block != nullptr && old_.has_code_of(block);
  }

  static const OtherMembers* members_in(std::span<const MemberList> lists, const Type& type) noexcept {
    const auto found = std::ranges::find(lists, raw(type).key, &MemberList::key);
    return found != lists.end() ? &found->others : nullptr;
  }

  [[nodiscard]] NewClass find_new_class(const Type& type) const {
    if (!old_.contains(&type)) return {&type};
    if (type == type_of<StandIn>()) return {&type_of<StandIn>()};
    if (const Type* const same = registry_.find(type.name())) return {same};
    if (is_unload_) return {};
    const auto retires = [&](const Type* other) {
      return raw(*other).marks->says(flag::retired, type.name());
    };
    if (std::ranges::any_of(registry_.types(), retires)) return {nullptr, true};
    const Match<Type> match = type_finder(registry_).find(&registry_, type.name());
    return {match.rival == nullptr ? match.entry : nullptr};
  }

  AddressRange old_;
  const Registry& registry_;
  std::unordered_map<const Type*, NewClass> new_classes_;
  std::unordered_set<std::uint64_t> lost_bases_;
  HandleMap positions_;
  std::vector<Object*> made_;
  std::span<const MemberList> old_members_;
  std::span<const MemberList> new_members_;
  bool is_unload_;
  bool has_member_lists_ = false;
};

}  // namespace tain::detail
