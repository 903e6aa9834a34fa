// A client's copies of the server's objects, and the trees that say what the server has of each.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <tain/detail/heap/handle_map.hpp>
#include <tain/detail/net/acks.hpp>
#include <tain/detail/net/client_hooks.hpp>
#include <tain/detail/net/client_origins.hpp>
#include <tain/detail/net/link_paths.hpp>

namespace tain::detail::replication {

/// Twice a packet's number. An update in the stream has one less than the packet that was made next.
using Order = std::uint64_t;

class ClientObjects final : public KnownObjects {
 public:
  struct Copy {
    Root<Object> object;
    Handle handle = 0;               // even once the game has destroyed it
    const NetClass* kind = nullptr;  // null while it is absent
    std::uint32_t number = 0;        // of that class
    NetId id = 0;
    /// Of the update that brought it or, while it is absent, of the last that took it away.
    Order since = 0;
    // Of the update that it last took.
    Order latest = 0;
    Tick tick = 0;
    CallsRun calls_run;
    bool is_owned = false;

    StateNode state;
    /// The `initial_only` fields that it has had.
    Mask initial = 0;
    std::shared_ptr<ClientInstance> instance;
    /// The objects that its references name, and perhaps some that they no longer do. 0 stands for a scene's.
    std::vector<NetId> mentioned;
    std::size_t most_mentioned = 0;

    // Until the next `write`.
    bool is_listed = false;
    bool is_new = false;
    bool is_leaving = false;
    /// Whether an object that it names has come or gone.
    bool relinks = false;
    /// Whether the game's own changes to it are to be undone.
    bool is_restoring = false;
  };

  ClientObjects(Heap& heap, const net::Settings& settings) noexcept
      : KnownObjects(settings.assets), origins(heap, settings.prefabs), heap_(heap) {}
  TAIN_DETAIL_COLD ~ClientObjects() = default;

  std::function<void(Ref<Object>)> on_spawn;
  std::function<void(Ref<Object>)> on_despawn;
  ClientOrigins origins;
  /// Why an object cannot be kept up to date any more.
  Result<void> problem;
  /// The first thing that is wrong with one that can.
  Result<void> notice;

  [[nodiscard]] const std::map<std::uint32_t, Copy>& copies() const noexcept { return copies_; }

  /// The copy that an update may change, or null if that was made for one that has gone.
  [[nodiscard]] Copy* find(std::uint32_t index, Order order = UINT64_MAX) noexcept {
    const auto found = copies_.find(index);
    return found != copies_.end() && found->second.kind != nullptr && !found->second.is_leaving &&
                   order >= found->second.since
               ? &found->second
               : nullptr;
  }

  /// Null for an object that did not come from the server, or has gone.
  [[nodiscard]] Copy* copy_for(Handle handle) {
    const NetId id = id_of(handle);
    return id != 0 ? find(index_of(id)) : nullptr;
  }

  NetId id_of(Handle handle) override { return is_alive(handle) ? ids_.find(handle) : 0; }

  Handle object_of(NetId id) {
    const Copy* const copy = find(index_of(id));
    return copy != nullptr && copy->id == id && copy->object ? copy->handle : 0;
  }

  const NetClass* class_of(Handle handle) override {
    const Copy* const copy = copy_for(handle);
    return copy != nullptr ? copy->kind : nullptr;
  }

  void for_each_object(FunctionRef<void(Handle, const NetClass&)> visit) override {
    for (const auto& [index, copy] : copies_) {
      if (copy.object && !copy.is_leaving) visit(copy.handle, *copy.kind);
    }
  }

  /// Merges it into its object's tree, for `write`. Gives the copy, unless it has had a newer one.
  Copy* take(Update& update, Order order, Tick tick) {
    Copy& copy = copies_[update.index];
    if (!problem || order < copy.since || copy.is_leaving) return nullptr;
    if (update.item == Item::arrival && copy.kind == nullptr && order > copy.since)
      arrive(copy, update, order);
    if (update.item == Item::departure) copy.since = order;
    if (copy.kind == nullptr || order < copy.latest) return nullptr;
    if (update.kind != nullptr && update.kind != copy.kind)
      return problem = malformed({"an object changes its class"}), nullptr;
    copy.latest = order;
    copy.tick = tick;
    list(copy);
    if (update.item == Item::departure) {
      depart(copy);
    } else {
      copy.is_restoring =
          copy.is_restoring || (copy.is_owned && !update.is_owned && copy.kind->for_others != 0);
      copy.is_owned = update.is_owned;
      copy.calls_run = update.calls_run;
    }
    if (copy.object && update.kind != nullptr) merge(copy, update);
    return &copy;
  }

