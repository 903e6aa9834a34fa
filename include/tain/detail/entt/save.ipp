// Saves a registry: in binary as its columns, and in JSON as a scene whose objects are its entities.
#pragma once

#include <set>

#include <tain/detail/entt/saved_world.hpp>
#include <tain/detail/graph/parts.hpp>
#include <tain/detail/json/writer.hpp>
#include <tain/detail/object/formats.hpp>

namespace tain::detail::ecs {

/// What JSON calls each entity.
class JsonNames {
 public:
  explicit JsonNames(const EntityIndex& index) noexcept : index_(index) {}

  /// The column of `SavedName`s.
  Result<void> take(const wire::Column& column) {
    names_.resize(index_.all().size());
    Result<void> status;
    column.for_each([&](std::size_t row, const void* value) {
      const entt::entity owner = entities_in(column)[row];
      const std::string& text = as<SavedName>(value).text;
      if (text.empty()) return true;
      const Result<ObjectId> id = parse_id(text);
      if (!id || id_named(IdText(*id).view())) {
        status = failure(ErrorCode::bad_syntax,
                         {"the SavedName of entity ", name_of(owner).view(), " is ", excerpt(text),
                          "; give it up to 12 letters, digits and underscores that do not spell an id"});
      } else if (taken_.insert(*id).second) {
        names_[index_.find(owner)] = IdText(*id).view();
      }
      return status.has_value();
    });
    return status;
  }

  /// After the names, one of which may be the key that a merge has left to another entity.
  void take(const Stamps& stamps) {
    dead_keys_ = &stamps.dead_keys;
    if (stamps.are_all_plain(index_.all()) && dead_keys_->empty()) return;
    names_.resize(index_.all().size());
    stamps.for_each(index_.all(), [&](std::size_t position, Stamp stamp) {
      std::string& name = names_[position];
      for (; stamp != 0 && name.empty(); stamp = stamp % last_stamp + 1) {
        name = StampedId{index_.all()[position], stamp}.key();
        if (!taken_.empty() && taken_.contains(parse_id(name).value_or(0))) name.clear();
      }
    });
  }

  [[nodiscard]] bool empty() const noexcept { return names_.empty(); }

  [[nodiscard]] std::string operator()(entt::entity entity) const {
    const std::size_t position = names_.empty() ? nowhere : index_.find(entity);
    if (position != nowhere && !names_[position].empty()) return names_[position];
    if (dead_keys_ != nullptr && dead_keys_->contains(entity)) return dead_keys_->find(entity)->second;
    return std::string(name_of(entity).view());
  }

 private:
  const EntityIndex& index_;
  std::vector<std::string> names_;
  std::set<ObjectId> taken_;
  const std::map<entt::entity, std::string>* dead_keys_ = nullptr;
};

/// Writes each id as a scene writes a reference, so that a merge, and a build that lacks its component, can
/// tell it from a number.
class WorldSink : public JsonSink {
 public:
  WorldSink(std::string& out, bool pretty, const JsonNames& names) noexcept
      : JsonSink(out, pretty), names_(names) {}

  static bool is_id(const Type& type) noexcept { return same_type(type, type_of<entt::entity>()); }

  /// Gives whether it has written an object.
  bool id(const void* entity) {
    const std::string name = names_(as<entt::entity>(entity));
    name.empty() ? word(no_id_word) : void(address(ref_key, name));
    return !name.empty();
  }

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): a Writer knows the class of its sink
  bool tree(const Tree& value) {
    if (names_.empty()) return JsonSink::tree(value);
    Tree renamed = value;
    rename_ids(renamed, names_);
    return JsonSink::tree(renamed);
  }

 private:
  const JsonNames& names_;
};

class JsonWorldWriter {
 public:
  explicit JsonWorldWriter(SavedWorld& world) noexcept : world_(world), names_(world.index) {}

