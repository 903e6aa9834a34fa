// Walks a value and tells a sink what it finds. Every textual form is one such sink.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/value/extras.hpp>
#include <tain/detail/value/original_value.hpp>
#include <tain/detail/value/save.hpp>
#include <tain/detail/value/shared_marks.hpp>
#include <tain/detail/value/tags.hpp>

namespace tain::detail {

/// As `enum_text`, but a group of flags is saved as those flags: a later build may add to the group.
std::string_view saved_enum_text(const Type& type, const void* address, std::string& spare);

/// The text of a bool, number, enum or string, as a map's key.
std::string leaf_text(const Type& type, const void* address, Spelling spelling = Spelling::shown);

/// The same, for text that is to be read again. It fails for a value whose form cannot be had.
Result<std::string> checked_leaf_text(const Type& type, const void* address, const Trail& trail,
                                      Spelling spelling = Spelling::shown);

/// A sink has `null()`, `scalar(Scalar, address)`, `word(text)` for an enum, `tree(Tree)`, `open(is_list)`,
/// `close(is_list, is_empty)`, and before each item one of `field(name, first)`, `key(text, first)` and
/// `index(position)`. `string(text)` and `key` give false for text that the format cannot hold. One that can
/// hold references has `reference(handle, is_weak)`, and one that passes over opaque values has `opaque()`.
/// One that builds a tree has `next()`, and one that wants nothing but references says `only_references`.
/// One that can follow a DirectPlan has `direct(node, address, levels, budget)`.
/// One that spells the ids of some enum has `is_id(type)`, and `id(address)`, which is true for an object.
template <class Sink>
class Writer {
 public:
  Writer(Sink& sink, Save& save) noexcept
      : sink_(sink), save_(save), spelling_(save.is_show() ? Spelling::shown : Spelling::saved) {}

  bool write_root(View root) { return write_new(root.type(), root.address(), Trail(root.type().name())); }

  /// For a value that is taken out of its property.
  void spell(Spelling spelling) noexcept { spelling_ = spelling; }
  void tag_with(std::string_view tag) noexcept { tag_ = tag; }

  /// A managed object, with its type's name.
  bool write_object(View object) {
    const Trail trail(object.type().name());
    return write_record(object.type(), object.address(), save_.defaults_of(object.type(), trail), true,
                        trail);
  }

  /// `defaults` is the value that a load would find in this place, or null to write all of it.
  TAIN_DETAIL_INLINE bool write(const Type& type, const void* address, const void* defaults,
                                const Trail& trail) {
    if (shape(type) != Shape::scalar) return write_other(type, address, defaults, trail);
    sink_.scalar(raw(type).scalar, address);
    return true;
  }

 private:
  static constexpr bool only_references = requires { Sink::only_references; };

  TAIN_DETAIL_INLINE const void* defaults_of_new(const Type& type, const Trail& trail) {
    return save_.omits_defaults() || has_trait(type, trait::sparse) ? save_.defaults_of(type, trail)
                                                                    : nullptr;
  }

  bool write_new(const Type& type, const void* address, const Trail& trail) {
    return write(type, address, defaults_of_new(type, trail), trail);
  }

  bool try_direct([[maybe_unused]] const Type& type, [[maybe_unused]] const void* address) {
    if constexpr (requires { &Sink::direct; } && !requires { sink_.id(address); }) {
      if (is_leaf(type) || spelling_ != Spelling::saved || !tag_.empty() || id_ != 0) return false;
      return save_.try_direct(type, [&](const DirectNode& node, std::size_t levels) {
        return sink_.direct(node, address, levels, save_.budget);
      });
    }
    return false;
  }

