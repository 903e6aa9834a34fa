// Lists every way in which the running program's types would lose what was saved under a lock.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/file/file.hpp>
#include <tain/detail/schema/fit.hpp>
#include <tain/detail/schema/text.hpp>
#include <tain/schema.hpp>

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
  }

 private:
  static bool gains_migration(const DeclaredType& before, const DeclaredType& now) {
    return std::any_of(now.migrations.begin(), now.migrations.end(),
                       [&](std::uint32_t from) { return from >= before.version; });
  }

  /// The member that a name in an old save leads to, or null.
  static const Member* find_member(const std::vector<const DeclaredType*>& lineage, std::string_view name) {
    const Member* renamed = nullptr;
    for (const DeclaredType* part : lineage) {
      for (const Member& member : part->members) {
        if (member.name == name) return &member;
        if (holds(member.former, name)) renamed = &member;
      }
    }
    return renamed;
  }

  [[nodiscard]] bool lists(std::vector<std::string> DeclaredType::* names, std::string_view name) const {
    return std::any_of(now_.begin(), now_.end(),
                       [&](const DeclaredType* part) { return holds(part->*names, name); });
  }

  [[nodiscard]] const Member* find_present(std::string_view name) const {
    const Member* const member = find_member(now_, name);
    return member == nullptr || (member->name != name && lists(&DeclaredType::retired, name)) ? nullptr
                                                                                              : member;
  }

  [[nodiscard]] std::string path(std::string_view member) const { return join({owner_->name, ".", member}); }

  [[nodiscard]] std::string or_migrate() const {
    if (owner_->kind != DeclaredKind::record) return {};
    return join({", or give ", owner_->name, " versioned(", std::uint64_t{owner_->version} + 1,
                 ") and a migrates_from(", owner_->version, ") function"});
  }

  void check_member(const Member& old) {
    const Member* const member = find_present(old.name);
    if (member == nullptr && !lists(&DeclaredType::retired, old.name)) {
      report_missing(old);
      return;
    }
    for (const std::string& former : old.former) check_former_name(old, former, member);
    if (member == nullptr || owner_->kind != DeclaredKind::record || migrates_) return;
    if (holds(taken_, member)) {
      breaks_.add({path(member->name),
                   " takes over two fields, and a save that holds both cannot load; keep one "
                   "renamed_from and declare the other name retired",
                   or_migrate()});
    }
    taken_.push_back(member);
    if (!fit_.fits(old, member->type)) {
      breaks_.add({path(member->name), " was ", type_text(old.type), " and is now ", type_text(member->type),
                   ", which not every saved value fits",
                   has_counts(old.type) ? " (saves may hold a duration's count without its unit)" : "",
                   "; change it back", or_migrate()});
    } else if (member->bounds && would_clamp(old, member->type, *member->bounds)) {
      const auto text = [](const std::optional<Bounds>& bounds) {
        if (!bounds) return std::string("unbounded");
        return join({"bounded(", number_text(bounds->lower), ", ", number_text(bounds->upper), ")"});
      };
      breaks_.add({path(member->name), " was ", text(old.bounds), " and is now ", text(member->bounds),
                   ", which would clamp saved values; change it back", or_migrate()});
    }
  }

  void report_missing(const Member& old) {
    const std::string retire = join({annotation("retired", old.name), " to ", owner_->name});
    if (lists(&DeclaredType::unsaved, old.name)) {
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
    if (reached == nullptr && !lists(&DeclaredType::retired, former)) {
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
        !lists(&DeclaredType::retired, name))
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
    } else if (member == nullptr && !lists(&DeclaredType::retired, name)) {
      breaks_.add({path(name), " is no longer retired, though old saves hold it; add ",
                   annotation("retired", name), " to ", owner_->name});
    }
  }

  std::vector<const DeclaredType*> before_;
  std::vector<const DeclaredType*> now_;
  std::vector<const Member*> taken_;
  const DeclaredTypes& present_;
  TypeFit fit_;
  Breaks& breaks_;
  const DeclaredType* owner_ = nullptr;  // where an annotation would mend the members being checked
  bool migrates_ = false;
};

