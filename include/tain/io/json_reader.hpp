// Reads JSON that matches its type straight into the value, and hands anything else to TreeReader.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tain/io/json_fault.hpp>
#include <tain/io/json_input.hpp>
#include <tain/io/json_number.hpp>
#include <tain/io/options.hpp>
#include <tain/value/tree_reader.hpp>

namespace tain::detail {

/// Looks ahead at the `$type` and `$version` members that lead an object. It checks no syntax, and sees
/// nothing in members that are not spelled the way Tain writes them.
class JsonHeading {
 public:
  /// `text` starts with the object's brace.
  explicit JsonHeading(std::string_view text) noexcept : rest_(text) {}

  /// How many members have been taken.
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  bool take_type(std::string_view& name) noexcept { return take_key(type_key) && take_string(name); }

  /// Whether the versions of `type` come next, and are all the present ones.
  bool take_versions(const Type& type) {
    auto is_present = [&](const Type& part, const std::string& key) {
      if (!take_key(key)) return false;
      const std::string_view digits = rest_.substr(0, rest_.find_first_of(",} \t\r\n"));
      rest_.remove_prefix(digits.size());
      return parse_index(digits) == part.version();
    };
    return for_each_version(type, is_present);
  }

 private:
  bool take_string(std::string_view& text) noexcept {
    if (!skip(rest_, '"')) return false;
    text = rest_.substr(0, rest_.find('"'));
    rest_.remove_prefix(text.size());
    return skip(rest_, '"') && !text.contains('\\');
  }

  bool take_key(std::string_view wanted) noexcept {
    std::string_view key;
    const bool found =
        skip(rest_, size_++ == 0 ? '{' : ',') && take_string(key) && key == wanted && skip(rest_, ':');
    skip_blanks(rest_);
    return found;
  }

  std::string_view rest_;
  std::size_t size_ = 0;
};

/// A function gives false once the load has failed, the input is not JSON, or `needs_tree` is set.
class JsonReader {
 public:
  JsonReader(Load& load, JsonInput& input) noexcept : load_(load), input_(input) {}

  /// Whether a `$type` or `$version` came after properties that it bears on, so that the load must start
  /// again with `read_as_tree`.
  [[nodiscard]] bool needs_tree() const noexcept { return needs_tree_; }