  bool write_other(const Type& type, const void* address, const void* defaults, const Trail& trail) {
    if (defaults == nullptr && try_direct(type, address)) return true;
    switch (shape(type)) {
      case Shape::enumeration:
        if constexpr (requires { sink_.id(address); }) {
          if (Sink::is_id(type)) return !sink_.id(address) || (save_.enter(trail) && save_.leave());
        }
        if (spelling_ == Spelling::number || is_strong_id(type)) return write_value_of_enum(type, address);
        sink_.word(spelling_ == Spelling::shown ? enum_text(type, address, spare_)
                                                : saved_enum_text(type, address, spare_));
        return true;
      case Shape::std_string:
      case Shape::string: {
        std::string_view text;
        return save_.take_string(type, address, text, trail) && (sink_.string(text) || not_text(trail));
      }
      case Shape::record:
        return write_record(type, address, defaults, false, trail);
      case Shape::sequence:
        return write_sequence(type, address, trail);
      case Shape::table:
        return write_table(type, address, trail);
      case Shape::holder:
        return write_holder(type, address, trail);
      case Shape::variant:
        return write_variant(type, address, trail);
      case Shape::form:
        return write_form(type, address, defaults, trail);
      case Shape::scalar:  // `write` has taken it
      case Shape::reference:
      case Shape::opaque:
        break;
    }
    return write_unsavable(type, address, trail);
  }

  TAIN_DETAIL_NOINLINE bool write_value_of_enum(const Type& type, const void* address) {
    const Number value = load_number(raw(type).scalar, address);
    sink_.scalar(value.form == Number::Form::negative ? Scalar::i64 : Scalar::u64, &value.bits);
    return true;
  }

  TAIN_DETAIL_COLD bool not_text(const Trail& trail) {
    return save_.fail(trail, ErrorCode::unsupported, {"its text is not UTF-8, which this format needs"});
  }

  bool open(bool is_list, const Trail& trail) {
    sink_.open(is_list);
    return save_.enter(trail);
  }
  bool close(bool is_list, bool is_empty) {
    sink_.close(is_list, is_empty);
    return save_.leave();
  }

  // These are in pointer_writer.hpp.
  TAIN_DETAIL_NOINLINE bool write_link(const Type& type, const void* address, const Trail& trail);
  TAIN_DETAIL_NOINLINE void write_link_id(View record, std::size_t& count);
  TAIN_DETAIL_NOINLINE bool write_holder(const Type& type, const void* address, const Trail& trail);
  TAIN_DETAIL_NOINLINE bool write_shared(const Type& type, const void* address, const Trail& trail);
  bool write_held(const Pointee& pointee, const Trail& trail);

  TAIN_DETAIL_NOINLINE bool write_unsavable(const Type& type, const void* address, const Trail& trail) {
    if (is_link(type)) return write_link(type, address, trail);
    if (shape(type) == Shape::reference && ops<ReferenceOps>(type).target != 0 && !save_.is_show()) {
      if constexpr (requires { sink_.reference(Handle{}, true); }) {
        const Handle handle = ops<ReferenceOps>(type).identity(address);
        handle != 0 ? sink_.reference(handle, ops<ReferenceOps>(type).is_weak) : sink_.null();
        return true;
      } else {
        return save_.fail(
            trail, ErrorCode::unsupported,
            {type.name(), " cannot be saved as text; use JSON or binary, or make it transient"});
      }
    }
    if constexpr (requires { sink_.opaque(); }) {
      sink_.opaque();
      if (save_.takes_unsaved()) return true;
    }
    if (!save_.is_show())
      return save_.fail(trail, ErrorCode::unsupported,
                        {type.name(), " cannot be saved; make the property transient"});
    const View target = shape(type) == Shape::reference ? ops<ReferenceOps>(type).get(address) : View();
    shape(type) == Shape::reference && !target
        ? sink_.null()
        : sink_.word(join({"<", (target ? target.type() : type).name(), ">"}));
    return true;
  }

  TAIN_DETAIL_NOINLINE bool write_form(const Type& type, const void* address, const void* defaults,
                                       const Trail& trail) {
    if (has_trait(type, trait::untyped)) {
      return save_.check_depth(as<Tree>(address), trail) &&
             (sink_.tree(as<Tree>(address)) || not_text(trail));
    }
    if (is_referring(type)) return write_referring(type, address, trail);
    if (!save_.check_form(type, address, trail)) return false;
    const Save::InCopy in_copy(save_, true);
    const FormOf form(type, address);
    if (is_duration(type) && spelling_ == Spelling::saved) {
      const Scalar scalar = raw(form.type()).scalar;
      if (is_finite(load_number(scalar, form.address()).as_double()))
        return sink_.word(duration_text(scalar, form.address(), period_of(type))), true;
    }
    return write(form.type(), form.address(),
                 defaults != nullptr ? FormOf(type, defaults).address() : nullptr, trail);
  }

