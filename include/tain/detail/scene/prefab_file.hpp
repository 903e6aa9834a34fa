// Tells whether a prefab's file has changed, and exchanges it for what it was before an apply.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tain/detail/scene/override_selection.hpp>
#include <tain/detail/scene/prefab_cache.hpp>
#include <tain/detail/value/context_scope.hpp>

namespace tain::detail {

/// The objects that a prefab's own file lists, by their ids. An instance among them is its record, so it
/// makes no difference which version of another prefab it was loaded with.
inline Result<std::map<ObjectId, Tree>> listed_objects(const Prefab& prefab) {
  std::map<ObjectId, Tree> objects;
  for (std::size_t i = 0; i < prefab.ids.size(); ++i) {
    const Handle pattern = prefab.patterns()[i];
    if (instance_of(pattern) != 0 && instance_of(pattern) != pattern) continue;
    Tree& parts = objects[prefab.ids[i]] = Tree::list();
    if (instance_of(pattern) == 0) {
      Result<Tree> own = object_tree(view_of(pattern), &lasting_id);
      if (!own) return failure(own);
      parts.push_back(view_of(pattern).type().name());
      parts.push_back(std::move(*own));
      if (const SceneExtras* const extras = extras_of(pattern)) parts.push_back(extras->kept);
    } else {
      Result<InstanceRecord> record = live_record_of(pattern);
      if (!record) return failure(record);
      sort_overrides(record->overrides);
      parts.push_back(prefab_at(pattern).name);
      for (MemberEdit& change : record->overrides) parts.push_back(override_tree(std::move(change)));
      for (const ObjectId id : record->removed) parts.push_back(IdText(id).view());
    }
    for_each_link(parts, [](Node& link) {
      const ObjectId id = lasting_id(link.handle);
      put_saved_link(link, id != 0 ? SavedLink{ref_key, std::string(IdText(id).view())} : SavedLink{});
    });
  }
  return objects;
}

/// Whether two versions come from files that say the same. It is false where that cannot be told.
inline bool have_same_file(const Prefab& a, const Prefab& b) {
  const auto one = listed_objects(a);
  const auto other = listed_objects(b);
  return one && other && std::ranges::equal(*one, *other, [](const auto& x, const auto& y) {
           return x.first == y.first && same_tree(x.second, y.second);
         });
}

/// A prefab's file at one time.
struct FileContents {
  /// If the store gives them.
  std::optional<std::string> bytes;
  /// Otherwise what loading it gave.
  std::shared_ptr<const Prefab> loaded;

  static Result<FileContents> read(PrefabCache& cache, std::string_view name, bool as_bytes) {
    if (as_bytes) {
      Result<std::string> bytes = cache.store().read(name);
      if (!bytes) return failure(bytes);
      return FileContents{std::move(*bytes), {}};
    }
    Result<std::shared_ptr<Prefab>> version = cache.read(name);
    if (!version) return failure(version);
    return FileContents{{}, std::move(*version)};
  }

  [[nodiscard]] std::size_t memory() const noexcept {
    return bytes ? bytes->size() : static_cast<std::size_t>(loaded->files.find(loaded->name)->second.memory);
  }
};

/// The two sides of one apply's change to a file.
class AppliedFile {
 public:
  /// Runs `save`, which writes the file. It gives nothing if that left the file as it was.
  static Result<std::optional<AppliedFile>> record(PrefabCache& cache, const std::string& name,
                                                   FunctionRef<Result<void>()> save) {
    const bool as_bytes = cache.store().read && cache.store().write;
    Result<FileContents> before = FileContents::read(cache, name, as_bytes);
    if (!before) return failure(before);
    if (auto written = save(); !written) return failure(written);
    Result<FileContents> after = FileContents::read(cache, name, as_bytes);
    if (!after) return failure(after);
    if (are_same(*before, *after)) return std::nullopt;
    return AppliedFile(cache.pointer(), name, std::move(*after), std::move(*before));
  }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  /// Null once its Prefabs is gone.
  [[nodiscard]] PrefabCache* cache() const noexcept { return cache_.lock().get(); }
  [[nodiscard]] std::size_t memory() const noexcept { return present_.memory() + other_.memory(); }

  void add_prefabs(std::vector<PrefabCache::Shared>& versions) const {
    if (!present_.bytes) versions.insert(versions.end(), {present_.loaded, other_.loaded});
  }

  /// Writes the other side, unless the file is no longer as it was left.
  Result<void> exchange() {
    PrefabCache* const owner = cache();
    if (owner == nullptr)
      return failure(ErrorCode::not_found, {"the tain::Prefabs that wrote ", excerpt(name_), " is gone"});
    const ContextScope scope(owner->context());
    const bool as_bytes = present_.bytes.has_value();
    Result<FileContents> found = FileContents::read(*owner, name_, as_bytes);
    if (!found) return failure(found);
    if (!are_same(*found, present_))
      return failure(ErrorCode::clash, {"the file of the prefab ", excerpt(name_),
                                        " has been changed since, and that change would be lost"});
    Result<void> written = as_bytes ? owner->store().write(name_, *other_.bytes)
                                    : owner->save_file(name_, other_.loaded->patterns()[0]);
    if (!written) return written;
    present_ = std::exchange(other_, std::move(*found));
    return {};
  }

 private:
  AppliedFile(std::weak_ptr<PrefabCache> cache, std::string name, FileContents present, FileContents other)
      : cache_(std::move(cache)),
        name_(std::move(name)),
        present_(std::move(present)),
        other_(std::move(other)) {}

  static bool are_same(const FileContents& a, const FileContents& b) {
    return a.bytes ? a.bytes == b.bytes : have_same_file(*a.loaded, *b.loaded);
  }

  std::weak_ptr<PrefabCache> cache_;
  std::string name_;
  FileContents present_;
  FileContents other_;
};

}  // namespace tain::detail
