// Fills a C++ value from any Lua value. It reads tables raw, so no script runs meanwhile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <utility>

#include <tain/detail/lua/gifts.hpp>
#include <tain/detail/lua/table_reader.hpp>
#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/shared_copies.hpp>

namespace tain::detail::script {

inline constexpr std::size_t deepest_table = 100;

class Reader : public TableReader {
 public:
  Reader(const Scripts& scripts, lua_State* state) noexcept : TableReader(scripts, state) {}

  /// `index` is absolute, and the place is the caller's own scratch work. A table changes only those
  /// properties of a record that it names.
  Result<void> read(int index, const Place& place, const Trail& trail) {
    if (count_ > most_values) return fail_for_good({"the table holds more than ", most_values, " values"});
    if (lua_checkstack(state_, 4) == 0) return no_room();
    const LuaValue input = scripts_.value_at(state_, index);
    if (input.type != LUA_TTABLE || !has_parts(place.type)) return read_value(index, input, place, trail);
    if (depth_ == deepest_table)
      return fail_for_good(
          {"the table is nested deeper than ", deepest_table, " levels, or contains itself"});
    if (is_facade(index)) {
      return trail.blame(ErrorCode::unsupported,
                         {"the table has its contents only through a metatable; copy them to a plain one"});
    }
    ++depth_;
    const InnerStackMark mark(state_);
    Result<void> done = shape(place.type) == Shape::record     ? read_record(index, place, trail)
                        : shape(place.type) == Shape::sequence ? read_sequence(index, place, trail)
                                                               : read_table(index, place, trail);
    --depth_;
    return done;
  }

  /// The same into a new value.
  Result<Value> make(int index, const Type& type, const Trail& trail) {
    Result<Value> made = default_object(type);
    if (!made) return trail.blame(made.error());
    if (auto done = read(index, {type, address_in(*made)}, trail); !done) return failure(done);
    return made;
  }

  Result<Value> make_key(int index, const Type& table, const Trail& trail) {
    Result<Value> key = make(index, ops<TableOps>(table).key(), trail);
    if (!key) return failure(key.error().code(), {key.error().message(), " (as a key)"});
    const Scalar scalar = raw(ops<TableOps>(table).key()).scalar;
    if (is_real(scalar) && is_nan(load_number(scalar, address_in(*key)).real))
      return trail.blame(ErrorCode::out_of_range, {"NaN cannot be a key"});
    return key;
  }

  /// Whether the value is a table that gives properties of the record `present`, and names no type.
  bool is_change_to(View present, int index) {
    return present && shape(present.type()) == Shape::record && lua_istable(state_, index) &&
           field_of(index, type_key).is_nil();
  }

  /// The better all that has been read fits, the lower.
  [[nodiscard]] std::uint64_t cost() const noexcept { return cost_; }

  /// The script's own values that were copied into containers and owning pointers.
  Gifts gifts;

 private:
  Result<void> read_item(int table, std::size_t position, const Place& place, const Trail& trail) {
    const InnerStackMark mark(state_);
    lua_rawgeti(state_, table, static_cast<lua_Integer>(position));
    return read_element(mark.top() + 1, place, trail);
  }

  Result<void> read_element(int index, const Place& place, const Trail& trail) {
    Result<void> done = read(index, place, trail);
    if (!done || place.type.kind() == Kind::pointer || !lua_isuserdata(state_, index)) return done;
    const View element = innermost({place.type, place.address});
    return needs_proxy(element) ? note_gift(index, Gift::To::container, element) : done;
  }

  Result<void> note_gift(int index, Gift::To to, View successor) {
    const Proxy* const proxy = scripts_.proxy_at(state_, index);
    if (proxy == nullptr || !is_unattached(*proxy)) return {};
    gifts.push_back({proxy, to, successor});
    return remember_gift(scripts_, state_, index);
  }

