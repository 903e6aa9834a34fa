// A reload builds the new objects with their class's as_factory.
#include "module/host.hpp"

namespace module_factory_test {

using namespace module_host;

class FactoryReload : public Host {};

TEST_F(FactoryReload, MovesObjectsWithTheHostsContextOrChangesNothing) {
  module_engine::Yard yard;
  put(build_of("cranes"), "cranes");
  tain::Result<tain::Module> cranes = tain::Module::load(registry, file("cranes"));
  ASSERT_TRUE(succeeds(cranes));
  const Ref<Entity> crane = tain::cast<Entity>(heap.create(*registry.find("cranes::Crane"), &yard).value());
  ASSERT_TRUE(succeeds(tain::set_text(*crane, "hooks", "[{load=4}, {load=5}]", &yard)));
  const Entity* const before = crane.get();

  EXPECT_TRUE(fails(cranes->reload(options), ErrorCode::not_found,
                    "Crane needs a context of type module_engine::Yard"));
  options.context = &yard;
  yard.is_closed = true;
  EXPECT_TRUE(fails(cranes->reload(options), ErrorCode::limit, "Crane.hooks: "));
  EXPECT_EQ(crane.get(), before);
  yard.is_closed = false;
  EXPECT_TRUE(succeeds(cranes->reload(options)));
  EXPECT_NE(crane.get(), before);
  EXPECT_EQ(get(crane, "hooks[1].load"), "5");
  EXPECT_EQ(crane->name, "");
  EXPECT_EQ(yard.cranes, 1);
  EXPECT_EQ(yard.hooks, 2);
  heap.destroy(crane);
}

}  // namespace module_factory_test
