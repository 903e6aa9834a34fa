// Gives every property a seeded value that its class accepts, and tries adapters and setters on the way.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <tain/detail/check/comparer.hpp>
#include <tain/detail/check/random.hpp>
#include <tain/detail/check/samples.hpp>
#include <tain/detail/scene/references.hpp>
#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/link_index.hpp>
#include <tain/detail/value/settle.hpp>

namespace tain::detail::checking {

using TypeFilter = bool (*)(const Type& type);

class ValueGenerator {
 public:
  /// References lead only to the classes that `admits` takes. In round 0, nothing that can hold a value is
  /// left empty, and a change reaches every property. If the value `is_sent`, links lead to what is
  /// replicated.
  ValueGenerator(Context& context, const Type& type, std::size_t round, TypeFilter admits,
                 bool is_sent = false) noexcept
      : context_(context),
        random_(Random(context.options.seed).next() ^ Random(type.id() + round).next()),
        admits_(admits),
        next_sample_(round),
        is_full_(round == 0),
        is_sent_(is_sent) {}

  /// The managed objects that it has made.
  std::vector<Root<Object>> objects;
  /// False once an adapter or setter has misbehaved. No layer can then be trusted with the values.
  bool is_sound = true;

  /// 0 if its factory fails.
  Handle create(const Type& type) {
    const Result<Ref<Object>> made = context_.heap.create(type);
    return is_made(made, Trail(type.name())) ? raw(objects.emplace_back(*made).ref()) : 0;
  }

  /// A factory that lacks a context, or refuses, is a fault.
  template <class T>
  bool is_made(const Result<T>& made, const Trail& trail) {
    if (!made) fault(trail, {made.error().message()});
    return made.has_value();
  }

  /// A partial change makes no new objects.
  void fill_one(View root, bool is_partial) {
    budget_ = most_parts;
    may_create_ = !is_partial;
    if (has_links(root)) set_links(root, false);
    fill(root.type(), address_in(root), {.is_partial = is_partial, .changes_each = is_full_},
         Trail(root.type().name()));
    if (is_sound && has_links(root)) set_links(root, true);
  }

  /// Fills `plain`, unless it is empty, and every object, those that this brings about too.
  void fill_all(View plain, bool is_partial) {
    if (plain) fill_one(plain, is_partial);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t i = 0; i < objects.size(); ++i) {
      if (objects[i]) fill_one(*objects[i], is_partial);
    }
  }

 private:
  static constexpr std::size_t attempts = 16;
  static constexpr std::size_t deepest_container = 6;
  /// Of the containers inside containers, which classes that hold each other would multiply.
  static constexpr std::size_t most_parts = 500;
  static constexpr std::size_t usual_objects = 3;
  static constexpr std::size_t most_objects = 12;

  void fault(const Trail& trail, Pieces message) {
    if (std::exchange(is_sound, false)) context_.report.find(note_at(values_layer, trail, message));
  }

  void note_outcome(bool has_changed, const std::string& what, const Trail& trail) {
    if (has_changed) return context_.report.note_change(what);
    context_.report.note_refusal(
        what,
        note_at(
            values_layer, trail,
            {what,
             " took none of the values that it was given; if it is meant to refuse them, give a sample"}));
  }

  /// How many elements a container gets, or whether a pointer holds anything.
  std::size_t count(const Constraints& wanted) {
    if (wanted.depth >= deepest_container || (wanted.depth != 0 && budget_ == 0)) return 0;
    budget_ -= wanted.depth != 0 ? 1 : 0;
    if (!is_full_ && random_.one_in(4)) return 0;
    return 1 + random_.below(wanted.depth == 0 ? 3 : 2);
  }

  static Constraints inside(Constraints wanted, bool is_new = true) noexcept {
    ++wanted.depth;
    wanted.is_partial = wanted.is_partial && !is_new;
    return wanted;
  }

