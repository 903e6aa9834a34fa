// Reading and writing properties through a cached handle, and reading them by name.
//
// The object, its type, the handle and the name are made opaque for every single operation, so no
// contender's checks are hoisted out of the loop. EnTT and RTTR get a typed reference to the
// object, which is their cheapest way in.

#include <algorithm>
#include <array>
#include <cstdint>
#include <entt/core/hashed_string.hpp>
#include <entt/meta/factory.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>
#include <span>
#include <string>
#include <string_view>
#include <tain/tain.hpp>
#include <vector>

#ifdef BENCH_HAS_RTTR
#include <rttr/registration>
#endif

#include "baselines/name_map.hpp"
#include "baselines/tables.hpp"
#include "harness/opaque.hpp"
#include "harness/timing.hpp"
#include "workload/character.hpp"

namespace bench {
namespace {

using Scene = std::span<Character>;

#define BENCH_NAME(member) std::string_view{#member},
constexpr std::array integer_names{BENCH_CHARACTER_INTEGERS(BENCH_NAME)};
constexpr std::array float_names{BENCH_CHARACTER_FLOATS(BENCH_NAME)};
#undef BENCH_NAME

// Reading gives a copy of the value in every library, and a default one on failure.
template <class T>
T value_or_default(const T* value) {
  return value != nullptr ? *value : T{};
}

// Each library below offers `find` for a handle, `get` and `set` through one, and `get_named`.

struct Tain {
  const tain::Type* type = &tain::type_of<Character>();

  [[nodiscard]] tain::View view(void* object) const { return tain::View{*opaque(type), object}; }
  [[nodiscard]] const tain::Property* find(std::string_view name) const { return type->find_property(name); }
  template <class T>
  T get(const tain::Property* handle, Character* object) const {
    return value_or_default(opaque(handle)->get_if<T>(view(object)));
  }
  bool set(const tain::Property* handle, Character* object, std::int32_t value) const {
    return opaque(handle)->set(view(object), value).has_value();
  }
  template <class T>
  T get_named(std::string_view name, Character* object) const {
    return tain::get<T>(view(object), name).value_or(T{});
  }
};

struct TainFindProperty : Tain {
  template <class T>
  T get_named(std::string_view name, Character* object) const {
    const tain::View erased = view(object);
    const tain::Property* property = erased.type().find_property(name);
    return property != nullptr ? value_or_default(property->get_if<T>(erased)) : T{};
  }
};

template <class Field>
struct ByHand {
  std::span<const Field> fields;

  [[nodiscard]] const Field* find(std::string_view name) const {
    return find_field(opaque(this)->fields, name);
  }
  template <class T>
  T get(const Field* handle, Character* object) const {
    return value_or_default(get_field<T>(*opaque(handle), object));
  }
  bool set(const Field* handle, Character* object, std::int32_t value) const {
    return set_field(*opaque(handle), object, value);
  }
  template <class T>
  T get_named(std::string_view name, Character* object) const {
    const Field* field = find(name);
    return field != nullptr ? value_or_default(get_field<T>(*field, object)) : T{};
  }
};

struct HashedOffsets {
  NameMap<OffsetField> fields;

  HashedOffsets() {
    for (const OffsetField& field : character_offsets) fields.emplace(field.name, field);
  }
  template <class T>
  T get_named(std::string_view name, Character* object) const {
    const auto found = opaque(this)->fields.find(name);
    return found != fields.end() ? value_or_default(get_field<T>(found->second, object)) : T{};
  }
};

struct Entt {
  entt::meta_type type;

  Entt() {
    entt::meta_factory<Character> factory;
#define BENCH_REGISTER(member) factory.data<&Character::member>(#member);
    BENCH_CHARACTER_MEMBERS(BENCH_REGISTER)
#undef BENCH_REGISTER
    type = entt::resolve<Character>();
  }
  [[nodiscard]] entt::meta_data find(std::string_view name) const {
    return opaque(this)->type.data(entt::hashed_string::value(name.data(), name.size()));
  }
  template <class T>
  T get(const entt::meta_data& handle, Character* object) const {
    const entt::meta_any value = opaque(&handle)->get(*object);
    return value_or_default(value.try_cast<T>());
  }
  bool set(const entt::meta_data& handle, Character* object, std::int32_t value) const {
    return opaque(&handle)->set(*object, value);
  }
  template <class T>
  T get_named(std::string_view name, Character* object) const {
    const entt::meta_data handle = find(name);
    return handle ? get<T>(handle, object) : T{};
  }
};

#ifdef BENCH_HAS_RTTR
struct Rttr {
  rttr::type type = rttr::type::get<Character>();

