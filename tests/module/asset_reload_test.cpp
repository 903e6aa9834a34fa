// Pointers to assets in a library that is replaced. Its tables find the contexts that the host gives.
#include <tain/edit.hpp>

#include "module/fixtures/pictures.hpp"
#include "module/host.hpp"

namespace module_asset_reload_test {

using namespace module_host;
using module_pictures::Picture;

class PosterModule : public Host {};

TEST_F(PosterModule, KeepsTheHostsAssetsAndLetsGoOfItsOwn) {
  module_pictures::Gallery gallery;
  Picture unnamed;
  put(build_of("posters"), "posters");
  tain::Module& module = modules.emplace_back(tain::Module::load(registry, file("posters")).value());
  tain::History history(heap, registry, {.context = &gallery});
  const tain::Root<tain::Object> poster(heap.create(*registry.find("posters::Poster")).value());
  const auto picture = [&](std::string_view name) { return tain::get<Picture*>(*poster, name).value(); };
  ASSERT_TRUE(succeeds(history.set_text(poster, "draft", "plan")));
  ASSERT_TRUE(succeeds(history.set(poster, "front", &unnamed)));
  ASSERT_TRUE(succeeds(history.set_text(poster, "front", "harbour")));

  EXPECT_TRUE(
      fails(module.reload({.heap = &heap, .history = &history}), ErrorCode::not_found,
            "Poster.back: module_pictures::Picture* needs a context of type module_pictures::Gallery"));
  ASSERT_TRUE(succeeds(module.reload({.heap = &heap, .history = &history, .context = &gallery})));
  EXPECT_EQ(picture("front"), &gallery.pictures.at("harbour"));
  EXPECT_EQ(picture("back"), &gallery.pictures.at("logo"));
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_EQ(picture("front"), &unnamed);
  ASSERT_TRUE(succeeds(history.undo()));
  EXPECT_TRUE(fails(history.undo(), ErrorCode::not_found, "had no name, and went with its module"));
}

}  // namespace module_asset_reload_test