  void fill(const Type& type, void* address, const Constraints& wanted, const Trail& trail) {
    if (!is_sound) return;
    if (wanted.is_extras) return void((as<Tree>(address) = Tree::object()).set("an extra", random_.tree()));
    if (const Result<void> found = shape(type) == Shape::form ? check_contexts(type) : Result<void>(); !found)
      return fault(trail, {found.error().message()});
    if (const std::span<const View> samples = context_.samples.of(type); !samples.empty())
      return fill_from(samples[next_sample_++ % samples.size()], address, trail);
    if (has_trait(type, trait::untyped)) return void(as<Tree>(address) = random_.tree());
    switch (shape(type)) {
      case Shape::scalar:
      case Shape::enumeration:
        return random_.fill_scalar(type, address, wanted);
      case Shape::std_string:
        return void(as<std::string>(address) = random_.text(wanted.is_ordinary));
      case Shape::string:
        return fill_string(type, address, wanted, trail);
      case Shape::record:
        return fill_record(type, address, wanted, trail);
      case Shape::sequence:
        return fill_sequence(type, address, wanted, trail);
      case Shape::table:
        return fill_table(type, address, wanted, trail);
      case Shape::holder:
        return fill_holder(type, address, wanted, trail);
      case Shape::variant: {
        const auto& variant = ops<VariantOps>(type);
        const std::size_t index = random_.below(variant.alternatives.size());
        const std::string name = alternative_name(variant, index);
        const Result<void*> active = renew_alternative(type, address, index);
        if (is_made(active, trail))
          fill(variant.alternatives[index](), *active, inside(wanted), trail.key(name));
        return;
      }
      case Shape::form:
        return fill_form(type, address, wanted, trail);
      case Shape::reference: {
        if (is_link(type)) return pick_link(type, address, wanted, trail);
        const Handle target = pick_object(type, ops<ReferenceOps>(type).target, !is_full_, trail);
        return ops<ReferenceOps>(type).copy(address, &target);
      }
      case Shape::opaque:
        return;
    }
  }

  /// Links are cleared while their objects are made and destroyed, and then lead to the saved or the
  /// sent parts of `root`.
  void set_links(View root, bool picks) {
    LinkIndex records;
    records.add(root);
    if (picks)
      is_sent_ ? add_sent_parts(link_targets_.emplace(), root) : link_targets_.emplace(flag::saved).add(root);
    for (std::size_t i = 0; i < records.size(); ++i) {
      const View record = records[i];
      if (!has_trait(record.type(), trait::links)) continue;
      for (const Property& property : record.type().properties()) {
        if (property.has(as_link) && holds_state(property)) set_link(property, record, picks);
      }
      if (picks)
        run_hooks(record.type(), address_in(record), flag::on_change | flag::before_save | flag::after_load);
    }
    link_targets_.reset();
  }

  void set_link(const Property& property, View record, bool picks) {
    const Cell cell(property, record.address());
    const Trail owner(record.type().name());
    const auto blank = [&] { relocate(property.type(), cell.address(), Scratch(property.type()).address()); };
    blank();
    lacks_target_ = false;
    if (picks) fill(property.type(), cell.address(), {}, owner.field(property.name()));
    if (lacks_target_) blank();
    cell.store();
  }

  /// Code that walks a list of links expects no nulls.
  void pick_link(const Type& link, void* address, const Constraints& wanted, const Trail& trail) {
    std::vector<void*> fitting;
    for (std::size_t i = 0; link_targets_ && i < link_targets_->size(); ++i) {
      if (void* const pointer = link_to_object(link, (*link_targets_)[i])) fitting.push_back(pointer);
    }
    const std::uint64_t key = ops<ReferenceOps>(link).linked;
    if (is_sent_ && link_targets_ && !context_.samples.classes_of(key).empty()) {
      if (const Handle other = pick_object(link, key, false, trail))
        fitting.push_back(link_to_object(link, view_of(other)));
    }
    lacks_target_ = lacks_target_ || fitting.empty();
    const bool is_null = fitting.empty() || (!is_full_ && wanted.depth == 0 && random_.one_in(5));
    store_as(address, is_null ? nullptr : fitting[random_.below(fitting.size())]);
  }

