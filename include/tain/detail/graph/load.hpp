// Makes the objects of a scene, links them, and takes them all away again if the load fails.
//
// A format first declares every object, then reads each, and then reads the root. So a reference is linked as
// it is read, whatever the order of the file, and nothing recurses from one object to the next.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tain/detail/graph/kept.hpp>
#include <tain/detail/graph/names.hpp>
#include <tain/detail/graph/order.hpp>
#include <tain/detail/type/huge_pages.hpp>
#include <tain/detail/value/tree_reader.hpp>

namespace tain::detail {

/// Every function that gives a bool gives false once it has failed the load.
class GraphLoad final : public Linker {
 public:
  GraphLoad(Load& load, const LoadOptions& options) : load_(load), options_(options) {
    load.linker = this;
    if (options.heap != nullptr) busy_.emplace(HeapAccess::collector(*options.heap));
  }

  ~GraphLoad() {
    for (std::size_t i = made_.size(); !is_committed_ && i-- > 0;)
      HeapAccess::collector(heap()).destroy(made_[i]);
  }

  [[nodiscard]] Load& load() noexcept { return load_; }
  [[nodiscard]] Heap& heap() const noexcept { return *options_.heap; }
  [[nodiscard]] std::size_t size() const noexcept { return handles_.size(); }
  /// 0 for an object of a retired type.
  [[nodiscard]] std::span<const Handle> handles() const noexcept { return handles_; }
  /// 0 for an alias.
  [[nodiscard]] std::span<const ObjectId> ids() const noexcept { return ids_; }

  void reserve(std::size_t count) {
    handles_.reserve(count);
    ids_.reserve(count);
    made_.reserve(count);
    prefer_huge_pages(handles_.data(), count * sizeof(Handle));
  }

  /// Null after a failure.
  SceneClass* find_class(std::string_view name, const Trail& trail) {
    if (const auto known = classes_.find(name); known != classes_.end()) return &known->second;
    if (!can_create(trail)) return nullptr;
    const std::optional<SceneClass> found = match_class(load_, *options_.registry, name, trail);
    if (!found) return nullptr;
    has_hooks_ = has_hooks_ || (found->type != nullptr && may_run_after_load(*found->type));
    const auto added = classes_.emplace(name, *found).first;
    added->second.name = added->first;
    return &added->second;
  }

  /// Makes the next object, with its defaults.
  TAIN_DETAIL_INLINE bool declare(ObjectId id, SceneClass& kind) {
    if (kind.type == nullptr) [[unlikely]]
      return declare_absent(id, kind);
    const Result<Ref<Object>> made = heap().create(*kind.type);
    if (!made) [[unlikely]]
      return load_.fail(ObjectTrail(id), made.error());
    made_.push_back(raw(*made));
    return add(id, raw(*made));
  }

  /// The same for an object or instance that comes as a tree, which `read_trees` reads later.
  bool declare_tree(ObjectId id, Tree tree) {
    const ObjectTrail trail(id);
    if (raw(tree).position != nowhere) load_.at(raw(tree).position);
    const Tree* const type = tree.find(type_key);
    const Tree* const prefab = tree.find(prefab_key);
    const Tree* const name = type != nullptr ? type : prefab;
    if ((type != nullptr) == (prefab != nullptr) || name->kind() != TreeKind::string)
      return load_.fail(trail, ErrorCode::wrong_type,
                        {R"(an object has either a "$type" or a "$prefab", which is a name)"});
    SceneClass* const kind = type != nullptr ? find_class(raw(*name).text, trail) : nullptr;
    if (type != nullptr ? kind == nullptr || !declare(id, *kind)
                        : !declare_instance(id, raw(*name).text, trail))
      return false;
    trees_.push_back({handles_.size() - 1, std::move(tree), prefab != nullptr});
    return true;
  }

  /// Gives the next position to a reference that is not to an object of the file's own.
  void declare_alias() {
    handles_.push_back(0);
    ids_.push_back(0);
  }

  bool end_declarations() {
    const ObjectId twice = index_.seal();
    load_.at(nowhere);
    return twice == 0 || load_.fail(ObjectTrail(twice), ErrorCode::ambiguous,
                                    {"two objects have this id; give one of them another"});
  }