  Rttr() {
    rttr::registration::class_<Character> registration{"Character"};
#define BENCH_REGISTER(member) registration.property(#member, &Character::member);
    BENCH_CHARACTER_MEMBERS(BENCH_REGISTER)
#undef BENCH_REGISTER
  }
  [[nodiscard]] rttr::property find(std::string_view name) const {
    return opaque(this)->type.get_property({name.data(), name.size()});
  }
  template <class T>
  T get(const rttr::property& handle, Character* object) const {
    const rttr::variant value = opaque(&handle)->get_value(*object);
    return value.is_type<T>() ? value.get_value<T>() : T{};
  }
  bool set(const rttr::property& handle, Character* object, std::int32_t value) const {
    return opaque(&handle)->set_value(*object, value);
  }
  template <class T>
  T get_named(std::string_view name, Character* object) const {
    return get<T>(find(name), object);
  }
};
#endif

/// A pass that sums `work(handle, object)` over each character's integers. With six operations to
/// an object the loop measures the access, not the memory bus.
template <class Library, class Work>
auto over_handles(const Library& library, Scene scene, Work work) {
  std::vector<decltype(library.find({}))> handles;
  handles.reserve(integer_names.size());
  for (const std::string_view name : integer_names) handles.push_back(library.find(name));
  return [library, scene, work, handles] {
    // Locals, which a write to the object cannot alias.
    const Library local = library;
    const auto all = std::span{handles}.template first<integer_names.size()>();
    Checksum sum = 0;
    for (Character& character : scene) {
// A loop of six would cost as much as the accesses, and pull every ratio toward one.
#pragma GCC unroll 6
      for (const auto& handle : all) sum += work(local, handle, opaque(&character));
    }
    return sum;
  };
}

template <class Library>
Contender reader(const char* name, const Library& library, Scene scene) {
  const auto read = [](const Library& local, const auto& handle, Character* object) {
    return fold(local.template get<std::int32_t>(handle, object));
  };
  return {.name = name, .pass = over_handles(library, scene, read)};
}

constexpr std::int32_t written = 75;

template <class Library>
Contender writer(const char* name, const Library& library, Scene scene) {
  const auto write = [](const Library& local, const auto& handle, Character* object) {
    return fold(local.set(handle, object, opaque(written)));
  };
  return {
      .name = name, .pass = over_handles(library, scene, write), .digest = [scene] { return digest(scene); }};
}

template <class Library>
Contender named_reader(const char* name, const Library& library, Scene scene) {
  // Copies, so that no look-up can succeed by comparing the addresses of two literals.
  std::vector<std::string> names;
  names.reserve(character_offsets.size());
  for (const OffsetField& field : character_offsets) names.emplace_back(field.name);
  const auto pass = [&library, scene, names] {
    Checksum sum = 0;
    for (Character& character : scene) {
      const std::string* next = names.data();
      const auto read = [&]<class T>(std::size_t count) {
        for (const std::string* end = next + count; next != end; ++next) {
          const std::string_view key = opaque(std::string_view{*next});
          sum += fold(library.template get_named<T>(key, opaque(&character)));
        }
      };
      read.template operator()<std::string>(1);
      read.template operator()<std::int32_t>(integer_names.size());
      read.template operator()<float>(float_names.size());
      read.template operator()<bool>(1);
      read.template operator()<Faction>(1);
      read.template operator()<Vec3>(1);
    }
    return sum;
  };
  return {.name = name, .pass = pass};
}

struct Expected {
  Checksum integers = 0;
  Checksum members = 0;
  Checksum after_writing = 0;
};

Expected work_out_directly() {
  Expected expected;
  std::vector<Character> scene = make_scene();
  for (Character& character : scene) {
#define BENCH_READ(member) expected.members += fold(character.member);
#define BENCH_READ_AND_WRITE(member)           \
  expected.integers += fold(character.member); \
  character.member = written;
    BENCH_CHARACTER_MEMBERS(BENCH_READ)
    BENCH_CHARACTER_INTEGERS(BENCH_READ_AND_WRITE)
#undef BENCH_READ_AND_WRITE
#undef BENCH_READ
  }
  expected.after_writing = digest(scene);
  return expected;
}

#ifdef BENCH_HAS_RTTR
#define BENCH_RTTR(make) make("RTTR", rttr, scene)
#else
#define BENCH_RTTR(make) Contender{"RTTR"}
#endif

}  // namespace

void run_topic(Suite& suite) {
  std::vector<Character> characters = make_scene();
  const Scene scene = characters;
  const auto reset = [scene] { std::ranges::copy(make_scene(), scene.begin()); };
  const Expected expected = work_out_directly();
  const std::size_t handle_operations = scene.size() * integer_names.size();

  const TainFindProperty tain_find;
  const Tain tain;
  const ByHand<OffsetField> offsets{character_offsets};
  const ByHand<AccessorField> accessors{character_accessors};
  const HashedOffsets hashed;
  const Entt entt;
#ifdef BENCH_HAS_RTTR
  const Rttr rttr;
#endif

  race(suite, {.id = "get",
               .title = "get an int through a handle",
               .operations = handle_operations,
               .expected = expected.integers,
               .reset = reset,
               .contenders = {reader("Tain", tain, scene), reader("offset table", offsets, scene),
                              reader("macro list", accessors, scene), reader("EnTT", entt, scene),
                              BENCH_RTTR(reader)},
               .targets = {at_most("Tain", 1.25, {"offset table"})}});

  race(suite, {.id = "set",
               .title = "set an int through a handle",
               .operations = handle_operations,
               .expected = handle_operations + expected.after_writing,
               .reset = reset,
               .contenders = {writer("Tain", tain, scene), writer("offset table", offsets, scene),
                              writer("macro list", accessors, scene), writer("EnTT", entt, scene),
                              BENCH_RTTR(writer)},
               .targets = {at_most("Tain", 1.25, {"offset table"})}});

  const char* const get = "Tain, get";
  const char* const find = "Tain, find_property";
  const char* const linear = "offset table, linear";
  const char* const map = "offset table, unordered_map";
  const char* const list = "macro list, linear";
  race(suite, {.id = "name",
               .title = "get each of the 16 properties by a run-time name",
               .operations = scene.size() * character_offsets.size(),
               .expected = expected.members,
               .reset = reset,
               .contenders = {named_reader(get, tain, scene), named_reader(find, tain_find, scene),
                              named_reader(linear, offsets, scene), named_reader(map, hashed, scene),
                              named_reader(list, accessors, scene), named_reader("EnTT", entt, scene),
                              BENCH_RTTR(named_reader)},
               .targets = {at_most(get, 0.5, {linear, map, list}), faster(get, 5, "EnTT"),
                           at_most(find, 0.5, {linear, map, list}), faster(find, 5, "EnTT")}});
}

}  // namespace bench
