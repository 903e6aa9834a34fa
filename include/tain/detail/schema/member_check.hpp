// Lists the ways in which the members of one class or enum would lose what was saved under a lock.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/schema/key_check.hpp>
#include <tain/detail/schema/text.hpp>

namespace tain::detail::lock {

/// An annotation as a user would type it.
inline std::string annotation(std::string_view word, std::string_view name) {
  std::string text = join({word, "("});
  append_quoted(text, name);
  return text + ")";
}

class Breaks {
 public:
  /// A fault in a base is found again through each derived class, and kept once.
  void add(Pieces message) {
    if (std::string line = join(message); !holds(lines_, line)) lines_.push_back(std::move(line));
  }

  [[nodiscard]] Result<void> result() const {
    if (lines_.empty()) return {};
    std::string list;
    for (const std::string& line : lines_) list.append("\n  ").append(line);
    return failure(ErrorCode::clash, {lines_.size(), lines_.size() == 1 ? " change breaks" : " changes break",
                                      " the schema lock:", list});
  }

 private:
  std::vector<std::string> lines_;
};

/// Compares the members of one locked class or enum, inherited ones too, with those that it has now.
class MemberCheck {
 public:
  MemberCheck(const DeclaredType& before, const DeclaredType& now, const DeclaredTypes& locked,
              const DeclaredTypes& present, Breaks& breaks)
      : before_(lineage_of(before, locked)),
        now_(lineage_of(now, present)),
        locked_(locked),
        present_(present),
        fit_(locked, present),
        breaks_(breaks) {}

  void run() {
    for (const DeclaredType* part : before_) {
      const DeclaredType* const kept = find_type(present_, part->name);
      // The members of a base that the class has left are now its own concern.
      owner_ = holds(now_, kept) ? kept : now_.front();
      migrates_ = gains_migration(*before_.front(), *now_.front()) ||
                  (owner_ == kept && gains_migration(*part, *kept));
      for (const Member& member : part->members) check_member(member);
      for (const std::string& name : part->retired) check_retired(name);
      for (const auto& [name, value] : part->numbers) check_number(name, value);
    }
    if (!gains_migration(*before_.front(), *now_.front())) {
      for (const DeclaredType* part : now_) check_mandatory(*part);
    }
  }

 private:
  [[nodiscard]] const Member* find_present(std::string_view name) const { return find_reader(now_, name); }

  [[nodiscard]] std::string path(std::string_view member) const { return join({owner_->name, ".", member}); }

  [[nodiscard]] std::string or_migrate() const {
    if (owner_->kind != DeclaredKind::record) return {};
    return join({", or give ", owner_->name, " versioned(", std::uint64_t{owner_->version} + 1,
                 ") and a migrates_from(", owner_->version, ") function"});
  }

  /// The advice for a variant that has lost an alternative.
  static std::string or_retire(const SavedType& old, const SavedType& now) {
    for (std::size_t i = 0; old.word == now.word && i < old.parts.size(); ++i) {
      const std::string& label = old.parts[i].label;
      if (old.is("variant") && std::ranges::find(now.parts, label, &SavedType::label) == now.parts.end())
        return join({", or add ", annotation("retired", label), " to the property"});
      if (old.is("variant") || i >= now.parts.size()) continue;
      if (std::string inner = or_retire(old.parts[i], now.parts[i]); !inner.empty()) return inner;
    }
    return {};
  }

  void check_member(const Member& old) {
    const Member* const member = find_present(old.name);
    if (member == nullptr && !has_retired(now_, old.name)) {
      report_missing(old);
      return;
    }
    for (const std::string& former : old.former) check_former_name(old, former, member);
    if (!old.alias_of.empty()) check_alias(old, member);
    if (member == nullptr || owner_->kind != DeclaredKind::record || migrates_) return;
    if (holds(taken_, member)) {
      breaks_.add({path(member->name),
                   " takes over two fields, and a save that holds both cannot load; keep one "
                   "renamed_from and declare the other name retired",
                   or_migrate()});
    }
    taken_.push_back(member);
    if (!old.tag.empty() && old.tag != member->tag) {
      breaks_.add({path(member->name), " has lost ", annotation("tagged_by", old.tag),
                   ", which old saves hold; put it back", or_migrate()});
    }
    std::vector<const SavedType*> keys;
    if (!fit_.fits(old, member->type, keys)) {
      breaks_.add({path(member->name), " was ", type_text(old.type), " and is now ", type_text(member->type),
                   ", which not every saved value fits",
                   has_counts(old.type) ? " (saves may hold a duration's count without its unit)" : "",
                   "; change it back", or_retire(old.type, member->type), or_migrate()});
    } else if (member->bounds && would_clamp(old, member->type, *member->bounds)) {
      const auto text = [](const std::optional<Bounds>& bounds) {
        if (!bounds) return std::string("unbounded");
        return join({"bounded(", number_text(bounds->lower), ", ", number_text(bounds->upper), ")"});
      };
      breaks_.add({path(member->name), " was ", text(old.bounds), " and is now ", text(member->bounds),
                   ", which would clamp saved values; change it back", or_migrate()});
    } else {
      for (const SavedType* key : keys) check_key(*member, *key);
    }
  }

  void check_key(const Member& member, const SavedType& key) {
    const std::string change = KeyCheck(locked_, present_).find_merge(key);
    if (change.empty()) return;
    breaks_.add({path(member.name), " has keys of type ", type_text(key), ", and ", change,
                 ", so a save whose keys differ only in that cannot load; change it back", or_migrate()});
  }

