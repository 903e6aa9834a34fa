// Saves JSON. A value with references is a scene: `{"$scene": 1, "root": …, "objects": {"id": {…}, …}}`.
#pragma once

#include <algorithm>

#include <tain/detail/file/file.hpp>
#include <tain/detail/graph/save.hpp>
#include <tain/detail/json/writer.hpp>
#include <tain/json.hpp>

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
    sort_items(order);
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

}  // namespace tain::detail

namespace tain::json {

TAIN_DETAIL_ONCE Result<void> save(View object, std::string& out, const SaveOptions& options) {
  const detail::DirectNode* const node = detail::plan_for<detail::DirectPlan>(object.type()).root;
  const auto write = [&](detail::Budget& budget) {
    detail::JsonSink sink(out, options.pretty);
    return sink.direct(*node, object.address(), options.max_depth, budget) && (sink.finish(), true);
  };
  if (node != nullptr && detail::save_directly(object, out, options, write)) return {};
  return detail::save_into(object, out, options, [&](detail::Save& save) {
    return detail::save_json(save, object, out, options.pretty);
  });
}

TAIN_DETAIL_ONCE Result<std::string> save(View object, const SaveOptions& options) {
  std::string out;
  if (auto done = save(object, out, options); !done) return detail::failure(done);
  return out;
}

TAIN_DETAIL_ONCE Result<void> save_file(View object, const std::filesystem::path& path,
                                        const SaveOptions& options) {
  return detail::write_saved(path, save(object, options));
}

}  // namespace tain::json
