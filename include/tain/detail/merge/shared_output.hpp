// Writes each shared object of a merge's result at one of its pointers, and numbers them as a save would.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/merge/output.hpp>
#include <tain/detail/value/literal.hpp>
#include <tain/detail/value/shared_marks.hpp>

namespace tain::detail {

class SharedOutput {
 public:
  /// `objects` are by name, and the first is the root value.
  SharedOutput(const std::vector<MergedText>& objects, bool pretty, std::size_t max_depth,
               std::size_t max_bytes)
      : texts_(objects),
        objects_(objects.size()),
        pretty_(pretty),
        max_depth_(max_depth),
        max_bytes_(max_bytes) {}

  /// It stops early once the text is past the limit.
  Result<std::string> write() && {
    // Each goes where the fewest shared objects lie around it.
    std::vector<std::uint32_t> queue{0};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      for (const MergedText::Gap& gap : texts_[queue[i]].gaps) {
        if (++objects_[gap.name].pointers > 1) continue;
        objects_[gap.name].home = &gap;
        queue.push_back(gap.name);
      }
    }
    if (!write(texts_[0], 0, 0)) return too_deep(max_depth_);
    return std::move(out_);
  }

 private:
  struct Object {
    const MergedText::Gap* home = nullptr;
    std::size_t pointers = 0;
    std::size_t id = 0;
  };

  void new_line(std::size_t depth) {
    if (pretty_) out_.append("\n").append(2 * depth, ' ');
  }

  void paste(std::string_view text, std::size_t depth) {
    for (std::size_t end = 0; depth != 0 && (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
      out_ += text.substr(0, end);
      new_line(depth);
    }
    out_ += text;
  }

  bool write(const MergedText& merged, std::size_t from, std::size_t depth) {
    const std::string_view text = merged.text;
    for (const MergedText::Gap& gap : merged.gaps) {
      paste(text.substr(from, gap.offset - from), depth);
      from = gap.offset;
      if (!write_pointer(gap, depth + gap.depth)) return false;
    }
    paste(text.substr(from), depth);
    return true;
  }

  bool write_pointer(const MergedText::Gap& gap, std::size_t depth) {
    if (out_.size() > max_bytes_) return true;
    Object& object = objects_[gap.name];
    const MergedText& merged = texts_[gap.name];
    if (depth + (object.home == &gap ? merged.depth : 1) > max_depth_) return false;
    if (object.pointers == 1 && !merged.needs_id) return write(merged, 0, depth);
    if (object.id == 0) object.id = ++last_id_;
    out_ += '{';
    new_line(depth + 1);
    out_ += join({"\"", object.home == &gap ? id_key : shared_key, pretty_ ? "\": \"" : "\":\"",
                  shared_id(object.id), "\""});
    if (object.home == &gap && merged.text != "{}") {
      out_ += ',';
      return write(merged, 1, depth);
    }
    new_line(depth);
    out_ += '}';
    return true;
  }

  const std::vector<MergedText>& texts_;
  std::vector<Object> objects_;
  std::string out_;
  std::size_t last_id_ = 0;
  bool pretty_;
  std::size_t max_depth_;
  std::size_t max_bytes_;
};

}  // namespace tain::detail