  /// A value that the script owns may be collected at any time, so only its own links may lead into it.
  Result<void> read_link(const LuaValue& input, const Place& place, const Trail& trail) {
    if (input.is_nil()) return store_as(place.address, static_cast<void*>(nullptr)), Result<void>();
    if (input.proxy == nullptr || input.proxy->role == Role::type)
      return mismatch(input, "an object, a part of one, or nil", trail);
    const Proxy* whole = input.proxy;
    while (whole->role == Role::part) whole = static_cast<const PartProxy*>(whole)->parent;
    const Result<Located> found = locate(scripts_, *input.proxy);
    if (!found) return trail.blame(found.error());
    const auto* const kept = whole->role == Role::kept ? static_cast<const ValueProxy*>(whole) : nullptr;
    const LinkKeeper* const keeper = LinkKeeper::current();
    if (found->copy || (kept != nullptr && kept->loan == nullptr &&
                        (keeper == nullptr || !is_same_object(keeper->root(), kept->view()))))
      return trail.blame(ErrorCode::unsupported,
                         {"a link cannot lead to a copy, or into another value that the script owns"});
    if (whole->is_const && !ops<ReferenceOps>(place.type).is_const)
      return trail.blame(ErrorCode::not_editable, {"this ", found->view.type().name(), " is const"});
    const Result<void*> pointer = link_into(place.type, found->view);
    if (!pointer) return trail.blame(pointer.error());
    if (whole->role == Role::managed) static_cast<const ObjectProxy*>(whole)->is_new = false;
    return store_as(place.address, *pointer), Result<void>();
  }

  Result<void> read_value(int index, const LuaValue& input, const Place& place, const Trail& trail) {
    switch (shape(place.type)) {
      case Shape::scalar:
      case Shape::enumeration:
      case Shape::std_string:
      case Shape::string:
      case Shape::reference: {
        if (is_link(place.type)) return read_link(input, place, trail);
        Result<unsigned> fit = read_leaf(input, place, trail);
        if (!fit) return failure(fit);
        cost_ += *fit;
        return place.bounds != nullptr && is_scalar(place.type) ? check_scalar(place, trail) : Result<void>();
      }
      case Shape::holder:
        cost_ += cost::indirection;
        return read_holder(index, input, place, trail);
      case Shape::variant:
        cost_ += cost::indirection;
        return read_variant(index, input, place, trail);
      case Shape::form: {
        cost_ += cost::indirection;
        if (input.is_nil() && is_adapted_pointer(place.type))
          return clear(place.type, place.address), Result<void>();
        const FormOf form(place.type, place.address, FormOf::Start::with_parts);
        if (!form.status()) return trail.blame(form.status().error());
        if (auto done = read(index, place.part(form.type(), form.address()), trail); !done) return done;
        const Result<void> stored = form.store(place.address);
        return stored ? stored : trail.blame(stored.error());
      }
      case Shape::record:
      case Shape::sequence:
      case Shape::table:
      case Shape::opaque:
        break;
    }
    if (input.is_nil() && is_nothing(place.type)) return {};
    if (input.proxy == nullptr) return mismatch(input, join({"a ", place.type.name(), " or a table"}), trail);
    const Result<Located> source = locate(scripts_, *input.proxy);
    if (!source) return trail.blame(source.error());
    cost_ += cost::of_upcast(source->view.type(), place.type);
    // The members that are not properties go along, where that is a matter of bytes.
    if (has_trait(place.type, trait::trivial) && same_type(source->view.type(), place.type))
      std::memmove(place.address, source->view.address(), place.type.size());
    const Result<void> converted = convert(source->view, place.type, place.address);
    return converted ? converted : trail.blame(converted.error());
  }

  Result<void> read_property(const Property& property, int index, const Place& record, RecordWrites& writes,
                             const Trail& trail) {
    const Trail inner = trail.field(property.name());
    if (!holds_state(property)) return not_editable(property, inner);
    return writes.write(property, [&](void* value) -> Result<void> {
      const Place part{property.type(), value, false, raw(property).marks->bounds};
      if (auto done = read(index, part, inner); !done) return done;
      if (fits_property(raw(property), record.address, value)) return {};
      return inner.blame(ErrorCode::out_of_range,
                         {scalar_text(raw(part.type).scalar, value), " does not fit the bit-field"});
    });
  }

