// Leads each link to the object that has taken the place of its own.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include <tain/detail/module/reload_log.hpp>
#include <tain/detail/value/link_rewrite.hpp>
#include <tain/detail/value/tree_writer.hpp>

namespace tain::detail {

/// An object that waits for its module is a tree, in which no link could follow its own object.
inline Result<void> check_keepable(View object) {
  if (!has_links(object)) return {};
  const auto refuse = [](const Type& /*link*/, const void* /*pointer*/) -> Result<LinkPlace> {
    return failure(ErrorCode::unsupported,
                   {"this link would be lost while its module is away; save the scene, destroy the object, "
                    "and load the scene again afterwards"});
  };
  Save save(Save::Purpose::saved_state, false, false, deepest_value);
  save.shared.allows_outsiders = true;
  save.name_link.emplace(refuse);
  Result<Tree> tree = tree_of(object, save);
  return tree ? Result<void>() : failure(tree);
}

/// A link is moved with its old address, and rewritten while the old objects are still there.
class ReloadLinks {
 public:
  /// False for a world without links, which pays for none of this.
  [[nodiscard]] bool is_active() const noexcept { return is_active_; }

  /// Before anything is moved: each value of a world that has links.
  void add_old(View value) {
    is_active_ = true;
    before_.add(value);
  }

  void note_record(View old, View made) {
    olds_.add_alone(old);
    made_.push_back(made);
  }

  /// The class of a link may have been renamed.
  void note_link(const Type& old, const Type& now) {
    former_types_.emplace(ops<ReferenceOps>(now).linked, &old);
  }

  /// For a new value that has been moved to where the old one was.
  void note_move(View made, void* home) {
    homes_.emplace(made.address(), std::pair(made.type().size(), home));
  }

  /// After the commit: each value of the world, before the first `rewrite`.
  void add_new(View value) { after_.add(value); }

  void rewrite(View value, ReloadLog& log) {
    note_losses(value, log);
    const auto map = [&](const Type& link, void* pointer) { return follow(link, pointer); };
    if (const std::optional<Error> refused = rewrite_links(value, map, met_))
      log.add(ReloadChange::dropped, std::string(value.type().name()), {refused->message()});
  }

  /// Lets go of the shared objects that it has met.
  void release() { *this = ReloadLinks(); }

 private:
  void* follow(const Type& link, void* pointer) {
    const std::size_t moved = find(olds_, link, pointer);
    if (moved != nowhere) return link_to_object(link, at_home(made_[moved]));
    return after_.find(link, pointer) != nowhere || find(before_, link, pointer) == nowhere ? pointer
                                                                                            : nullptr;
  }

  bool loses_links(const LinkIndex& parts) {
    return std::ranges::any_of(parts.links(), [&](const LinkIndex::Met& link) {
      return follow(*link.type, link.pointer) == nullptr;
    });
  }

  void note_losses(View value, ReloadLog& log) {
    LinkIndex parts;
    parts.add(value);
    if (!loses_links(parts)) return;
    const auto note = [&](std::string where) {
      log.add(ReloadChange::dropped, std::move(where),
              {"a link is now null, since its object was not carried over or is of another class"});
    };
    bool is_named = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      for (const Property& property : parts[i].type().properties()) {
        if (!property.has(as_link) || !holds_state(property)) continue;
        const Cell cell(property, parts[i].address());
        LinkIndex inside;
        inside.add({property.type(), cell.address()});
        if (!loses_links(inside)) continue;
        note(join({parts[i].type().name(), ".", property.name()}));
        is_named = true;
      }
    }
    // It lies in a key, or in a copy.
    if (!is_named) note(std::string(value.type().name()));
  }

  std::size_t find(LinkIndex& objects, const Type& link, const void* pointer) const {
    std::size_t number = objects.find(link, pointer);
    for (auto [former, last] = former_types_.equal_range(ops<ReferenceOps>(link).linked);
         number == nowhere && former != last; ++former)
      number = objects.find(*former->second, pointer);
    return number;
  }

  [[nodiscard]] View at_home(View made) const {
    auto found = homes_.upper_bound(made.address());
    if (found == homes_.begin()) return made;
    const auto& [start, home] = *--found;
    const std::size_t offset =
        reinterpret_cast<std::uintptr_t>(made.address()) - reinterpret_cast<std::uintptr_t>(start);
    return offset < home.first ? View(made.type(), advance(home.second, offset)) : made;
  }

  LinkIndex before_;
  LinkIndex after_;
  /// The records that were moved, and what each became.
  LinkIndex olds_;
  std::vector<View> made_;
  std::multimap<std::uint64_t, const Type*> former_types_;
  std::map<const void*, std::pair<std::size_t, void*>> homes_;
  SharedIndex met_;
  bool is_active_ = false;
};

}  // namespace tain::detail
