// The objects that a server replicates, from when they are added until every client has heard of their end.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <tain/detail/heap/handle_map.hpp>
#include <tain/detail/net/changes.hpp>
#include <tain/detail/net/digest.hpp>
#include <tain/detail/net/origin.hpp>
#include <tain/detail/net/shadow.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail::replication {

/// Its row outlives the object for as long as any connection still has to tell its client.
struct Replica {
  Handle object = 0;  // 0 once it is gone
  ShadowTable* table = nullptr;
  std::uint32_t row = 0;
  std::uint32_t holders = 0;
  net::Connection owner = net::Connection::none;
  float priority = 1;
  std::uint8_t generation = 0;
  bool is_pushed = false;
  bool is_marked = false;
  /// Whether its row started from the state that it has in its origin.
  bool is_seeded = false;
  /// Counted from 1; 0 for none.
  std::uint32_t origin = 0;
  std::uint32_t member = 0;
  /// The objects of one instance of a prefab have the same. 0 for any other.
  std::uint64_t instance = 0;
  /// Of the present owner.
  CallsRun calls_run{};

  [[nodiscard]] const NetClass& kind() const noexcept { return table->kind(); }
  [[nodiscard]] bool is_of_scene() const noexcept { return origin != 0 && instance == 0; }
};

struct ServerOrigin : Origin {
  /// An object of a scene that is no longer replicated. Its id is 0 where no client can have it.
  struct Gone {
    std::uint32_t member;
    NetId id;
  };

  std::uint32_t number = 0;
  std::vector<Gone> gone{};
};

class ServerObjects final : public KnownObjects {
 public:
  TAIN_DETAIL_COLD ServerObjects(std::unique_ptr<Schema> schema, const net::Settings& settings)
      : KnownObjects(settings.assets), schema_(std::move(schema)), context_(settings.context) {
    for (const NetClass& kind : schema_->classes()) tables_.push_back(std::make_unique<ShadowTable>(kind));
  }
  TAIN_DETAIL_COLD ~ServerObjects() {
    for (DestroyWatcher& watcher : watchers_) {
      if (watcher.heap != nullptr) std::erase(watcher.heap->watchers, &watcher);
    }
  }

  [[nodiscard]] const Schema& schema() const noexcept { return *schema_; }
  [[nodiscard]] std::uint32_t size() const noexcept { return static_cast<std::uint32_t>(replicas_.size()); }
  Replica& operator[](std::uint32_t index) noexcept { return replicas_[index]; }

  // Of the last `scan`.
  [[nodiscard]] Tick now() const noexcept { return now_; }
  [[nodiscard]] const ChangeList& changes() const noexcept { return changes_; }

  /// The objects that have come, gone or changed their owner since this was last emptied.
  std::vector<std::uint32_t> to_review;

  NetId id_of(Handle handle) override {
    const std::uint32_t place = handle != 0 ? places_.find(handle) : 0;
    return place != 0 && is_alive(handle) ? net_id(place - 1, replicas_[place - 1].generation) : 0;
  }

  Handle object_of(NetId id) {
    const std::uint32_t index = index_of(id);
    return index < replicas_.size() && net_id(index, replicas_[index].generation) == id &&
                   is_alive(replicas_[index].object)
               ? replicas_[index].object
               : 0;
  }

  const NetClass* class_of(Handle handle) override {
    const NetId id = id_of(handle);
    return id != 0 ? &replicas_[index_of(id)].kind() : nullptr;
  }

  void for_each_object(FunctionRef<void(Handle, const NetClass&)> visit) override {
    for (const Replica& replica : replicas_) {
      if (is_alive(replica.object)) visit(replica.object, replica.kind());
    }
  }

  Result<std::uint32_t> find(Identity object) {
    if (const NetId id = id_of(raw(object))) return index_of(id);
    return failure(ErrorCode::not_found, {"the object is not replicated; add it to the server first"});
  }

  /// `scene` has it as its `member`, if it is of one.
  Result<void> add(Handle handle, const net::ObjectOptions& options, const ServerOrigin* scene = nullptr,
                   std::size_t member = 0) {
    if (!is_alive(handle)) return no_object();
    const Object& object = *slot_of(handle).object;
    const Type& type = tain_dynamic_type(object);
    if (id_of(handle) != 0)
      return failure(ErrorCode::clash, {"this ", type.name(), " is replicated already"});
    const NetClass* const kind = schema_->find(type);
    if (kind == nullptr) {
      return failure(ErrorCode::not_found, {type.name(),
                                            " cannot be replicated: it must be in the registry, and have a "
                                            "default constructor or an as_factory, and "
                                            "a replicated property or a remote function"});
    }
    if (spare_.empty() && replicas_.size() == most_objects)
      return failure(ErrorCode::limit, {"a server replicates at most ", most_objects, " objects"});
    if (spare_.empty()) {
      spare_.push_back(size());
      replicas_.emplace_back();
    }
    const std::uint32_t index = spare_.front();
    spare_.pop_front();
    Replica& replica = replicas_[index];
    replica = {.object = handle,
               .table = tables_[kind->number].get(),
               .owner = options.owner,
               .priority = options.priority,
               .generation = static_cast<std::uint8_t>(replica.generation + 1),
               .is_pushed = options.is_pushed};
    replica.row = replica.table->add_row(index);
    replica.table->watch(replica.row, replica.is_pushed ? 0 : handle);
    start_from_origin(replica, scene, member);
    places_.set(handle, index + 1);
    watch_heap_of(handle);
    if (replica.is_pushed) pushed_.push_back(index);
    mark(index);
    to_review.push_back(index);
    relinks_ = true;
    // A call may be sent for an object that is gone before the next scan.
    (void)replica.table->differences(replica.row, object);
    Result<void> sampled = sample_early(index);
    if (!sampled) forget(index);
    return sampled;
  }

