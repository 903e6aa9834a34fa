// Undo and redo bring back every property, whatever its class's setters do.
#include <gtest/gtest.h>

#include <random>
#include <string>

#include <tain/edit.hpp>

#include "support/outcome.hpp"
#include "support/setters.hpp"

namespace edit_setters_test {

using namespace setters;
using outcome::succeeds;

struct Post : tain::Object, Turret {
  TAIN_CLASS(Post, tain::bases<tain::Object, Turret>)
};

TEST(UndoOfSetters, Settles) {
  tain::Heap heap;
  tain::Registry registry;
  ASSERT_TRUE(succeeds(registry.add<Post>()));
  tain::History history(heap, registry);
  const tain::Root<Post> post{heap.create<Post>()};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 100; ++round) {
    const std::string before = post->state();
    tain::Transaction step(history, "Refit");
    ASSERT_TRUE(succeeds(history.watch(post.ref())));
    post->scramble(random);
    ASSERT_TRUE(succeeds(step.commit()));
    const std::string after = post->state();
    if (after == before) continue;
    ASSERT_TRUE(succeeds(history.undo()));
    ASSERT_EQ(post->state(), before);
    ASSERT_TRUE(succeeds(history.redo()));
    ASSERT_EQ(post->state(), after);
  }
}

}  // namespace edit_setters_test
