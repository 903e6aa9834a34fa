// Reads a binary file's values by its own schema alone: past them, or into a Tree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tain/detail/binary/input.hpp>
#include <tain/detail/value/migration.hpp>
#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail::wire {

/// Every function gives false once it has failed the load.
class Decoder : public ValueInput {
 public:
  using ValueInput::ValueInput;

  /// A record under its type's name.
  bool decode_typed(std::uint64_t number, Node* node, const Trail& trail) {
    if (node != nullptr && !add_word(node, type_key, TreeKind::string, type(number).name, trail))
      return false;
    return decode_record(type(number), node, trail);
  }

  bool skip(const FileType& file, const Trail& trail) { return decode(file, nullptr, trail); }

  /// Gives `node` the shape that the value's JSON would have. With no node, passes over the value.
  bool decode(const FileType& file, Node* node, const Trail& trail) {
    if (node == nullptr && file.fixed)
      return (has_levels(file.levels) || fail_deep(trail)) &&
             (cursor().skip(file.least) || fail_short(trail));
    switch (file.code) {
      case Code::nothing:
        return fail(trail, "it has a value of a type that has none");
      case Code::tree:
        return decode_tree(node, trail);
      case Code::dynamic:
        return decode_dynamic(node, trail);
      case Code::ref:
      case Code::weak:
        return node == nullptr || decode_link(file, *node, trail);
      case Code::record:
        return decode_record(file, node, trail);
      case Code::list:
      case Code::array:
        return decode_list(file, node, trail);
      case Code::map:
        return decode_map(file, node, trail);
      case Code::optional:
        return decode_optional(file, node, trail);
      case Code::shared:
        return decode_shared(file, node, trail);
      case Code::link:
        return decode_raw_link(node, trail);
      case Code::variant:
        return decode_variant(file, node, trail);
      default:
        return decode_leaf(file, node, trail);
    }
  }

 private:
  bool become(Node* node, TreeKind kind, std::string_view text, const Trail& trail) {
    if (node == nullptr) return true;
    if (!afford(budget().spend_on_tree(text.size()), trail)) return false;
    node->kind = kind;
    node->text = text;
    return true;
  }

  bool open(Node* node, TreeKind kind, const Trail& trail) {
    return become(node, kind, {}, trail) && enter(trail);
  }

  bool reserve(Node* node, std::size_t size, const Trail& trail) {
    return node == nullptr || afford(budget().reserve_items(*node, size), trail);
  }

  /// Adds an item to a list or object, if a tree is being built.
  bool add(Node* parent, std::string_view key, Node*& item, const Trail& trail) {
    item = nullptr;
    if (parent == nullptr) return true;
    if (!spend(sizeof(Tree) + key.size(), trail)) return false;
    item = budget().add_item(*parent, key);
    return afford(item != nullptr, trail);
  }

  bool add_word(Node* parent, std::string_view key, TreeKind kind, std::string_view text,
                const Trail& trail) {
    Node* item = nullptr;
    return add(parent, key, item, trail) && spend(text.size(), trail) && become(item, kind, text, trail);
  }

  bool decode_item(std::uint64_t number, Node* parent, std::string_view key, const Trail& trail) {
    Node* item = nullptr;
    return add(parent, key, item, trail) && decode(type(number), item, trail);
  }

  bool decode_id(const FileType& file, Node& node, const Trail& trail) {
    std::uint64_t id = 0;
    if (!scalar(file, id, trail) || !afford(budget().spend_on_tree(sizeof(Tree)), trail)) return false;
    put_id(node, ids_of(file)->name(id).view());
    return true;
  }

  /// An id is no name, so its map is a list of entries.
  bool decode_id_map(const FileType& file, Node* node, const Trail& trail) {
    std::size_t size = 0;
    if (!open(node, TreeKind::list, trail) || !count(file, size, trail)) return false;
    for (std::size_t i = 0; i < size; ++i) {
      const Trail at = trail.index(i);
      Node* pair = nullptr;
      if (!add(node, {}, pair, at) || !become(pair, TreeKind::object, {}, at) ||
          !decode_item(file.key, pair, "key", at) || !decode_item(file.element, pair, "value", at))
        return false;
    }
    return leave();
  }