  TAIN_DETAIL_NOINLINE bool write_referring([[maybe_unused]] const Type& type,
                                            [[maybe_unused]] const void* address,
                                            [[maybe_unused]] const Trail& trail) {
    if constexpr (only_references) {
      return true;
    } else {
      const Save::InCopy in_copy(save_, true);
      const FormOf form(type, address);
      Result<Original> original = save_.original_of(type, address, form);
      if (!original) return save_.fail(trail.blame(original.error()));
      if (!save_.check_form(type, address, trail)) return false;
      Node* node = nullptr;  // NOLINT(misc-const-correctness): some sinks have one
      if constexpr (requires { sink_.next(); }) node = &sink_.next();
      if (!write_new(form.type(), form.address(), trail)) return false;
      if (node != nullptr && *original) attach_original(*node, std::move(*original));
      return true;
    }
  }

  TAIN_DETAIL_NOINLINE void write_heading(const Type& type, bool names_type, std::size_t& count,
                                          std::string_view key = type_key, std::string_view name = {}) {
    if (id_ != 0) {
      sink_.field(id_key, count++ == 0);
      sink_.word(shared_id(std::exchange(id_, 0)));
    }
    if (names_type) {
      sink_.field(key, count++ == 0);
      sink_.word(name.empty() ? type.name() : name);
    }
    auto write_version = [&](const Type& part, const std::string& its_key) {
      const std::uint32_t version = part.version();
      sink_.field(its_key, count++ == 0);
      sink_.scalar(Scalar::u32, &version);
      return true;
    };
    if (!save_.is_show()) for_each_version(type, write_version);
  }

  /// A property that has no address, that is `as_number`, or that is left out if it holds its default.
  TAIN_DETAIL_NOINLINE bool write_cell(const Property& property, const void* object, const void* defaults,
                                       std::size_t& count, const Trail& trail,
                                       std::optional<Given> given = {}) {
    const Cell cell(property, object);
    if (save_.omits_links && property.has(as_link) && has_set_links({property.type(), cell.address()}))
      return true;
    std::optional<Cell> usual;
    if (defaults != nullptr) usual.emplace(property, defaults);
    const bool may_omit = given
                              ? may_leave_out(*given, property.type(), cell.address(), save_.omits_defaults())
                              : save_.omits_defaults();
    if (usual && may_omit && !save_.is_needed(property.name()) &&
        save_.omits(property, cell.address(), usual->address()))
      return true;
    sink_.field(property.name(), count++ == 0);
    mark_if_key(property);
    const Save::InCopy in_copy(save_, raw(property).accessor != nullptr);
    const Spelling outside = spelling_;
    // A patch or a reload takes names and units, which outlast a change of the type.
    if (property.has(as_number) && !save_.takes_unsaved()) spelling_ = Spelling::number;
    const bool done = write(property.type(), cell.address(), usual ? usual->address() : nullptr, trail);
    spelling_ = outside;
    return done;
  }

  void mark_if_key([[maybe_unused]] const Property& property) {
    if constexpr (requires { sink_.mark_key(); }) {
      if (property.has(as_key)) sink_.mark_key();
    }
  }

  bool write_record(const Type& type, const void* address, const void* defaults, bool names_type,
                    const Trail& trail) {
    if (has_trait(type, trait::extras | trait::tagged)) [[unlikely]]
      return write_foreign_record(type, address, defaults, names_type ? type.name() : "", trail);
    const bool is_list = has_trait(type, trait::positional);
    if (!save_.prepare(type, address, trail) || !open(is_list, trail)) return false;
    std::size_t count = 0;
    if (names_type || id_ != 0 || has_trait(type, trait::versioned)) write_heading(type, names_type, count);
    if (save_.links) [[unlikely]]
      write_link_id({type, address}, count);
    const Flags needed = save_.takes_unsaved() ? 0 : flag::saved;
    for (const Property& property : type.properties()) {
      const PropertyData& data = raw(property);
      if ((data.flags & needed) != needed || (needed == 0 && !save_.is_show() && !holds_state(property)))
        continue;
      const Trail inner = trail.field(property.name());
      if (!is_list && (data.accessor != nullptr || defaults != nullptr ||
                       (data.flags & (flag::as_number | flag::as_link)) != 0)) [[unlikely]] {
        if (!write_cell(property, address, defaults, count, inner)) return false;
        continue;
      }
      is_list ? sink_.index(count) : sink_.field(property.name(), count == 0);
      mark_if_key(property);
      ++count;
      if (!write(*data.type, advance(address, data.offset), nullptr, inner)) return false;
    }
    return close(is_list, count == 0);
  }