  /// A sample's references lead into the user's heap, so each gets an object of the same class here.
  void fill_from(View sample, void* address, const Trail& trail) {
    const auto replace = [&](Handle target) -> Handle {
      if (!is_alive(target)) return 0;
      return pick_object(view_of(target).type(), raw(view_of(target).type()).key, false, trail);
    };
    const Remap remap = remap_by(replace);
    if (const Result<void> done = copy(sample.type(), address, sample.address(), {.remap = &remap}); !done)
      fault(trail, {"its sample cannot be copied: ", done.error().message()});
  }

  void no_class(const Type& type, const Trail& trail) {
    context_.report.find(note_at(values_layer, trail,
                                 {"the registry has no class that can be created for a ", type.name(),
                                  "; register every class that it may lead to"}));
  }

  /// Objects are used again, so that there are cycles and sharing.
  Handle pick_object(const Type& declared, std::uint64_t key, bool may_be_null, const Trail& trail) {
    const std::span<const Type* const> classes = context_.samples.classes_of(key);
    if (classes.empty()) return no_class(declared, trail), 0;
    if (may_be_null && random_.one_in(5)) return 0;
    std::vector<Handle> fitting;
    for (const Root<Object>& object : objects) {
      if (object && offset_of_base(type_of(*object), key) != not_a_base) fitting.push_back(raw(object.ref()));
    }
    const bool wants_new = fitting.empty() || (objects.size() < usual_objects && random_.one_in(2));
    if (wants_new && may_create_ && objects.size() < most_objects) {
      for (std::size_t i = 0, first = random_.below(classes.size()); i < classes.size(); ++i) {
        const Type& type = *classes[(first + i) % classes.size()];
        if (admits_(type)) return create(type);
      }
    }
    return fitting.empty() ? 0 : fitting[random_.below(fitting.size())];
  }

  void fill_string(const Type& type, void* address, const Constraints& wanted, const Trail& trail) {
    const std::string before(string_in(type, address));
    for (std::size_t i = 0; i < attempts && string_in(type, address) == before; ++i) {
      if (!assign_string(type, address, random_.text(wanted.is_ordinary || i != 0))) continue;
      // A string may fold letter case, say, but only once.
      const std::string held(string_in(type, address));
      if (!assign_string(type, address, held) || string_in(type, address) != held)
        return fault(trail, {"the adapter of ", type.name(), " was assigned its own text ", excerpt(held),
                             ", and then held ", excerpt(string_in(type, address))});
    }
    if (ops<StringOps>(type).capacity == 0)
      note_outcome(string_in(type, address) != before, join({"the adapter of ", type.name()}), trail);
  }

  void fill_record(const Type& type, void* address, Constraints wanted, const Trail& trail) {
    constexpr Flags settling = flag::on_change | flag::before_save | flag::after_load;
    const std::span<const Property> properties = type.properties();
    wanted.is_ordinary = wanted.is_ordinary || !raw(type).class_data->hooks.empty() ||
                         std::ranges::any_of(properties, has_setter);
    const auto fill_each = [&](bool with_setter) {
      for (const Property& property : properties) {
        if (shape(property.type()) == Shape::opaque && !property.has(transient))
          context_.report.pass_over(note_at(values_layer, trail.field(property.name()), {"it is opaque"}));
        if (!holds_state(property) || has_setter(property) != with_setter || property.has(as_link)) continue;
        if (wanted.is_partial && !wanted.changes_each && random_.one_in(3)) continue;
        Constraints inner = wanted;
        inner.bounds = raw(property).marks->bounds;
        inner.is_extras = property.has(as_extras);
        if (const auto* const grid = property.annotation<quantized>()) inner.grid = grid;
        with_setter ? fill_by_setter(type, property, address, inner, trail.field(property.name()))
                    : fill_member(property, address, inner, trail.field(property.name()));
      }
    };
    fill_each(false);
    // A setter may hold its value to a member, or to what a later setter gives.
    fill_each(true);
    if (wanted.depth == 0 && std::ranges::count_if(properties, has_setter) > 1) fill_each(true);
    if (is_sound) {
      // A limit may have been lowered past a value that it holds only while that is set.
      RecordWrites writes(type, address);
      writes.open_all(Intent::given);
      writes.settle();
    }
    // What a hook derives or repairs is then already as the layers will leave it.
    if (is_sound) run_hooks(type, address, settling);
  }