  Result<void> read_record(int index, const Place& place, const Trail& trail) {
    const std::span<const Property> properties = place.type.properties();
    if (is_nothing(place.type)) return mismatch({LUA_TTABLE}, "nil", trail);
    const Layout layout = layout_of(index);
    const bool is_list = layout.count != 0 && layout.length != nowhere;
    if (is_list && (layout.length > properties.size() ||
                    (layout.length < properties.size() && !has_trait(place.type, trait::positional)))) {
      return trail.blame(ErrorCode::wrong_type, {place.type.name(), " has ", properties.size(),
                                                 " properties; give that many values, or name them"});
    }
    // The index of each property's value. Setters then run in the order of the class, not of Lua's hashes.
    std::vector<int> given(properties.size());
    Result<void> done = for_each_entry(index, layout, [&](int key_index, int value) -> Result<void> {
      const LuaValue key = scripts_.value_at(state_, key_index);
      if (key.text == type_key && is_named(value, place.type)) return {};
      Result<Slot> slot =
          is_list ? Slot{&properties[key.number.bits - 1]} : find_slot(place.type, key, trail);
      if (!slot) return failure(slot);
      given[static_cast<std::size_t>(slot->property - properties.data())] = value;
      return {};
    });
    RecordWrites writes(place.type, place.address);
    for (std::size_t i = 0; done && i < properties.size(); ++i) {
      if (given[i] != 0) done = read_property(properties[i], given[i], place, writes, trail);
    }
    if (done) writes.settle();
    return done;
  }

  bool is_named(int index, const Type& type) {
    const Result<const Type*> named =
        find_short_type(*scripts_.registry, scripts_.value_at(state_, index).text);
    return named && **named == type;
  }

  Result<void> read_sequence(int index, const Place& place, const Trail& trail) {
    const Layout layout = layout_of(index);
    if (auto checked = check_list(layout, trail); !checked) return checked;
    const auto& sequence = ops<SequenceOps>(place.type);
    const std::size_t size = sequence.fixed ? sequence.size(place.address) : layout.length;
    if (layout.length > size)
      return trail.blame(ErrorCode::out_of_range, {place.type.name(), " has only ", size, " elements"});
    if (const Result<void> sized = renew_sequence(place.type, place.address, size); !sized)
      return trail.blame(sized.error());
    const Elements elements(place.type, place.address);
    Result<void> done;
    for (std::size_t i = 0; done && i < size; ++i)
      done = read_item(index, i + 1, place.part(elements.type(), elements[i]), trail.index(i + 1));
    return done;
  }

  /// `value` is 0 for a set.
  Result<void> read_entry(int key, int value, const Place& place, const Trail& trail) {
    const auto& table = ops<TableOps>(place.type);
    Result<Value> made = make_key(key, place.type, trail);
    if (!made) return failure(made);
    const std::string text = typed_text(table.key(), address_in(*made), trail).value_or("?");
    const std::size_t before = table.size(place.address);
    const bool is_there = table.find != nullptr && table.find(place.address, address_in(*made)) != nullptr;
    const Result<void*> inserted = insert_entry(table, place.address, address_in(*made));
    if (!inserted) return trail.blame(inserted.error());
    void* const mapped = *inserted;
    if (mapped != nullptr)
      return value != 0 ? read_element(value, place.part(table.mapped(), mapped), trail.key(text))
                        : Result<void>();
    if (value == 0 && is_there) return {};
    return trail.blame(ErrorCode::clash,
                       {"the key ", excerpt(text), " is given twice, or there is room for only ", before});
  }

  /// A set may be a list of its elements. A table that repeats keys must be one; of `{key, value}` for a map.
  Result<void> read_table(int index, const Place& place, const Trail& trail) {
    const auto& table = ops<TableOps>(place.type);
    const bool is_map = table.mapped != nullptr;
    const Layout layout = layout_of(index);
    clear(place.type, place.address);
    if (!table.repeats && (is_map || layout.has_only_flags)) {
      return for_each_entry(index, layout, [&](int key, int value) {
        if (!is_map && lua_toboolean(state_, value) == 0) return Result<void>();
        return read_entry(key, is_map ? value : 0, place, trail);
      });
    }
    Result<void> done = check_list(layout, trail);
    for (std::size_t i = 1; done && i <= layout.length; ++i) {
      const InnerStackMark mark(state_);
      const int item = mark.top() + 1;
      lua_rawgeti(state_, index, static_cast<lua_Integer>(i));
      if (!is_map) {
        done = read_entry(item, 0, place, trail.index(i));
      } else if (!lua_istable(state_, item) || layout_of(item).length > 2) {
        done = mismatch(scripts_.value_at(state_, item), "a list of a key and a value", trail.index(i));
      } else {
        lua_rawgeti(state_, item, 1);
        lua_rawgeti(state_, item, 2);
        done = read_entry(item + 1, item + 2, place, trail);
      }
    }
    return done;
  }

