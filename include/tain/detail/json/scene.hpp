// The JSON form of a value with references: `{"$scene": 1, "root": …, "objects": {"id": {…}, …}}`.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/graph/load.hpp>
#include <tain/detail/graph/save.hpp>
#include <tain/detail/json/reader.hpp>
#include <tain/detail/json/writer.hpp>

namespace tain::detail {

/// Objects are written in the order in which they are met, with a gap for each reference. They are then put
/// together in the order of their ids, which no edit of the scene changes.
class JsonSceneWriter {
 public:
  JsonSceneWriter(Save& save, GraphSave& graph, bool pretty) noexcept
      : save_(save), graph_(graph), pretty_(pretty) {}

  /// `out` holds the root value, and `gaps` are its references.
  TAIN_DETAIL_NOINLINE bool write(std::string& out, std::span<const JsonSink::Gap> gaps) {
    const std::string root = std::move(out);
    follow(gaps);
    if (!write_objects()) return false;
    out.clear();
    JsonSink sink(out, pretty_);
    sink.open(false);
    sink.key(scene_key, true);
    sink.scalar(Scalar::u32, &scene_version);
    sink.key("root", false);
    bool is_text = paste(sink, root, 0, root.size(), gaps);
    sink.key("objects", false);
    sink.open(false);
    std::vector<std::pair<ObjectId, std::size_t>> order;
    for (std::size_t i = 0; i < graph_.objects().size(); ++i) {
      if (graph_.objects()[i].id != 0) order.emplace_back(graph_.objects()[i].id, i);
    }
    std::sort(order.begin(), order.end());
    for (const auto& [id, position] : order) {
      sink.key(IdText(id).view(), position == order[0].second);
      if (graph_.objects()[position].role == GraphSave::Role::tree) {
        is_text = is_text && sink.tree(graph_.tree_at(position));
      } else {
        const Piece& piece = pieces_[position];
        is_text = is_text && paste(sink, bodies_, piece.begin, piece.end,
                                   std::span(gaps_).subspan(piece.first_gap, piece.gaps));
      }
      if (!is_text)
        return save_.fail(ObjectTrail(id), ErrorCode::unsupported,
                          {"it holds text that is not UTF-8, which this format needs"});
    }
    sink.close(false, order.empty());
    sink.close(false, false);
    sink.finish();
    return is_text || save_.fail(Trail("scene"), ErrorCode::unsupported,
                                 {"an asset's name is not UTF-8, which this format needs"});
  }

 private:
  struct Piece {
    std::size_t begin, end, first_gap, gaps;
  };

  void follow(std::span<const JsonSink::Gap> gaps) {
    for (const JsonSink::Gap& gap : gaps) gap.is_weak ? graph_.add_weak(gap.handle) : graph_.add(gap.handle);
  }

  bool write_objects() {
    JsonSink sink(bodies_, pretty_);
    const bool done = graph_.write_all([&](View object, std::size_t position) {
      Piece piece{sink.size(), 0, sink.gaps().size(), 0};
      if (!Writer(sink, save_).write_object(object)) return false;
      piece.end = sink.size();
      piece.gaps = sink.gaps().size() - piece.first_gap;
      follow(std::span(sink.gaps()).subspan(piece.first_gap));
      pieces_.resize(position + 1);
      pieces_.back() = piece;
      return true;
    });
    gaps_ = std::move(sink.gaps());
    return done;
  }

  bool paste(JsonSink& sink, std::string_view text, std::size_t begin, std::size_t end,
             std::span<const JsonSink::Gap> gaps) const {
    for (const JsonSink::Gap& gap : gaps) {
      sink.paste(text.substr(begin, gap.offset - begin));
      begin = gap.offset;
      const SavedLink link = graph_.link_to(graph_.number_of(gap.handle), gap.is_weak);
      if (link.key.empty()) {
        sink.null();
      } else if (!sink.address(link.key, link.text)) {
        return false;
      }
    }
    sink.paste(text.substr(begin, end - begin));
    return true;
  }

  Save& save_;
  GraphSave& graph_;
  bool pretty_;
  std::string bodies_;
  std::vector<JsonSink::Gap> gaps_;
  std::vector<Piece> pieces_;
};

inline Result<void> save_json(Save& save, View object, std::string& out, bool pretty) {
  GraphSave graph(save, object);
  std::vector<JsonSink::Gap> gaps;
  {
    JsonSink sink(out, pretty);
    if (!Writer(sink, save).write_root(object)) return save.finish(false);
    if (sink.gaps().empty()) return sink.finish(), Result<void>();
    gaps = std::move(sink.gaps());
  }
  return save.finish(JsonSceneWriter(save, graph, pretty).write(out, gaps));
}

class JsonSceneReader {
 public:
  JsonSceneReader(GraphLoad& graph, JsonInput& input) noexcept
      : graph_(graph), load_(graph.load()), input_(input) {}

  bool read(View root) {
    if (!find_parts()) return false;
    if (objects_ && !declare_objects(*objects_)) return false;
    if (!graph_.end_declarations()) return false;
    for (const auto& [position, start] : bodies_) {
      const auto read_directly = [&](const Place& place, const Trail& trail) {
        input_.go_back(start);
        JsonReader reader(load_, input_);
        if (reader.read_object(place, trail)) return true;
        load_.wants_tree = load_.wants_tree || reader.needs_tree();
        return false;
      };
      const auto as_tree = [&](Node& node, const Trail& /*unused*/) {
        return input_.go_back(start), input_.take(&node);
      };
      if (!graph_.read_object(position, read_directly, as_tree)) return false;
    }
    return graph_.read_trees() && graph_.read_root(root, [&](const Place& place, const Trail& trail) {
      input_.go_back(root_);
      return JsonReader(load_, input_).read_as_tree(place, trail);
    });
  }

