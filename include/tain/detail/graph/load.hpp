// Makes the objects of a scene, links them, and takes them all away again if the load fails.
//
// A format first declares every object, then reads each, and then reads the root. So a reference is linked as
// it is read, whatever the order of the file, and nothing recurses from one object to the next.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/graph/damage.hpp>
#include <tain/detail/graph/demand.hpp>
#include <tain/detail/graph/kept.hpp>
#include <tain/detail/graph/order.hpp>
#include <tain/detail/value/link_keeper.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

void add_prefab_notes(Load& load, std::string_view prefab, std::span<const LoadNote> notes);

/// What a type's name in the file is in this build.
struct SceneClass {
  const Type* type = nullptr;  // null if it is retired or unknown
  bool is_retired = false;
  std::size_t uses = 0;
  /// The memory that one of its objects takes.
  std::uint64_t cost = 0;
  std::string_view name;
};

/// Every function that gives a bool gives false once it has failed the load.
class GraphLoad final : public Linker {
 public:
  GraphLoad(Load& load, const LoadOptions& options);
  ~GraphLoad();

  [[nodiscard]] Load& load() noexcept { return load_; }
  [[nodiscard]] Heap& heap() const noexcept { return *options_.heap; }
  [[nodiscard]] std::size_t size() const noexcept { return handles_.size(); }
  /// 0 for an object of a retired type.
  [[nodiscard]] std::span<const Handle> handles() const noexcept { return handles_; }
  /// 0 for an alias.
  [[nodiscard]] std::span<const ObjectId> ids() const noexcept { return ids_; }

  bool reserve(std::size_t count);

  /// Null after a failure.
  SceneClass* find_class(std::string_view name, const Trail& trail);

  /// Makes the next object, with its defaults.
  TAIN_DETAIL_INLINE bool declare(ObjectId id, SceneClass& kind) {
    if (kind.type == nullptr) [[unlikely]]
      return declare_absent(id, kind);
    if (!load_.budget.add_objects(1) || !load_.budget.spend(kind.cost)) [[unlikely]]
      return afford_objects(0, 0, ObjectTrail(id));
    const Result<Ref<Object>> made = heap().create(*kind.type);
    if (!made) [[unlikely]]
      return load_.fail(ObjectTrail(id), made.error());
    made_.push_back(raw(*made));
    if (kind.uses++ == 0) [[unlikely]]
      weigh(kind, raw(*made));
    return add(id, raw(*made));
  }

  /// The same for an object or instance that comes as a tree, which `read_trees` reads later.
  bool declare_tree(ObjectId id, Tree tree);

  /// Gives the next position to a reference that is not to an object of the file's own.
  void declare_alias() {
    handles_.push_back(0);
    ids_.push_back(0);
  }

  /// Also makes the instances.
  bool end_declarations();

  /// Reads a declared object with `read(place, trail)`. If that meets something that only a tree can keep, or
  /// the type is unknown, it calls `as_tree(node)` to read the same input from its start.
  template <class Read, class AsTree>
  TAIN_DETAIL_INLINE bool read_object(std::size_t position, Read read, AsTree as_tree) {
    const Handle handle = reading_ = handles_[position];
    const ObjectTrail trail(ids_[position]);
    if (is_alive(handle)) [[likely]] {
      const View object = view_of(handle);
      const std::size_t notes = load_.notes().size();
      const std::uint64_t spent = load_.budget.spent();
      load_.unknown = Load::Unknown::ask;
      if (read(Place{object.type(), address_in(object)}, trail)) [[likely]]
        return true;
      if (!std::exchange(load_.wants_tree, false)) return false;
      load_.notes().resize(notes);
      is_misread_ = is_misread_ || has_trait(object.type(), trait::setters);
      load_.budget.go_back(spent);
    }
    TemporaryTree whole(load_.budget);
    return as_tree(raw(whole.tree), trail) && read_object_tree(handle, whole.tree, trail);
  }

  /// For a reader that finds that it has put values in the wrong places, since a migration comes first.
  void read_again_as_tree() noexcept { load_.wants_tree = is_misread_ = true; }

  bool read_trees();

  /// Reads the file's root value.
  bool read_root(View root, FunctionRef<bool(const Place&, const Trail&)> read);

  /// Destroys the object once the load has succeeded, before any hook runs.
  void remove_later(Handle handle) { to_remove_.push_back(handle); }
  /// Runs after that.
  void finish_later(std::function<void()> work) { to_finish_.push_back(std::move(work)); }

