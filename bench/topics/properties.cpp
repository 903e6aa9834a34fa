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

#include "baselines/flat_name_map.hpp"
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

/// An offset table that, as Tain does, refuses an object of another class.
struct CheckedOffsets {
  struct Class {
    std::uint64_t id;
  };
  struct Field {
    OffsetField field;
    std::uint64_t owner;
  };

  static constexpr Class character{1};
  const Class* type = &character;
  const Field* fields;

  [[nodiscard]] const Field* find(std::string_view name) const {
    return fields + (find_field<OffsetField>(character_offsets, name) - character_offsets.data());
  }
  template <class T>
  T get(const Field* handle, Character* object) const {
    const Field& own = *opaque(handle);
    return own.owner == opaque(type)->id ? value_or_default(get_field<T>(own.field, object)) : T{};
  }
  bool set(const Field* handle, Character* object, std::int32_t value) const {
    const Field& own = *opaque(handle);
    return own.owner == opaque(type)->id && set_field(own.field, object, value);
  }
};

struct FlatOffsets {
  FlatNameMap<OffsetField> fields{character_offsets};

  template <class T>
  T get_named(std::string_view name, Character* object) const {
    const OffsetField* field = opaque(this)->fields.find(name);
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

Expected work_out_directly(std::size_t size) {
  Expected expected;
  std::vector<Character> scene = make_scene(size);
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
#define BENCH_RTTR(make) make("RTTR", all.rttr, scene)
#else
#define BENCH_RTTR(make) Contender{"RTTR"}
#endif

struct Libraries {
  std::vector<CheckedOffsets::Field> checked_fields = [] {
    std::vector<CheckedOffsets::Field> fields;
    fields.reserve(character_offsets.size());
    for (const OffsetField& field : character_offsets)
      fields.push_back({field, CheckedOffsets::character.id});
    return fields;
  }();
  Tain tain;
  CheckedOffsets checked{.fields = checked_fields.data()};
  ByHand<OffsetField> offsets{character_offsets};
  ByHand<AccessorField> accessors{character_accessors};
  FlatOffsets flat;
  HashedOffsets hashed;
  Entt entt;
#ifdef BENCH_HAS_RTTR
  Rttr rttr;
#endif
};

void access_rows(Suite& suite, const Libraries& all, std::size_t size, const std::string& prefix,
                 const std::string& objects) {
  std::vector<Character> characters = make_scene(size);
  const Scene scene = characters;
  const auto reset = [scene] { std::ranges::copy(make_scene(scene.size()), scene.begin()); };
  const Expected expected = work_out_directly(size);
  const std::size_t handle_operations = scene.size() * integer_names.size();

  const char* const checked = "offset table, class checked";
  race(suite,
       {.id = prefix + "get",
        .title = "get an int through a handle, " + objects,
        .operations = handle_operations,
        .expected = expected.integers,
        .reset = reset,
        .contenders = {reader(checked, all.checked, scene), reader("Tain", all.tain, scene),
                       reader("offset table", all.offsets, scene), reader("macro list", all.accessors, scene),
                       reader("EnTT", all.entt, scene), BENCH_RTTR(reader)},
        .targets = {at_most("Tain", 1.1, {checked})}});

  race(suite,
       {.id = prefix + "set",
        .title = "set an int through a handle, " + objects,
        .operations = handle_operations,
        .expected = handle_operations + expected.after_writing,
        .reset = reset,
        .contenders = {writer(checked, all.checked, scene), writer("Tain", all.tain, scene),
                       writer("offset table", all.offsets, scene), writer("macro list", all.accessors, scene),
                       writer("EnTT", all.entt, scene), BENCH_RTTR(writer)},
        .targets = {at_most("Tain", 1.1, {checked})}});

  const char* const flat = "flat hash table";
  const char* const linear = "offset table, linear";
  const char* const map = "offset table, unordered_map";
  const char* const list = "macro list, linear";
  race(suite, {.id = prefix + "name",
               .title = "get each of the 16 properties by a run-time name, " + objects,
               .operations = scene.size() * character_offsets.size(),
               .expected = expected.members,
               .reset = reset,
               .contenders = {named_reader(flat, all.flat, scene), named_reader("Tain", all.tain, scene),
                              named_reader(linear, all.offsets, scene), named_reader(map, all.hashed, scene),
                              named_reader(list, all.accessors, scene), named_reader("EnTT", all.entt, scene),
                              BENCH_RTTR(named_reader)},
               .targets = {at_most("Tain", 0.7, {flat}), at_most("Tain", 0.5, {linear, map, list})}});
}

}  // namespace

void run_topic(Suite& suite) {
  const Libraries all;
  access_rows(suite, all, scene_size, "", "in 10,000 objects");
  access_rows(suite, all, 128, "cached-", "in 128 objects, which stay in the first-level cache");
}

}  // namespace bench
