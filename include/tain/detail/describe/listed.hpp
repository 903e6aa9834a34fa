// Reads the lists that the marker macros leave. Both backends read TAIN_DESCRIBE and TAIN_ENUM this way.
#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>

#include <tain/detail/describe/compiler.hpp>
#include <tain/detail/describe/layout.hpp>
#include <tain/detail/describe/lists.hpp>
#include <tain/detail/describe/name_writer.hpp>
#include <tain/detail/describe/outline.hpp>

namespace tain::detail {

template <class Signature>
struct Pick {
  template <class Owner>
  constexpr auto operator()(Signature Owner::* function) const noexcept {
    return function;
  }
  template <class Same = Signature>
  constexpr auto operator()(std::type_identity_t<Same>* function) const noexcept {
    return function;
  }
};

struct PickOnly {
  template <class Pointer>
  constexpr Pointer operator()(Pointer function) const noexcept {
    return function;
  }
};

constexpr PickOnly picker_among() noexcept { return {}; }
template <class Signature>
constexpr Pick<Signature> picker_among(Overload<Signature> /*unused*/, auto... /*rest*/) noexcept {
  return {};
}
constexpr auto picker_among(auto /*first*/, auto... rest) noexcept { return picker_among(rest...); }

constexpr Bases<> bases_among() noexcept { return {}; }
template <class... Base>
constexpr Bases<Base...> bases_among(Bases<Base...> found, auto... /*rest*/) noexcept {
  return found;
}
constexpr auto bases_among(auto /*first*/, auto... rest) noexcept { return bases_among(rest...); }

/// A listed function. A call that leaves arguments out goes by name, which is what supplies the defaults;
/// among overloads it could reach another function, so there it is not offered.
template <class Self, auto Function, class ByName, bool Overloaded>
struct ListedCallee {
  using Owner = Self;
  static constexpr auto pointer = Function;

  template <class Target, class... Argument>
    requires(!Overloaded)
  static auto call_with_defaults(Target* self, Argument&&... arguments)
      -> decltype(ByName{}(self, std::forward<Argument>(arguments)...)) {
    return ByName{}(self, std::forward<Argument>(arguments)...);
  }

  static consteval ParameterInfo parameter(std::size_t /*index*/) noexcept { return {}; }
};

template <class Call>
struct ThroughPointer {
  template <class Target, class... Argument>
  auto operator()(Target* self, Argument&&... arguments) const
      -> decltype(Call{}(*self, std::forward<Argument>(arguments)...)) {
    return Call{}(*self, std::forward<Argument>(arguments)...);
  }
};

template <class Self, class Stored, class Get, class Set>
struct ListedBitField {
  using Owner = Self;
  using Value = Stored;
  static Value get(const Owner& owner) noexcept { return Get{}(owner); }
  static void set(Owner& owner, Value value) noexcept { Set{}(owner, value); }
};

template <class Stored>
inline constexpr Placement placement_of{
    .size = sizeof(Stored),
    .of = std::is_empty_v<Stored> ? Placement::Of::empty
          : __is_class(std::remove_all_extents_t<Stored>) && !__is_same(Stored, std::string)
              ? Placement::Of::object
              : Placement::Of::value};
template <class Element>
inline constexpr Placement placement_of<Element[]>{};

/// Takes the entries of one list. In TAIN_DESCRIBE a member is editable and saved unless it says otherwise.
template <class T, bool BareIsPlain>
struct ListSink {
  using Self = T;
  OutlineBuilder& out;
  /// Where the members lie, if there is room.
  EntryBuffer<Placement> places{};
  /// The most that bit-fields and references can take, with the padding before them.
  std::size_t unplaced = 0;
  /// Those of all entries.
  Flags flags = 0;
  bool all_transient = true;

  template <class Stored, auto... Annotation>
  constexpr void data(const char* name, Pack<Annotation...> /*unused*/, std::size_t offset,
                      std::size_t alignment) noexcept {
    out.members.add(member<Stored, Annotation...>(name, offset));
    if (places.room != 0)
      places.add({name, offset, placement_of<Stored>.size, alignment, placement_of<Stored>.of});
  }

  /// A bit-field or a reference.
  template <class Stored, auto... Annotation, class Get, class Set>
  constexpr void unaddressed(const char* name, Pack<Annotation...> /*unused*/, Get /*unused*/,
                             Set /*unused*/) noexcept {
    Member entry = member<Stored, Annotation...>(name, 0);
    unplaced += 2 * sizeof(std::conditional_t<std::is_reference_v<Stored>, void*, Stored>);
    if constexpr (!std::is_reference_v<Stored> && !std::is_const_v<Stored>) {
      entry.bits = &BitFieldAccessorOf<ListedBitField<T, Stored, Get, Set>>::value;
      entry.is_bit_field = true;
    }
    out.members.add(entry);
  }

  constexpr void not_data(const char* name) noexcept {
    out.mistakes.note(
        "@::% is a function or a static member; mark a function callable, getter or setter. "
        "If there is no such member, mend the marker's name",
        name);
  }

