// Reads JSON that matches its type straight into the value, and hands anything else to `read_tree`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tain/detail/json/direct_reader.hpp>
#include <tain/detail/json/dropped_keys.hpp>
#include <tain/detail/object/formats.hpp>
#include <tain/detail/value/extras.hpp>
#include <tain/detail/value/record_checks.hpp>
#include <tain/detail/value/sequence_read.hpp>
#include <tain/detail/value/shared_marks.hpp>
#include <tain/detail/value/tags.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

/// A function gives false once the load has failed, the input is refused, or `needs_tree` is set.
class JsonReader {
 public:
  JsonReader(Load& load, JsonInput& input) noexcept
      : load_(load), input_(input), direct_(input, load.budget) {}

  /// Whether the load must start again with `read_as_tree`, as when a `$type`, `$version` or `$id` came after
  /// properties that it bears on.
  [[nodiscard]] bool needs_tree() const noexcept { return needs_tree_; }

  TAIN_DETAIL_INLINE bool read(const Place& place, const Trail& trail) {
    return (!place.live && place.bounds == nullptr && store_plain(place.type, place.address)) ||
           read_other(place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_as_tree(const Place& place, const Trail& trail) {
    TemporaryTree value(load_.budget);
    return input_.take(&raw(value.tree)) && read_tree(load_, value.tree, place, trail);
  }

  /// Reads a scene's object, whose first member is known to be its `$type`.
  bool read_object(const Place& place, const Trail& trail) {
    const JsonInput::Mark start = input_.mark();
    std::string_view name;
    return input_.skip_key('{', Name(type_key.data(), type_key.size())) && input_.take_string(name, spare_) &&
           read_unusual_record(start, ',', place, trail);
  }

 private:
  static constexpr Traits foreign = trait::extras | trait::tagged;

  /// The plan for a new value of this type, as a part of `place`, if nothing in this load bears on it.
  [[nodiscard]] const DirectNode* direct_for(const Type& type, const Place& place) const {
    if (!load_.is_load() || load_.ids != nullptr || !load_.tag.empty() || place.bounds != nullptr ||
        !input_.may_try())
      return nullptr;
    const auto& plan = plan_for<DirectPlan>(type);
    return plan.has_retired ? nullptr : plan.root;
  }

  TAIN_DETAIL_INLINE bool try_direct(const DirectNode& node, void* value) {
    const std::uint64_t spent = load_.budget.spent();
    if (direct_.read(node, value)) return true;
    load_.budget.go_back(spent);
    return false;
  }

  /// A list of anything larger is tried element by element, so that giving up loses little.
  bool try_direct_list(const Place& place) {
    const auto& sequence = ops<SequenceOps>(place.type);
    const DirectNode* const node =
        !sequence.fixed && is_leaf(sequence.element()) ? direct_for(place.type, place) : nullptr;
    return node != nullptr && try_direct(*node, load_.renew(place));
  }

  /// Takes an ordinary bool or number. False leaves the value to be read in another way.
  TAIN_DETAIL_INLINE bool store_plain(const Type& type, void* address) noexcept {
    return shape(type) == Shape::scalar && input_.take_plain(raw(type).scalar, address);
  }

  TAIN_DETAIL_INLINE bool store_member(const PropertyData& data, const Place& record) noexcept {
    return !record.live && data.accessor == nullptr && data.marks->bounds == nullptr &&
           store_plain(*data.type, advance(record.address, data.offset));
  }

  bool store_any_number(const Type& type, void* address) noexcept {
    return takes_any_number(type) && input_.take_plain(raw(type).scalar, address);
  }

  /// Each level of nesting has a frame of this, so what needs much stack has a function of its own.
  TAIN_DETAIL_NOINLINE bool read_other(const Place& place, const Trail& trail) {
    load_.at(input_.position());
    const char first = input_.peek();
    switch (shape(place.type)) {
      case Shape::scalar:
        return read_scalar(place, trail);
      case Shape::enumeration:
        return read_enumeration(place, trail);
      case Shape::std_string:
      case Shape::string:
        if (first == '"') return read_string(place, trail);
        break;
      case Shape::record:
        if (first != '{') break;
        if (!has_trait(place.type,
                       trait::versioned | trait::unsavable | trait::hollow | trait::setters | foreign))
          return read_record('{', place, trail);
        return read_unusual_record(input_.mark(), '{', place, trail);
      case Shape::sequence:
        if (first == '[') return try_direct_list(place) || read_sequence(place, trail);
        break;
      case Shape::table:
        if (const DirectNode* const node = direct_for(place.type, place);
            node != nullptr && try_direct(*node, load_.renew(place)))
          return true;
        if (first == '{' && has_simple_keys(ops<TableOps>(place.type))) return read_map(place, trail);
        break;
      case Shape::holder:
        if (first == 'n') break;
        return is_shared_pointer(place.type) ? read_shared(place, trail) : read_holder(place, trail);
      case Shape::form:
        if (first == '"' && is_duration(place.type)) return read_duration(place, trail);
        if (!has_trait(place.type, trait::untyped)) return read_form(place, trail);
        break;
      case Shape::variant:
        if (first == '{' && load_.tag.empty()) return read_variant(place, trail);
        break;
      case Shape::reference:
      case Shape::opaque:
        break;
    }
    return read_as_tree(place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_string(const Place& place, const Trail& trail) {
    std::string_view text;
    return input_.take_string(text, spare_) && load_.put_string(place, text, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_enumeration(const Place& place, const Trail& trail) {
    std::string_view text;
    if (input_.peek() == '"') return input_.take_string(text, spare_) && load_.put_enum(place, text, trail);
    if (std::uint64_t bits = 0; store_any_number(place.type, &bits)) return load_.put(place, bits, trail);
    if (text = input_.word(); !is_number_token(text)) return read_as_tree(place, trail);
    input_.pass(text);
    return load_.put_enum(place, text, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_scalar(const Place& place, const Trail& trail) {
    if (std::uint64_t bits = 0; store_plain(place.type, &bits)) return load_.put(place, bits, trail);
    const std::string_view text = input_.word();
    if (raw(place.type).scalar == Scalar::boolean || !is_number_token(text))
      return read_as_tree(place, trail);
    input_.pass(text);
    return load_.put_number(place, text, trail);
  }

  /// Reads the members that come in the order in which they are written, and leaves the rest to
  /// `read_members`. `separator` is what comes before the next member.
  TAIN_DETAIL_NOINLINE bool read_record(char separator, const Place& place, const Trail& trail) {
    const std::span<const Property> properties = place.type.properties();
    for (const Property& property : properties) {
      const PropertyData& data = raw(property);
      if (!property.has(saved)) continue;
      if (is_computed(data) || !input_.skip_key(separator, data.name))
        return read_members(separator, {properties.data(), &property}, place, trail);
      separator = ',';
      if (!store_member(data, place) && !read_property(property, place, trail)) return false;
    }
    return input_.skip('}') || read_members(separator, properties, place, trail);
  }

  /// The saved ones among `passed` have been read.
  TAIN_DETAIL_NOINLINE bool read_members(char separator, std::span<const Property> passed, const Place& place,
                                         const Trail& trail) {
    SeenProperties seen(place.type);
    for (const Property& property : passed) {
      if (property.has(saved)) seen.add(property, load_, trail);
    }
    std::string path;
    const bool is_whole = input_.for_each_member(separator, [&](std::string_view key) {
      needs_tree_ = key.starts_with('$') && (key == type_key || key.starts_with(version_key) ||
                                             ((key == id_key || key == shared_key) && has_id_next()));
      if (needs_tree_) return false;
      load_.at(input_.position());
      if (std::string_view id; key == target_key && has_id_next())
        return input_.take_string(id, spare_) && load_.mark_target(place, load_.link_id(id), trail);
      const std::optional<const Property*> match = match_property(place.type, key, trail, path);
      if (!match) return false;
      if (*match == nullptr) return input_.take(nullptr);
      return seen.add(**match, load_, trail.field((*match)->name())) &&
             (store_member(raw(**match), place) || read_property(**match, place, trail));
    });
    return is_whole && seen.finish(load_, place, trail);
  }

  /// As the load's own. `path` keeps the record's, for the next note.
  TAIN_DETAIL_INLINE std::optional<const Property*> match_property(const Type& type, std::string_view key,
                                                                   const Trail& trail, std::string& path) {
    const Property* const exact = raw(type).properties.find(key);
    if (exact != nullptr && exact->has(saved) && load_.is_read(*exact) && !key.starts_with('$')) return exact;
    if (const std::string* const message = dropped_.find(type, key)) {
      if (path.empty()) path = trail.path();
      const bool is_noted = load_.add_note({LoadChange::dropped, Trail::with_field(path, key), *message});
      return load_.afford(is_noted, trail.field(key)) ? std::optional<const Property*>(nullptr)
                                                      : std::nullopt;
    }
    const std::size_t notes = load_.notes().size();
    const std::optional<const Property*> match = load_.match_property(type, key, trail);
    if (match && *match == nullptr) dropped_.remember(load_, notes, type, key);
    return match;
  }

  /// For a record that has extras or tagged properties.
  TAIN_DETAIL_NOINLINE bool read_foreign_members(char separator, const Place& place, const Trail& trail) {
    SeenProperties seen(place.type);
    const TemporaryTree paid(load_.budget);
    std::optional<ExtrasRead> extras;
    if (has_trait(place.type, trait::extras)) extras.emplace(load_, place);
    const bool is_whole = input_.for_each_member(separator, [&](std::string_view key) {
      needs_tree_ = (key.starts_with('$') && key != "$schema") || (extras && extras->is_whole(key));
      if (needs_tree_) return false;
      load_.at(input_.position());
      if (extras && extras->may_take(key)) {
        Tree item;
        raw(item).key = key;
        if (!load_.budget.spend_on_tree(sizeof item + key.size()) || !input_.take(&raw(item))) return false;
        needs_tree_ = !extras->take(item);
        return !needs_tree_;
      }
      const std::optional<const Property*> match = load_.match_property(place.type, key, trail);
      if (!match) return false;
      if (*match == nullptr) return input_.take(nullptr);
      if (extras) extras->note_given(**match, input_.peek() == 'n', input_.has_items_next());
      const TagScope tagged(load_, tag_of(**match));
      return seen.add(**match, load_, trail.field((*match)->name())) && read_property(**match, place, trail);
    });
    return is_whole && (!extras || extras->finish(seen, trail)) && seen.finish(load_, place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_property(const Property& property, const Place& record, const Trail& trail) {
    const Trail inner = trail.field(property.name());
    return load_.into_property(property, record, inner,
                               [&](const Place& part) { return read_other(part, inner); });
  }

  /// Reads directly only if the present versions come next. The object begins at `start`, and any member
  /// before `separator` is its `$type`.
  TAIN_DETAIL_NOINLINE bool read_unusual_record(JsonInput::Mark start, char separator, const Place& place,
                                                const Trail& trail) {
    const bool has_type = separator != '{';
    auto skip_version = [&](const Type& part, const std::string& key) {
      if (!input_.skip_key(std::exchange(separator, ','), Name(key.data(), key.size()))) return false;
      std::uint32_t version = 0;
      return input_.take_plain(Scalar::u32, &version) && version == part.version();
    };
    if (!has_trait(place.type, trait::unsavable | trait::hollow) &&
        for_each_version(place.type, skip_version))
      return load_.into_record(place, trail, [&] {
        return has_trait(place.type, foreign) ? read_foreign_members(separator, place, trail)
                                              : read_record(separator, place, trail);
      });
    input_.go_back(start);
    TemporaryTree record(load_.budget);
    if (!input_.take(&raw(record.tree))) return false;
    if (in_shared_ != 0 && defined_id(record.tree) != nullptr) return needs_tree_ = true, false;
    if (has_type) record.tree.erase(type_key);
    return read_tree(load_, record.tree, place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_sequence(const Place& place, const Trail& trail) {
    const auto& sequence = ops<SequenceOps>(place.type);
    if (sequence.fixed && sequence.size(place.address) != input_.list_size())
      return read_as_tree(place, trail);
    SequenceRead list(load_, place);
    if (!list.start(input_.list_size(), trail)) return false;
    const Elements elements = list.elements();
    if (elements.size() < input_.list_size())
      return load_.fail(trail, ErrorCode::out_of_range,
                        {place.type.name(), " did not grow to the size asked"});
    const DirectNode* const direct = sequence.fixed ? nullptr : direct_for(elements.type(), place);
    return input_.for_each_item([&](std::size_t i) {
      if (direct != nullptr && input_.may_try() && try_direct(*direct, elements[i])) return true;
      const Trail at = trail.index(i);
      return list.into_element(elements, i, at, [&](const Place& element) { return read(element, at); });
    }) && list.finish(trail);
  }

  static bool has_simple_keys(const TableOps& table) noexcept {
    const Shape key = shape(table.key());
    return table.mapped != nullptr && (key == Shape::std_string || key == Shape::string ||
                                       (key == Shape::scalar && has_plain_keys(table)));
  }

  TAIN_DETAIL_NOINLINE bool read_map(const Place& place, const Trail& trail) {
    const auto& entries = ops<TableOps>(place.type);
    void* const target = load_.renew(place);
    if (entries.size(target) != 0) clear(place.type, target);
    return input_.for_each_member('{', [&](std::string_view name) {
      load_.at(input_.position());
      const Trail inner = trail.key(name);
      const Scratch key(entries.key());
      if (is_scalar(entries.key())) {
        if (!store_plain_key(name, raw(entries.key()).scalar, key.address()))
          return needs_tree_ = true, false;
      } else if (!load_.put_string({entries.key(), key.address()}, name, inner)) {
        return false;
      }
      return load_.into_entry(place.part(place.type, target), key.address(), inner,
                              [&](const Place& mapped) { return read(mapped, inner); });
    });
  }

  TAIN_DETAIL_NOINLINE bool read_variant(const Place& place, const Trail& trail) {
    const auto& variant = ops<VariantOps>(place.type);
    for (std::size_t i = 0; i < variant.alternatives.size(); ++i) {
      const Type& type = variant.alternatives[i]();
      const std::string_view name = type.name();
      if (can_be_absent(type) || is_retired(place.type, name) ||
          !input_.skip_key('{', Name(name.data(), name.size())))
        continue;
      if (!load_.into_alternative(place, i, trail,
                                  [&](const Place& active) { return read(active, trail.key(name)); }))
        return false;
      needs_tree_ = !input_.skip('}');
      return !needs_tree_;
    }
    return read_as_tree(place, trail);
  }

  [[nodiscard]] bool has_id_next() const noexcept { return input_.rest().starts_with("\"@"); }

  /// An object with an id or a tag goes through a tree.
  TAIN_DETAIL_NOINLINE bool read_shared(const Place& place, const Trail& trail) {
    const JsonInput::Mark start = input_.mark();
    bool has_id = is_weak_pointer(place.type) || !load_.tag.empty();
    if (!has_id && input_.peek() == '{') {
      input_.for_each_member('{', [&](std::string_view key) { return has_id = is_sharing_key(key), false; });
      input_.go_back(start);
    }
    if (has_id) return read_as_tree(place, trail);
    ++in_shared_;
    const bool done = read_holder(place, trail);
    --in_shared_;
    return done;
  }

  TAIN_DETAIL_NOINLINE bool read_holder(const Place& place, const Trail& trail) {
    const auto& holder = ops<HolderOps>(place.type);
    const JsonInput::Mark start = input_.mark();
    const bool is_polymorphic = holder.adopt != nullptr;
    if (is_polymorphic && !load_.tag.empty()) return read_as_tree(place, trail);
    const Type* const actual = is_polymorphic ? take_type(holder.held()) : &holder.held();
    if (actual == nullptr || is_wrapped(*actual)) {
      input_.go_back(start);
      return read_as_tree(place, trail);
    }
    void* const target = load_.renew(place);
    const Place held = place.part(*actual, load_.make_held(place.type, target, *actual, trail));
    if (held.address == nullptr) return false;
    return is_polymorphic ? read_unusual_record(start, ',', held, trail)
                          : read(held, trail) || load_.empty_if_absent(place.type, target);
  }

  /// Steps over a leading `$type`, and gives the record that it names. Null unless that is the present name
  /// of one that derives from `declared`.
  const Type* take_type(const Type& declared) {
    if (!input_.skip_key('{', Name(type_key.data(), type_key.size())) || input_.peek() != '"') return nullptr;
    load_.at(input_.position());
    std::string_view name;
    if (!input_.take_string(name, spare_)) return nullptr;
    const TypeFinder& types = load_.types();
    const Type* const found = name == declared.name() ? &declared
                              : types.find != nullptr ? types.find(types.registry, name).entry
                                                      : nullptr;
    const bool fits = found != nullptr && found->name() == name && shape(*found) == Shape::record &&
                      found->derives_from(declared) && !is_retired(declared, name);
    return fits ? found : nullptr;
  }

  TAIN_DETAIL_NOINLINE bool read_duration(const Place& place, const Trail& trail) {
    const JsonInput::Mark start = input_.mark();
    std::string_view text;
    if (!input_.take_string(text, spare_)) return false;
    if (!is_bare_count(text)) return load_.put_duration(place, text, trail);
    input_.go_back(start);
    return read_as_tree(place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_form(const Place& place, const Trail& trail) {
    return load_.into_form(place, trail, [&](const Place& form) { return read_other(form, trail); });
  }

  Load& load_;
  JsonInput& input_;
  DirectJsonReader direct_;
  DroppedKeys dropped_;
  std::string spare_;
  std::size_t in_shared_ = 0;
  bool needs_tree_ = false;
};

}  // namespace tain::detail
