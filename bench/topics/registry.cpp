// Filling a type registry, and creating objects from it by name.

#include <memory>
#include <string_view>
#include <tain/tain.hpp>

#include "baselines/name_map.hpp"
#include "harness/timing.hpp"
#include "topics/registry/contest.hpp"
#include "topics/registry/entities.hpp"

namespace bench {
namespace {

class TainRegistry {
 public:
  TainRegistry() {
#define BENCH_ARGUMENT(n) , Entity##n
    add<void BENCH_ENTITIES(BENCH_ARGUMENT)>();
#undef BENCH_ARGUMENT
  }

  [[nodiscard]] tain::Result<tain::Value> create(std::string_view name) const {
    return registry_.create(name);
  }

  static int serial(tain::Result<tain::Value>& owner) { return tain::get<int>(*owner, "serial").value_or(0); }

 private:
  // The first parameter only gives the list's leading comma something to follow.
  template <class, class... Types>
  void add() {
    keep(registry_.add<Types...>().has_value());
  }

  tain::Registry registry_;
};

class FactoryMap {
 public:
  using Owner = std::unique_ptr<void, void (*)(void*)>;

  FactoryMap() {
    factories_.reserve(entities.size());
#define BENCH_ADD(n) add(BENCH_ENTITY_NAME(n), make<Entity##n>);
    BENCH_ENTITIES(BENCH_ADD)
#undef BENCH_ADD
  }

  [[nodiscard]] Owner create(std::string_view name) const {
    const auto found = factories_.find(name);
    return found != factories_.end() ? found->second() : Owner{nullptr, nullptr};
  }

  // `serial` is the first member of every entity.
  static int serial(const Owner& owner) { return *static_cast<const int*>(owner.get()); }

 private:
  using Factory = Owner (*)();

  template <class T>
  static Owner make() {
    return {new T, [](void* object) { delete static_cast<T*>(object); }};
  }

  void add(std::string_view name, Factory factory) { factories_.emplace(name, factory); }

  NameMap<Factory> factories_;
};

}  // namespace

void run_topic(Suite& suite) {
  const char* const map = "map of factories";

  race(suite, {.id = "create",
               .title = "create and destroy an object by name, rotating through 10 of 100 classes",
               .operations = created_entities.size(),
               .expected = 2 * created_entities.size(),
               .contenders = {creating<FactoryMap>(map), creating<TainRegistry>("Tain"), entt_creating(),
                              rttr_creating()},
               .targets = {at_most("Tain", 1, {map})}});

  race(suite,
       {.id = "add",
        .title = "register 100 classes of 10 members, and destroy the registry",
        .expected = entities.size(),
        .contenders = {registering<FactoryMap>(map), registering<TainRegistry>("Tain"), entt_registering()},
        .targets = {faster("Tain", 10, "EnTT")}});
}

}  // namespace bench
