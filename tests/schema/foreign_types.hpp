// Classes with tags and extras, and the same as earlier builds had them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tain/heap.hpp>
#include <tain/markers.hpp>
#include <tain/tain.hpp>

namespace foreign_types {

using namespace tain::annotations;

struct Box {
  TAIN_CLASS(Box, named("Box"), renamed_from("Cube"))
  TAIN_MEMBER(size, editable, saved) int size = 1;
  TAIN_MEMBER(label, editable, saved) std::variant<int, std::string> label;
};

struct Ball {
  TAIN_CLASS(Ball, named("Ball"), versioned(1))
  TAIN_MEMBER(radius, editable, saved) int radius = 1;
  TAIN_MEMBER(rest, editable, saved, as_extras) tain::Tree rest;
  TAIN_MEMBER(halve, migrates_from(0)) static void halve(tain::Tree& tree) {
    const tain::Tree* const diameter = tree.find("diameter");
    if (diameter == nullptr) return;
    tree.set("radius", diameter->as<int>().value_or(0) / 2);
    tree.erase("diameter");
  }
};

using Shape = std::variant<Box, Ball>;

struct Light : tain::Object {
  TAIN_CLASS(Light, named("Light"), retired("Torch"))
  TAIN_MEMBER(power, editable, saved) int power = 1;
};

struct Spot : Light {
  TAIN_CLASS(Spot, named("Spot"), renamed_from("Cone"), tain::bases<Light>)
  TAIN_MEMBER(angle, editable, saved) int angle = 45;
};

struct Stage {
  TAIN_CLASS(Stage, named("Stage"))
  TAIN_MEMBER(shape, editable, saved, tagged_by("type")) Shape shape;
  TAIN_MEMBER(props, editable, saved,
              tagged_by("type")) std::map<std::string, std::vector<std::optional<Shape>>>
      props;
  TAIN_MEMBER(lights, editable, saved, tagged_by("kind")) std::vector<std::unique_ptr<Light>> lights;
  TAIN_MEMBER(key, editable, saved, tagged_by("kind")) std::shared_ptr<Light> key;
  TAIN_MEMBER(watched, editable, saved) std::shared_ptr<Light> watched;
};

struct UntaggedStage {
  TAIN_CLASS(UntaggedStage, named("Stage"))
  TAIN_MEMBER(shape, saved) Shape shape;
  TAIN_MEMBER(lights, saved) std::vector<std::unique_ptr<Light>> lights;
};

struct Item {
  TAIN_CLASS(Item, named("Item"), spelled(camel_case), retired("weight"))
  TAIN_MEMBER(item_id, editable, saved) int item_id = 0;
  TAIN_MEMBER(extras, editable, saved, as_extras) tain::Tree extras;
  TAIN_MEMBER(owner, editable, saved) std::optional<std::string> owner;
  TAIN_MEMBER(tags, editable, saved) std::vector<std::string> tags;
};

struct Chest {
  TAIN_CLASS(Chest, named("Chest"))
  TAIN_MEMBER(items, editable, saved) std::vector<Item> items;
  TAIN_MEMBER(lid, editable, saved) Item lid{.item_id = 5, .extras = {}, .owner = {}, .tags = {}};
  TAIN_MEMBER(rest, editable, saved, as_extras) tain::Tree rest;
};

struct StageActor : tain::Object, Stage {
  TAIN_CLASS(StageActor, named("StageActor"), tain::bases<Stage>)
};

struct ChestActor : tain::Object, Chest {
  TAIN_CLASS(ChestActor, named("ChestActor"), tain::bases<Chest>)
};

inline const tain::Registry& foreign_registry() {
  static const tain::Registry registry = [] {
    tain::Registry made;
    made.add<StageActor, Spot, ChestActor>().value();
    return made;
  }();
  return registry;
}

}  // namespace foreign_types
