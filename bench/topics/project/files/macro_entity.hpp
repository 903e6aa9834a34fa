// What every file of the hand-written game includes.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "macro_json.hpp"

enum class Tag : unsigned char { boolean, integer, real, string, vec3, team, link, integers };

template <class T>
constexpr Tag tag_of = Tag::integers;
template <>
inline constexpr Tag tag_of<bool> = Tag::boolean;
template <>
inline constexpr Tag tag_of<int> = Tag::integer;
template <>
inline constexpr Tag tag_of<float> = Tag::real;
template <>
inline constexpr Tag tag_of<std::string> = Tag::string;
template <>
inline constexpr Tag tag_of<Vec3> = Tag::vec3;
template <>
inline constexpr Tag tag_of<Team> = Tag::team;
template <>
inline constexpr Tag tag_of<Link> = Tag::link;

enum Flags : unsigned char { editable = 1, saved = 2 };

struct Field {
  std::string_view name;
  Tag tag;
  unsigned char flags;
  void* (*address)(void*);
};

#define FIELD(Class, member, flags)                 \
  {#member, tag_of<decltype(Class::member)>, flags, \
   [](void* object) -> void* { return &static_cast<Class*>(object)->member; }},

struct Entity;

struct Table {
  std::string_view name;
  std::span<const Field> fields;
  Entity* (*make)();
};

template <class T>
Entity* make() {
  return new T;
}

struct Entity {
  int points = 0;
  virtual ~Entity() = default;
  virtual void update(float seconds) = 0;
  virtual const Table& table() const = 0;
  virtual void save(Writer& out) const = 0;
  virtual bool load(std::string_view key, Reader& in) = 0;
};