  void fill_member(const Property& property, void* object, const Constraints& wanted, const Trail& trail) {
    const Scalar scalar = raw(property.type()).scalar;
    for (std::size_t i = 0; i < attempts; ++i) {
      const Cell cell(property, object);
      fill(property.type(), cell.address(), wanted, trail);
      while (property.type().kind() == Kind::integer && wanted.bounds == nullptr && !cell.fits())
        with_scalar(scalar, [&]<class T>(T) {
          store_as(cell.address(), static_cast<T>(load_as<T>(cell.address()) / 2));
        });
      if (cell.fits()) return cell.store();
    }
  }

  /// A setter may clamp or round, but what its getter then gives must survive being set.
  void fill_by_setter(const Type& owner, const Property& property, void* object, const Constraints& wanted,
                      const Trail& trail) {
    const Type& type = property.type();
    const Cell before(property, object);
    const std::string what = join({"the setter of ", owner.name(), ".", property.name()});
    bool was_asked = false;
    for (std::size_t i = 0; i < attempts; ++i) {
      const Cell given(property, object);
      fill(type, given.address(), wanted, trail);
      if (!is_sound) return;
      if (compare(type, given.address(), before.address()) == 0) continue;
      was_asked = true;
      given.store();
      const Cell taken(property, object);
      Cell(property, object).store();
      if (Comparer again(Carried::all);
          !again.nearly_same(type, taken.address(), Cell(property, object).address(), trail))
        return fault(trail,
                     {"its setter was given what its getter gave, and ", again.differences[0].message});
      if (compare(type, taken.address(), before.address()) != 0) return note_outcome(true, what, trail);
    }
    if (was_asked) note_outcome(false, what, trail);
  }

  /// The same goes for an adapter, which may also refuse a form.
  void fill_form(const Type& type, void* address, Constraints wanted, const Trail& trail) {
    const std::string what = join({"the adapter of ", type.name()});
    // Made-up names would have it look for assets that do not exist.
    if (ops<FormOps>(type).checked != nullptr) {
      return context_.report.pass_over(
          note_at(values_layer, trail, {"only its default was checked; give samples of ", type.name()}));
    }
    wanted.is_ordinary = true;
    wanted.changes_each = false;
    bool was_asked = false;
    for (std::size_t i = 0; i < attempts; ++i) {
      const FormOf form(type, address);
      wanted.is_partial = i % 2 != 0;
      if (wanted.is_partial && shape(form.type()) == Shape::std_string) {
        as<std::string>(form.address()) = random_.with_other_digits(as<std::string>(form.address()), i);
      } else {
        fill(form.type(), form.address(), wanted, trail);
      }
      if (!is_sound) return;
      if (compare(form.type(), form.address(), FormOf(type, address).address()) == 0) continue;
      was_asked = true;
      const Scratch made(type);
      if (!form.store(made.address())) continue;
      const Scratch remade(type);
      if (const Result<void> done = FormOf(type, made.address()).store(remade.address()); !done)
        return fault(trail, {what, " refuses its own form: ", done.error().message()});
      if (Comparer again(Carried::all); !again.nearly_same(type, made.address(), remade.address(), trail))
        return fault(trail, {what, " was given its own form, and ", again.differences[0].message});
      if (compare(type, made.address(), address) == 0) continue;
      move_into(type, address, made.address());
      return note_outcome(true, what, trail);
    }
    if (was_asked) note_outcome(false, what, trail);
  }