class LockCheck {
 public:
  LockCheck(const DeclaredTypes& locked, const DeclaredTypes& present) noexcept
      : locked_(locked), present_(present) {}

  Result<void> run() {
    for (const auto& [name, type] : locked_) {
      for (const Member& member : type.members) find_pointers(member.type);
    }
    for (const auto& [name, before] : locked_) {
      const DeclaredType* const now = find_type(present_, name);
      check_names(before, now);
      if (now == nullptr || !check_kind(before, *now)) continue;
      check_versions(before, *now);
      check_lineage(before, *now);
      MemberCheck(before, *now, locked_, present_, breaks_).run();
    }
    return breaks_.result();
  }

 private:
  void find_pointers(const SavedType& type) {
    if (type.is("pointer")) pointed_to_.push_back(type.parts[0].word);
    for (const SavedType& part : type.parts) find_pointers(part);
  }

  /// Loading drops an object of a retired type only if the pointer's own class knows of it.
  void check_retirement(const DeclaredType& before, const std::string& name) {
    std::string holder = "any registered class";
    bool is_known = is_type_retired(present_, name);
    for (const DeclaredType* part : lineage_of(before, locked_)) {
      const DeclaredType* const base = find_type(present_, part->name);
      if (base == nullptr || !holds(pointed_to_, part->name)) continue;
      const std::vector<const DeclaredType*> above = lineage_of(*base, present_);
      is_known &= std::any_of(above.begin(), above.end(),
                              [&](const DeclaredType* one) { return holds(one->retired, name); });
      holder = base->name;
    }
    if (is_known) return;
    breaks_.add({name, " is not in the registry; if it was renamed or moved, add ",
                 annotation("renamed_from", name), " to the type; if it was removed, add ",
                 annotation("retired", name), " to ", holder});
  }

  void check_names(const DeclaredType& before, const DeclaredType* now) {
    if (now == nullptr) check_retirement(before, before.name);
    for (const std::string& former : before.former) {
      const DeclaredType* const reached = find_type(present_, former);
      if (reached != nullptr && reached != now) {
        breaks_.add({reached->name, " reuses the name \"", former, "\", which in old saves means ",
                     before.name, "; choose another name and keep ", annotation("renamed_from", former),
                     " on ", before.name});
      } else if (reached == nullptr && now == nullptr) {
        if (is_type_retired(present_, before.name)) check_retirement(before, former);
      } else if (reached == nullptr && !is_type_retired(present_, former)) {
        breaks_.add({now->name, " has lost its former name \"", former, "\", which old saves hold; add ",
                     annotation("renamed_from", former), " to it"});
      }
    }
    for (const std::string& name : before.retired) {
      const DeclaredType* const reached = find_type(present_, name);
      // A retired field may well have shared its name with a type all along.
      if (reached == nullptr || !reached->reaches_files || find_type(locked_, name) != nullptr) continue;
      breaks_.add({reached->name, " reuses the retired name \"", name,
                   "\", which old saves hold; choose another name, or give it one with named(...)"});
    }
  }

  bool check_kind(const DeclaredType& before, const DeclaredType& now) {
    if (before.kind == now.kind ||
        (before.kind == DeclaredKind::enumeration && now.kind == DeclaredKind::flags))
      return true;
    constexpr std::string_view kinds[] = {"a class", "an enum", "a bitmask"};
    breaks_.add({now.name, " was ", kinds[static_cast<std::size_t>(before.kind)], " and is now ",
                 kinds[static_cast<std::size_t>(now.kind)],
                 "; change it back, or give it another name and add ", annotation("retired", before.name),
                 " to any registered class"});
    return false;
  }

  void check_versions(const DeclaredType& before, const DeclaredType& now) {
    if (now.version < before.version) {
      breaks_.add({now.name, " went from version ", before.version, " to ", now.version,
                   ", so it would refuse its own saves; restore versioned(", before.version, ")"});
    }
    for (const std::uint32_t from : before.migrations) {
      if (holds(now.migrations, from)) continue;
      breaks_.add({now.name, " can no longer read saves of version ", from, "; restore its migrates_from(",
                   from, ") function"});
    }
  }

