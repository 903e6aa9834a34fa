// Works out, once for each pair of types, how a value of the old build becomes one of the new.
//
// A plan covers only what is carried over as it is. Whatever needs a rule goes through a tree, and so follows
// the rules of loading.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/module/member_migration.hpp>
#include <tain/detail/module/reload_links.hpp>
#include <tain/detail/module/reload_log.hpp>
#include <tain/detail/module/replacement_map.hpp>
#include <tain/detail/value/extras.hpp>
#include <tain/detail/value/record_checks.hpp>

namespace tain::detail {

struct MigrationPlan {
  enum class Way : std::uint8_t {
    tree,
    bytes,
    std_string,
    untyped,
    whole_number,
    reference,
    record,
    sequence,
    table,
    holder,
    variant,
    form,
  };

  /// A run of bytes, or one property.
  struct Step {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t size = 0;
    const MigrationPlan* plan = nullptr;
    const Property* source = nullptr;
    const Property* target = nullptr;
  };

  const Type* from = nullptr;
  const Type* to = nullptr;
  Way way = Way::tree;
  /// A record that is finished, and whose steps are all runs.
  bool is_flat = false;
  /// A retired enumerator can leave nothing to move.
  bool may_be_absent = false;
  std::vector<Step> steps;
  /// The members that a setter must not disturb, and the saved properties that are new.
  std::vector<std::pair<const Property*, Intent>> held;
  const MigrationPlan* key = nullptr;
  const MigrationPlan* inner = nullptr;
  /// For each alternative of the old variant, its position in the new one and its plan.
  std::vector<std::pair<std::size_t, const MigrationPlan*>> alternatives;
  /// For a record that has members which are not properties, or a destructor.
  const MemberPlan* members = nullptr;
  /// The saved properties that the new class neither has nor has retired, and whether a record among the runs
  /// has such.
  std::vector<const Property*> left_out;
  bool leaves_out_inside = false;

  [[nodiscard]] bool leaves_out() const noexcept { return leaves_out_inside || !left_out.empty(); }
};

class MigrationPlanner {
 public:
  MigrationPlanner(ReplacementMap& replacements, MemberMigration& members, ReloadLinks& links,
                   ReloadLog& log) noexcept
      : replacements_(replacements), members_(members), links_(links), log_(log) {}

  const MigrationPlan& plan(const Type& from, const Type& to) {
    const auto [known, is_new] = plans_.try_emplace({&from, &to});
    MigrationPlan& made = known->second;
    if (!is_new) return made;
    made.from = &from;
    made.to = &to;
    made.way = choose(from, to);
    if (made.way == Way::record) plan_record(made);
    if (made.way == Way::variant) plan_variant(made);
    if (made.way == Way::form) made.inner = &plan(ops<FormOps>(from).form(), ops<FormOps>(to).form());
    if (made.way == Way::sequence || made.way == Way::holder || (made.way == Way::table && is_map(from)))
      made.inner = &plan(*from.element_type(), *to.element_type());
    if (made.way == Way::table) {
      made.key = &plan(ops<TableOps>(from).key(), ops<TableOps>(to).key());
      // A changed key may be dropped with its value.
      if (made.key->way == Way::tree) made.way = Way::tree;
    }
    if (has_absent_part(made)) made.way = Way::tree;
    made.may_be_absent = made.way == Way::tree && can_be_absent(to);
    return made;
  }

 private:
  using Way = MigrationPlan::Way;

  static bool is_map(const Type& table) noexcept { return ops<TableOps>(table).mapped != nullptr; }

  /// Whether it has a part that can be absent, other than a class's member.
  static bool has_absent_part(const MigrationPlan& whole) noexcept {
    const auto is_such = [](const MigrationPlan* part) { return part != nullptr && part->may_be_absent; };
    const auto is_retired_alternative = [&](const auto& one) {
      return one.second == nullptr && whole.to->has(Flag{flag::retired});
    };
    return is_such(whole.inner) || std::ranges::any_of(whole.alternatives, is_retired_alternative) ||
           std::ranges::any_of(whole.alternatives, [&](const auto& one) { return is_such(one.second); }) ||
           (has_trait(*whole.to, trait::positional) &&
            std::ranges::any_of(whole.steps, is_such, &MigrationPlan::Step::plan));
  }

  static std::string versions_of(const Type& record) {
    std::string versions;
    auto add = [&](const Type& part, const std::string& key) {
      versions += join({key, "=", part.version(), ";"});
      return true;
    };
    for_each_version(record, add);
    return versions;
  }

  static bool has_same_values(const Type& from, const Type& to) {
    return raw(from).scalar == raw(to).scalar && from.has(bitmask) == to.has(bitmask) &&
           (ops<EnumOps>(from).value_bits & ~ops<EnumOps>(to).value_bits) == 0 &&
           std::ranges::all_of(from.enumerators(), [&](const Enumerator& old) {
             const Enumerator* const now = ops<EnumOps>(to).enumerators.find(old.name());
             return now != nullptr && now->value() == old.value();
           });
  }

  [[nodiscard]] Way choose_for_handles(const Type& from, const Type& to) const noexcept {
    const std::uint64_t target = ops<ReferenceOps>(to).target;
    const bool fits = ops<ReferenceOps>(from).target == target && !replacements_.is_lost_base(target);
    return fits && has_trait(from, trait::trivial) && has_trait(to, trait::trivial) ? Way::bytes
                                                                                    : Way::reference;
  }

