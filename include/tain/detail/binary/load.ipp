// Loads a binary file. One with references is a scene: a table of objects, and then their values.
#pragma once

#include <algorithm>

#include <tain/binary.hpp>
#include <tain/detail/binary/direct_file.hpp>
#include <tain/detail/binary/direct_reader.hpp>
#include <tain/detail/binary/reader.hpp>
#include <tain/detail/file/file.hpp>
#include <tain/detail/file/prefab_folder.hpp>
#include <tain/detail/graph/load.hpp>
#include <tain/detail/value/direct_stage.hpp>

namespace tain::detail::wire {

/// One row of the table. `number` is that of a record or a tree; that of a string for a reference by name; or
/// 0.
struct Row {
  std::uint64_t number = 0;
  ObjectId id = 0;
  SavedLink link;
};

class TableReader {
 public:
  TableReader(const FileSchema& schema, Decoder& in) noexcept : schema_(schema), in_(in) {}

  bool count(std::size_t& rows) { return in_.count(1, rows, trail_); }

  /// A tree follows in the table, and is left for the caller.
  TAIN_DETAIL_INLINE bool next(Row& row) {
    Cursor& cursor = in_.cursor();
    if (!cursor.varint(row.number)) return damaged_row();
    if (row.number == 0 || row.number == std::to_underlying(Code::string)) [[unlikely]]
      return take_name(row);
    std::uint64_t step = 0;
    if (!cursor.varint(step)) return damaged_row();
    row.id = last_ += step;
    const bool is_record = row.number < schema_.types.size() &&
                           schema_.types[row.number].code == Code::record &&
                           !schema_.types[row.number].has(record_is_positional);
    return (row.id - 1 < last_id && (is_record || row.number == std::to_underlying(Code::tree))) ||
           damaged_row();
  }

  bool take_tree(Tree& tree) {
    return in_.decode(in_.type(std::to_underlying(Code::tree)), &raw(tree), trail_);
  }
  bool expect_end() { return in_.cursor().left() == 0 || in_.fail(trail_, "more data follows the objects"); }

 private:
  TAIN_DETAIL_COLD bool damaged_row() { return in_.fail(trail_, "its table of objects is malformed"); }

  bool take_name(Row& row) {
    row = {row.number, 0, {}};
    if (row.number == 0) return true;
    std::uint8_t is_asset = 0;
    std::string_view text;
    if (!in_.cursor().byte(is_asset) || is_asset > 1 || !in_.cursor().string(text)) return damaged_row();
    row.link = {is_asset != 0 ? asset_key : ref_key, std::string(text)};
    return true;
  }

  const FileSchema& schema_;
  Decoder& in_;
  const Trail trail_{"scene"};
  ObjectId last_ = 0;
};

class SceneReader {
 public:
  SceneReader(GraphLoad& graph, const FileSchema& schema, Decoder& in, const Sections& sections) noexcept
      : graph_(graph), schema_(schema), in_(in), sections_(sections), reader_(graph.load(), schema, in) {}

  bool read(View root) {
    in_.cursor() = sections_.table;
    if (!declare_objects() || !graph_.end_declarations()) return false;

    in_.links.ids = graph_.ids();
    in_.links.handles = graph_.handles();
    in_.links.kinds = numbers_;
    in_.cursor() = sections_.objects;
    for (std::size_t i = 0; i < numbers_.size(); ++i) {
      // Making the later objects has pushed this one out of the cache.
      if (i + 16 < numbers_.size() && is_plainly_alive(graph_.handles()[i + 16]))
        prefetch_object(slot_of(graph_.handles()[i + 16]).object);
      if (numbers_[i] >= first_defined && !read_object(i, numbers_[i])) return false;
    }
    if (!TableReader(schema_, in_).expect_end() || !graph_.read_trees()) return false;
    in_.cursor() = sections_.value;
    return graph_.read_root(root, [&](const Place& place, const Trail& trail) {
      return reader_.read_root(schema_.root, place, trail);
    });
  }

