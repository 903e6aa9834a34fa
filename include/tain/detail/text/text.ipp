// Saves and loads the text format.
#pragma once

#include <string>
#include <string_view>

#include <tain/detail/object/formats.hpp>
#include <tain/detail/text/end_marks.hpp>
#include <tain/detail/text/parser.hpp>
#include <tain/detail/text/replay.hpp>
#include <tain/detail/text/writer.hpp>
#include <tain/detail/value/tree_reader.hpp>
#include <tain/tain.hpp>

namespace tain {
namespace detail {

inline Result<void> check_has_lines(const Type& type) {
  const bool is_owner = is_shared_pointer(type) && !is_weak_pointer(type);
  const Kind kind = is_owner ? type.element_type()->kind() : type.kind();
  if (kind == Kind::record || kind == Kind::sequence || kind == Kind::map || kind == Kind::set ||
      kind == Kind::variant)
    return {};
  return failure(
      ErrorCode::unsupported,
      {"the text format holds a record, list, map, set or variant, or a shared_ptr to one, and not ",
       type.name()});
}

TAIN_DETAIL_ONCE Result<LoadReport> load_typed_text(View object, std::string_view text,
                                                    const LoadOptions& options) {
  if (auto checked = check_has_lines(object.type()); !checked) return failure(checked);
  Load load TAIN_DETAIL_UNZEROED = start_load(text, text.size(), options);
  const Trail root(object.type().name());
  if (is_cut_short(text)) {
    load.at(text.size());
    load.fail(root, ErrorCode::corrupt,
              {"the text is cut short: it lacks the line \"", end_mark,
               "\"; restore the file, or add that line if nothing else is missing"});
    return load.finish(false, object);
  }
  const auto parse = [&](Tree& whole) {
    return LineParser(load, text, options.max_depth).parse(whole, root);
  };
  load.sharing.input = parse;
  Tree tree;
  return load.finish(
      parse(tree) && (read_tree(load, tree, load.root(object, options), root) || load.take_absent()), object);
}

}  // namespace detail

namespace text {

TAIN_DETAIL_ONCE Result<void> save(View object, std::string& out, const SaveOptions& options) {
  return detail::save_into(object, out, options, [&](detail::Save& save) -> Result<void> {
    if (Result<void> has_lines = detail::check_has_lines(object.type()); !has_lines) return has_lines;
    if (detail::is_shared_pointer(object.type()) && !detail::held_in(object.type(), object.address()))
      return detail::failure(ErrorCode::not_found, {"there is no object to save: the pointer is null"});
    detail::LineSink sink(out);
    return save.finish(detail::Writer(sink, save).write_root(object));
  });
}

TAIN_DETAIL_ONCE Result<std::string> save(View object, const SaveOptions& options) {
  std::string out;
  if (auto done = save(object, out, options); !done) return detail::failure(done);
  return out;
}

TAIN_DETAIL_ONCE Result<LoadReport> load(View object, std::string_view text, const LoadOptions& options) {
  if (auto checked = detail::check_load(object, text.size(), options); !checked)
    return detail::failure(checked);
  const detail::ContextScope contexts(options.context);
  text = detail::without_mark(text);
  {
    detail::Load load TAIN_DETAIL_UNZEROED = detail::start_load(text, text.size(), options);
    const detail::Place root = load.root(object, options);
    detail::LineReplay replay(load, text, options.max_depth);
    if (replay.read_all(root, detail::Trail(object.type().name())) &&
        !(replay.met_comment() && detail::is_cut_short(text)))
      return load.finish(true, object);
    if (load.budget.is_exceeded()) return load.finish(false, object);
  }
  return detail::load_typed_text(object, text, options);
}

}  // namespace text
}  // namespace tain
