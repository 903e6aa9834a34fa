// The two jobs that every registry is given.
//
// A registry is a class whose constructor registers all of the entities, with `create(name)`, which
// gives an owner that is false on failure, and `serial(owner)`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"
#include "topics/registry/entities.hpp"

namespace bench {

/// The number of names that create an object of the right class.
template <class Registry>
Checksum count_correct(const Registry& registry, std::span<const EntityFacts> wanted) {
  Checksum correct = 0;
  for (const EntityFacts& entity : wanted) {
    auto owner = registry.create(entity.name);
    if (owner && registry.serial(owner) == entity.serial) ++correct;
  }
  return correct;
}

/// Each pass destroys the last registry and fills a new one.
template <class Registry>
Contender registering(const char* name) {
  const auto registry = std::make_shared<std::optional<Registry>>();
  const auto pass = [registry] {
    keep(registry->emplace());
    return Checksum{0};
  };
  const auto digest = [registry] { return *registry ? count_correct(**registry, entities) : 0; };
  return {.name = name, .pass = pass, .digest = digest};
}

/// Each pass creates and destroys each of the created entities.
template <class Registry>
Contender creating(const char* name) {
  const auto registry = std::make_shared<const Registry>();
  std::vector<std::string> names;
  names.reserve(created_entities.size());
  for (const EntityFacts& entity : created_entities) names.emplace_back(entity.name);
  const auto pass = [registry, names] {
    Checksum created = 0;
    for (const std::string_view key : names) {
      const auto owner = opaque(registry.get())->create(opaque(key));
      keep(owner);
      if (owner) ++created;
    }
    return created;
  };
  return {.name = name, .pass = pass, .digest = [registry] {
            return count_correct(*registry, created_entities);
          }};
}

// The peers are slow to compile, so each has a file that does not include Tain's tables.
[[nodiscard]] Contender entt_registering();
[[nodiscard]] Contender entt_creating();
/// RTTR registers once for the whole process, so that job cannot be repeated and timed.
[[nodiscard]] Contender rttr_creating();

}  // namespace bench
