// Links follow the objects that a reload moves.

#include "module/host.hpp"

namespace module_links_test {

using namespace module_host;

class LinkReload : public Host {
 protected:
  Ref<Entity> make_rope() {
    put(build_of("ropes_1"), "ropes");
    modules.push_back(tain::Module::load(registry, file("ropes")).value());
    return spawn("ropes::Rope");
  }

  std::string reload() {
    put(build_of("ropes_2"), "ropes");
    return text_of(modules[1].reload(options));
  }
};

TEST_F(LinkReload, LinksFollowTheirObjects) {
  const tain::Root<Entity> rope(make_rope());
  const tain::Root<Entity> other(spawn("ropes::Rope"));
  set(rope, "knots", "[{size=1}, {size=2}]");
  set(rope, "owned", "{size=3}");
  set(rope, "named[7]", "{size=4}");
  set(rope, "tied", "[null, null, null]");
  const std::pair<const char*, const char*> links[] = {{"knots[0].next", "knots[1]"},
                                                       {"end.next", "end"},
                                                       {"tied[0]", "owned"},
                                                       {"tied[1]", "named[7]"},
                                                       {"tied[2]", "end"}};
  for (const auto& [link, target] : links) set(rope, link, target);
  set(rope, "first", "knots[1]");
  set(rope, "owned.next", "spare");
  ASSERT_TRUE(succeeds(tain::set(*other, "holder", &*rope)));

  const std::string report = reload();
  ASSERT_FALSE(report.starts_with("ERROR")) << report;
  for (const auto& [link, target] : links) EXPECT_EQ(get(rope, link), target);
  EXPECT_EQ(get(rope, "head"), "knots[1]");
  EXPECT_TRUE(tain::get<Entity*>(*other, "holder").value_or(nullptr) == &*rope);
  // Its object is gone with its member.
  EXPECT_EQ(get(rope, "owned.next"), "null");
  EXPECT_NE(report.find("ropes::Knot.next: a link is now null"), std::string::npos) << report;
}

TEST_F(LinkReload, AnUnloadWouldLoseALinkAndIsRefused) {
  const tain::Root<Entity> rope(make_rope());
  set(rope, "first", "end");
  const std::string report = text_of(modules[1].unload(options));
  EXPECT_TRUE(report.starts_with("ERROR") && report.contains("first")) << report;
  EXPECT_EQ(get(rope, "first"), "end");
}

}  // namespace module_links_test