  /// Reads a declared object with `read(place, trail)`. If that meets something that only a tree can keep, or
  /// the type is unknown, it calls `as_tree(node)` to read the same input from its start.
  template <class Read, class AsTree>
  TAIN_DETAIL_INLINE bool read_object(std::size_t position, Read read, AsTree as_tree) {
    const Handle handle = reading_ = handles_[position];
    const ObjectTrail trail(ids_[position]);
    if (is_alive(handle)) [[likely]] {
      const View object = view_of(handle);
      const std::size_t notes = load_.notes().size();
      load_.unknown = Load::Unknown::ask;
      if (read(Place{object.type(), address_in(object)}, trail)) [[likely]]
        return true;
      if (!std::exchange(load_.wants_tree, false)) return false;
      load_.notes().resize(notes);
    }
    Tree tree;
    return as_tree(raw(tree), trail) && read_tree(handle, tree, trail);
  }

  bool read_trees() {
    for (auto& [position, tree, is_instance] : trees_) {
      const ObjectTrail trail(ids_[position]);
      reading_ = handles_[position];
      load_.unknown = Load::Unknown::drop;
      if (is_instance ? !options_.prefabs->restore(handles_[position], tree, *this, trail)
                      : !read_tree(handles_[position], tree, trail))
        return false;
    }
    trees_.clear();
    return true;
  }

  /// Reads the file's root value with `read(place, trail)`.
  template <class Read>
  bool read_root(View root, Read read) {
    const Trail scene("scene");
    const Trail trail = scene.field("root");
    load_.unknown = Load::Unknown::drop;
    load_.links = &roots_;
    reading_ = 0;
    if (!read(Place{root.type(), address_in(root), true}, trail)) return false;
    // A level that reads null would be of no use, and saving it again would be the only thing left to do.
    if (shape(root.type()) != Shape::reference || roots_.empty() || !is_present(roots_[0]) ||
        !is_hidden(roots_[0]) || is_asset(roots_[0]))
      return true;
    const std::string& name = raw(*extras_of(roots_[0])->kept.find(type_key)).text;
    return load_.fail(trail, ErrorCode::not_found,
                      {"its type ", excerpt(name), " is not in the registry",
                       load_.types().suggest(load_.types().registry, name)});
  }

  /// Destroys the object once the load has succeeded, before any hook runs.
  void remove_later(Handle handle) { removed_.push_back(handle); }

  /// `is_typed` says that a person may have edited the file, and so left objects that nothing refers to.
  Result<LoadReport> finish(bool succeeded, View root, bool is_typed) {
    return load_.finish(succeeded, root, [&] {
      is_committed_ = true;
      for (const Handle owner : with_missing_) {
        if (is_present(owner)) hold_kept(owner);
      }
      for (const Handle handle : removed_) HeapAccess::collector(heap()).destroy(handle);
      if (!made_.empty() && (has_hooks_ || is_typed || !load_.report().clean())) visit_in_order();
    });
  }

  Result<Handle> find(std::string_view key, std::string_view name, const Trail& trail) override {
    Result<Handle> found = key == asset_key ? find_asset(name, trail) : find_object(name, trail);
    if (!found && !dangling_) dangling_ = found.error();
    return found;
  }

  void note_weak(Handle handle) override {
    if (!is_present(reading_) || !is_present(handle) || !is_asset(handle)) return;
    make_extras(reading_).missing.push_back(handle);
    if (with_missing_.empty() || with_missing_.back() != reading_) with_missing_.push_back(reading_);
  }

  /// Makes live links of the saved references in a tree that no type has read. One that leads nowhere stays
  /// as it is, since nothing says that it is a reference at all.
  void link_all(Tree& tree, const Trail& trail) {
    const Node* const address = address_in(raw(tree));
    if (address == nullptr) {
      for (Tree& item : tree.items()) link_all(item, trail);
    } else if (address->key != asset_key) {
      is_quiet_ = true;
      const Result<Handle> found = find_object(address->text, trail);
      is_quiet_ = false;
      if (found) make_link(raw(tree), *found, address->key == weak_key);
    }
  }

