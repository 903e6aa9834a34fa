// A loaded module, and the order of the steps that replace it.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tain/detail/edit/history.hpp>
#include <tain/detail/module/override_marks.hpp>
#include <tain/detail/module/table_changes.hpp>
#include <tain/detail/module/transplant.hpp>

namespace tain {

/// Everything that may hold something of the module's. What is left out is left pointing into a library that
/// is gone.
struct ReloadOptions {
  /// Each may be null if the program has none.
  Heap* heap = nullptr;
  Prefabs* prefabs = nullptr;
  History* history = nullptr;
  /// Runs once success is certain, just before the old library is closed, to drop its closures, as with
  /// `console.remove_group(group)`. Every handle reads null meanwhile.
  std::function<void(std::string_view group)> before_unload{};
};

/// A shared library that has `TAIN_MODULE`. Destroying this object leaves the library mapped and its types
/// registered, so that its objects stay good for as long as the program runs; `unload` takes them away.
class Module {
 public:
  Module(Module&& other) noexcept
      : path_(std::move(other.path_)),
        name_(std::move(other.name_)),
        registry_(other.registry_),
        build_(std::exchange(other.build_, {})),
        stamp_(other.stamp_) {}
  Module& operator=(Module other) noexcept {
    path_ = std::move(other.path_);
    name_ = std::move(other.name_);
    registry_ = other.registry_;
    build_ = std::move(other.build_);
    stamp_ = other.stamp_;
    return *this;
  }
  ~Module() = default;

  /// Adds the module's types to `registry` under the group `name()`. The registry must outlive every call.
  [[nodiscard]] static Result<Module> load(Registry& registry, const std::filesystem::path& path) {
    Module module(path, registry);
    if (!detail::has_usual_shared_layout()) {
      return module.blame(
          Error(ErrorCode::unsupported,
                "this standard library's shared_ptr has a layout that a reload does not know; "
                "build with libstdc++ or libc++"));
    }
    if (!std::ranges::equal(module.without_own_types().types(), registry.types())) {
      return module.blame(Error(ErrorCode::clash, detail::join({"the registry already has the group ",
                                                                detail::excerpt(module.name_)})));
    }
    Result<Build> build = module.open(registry);
    if (!build) return module.blame(build.error());
    module.build_ = std::move(*build);
    return module;
  }

  /// The file's name without its extension.
  [[nodiscard]] std::string_view name() const noexcept { return name_; }
  /// It is absolute.
  [[nodiscard]] const std::filesystem::path& path() const noexcept { return path_; }
  /// The module's own tables of its classes and enums, and of the host's that they lead to. Empty once it is
  /// unloaded.
  [[nodiscard]] std::span<const Type* const> types() const noexcept { return build_.types; }

  /// Whether the file is another than the last one that was tried, and has stopped being written: it is
  /// whole, and 100 ms old.
  [[nodiscard]] bool has_changed() const {
    const auto stamp = detail::BuildStamp::of(path_);
    const auto age = std::chrono::system_clock::now().time_since_epoch() - stamp.written;
    if (stamp == stamp_ || stamp == incomplete_ || std::chrono::abs(age) < std::chrono::milliseconds(100))
      return false;
    const Result<std::string> bytes = detail::read_build(path_, stamp);
    if (bytes && detail::ModuleImage::check(*bytes)) return true;
    incomplete_ = stamp;
    return false;
  }

  /// Replaces the module with the file as it is now. Its objects are built anew, by the names of their
  /// properties, and handles to them stay good; pointers and Views do not. After an error the old build goes
  /// on. No code of the module's may be running, on any thread.
  [[nodiscard]] Result<ReloadReport> reload(const ReloadOptions& options) { return replace(options, false); }

  /// Takes the module away. Its objects read null, and a save writes them as they were, as if their scene had
  /// been loaded without the module. The history is cleared. After an error nothing has changed.
  [[nodiscard]] Result<ReloadReport> unload(const ReloadOptions& options) { return replace(options, true); }

 private:
  struct Build {
    detail::Library library;
    std::vector<const Type*> types;
  };

  Module(const std::filesystem::path& path, Registry& registry)
      : name_(path.stem().native()), registry_(&registry) {
    std::error_code error;
    path_ = std::filesystem::absolute(path, error);
  }

  [[nodiscard]] std::unexpected<Error> blame(const Error& error) const {
    return detail::failure(error.code(), {"the module ", path_.native(), ": ", error.message()});
  }