  TAIN_DETAIL_NOINLINE bool decode_leaf(const FileType& file, Node* node, const Trail& trail) {
    if (node != nullptr && ids_of(file) != nullptr) return decode_id(file, *node, trail);
    std::string spare;
    std::string_view text;
    if (!word(file, text, spare, trail)) return false;
    const bool is_id = file.code == Code::enumeration && file.members.empty();
    const bool is_number = (file.code <= Code::f64 || is_id) && is_number_token(text);
    if (is_real(file.scalar) && !is_digit(text[text.starts_with('-') ? 1 : 0])) text = json_word_for(text);
    return become(node,
                  file.code == Code::boolean ? TreeKind::boolean
                  : is_number                ? TreeKind::number
                                             : TreeKind::string,
                  text, trail);
  }

  TAIN_DETAIL_NOINLINE bool add_versions(const FileType& file, Node* node, const Trail& trail) {
    for (const auto& [base, version] : file.versions) {
      const std::string key = join({version_key, base.empty() ? "" : ":", base});
      if (!add_word(node, key, TreeKind::number, join({version}), trail)) return false;
    }
    return true;
  }

  bool decode_record(const FileType& file, Node* node, const Trail& trail) {
    const bool is_list = file.has(record_is_positional);
    PresentFields present;
    std::uint64_t id = 0;
    if (!open(node, is_list ? TreeKind::list : TreeKind::object, trail) || !target(file, id, trail) ||
        !presence(file, present, trail))
      return false;
    if (node != nullptr && !add_versions(file, node, trail)) return false;
    if (id != 0 && !add_word(node, target_key, TreeKind::string, join({"@", id}), trail)) return false;
    for (std::size_t i = 0; i < file.members.size(); ++i) {
      const auto& [name, number] = file.members[i];
      if (present[i] && !decode_item(number, node, is_list ? "" : name, trail.field(name))) return false;
    }
    return leave();
  }

  bool decode_dynamic(Node* node, const Trail& trail) {
    std::uint64_t number = 0;
    if (!dynamic_type(number, trail)) return false;
    return number == 0 || decode_typed(number, node, trail);
  }

  bool decode_link(const FileType& file, Node& node, const Trail& trail) {
    std::size_t row = 0;
    if (!link(row, trail)) return false;
    if (row-- == 0) return true;
    SavedLink saved = links.ids[row] != 0 ? SavedLink{ref_key, std::string(IdText(links.ids[row]).view())}
                                          : links.names[row];
    if (file.code == Code::weak && saved.key == ref_key) saved.key = weak_key;
    const std::size_t bytes = sizeof(Tree) + saved.text.size();
    if (!spend(bytes, trail) || !afford(budget().spend_on_tree(bytes), trail)) return false;
    put_saved_link(node, std::move(saved));
    return true;
  }

  TAIN_DETAIL_NOINLINE bool decode_raw_link(Node* node, const Trail& trail) {
    std::uint64_t tag = 0;
    if (!cursor().varint(tag)) return fail_short(trail);
    if (tag == 0) return true;
    const auto add_text = [&](std::string_view key, std::string_view text) {
      return add_word(node, key, TreeKind::string, text, trail);
    };
    if (tag != 1)
      return open(node, TreeKind::object, trail) && add_text(link_key, join({"@", tag - 1})) && leave();
    Tree owner;
    std::string_view path;
    std::string_view anchors;
    if (!decode_link(type(std::to_underlying(Code::weak)), raw(owner), trail) || !string(path, trail) ||
        !string(anchors, trail))
      return false;
    Node* item = node;
    if (!path.empty() &&
        !(open(node, TreeKind::object, trail) && add_text(link_key, join({path_id_prefix, path})) &&
          (anchors.empty() || add_text(link_anchors_key, anchors)) &&
          add(node, link_owner_key, item, trail) && leave()))
      return false;
    if (item != nullptr) item->kind = owner.kind(), item->items = std::move(raw(owner).items);
    return true;
  }

  bool decode_list(const FileType& file, Node* node, const Trail& trail) {
    std::size_t size = 0;
    if (!open(node, TreeKind::list, trail) || !count(file, size, trail) || !reserve(node, size, trail))
      return false;
    for (std::size_t i = 0; i < size; ++i) {
      if (!decode_item(file.element, node, {}, trail.index(i))) return false;
    }
    return leave();
  }