  TAIN_DETAIL_INLINE bool read(ondemand::value& value, const Place& place, const Trail& trail) {
    const std::string_view token = value.raw_json_token();
    load_.at(input_.position(token));
    const Scalar scalar = raw(place.type).scalar;
    if (shape(place.type) == Shape::scalar && scalar != Scalar::boolean) {
      PlainNumber number;
      std::uint64_t bits = 0;
      if (scan_plain_number(token, number) && convert_plain_number(number, scalar, bits)) [[likely]]
        return load_.put(place, bits, trail);
    }
    return read_other(value, place, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_as_tree(ondemand::value& value, const Place& place, const Trail& trail) {
    Tree tree;
    return input_.take(value, &raw(tree)) && TreeReader(load_).read(tree, place, trail);
  }

 private:
  /// Sizing a list passes over all that is in it. Below this many lists a tree takes over, so that no token
  /// is passed over more often.
  static constexpr std::size_t most_counted_lists = 12;

  TAIN_DETAIL_NOINLINE bool read_other(ondemand::value& value, const Place& place, const Trail& trail) {
    const std::string_view token = value.raw_json_token();
    const char first = *token.data();
    std::string_view text;
    switch (shape(place.type)) {
      case Shape::scalar:
        text = trimmed(token);
        if (raw(place.type).scalar != Scalar::boolean) {
          if (is_number_token(text)) return load_.put_number(place, text, trail);
        } else if (text == "true" || text == "false") {
          return load_.put(place, first == 't' ? 1 : 0, trail);
        }
        break;
      case Shape::enumeration:
        if (first == '"') return input_.get(value.get_string(), text) && load_.put_enum(place, text, trail);
        break;
      case Shape::std_string:
      case Shape::string:
        if (first == '"') return input_.get(value.get_string(), text) && load_.put_string(place, text, trail);
        break;
      case Shape::record:
        if (JsonHeading heading(input_.from(token)); first == '{' && is_current(place.type, heading))
          return read_record(value, heading.size(), place, trail);
        break;
      case Shape::sequence:
        if (first == '[' && lists_ < most_counted_lists) return read_sequence(value, place, trail);
        break;
      case Shape::table:
        if (first == '{' && has_string_keys(ops<TableOps>(place.type))) return read_map(value, place, trail);
        break;
      case Shape::holder:
        if (first != 'n') return read_holder(value, place, trail);
        break;
      case Shape::form:
        if (!has_trait(place.type, trait::untyped)) return read_form(value, place, trail);
        break;
      default:
        break;
    }
    return read_as_tree(value, place, trail);
  }

  TAIN_DETAIL_INLINE static bool is_current(const Type& type, JsonHeading& heading) {
    return !has_trait(type, trait::versioned | trait::unsavable | trait::hollow) ||
           (!has_trait(type, trait::unsavable | trait::hollow) && heading.take_versions(type));
  }

  static bool has_string_keys(const TableOps& table) noexcept {
    return table.mapped != nullptr &&
           (shape(table.key()) == Shape::std_string || shape(table.key()) == Shape::string);
  }

  /// The first `heading` members have been dealt with.
  TAIN_DETAIL_NOINLINE bool read_record(ondemand::value& value, std::size_t heading, const Place& place,
                                        const Trail& trail) {
    const std::span<const Property> properties = place.type.properties();
    const Property* const end = properties.data() + properties.size();
    const Property* next = properties.data();
    SeenProperties seen(place.type);
    return input_.for_each(value, [&](ondemand::field& field) {
      if (heading != 0) [[unlikely]] {
        --heading;
        return input_.take(field.value(), nullptr);
      }
      // Keys mostly come in the order in which they are written.
      while (next != end && !next->has(saved)) ++next;
      const Property* property = next;
      if (next == end || !is_key_of(field.escaped_key(), raw(*next))) [[unlikely]] {
        if (!match_key(field, place.type, trail, property)) return false;
        if (property == nullptr) return input_.take(field.value(), nullptr);
      }
      next = property + 1;
      const Trail inner = trail.field(property->name());
      load_.at(input_.position(field.value().raw_json_token()));
      return seen.add(*property, load_, inner) &&
             load_.into_property(*property, place, inner,
                                 [&](const Place& part) { return read(field.value(), part, inner); });
    });
  }

  /// Whether a property that is stored plainly has this name.
  TAIN_DETAIL_INLINE static bool is_key_of(std::string_view key, const PropertyData& property) noexcept {
    return Name(key.data(), key.size()) == property.name && property.accessor == nullptr;
  }

  /// `property` is null for a value that is dropped.
  TAIN_DETAIL_NOINLINE bool match_key(ondemand::field& field, const Type& type, const Trail& trail,
                                      const Property*& property) {
    std::string_view key;
    if (!input_.get(field.unescaped_key(false), key)) return false;
    needs_tree_ = key == type_key || key.starts_with(version_key);
    if (needs_tree_) return false;
    load_.at(input_.position(field.value().raw_json_token()));
    const std::optional<const Property*> match = load_.match_property(type, key, trail);
    property = match.value_or(nullptr);
    return match.has_value();
  }

  TAIN_DETAIL_NOINLINE bool read_sequence(ondemand::value& value, const Place& place, const Trail& trail) {
    const std::size_t position = input_.position(value.raw_json_token());
    ondemand::array list;
    std::size_t count = 0;
    if (!input_.get(value.get_array(), list) || !input_.get(list.count_elements(), count)) return false;
    const auto& sequence = ops<SequenceOps>(place.type);
    if (sequence.fixed && sequence.size(place.address) != count) {
      Tree tree;
      raw(tree).position = position;
      return input_.take_list(list, &raw(tree)) && TreeReader(load_).read(tree, place, trail);
    }
    void* const target = load_.renew(place);
    if (!load_.check(trail, renew_sequence(place.type, target, count))) return false;
    const Elements elements(place.type, target);
    std::size_t index = 0;
    ++lists_;
    const bool done = input_.for_each(list, [&](ondemand::value& item) {
      const std::size_t i = index++;
      if (i == elements.size()) return input_.refuse();
      return read(item, place.part(elements.type(), elements[i]), trail.index(i));
    });
    --lists_;
    return done;
  }

  TAIN_DETAIL_NOINLINE bool read_map(ondemand::value& value, const Place& place, const Trail& trail) {
    const auto& entries = ops<TableOps>(place.type);
    void* const target = load_.renew(place);
    if (entries.size(target) != 0) clear(place.type, target);
    return input_.for_each(value, [&](ondemand::field& field) {
      std::string_view name;
      if (!input_.get(field.unescaped_key(false), name)) return false;
      load_.at(input_.position(field.value().raw_json_token()));
      const Trail inner = trail.key(name);
      const Scratch key(entries.key());
      if (!load_.put_string({entries.key(), key.address()}, name, inner)) return false;
      void* const mapped = load_.insert(place.type, target, key.address(), inner);
      return mapped != nullptr && read(field.value(), place.part(entries.mapped(), mapped), inner);
    });
  }

  TAIN_DETAIL_NOINLINE bool read_holder(ondemand::value& value, const Place& place, const Trail& trail) {
    const auto& holder = ops<HolderOps>(place.type);
    const Type* actual = &holder.held();
    JsonHeading heading(input_.from(value.raw_json_token()));
    const bool is_polymorphic = holder.adopt != nullptr;
    std::string_view name;
    if (is_polymorphic ? shape(*actual) != Shape::record || !heading.take_type(name) : is_nullable(*actual))
      return read_as_tree(value, place, trail);
    if (is_polymorphic) {
      load_.at(input_.position(name) - 1);
      actual = TreeReader(load_).find_dynamic_type(name, *actual, trail);
      if (actual == nullptr) return false;
    }
    const Result<void*> made = renew_held(place.type, load_.renew(place), *actual);
    if (!load_.check(trail, made)) return false;
    const Place held = place.part(*actual, *made);
    if (!is_polymorphic) return read(value, held, trail);
    if (shape(*actual) == Shape::record && is_current(*actual, heading))
      return read_record(value, heading.size(), held, trail);
    Tree tree;
    if (!input_.take(value, &raw(tree))) return false;
    tree.erase(type_key);
    return TreeReader(load_).read(tree, held, trail);
  }

  TAIN_DETAIL_NOINLINE bool read_form(ondemand::value& value, const Place& place, const Trail& trail) {
    return load_.into_form(place, trail, [&](const Place& form) { return read(value, form, trail); });
  }

  Load& load_;
  JsonInput& input_;
  std::size_t lists_ = 0;
  bool needs_tree_ = false;
};

enum class JsonRoute : std::uint8_t { direct, tree };

/// `text` has no byte order mark. Both routes give the same result.
inline Result<LoadReport> load_json(View object, std::string_view text, const LoadOptions& options,
                                    JsonRoute route) {
  Load load = start_load(text, options);
  const Place place{object.type(), address_in(object), true};
  const Trail root(object.type().name());
  bool done = false;
  bool needs_tree = false;
  {
    JsonInput input(text, options.max_depth);
    JsonReader reader(load, input);
    done = input.read_root([&](ondemand::value& value) {
      return route == JsonRoute::direct ? reader.read(value, place, root)
                                        : reader.read_as_tree(value, place, root);
    });
    needs_tree = reader.needs_tree();
    if (input.error() == simdjson::CAPACITY || input.error() == simdjson::MEMALLOC)
      return failure(ErrorCode::limit, {"the input has ", text.size(), " bytes, more than can be parsed"});
    if (input.error() != simdjson::SUCCESS) load.fail(root, ErrorCode::bad_syntax, {"the text is not JSON"});
  }
  if (needs_tree) return load_json(object, text, options, JsonRoute::tree);
  // Bad syntax replaces any other error, which it may well have caused.
  if (!done) JsonFaultFinder(load, text, options.max_depth).check(root);
  return load.finish(done, object);
}

}  // namespace tain::detail