  [[nodiscard]] Way choose(const Type& from, const Type& to) const {
    const auto either = [&](Traits trait) { return has_trait(from, trait) || has_trait(to, trait); };
    const auto both = [&](Traits trait) { return has_trait(from, trait) && has_trait(to, trait); };
    if (either(trait::untyped)) return both(trait::untyped) ? Way::untyped : Way::tree;
    // One build has `as_enum` on an integer, and the other has not.
    if (shape(from) != shape(to) && is_scalar(from) && same_type(from, to)) return Way::bytes;
    if (shape(from) != shape(to)) return Way::tree;
    switch (shape(from)) {
      case Shape::scalar:
        if (raw(from).scalar == raw(to).scalar) return Way::bytes;
        return from.kind() == Kind::integer && to.kind() != Kind::boolean ? Way::whole_number : Way::tree;
      case Shape::enumeration:
        return has_same_values(from, to) ? Way::bytes : Way::tree;
      case Shape::std_string:
        return Way::std_string;
      case Shape::string:
        return same_type(from, to) && ops<StringOps>(from).capacity != 0 ? Way::bytes : Way::tree;
      case Shape::reference:
        if (is_link(from) != is_link(to)) return Way::tree;
        if (!is_link(from)) return choose_for_handles(from, to);
        links_.note_link(from, to);
        return Way::bytes;
      case Shape::record:
        if (either(trait::positional) && !(both(trait::positional) && same_names(from, to))) return Way::tree;
        return versions_of(from) == versions_of(to) ? Way::record : Way::tree;
      case Shape::sequence:
        return Way::sequence;
      case Shape::table:
        return is_map(from) == is_map(to) ? Way::table : Way::tree;
      case Shape::holder:
        return Way::holder;
      case Shape::variant:
        return Way::variant;
      case Shape::form:
        return period_of(from) == period_of(to) ? Way::form : Way::tree;
      case Shape::opaque:
        break;
    }
    return Way::tree;
  }

  static bool same_names(const Type& from, const Type& to) {
    return std::ranges::equal(from.properties(), to.properties(), {}, &Property::name, &Property::name);
  }

  static void add_run(MigrationPlan& record, std::uint32_t from, std::uint32_t to, std::uint32_t size) {
    const MigrationPlan::Step* const last = record.steps.empty() ? nullptr : &record.steps.back();
    if (last == nullptr || last->plan != nullptr || last->from + last->size != from ||
        last->to + last->size != to)
      record.steps.push_back({from, to});
    record.steps.back().size += size;
  }

  void add_property(MigrationPlan& record, const Property& source, const Property& target) {
    const MigrationPlan& value = plan(source.type(), target.type());
    const std::uint32_t from = raw(source).offset;
    const std::uint32_t to = raw(target).offset;
    const bool has_addresses = raw(source).accessor == nullptr && raw(target).accessor == nullptr;
    if (has_addresses && value.way == Way::bytes) {
      add_run(record, from, to, static_cast<std::uint32_t>(source.type().size()));
    } else if (has_addresses && value.is_flat) {
      record.leaves_out_inside = record.leaves_out_inside || value.leaves_out();
      for (const MigrationPlan::Step& run : value.steps)
        add_run(record, from + run.from, to + run.to, run.size);
    } else {
      record.steps.push_back({from, to, 0, &value, &source, &target});
    }
  }

  void plan_record(MigrationPlan& record) {
    const Type& to = *record.to;
    Load load TAIN_DETAIL_UNZEROED(Load::Purpose::restore);
    SeenProperties seen(to);
    const Trail trail(to.name());
    for (const Property& source : record.from->properties()) {
      if (!holds_state(source)) continue;
      const std::optional<const Property*> target =
          source.has(as_extras) && source.has(saved) && has_trait(to, trait::extras)
              ? &extras_property(to)
              : load.match_property(to, source.name(), trail);
      // The reader of trees gives the same error, if there is ever such a value.
      if (!target || (*target != nullptr && !seen.add(**target, load, trail)))
        return void(record.way = Way::tree);
      if (*target != nullptr) {
        add_property(record, source, **target);
      } else if (source.has(saved) && !is_retired(to, source.name())) {
        record.left_out.push_back(&source);
      }
    }
    for (const Property& target : to.properties()) {
      if (!has_trait(to, trait::setters) || !holds_state(target)) continue;
      if (seen.has(target) ? !has_setter(target) : target.has(saved))
        record.held.emplace_back(&target, seen.has(target) ? Intent::given : Intent::implied);
    }
    for (const LoadNote& note : load.notes()) log_.add(note, join({to.name(), ".", note.path}));
    const MemberPlan& members = members_.plan(*record.from, &to);
    if (!members.groups.empty() || members.has_destructor) record.members = &members;
    // A link may lead to any record, so each must be seen as it moves.
    record.is_flat = !links_.is_active() && !has_trait(to, trait::setters) && members.groups.empty() &&
                     std::ranges::all_of(
                         record.steps, [](const MigrationPlan::Step& step) { return step.plan == nullptr; });
    if (record.is_flat && record.steps.size() == 1 && record.steps[0].size == to.size() &&
        record.from->size() == to.size() && !record.leaves_out())
      record.way = Way::bytes;
  }

  void plan_variant(MigrationPlan& variant) {
    const auto& from = ops<VariantOps>(*variant.from);
    const auto& to = ops<VariantOps>(*variant.to);
    for (std::size_t i = 0; i < from.alternatives.size(); ++i) {
      std::size_t same = 0;
      while (same < to.alternatives.size() && alternative_name(to, same) != alternative_name(from, i)) ++same;
      const bool is_there = same < to.alternatives.size();
      variant.alternatives.emplace_back(
          same, is_there ? &plan(from.alternatives[i](), to.alternatives[same]()) : nullptr);
    }
  }

  ReplacementMap& replacements_;
  MemberMigration& members_;
  ReloadLinks& links_;
  ReloadLog& log_;
  std::map<std::pair<const Type*, const Type*>, MigrationPlan> plans_;
};

}  // namespace tain::detail