  /// Fails the load if a reference has led nowhere, even where the reader went on without it.
  bool check_links(const Trail& trail) { return !dangling_ || load_.fail(trail, *dangling_); }

 private:
  struct Pending {
    std::size_t position;
    Tree tree;
    bool is_instance;
  };

  bool can_create(const Trail& trail) {
    if (options_.heap != nullptr && options_.registry != nullptr) return true;
    return load_.fail(
        trail, ErrorCode::unsupported,
        {"a scene's objects need a heap and a registry; pass {.heap = &heap, .registry = &registry}"});
  }

  TAIN_DETAIL_INLINE bool add(ObjectId id, Handle handle) {
    handles_.push_back(handle);
    ids_.push_back(id);
    index_.add(id, ids_.size() - 1);
    pass_over_id(HeapAccess::collector(heap()), id);
    if (handle != 0) scene_info_of(handle).id = id;
    return true;
  }

  TAIN_DETAIL_COLD bool declare_absent(ObjectId id, SceneClass& kind) {
    const ObjectTrail place(id);
    const Trail& trail = place;
    if (!kind.is_retired) {
      load_.note_kept(trail, {"the type ", excerpt(kind.name), " is not in the registry"});
      return add(id, made_.emplace_back(make_stand_in(heap())));
    }
    if (++kind.uses <= 11)
      load_.note(LoadChange::dropped, kind.uses <= 10 ? trail : trail.everywhere(),
                 {"the type ", excerpt(kind.name), " is retired"});
    return add(id, 0);
  }

  bool declare_instance(ObjectId id, std::string_view name, const Trail& trail) {
    if (!can_create(trail)) return false;
    if (options_.prefabs == nullptr)
      return load_.fail(trail, ErrorCode::unsupported,
                        {"it is an instance of the prefab ", excerpt(name), "; pass {.prefabs = &prefabs}"});
    std::span<const LoadNote> notes;
    const Result<Handle> root = options_.prefabs->place(name, heap(), notes);
    if (!load_.check(trail, root)) return false;
    const SceneExtras& instance = *extras_of(*root);
    made_.insert(made_.end(), instance.members.begin(), instance.members.end());
    has_hooks_ = true;
    if (std::ranges::find(reported_, instance.prefab.get()) == reported_.end() && !notes.empty()) {
      reported_.push_back(instance.prefab.get());
      add_prefab_notes(load_, name, notes);
    }
    return add(id, *root);
  }

  TAIN_DETAIL_NOINLINE bool read_tree(Handle handle, Tree& tree, const Trail& trail) {
    if (handle == 0) return true;
    const View object = view_of(handle);
    if (!object)
      return load_.fail(trail, ErrorCode::not_found, {"it was destroyed while it was being loaded"});
    if (is_hidden(handle)) {
      raw(tree).foreign = true;
      return keep(handle, std::move(tree), trail);
    }
    tree.erase(type_key);
    if (const Tree* const second = tree.find(type_key)) {
      load_.at(raw(*second).position);
      return load_.fail(trail.field(type_key), ErrorCode::ambiguous, {"it is given twice; remove one"});
    }
    load_.unknown = Load::Unknown::keep;
    if (!detail::read_tree(load_, tree, {object.type(), address_in(object)}, trail)) return false;
    const std::size_t count = mark_foreign(tree);
    if (count == 0) return true;
    Result<Tree> understood = object_tree(object);
    if (!load_.check(trail, understood)) return false;
    Tree kept = *understood;
    Graft::apply(tree, *understood, kept, true);
    if (mark_foreign(kept) < count)
      load_.note(LoadChange::dropped, trail,
                 {"some of what is reported as kept lies in a part that has changed its form, and is lost"});
    return keep(handle, std::move(kept), trail);
  }

  bool keep(Handle handle, Tree kept, const Trail& trail) {
    for_each_foreign(kept, [&](Tree& part) { link_all(part, trail); });
    make_extras(handle).kept = std::move(kept);
    hold_kept(handle);
    return true;
  }

