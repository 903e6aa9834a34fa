// The console's commands that change things: set, call, undo and redo.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/edit/console_names.hpp>
#include <tain/detail/edit/history.hpp>
#include <tain/detail/value/binding.hpp>
#include <tain/detail/value/show.hpp>

namespace tain::detail {

/// What a built-in command works with.
struct CommandContext {
  ConsoleNames names;
  History* history;
  std::string_view usage;

  [[nodiscard]] std::unexpected<Error> misuse(std::string_view what) const {
    return failure(ErrorCode::bad_syntax, {what, "; write ", usage});
  }
  [[nodiscard]] std::unexpected<Error> surplus(std::string_view rest) const {
    return misuse(join({excerpt(trimmed(rest)), " is too much"}));
  }
};

/// One undo step if there is a history, and otherwise nothing.
class CommandStep {
 public:
  CommandStep(History* history, std::string_view verb, std::string_view subject) : history_(history) {
    if (history != nullptr) transaction_.emplace(*history, join({verb, " ", subject}));
  }

  Result<void> watch(View object, std::string_view path) const {
    return history_ != nullptr ? HistoryAccess::watch(*history_, object, path) : Result<void>();
  }
  Result<void> commit() { return transaction_ ? transaction_->commit() : Result<void>(); }

 private:
  History* history_;
  std::optional<Transaction> transaction_;
};

/// Removes the `=` of `a.x=1` or `a.x = 1`, but not that of a value such as `=)`.
inline void skip_equals(std::string_view& rest) {
  const std::string_view next = trimmed(rest);
  if (rest.starts_with('=') || next == "=" || (next.starts_with('=') && is_blank(next[1]))) skip(rest, '=');
}

inline Result<std::string> run_set(CommandContext& context, std::string_view rest) {
  const std::string_view word = take_word(rest, "=");
  skip_equals(rest);
  if (word.empty()) return context.misuse("set needs a property and a value");
  Result<ConsoleNames::Target> target = context.names.target(word);
  if (!target) return failure(target);
  if (trimmed(rest).empty()) return context.misuse(join({"the value for ", excerpt(word), " is missing"}));
  CommandStep step(context.history, "Set", word);
  Result<void> done = step.watch(target->object, target->path);
  if (done) done = context.names.set_text(target->object, target->path, trimmed(rest));
  if (done) done = step.commit();
  return done ? Result<std::string>() : failure(done);
}

/// A function, and the value that it is called on.
struct Callee {
  View object;  // a type alone, for a static function
  std::string_view path;
  std::string_view function;
  const Type* type = nullptr;
  /// Unless the value is a part of another: the object itself.
  View whole;
};

inline Result<void> reach_callee(Callee& callee) {
  callee.type = &callee.object.type();
  callee.whole = callee.object;
  if (callee.path.empty()) return {};
  return with_value_at(callee.object, callee.path, [&](View value) -> Result<void> {
    const View target = target_of(value);
    if (!target)
      return failure(ErrorCode::not_found, {callee.object.type().name(), ".", callee.path, " is null"});
    callee.type = &target.type();
    callee.whole = handle_in(target) != 0 ? target : View();
    return {};
  });
}

/// Removes `a.damage`, `a damage` or `a.weapon fire` from the start of `rest`.
inline Result<Callee> take_callee(const ConsoleNames& names, std::string_view& rest) {
  const std::string_view word = take_word(rest, "(");
  Result<NameAndPath> parts = split_name(word);
  if (!parts) return failure(parts);
  Callee callee{names.find(parts->name), parts->path, {}, nullptr, {}};
  if (!callee.object) {
    const Result<const Type*> type = find_short_type(names.registry(), parts->name);
    if (!type && type.error().code() == ErrorCode::ambiguous) return std::unexpected(type.error());
    if (!type) return std::unexpected(names.target(word).error());
    callee.object = View(**type);
  }
  // The last step is a function, unless it names a value.
  const std::size_t last = last_step_in(parts->path);
  Callee joined = callee;
  joined.path = parts->path.substr(0, last != std::string_view::npos ? last : 0);
  joined.function = parts->path.substr(last + 1);
  if (!parts->path.empty() && !parts->path.ends_with(']')) {
    if (auto reached = reach_callee(joined); !reached) return failure(reached);
    if (joined.type->find_function(joined.function) != nullptr ||
        joined.type->find_property(joined.function) == nullptr)
      return joined;
  }
  callee.function = take_word(rest, "(");
  if (auto reached = reach_callee(callee); !reached) return failure(reached);
  return callee;
}

/// The arguments of one call. A word is an object's name where an overload takes an object.
class TypedArguments {
 public:
  Result<void> bind(const ConsoleNames& names, const Callee& callee, std::vector<std::string> words) {
    words_ = std::move(words);
    values_.resize(words_.size());
    for (std::size_t i = 0; i < words_.size(); ++i) {
      Result<Argument> argument = bind_one(names, callee, i);
      if (!argument) {
        return failure(argument.error().code(), {callee.type->name(), ".", callee.function, ", argument ",
                                                 i + 1, ": ", argument.error().message()});
      }
      arguments_.push_back(*argument);
    }
    return {};
  }

  [[nodiscard]] ArgumentList list() const noexcept {
    return {.size = arguments_.size(), .typed = arguments_.data()};
  }
  /// Those that were named.
  [[nodiscard]] const std::vector<View>& objects() const noexcept { return objects_; }

