// Runs the `on_replicated` hooks and the element hooks of what a packet changes, at any depth.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <tain/detail/net/applier.hpp>

namespace tain::detail::replication {

/// It walks the tree, and finds its way through the object again for each hook, since the one before may have
/// changed anything.
class HookRunner {
 public:
  HookRunner(Handle object, OldValues* old_values) noexcept : object_(object), old_values_(old_values) {}

  /// Before the object is written.
  void run_removals(const Codec& codec, StateNode& state) {
    is_before_ = true;
    walk(codec, state);
  }

  /// After it. The hooks of a part run before those of what it lies in.
  void run_changes(const Codec& codec, StateNode& state) {
    is_before_ = false;
    walk(codec, state);
  }

 private:
  using Sort = Codec::Sort;
  using Visit = FunctionRef<void(void* address)>;

  /// From a node to one of its parts.
  struct Step {
    const Codec* codec;
    StateNode* node;
    std::size_t part;
    /// What a getter or an adapter has given. Asking again for each element would take quadratic time.
    std::unique_ptr<Cell> property{};
    std::unique_ptr<FormOf> form{};

    void* in_record(void* address) {
      if (codec->has_address(part)) return advance(address, raw(*codec->properties[part]).offset);
      if (property == nullptr) property = std::make_unique<Cell>(*codec->properties[part], address);
      return property->address();
    }
  };

  void walk(const Codec& codec, StateNode& node) {
    if (!codec.has_hooks || !node.is(pending::visit)) return;
    for (std::size_t i = codec.sort == Sort::entry ? 1 : 0; i < node.parts().size(); ++i) {
      path_.push_back({&codec, &node, i});
      walk(codec_of_part(codec, node, i), node.parts()[i]);
      Step last = std::move(path_.back());
      path_.pop_back();
      if (codec.sort == Sort::record && codec.hooks[i] != 0 && node.parts()[i].is(pending::visit))
        tell(last, node.parts()[i]);
    }
  }

  void tell(Step& step, StateNode& node) {
    const Codec& record = *step.codec;
    const std::size_t i = step.part;
    if (is_before_) {
      if ((record.hooks[i] & flag::on_element_removed) == 0) return;
      // From the end, so that each index is also right for a view that is shrinking.
      std::ranges::stable_sort(node.contents().gone, std::ranges::greater(), &StateNode::placed);
      for (StateNode& element : node.contents().gone) {
        if (!element.is(pending::added)) tell_element(step, element, flag::on_element_removed);
      }
      return;
    }
    for (std::size_t k = 0; (record.hooks[i] & flag::element_hooks) != 0 && k < node.parts().size(); ++k) {
      StateNode& element = node.parts()[k];
      if (element.is(pending::added | pending::changed))
        tell_element(step, element,
                     element.is(pending::added) ? flag::on_element_added : flag::on_element_changed);
    }
    if (old_values_ == nullptr) return;
    if (const auto old = old_values_->find(&node); old != old_values_->end())
      tell_property(record, i, node, old->second);
  }

  void tell_property(const Codec& record, std::size_t i, const StateNode& node, const Value& old) {
    const Property& property = *record.properties[i];
    bool differs = node.is(pending::link_changed);
    if (!differs && (node.is(pending::changed) || !record.parts[i]->has_links)) {
      reach([&](void* owner) {
        differs = compare(property.type(), old.view().address(), Cell(property, owner).address()) != 0;
      });
    }
    for (const Function& hook : raw(*record.type).class_data->hooks) {
      if (!differs || !watches(hook, flag::on_replicated, property)) continue;
      // Each gets its own, which it may take.
      Value copy = hook.parameters().empty() ? Value() : duplicate(old.view()).value_or(Value());
      void* const argument = address_in(copy);
      if (copy || hook.parameters().empty()) reach([&](void* owner) { invoke(hook, owner, &argument); });
    }
  }

  void tell_element(Step& step, StateNode& element, Flags role) {
    const Codec& record = *step.codec;
    const std::size_t i = step.part;
    const Codec& list = *record.parts[i];
    for (const Function& hook : raw(*record.type).class_data->hooks) {
      if (element.placed == 0 || !watches(hook, role, *record.properties[i])) continue;
      reach([&](void* owner) {
        void* const container = step.in_record(owner);
        auto index = static_cast<std::size_t>(element.placed - 1);
        void* arguments[] = {nullptr, &index};
        Scratch key;
        if (list.sort == Sort::list) {
          arguments[0] = element_of(list, element, container);
        } else if (applier_.make_key(list, element, key)) {
          arguments[1] = key.address();
          arguments[0] = list.parts[0]->parts.size() == 1
                             ? key.address()
                             : ops<TableOps>(*list.type).find(container, key.address());
        }
        if (arguments[0] != nullptr) invoke(hook, owner, arguments);
      });
    }
  }

  static void invoke(const Function& hook, void* owner, void* const* arguments) {
    raw(hook).invoke(advance(owner, raw(hook).offset), arguments, nullptr);
  }

  static void* element_of(const Codec& list, const StateNode& element, void* address) {
    const auto& sequence = ops<SequenceOps>(*list.type);
    return element.placed - 1 < sequence.size(address)
               ? sequence.at(address, static_cast<std::size_t>(element.placed - 1))
               : nullptr;
  }

  /// Visits the value at the end of the path, if the object has it.
  void reach(Visit visit) {
    if (is_alive(object_)) follow(path_, address_in(view_of(object_)), visit);
  }

  void follow(std::span<Step> path, void* address, Visit visit) {
    if (address == nullptr) return;
    if (path.empty()) return visit(address);
    Step& step = path.front();
    const Codec* const codec = step.codec;
    StateNode& part = step.node->parts()[step.part];
    const auto go_on = [&](void* inner) { follow(path.subspan(1), inner, visit); };
    switch (codec->sort) {
      case Sort::record:
        return go_on(step.in_record(address));
      case Sort::entry:
        return go_on(address);
      case Sort::form:
        if (step.form == nullptr) step.form = std::make_unique<FormOf>(*codec->type, address);
        return go_on(step.form->address());
      case Sort::list:
        return go_on(element_of(*codec, part, address));
      case Sort::table:
        return go_on(part.placed != 0 && codec->has_lasting_entries()
                         ? applier_.find_value(*codec, part, address)
                         : nullptr);
      case Sort::choice: {
        const auto [choice, held] = codec->chosen(address);
        return go_on(choice == step.node->choice && part.placed != 0 ? address_in(held) : nullptr);
      }
      case Sort::number:
      case Sort::text:
      case Sort::reference:
        return;
    }
  }

  Handle object_;
  OldValues* old_values_;
  Applier applier_;
  std::vector<Step> path_;
  bool is_before_ = false;
};

}  // namespace tain::detail::replication