  /// A save holds one name for both. That is the first, but they may have changed places before.
  void check_alias(const Member& old, const Member* alias) {
    const Member* const first = find_present(old.alias_of);
    if (alias == nullptr && first == nullptr) return;
    if (alias == nullptr || first == nullptr) {
      const std::string& gone = alias == nullptr ? old.name : old.alias_of;
      const std::string& kept = alias == nullptr ? first->name : alias->name;
      if (!has_retired(now_, gone)) return;
      return breaks_.add({path(gone), " is retired, but old saves may hold that name for its alias ", kept,
                          "; add ", annotation("renamed_from", gone), " to ", kept, " instead"});
    }
    // A group may gain flags: a saved value keeps those that it had.
    if (alias->bits == first->bits || (owner_->kind == DeclaredKind::flags && std::popcount(alias->bits) > 1))
      return;
    breaks_.add({path(alias->name), " is no longer an alias of ", first->name,
                 ", but old saves hold both as ", old.alias_of,
                 "; keep the alias, and give the new value a new name"});
  }

  /// Any save may lack a field that was not mandatory: it is older, or left out its defaults.
  void check_mandatory(const DeclaredType& part) {
    const DeclaredType* const was = find_locked(locked_, part);
    if (was != nullptr ? gains_migration(*was, part) : !part.migrations.empty()) return;
    owner_ = &part;
    for (const Member& member : part.members) {
      const auto was_mandatory = [&](const DeclaredType* before) {
        return std::ranges::any_of(before->members, [&](const Member& old) {
          return old.is_mandatory && find_present(old.name) == &member;
        });
      };
      if (!member.is_mandatory || std::ranges::any_of(before_, was_mandatory)) continue;
      breaks_.add(
          {path(member.name), " is now mandatory, but old saves may lack it; take that back", or_migrate()});
    }
  }

  void report_missing(const Member& old) {
    const std::string retire = join({annotation("retired", old.name), " to ", owner_->name});
    if (std::ranges::any_of(now_, [&](const DeclaredType* part) { return holds(part->unsaved, old.name); })) {
      breaks_.add({path(old.name),
                   " is no longer saved; mark it saved again, or give it another name with "
                   "named(...) and add ",
                   retire});
      return;
    }
    std::vector<const Member*> heirs;
    for (const Member& member : owner_->members) {
      const auto is_known = [&](const std::string& name) { return find_member(before_, name) != nullptr; };
      if (!is_known(member.name) && std::none_of(member.former.begin(), member.former.end(), is_known) &&
          fit_.fits(old.type, member.type))
        heirs.push_back(&member);
    }
    breaks_.add({path(old.name), " is gone; if it ",
                 heirs.size() == 1 ? "is now " + heirs[0]->name : "was renamed", ", add ",
                 annotation("renamed_from", old.name), " there; if it was removed, add ", retire});
  }

  void check_former_name(const Member& old, const std::string& former, const Member* member) {
    const Member* const reached = find_present(former);
    // Retiring it would drop the older saves' values of a member that is still there.
    if (reached == nullptr && (!has_retired(now_, former) || (member != nullptr && !migrates_))) {
      breaks_.add({path(old.name), " has lost its former name \"", former, "\", which old saves hold; add ",
                   annotation(member != nullptr ? "renamed_from" : "retired", former), " to ",
                   member != nullptr ? member->name : owner_->name});
    } else if (reached != nullptr && reached != member && !migrates_) {
      breaks_.add({path(reached->name), " reuses the name \"", former, "\", which in old saves means ",
                   old.name, "; choose another name and keep ", annotation("renamed_from", former), " on ",
                   member != nullptr ? member->name : old.name, or_migrate()});
    }
  }

  void check_number(const std::string& name, Number saved_as) {
    const Member* const member = find_present(name);
    const auto is_it = [&](const auto& entry) { return compare_numbers(entry.second, saved_as) == 0; };
    if (member != nullptr) {
      const auto now = owner_->values.find(member->name);
      if (now != owner_->values.end() && is_it(*now)) return;
      return breaks_.add({path(member->name), " has a new value, but saves hold it as the number ",
                          number_text(saved_as), "; give it that value again"});
    }
    const auto heir = std::ranges::find_if(owner_->values, is_it);
    // An alias has had that number all along.
    const auto is_alias = [&](const auto& entry) {
      return is_it(entry) && find_present(entry.first) != nullptr;
    };
    if (heir == owner_->values.end() || std::ranges::any_of(before_.front()->numbers, is_alias) ||
        !has_retired(now_, name))
      return;
    breaks_.add({path(heir->first), " reuses the number ", number_text(saved_as),
                 ", which in old saves means ", name, "; give it another value"});
  }

  void check_retired(const std::string& name) {
    const Member* const member = find_present(name);
    if (member != nullptr && !migrates_) {
      breaks_.add({path(member->name), " reuses the retired name \"", name,
                   "\", which old saves hold; choose another name and keep ", annotation("retired", name),
                   or_migrate()});
    } else if (member == nullptr && !has_retired(now_, name)) {
      breaks_.add({path(name), " is no longer retired, though old saves hold it; add ",
                   annotation("retired", name), " to ", owner_->name});
    }
  }

  Lineage before_;
  Lineage now_;
  std::vector<const Member*> taken_;
  const DeclaredTypes& locked_;
  const DeclaredTypes& present_;
  TypeFit fit_;
  Breaks& breaks_;
  const DeclaredType* owner_ = nullptr;  // where an annotation would mend the members being checked
  bool migrates_ = false;
};

}  // namespace tain::detail::lock
