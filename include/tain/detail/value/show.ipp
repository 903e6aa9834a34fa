// Defines what show.hpp declares.
#pragma once

#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/link_keeper.hpp>
#include <tain/detail/value/show.hpp>
#include <tain/tain.hpp>

namespace tain::detail {

/// Shows a link as the path to its object.
class LinkTexts {
 public:
  explicit LinkTexts(View root) noexcept : root_(root) {}

  Result<LinkPlace> operator()(const Type& link, const void* pointer) const {
    if (!owned_) owned_.emplace(0, true).add(root_);
    const std::size_t number = owned_->find(link, pointer);
    const std::optional<std::string> path = number != nowhere ? owned_->path_of(number) : std::nullopt;
    return LinkPlace{0, !path ? "<elsewhere>" : path->empty() ? "." : *path};
  }

 private:
  View root_;
  mutable std::optional<LinkIndex> owned_;
};

inline Result<void> write_literal(std::string& text, Save& save, View value, const Trail& trail) {
  text.clear();
  LiteralSink sink(text);
  return save.finish(Writer(sink, save).write(value.type(), value.address(), nullptr, trail));
}

TAIN_DETAIL_ONCE Result<std::string> literal_text(const Type& type, const void* address, const Trail& trail) {
  std::string text;
  Save save(Save::Purpose::show, false, false, usual_depth);
  save.shared.allows_outsiders = true;
  save.link_root = {type, address};
  const LinkKeeper* const keeper = LinkKeeper::current();
  const LinkTexts links(keeper != nullptr ? keeper->root() : View());
  save.name_link.emplace(links);
  Result<void> done = save.run([&] { return write_literal(text, save, {type, address}, trail); });
  if (!done) return failure(done);
  return text;
}

TAIN_DETAIL_ONCE Result<std::string> typed_text(const Type& type, const void* address, const Trail& trail) {
  if (is_leaf(type)) return checked_leaf_text(type, address, trail);
  if (const LinkKeeper* const keeper = is_link(type) ? LinkKeeper::current() : nullptr;
      keeper != nullptr && link_in(address) != nullptr)
    return LinkTexts(keeper->root())(type, link_in(address))->path;
  if (const View held = shape(type) == Shape::holder ? held_in(type, address) : View();
      held && is_leaf(held.type())) {
    Result<std::string> text = checked_leaf_text(held.type(), held.address(), trail);
    if (!text || (kind_of_word(*text) != TreeKind::null && !trimmed(*text).starts_with('"'))) return text;
  }
  return literal_text(type, address, trail);
}

TAIN_DETAIL_ONCE Result<std::vector<std::string>> list_children(const Type& type, const void* address,
                                                                std::string_view path, const Trail& trail) {
  Result<std::vector<std::string>> paths;
  const auto add = [&](std::string_view step, bool bracketed) {
    append_step(paths->emplace_back(path), step, bracketed);
  };
  // A path also reaches the properties that hold no state, and so are no children.
  for (const Property& property : type.properties()) add(property.name(), false);
  if (shape(type) == Shape::record) return paths;
  if (const View held = is_weak_pointer(type) ? held_in(type, address) : View())
    return list_children(held.type(), held.address(), path, trail);
  if (is_referring(type) && !is_leaf(type)) {
    const FormOf form(type, address);
    return form.status() ? list_children(form.type(), form.address(), path, trail)
                         : trail.blame(form.status().error());
  }
  for_each_child(type, address, {.sorted = true}, [&](const Child& child) {
    if (child.role == Child::Role::form || child.role == Child::Role::held) {
      paths = list_children(child.type, child.address, path, trail);
    } else if (child.role == Child::Role::alternative) {
      add(alternative_name(ops<VariantOps>(type), child.index), true);
    } else if (child.role == Child::Role::mapped) {
      Result<std::string> key = typed_text(*type.key_type(), child.key, trail);
      if (!key) return paths = failure(key), false;
      add(*key, true);
      // A path reaches one entry of a key that a multimap repeats.
      if (paths->size() > 1 && paths->back() == paths->end()[-2]) paths->pop_back();
    } else if (type.kind() != Kind::map) {
      add(join({child.index}), true);
    }
    return true;
  });
  return paths;
}

class DetailsPanel {
 public:
  std::string draw(View object) && {
    links_ = LinkTexts(object);
    out_ = object.type().name();
    object ? value(object, nullptr, true, 1) : void(out_ += '\n');
    return std::move(out_);
  }