  [[nodiscard]] Registry without_own_types() const {
    Registry others = *registry_;
    others.remove_group(name_);
    return others;
  }

  Result<Build> open(Registry& registry) {
    stamp_ = detail::BuildStamp::of(path_);
    Result<detail::Library> library = detail::Library::open(path_, stamp_);
    if (!library) return detail::failure(library);
    Registry own;
    Result<void> added = own.add(library->types());
    if (added) added = registry.add(library->types(), name_);
    if (added) return Build{std::move(*library), {own.types().begin(), own.types().end()}};
    library->close();
    return detail::failure(added.error().code(),
                           {added.error().message(),
                            ". If they are meant to be one, its definition has changed: "
                            "rebuild everything that uses it, and start again"});
  }

  Result<ReloadReport> replace(const ReloadOptions& options, bool is_unload) {
    if (options.history != nullptr) {
      if (auto idle = detail::HistoryAccess::check_reload(*options.history); !idle)
        return blame(idle.error());
    }
    const Registry others = without_own_types();
    Registry registry = others;
    Result<Build> next = is_unload ? Build{} : open(registry);
    if (!next) return blame(next.error());

    detail::ReloadLog log;
    const detail::ReloadWorld world(options.heap, options.prefabs);
    detail::Succession succession(build_.library.range(), registry, is_unload);
    const bool drops_history = is_unload || detail::note_table_changes(log, succession, types(), next->types);
    {
      const detail::OverrideMarks marks(world);
      detail::Transplant transplant(world, succession, log);
      if (const Result<void> prepared = transplant.prepare(others); !prepared) {
        const detail::Blindfold blindfold(world);
        transplant.discard(next->library.range());
        if (next->library) next->library.close();
        return blame(prepared.error());
      }
      *registry_ = registry;
      transplant.commit();
      retire(std::exchange(build_, std::move(*next)).library, transplant, world, options, log);
      marks.rename(log);
      transplant.run_after_load();
    }
    if (options.history != nullptr && drops_history) clear_history(*options.history, is_unload, log);
    if (options.prefabs != nullptr) read_prefabs_again(*options.prefabs, log);
    return log.take();
  }

  void retire(detail::Library old, detail::Transplant& transplant, const detail::ReloadWorld& world,
              const ReloadOptions& options, detail::ReloadLog& log) const {
    const detail::Blindfold blindfold(world);
    if (options.history != nullptr) detail::HistoryAccess::forget_types(*options.history);
    if (old && options.before_unload) options.before_unload(name_);
    const Type* const shared = transplant.discard(old.range());
    if (!old) return;
    world.forget_root_names(old.range());
    if (shared != nullptr) {
      log.add(
          ReloadChange::mapped, name_,
          {"a shared_ptr outside the heap's properties, or in a cycle, still holds an old ", shared->name()});
    } else if (const std::string_view made = world.made_by(old.range()); !made.empty()) {
      log.add(ReloadChange::mapped, name_, {"its code made ", made, " that is still in use"});
    } else if (!old.close()) {
      log.add(ReloadChange::mapped, name_,
              {"the system did not unload the old library; build it with tain_add_module, and give it no "
               "thread_local with a destructor"});
    }
  }

  /// A step holds single values, and a migration needs the whole object.
  static void clear_history(History& history, bool is_unload, detail::ReloadLog& log) {
    if (!history.can_undo() && !history.can_redo()) return;
    history.clear();
    log.add(ReloadChange::dropped, "history",
            {is_unload ? "its steps may need the module" : "its steps are from another version of a class"});
  }

  /// What a prefab's file leaves out comes from the class, which may have other defaults now.
  static void read_prefabs_again(Prefabs& prefabs, detail::ReloadLog& log) {
    const Result<LoadReport> report = prefabs.reload();
    if (!report) {
      return log.add(
          ReloadChange::kept, "prefabs",
          {"they have their old values, since they cannot be read again: ", report.error().message()});
    }
    for (const LoadNote& note : report->notes()) {
      if (note.change == LoadChange::kept) log.add(note, note.path);
    }
  }

  std::filesystem::path path_;
  std::string name_;
  Registry* registry_;
  Build build_;
  detail::BuildStamp stamp_;
  /// The last file that was found not to be whole, so that polling does not read it again.
  mutable detail::BuildStamp incomplete_;
};

}  // namespace tain
