// Types that cannot be components of an EnTT registry.
#include <tain/entt.hpp>

struct Anchor {
  TAIN_CLASS(Anchor)
  explicit Anchor(int its_depth) : depth(its_depth) {}
  Anchor(Anchor&&) = delete;
  TAIN_MEMBER(depth, tain::saved) int depth;
};

void list([[maybe_unused]] tain::ecs::Components& components) {
#if CASE == 1
  // error: entt::entity is not a component; leave it out of the list
  (void)components.add<entt::entity>();
#elif CASE == 2
  // error: a component that cannot be moved needs a default constructor or an as_factory function
  (void)components.add<Anchor>();
#else
  components.ignore<Anchor>();
#endif
}