  void mark(std::uint32_t index) noexcept { replicas_[index].is_marked = true; }

  void remove(std::uint32_t index) {
    if (is_alive(replicas_[index].object)) std::ignore = sample_early(index);
    forget(index);
  }

  void release(std::uint32_t index) {
    Replica& replica = replicas_[index];
    if (--replica.holders != 0 || replica.object != 0) return;
    replica.table->free_row(replica.row);
    spare_.push_back(index);
  }

  /// Once every connection has seen `to_review`.
  void end_tick() {
    to_review.clear();
    for (const std::uint32_t index : std::exchange(ended_, {})) release(index);
  }

  // These are in server_scan.hpp.
  /// Starts a tick. A value that cannot be sampled stays as it was, and the first such is the error.
  Result<void> scan();

  // These are in server_origins.hpp.
  /// Null for a scene that has been removed.
  [[nodiscard]] const std::shared_ptr<ServerOrigin>& origin(std::uint32_t number) const noexcept {
    return origins_[number - 1];
  }
  [[nodiscard]] std::uint32_t origin_count() const noexcept {
    return static_cast<std::uint32_t>(origins_.size());
  }
  Result<void> add_scene(std::string_view name, View root, const net::ObjectOptions& options);
  Result<void> remove_scene(std::string_view name);
  /// Goes on with the classes of another build. Unless they are sent alike, no connection may hold an object.
  void replace_schema(std::unique_ptr<Schema> next);

 private:
  /// An object that is not pushed, or that is marked, has had its values compared.
  struct Compared {
    std::uint32_t index;
    Mask changed;
    bool is_current;
  };

  struct BeforeDestroy {
    ServerObjects& objects;

    void operator()(Handle handle) const {
      const NetId id = objects.is_sampling_ || objects.schema_->is_outdated() ? 0 : objects.id_of(handle);
      const ContextScope scope(objects.context_);
      if (id != 0) std::ignore = objects.sample_early(index_of(id));
    }
  };

  void watch_heap_of(Handle handle) {
    // Every HeapInterface is a collector.
    auto* const heap = static_cast<GarbageCollector*>(&heap_of(handle));
    if (std::ranges::find(watchers_, heap, &DestroyWatcher::heap) == watchers_.end())
      heap->watchers.push_back(&watchers_.emplace_back(before_destroy_, heap));
  }

  void forget(std::uint32_t index) {
    Replica& replica = replicas_[index];
    if (replica.is_of_scene()) {
      remove_scene_object(replica.object);
      origin(replica.origin)->gone.push_back({replica.member, net_id(index, replica.generation)});
    }
    // Another object may have its slot by now.
    if (places_.find(replica.object) != 0) places_.set(replica.object, 0);
    replica.object = 0;
    replica.table->watch(replica.row, 0);
    to_review.push_back(index);
    // It is held until every connection has been told.
    ++replica.holders;
    ended_.push_back(index);
    relinks_ = true;
  }

  // These are in server_scan.hpp.
  /// Between ticks, for an object that no client has or that is about to go. Its links wait for a scan, since
  /// their targets may be added after it.
  Result<void> sample_early(std::uint32_t index);
  Reference name_handle(Handle target, Handle holder);
  void find_dead_targets();
  void forget_the_dead();
  void scan(ShadowTable& table, bool relinks);
  void compare(std::uint32_t index, Mask fields, bool is_current = true);
  void name_links();
  void record(std::uint32_t index, Mask changed);

  // These are in server_origins.hpp.
  void start_from_origin(Replica& replica, const ServerOrigin* scene, std::size_t member);
  ServerOrigin& add_origin(Origin made);
  ServerOrigin* find_scene(std::string_view name) const noexcept;

  std::unique_ptr<Schema> schema_;
  Contexts context_;
  std::vector<std::unique_ptr<ShadowTable>> tables_;
  std::vector<Replica> replicas_;
  /// The longest unused first, so that an id comes round again as late as it can.
  std::deque<std::uint32_t> spare_;
  HandleMap places_;
  std::vector<std::uint32_t> pushed_;
  std::vector<std::uint32_t> ended_;
  BeforeDestroy before_destroy_{*this};
  std::deque<DestroyWatcher> watchers_;

  std::vector<std::shared_ptr<ServerOrigin>> origins_;
  std::map<std::weak_ptr<const LoadedPrefab>, std::uint32_t, std::owner_less<>> prefabs_;
  std::uint64_t instances_ = 0;

  Tick now_ = origin_tick;
  /// Whether a reference that is as it was may have another name now.
  bool relinks_ = false;
  bool compares_all_ = false;
  bool is_sampling_ = false;
  /// The objects that references lead to, and that have a name without being replicated.
  std::vector<Handle> named_;
  HandleMap is_named_;
  std::size_t next_named_ = 0;
  std::vector<Compared> with_links_;
  LinkHints link_hints_;
  Result<void> status_;
  ChangeList changes_;
  BitWriter scratch_;
};

}  // namespace tain::detail::replication

#include <tain/detail/net/server_origins.hpp>
#include <tain/detail/net/server_scan.hpp>
