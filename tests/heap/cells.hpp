// A managed class for each way in which the collector treats one, behind an interface that lists their Refs.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <tain/heap.hpp>
#include <utility>
#include <vector>

namespace cells {

using namespace tain::annotations;
using tain::Ref;
using tain::RefList;

struct Cell;
using Refs = std::vector<Ref<Cell>>;

/// Where an object has Refs. Getting these sets off no barrier.
struct Places {
  std::vector<Ref<Cell>*> refs{};
  std::vector<Refs*> vectors{};
  std::vector<RefList<Cell>*> lists{};

  [[nodiscard]] Refs all() const {
    Refs found;
    for (const Ref<Cell>* const ref : refs) found.push_back(*ref);
    for (const Refs* const vector : vectors) found.insert(found.end(), vector->begin(), vector->end());
    for (const RefList<Cell>* const list : lists) found.insert(found.end(), list->begin(), list->end());
    return found;
  }
};

/// It has no Refs.
struct Cell : tain::Object {
  TAIN_CLASS(Cell)
  TAIN_MEMBER(uses, editable) int uses = 0;
  std::shared_ptr<bool> is_dead = std::make_shared<bool>(false);

  Cell() = default;
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  ~Cell() override { *is_dead = true; }

  virtual Places places() { return {}; }
};

struct Pair {
  TAIN_CLASS(Pair)
  TAIN_MEMBER(refs, editable) std::array<Ref<Cell>, 2> refs;
};

struct Direct : Cell {
  TAIN_CLASS(Direct, tain::bases<Cell>)
  TAIN_MEMBER(next, editable) Ref<Cell> next;
  TAIN_MEMBER(pair, editable) Pair pair;
  Places places() override { return {{&next, pair.refs.data(), &pair.refs[1]}}; }
};

struct Padding {
  virtual ~Padding() = default;
  std::size_t words[3]{};
};

/// Its Object is not at its start, and it has more Refs than are unrolled.
struct Wide : Padding, Direct {
  TAIN_CLASS(Wide, tain::bases<Direct>, tain::partial)
  TAIN_MEMBER(more, editable) Ref<Cell> more[2];
  TAIN_MEMBER(many, editable) Ref<Cell> many[20];
  Places places() override {
    return {{&next, pair.refs.data(), &pair.refs[1], &more[1], &many[0], &many[19]}};
  }
};

struct Listed : Cell {
  TAIN_CLASS(Listed, tain::bases<Cell>)
  TAIN_MEMBER(items, editable) RefList<Cell> items;
  TAIN_MEMBER(spares, editable) RefList<Cell> spares;
  Places places() override { return {.lists = {&items, &spares}}; }
};

struct Mixed : Direct {
  TAIN_CLASS(Mixed, tain::bases<Direct>)
  TAIN_MEMBER(items, editable) RefList<Cell> items;
  TAIN_MEMBER(vector, editable) Refs vector;
  Places places() override { return {{&next, pair.refs.data(), &pair.refs[1]}, {&vector}, {&items}}; }
};

struct Part {
  TAIN_CLASS(Part)
  TAIN_MEMBER(next, editable) Ref<Cell> next;
  TAIN_MEMBER(vector, editable) Refs vector;
  TAIN_MEMBER(items, editable) RefList<Cell> items;
  Places places() { return {{&next}, {&vector}, {&items}}; }
};

/// Only the general tracer finds all of its Refs.
struct Owner : Cell {
  TAIN_CLASS(Owner, tain::bases<Cell>)
  TAIN_MEMBER(items, editable) RefList<Cell> items;
  TAIN_MEMBER(part) std::unique_ptr<Part> part = std::make_unique<Part>();
  Places places() override { return {{&part->next}, {&part->vector}, {&items, &part->items}}; }
};

struct Sharer : Cell {
  TAIN_CLASS(Sharer, tain::bases<Cell>)
  TAIN_MEMBER(part) std::shared_ptr<Part> part;
  Places places() override { return part->places(); }
};

struct Linker : Cell {
  TAIN_CLASS(Linker, tain::bases<Cell>)
  TAIN_MEMBER(link, saved, as_link) Cell* link = nullptr;
};

}  // namespace cells
