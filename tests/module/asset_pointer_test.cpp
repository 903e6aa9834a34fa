// What a reload makes of pointers to assets. Two types stand for the two builds.
#include <gtest/gtest.h>

#include <tain/module.hpp>

#include <tain/detail/module/value_migration.hpp>

#include "support/textures.hpp"

namespace module_asset_pointer_test {

struct Sound {
  virtual ~Sound() = default;
};

}  // namespace module_asset_pointer_test

template <>
struct tain::Adapter<std::shared_ptr<module_asset_pointer_test::Sound>> {
  using Pointer = std::shared_ptr<module_asset_pointer_test::Sound>;
  using Form = bool;
  static constexpr bool refers = true;
  static bool to_form(const Pointer& sound) { return sound != nullptr; }
  static Pointer from_form(bool is_set) {
    return is_set ? std::make_shared<module_asset_pointer_test::Sound>() : nullptr;
  }
};

namespace module_asset_pointer_test {

using namespace textures;

template <std::uint32_t Version>
struct Decal {
  TAIN_CLASS(Decal, versioned(Version))
  using Uses = std::map<Texture*, int>;
  TAIN_MEMBER(first, saved) Texture* first = nullptr;
  TAIN_MEMBER(second, saved) Texture* second = nullptr;
  TAIN_MEMBER(shared, saved) std::shared_ptr<Texture> shared;
  TAIN_MEMBER(uses, saved) Uses uses;
};

class ReloadedAssets : public testing::Test, public Assets {
 protected:
  /// `in_library` stands for the old library's statics. It gives the error, if there is one.
  template <class New>
  std::string reload(New& now, const tain::Contexts& given) {
    const tain::Registry registry;
    const auto start = reinterpret_cast<std::uintptr_t>(&in_library);
    tain::detail::ReplacementMap replacements({start, start + sizeof in_library}, registry, false);
    tain::detail::ReloadLog log;
    tain::detail::ValueMigration values(replacements, log);
    const tain::detail::ContextScope scope(given);
    const bool moved = values.move(values.plan(tain::type_of<Decal<1>>(), tain::type_of<New>()), &old, &now,
                                   tain::detail::Trail("Decal"));
    return moved ? "" : values.load().take_error().message();
  }

  Texture in_library{"stone.png"};
  Decal<1> old{&noise, &target, std::make_shared<Texture>(), {{&target, 1}, {&other_target, 2}}};
};

TEST_F(ReloadedAssets, SurviveAsTheyAreWithoutAContext) {
  Decal<1> now;
  EXPECT_EQ(reload(now, {}), "");
  EXPECT_TRUE(tain::equal(now, old));
}

TEST_F(ReloadedAssets, SurviveAnotherVersionOfTheirClass) {
  Decal<2> now;
  EXPECT_TRUE(reload(now, {}).contains("needs a context of type textures::Textures"));
  EXPECT_EQ(reload(now, context), "");
  EXPECT_EQ(now.first, &noise);
  EXPECT_EQ(now.second, &target);
  EXPECT_EQ(now.shared, old.shared);
  EXPECT_EQ(now.uses, old.uses);
}

TEST_F(ReloadedAssets, OneInTheOldLibraryIsFoundAgainByName) {
  old.second = &in_library;
  Decal<1> same;
  Decal<2> later;
  EXPECT_TRUE(reload(same, {}).contains(".second: textures::Texture* needs a context"));
  EXPECT_EQ(reload(same, context), "");
  EXPECT_EQ(reload(later, context), "");
  EXPECT_EQ(same.second, stone);
  EXPECT_EQ(later.second, stone);

  in_library.path = "";
  EXPECT_TRUE(reload(same, context).contains("has no name"));
  EXPECT_TRUE(reload(later, context).contains("had no name, and went with its module"));
}

TEST_F(ReloadedAssets, OneThatTheOldCodeWouldFreeIsNotKept) {
  const auto sound = std::make_shared<Sound>();
  const tain::Registry registry;
  const auto is_old_with = [&](const void* owner_of_code) {
    const auto code = tain::detail::load_as<std::uintptr_t>(owner_of_code);
    return tain::detail::ReplacementMap({code, code + 1}, registry, false)
        .refers_to_old(tain::type_of(sound), &sound);
  };
  EXPECT_TRUE(is_old_with(sound.get()));
  EXPECT_TRUE(is_old_with(tain::detail::control_block_of(sound)));
  EXPECT_FALSE(is_old_with(tain::detail::control_block_of(old.shared)));
}

}  // namespace module_asset_pointer_test