 private:
  Result<Argument> bind_one(const ConsoleNames& names, const Callee& callee, std::size_t index) {
    const std::string& word = words_[index];
    const View object = names.find(word);
    for (const Function& function : callee.type->functions()) {
      if (function.name() != callee.function || index >= function.parameters().size() || word == "null")
        continue;
      const Type& type = function.parameters()[index].type();
      const bool wants_name = is_handle(innermost(type)) || is_object_type(type);
      if (wants_name && (object || (!raw(function).overloaded && !word.starts_with('{'))))
        return pass_object(names, index, is_object_type(type));
      if (object && shape(type) == Shape::record && object.type().derives_from(type))
        return pass_object(names, index, true);
      if (!wants_name && !is_leaf(innermost(type)) && !raw(function).overloaded)
        return pass_literal(names, index, type);
    }
    return Argument{Argument::Form::text, {}, word};
  }

  Result<Argument> pass_object(const ConsoleNames& names, std::size_t index, bool is_itself) {
    Result<View> object = names.object(words_[index]);
    if (!object) return failure(object);
    objects_.push_back(*object);
    if (is_itself) return Argument{Argument::Form::value, *object, {}};
    Result<Handle> handle = names.handle(words_[index]);
    if (!handle) return failure(handle);
    values_[index] = Value(Ref<Object>(FromHandle{}, *handle));
    return Argument{Argument::Form::expiring, values_[index], {}};
  }

  /// Only a value that names objects or types needs more than the call's own reading of text.
  Result<Argument> pass_literal(const ConsoleNames& names, std::size_t index, const Type& type) {
    const Argument text{Argument::Form::text, {}, words_[index]};
    Result<Tree> tree = parse_literal(words_[index]);
    if (!tree) return text;
    if (auto linked = names.link(*tree, type); !linked) return failure(linked);
    const std::size_t before = objects_.size();
    for_each_link(*tree, [&](const Node& link) { objects_.push_back(view_of(link.handle)); });
    if (objects_.size() == before && !words_[index].contains(type_key)) return text;
    Result<Value> value = default_object(type);
    if (!value) return failure(value);
    const Trail trail(type.name());
    Result<void> read = read_edit(*tree, type, address_in(*value), trail, type_finder(names.registry()));
    if (read) read = check_edit({type, address_in(*value)}, nullptr, trail);
    if (!read) return failure(read);
    values_[index] = std::move(*value);
    return Argument{Argument::Form::expiring, values_[index], {}};
  }

  std::vector<std::string> words_;
  std::vector<Value> values_;
  std::vector<Argument> arguments_;
  std::vector<View> objects_;
};

inline Result<std::string> call_and_show(ConsoleNames& names, View object, std::string_view function,
                                         const TypedArguments& arguments) {
  Result<Value> result = call_checked(function, object, arguments.list(), nullptr);
  if (!result) return failure(result);
  if (!*result) return {};
  const View* const referent = result->get_if<View>();
  if (referent == nullptr) return names.text_of(*result);
  return !*referent || handle_in(*referent) != 0 ? names.name_of(handle_in(*referent))
                                                 : names.text_of(*referent);
}

/// A part of an object is reached as an edit reaches it, unless the function cannot change it.
inline Result<std::string> call_on_part(ConsoleNames& names, const Callee& callee,
                                        const TypedArguments& arguments) {
  const bool may_change = std::ranges::any_of(callee.type->functions(), [&](const Function& function) {
    return function.name() == callee.function && !function.is_const() && !function.is_static();
  });
  Result<std::string> shown;
  const auto visit = [&](const Place& place, const Trail& /*unused*/) -> Result<bool> {
    shown = call_and_show(names, target_of({place.type, place.address}), callee.function, arguments);
    return may_change && shown.has_value();
  };
  Result<void> reached =
      Walk(may_change ? Walk::Purpose::edit : Walk::Purpose::read, visit).follow(callee.object, callee.path);
  return reached ? shown : failure(reached);
}

inline Result<std::string> run_call(CommandContext& context, std::string_view rest) {
  if (rest.empty()) return context.misuse("call needs an object and a function");
  const std::string_view line = rest;
  Result<Callee> callee = take_callee(context.names, rest);
  if (!callee) return failure(callee);
  if (callee->function.empty()) return context.misuse(join({excerpt(line), " names no function"}));
  Result<std::vector<std::string>> words = split_arguments(rest);
  if (!words) return failure(words);
  TypedArguments arguments;
  Result<void> done = arguments.bind(context.names, *callee, std::move(*words));
  CommandStep step(context.history, "Call", line.substr(0, line.size() - rest.size()));
  const bool is_part = !callee->whole && !callee->path.empty();
  if (done && callee->object)
    done = is_part ? step.watch(callee->object, callee->path) : step.watch(callee->whole, {});
  for (const View object : arguments.objects()) done = done ? step.watch(object, {}) : done;
  if (!done) return failure(done);
  Result<std::string> shown = is_part
                                  ? call_on_part(context.names, *callee, arguments)
                                  : call_and_show(context.names, callee->whole, callee->function, arguments);
  if (shown) done = step.commit();
  return done ? shown : failure(done);
}

inline Result<std::string> run_undo(CommandContext& context, std::string_view rest) {
  if (!rest.empty()) return context.surplus(rest);
  Result<void> done = context.history->undo();
  return done ? Result<std::string>() : failure(done);
}

inline Result<std::string> run_redo(CommandContext& context, std::string_view rest) {
  if (!rest.empty()) return context.surplus(rest);
  Result<void> done = context.history->redo();
  return done ? Result<std::string>() : failure(done);
}

}  // namespace tain::detail
