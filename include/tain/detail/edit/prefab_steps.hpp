// The parts of a step that take back an apply or an unpack. Like a step, each turns into its own opposite.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <tain/detail/edit/instance_marks.hpp>
#include <tain/detail/scene/prefab_reload.hpp>

namespace tain::detail {

/// The files that a step has applied to, and the instances that followed them without being watched.
class AppliedChanges {
 public:
  [[nodiscard]] bool empty() const noexcept { return files_.empty(); }

  void add(AppliedFile file, std::map<Handle, FormerParts> former) {
    files_.push_back(std::move(file));
    add(std::move(former));
  }

  void add(AppliedChanges later) {
    std::ranges::move(later.files_, std::back_inserter(files_));
    add(std::move(later.former_));
  }

  [[nodiscard]] bool affects(const Prefab& prefab) const noexcept {
    return std::ranges::any_of(files_, [&](const AppliedFile& file) { return prefab.includes(file.name()); });
  }

  /// Writes and loads the other side of every file, or of none. No instance changes yet.
  Result<void> exchange_files(Heap& heap) {
    for (std::size_t i = files_.size(); i-- > 0;) {
      AppliedFile& file = files_[i];
      Result<void> done = file.exchange();
      if (done) {
        PrefabCache& cache = *file.cache();
        loaded_before_.push_back(cache.loaded());
        done = read_again(cache, file.name(), affected_instances(heap, cache, file.name()));
      }
      if (!done) return take_back(), done;
    }
    return {};
  }

  /// For a step that turns out not to fit, after `exchange_files`.
  void take_back() {
    for (; !loaded_before_.empty(); loaded_before_.pop_back()) {
      AppliedFile& file = files_[files_.size() - loaded_before_.size()];
      if (file.exchange()) file.cache()->loaded() = std::move(loaded_before_.back());
    }
  }

  /// Otherwise this ends the exchange.
  void update_instances(Heap& heap, const TypeFinder& types) {
    loaded_before_.clear();
    std::ranges::reverse(files_);
    for (const AppliedFile& file : files_) {
      if (file.cache() == nullptr) continue;
      for (const Handle root : affected_instances(heap, *file.cache(), file.name())) {
        former_[root].is_for_history = true;
        catch_up(heap, root, types, former_[root]);
      }
    }
    drop_empty();
  }

  template <class Visit>
  void for_each_needed(const Visit& visit) const {
    for (const auto& [root, parts] : former_) {
      for (const auto& member : parts.members) visit(member.second);
      parts.for_each_override([&](const MemberEdit& change) {
        for_each_link(change.edit.after, [&](const Node& link) { visit(link.handle); });
      });
    }
  }

  void add_prefabs(std::vector<PrefabCache::Shared>& versions) const {
    for (const AppliedFile& file : files_) file.add_prefabs(versions);
  }

  [[nodiscard]] std::size_t bytes() const noexcept {
    std::size_t bytes = 0;
    for (const AppliedFile& file : files_) bytes += sizeof file + file.memory();
    for (const auto& [root, parts] : former_) {
      bytes += sizeof parts + parts.members.size() * sizeof(parts.members[0]);
      parts.for_each_override([&](const MemberEdit& change) {
        bytes += sizeof change + bytes_owned_by(change.edit.before) + bytes_owned_by(change.edit.after);
      });
    }
    return bytes;
  }

 private:
  void add(std::map<Handle, FormerParts> later) {
    for (auto& [root, parts] : later) {
      FormerParts& all = former_[root];
      all.members.insert(all.members.begin(), parts.members.begin(), parts.members.end());
      std::ranges::move(parts.inserts, std::back_inserter(all.inserts));
      if (parts.record) all.later_print = parts.later_print;
      if (!all.record) all.record = std::move(parts.record);
    }
    drop_empty();
  }

  void drop_empty() {
    std::erase_if(former_, [](const auto& entry) { return entry.second.empty(); });
  }

  /// The last is played first.
  std::vector<AppliedFile> files_;
  std::map<Handle, FormerParts> former_;
  /// For each file that has been exchanged so far.
  std::vector<PrefabCache::Loaded> loaded_before_;
};

/// The links that the objects of an unpacked instance have on the two sides of a step.
class UnpackedInstance {
 public:
  explicit UnpackedInstance(InstanceLink before) {
    for (const Handle member : before.members) {
      if (instance_at(member) != nullptr) present_.push_back(link_of(member));
    }
    other_.push_back(std::move(before));
  }

  /// The other links go with the versions that these had, so an instance that has followed a reload since
  /// goes back first.
  void rewind(Heap& heap, const TypeFinder& types) const {
    for (const InstanceLink& link : present_) {
      const Handle root = link.root();
      if (!is_present(root) || !is_instance_of(root, *link.prefab) || version_at(root) == link.prefab)
        continue;
      FormerParts former;
      for (std::size_t i = 1; i < link.members.size(); ++i)
        former.members.emplace_back(link.prefab->ids[i], link.members[i]);
      Load load TAIN_DETAIL_UNZEROED = load_for_update(types);
      std::ignore = update_instance(heap, root, link.prefab, load, former);
    }
  }

  void exchange() {
    std::vector<InstanceLink> had;
    for (const InstanceLink& link : present_) {
      if (!is_instance_of(link.root(), *link.prefab)) continue;
      had.push_back(link_of(link.root()));
      remove_link(link.root());
    }
    for (const InstanceLink& link : other_) install_link(link);
    present_ = std::exchange(other_, std::move(had));
  }

  /// After `rewind`, whether or not the links were exchanged.
  void catch_up_all(Heap& heap, const TypeFinder& types) const {
    for (const InstanceLink& link : present_) {
      FormerParts former;
      catch_up(heap, link.root(), types, former);
    }
  }

  template <class Visit>
  void for_each_needed(const Visit& visit) const {
    for_each([&](const InstanceLink& link) {
      for (const Handle member : link.members) visit(member);
      for (const Tree& lost : link.lost)
        for_each_link(lost, [&](const Node& target) { visit(target.handle); });
    });
  }

  void add_prefabs(std::vector<PrefabCache::Shared>& versions) const {
    for_each([&](const InstanceLink& link) { versions.push_back(link.prefab); });
  }

  [[nodiscard]] std::size_t bytes() const noexcept {
    std::size_t bytes = sizeof *this;
    for_each([&](const InstanceLink& link) {
      bytes += sizeof link + (link.members.size() + link.lost_removals.size()) * sizeof(Handle);
      for (const InstanceLink::Pin& pin : link.pins) bytes += sizeof pin + bytes_owned_by(pin.second);
      for (const Tree& lost : link.lost) bytes += sizeof lost + bytes_owned_by(lost);
    });
    return bytes;
  }

 private:
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const InstanceLink& link : present_) visit(link);
    for (const InstanceLink& link : other_) visit(link);
  }

  std::vector<InstanceLink> present_;
  std::vector<InstanceLink> other_;
};

}  // namespace tain::detail
