// The part of an undo step that lies outside the heap, as the entities of a registry do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <tain/detail/value/load.hpp>

namespace tain::detail {

class StepTypes;

/// What has happened to one subject, first in a transaction and then as a step.
class OutsideChanges {
 public:
  explicit OutsideChanges(const void* its_subject) noexcept : subject(its_subject) {}
  OutsideChanges(const OutsideChanges&) = delete;
  OutsideChanges& operator=(const OutsideChanges&) = delete;
  virtual ~OutsideChanges() = default;

  const void* const subject;

  /// Takes over those of the same subject: of a transaction inside this one, or of a gesture's next step.
  virtual void add(OutsideChanges& later) = 0;
  /// Ends the transaction. After an error it can still take back the rest.
  virtual Result<void> finish(StepTypes& types) = 0;
  /// Does all of it or none, and becomes its own opposite.
  virtual Result<void> play(const TypeFinder& types) = 0;
  [[nodiscard]] virtual bool empty() const noexcept = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// Those of all subjects, which do not depend on each other.
class OutsideParts {
 public:
  [[nodiscard]] OutsideChanges* find(const void* subject) const noexcept {
    for (const auto& part : parts_) {
      if (part->subject == subject) return part.get();
    }
    return nullptr;
  }

  OutsideChanges& add(std::unique_ptr<OutsideChanges> part) { return *parts_.emplace_back(std::move(part)); }

  void add(OutsideParts later) {
    for (auto& part : later.parts_) {
      OutsideChanges* const earlier = find(part->subject);
      earlier != nullptr ? earlier->add(*part) : parts_.push_back(std::move(part));
    }
  }

  void finish(StepTypes& types, Result<void>& status) {
    for (const auto& part : parts_) {
      if (Result<void> finished = part->finish(types); !finished) status = std::move(finished);
    }
  }

  Result<void> play(const TypeFinder& types) {
    for (std::size_t done = 0; done < parts_.size(); ++done) {
      if (Result<void> played = parts_[done]->play(types); !played) {
        while (done-- > 0) std::ignore = parts_[done]->play(types);
        return played;
      }
    }
    return {};
  }

  [[nodiscard]] bool empty() const noexcept {
    return std::ranges::all_of(parts_, [](const auto& part) { return part->empty(); });
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t total = 0;
    for (const auto& part : parts_) total += part->bytes();
    return total;
  }

 private:
  std::vector<std::unique_ptr<OutsideChanges>> parts_;
};

}  // namespace tain::detail