  void check_lineage(const DeclaredType& before, const DeclaredType& now) {
    const std::vector<const DeclaredType*> above = lineage_of(now, present_);
    for (const DeclaredType* part : lineage_of(before, locked_)) {
      const DeclaredType* const base = find_type(present_, part->name);
      if (now.is_abstract && !before.is_abstract && holds(pointed_to_, part->name)) {
        breaks_.add({now.name,
                     " can no longer be created, so a saved one cannot load; keep it concrete and "
                     "default-constructible or, if none was ever saved, add \"abstract ",
                     spelled(before.name), "\" to the lock"});
      }
      if (holds(above, base)) continue;
      if (base != nullptr && holds(pointed_to_, part->name)) {
        breaks_.add({now.name, " no longer derives from ", base->name,
                     ", so a saved pointer to one cannot load; restore the base"});
      } else if (!part->migrations.empty() && now.version <= before.version) {
        breaks_.add({now.name, " no longer derives from ", part->name,
                     ", whose migrations its old saves need; ",
                     "restore the base, or do their work under versioned(", std::uint64_t{before.version} + 1,
                     ") in a migrates_from(", before.version, ") function"});
      }
    }
  }

  const DeclaredTypes& locked_;
  const DeclaredTypes& present_;
  std::vector<std::string> pointed_to_;
  Breaks breaks_;
};

/// Old saves go on holding bare numbers after the program has stopped writing them.
inline void keep_bare_numbers(const DeclaredTypes& locked, DeclaredTypes& present) {
  for (const auto& [name, before] : locked) {
    const DeclaredType* const found = find_type(present, name);
    if (found == nullptr) continue;
    DeclaredType& now = present.at(found->name);
    if (!before.numbers.empty()) now.numbers = now.values;
    for (const auto& [enumerator, value] : before.numbers) {
      if (holds(now.retired, enumerator)) now.numbers.emplace(enumerator, value);
    }
    for (const Member& old : before.members) {
      if (!has_counts(old.type)) continue;
      // It may have moved up to a base, or down from one.
      for (auto& [other, type] : present) {
        if (!holds(lineage_of(now, present), &type) && !holds(lineage_of(type, present), &now)) continue;
        for (Member& member : type.members) {
          if (member.name == old.name || holds(member.former, old.name)) make_counts(member.type);
        }
      }
    }
  }
}

}  // namespace tain::detail::lock

namespace tain::schema {

TAIN_DETAIL_ONCE std::string write(const Registry& registry) {
  return detail::lock::lock_text(detail::lock::present_types(registry));
}

TAIN_DETAIL_ONCE Result<void> check(const Registry& registry, std::string_view locked_text) {
  Result<detail::lock::DeclaredTypes> locked = detail::lock::LockReader().read(locked_text);
  if (!locked) return detail::failure(locked);
  return detail::lock::LockCheck(*locked, detail::lock::present_types(registry)).run();
}

TAIN_DETAIL_ONCE Result<bool> update_file(const Registry& registry, const std::filesystem::path& path) {
  namespace lock = detail::lock;
  lock::DeclaredTypes present = lock::present_types(registry);
  if (std::error_code unknown; std::filesystem::exists(path, unknown) || unknown) {
    Result<std::string> old_text = detail::read_file(path, LoadOptions().max_bytes);
    if (!old_text) return detail::failure(old_text);
    Result<lock::DeclaredTypes> locked = lock::LockReader().read(*old_text);
    const Result<void> held = locked ? lock::LockCheck(*locked, present).run() : detail::failure(locked);
    if (!held) return detail::failure_in(path, held.error());
    lock::keep_bare_numbers(*locked, present);
    // Line ends and comments are no reason to rewrite it.
    if (lock::lock_text(*locked) == lock::lock_text(present)) return false;
  }
  if (Result<void> written = detail::write_file(path, lock::lock_text(present)); !written)
    return detail::failure(written);
  return true;
}

}  // namespace tain::schema
