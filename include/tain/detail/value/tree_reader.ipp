// The rules by which a Tree is read into each shape of value.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/value/checked_form.hpp>
#include <tain/detail/value/extras.hpp>
#include <tain/detail/value/former_names.hpp>
#include <tain/detail/value/id_reader.hpp>
#include <tain/detail/value/link_index.hpp>
#include <tain/detail/value/original_value.hpp>
#include <tain/detail/value/sequence_read.hpp>
#include <tain/detail/value/shared_copies.hpp>
#include <tain/detail/value/shared_load.hpp>
#include <tain/detail/value/tags.hpp>
#include <tain/detail/value/tree_reader.hpp>
#include <tain/detail/value/writer.hpp>

namespace tain::detail {

TAIN_DETAIL_ONCE bool is_change_to(View present, const Tree& tree) noexcept {
  if (!present || shape(present.type()) != Shape::record || tree.kind() != TreeKind::object ||
      marked_id(tree) != nullptr)
    return false;
  const Tree* const name = tree.find(type_key);
  return name == nullptr || raw(*name).text == present.type().name();
}

class TreeReader {
 public:
  explicit TreeReader(Load& load) noexcept : load_(load) {}

  bool read(Tree& tree, const Place& place, const Trail& trail) {
    Node& node = raw(tree);
    if (node.position != nowhere) load_.at(node.position);
    if (node.link != Link::none && place.type.kind() < Kind::optional &&
        !has_trait(place.type, trait::untyped))
      return mismatch(node, join({"a value of type ", place.type.name()}), trail);
    if (has_trait(place.type, trait::untyped)) return read_untyped(tree, place, trail);
    if (node.kind == TreeKind::object && node.items.size() <= 2 && needs_copy(tree, place.type)) [[unlikely]]
      return load_.shared().read_copy(tree, place, trail);
    switch (shape(place.type)) {
      case Shape::scalar:
        return read_scalar(node, place, trail);
      case Shape::enumeration:
        if (load_.ids != nullptr && same_type(place.type, load_.ids->type))
          return load_.ids->read(node, place, trail);
        return has_word(node) ? load_.put_enum(place, node.text, trail) : mismatch(node, "a name", trail);
      case Shape::std_string:
      case Shape::string:
        return read_string(node, place, trail);
      case Shape::record:
        return load_.tag.empty() ? read_record(tree, place, trail) : read_tagged_record(tree, place, trail);
      case Shape::sequence:
        return read_sequence(node, place, trail);
      case Shape::table:
        return read_table(node, place, trail);
      case Shape::holder:
        return read_holder(tree, place, trail);
      case Shape::variant:
        return (load_.tag.empty() || untag_variant(load_, tree, place.type, trail)) &&
               read_variant(tree, place, trail);
      case Shape::form:
        if (node.kind == TreeKind::string && is_duration(place.type) && !is_bare_count(node.text))
          return load_.put_duration(place, node.text, trail);
        if (node.original) [[unlikely]] {
          const Result<const void*> original = original_for(node, place.type);
          if (!load_.check(trail, original)) return false;
          if (*original != nullptr)
            return referring_ops_of(place.type).copy(load_.renew(place), *original), true;
        }
        return load_.into_form(place, trail, [&](const Place& form) { return read(tree, form, trail); });
      case Shape::reference:
        if (ops<ReferenceOps>(place.type).target != 0) return read_reference(node, place, trail);
        if (is_link(place.type)) return load_.read_link(tree, place, trail);
        break;
      case Shape::opaque:
        break;
    }
    return load_.fail(trail, ErrorCode::unsupported,
                      {place.type.name(), " cannot be read from text or a file"});
  }

 private:
  [[nodiscard]] bool is_keeping() const noexcept { return load_.unknown == Load::Unknown::keep; }

  /// Whether a shared object has come to a place that was a shared pointer, and no longer is.
  bool needs_copy(const Tree& tree, const Type& type) {
    if (referred_id(tree) == nullptr && &defined_value(tree) == &tree) return false;
    // Any other holder, and a form, pass it on to what they hold.
    const bool is_its_own = shape(type) == Shape::holder
                                ? is_polymorphic_member(type) && !is_shared_pointer(type)
                                : shape(type) != Shape::form;
    return is_its_own && load_.shared().is_marked(tree, type);
  }