  template <auto... Annotation, class Locate, class Call, class StaticCall>
  constexpr void function(const char* name, Pack<Annotation...> /*unused*/, Locate /*unused*/,
                          Call /*unused*/, StaticCall /*unused*/) noexcept {
    using Picker = decltype(picker_among(Annotation...));
    flags |= Pack<Annotation...>::flags;
    if constexpr (std::is_invocable_v<Locate, T*, Picker>) {
      constexpr auto pointer = std::invoke_result_t<Locate, T*, Picker>::value;
      using Pointer = std::remove_const_t<decltype(pointer)>;
      constexpr bool is_member = std::is_member_function_pointer_v<Pointer>;
      if constexpr (is_member || std::is_function_v<std::remove_pointer_t<Pointer>>) {
        using ByName = std::conditional_t<is_member, ThroughPointer<Call>, StaticCall>;
        using Callee = ListedCallee<T, pointer, ByName, !std::is_same_v<Picker, PickOnly>>;
        constexpr Flags roles = Pack<Annotation...>::flags & (flag::function_roles | flag::as_link);
        const CallData* call_data = &CallDataOf<Callee, roles>::value;
        if constexpr ((Pack<Annotation...>::flags & flag::retyping) != 0)
          call_data = &RetypedGetterOf<Callee, roles, Annotation...>::value;
        out.methods.add({name, &marks_of<Annotation...>, call_data, out.members.count});
      } else {
        out.mistakes.note("@::% is a data member; its annotation belongs on a function", name);
      }
    } else {
      out.mistakes.note(
          "@::% is missing, overloaded or a template; pick an overload with tain::with_signature<R(Args...)>",
          name);
    }
  }

  template <auto... Annotation, class Enum>
  constexpr void enumerator(const char* name, Pack<Annotation...> /*unused*/, Enum value) noexcept {
    out.constants.add({name, &marks_of<Annotation...>, bits_of(value)});
  }

 private:
  template <class Stored, auto... Annotation>
  constexpr Member member(const char* name, std::size_t offset) noexcept {
    constexpr Flags own = Pack<Annotation...>::flags;
    constexpr bool bare = (own & (flag::class_wide | flag::transient)) == 0;
    constexpr Flags implied = BareIsPlain && bare ? flag::editable | flag::saved : 0;
    flags |= own | implied;
    if constexpr ((own & flag::transient) == 0) all_transient = false;
    Member entry{
        .name = name,
        .offset = offset,
        .marks = &marks_of<Annotation...>,
        .field = &FieldOf<std::conditional_t<(own & flag::as_link) != 0, Linked<Stored>, Stored>>::value,
        .implied_flags = implied};
    if constexpr ((own & flag::retyping) != 0) entry.field = &RetypedFieldOf<Stored, Annotation...>::value;
    return entry;
  }
};

/// Looks through a list for `as_factory` alone, and so asks for no member's table.
template <class T>
struct FactorySink {
  using Self = T;
  bool is_found = false;

  template <class Stored>
  constexpr void data(auto... /*unused*/) noexcept {}
  template <class Stored>
  constexpr void unaddressed(auto... /*unused*/) noexcept {}
  constexpr void not_data(const char* /*name*/) noexcept {}
  constexpr void function(const char* /*name*/, auto pack, auto... /*unused*/) noexcept {
    is_found = is_found || (pack.flags & flag::as_factory) != 0;
  }
};

/// False for an empty class, an interface, and a tain::Object that adds nothing.
template <class T>
consteval bool has_room_for_data() noexcept {
  // Naming T keeps tain::Object, which is only declared here, from being looked at too early.
  using Root = std::conditional_t<sizeof(T) != 0, Object, T>;
  if constexpr (std::is_base_of_v<Root, T>) {
    return sizeof(T) > sizeof(Root);
  } else {
    return std::is_polymorphic_v<T> ? sizeof(T) > sizeof(void*) : !std::is_empty_v<T>;
  }
}

inline constexpr const char* only_in_lists =
    "@ has and_the_rest, which belongs only in TAIN_DESCRIBE; remove it";

inline constexpr const char* lists_overlap =
    "@ is a union, and has properties that overlap; keep only one of its members";

template <class T>
consteval void outline_list(OutlineBuilder& out) noexcept {
  ListSink<T, true> sink{out};
  tain_list(Tag<T>{}, sink);
}

template <class T, auto... Annotation>
auto bases_in(Heading<T, Annotation...> /*unused*/) -> decltype(bases_among(Annotation...));

template <class T, class Base>
consteval void outline_listed_base(OutlineBuilder& out) noexcept {
  if constexpr (!std::is_base_of_v<Base, T> || std::is_same_v<Base, T>) {
    out.mistakes.note("@ does not derive from %; take it out of tain::bases",
                      NameOf<Base>::value.text.data());
  } else if constexpr (!can_cast_down<Base, T>) {
    out.mistakes.note("@ has the virtual base %, which has no fixed offset; make it an ordinary base",
                      NameOf<Base>::value.text.data());
  } else {
    out.parents.add({&FieldOf<Base>::value, base_offset<T, Base>()});
  }
}

template <class T, class... Base>
consteval void outline_listed_bases(OutlineBuilder& out, Bases<Base...> /*unused*/) noexcept {
  // Naming T keeps tain::Object, which is only declared here, from being looked at too early.
  using Root = std::conditional_t<sizeof(T) != 0, Object, T>;
  if constexpr (std::is_base_of_v<Root, T> && !std::is_same_v<Root, T> &&
                !(std::is_base_of_v<Root, Base> || ...)) {
    outline_listed_base<T, Root>(out);
  }
  (outline_listed_base<T, Base>(out), ...);
}

}  // namespace tain::detail
