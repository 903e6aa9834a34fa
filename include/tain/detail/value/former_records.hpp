// Remembers what the records of a prefab were before they were migrated, for the overrides of those versions.
//
// A record is found by the value that it has now, so it makes no difference where in an instance that lies.
#pragma once

#include <cstdint>
#include <map>

#include <tain/tree.hpp>

namespace tain::detail {

/// Each as its file has it, under the digest of its migrated value.
using FormerRecords = std::multimap<std::uint64_t, Tree>;

/// Of a record's type and its saved values, but not of what its references lead to. 0 if it cannot be saved.
std::uint64_t digest_of_record(View record);

}  // namespace tain::detail