 private:
  static constexpr std::size_t deepest = 16;

  /// Whether it reads better with a line for each part.
  static bool is_tall(const Type& type) noexcept {
    if (shape(type) == Shape::sequence) return type.element_type()->kind() >= Kind::record;
    if (shape(type) != Shape::record) return false;
    for (const Property& property : type.properties()) {
      if (!is_scalar(property.type()) || raw(property).marks->flags != 0) return true;
    }
    return type.properties().size() > 4;
  }

  void line(std::size_t depth, std::string_view label) { out_.append(2 * depth, ' ').append(label); }

  void remarks(const Property* property, bool is_editable) {
    if (property != nullptr) {
      if (const auto* bounds = property->annotation<bounded>())
        out_ += join({" (", bounds_text(*bounds), ")"});
      if (is_editable && !property->has(editable)) out_ += " (read-only)";
      if (!property->tooltip().empty()) out_ += "  # ";
      for (const char c : property->tooltip()) out_ += is_control(c) ? ' ' : c;
    }
    out_ += '\n';
  }

  /// All lines have one record of the shared objects that have been shown.
  std::string literal(View view) {
    Save save(Save::Purpose::show, false, false, usual_depth);
    std::swap(save.shared, shown_);
    save.shared.is_only_pass = true;
    save.name_link.emplace(links_);
    std::string text;
    if (!write_literal(text, save, view, Trail(view.type().name()))) text = "...";
    std::swap(save.shared, shown_);
    return text;
  }

  /// Ends the current line, and adds the lines of the parts.
  void value(View view, const Property* property, bool is_editable, std::size_t depth) {
    const View held = shape(view.type()) == Shape::holder ? held_in(view.type(), view.address()) : View();
    const View pointer = view;
    if (held && !is_nullable(held.type()) && !is_weak_pointer(view.type())) {
      if (has_trait(held.type(), trait::dynamic)) out_ += join({" <", held.type().name(), ">"});
      view = held;
    }
    for (std::size_t outer = 1; outer < depth; ++outer) {
      if (open_[outer].address() != view.address() || open_[outer].type() != view.type()) continue;
      out_ += " = <cycle>";
      return remarks(property, is_editable);
    }
    if (view.address() != pointer.address() && is_shared_pointer(pointer.type()) &&
        !shown_.meet(pointer.type(), pointer.address())) {
      out_ += " = <as above>";
      return remarks(property, is_editable);
    }
    open_[depth] = view;
    const Type& type = view.type();
    const bool is_root_record = depth == 1 && shape(type) == Shape::record;
    if (!is_root_record &&
        (depth > deepest || !is_tall(type) ||
         (shape(type) == Shape::sequence && ops<SequenceOps>(type).size(view.address()) == 0))) {
      out_ += " = " + literal(view);
      remarks(property, is_editable);
      return;
    }
    remarks(property, is_editable);
    is_editable = is_editable && (property == nullptr || property->has(editable));
    if (shape(type) == Shape::record) return record(view, is_editable, depth);
    const Elements elements(type, view.address());
    for (std::size_t i = 0; i < elements.size(); ++i) {
      line(depth, join({"[", i, "]"}));
      value({elements.type(), elements[i]}, nullptr, is_editable, depth + 1);
    }
  }

  /// Properties without a group come first, then each group in the order of its first property.
  void record(View view, bool is_editable, std::size_t depth) {
    const std::span<const Property> properties = view.type().properties();
    const auto list = [&](std::string_view group) {
      for (const Property& property : properties) {
        if (property.group() != group) continue;
        line(depth, property.name());
        value({property.type(), Cell(property, view.address()).address()}, &property, is_editable, depth + 1);
      }
    };
    list({});
    for (const Property& property : properties) {
      if (property.group().empty()) continue;
      const Property* first = properties.data();
      while (first->group() != property.group()) ++first;
      if (first != &property) continue;
      line(depth, join({"-- ", property.group(), " --\n"}));
      list(property.group());
    }
  }

  std::string out_;
  SharedSave shown_;
  LinkTexts links_{View()};
  View open_[deepest + 2];  // by depth, the values whose lines are being written
};

}  // namespace tain::detail

TAIN_DETAIL_ONCE std::string tain::details(View object, const Contexts& context) {
  const detail::ContextScope scope(context);
  return detail::DetailsPanel().draw(object);
}