  Result<Handle> find_object(std::string_view name, const Trail& trail) {
    const std::size_t slash = name.find('/');
    Result<ObjectId> id = parse_id(name.substr(0, slash));
    if (!id) return failure(id);
    const std::size_t position = index_.find(*id);
    if (position == nowhere)
      return failure(ErrorCode::not_found, {"no object has the id ", excerpt(name.substr(0, slash))});
    const Handle handle = handles_[position];
    if (slash == std::string_view::npos) return handle;
    if (id = parse_id(name.substr(slash + 1)); !id) return failure(id);
    if (handle == 0 || instance_of(handle) != handle)
      return failure(ErrorCode::not_found,
                     {excerpt(name), " names a part of an object that is no prefab's instance"});
    const SceneExtras& instance = *extras_of(handle);
    if (const std::size_t member = instance.prefab->positions.find(*id); member != nowhere)
      return instance.members[member];
    if (!is_quiet_)
      load_.note(LoadChange::dropped, trail,
                 {"the prefab ", excerpt(instance.prefab->name), " no longer has the object ",
                  excerpt(name.substr(slash + 1))});
    return 0;
  }

  Result<Handle> find_asset(std::string_view name, const Trail& trail) {
    if (const auto known = assets_.find(name); known != assets_.end()) return known->second;
    if (name.empty()) return failure(ErrorCode::bad_syntax, {"an asset's name is empty"});
    if (options_.assets == nullptr || !*options_.assets)
      return failure(ErrorCode::unsupported,
                     {"it refers to the asset ", excerpt(name), "; pass {.assets = &finder}"});
    const Result<Ref<Object>> found = (*options_.assets)(name);
    if (!found)
      return failure(found.error().code(), {"the asset ", excerpt(name), ": ", found.error().message()});
    // Locking keeps it through a cycle that is running.
    Handle handle = raw(Weak<Object>(*found).lock());
    if (handle == 0) {
      if (options_.heap == nullptr)
        return failure(ErrorCode::not_found, {"the asset ", excerpt(name), " is missing"});
      handle = made_.emplace_back(make_stand_in(heap()));
      load_.note_kept(trail, {"the asset ", excerpt(name), " is missing"});
    }
    // One that stands in for another, or that has two names, keeps the name that it has.
    if (!is_asset(handle)) make_extras(handle).asset = name;
    return assets_.emplace(name, handle).first->second;
  }

  TAIN_DETAIL_NOINLINE void visit_in_order() {
    std::vector<Handle> order = referred_first(made_, roots_);
    HandleMap reached;
    for (const Handle handle : order) reached.set(handle, 1);
    std::size_t strays = 0;
    for (const Handle handle : made_) {
      if (!is_present(handle) || reached.find(handle) != 0) continue;
      // A prefab's object that overrides have cut off is nothing that the file holds.
      if (scene_info_of(handle).id == 0) continue;
      order.push_back(handle);
      if (++strays > 11) continue;
      const ObjectTrail place(scene_info_of(handle).id);
      const Trail& trail = place;
      load_.note(LoadChange::dropped, strays <= 10 ? trail : trail.everywhere(),
                 {"nothing refers to it, so the next save will not have it"});
    }
    if (!has_hooks_ || HeapAccess::collector(heap()).is_dormant) return;
    for (const Handle handle : order) run_after_load_on(handle);
  }

  Load& load_;
  const LoadOptions& options_;
  std::optional<GarbageCollector::Busy> busy_;
  // By position in the file.
  std::vector<Handle> handles_;
  std::vector<ObjectId> ids_;
  IdIndex index_;
  std::vector<Handle> made_;
  std::vector<Handle> removed_;
  std::vector<Handle> roots_;
  std::vector<Handle> with_missing_;
  Handle reading_ = 0;
  std::deque<Pending> trees_;
  std::map<std::string, SceneClass, std::less<>> classes_;
  std::map<std::string, Handle, std::less<>> assets_;
  std::vector<const LoadedPrefab*> reported_;
  std::optional<Error> dangling_;
  bool has_hooks_ = false;
  bool is_quiet_ = false;
  bool is_committed_ = false;
};

}  // namespace tain::detail
