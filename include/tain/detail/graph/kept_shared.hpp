// Shared objects inside the parts of a scene that this build keeps without knowing them.
//
// A save numbers its objects anew, and may lack the object that held a definition. So what one managed object
// keeps gets every definition that it refers to, under ids that no other load has.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>

#include <tain/detail/graph/parts.hpp>
#include <tain/detail/value/shared_load.hpp>

namespace tain::detail {

/// What an id is called while it is kept. `scope` is an object that only its own load has made.
std::string kept_id(const std::string& id, Handle scope);

/// For the parts that `owner` is to keep. False once it has failed the load.
bool keep_shared(Load& load, Handle owner, std::span<Tree* const> parts, const Trail& trail);

/// Gives the kept ids in the objects of one save their numbers, and leaves one definition of each.
class KeptIds {
 public:
  explicit KeptIds(SharedSave& shared) noexcept : shared_(shared) {}

  /// `tree` is the saved form of `owner`.
  void renumber(Tree& tree, Handle owner);

 private:
  struct Numbered {
    std::size_t number = 0;
    bool is_defined = false;
  };

  void renumber(Tree& tree);

  SharedSave& shared_;
  std::map<std::string, Numbered> ids_;
};

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/graph/kept_shared.ipp>
#endif