  static bool has_word(const Node& node) noexcept {
    return node.bare || (node.kind != TreeKind::null && node.kind < TreeKind::list);
  }

  // Lines of text cannot tell an empty list from an empty object.
  static bool is_list(const Node& node) noexcept {
    return node.kind == TreeKind::list || (node.kind == TreeKind::object && node.items.empty());
  }
  static bool is_object(const Node& node) noexcept {
    return node.kind == TreeKind::object ||
           (node.kind == TreeKind::list && (node.indexed || node.items.empty()));
  }

  TAIN_DETAIL_COLD bool mismatch(const Node& node, std::string_view wanted, const Trail& trail) {
    if (node.bare && node.kind == TreeKind::string &&
        (node.text.starts_with('[') || node.text.starts_with('{'))) {
      if (const Result<Tree> parsed = parse_literal(node.text); !parsed)
        return load_.fail(trail, parsed.error());
    }
    const std::string found = node.link != Link::none || address_in(node) != nullptr ? "a reference"
                              : node.kind == TreeKind::null                          ? "null"
                              : node.kind == TreeKind::list                          ? "a list"
                              : node.kind == TreeKind::object                        ? "an object"
                                                                                     : excerpt(node.text);
    return load_.fail(trail, ErrorCode::wrong_type, {"expected ", wanted, ", but found ", found});
  }

  bool read_untyped(Tree& tree, const Place& place, const Trail& trail) {
    const Node& node = raw(tree);
    if (node.kind == TreeKind::string && node.bare && !node.text.empty() &&
        !load_.check(trail, parse_literal(node.text)))
      return false;
    bool has_link = false;
    for_each_link(tree, [&](const Node& /*unused*/) { has_link = true; });
    if (has_link) return load_.fail(trail, ErrorCode::wrong_type, {"a Tree cannot hold a reference"});
    if (!load_.afford(load_.budget.keep_tree(tree), trail)) return false;
    return load_.check(
        trail, ops<FormOps>(place.type).from_form(FormOf(place.type, &tree).address(), load_.renew(place)));
  }

  bool read_reference(Node& node, const Place& place, const Trail& trail) {
    if (node.link != Link::none || node.kind == TreeKind::null)
      return load_.put_reference(place, node.link != Link::none ? node.handle : 0, trail);
    const Node* const address = address_in(node);
    if (address == nullptr) {
      return mismatch(node,
                      load_.is_load() ? R"(null or a reference, as in {"$ref": "id"})" : "an object or null",
                      trail);
    }
    if (load_.linker == nullptr)
      return load_.fail(trail, ErrorCode::not_found,
                        {"it refers to an object, but the input is not a scene"});
    Result<Handle> found = load_.linker->find(address->key, address->text, trail);
    if (found) found = load_.linker->fit(*found, place.type, trail);
    if (!load_.check(trail, found)) return false;
    // What is kept in a map is found again by its key.
    if (is_in_kept_key_) make_link(node, *found, ops<ReferenceOps>(place.type).is_weak);
    return load_.put_reference(place, *found, trail);
  }

  bool read_scalar(const Node& node, const Place& place, const Trail& trail) {
    const Kind kind = place.type.kind();
    const std::string_view wanted = kind == Kind::boolean   ? "true or false"
                                    : kind == Kind::integer ? "an integer"
                                                            : "a number";
    if (!has_word(node)) return mismatch(node, wanted, trail);
    if (!load_.put_number(place, node.text, trail)) return false;
    // JSON has only strings for NaN and the infinities. A duration has had its note.
    const bool natural =
        node.bare || node.kind == (kind == Kind::boolean ? TreeKind::boolean : TreeKind::number) ||
        (kind == Kind::floating && lower(node.text.back()) >= 'a') || !count_in(node.text).empty();
    return natural || load_.note(LoadChange::converted, trail, {excerpt(node.text), " was read as ", wanted});
  }

