// A binary file whose value is a table: a list of ids, and for each type a column of those that have a value
// of it. It is an ordinary file, whose root record is put together when it is saved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <tain/detail/type/function_ref.hpp>
#include <tain/tree.hpp>

namespace tain::detail {

class Load;
class Save;
struct IdName;

namespace wire {

/// Ids that lie one after another, and need not be aligned.
struct IdList {
  const void* first = nullptr;
  std::size_t count = 0;
};

struct Column {
  struct Stretch {
    const void* first;
    std::size_t count;
  };

  std::string_view name;
  const Type* type = nullptr;
  IdList ids;
  /// The values in the order of the ids: as stretches of adjacent ones, or else one by one.
  std::vector<Stretch> adjacent;
  std::vector<const void*> scattered;
  /// 0 where one value stands for all of its stretch.
  std::size_t stride = 0;

  /// Calls `visit(row, value)` while it gives true.
  template <class Visit>
  bool for_each(Visit visit) const {
    constexpr std::size_t ahead = 16;
    std::size_t row = 0;
    for (const void* const value : scattered) {
      if (row + ahead < scattered.size()) {
        prefetch(scattered[row + ahead]);
        prefetch(scattered[row + ahead], stride - 1);
      }
      if (!visit(row++, value)) return false;
    }
    for (const auto [first, count] : adjacent) {
      for (std::size_t i = 0; i < count; ++i) {
        if (!visit(row++, advance(first, i * stride))) return false;
      }
    }
    return true;
  }
};

struct ColumnTable {
  std::string_view name;
  const Type& id_type;
  IdName (*name_id)(std::uint64_t id) noexcept;
  IdList ids;
  std::span<const Column> columns;
};

/// One pass of a save.
bool write_columns(Save& save, const ColumnTable& table, std::vector<std::byte>& out);

/// The values of one column, which must all be taken in turn. A function gives false once the load has
/// failed.
class ColumnInput {
 public:
  ColumnInput(const ColumnInput&) = delete;
  ColumnInput& operator=(const ColumnInput&) = delete;

  std::string_view name;
  IdList ids;

  /// Takes all the values if they are simply the bytes of this type, and gives the first; otherwise null.
  virtual const void* take_bytes(const Type& type) = 0;
  /// Reads the next ones into default values. `absent` gets the rows of those that are retired enumerators.
  virtual bool read(const Type& type, void* first, std::size_t count, std::vector<std::size_t>& absent) = 0;
  /// With no tree, passes over the next value.
  virtual bool decode(Tree* tree) = 0;

 protected:
  ColumnInput() = default;
  ~ColumnInput() = default;
};

struct ColumnReader {
  std::string_view name;
  std::size_t max_depth;
  FunctionRef<bool(IdList ids)> take_ids;
  FunctionRef<bool(ColumnInput& column)> take_column;
  /// Runs last, whatever has happened, while the load can still look into its input.
  FunctionRef<void(bool succeeded)> finish;
};

/// The load has an `IdReader`.
void read_columns(Load& load, std::span<const std::byte> bytes, const ColumnReader& reader);

}  // namespace wire
}  // namespace tain::detail