  // These two are in foreign_writer.hpp.
  /// A record that has a tag, extras or tagged properties. `name` is that of its type, if that is written.
  TAIN_DETAIL_NOINLINE bool write_foreign_record(const Type& type, const void* address, const void* defaults,
                                                 std::string_view name, const Trail& trail);
  bool write_extras(const Property& property, const Tree& extras, std::span<const std::string_view> taken,
                    std::size_t& count, const Trail& trail);

  TAIN_DETAIL_NOINLINE bool write_sequence(const Type& type, const void* address, const Trail& trail) {
    const Elements elements(type, address);
    save_.budget.spend_on_elements(type, elements.size());
    if (!open(true, trail)) return false;
    const void* const defaults =
        elements.size() != 0 ? defaults_of_new(elements.type(), trail.index(0)) : nullptr;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      sink_.index(i);
      if (!write(elements.type(), elements[i], defaults, trail.index(i))) return false;
    }
    return close(true, elements.size() == 0);
  }

  bool write_pair(const TableOps& table, Entry entry, const Trail& trail) {
    if (!open(false, trail)) return false;
    sink_.field("key", true);
    const std::string_view tag = std::exchange(tag_, {});
    if (!write(table.key(), entry.key, nullptr, trail)) return false;
    tag_ = tag;
    sink_.field("value", false);
    return write_new(table.mapped(), entry.value, trail) && close(false, false);
  }

  TAIN_DETAIL_NOINLINE bool write_table(const Type& type, const void* address, const Trail& trail) {
    const auto& table = ops<TableOps>(type);
    const std::vector<Entry> entries = save_.entries_of(type, address);
    save_.budget.spend_on_entries(type, entries.size());
    bool is_list =
        !has_named_entries(table) ||
        (is_referring(table.key()) && (only_references || save_.has_unnamed_key(table.key(), entries)));
    if constexpr (requires { sink_.id(address); }) is_list = is_list || Sink::is_id(stored_form(table.key()));
    if (!save_.check_keys(type, address, entries, trail) || !open(is_list, trail)) return false;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      bool done = false;
      if (is_list) {
        sink_.index(i);
        done = table.mapped != nullptr ? write_pair(table, entries[i], trail.index(i))
                                       : write(table.key(), entries[i].key, nullptr, trail.index(i));
      } else {
        const std::string key = leaf_text(table.key(), entries[i].key, spelling_);
        done = (shape(table.key()) != Shape::form ||
                save_.check_named_key(table.key(), entries[i].key, trail.key(key))) &&
               (sink_.key(key, i == 0) || not_text(trail.key(key))) &&
               write_new(table.mapped(), entries[i].value, trail.key(key));
      }
      if (!done) return false;
    }
    return close(is_list, entries.empty());
  }

  TAIN_DETAIL_NOINLINE bool write_variant(const Type& type, const void* address, const Trail& trail) {
    const View active = active_in(type, address);
    if (!active) return save_.fail(trail, ErrorCode::unsupported, {"the variant holds no alternative"});
    save_.budget.spend_on_defaults(active.type(), 1);
    const auto& variant = ops<VariantOps>(type);
    const std::string name = alternative_name(variant, variant.index(address));
    if (!tag_.empty())
      return write_foreign_record(active.type(), active.address(), save_.defaults_of(active.type(), trail),
                                  name, trail.key(name));
    return open(false, trail) && sink_.key(name, true) &&
           write_new(active.type(), active.address(), trail.key(name)) && close(false, false);
  }

  Sink& sink_;
  Save& save_;
  std::string spare_;
  Spelling spelling_;
  /// Of the `tagged_by` property that is being written to a file, up to the records in it.
  std::string_view tag_;
  /// Of the record that is written next, if it is shared.
  std::size_t id_ = 0;
};

}  // namespace tain::detail

#include <tain/detail/value/foreign_writer.hpp>
#include <tain/detail/value/pointer_writer.hpp>