  void fill_sequence(const Type& type, void* address, const Constraints& wanted, const Trail& trail) {
    const auto& sequence = ops<SequenceOps>(type);
    const bool is_new = !sequence.fixed && (!wanted.is_partial || random_.one_in(2));
    std::size_t size = is_new ? count(wanted) : sequence.size(address);
    if (is_new && sequence.supply != nullptr && !is_made(renew_sequence(type, address, size), trail)) return;
    while (is_new && sequence.supply == nullptr && !renew_sequence(type, address, size) && size > 0) --size;
    if (sequence.size(address) != size)
      return fault(trail, {"the adapter of ", type.name(), " was resized to ", size, " elements, and has ",
                           sequence.size(address)});
    const Elements elements(type, address);
    for (std::size_t i = 1; i < std::min<std::size_t>(size, 3); ++i) {
      if (sequence.at(address, i) != elements[i] || elements[i] == elements[i - 1])
        return fault(trail, {"the adapter of ", type.name(), " gives elements that are not ",
                             sequence.contiguous ? "contiguous, as it says" : "distinct"});
    }
    for (std::size_t i = 0; i < size; ++i)
      fill(elements.type(), elements[i], sequence.fixed ? wanted : inside(wanted, is_new), trail.index(i));
  }

  void fill_table(const Type& type, void* address, const Constraints& wanted, const Trail& trail) {
    const auto& table = ops<TableOps>(type);
    if (!wanted.is_partial || random_.one_in(2)) clear(type, address);
    std::size_t size = table.size(address);
    for (std::size_t left = count(wanted); left > 0; --left) {
      Scratch key;
      if (!is_made(key.make_default(table.key()), trail)) return;
      const bool is_text = table.key().kind() == Kind::string;
      const bool is_whole = table.key().kind() == Kind::integer && !table.repeats;
      fill(table.key(), key.address(),
           {.is_ordinary = wanted.is_ordinary || !(is_text || is_whole), .depth = wanted.depth + 1},
           trail.index(size));
      const Result<void*> added = is_sound ? insert_entry(table, address, key.address()) : nullptr;
      if (!is_made(added, trail)) return;
      void* const value = *added;
      if (value != nullptr && table.mapped != nullptr)
        fill(table.mapped(), value, inside(wanted), trail.index(size));
      size += value != nullptr ? 1 : 0;
    }
    if (table.size(address) != size)
      return fault(trail,
                   {"the adapter of ", type.name(), " took ", size, " keys, and has ", table.size(address)});
    for (const Entry& entry : entries_in(type, address)) {
      if (entry.key == nullptr ||
          (table.mapped != nullptr && !table.repeats && table.find(address, entry.key) != entry.value))
        return fault(trail,
                     {"the adapter of ", type.name(), " does not list or find every key that it took"});
    }
  }

  void fill_holder(const Type& type, void* address, const Constraints& wanted, const Trail& trail) {
    const auto& holder = ops<HolderOps>(type);
    if (is_weak_pointer(type)) return clear(type, address);
    if (const View held = held_in(type, address);
        held && !holder.is_const && wanted.is_partial && random_.one_in(2))
      return fill(held.type(), address_in(held), inside(wanted, false), trail);
    const Type* actual = &holder.held();
    if (holder.adopt != nullptr) {
      const std::span<const Type* const> classes = context_.samples.classes_of(raw(*actual).key);
      if (classes.empty()) return no_class(type, trail);
      actual = classes[random_.below(classes.size())];
    }
    if (count(wanted) == 0) return clear(type, address);
    const Result<void*> held = renew_held(type, address, *actual);
    if (!is_made(held, trail)) return;
    if (holder.get(address) == nullptr)
      return fault(trail, {"the adapter of ", type.name(), " holds nothing after it was given a value"});
    fill(*actual, *held, inside(wanted), trail);
  }

  Context& context_;
  Random random_;
  TypeFilter admits_;
  std::size_t next_sample_;
  std::size_t budget_ = 0;
  bool is_full_;
  bool is_sent_;
  bool may_create_ = true;
  std::optional<LinkIndex> link_targets_;
  bool lacks_target_ = false;
};

}  // namespace tain::detail::checking