  /// `is_typed` says that a person may have edited the file, and so left objects that nothing refers to.
  Result<LoadReport> finish(bool succeeded, View root, bool is_typed);
  Result<Handle> find(std::string_view key, std::string_view name, const Trail& trail) override;
  Result<Handle> fit(Handle handle, const Type& reference, const Trail& trail) override;
  Result<void*> find_link(const Type& link, const LinkPlace& place) override;
  void note_weak(Handle handle) override;

  /// Makes live links of the saved references in a tree that no type has read. An id that no object has stays
  /// as it is, since nothing says that it is a reference at all.
  void link_all(Tree& tree);

  /// Fails the load if a reference was malformed or refused, even where the reader went on without it.
  bool check_links(const Trail& trail) { return !bad_link_ || load_.fail(trail, *bad_link_); }

 private:
  struct Pending {
    std::size_t position;
    Tree tree;
    bool is_instance;
  };

  static constexpr std::uint64_t stand_in_cost = Budget::object_overhead + sizeof(SceneExtras);

  bool can_create(const Trail& trail);
  bool afford_objects(std::uint64_t count, std::uint64_t memory, const Trail& trail);
  /// Adds what the first object of a class owns from the start to the cost of each.
  void weigh(SceneClass& kind, Handle first);

  TAIN_DETAIL_INLINE bool add(ObjectId id, Handle handle) {
    handles_.push_back(handle);
    ids_.push_back(id);
    index_.add(id, ids_.size() - 1);
    pass_over_id(HeapAccess::collector(heap()), id);
    if (handle != 0) scene_info_of(handle).id = id;
    return true;
  }

  TAIN_DETAIL_COLD bool declare_absent(ObjectId id, SceneClass& kind);
  bool declare_instance(ObjectId id, std::string_view name, const Trail& trail);
  bool afford_instances();
  bool place_instances();
  bool place_missing(Pending& instance, const Error& why);
  void note_removals(Handle root, const Tree& record);
  bool read_object_tree(Handle handle, Tree& tree, const Trail& trail);
  bool keep(Handle handle, Tree kept, const Trail& trail);
  /// Unless the name is known to be that of a reference, an id that no object has is an error.
  Result<Handle> find_object(std::string_view name, bool is_reference);
  Result<Handle> find_absent(ObjectId id, ObjectId member, bool is_reference);
  Result<Handle> find_member(Handle root, ObjectId member);
  Result<Handle> find_asset(std::string_view name, const Trail& trail);
  /// A stand-in for references that cannot hold this object.
  Result<Handle> stand_before(Handle object, const Type& reference);
  Result<Handle> afford_stand_in();
  /// For a stand-in that a Ref leads to.
  void keep_target(Handle stand_in);
  void hold_missing();
  /// Whether the scene lacks an object that may have led to these. If so, they stay.
  bool keep_strays(std::span<const Handle> strays, const HandleMap& reached);
  void visit_in_order();

  Load& load_;
  const LoadOptions& options_;
  /// Null unless the scene is the file of a prefab that is being read.
  PrefabReading* prefab_;
  SceneDemand demand_{load_.budget};
  std::optional<GarbageCollector::Busy> busy_;
  // By position in the file.
  std::vector<Handle> handles_;
  std::vector<ObjectId> ids_;
  IdIndex index_;
  std::vector<Handle> made_;
  std::vector<Handle> to_remove_;
  std::vector<std::function<void()>> to_finish_;
  /// The same, known before any reference is read.
  HandleMap removed_;
  std::vector<Handle> roots_;
  std::vector<Handle> with_missing_;
  std::vector<Handle> missing_from_root_;
  Handle reading_ = 0;
  std::vector<Pending> trees_;
  std::map<std::string, SceneClass, std::less<>> classes_;
  std::map<std::string, Handle, std::less<>> assets_;
  std::map<std::string, Error, std::less<>> missing_prefabs_;
  /// The stand-ins for references: by id and member, and by the object that they cannot hold.
  std::map<std::pair<ObjectId, ObjectId>, Handle> absent_;
  std::map<Handle, Handle> of_other_class_;
  std::optional<Error> bad_link_;
  /// The parts of the objects that links lead into by path.
  std::map<Handle, LinkIndex> linked_parts_;
  bool has_hooks_ = false;
  /// The object that is being read no longer has its defaults to start from.
  bool is_misread_ = false;
  bool is_root_a_reference_ = false;
  bool is_committed_ = false;
};

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/instances.ipp>
#include <tain/detail/graph/linking.ipp>
#include <tain/detail/graph/load.ipp>
#endif
