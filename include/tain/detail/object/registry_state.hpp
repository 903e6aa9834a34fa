// What a Registry holds.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <tain/detail/object/type_map.hpp>
#include <tain/detail/value/load.hpp>
#include <tain/registry.hpp>

namespace tain::detail {

class RegistryState {
 public:
  /// The types that were added themselves, and not only reached.
  static std::vector<const Type*> roots_of(const Registry& registry);

 private:
  friend Registry;

  struct Root {
    const Type* type;
    std::size_t group;
    std::size_t batch;  // the call to `add` that brought it
  };

  // Every table that the roots lead to was checked when it came, so this cannot fail.
  void rebuild();

  /// Takes in a range of the roots, then follows what the new tables lead to. The lists are the
  /// queue, so a long chain of classes needs no recursion.
  Result<void> admit(std::size_t first_root, std::size_t end_root);

  Result<void> admit_one(const Type& type);

  /// The first `checked` of the renamed types are known not to clash with each other.
  [[nodiscard]] Result<void> check_former_names(std::size_t checked) const;

  std::vector<Root> roots_;
  std::size_t batches_ = 0;
  std::vector<std::string> groups_;
  std::vector<const Type*> types_;
  std::vector<const Type*> copies_;  // further tables of the types in `types_`
  std::vector<const Type*> renamed_;
  TypeMap<ById> by_id_;
  TypeMap<ByName> by_name_;
  TypeMap<ByAddress> known_copies_;
};

/// These find the registry's types as a load does: by former names too.
[[nodiscard]] Match<Type> match_type(const Registry& registry, std::string_view name) noexcept;
[[nodiscard]] TAIN_DETAIL_COLD std::string suggest_type(const Registry& registry, std::string_view name);
TypeFinder type_finder(const Registry& registry) noexcept;

/// Finds a type by as much of the end of its name as people care to type.
Result<const Type*> find_short_type(const Registry& registry, std::string_view name);

}  // namespace tain::detail
