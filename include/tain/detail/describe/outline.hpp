// What a backend says about a type: its members, their names and their annotations.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <tain/detail/describe/lists.hpp>
#include <tain/detail/describe/marks.hpp>
#include <tain/detail/describe/mistake.hpp>

namespace tain::detail {

// The table builder defines these. A backend only carries them from a member's C++ type to its entry.
struct Field;
struct Accessor;
struct CallData;
template <class Stored>
struct FieldOf;
template <class BitField>
struct BitFieldAccessorOf;
template <class Callee, Flags Roles>
struct CallDataOf;
template <class T>
consteval bool has_adapter() noexcept;

struct Member {
  const char* name = "";
  std::size_t offset = 0;
  const Marks* marks = nullptr;
  const Field* field = nullptr;
  const Accessor* bits = nullptr;
  bool is_bit_field = false;
  bool is_plain = false;  // of a plain struct: a type that cannot be stored is opaque, not a mistake
  Flags implied_flags = 0;
};

struct Method {
  const char* name = "";
  const Marks* marks = nullptr;
  const CallData* call_data = nullptr;
  std::size_t members_before = 0;
};

struct ParameterInfo {
  const char* name = "";
  const Marks* marks = &marks_of<>;
};

struct Parent {
  const Field* field = nullptr;
  std::size_t offset = 0;
};

struct Constant {
  const char* name = "";
  const Marks* marks = nullptr;
  std::uint64_t bits = 0;
};

/// Stand-ins for the type of a member that has none to show.
struct AnonymousUnion {};
struct VirtualBase {};

/// A backend fills this twice: first with no room, to count, and then with exactly enough.
template <class Entry>
struct EntryBuffer {
  Entry* entries = nullptr;
  std::size_t room = 0;
  std::size_t count = 0;

  constexpr void add(const Entry& entry) noexcept {
    if (count < room) entries[count] = entry;
    ++count;
  }
};

struct OutlineBuilder {
  EntryBuffer<Member> members;
  EntryBuffer<Method> methods;
  EntryBuffer<Parent> parents;
  EntryBuffer<Constant> constants;
  Mistake mistake;
};

/// The class, or one of its bases, tells its dynamic type: it is a tain::Object or an engine's own root.
template <class T>
concept Dynamic = __is_class(T) && requires(const T& object) { tain_dynamic_type(object); };

template <class Enum>
constexpr std::uint64_t bits_of(Enum value) noexcept {
  // Widening to a signed type first keeps a negative value negative.
  using Underlying = std::underlying_type_t<Enum>;
  using Wide = std::conditional_t<std::is_signed_v<Underlying>, std::int64_t, std::uint64_t>;
  return static_cast<std::uint64_t>(static_cast<Wide>(value));
}

}  // namespace tain::detail