 private:
  bool declare_objects() {
    TableReader table(schema_, in_);
    std::size_t count = 0;
    if (!table.count(count)) return false;
    if (!graph_.reserve(count)) return false;
    numbers_.reserve(count);
    std::vector<SceneClass*> classes(schema_.types.size());
    std::uint64_t unclaimed = sections_.objects.left();
    Row row;
    for (std::size_t i = 0; i < count; ++i) {
      if (!table.next(row)) return false;
      numbers_.push_back(static_cast<std::uint32_t>(row.number));
      if (row.number < first_defined) [[unlikely]] {
        if (!declare_unusual(table, row)) return false;
        continue;
      }
      const FileType& file = schema_.types[row.number];
      if (file.least > unclaimed)
        return in_.fail(ObjectTrail(row.id), "it has more objects than the data could hold");
      unclaimed -= file.least;
      SceneClass*& kind = classes[row.number];
      if (kind == nullptr) kind = graph_.find_class(file.name, ObjectTrail(row.id));
      if (kind == nullptr || !graph_.declare(row.id, *kind)) return false;
    }
    plans_.resize(schema_.types.size());
    return table.expect_end();
  }

  TAIN_DETAIL_NOINLINE bool declare_unusual(TableReader& table, Row& row) {
    if (row.id == 0) {
      if (row.number != 0) in_.links.names.emplace(graph_.size(), std::move(row.link));
      graph_.declare_alias();
      return true;
    }
    Tree tree;
    return table.take_tree(tree) && graph_.declare_tree(row.id, std::move(tree));
  }

  TAIN_DETAIL_INLINE bool read_object(std::size_t position, std::uint32_t number) {
    const Decoder::Mark start = in_.mark();
    const auto read_directly = [&](const Place& place, const Trail& trail) {
      if (plans_[number] == nullptr) plans_[number] = &reader_.plan(number, place.type);
      return reader_.read(*plans_[number], place, trail, scrambled(number));
    };
    const auto as_tree = [&](Node& node, const Trail& trail) {
      in_.go_back(start);
      return in_.decode_typed(number, &node, trail);
    };
    return graph_.read_object(position, read_directly, as_tree);
  }

