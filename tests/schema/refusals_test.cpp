// A save fails where it would lose a derived object's members, or write what no load could read.
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <tain/scene.hpp>

#include "schema/formats.hpp"

namespace refusals_test {

using namespace tain::annotations;

/// It can hold what its adapter refuses.
struct Percent {
  int value = 0;
};

/// Its form has only the tens.
struct Rough {
  int value = 0;
  friend bool operator<(Rough a, Rough b) { return a.value < b.value; }
};

}  // namespace refusals_test

template <>
struct tain::Adapter<refusals_test::Percent> {
  using Form = int;
  static int to_form(refusals_test::Percent percent) { return percent.value; }
  static Result<refusals_test::Percent> from_form(int value) {
    if (value > 100) return std::unexpected(Error(ErrorCode::out_of_range, "over 100"));
    return refusals_test::Percent{value};
  }
};

template <>
struct tain::Adapter<refusals_test::Rough> {
  using Form = int;
  static int to_form(refusals_test::Rough rough) { return rough.value / 10; }
  static refusals_test::Rough from_form(int tens) { return {tens * 10}; }
};

namespace refusals_test {

using formats::fails;
using formats::problem;
using tain::ErrorCode;

/// It has no type function.
struct Shape {
  TAIN_CLASS(Shape)
  virtual ~Shape() = default;
  TAIN_MEMBER(colour, saved, editable) int colour = 0;
};
struct Circle : Shape {
  int radius = 1;
};

struct Node {
  TAIN_CLASS(Node)
  virtual ~Node() = default;
  [[nodiscard]] virtual const tain::Type& type() const;
  friend const tain::Type& tain_dynamic_type(const Node& node) { return node.type(); }
  TAIN_MEMBER(x, saved, editable) int x = 0;
};
const tain::Type& Node::type() const { return tain::type_of<Node>(); }
/// It lacks its override.
struct Sprite : Node {
  int frame = 0;
};

struct Part : tain::Object {
  TAIN_CLASS(Part, bases<tain::Object>)
};
struct Emitter : Part {
  TAIN_CLASS(Emitter, bases<Part>)
  explicit Emitter(int its_rate) : rate(its_rate) {}
  TAIN_MEMBER(rate, saved) int rate;
};

struct Tag {
  TAIN_CLASS(Tag)
  TAIN_MEMBER(name, saved) int name = 0;
  TAIN_MEMBER(serial, transient) int serial = 0;
  friend auto operator<=>(const Tag&, const Tag&) = default;
};

struct Canvas : tain::Object {
  TAIN_CLASS(Canvas, bases<tain::Object>)
  TAIN_MEMBER(node, saved, editable) std::shared_ptr<Node> node;
  TAIN_MEMBER(managed, saved) tain::Ref<Part> managed;
};

class Refusals : public formats::EveryFormat {
 protected:
  static tain::Result<std::string> try_save(tain::View object) { return GetParam().save(object, {}); }
};
RUN_ON_EVERY_FORMAT(Refusals);

struct Sketch {
  TAIN_CLASS(Sketch)
  TAIN_MEMBER(shapes, saved, editable) std::vector<std::unique_ptr<Node>> shapes;
  TAIN_MEMBER(node, saved, editable) std::shared_ptr<Node> node;
  TAIN_MEMBER(part, saved) std::unique_ptr<Part> part;
  TAIN_MEMBER(opacity, saved) Percent opacity;
  TAIN_MEMBER(layers, saved) std::map<Rough, int> layers;
  TAIN_MEMBER(tags, saved) std::set<Tag> tags;
};

TEST_P(Refusals, ADerivedObjectIsNotSavedAsItsBase) {
  const Circle circle;
  const Sprite sprite;
  EXPECT_TRUE(fails(try_save(static_cast<const Shape&>(circle)), ErrorCode::wrong_type,
                    {"derives from", "Shape", "tain::Object", "tain_dynamic_type"}));
  EXPECT_TRUE(fails(try_save(static_cast<const Node&>(sprite)), ErrorCode::wrong_type, {"override"}));

  Sketch sketch;
  sketch.shapes.push_back(std::make_unique<Node>());
  sketch.node = std::make_shared<Node>();
  EXPECT_EQ(problem(try_save(sketch)), "");
  EXPECT_EQ(problem(try_save(Shape())), "");
  sketch.node = std::make_shared<Sprite>();
  EXPECT_TRUE(fails(try_save(sketch), ErrorCode::wrong_type, {"Sketch.node", "override"}));
  sketch.shapes[0] = std::make_unique<Sprite>();
  EXPECT_TRUE(fails(try_save(sketch), ErrorCode::wrong_type, {"Sketch.shapes[0]"}));
  EXPECT_TRUE(fails(GetParam().save(sketch, {.omit_defaults = true}), ErrorCode::wrong_type, {"shapes[0]"}));
}

struct Stage {
  TAIN_CLASS(Stage)
  TAIN_MEMBER(node, saved) std::shared_ptr<Node> node = std::make_shared<Node>();
};

TEST_P(Refusals, HoldForAValueThatLooksLikeItsDefault) {
  EXPECT_EQ(problem(GetParam().save(Stage(), {.omit_defaults = true})), "");
  EXPECT_TRUE(fails(GetParam().save(Stage{std::make_shared<Sprite>()}, {.omit_defaults = true}),
                    ErrorCode::wrong_type, {"Stage.node"}));
}

TEST(RefusedCopies, ADerivedObjectIsNotCopiedAsItsBase) {
  const Circle circle;
  const Shape& shape = circle;
  EXPECT_TRUE(fails(tain::clone(shape), ErrorCode::wrong_type, {"derives from"}));
  EXPECT_TRUE(fails(tain::diff(Shape(), shape), ErrorCode::wrong_type, {"derives from"}));

  Sketch plain;
  plain.shapes.push_back(std::make_unique<Node>());
  Sketch round;
  round.shapes.push_back(std::make_unique<Sprite>());
  EXPECT_TRUE(fails(tain::clone(round), ErrorCode::wrong_type, {"derives from"}));
  EXPECT_TRUE(fails(tain::diff(plain, round), ErrorCode::wrong_type, {"shapes[0]"}));
  EXPECT_TRUE(fails(tain::diff(Sketch(), round), ErrorCode::wrong_type, {"shapes[0]"}));
}

TEST_P(Refusals, WhatNoLoadCouldReadIsNotSaved) {
  Sketch sketch;
  sketch.layers = {{{10}, 1}, {{20}, 2}};
  sketch.tags = {{1, 1}, {2, 1}};
  EXPECT_EQ(problem(try_save(sketch)), "");
  sketch.tags.insert({2, 2});
  EXPECT_TRUE(fails(try_save(sketch), ErrorCode::ambiguous, {"Sketch.tags[2]"}));
  sketch.layers[{21}] = 3;
  EXPECT_TRUE(fails(try_save(sketch), ErrorCode::ambiguous, {"Sketch.layers[2]"}));
  sketch.opacity.value = 101;
  EXPECT_TRUE(fails(try_save(sketch), ErrorCode::out_of_range, {"Sketch.opacity", "over 100"}));
  sketch.part = tain::make_unique<Emitter>(3);
  EXPECT_TRUE(
      fails(try_save(sketch), ErrorCode::unsupported, {"Sketch.part", "Emitter", "default constructor"}));
}

TEST(RefusedScenes, HaveAnObjectThatCannotBeMadeOrIsSeenInPart) {
  tain::Heap heap;
  const tain::Ref<Canvas> canvas = heap.create<Canvas>();
  canvas->managed = heap.create<Emitter>(3);
  EXPECT_TRUE(fails(tain::json::save(canvas), ErrorCode::unsupported, {"Emitter", "default constructor"}));
  EXPECT_TRUE(fails(tain::binary::save(canvas), ErrorCode::unsupported, {"Emitter", "default constructor"}));
  canvas->managed = nullptr;
  canvas->node = std::make_shared<Sprite>();
  EXPECT_TRUE(fails(tain::json::save(canvas), ErrorCode::wrong_type, {"node", "override"}));
  EXPECT_TRUE(fails(tain::binary::save(canvas), ErrorCode::wrong_type, {"node", "override"}));
  EXPECT_TRUE(fails(tain::clone_graph(heap, canvas), ErrorCode::wrong_type, {"override"}));
}

}  // namespace refusals_test
