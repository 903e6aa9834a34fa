// Saves a value to a Tree, and loads one from it.
#pragma once

#include <cstddef>

#include <tain/detail/object/formats.hpp>
#include <tain/detail/value/key_watch.hpp>
#include <tain/detail/value/tree_reader.hpp>
#include <tain/detail/value/tree_writer.hpp>
#include <tain/tain.hpp>

namespace tain {
namespace detail {

/// What stands for the bytes of a file in the limits: the keys, the texts, and one for each value.
inline std::size_t content_size(const Tree& tree) noexcept {
  std::size_t size = 1 + raw(tree).key.size() + raw(tree).text.size();
  for (const Tree& item : tree.items()) size += content_size(item);
  return size;
}

/// Deals with the two things that a TreeSink writes and JSON does not.
inline Result<void> make_like_json(Tree& tree, const Trail& trail) {
  if (tree.kind() == TreeKind::number && raw(tree).text == "-0") raw(tree).text = "-0.0";
  if (raw(tree).link != Link::none) {
    return trail.blame(
        ErrorCode::unsupported,
        {"a Tree cannot hold a reference; save a scene as JSON or binary, or make it transient"});
  }
  const std::span<Tree> items = tree.items();
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Trail inner = tree.kind() == TreeKind::list ? trail.index(i) : trail.field(items[i].key());
    if (Result<void> checked = make_like_json(items[i], inner); !checked) return checked;
  }
  return {};
}

/// The output of a save, as `save_into` knows it.
struct SavedTree {
  Tree tree;

  [[nodiscard]] std::size_t size() const noexcept { return content_size(tree); }
  void clear() noexcept { tree = Tree(); }
};

}  // namespace detail

TAIN_DETAIL_ONCE Result<Tree> to_tree(View object, const SaveOptions& options) {
  detail::SavedTree out;
  Result<void> done = detail::save_into(object, out, options, [&](detail::Save& save) {
    out.clear();
    detail::TreeSink sink(out.tree);
    return save.finish(detail::Writer(sink, save).write_root(object));
  });
  if (done) done = detail::make_like_json(out.tree, detail::Trail(object.type().name()));
  if (!done) return detail::failure(done);
  return std::move(out.tree);
}

TAIN_DETAIL_ONCE Result<LoadReport> from_tree(View object, const Tree& tree, const LoadOptions& options) {
  const std::size_t size = detail::content_size(tree);
  if (auto checked = detail::check_load(object, size, options); !checked) return detail::failure(checked);
  const detail::Trail root(object.type().name());
  if (detail::depth_of(tree) > options.max_depth)
    return root.blame(detail::too_deep(options.max_depth).error());
  // Before a migration of the root can take the scene for its own record.
  if (tree.find(detail::scene_key) != nullptr && object.type().kind() != Kind::map &&
      !detail::has_trait(object.type(), detail::trait::tree_form))
    return root.blame(ErrorCode::unsupported, {"the tree is a scene; save it as JSON, and load that"});
  const detail::ContextScope contexts(options.context);
  // A migration may be the caller.
  detail::note_key_use(detail::raw(tree), detail::KeyUse::Kind::read_whole, {});
  const auto copy = [&](Tree& whole) {
    detail::stop_watching(whole = tree);
    return true;
  };
  detail::Load load TAIN_DETAIL_UNZEROED = detail::start_load({}, size, options);
  load.sharing.input = copy;
  Tree input;
  copy(input);
  return load.finish(detail::read_tree(load, input, load.root(object, options), root) || load.take_absent(),
                     object);
}

}  // namespace tain