 private:
  bool find_parts() {
    std::optional<JsonInput::Mark> version;
    std::optional<JsonInput::Mark> root;
    if (input_.peek() != '{') return not_a_scene();
    const bool is_whole = input_.for_each_member('{', [&](std::string_view key) {
      load_.at(input_.position());
      auto* const part = equal_ignoring_case(key, scene_key)   ? &version
                         : equal_ignoring_case(key, "root")    ? &root
                         : equal_ignoring_case(key, "objects") ? &objects_
                                                               : nullptr;
      if (part == nullptr && key != "$schema")
        load_.note(LoadChange::dropped, scene_.field(key), {"a scene has no such part"});
      if (part != nullptr && std::exchange(*part, input_.mark()))
        return load_.fail(scene_.field(key), ErrorCode::ambiguous, {"it is given twice; remove one"});
      return input_.take(nullptr);
    });
    if (!is_whole || !input_.expect_end()) return false;
    if (!version) return not_a_scene();
    input_.go_back(*version);
    load_.at(input_.position());
    const std::size_t number = parse_index(trimmed(input_.token()));
    if (number == 0 || number == SIZE_MAX)
      return load_.fail(scene_, ErrorCode::bad_syntax, {R"("$scene" is the version of the format, as in 1)"});
    if (number > scene_version) {
      return load_.fail(scene_, ErrorCode::version,
                        {"it was saved by a newer build: it has format version ", number,
                         ", and this build reads ", scene_version});
    }
    if (!root) return load_.fail(scene_, ErrorCode::not_found, {R"(it has no "root")"});
    root_ = *root;
    return true;
  }

  bool not_a_scene() {
    load_.at(nowhere);
    return load_.fail(scene_, ErrorCode::wrong_type,
                      {R"(a reference is loaded from a scene, and this text has no "$scene"; )",
                       "if it is one object, create that and load into it"});
  }

  bool declare_objects(JsonInput::Mark start) {
    const Trail trail = scene_.field("objects");
    input_.go_back(start);
    load_.at(input_.position());
    if (input_.peek() != '{')
      return load_.fail(trail, ErrorCode::wrong_type, {"expected an object whose keys are ids"});
    std::string spare;
    return input_.for_each_member('{', [&](std::string_view key) {
      load_.at(input_.position());
      const Result<ObjectId> id = parse_id(key);
      if (!load_.check(trail, id)) return false;
      const JsonInput::Mark body = input_.mark();
      std::string_view name;
      const bool is_typed = input_.skip_key('{', Name(type_key.data(), type_key.size())) &&
                            input_.peek() == '"' && input_.take_string(name, spare);
      input_.go_back(body);
      if (!is_typed) {
        Tree tree;
        return input_.take(&raw(tree)) && graph_.declare_tree(*id, std::move(tree));
      }
      SceneClass* const kind = graph_.find_class(name, trail.key(key));
      bodies_.emplace_back(graph_.size(), body);
      return kind != nullptr && graph_.declare(*id, *kind) && input_.take(nullptr);
    });
  }

  GraphLoad& graph_;
  Load& load_;
  JsonInput& input_;
  const Trail scene_{"scene"};
  JsonInput::Mark root_;
  std::optional<JsonInput::Mark> objects_;
  std::vector<std::pair<std::size_t, JsonInput::Mark>> bodies_;
};

TAIN_DETAIL_NOINLINE inline Result<LoadReport> load_json_scene(View object, std::string_view text,
                                                               const LoadOptions& options) {
  Load load TAIN_DETAIL_UNZEROED = start_load(text, options);
  GraphLoad graph(load, options);
  const Trail root("scene");
  bool done = false;
  {
    JsonInput input(text, options.max_depth + scene_levels);
    if (auto parsed = check_capacity(input, text); !parsed) return failure(parsed);
    done = input.error() == simdjson::SUCCESS && JsonSceneReader(graph, input).read(object);
    if (input.error() != simdjson::SUCCESS) load.fail(root, ErrorCode::bad_syntax, {"the text is not JSON"});
  }
  if (!done) JsonFaultFinder(load, text, options.max_depth + scene_levels).check(root);
  return graph.finish(done, object, true);
}

/// `text` has no byte order mark.
inline Result<LoadReport> load_any_json(View object, std::string_view text, const LoadOptions& options) {
  std::string_view rest = text;
  skip_blanks(rest);
  const bool is_object = skip(rest, '{');
  skip_blanks(rest);
  const bool says_scene = is_object && rest.starts_with(R"("$scene")");
  if ((says_scene && may_be_scene(object.type())) || (is_object && shape(object.type()) == Shape::reference))
    return load_json_scene(object, text, options);
  Result<LoadReport> plain = load_json(object, text, options, JsonRoute::direct);
  // Another tool may have moved the key, which no plain load gets past.
  if (plain || !is_object || !text.contains(R"("$scene")") || !may_be_scene(object.type())) return plain;
  Tree whole;
  const bool is_scene = load_json(whole, text, options, JsonRoute::tree) && whole.find(scene_key) != nullptr;
  return is_scene ? load_json_scene(object, text, options) : plain;
}

}  // namespace tain::detail
