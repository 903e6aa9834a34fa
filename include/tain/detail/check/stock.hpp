// What one check makes its values from: the registry's classes and the user's samples.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <tain/detail/check/options.hpp>
#include <tain/detail/check/report.hpp>
#include <tain/detail/heap/heap.hpp>
#include <tain/detail/value/clone.hpp>

namespace tain::detail::checking {

inline bool is_managed(const Type& type) noexcept {
  return offset_of_base(type, key_for<Object>()) != not_a_base;
}

class Stock {
 public:
  Stock(const Registry& types, const CheckOptions& options)
      : registry(types), log(types), seed(options.seed), rounds(std::max<std::size_t>(options.rounds, 1)) {
    for (const Type* type : registry.types()) {
      if (shape(*type) == Shape::record && type->is_default_constructible()) add_class(*type, *type);
    }
    for (const CheckSample& sample : options.samples) add_sample(sample);
  }

  const Registry& registry;
  Log log;
  std::uint64_t seed;
  std::size_t rounds;
  Heap heap;

  /// The registered classes that can be created, and are the class with this key or derive from it.
  std::span<const Type* const> classes_of(std::uint64_t key) { return classes_[key]; }

  /// Empty if the type has none.
  std::span<const View> samples_of(const Type& type) {
    const auto found = samples_.find(raw(type).key);
    if (found == samples_.end()) return {};
    note_change(join({"sample of ", type.name()}));
    return found->second;
  }

  /// `finding` is made at the end, unless `what` has taken a new value somewhere by then.
  void note_refusal(std::string what, const CheckNote& finding) {
    refusals_.try_emplace(std::move(what), finding);
  }
  void note_change(std::string what) { refusals_[std::move(what)].message.clear(); }

  [[nodiscard]] CheckReport finish() {
    for (auto& refusal : refusals_) {
      if (!refusal.second.message.empty()) log.find(std::move(refusal.second));
    }
    return log.take();
  }

 private:
  void add_class(const Type& type, const Type& base) {
    classes_[raw(base).key].push_back(&type);
    for (const Base& above : base.bases()) add_class(type, above.type());
  }

  void add_sample(const CheckSample& sample) {
    const View value = sample.value_->view();
    const Trail trail(value.type().name());
    std::vector<View>& samples = samples_[raw(value.type()).key];
    samples.push_back(value);
    rounds = std::max(rounds, samples.size());
    note_refusal(
        join({"sample of ", value.type().name()}),
        Log::note(making, trail, {"it has a sample, but no class that was checked is or holds one"}));
    const Result<Value> copy = clone(value);
    if (!copy) return log.find(log.note_error("clone", trail, "cloning a sample", copy.error().message()));
    if (sample.equals_ == nullptr || sample.equals_(value.address(), copy->view().address())) return;
    log.find(
        Log::note("clone", trail,
                  {"the clone of its sample number ", samples.size(), " is not equal to it by operator==: ",
                   "a member is not a property, or an adapter or accessor loses something"}));
  }

  std::unordered_map<std::uint64_t, std::vector<const Type*>> classes_;
  std::unordered_map<std::uint64_t, std::vector<View>> samples_;
  std::map<std::string, CheckNote> refusals_;
};

}  // namespace tain::detail::checking