  Result<void> prepare() {
    rows_.resize(world_.index.all().size());
    for (const wire::Column& column : world_.columns) {
      if (!same_type(*column.type, *name_ops().type)) {
        add_cells(column);
      } else if (auto named = names_.take(column); !named) {
        return named;
      }
    }
    if (const Stamps* const stamps = world_.stamps()) names_.take(*stamps);
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i].name = names_(world_.index.all()[i]);
    // The order of a scene's ids, which a merge keeps.
    sort_items(rows_, [](const Row& a, const Row& b) {
      return a.name.size() != b.name.size() ? a.name.size() < b.name.size() : a.name < b.name;
    });
    return {};
  }

  bool write(Save& save, std::string& out, bool pretty) const {
    WorldSink sink(out, pretty, names_);
    sink.open(false);
    sink.key(scene_key, true);
    sink.scalar(Scalar::u32, &scene_version);
    sink.key("root", false);
    sink.word(world_name);
    sink.key("objects", false);
    sink.open(false);
    for (const Row& row : rows_) {
      sink.key(row.name, &row == rows_.data());
      if (!write_row(save, sink, row)) return false;
    }
    sink.close(false, rows_.empty());
    sink.close(false, false);
    sink.finish();
    return true;
  }

 private:
  struct Row {
    std::string name;
    std::vector<std::pair<const wire::Column*, const void*>> cells;
  };

  void add_cells(const wire::Column& column) {
    column.for_each([&](std::size_t row, const void* value) {
      rows_[world_.index.find(entities_in(column)[row])].cells.emplace_back(&column, value);
      return true;
    });
  }

  static bool write_row(Save& save, WorldSink& sink, const Row& row) {
    const Trail root("world");
    const Trail objects = root.field("objects");
    const Trail entity = objects.key(row.name);
    sink.open(false);
    for (const auto& [column, value] : row.cells) {
      const Trail trail = entity.field(column->name);
      if (!sink.key(column->name, column == row.cells[0].first))
        return save.fail(trail, ErrorCode::unsupported, {"its name is not UTF-8, which this format needs"});
      if (!Writer(sink, save).write(*column->type, value, save.defaults_of(*column->type, trail), trail))
        return false;
      if (sink.gaps().empty()) continue;
      return save.fail(trail, ErrorCode::unsupported,
                       {"it refers to an object of a heap, which a world cannot save; make that property "
                        "transient, or save the object's name through an adapter"});
    }
    sink.close(false, row.cells.empty());
    return true;
  }

  SavedWorld& world_;
  JsonNames names_;
  std::vector<Row> rows_;
};

template <class Out>
Result<void> save_world(const Entities& entities, const SavedWorld& world, Out& out,
                        const SaveOptions& options, FunctionRef<bool(Save&)> write) {
  WorldRoot root;
  const View subject = Internals::is_writable(entities) ? View(root) : View(std::as_const(root));
  return save_into(subject, out, options, [&](Save& save) {
    world.charge(save.budget);
    const bool is_written = write(save);
    if (!is_written || !save.links || save.links->is_numbered()) return save.finish(is_written);
    world.add_link_roots(*save.links);
    return Result<void>();
  });
}

TAIN_DETAIL_ONCE Result<std::string> save_json(const Entities& entities, const Components& components,
                                               const SaveOptions& options) {
  SavedWorld world(entities, components);
  JsonWorldWriter writer(world);
  std::string out;
  Result<void> done = world.gather();
  if (done) done = writer.prepare();
  if (done)
    done = save_world(entities, world, out, options,
                      [&](Save& save) { return writer.write(save, out, options.pretty); });
  if (!done) return failure(done);
  return out;
}

TAIN_DETAIL_ONCE Result<void> save_binary(const Entities& entities, const Components& components,
                                          std::vector<std::byte>& out, const SaveOptions& options,
                                          decltype(&wire::write_columns) write) {
  SavedWorld world(entities, components);
  if (auto gathered = world.gather(); !gathered) return out.clear(), gathered;
  world.add_stamps_column();
  const wire::ColumnTable table{world_name,
                                type_of<entt::entity>(),
                                &name_of_id,
                                {world.index.all().data(), world.index.all().size()},
                                world.columns};
  return save_world(entities, world, out, options, [&](Save& save) { return write(save, table, out); });
}

}  // namespace tain::detail::ecs