  bool decode_map(const FileType& file, Node* node, const Trail& trail) {
    const bool has_names = file.has(map_has_names);
    if (has_names && ids_of(type(file.key)) != nullptr) return decode_id_map(file, node, trail);
    std::size_t size = 0;
    if (!open(node, has_names ? TreeKind::object : TreeKind::list, trail) || !count(file, size, trail))
      return false;
    std::string spare;
    for (std::size_t i = 0; i < size; ++i) {
      const Trail at = trail.index(i);
      std::string_view name;
      Node* pair = nullptr;
      const bool done = has_names ? word(type(file.key), name, spare, at) &&
                                        decode_item(file.element, node, name, trail.key(name))
                                  : add(node, {}, pair, at) && open(pair, TreeKind::object, at) &&
                                        decode_item(file.key, pair, "key", at) &&
                                        decode_item(file.element, pair, "value", at) && leave();
      if (!done) return false;
    }
    return leave();
  }

  bool decode_optional(const FileType& file, Node* node, const Trail& trail) {
    bool held = false;
    if (!is_held(held, trail)) return false;
    return !held || decode_held(file, node, trail);
  }

  bool decode_held(const FileType& file, Node* node, const Trail& trail) {
    if (!type(file.element).is_nullable()) return decode(type(file.element), node, trail);
    return open(node, TreeKind::list, trail) && decode_item(file.element, node, {}, trail) && leave();
  }

  TAIN_DETAIL_NOINLINE bool decode_shared(const FileType& file, Node* node, const Trail& trail) {
    std::uint64_t tag = 0;
    if (!cursor().varint(tag)) return fail_short(trail);
    if (tag == 0) return true;
    const auto add_id = [&](std::string_view key) {
      return node == nullptr || add_word(node, key, TreeKind::string, join({"@", tag / 2}), trail);
    };
    if (tag != 1 && tag % 2 == 1) return open(node, TreeKind::object, trail) && add_id(shared_key) && leave();
    const bool is_dynamic = file.has(shared_is_dynamic);
    std::uint64_t number = file.element;
    if (is_dynamic && !dynamic_type(number, trail)) return false;
    if (tag == 1 && !is_dynamic) return decode_held(file, node, trail);
    const FileType& held = type(number);
    const auto decode_value = [&](Node* value) {
      return is_dynamic && number != 0 ? decode_typed(number, value, trail) : decode(held, value, trail);
    };
    if (tag == 1) return decode_value(node);
    if (!add_id(id_key) || !spend(held.members.size(), trail)) return false;
    if (held.code == Code::record && !held.has(record_is_positional) &&
        std::ranges::none_of(held.members, &is_sharing_key, &SchemaEntry::name))
      return decode_value(node);
    Node* value = nullptr;
    return open(node, TreeKind::object, trail) && add(node, value_key, value, trail) && decode_value(value) &&
           leave();
  }

  bool decode_variant(const FileType& file, Node* node, const Trail& trail) {
    std::uint64_t index = 0;
    if (!alternative(file, index, trail) || !open(node, TreeKind::object, trail)) return false;
    const auto& [name, number] = file.members[index];
    return decode_item(number, node, name, trail.key(name)) && leave();
  }

  bool decode_tree(Node* node, const Trail& trail) {
    std::uint8_t byte = 0;
    if (!cursor().byte(byte)) return fail_short(trail);
    std::string_view text;
    switch (const TreeTag tag{byte}) {
      case TreeTag::null:
        return true;
      case TreeTag::no:
      case TreeTag::yes:
        return become(node, TreeKind::boolean, tag == TreeTag::yes ? "true" : "false", trail);
      case TreeTag::number:
      case TreeTag::string:
        if (!string(text, trail) ||
            !become(node, tag == TreeTag::number ? TreeKind::number : TreeKind::string, text, trail))
          return false;
        return tag == TreeTag::string || is_number_token(text) || fail(trail, "a tree's number is malformed");
      case TreeTag::list:
      case TreeTag::object:
        return decode_tree_items(node, tag == TreeTag::list ? TreeKind::list : TreeKind::object, trail);
      default:
        return fail(trail, "a tree has an unknown kind of value");
    }
  }

  bool decode_tree_items(Node* node, TreeKind kind, const Trail& trail) {
    std::size_t size = 0;
    if (!open(node, kind, trail) || !count(1, size, trail) || !reserve(node, size, trail)) return false;
    for (std::size_t i = 0; i < size; ++i) {
      std::string_view key;
      Node* item = nullptr;
      if (kind == TreeKind::object && !string(key, trail)) return false;
      if (!add(node, key, item, trail) || !decode_tree(item, trail)) return false;
    }
    return leave();
  }
};

}  // namespace tain::detail::wire
