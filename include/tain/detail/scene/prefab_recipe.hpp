// The steps that give a new object the saved properties of one object of a prefab.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include <tain/detail/scene/references.hpp>
#include <tain/detail/value/short_copy.hpp>

namespace tain::detail {

/// It is worked out once, so that making an instance looks at no table and searches for no reference.
class Recipe {
 public:
  /// `patterns` are the prefab's objects, which never change.
  Recipe(View pattern, const ObjectSet& patterns) : source_(static_cast<const char*>(pattern.address())) {
    add_record(pattern.type(), 0, patterns);
  }

  /// `members` take the places of the patterns, and `descent.remap` says the same.
  TAIN_DETAIL_INLINE bool follow(char* object, const Handle* members, const Descent& descent,
                                 Result<void>& status) const {
    for (const Step& step : steps_) {
      char* const to = object + step.offset;
      switch (step.op) {
        case Op::bytes:
          copy_bytes(to, source_ + step.offset, step.number);
          break;
        case Op::string:
          copy_string(as<std::string>(to), as<std::string>(source_ + step.offset));
          break;
        case Op::member:
          store_as(to, members[step.number]);
          break;
        case Op::members:
          if (link_list(step, to, members)) break;
          [[fallthrough]];
        default:
          if (!copy_slowly(step, object, descent, status)) return false;
      }
    }
    return true;
  }

 private:
  enum class Op : std::uint8_t { bytes, string, member, members, any, setters };

  struct Step {
    Op op;
    std::uint32_t offset;
    /// A size, a member's position, or where a list's are in `lists_`, after their count.
    std::uint32_t number = 0;
    const Property* property = nullptr;
    const Type* record = nullptr;
  };

  static bool is_plain_handle(const Type& type) noexcept {
    return is_handle(type) && has_trait(type, trait::trivial);
  }

  TAIN_DETAIL_INLINE static void copy_string(std::string& to, const std::string& from) {
    to.resize_and_overwrite(from.size(), [&](char* chars, std::size_t /*room*/) {
      copy_bytes(chars, from.data(), from.size());
      return from.size();
    });
  }

  void add_bytes(std::uint32_t offset, std::size_t size) {
    if (steps_.empty() || steps_.back().op != Op::bytes ||
        steps_.back().offset + steps_.back().number != offset)
      steps_.push_back({Op::bytes, offset});
    steps_.back().number += static_cast<std::uint32_t>(size);
  }

  bool add_list(const Type& record, const Property& property, std::uint32_t offset,
                const ObjectSet& patterns) {
    const Type& type = property.type();
    if (shape(type) != Shape::sequence || !ops<SequenceOps>(type).contiguous ||
        !is_plain_handle(*type.element_type()))
      return false;
    const Elements elements(type, source_ + offset);
    std::vector<std::uint32_t> list{static_cast<std::uint32_t>(elements.size())};
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (!patterns.contains(load_handle(elements[i]))) return false;
      list.push_back(static_cast<std::uint32_t>(patterns.position_of(load_handle(elements[i]))));
    }
    steps_.push_back({Op::members, offset, static_cast<std::uint32_t>(lists_.size()), &property, &record});
    lists_.insert(lists_.end(), list.begin(), list.end());
    return true;
  }

  void add_record(const Type& record, std::uint32_t start, const ObjectSet& patterns) {
    for (const Property& property : record.properties()) {
      if (!property.has(saved) || has_setter(property)) continue;
      const Type& type = property.type();
      const std::uint32_t offset = start + raw(property).offset;
      const bool has_address = raw(property).accessor == nullptr;
      if (has_address && is_plain_handle(type) && patterns.contains(load_handle(source_ + offset))) {
        steps_.push_back({Op::member, offset,
                          static_cast<std::uint32_t>(patterns.position_of(load_handle(source_ + offset)))});
      } else if (has_address && (is_scalar(type) || is_plain_handle(type))) {
        add_bytes(offset, type.size());
      } else if (has_address && shape(type) == Shape::std_string) {
        steps_.push_back({Op::string, offset});
      } else if (has_address && shape(type) == Shape::record) {
        add_record(type, offset, patterns);
      } else if (!has_address || !add_list(record, property, offset, patterns)) {
        steps_.push_back({Op::any, offset, 0, &property, &record});
      }
    }
    if (has_trait(record, trait::setters)) steps_.push_back({Op::setters, start, 0, nullptr, &record});
  }

  TAIN_DETAIL_INLINE bool link_list(const Step& step, void* list, const Handle* members) const {
    const auto& sequence = ops<SequenceOps>(step.property->type());
    const std::uint32_t* const positions = &lists_[step.number];
    const std::size_t count = positions[0];
    if (!sequence.resize(list, count)) return false;
    char* const first = count != 0 ? static_cast<char*>(sequence.at(list, 0)) : nullptr;
    for (std::size_t i = 0; i < count; ++i) store_as(first + i * sizeof(Handle), members[positions[i + 1]]);
    return true;
  }

  TAIN_DETAIL_NOINLINE bool copy_slowly(const Step& step, char* object, const Descent& descent,
                                        Result<void>& status) const {
    if (step.op == Op::setters) return run_setters(step, object, descent, status);
    const std::size_t record = step.offset - raw(*step.property).offset;
    const Cell to(*step.property, object + record);
    const Trail owner(step.record->name());
    const Trail trail = owner.field(step.property->name());
    Descent inner = descent;
    inner.trail = &trail;
    status =
        copy(step.property->type(), to.address(), Cell(*step.property, source_ + record).address(), inner);
    if (status) to.store();
    return status.has_value();
  }

  /// What does not settle was reported when the prefab was loaded.
  bool run_setters(const Step& step, char* object, const Descent& descent, Result<void>& status) const {
    RecordWrites writes(*step.record, object + step.offset, flag::saved);
    for (const Property& property : step.record->properties()) {
      if (!writes.covers(property)) continue;
      writes.mean(property, Intent::given);
      if (!has_setter(property)) continue;
      if (property.has(as_link) && defers_link(property, source_ + step.offset, descent)) {
        writes.mean(property, Intent::none);
        continue;
      }
      Descent inner = descent;
      inner.defers_links = false;
      status = copy(property.type(), writes.open(property), Cell(property, source_ + step.offset).address(),
                    inner);
      if (!status) return false;
    }
    writes.settle();
    return true;
  }

  const char* source_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> lists_;
};

}  // namespace tain::detail