  Result<void> read_holder(int index, const LuaValue& input, const Place& place, const Trail& trail) {
    if (input.is_nil()) return clear(place.type, place.address), Result<void>();
    if (is_change_to(held_in(place.type, place.address), index)) {
      if (is_shared_pointer(place.type)) {
        if (auto own = unshare(place.type, place.address); !own) return trail.blame(own.error());
      }
      const View present = held_in(place.type, place.address);
      return read(index, place.part(present.type(), address_in(present)), trail);
    }
    const Type& declared = ops<HolderOps>(place.type).held();
    const bool is_owner = place.type.kind() == Kind::pointer && has_parts(declared) && input.proxy != nullptr;
    if (is_owner && shares_with(*input.proxy, place)) return {};
    if (is_owner && input.proxy->role == Role::managed && !input.proxy->is_const &&
        !is_unattached(*input.proxy)) {
      return trail.blame(ErrorCode::unsupported,
                         {shown(input),
                          " that the heap has in use cannot go into an owning pointer; give it "
                          "tain.clone of that"});
    }
    Result<const Type*> actual =
        ops<HolderOps>(place.type).adopt != nullptr ? class_of(index, input, declared) : &declared;
    if (!actual) return trail.blame(actual.error());
    if (!(*actual)->derives_from(declared)) return trail.blame(wrong_type(**actual, declared).error());
    cost_ += cost::of_upcast(**actual, declared);
    const Result<void*> held = renew_held(place.type, place.address, **actual);
    if (!held) return trail.blame(held.error());
    const Result<void> done = read(index, place.part(**actual, *held), trail);
    if (!done || !is_owner) return done;
    return note_gift(index, is_shared_pointer(place.type) ? Gift::To::shared_owner : Gift::To::sole_owner,
                     {**actual, *held});
  }

  /// Where the script holds a shared pointer of its own, this one gets the same object.
  static bool shares_with(const Proxy& proxy, const Place& place) {
    const ValueProxy* const holder = holder_of(proxy);
    if (holder == nullptr || holder->is_const || !is_shared_pointer(place.type)) return false;
    const View own = holder->value;
    return own && is_shared_pointer(own.type()) &&
           (!leads_to_const(own.type()) || leads_to_const(place.type)) &&
           point_to(place.type, place.address, object_in(own.type(), own.address()));
  }

  /// Of the object that a polymorphic pointer is to get.
  Result<const Type*> class_of(int index, const LuaValue& input, const Type& declared) {
    if (input.proxy != nullptr) {
      Result<Located> source = locate(scripts_, *input.proxy);
      return source ? Result<const Type*>(&source->view.type()) : failure(source);
    }
    const LuaValue name = input.type == LUA_TTABLE ? field_of(index, type_key) : LuaValue{};
    return name.is_nil() ? &declared : find_short_type(*scripts_.registry, name.text);
  }

  Result<void> read_variant(int index, const LuaValue& input, const Place& place, const Trail& trail) {
    const auto& variant = ops<VariantOps>(place.type);
    const std::uint64_t before = cost_;
    Value best;
    std::uint64_t least = UINT64_MAX;
    const Type* chosen = nullptr;
    const Type* rival = nullptr;
    std::string reasons;
    Gifts earlier = std::exchange(gifts, {});
    Gifts best_gifts;
    for (std::size_t i = 0; i < variant.alternatives.size(); ++i) {
      const Type& type = variant.alternatives[i]();
      Result<void> done;
      Value trial = ValueAccess::make(place.type, [&](void* storage) {
        return (done = construct_alternative(place.type, storage, i)).has_value();
      });
      cost_ = before;
      gifts.clear();
      if (done) done = read(index, place.part(type, variant.get(address_in(trial))), Trail(type.name()));
      if (is_past_limit_) return done;
      if (!done) {
        if (reasons.size() < 400) reasons += join({"; ", done.error().message().substr(0, 200)});
      } else if (cost_ < least) {
        best = std::move(trial);
        best_gifts.swap(gifts);
        least = cost_;
        chosen = &type;
        rival = nullptr;
      } else if (cost_ == least && type != *chosen) {
        rival = &type;
      }
    }
    gifts = std::move(earlier);
    for (Gift& gift : best_gifts) gifts.push_back(std::move(gift));
    if (chosen == nullptr)
      return trail.blame(ErrorCode::wrong_type, {shown(input), " fits no alternative", reasons});
    if (rival != nullptr) {
      return trail.blame(ErrorCode::ambiguous,
                         {shown(input), " fits both ", chosen->name(), " and ", rival->name()});
    }
    cost_ = least;
    move_into(place.type, place.address, address_in(best));
    return {};
  }

  std::uint64_t cost_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace tain::detail::script