  /// Writes what has been taken in, and then tells the game. This and the next are in client_write.hpp.
  void write();

  /// Gives a copy the server's values again. Only element hooks run.
  void restore(Copy& copy);

  void note_scene() { relinked_.push_back(0); }

  /// After a reload, for classes that are sent alike. Their objects have been built anew.
  TAIN_DETAIL_COLD void rebind(const Schema& schema) {
    for (auto& [index, copy] : copies_) {
      if (copy.kind == nullptr) continue;
      copy.kind = &schema.classes()[copy.number];
      if (copy.object && copy.kind->codec->has_links) find_links(copy, Reach::all);
      clear_pending(copy.state);
    }
  }

 private:
  using VisitReference =
      FunctionRef<std::uint8_t(const Codec& codec, StateNode& reference, const Property& outermost)>;

  void list(Copy& copy) {
    if (!std::exchange(copy.is_listed, true)) listed_.push_back(&copy);
  }

  void arrive(Copy& copy, const Update& update, Order order) {
    Result<ClientOrigins::Made> made = origins.make(update);
    if (!made) return void(problem = failure(made));
    if (id_of(made->object) != 0) return void(problem = malformed({"an object of a scene arrives twice"}));
    copy.handle = made->object;
    copy.object = Ref<Object>(FromHandle{}, copy.handle);
    copy.state = std::move(made->state);
    copy.instance = std::move(made->instance);
    copy.kind = update.kind;
    copy.number = update.kind->number;
    copy.id = net_id(update.index, update.generation);
    copy.since = order;
    copy.is_new = true;
    if (copy.handle != 0) ids_.set(copy.handle, copy.id);
    relinked_.push_back(copy.id);
  }

  void depart(Copy& copy) {
    copy.is_leaving = true;
    // Another object may have its slot by now.
    if (ids_.find(copy.handle) != 0) ids_.set(copy.handle, 0);
    relinked_.push_back(copy.id);
  }

  void merge(Copy& copy, Update& update) {
    const NetClass& kind = *copy.kind;
    // An object's arrival is repeated until the server hears of it.
    const Mask ignored = copy.initial | (copy.is_owned && !copy.is_new ? kind.for_others : 0);
    copy.initial |= kind.initial & kind.first_fields(copy.is_owned);
    DeltaMerger merger;
    for (auto& [field, delta] : update.fields) {
      if ((field->bit & ignored) == 0) merge_at(merger, *kind.codec, copy.state, field->path, delta);
    }
    if (merger.failed)
      problem = malformed({"its update of a ", kind.type->name(), " does not fit what came before"});
    if (merger.moves_targets) moved_.push_back(copy.id);
  }

  static std::uint8_t merge_at(DeltaMerger& merger, const Codec& codec, StateNode& node,
                               std::span<const std::uint32_t> path, StateNode& delta) {
    if (path.empty()) return merger.merge(codec, node, delta);
    if (std::exchange(node.changed, origin_tick) == 0 && codec.is_target) merger.moves_targets = true;
    node.contents().parts.resize(codec.parts.size());
    const std::uint8_t around =
        merge_at(merger, *codec.parts[path[0]], node.parts()[path[0]], path.subspan(1), delta);
    node.pending |= around;
    return around;
  }

  // These are in client_write.hpp.
  static void for_each_reference_of(Copy& copy, Reach reach, VisitReference visit);
  void for_each_holder(NetId id, FunctionRef<void(Copy&)> visit);
  void forget_mentions(Copy& copy);
  /// An object that is leaving still has the others that leave with it.
  Copy* target_for(const Copy& holder, NetId id);
  void find_handles(Copy& copy);
  void unlink(Copy& copy);
  void find_links(Copy& copy, Reach reach);
  void note(const Copy& copy, const Applier& applier);
  void write_values(OldValues* old_values);
  void tell_game(std::span<Copy* const> listed, OldValues& old_values);

  Heap& heap_;
  std::map<std::uint32_t, Copy> copies_;
  HandleMap ids_;
  /// An id that is mentioned, above the index of the copy that does so.
  std::set<std::uint64_t> mentions_;
  // Since the last `write`.
  std::vector<Copy*> listed_;
  /// The objects that have come or gone, and those in which a link's target may have.
  std::vector<NetId> relinked_;
  std::vector<NetId> moved_;
  PathReader paths_;
};

}  // namespace tain::detail::replication

#include <tain/detail/net/client_write.hpp>
