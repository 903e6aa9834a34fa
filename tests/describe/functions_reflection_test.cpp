// Describing a class leaves alone the functions that it does not annotate. None of these compiles for an int.

#include <concepts>
#include <vector>

#include <gtest/gtest.h>

#include "support/tables.hpp"

namespace unannotated_functions_test {

using namespace tain::annotations;
using namespace tables;

template <class Component>
struct Storage {
  using Handle = typename Component::Handle;
};
template <class Component>
using HandleOf = typename Storage<Component>::Handle;

template <class Id>
struct Entity {
  Id id{};

  template <class Component>
  void add(Component component) {
    component.attach(id);
  }
  template <class Component>
  constexpr void add_all(const std::vector<Component>& components) {
    components[0].attach(id);
  }
  template <class Component>
  auto& get() {
    return Component::all[id];
  }
  template <class Component>
  decltype(auto) take() {
    return Component::take(id);
  }
  template <class Component>
  HandleOf<Component> find();
  template <class Component>
  void hold(typename Storage<Component>::Handle handle);
  template <class Component, class = HandleOf<Component>>
  void drop();
  template <class Visit>
  void each(Visit visit) noexcept(noexcept(visit(id)));
  template <std::integral Count, int Times, bool Twice>
  [[deprecated]] void repeat(Count count) {
    count.nonsense();
  }
  template <class Component>
  [[=42]] void tagged_by_its_author();
  void notify(auto& listener) { listener.changed(id); }
};

TEST(UnannotatedFunctions, TemplatesAreNotInstantiated) {
  EXPECT_EQ(property_names<Entity<int>>(), Names{"id"});
}

template <class T>
struct Cell {
  T value{};
  auto length() const { return value.length(); }
};
TAIN_DESCRIBE((Cell<int>, partial), value)

TEST(UnannotatedFunctions, APartialListInstantiatesNoneThatReturnsAuto) {
  EXPECT_EQ(tain::text::save(Cell<int>{4}).value_or(""), "value=4\n");
}

}  // namespace unannotated_functions_test