  GraphLoad& graph_;
  const FileSchema& schema_;
  Decoder& in_;
  const Sections& sections_;
  FileReader reader_;
  std::vector<std::uint32_t> numbers_;
  std::vector<ReadPlan*> plans_;
};

/// Gives a scene the shape that its JSON has, with no need of its types.
inline bool decode_scene(const FileSchema& schema, Decoder& in, const Sections& sections, Tree& scene) {
  const Trail trail("scene");
  in.cursor() = sections.table;
  TableReader table(schema, in);
  std::size_t count = 0;
  if (!table.count(count)) return false;
  std::vector<std::uint64_t> numbers;
  std::vector<ObjectId> ids;
  std::vector<Tree> trees;
  if (!in.afford(in.budget().spend_on_tree(Budget::times(count, 2 * sizeof(Tree))), trail)) return false;
  trees.reserve(count);
  Row row;
  for (std::size_t i = 0; i < count; ++i) {
    trees.emplace_back();
    if (!table.next(row) || (row.number == std::to_underlying(Code::tree) && !table.take_tree(trees[i])))
      return false;
    if (!row.link.key.empty() && row.id == 0) in.links.names.emplace(i, row.link);
    numbers.push_back(row.number);
    ids.push_back(row.id);
  }
  if (!table.expect_end()) return false;
  in.links.ids = ids;
  in.cursor() = sections.objects;
  std::vector<std::pair<ObjectId, std::size_t>> order;
  for (std::size_t i = 0; i < count; ++i) {
    if (numbers[i] >= first_defined && !in.decode_typed(numbers[i], &raw(trees[i]), ObjectTrail(ids[i])))
      return false;
    if (ids[i] != 0) order.emplace_back(ids[i], i);
  }
  if (!table.expect_end()) return false;
  in.cursor() = sections.value;
  scene.set(scene_key, scene_version);
  if (!in.decode(in.type(schema.root), &raw(scene.set("root", {})), trail) || !table.expect_end())
    return false;
  Node& objects = raw(scene.set("objects", Tree::object()));
  sort_items(order);
  for (const auto& [id, position] : order)
    raw(objects.items.emplace_back(std::move(trees[position]))).key = IdText(id).view();
  return true;
}

TAIN_DETAIL_NOINLINE inline Result<LoadReport> load_scene(View object, const FileSchema& schema,
                                                          const Sections& sections, std::size_t file_size,
                                                          const LoadOptions& options) {
  Load load TAIN_DETAIL_UNZEROED = start_load({}, file_size, options);
  load.letter_case = LetterCase::exact;
  Decoder in(load, schema, sections.value, file_size, options.max_depth + scene_levels);
  in.allow(sections.objects.left() + sections.table.left());
  if (has_trait(object.type(), trait::tree_form)) {
    Tree scene;
    const Place place = load.root(object, options);
    return load.finish(
        decode_scene(schema, in, sections, scene) && read_tree(load, scene, place, Trail("scene")), object);
  }
  const auto decode = [&](Tree& whole) {
    Decoder again(load, schema, sections.value, file_size, options.max_depth + scene_levels);
    again.allow(sections.objects.left() + sections.table.left());
    return decode_scene(schema, again, sections, whole);
  };
  load.sharing.input = decode;
  GraphLoad graph(load, options);
  return graph.finish(SceneReader(graph, schema, in, sections).read(object), object, false);
}

/// Gives false, and changes nothing, where the general reader is needed.
inline bool load_direct_file(View object, const Sections& sections, std::size_t file_size,
                             const LoadOptions& options) {
  const DirectFile& file = plan_for<DirectFile>(object.type());
  if (file.value.root == nullptr || sections.table.next != nullptr ||
      std::string_view(sections.schema.next, sections.schema.left()) != file.schema)
    return false;
  return load_directly(object, file.value, file_size, options, [&](char* stage, Budget& budget) {
    return DirectReader(sections.value, budget).read_root(*file.value.root, stage, options.max_depth);
  });
}

}  // namespace tain::detail::wire

namespace tain::binary {

TAIN_DETAIL_ONCE Result<LoadReport> load(View object, std::span<const std::byte> bytes,
                                         const LoadOptions& options) {
  namespace wire = detail::wire;
  if (auto checked = detail::check_load(object, bytes.size(), options); !checked)
    return detail::failure(checked);
  const detail::ContextScope contexts(options.context);
  const detail::Trail root(object.type().name());
  const auto sections = wire::open_file({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  if (!sections) return root.blame(sections.error());
  if (wire::load_direct_file(object, *sections, bytes.size(), options)) return LoadReport();
  const auto schema = wire::SchemaParser(sections->schema).parse();
  if (!schema) return root.blame(schema.error());

  if (sections->table.next != nullptr)
    return wire::load_scene(object, *schema, *sections, bytes.size(), options);
  detail::Load load TAIN_DETAIL_UNZEROED = detail::start_load({}, bytes.size(), options);
  load.letter_case = detail::LetterCase::exact;
  const auto decode = [&](Tree& whole) {
    wire::Decoder again(load, *schema, sections->value, bytes.size(), options.max_depth);
    return again.decode(again.type(schema->root), &detail::raw(whole), root);
  };
  load.sharing.input = decode;
  wire::Decoder in(load, *schema, sections->value, bytes.size(), options.max_depth);
  const detail::Place place = load.root(object, options);
  return load.finish(wire::FileReader(load, *schema, in).read_root(schema->root, place, root), object);
}

TAIN_DETAIL_ONCE Result<LoadReport> load_file(View object, const std::filesystem::path& path,
                                              const LoadOptions& options) {
  return detail::load_saved(object, path, options,
                            [](View into, std::string_view bytes, const LoadOptions& given) {
                              return load(into, std::as_bytes(std::span(bytes)), given);
                            });
}

TAIN_DETAIL_ONCE PrefabStore prefab_folder(const std::filesystem::path& folder) {
  return detail::prefab_folder(folder, ".bin", &load_file, &save_file);
}

}  // namespace tain::binary