  bool read_string(const Node& node, const Place& place, const Trail& trail) {
    if (!has_word(node)) return mismatch(node, "a string", trail);
    if (node.commented) {
      return load_.fail(trail, ErrorCode::ambiguous,
                        {"the # after ", excerpt(node.text),
                         " could be text or start a comment; put the text in double quotes"});
    }
    if (!node.bare && node.kind != TreeKind::string)
      load_.note(LoadChange::converted, trail, {node.text, " was read as a string"});
    return load_.put_string(place, node.text, trail);
  }

  bool read_record(Tree& tree, const Place& place, const Trail& trail) {
    Node& node = raw(tree);
    if (load_.is_load()) {
      if (const Result<void> savable = check_savable(place.type, trail); !savable)
        return load_.fail(savable.error());
    }
    const std::span<const Property> properties = place.type.properties();
    if (has_trait(place.type, trait::positional) && node.kind == TreeKind::list) {
      for (std::size_t i = 0; i < node.items.size(); ++i) {
        node.fixed = true;
        raw(node.items[i]).key = i < properties.size() ? std::string(properties[i].name()) : join({i});
      }
    } else if (!is_object(node) || (load_.linker != nullptr && address_in(node) != nullptr)) {
      return mismatch(node, join({"the properties of ", place.type.name()}), trail);
    }
    node.kind = TreeKind::object;
    // The id is the record's, whatever a migration makes of its keys.
    if (const Tree* const id = tree.find(target_key); id != nullptr && is_link_mark(*id, target_key))
        [[unlikely]] {
      if ((!load_.find_link || load_.notes_targets) &&
          !load_.mark_target(place, load_.link_id(raw(*id).text), trail))
        return false;
      tree.erase(target_key);
    }
    if (load_.former == nullptr || !has_other_versions(tree, place.type)) [[likely]]
      return read_migrated(tree, place, trail);
    return read_remembering(tree, place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_tagged_record(Tree& tree, const Place& place, const Trail& trail) {
    if (const Result<void> fits = check_tag(place.type, load_.tag, trail); !fits)
      return load_.fail(fits.error());
    const TagScope inside(load_, {});
    return read_record(tree, place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_remembering(Tree& tree, const Place& place, const Trail& trail) {
    Tree former = tree;
    if (!load_.afford(load_.budget.spend(bytes_owned_by(former)), trail) ||
        !read_migrated(tree, place, trail))
      return false;
    load_.former->emplace(digest_of_record({place.type, place.address}), std::move(former));
    return true;
  }

  bool read_migrated(Tree& tree, const Place& place, const Trail& trail) {
    const Node& node = raw(tree);
    if (has_trait(place.type, trait::extras)) spread_extras(load_, tree, place.type);
    if (!load_.is_edit() && !migrate(load_, tree, place.type, trail)) return false;
    if (node.kind != TreeKind::object) return mismatch(node, "an object from the migration", trail);
    return load_.into_record(place, trail, [&] {
      return has_trait(place.type, trait::extras | trait::tagged)
                 ? read_foreign_properties(tree, place, trail)
                 : read_properties<false>(tree, place, trail, nullptr);
    });
  }

  TAIN_DETAIL_NOINLINE bool read_foreign_properties(Tree& tree, const Place& place, const Trail& trail) {
    std::optional<ExtrasRead> extras;
    if (has_trait(place.type, trait::extras)) extras.emplace(load_, place, &tree);
    const TagScope tags(load_, {});
    return read_properties<true>(tree, place, trail, extras ? &*extras : nullptr);
  }

  /// A record that has neither extras nor tagged properties pays for no test of them.
  template <bool IsForeign>
  bool read_properties(Tree& tree, const Place& place, const Trail& trail, ExtrasRead* extras) {
    const View record(place.type, place.address);
    const View owner = owner_ ? std::exchange(owner_, {}) : record;
    const LetterCase letter_case =
        is_keeping() ? merge_former_names(load_, tree, record, owner, trail) : load_.letter_case;
    SeenProperties seen(place.type);
    for (Tree& item : tree.items()) {
      if (raw(item).position != nowhere) load_.at(raw(item).position);
      if (IsForeign && extras != nullptr && extras->take(item)) continue;
      if (item.key() == type_key && raw(item).text == place.type.name()) continue;
      if (item.key() == id_key && &item == defined_id(tree) && takes_id_inline(place.type)) continue;
      const std::size_t kept_before = load_.kept;
      const LetterCase outside = std::exchange(load_.letter_case, letter_case);
      const std::optional<const Property*> property = load_.match_property(place.type, item.key(), trail);
      load_.letter_case = outside;
      if (!property) return false;
      raw(item).foreign = load_.kept != kept_before;
      if (*property == nullptr) continue;
      if (is_keeping()) raw(item).key = (*property)->name();
      const Trail inner = trail.field((*property)->name());
      if (!seen.add(**property, load_, inner)) return false;
      const bool is_inner =
          shape((*property)->type()) == Shape::record && raw(**property).accessor == nullptr;
      owner_ = is_inner ? owner : View();
      if (IsForeign && extras != nullptr)
        extras->note_given(**property, item.kind() == TreeKind::null, !item.items().empty());
      if (IsForeign) load_.tag = tag_of(**property);
      if (!load_.into_property(**property, place, inner,
                               [&](const Place& part) { return read(item, part, inner); }))
        return false;
    }
    return (!IsForeign || extras == nullptr || extras->finish(seen, trail)) &&
           seen.finish(load_, place, trail);
  }

  bool expect_list(const Node& node, const Trail& trail) {
    if (is_list(node)) return true;
    if (node.kind != TreeKind::object || parse_index(node.items[0].key()) == SIZE_MAX)
      return mismatch(node, "a list", trail);
    std::string present(node.items.size() + 1, '\0');
    const Node* last = &raw(node.items[0]);
    for (const Tree& item : node.items) {
      const std::size_t index = parse_index(item.key());
      if (index < present.size()) present[index] = 1;
      if (index > parse_index(last->key)) last = &raw(item);
    }
    const std::size_t missing = present.find('\0');
    load_.at(last->position);
    return load_.fail(trail, ErrorCode::out_of_range,
                      {"there is an element ", excerpt(last->key), " but no element ", missing,
                       "; number them from 0, without gaps"});
  }

  bool read_sequence(Node& node, const Place& place, const Trail& trail) {
    if (!expect_list(node, trail)) return false;
    const auto& sequence = ops<SequenceOps>(place.type);
    // A list does without the objects that this build cannot make: code that walks it expects no nulls.
    node.fixed = sequence.fixed;
    std::size_t given = node.items.size();
    for (std::size_t i = 0; is_keeping() && !sequence.fixed && i < node.items.size(); ++i)
      given -= keep_if_foreign(node.items[i], sequence.element(), trail.index(i)) ? 1U : 0U;
    SequenceRead list(load_, place);
    if (!list.start(given, trail)) return false;
    const Elements elements = list.elements();
    const std::size_t room = elements.size();
    std::vector<Tree> remaining;
    for (std::size_t i = 0, next = 0; i < node.items.size(); ++i) {
      Tree& item = node.items[i];
      const Trail at = trail.index(i);
      bool is_dropped = false;
      const auto read_item = [&](const Place& element) {
        const bool done = read(item, element, at);
        is_dropped = load_.is_absent();
        return done;
      };
      bool done = given != node.items.size() && raw(item).foreign;
      if (!done && next < room) {
        done = list.into_element(elements, next++, at, read_item);
      } else if (!done) {
        done = load_.note(LoadChange::dropped, at, {place.type.name(), " has only ", room, " elements"});
      }
      if (!done) return false;
      // What is kept is paired with the list's elements by position.
      if (is_keeping() && (sequence.fixed || !is_dropped)) remaining.push_back(std::move(item));
    }
    if (is_keeping()) node.items = std::move(remaining);
    return list.finish(trail);
  }

  bool read_entry(Tree& key, Tree* value, const Place& table, const Trail& trail) {
    const auto& entries = ops<TableOps>(table.type);
    Scratch made;
    if (!load_.check(trail, made.make_default(entries.key()))) return false;
    const std::size_t retired_before = load_.retired_enumerators;
    const std::size_t nulls_before = load_.null_references;
    // A key has only its value to be known by, so nothing can be kept inside one.
    const Load::Unknown outside = load_.unknown;
    const bool keeps = is_keeping();
    if (keeps) load_.unknown = Load::Unknown::drop;
    const bool was_in_key = std::exchange(is_in_kept_key_, is_in_kept_key_ || keeps);
    const std::string_view tag = std::exchange(load_.tag, value == nullptr ? load_.tag : "");
    const bool has_key = read(key, {entries.key(), made.address()}, trail);
    load_.tag = tag;
    is_in_kept_key_ = was_in_key;
    load_.unknown = outside;
    if (!has_key && !load_.is_absent()) return false;
    if (load_.retired_enumerators != retired_before) return load_.drops_entry(trail);
    // What is kept in the value is found again under the name that a save will give it.
    if (keeps && raw(key).bare && is_leaf(entries.key())) {
      raw(key).text = leaf_text(entries.key(), made.address(),
                                load_.expects_numbers() ? Spelling::number : Spelling::saved);
    }
    // Keys that were different objects are all null once those are gone.
    const bool may_repeat = load_.null_references != nulls_before;
    return load_.into_entry(
        table, made.address(), trail, [&](const Place& mapped) { return read(*value, mapped, trail); },
        may_repeat);
  }

  bool read_table(Node& node, const Place& place, const Trail& trail) {
    const auto& entries = ops<TableOps>(place.type);
    const bool is_map = entries.mapped != nullptr;
    const bool by_name = is_map && is_object(node) && (!node.indexed || has_named_entries(entries));
    if (!by_name && !(is_map ? is_list(node) || mismatch(node, "a map", trail) : expect_list(node, trail)))
      return false;
    const Place table = place.part(place.type, load_.renew(place));
    if (entries.size(table.address) != 0) clear(table.type, table.address);
    for (std::size_t i = 0; i < node.items.size(); ++i) {
      Tree& item = node.items[i];
      Tree name;
      Tree* key = by_name ? &name : is_map ? item.find("key") : &item;
      Tree* value = by_name ? &item : is_map ? item.find("value") : nullptr;
      if (by_name) {
        make_bare(raw(name), item.key());
        raw(name).position = raw(item).position;
      } else if (is_map && (key == nullptr || value == nullptr || item.items().size() != 2)) {
        load_.at(raw(item).position);
        return mismatch(raw(item), R"(an object of exactly "key" and "value")", trail.index(i));
      }
      if (is_map && !by_name && is_keeping()) raw(item).fixed = true;
      if (!read_entry(*key, value, table, by_name ? trail.key(item.key()) : trail.index(i))) return false;
      if (by_name && is_keeping()) raw(item).key = std::move(raw(name).text);
    }
    return true;
  }

  /// Marks the saved form of a polymorphic member whose type this build does not know.
  bool keep_if_foreign(Tree& tree, const Type& pointer, const Trail& trail) {
    if (!is_polymorphic_member(pointer)) return false;
    const Tree& definition = referred_id(tree) != nullptr ? load_.shared().definition_for(tree) : tree;
    const Tree* const named = find_type_name(load_, defined_value(definition));
    if (named == nullptr || named->kind() != TreeKind::string) return false;
    const std::string_view name = raw(*named).text;
    const Type& declared = ops<HolderOps>(pointer).held();
    Matcher<Type> own(name);
    own.consider(declared);
    if (own.match().under(load_.letter_case).entry != nullptr || is_retired(declared, name) ||
        load_.find_type(name).entry != nullptr)
      return false;
    load_.note_kept(trail, {"the type ", excerpt(name), " is not in the registry"});
    return raw(tree).foreign = true;
  }

  bool read_holder(Tree& tree, const Place& place, const Trail& trail) {
    const auto& holder = ops<HolderOps>(place.type);
    const bool is_null =
        tree.kind() == TreeKind::null || (is_keeping() && keep_if_foreign(tree, place.type, trail));
    if (!is_null && !load_.tag.empty() && !untag_pointer(load_, tree, place.type, trail)) return false;
    if (!is_null && holder.share != nullptr && marked_id(tree) != nullptr &&
        load_.shared().is_marked(tree, holder.held()))
      return load_.shared().read(tree, place, trail);
    void* const target = load_.renew(place);
    if (is_null || holder.strong != nullptr) {
      clear(place.type, target);
      return is_null || load_.note(LoadChange::dropped, trail,
                                   {"a weak_ptr cannot own the object that it is given; it takes null, or ",
                                    R"(an id, as in {"$shared": "@1"})"});
    }
    // An edit changes the record that is there, unless it names another type.
    if (load_.is_edit() && is_change_to(held_in(place.type, target), tree)) {
      if (holder.share != nullptr && !load_.check(trail, unshare(place.type, target))) return false;
      const View present = held_in(place.type, target);
      return read(tree, place.part(present.type(), address_in(present)), trail);
    }
    const Type* actual = &holder.held();
    if (const Tree* const name = holder.adopt != nullptr ? tree.find(type_key) : nullptr) {
      load_.at(raw(*name).position);
      if (is_retired_type(load_, *actual, raw(*name).text)) {
        clear(place.type, target);
        return load_.note(LoadChange::dropped, trail,
                          {actual->name(), " has retired the type ", excerpt(raw(*name).text)});
      }
      actual = find_dynamic_type(load_, raw(*name).text, *actual, trail);
      if (actual == nullptr) return false;
      tree.erase(type_key);
    }
    void* const held = load_.make_held(place.type, target, *actual, trail);
    if (held == nullptr) return false;
    // What can itself be null is wrapped in a list of one, to keep the two nulls apart.
    const bool may_be_wrapped = is_wrapped(*actual) && tree.kind() == TreeKind::list;
    // A merge cannot tell that list from any other, and puts in it what each side has set.
    if (may_be_wrapped && tree.items().size() > 1 &&
        (shape(*actual) == Shape::reference || is_polymorphic_member(*actual))) {
      if (!load_.note(LoadChange::dropped, trail.index(1), {place.type.name(), " holds only one value"}))
        return false;
      raw(tree).items.resize(1);
    }
    const bool wrapped = may_be_wrapped && tree.items().size() == 1;
    if (wrapped) raw(tree).fixed = true;
    return read(wrapped ? tree.items()[0] : tree, place.part(*actual, held), trail) ||
           load_.empty_if_absent(place.type, target);
  }

  bool read_variant(Tree& tree, const Place& place, const Trail& trail) {
    const auto& variant = ops<VariantOps>(place.type);
    const TreeKind given = tree.kind();
    if (given == TreeKind::object && tree.items().size() > 1 &&
        !drop_other_alternatives(load_, variant, tree, trail))
      return false;
    const bool tagged = given == TreeKind::object && tree.items().size() == 1;
    if (tagged && is_retired(place.type, tree.items()[0].key()))
      return load_.drop_alternative(place, tree.items()[0].key(), trail);
    // Other tools write a bare value, which is clear as long as one alternative alone is of its kind.
    const std::size_t index = tagged ? find_alternative(load_, variant, tree.items()[0].key(), trail)
                                     : alternative_for_bare(variant, raw(tree));
    if (index == SIZE_MAX) {
      return tagged ? load_.fail(trail, ErrorCode::not_found,
                                 {place.type.name(), " has no alternative ", excerpt(tree.items()[0].key())})
                    : mismatch(raw(tree), join({"one alternative of ", place.type.name(), " by its name"}),
                               trail);
    }
    if (tagged && is_keeping()) {
      raw(tree).fixed = true;
      raw(tree.items()[0]).key = alternative_name(variant, index);
    }
    return load_.into_alternative(place, index, trail, [&](const Place& active) {
      return tagged ? read(tree.items()[0], active, trail.key(tree.items()[0].key()))
                    : given == TreeKind::null || read(tree, active, trail);
    });
  }

  Load& load_;
  /// The outermost record of which the next one to be read is a plain member, if it is one.
  View owner_;
  bool is_in_kept_key_ = false;
};

TAIN_DETAIL_ONCE bool read_tree(Load& load, Tree& tree, const Place& place, const Trail& trail) {
  return TreeReader(load).read(tree, place, trail);
}

}  // namespace tain::detail
