// What every format does before and around its own reading and writing.
#pragma once

#include <cstddef>
#include <string_view>

#include <tain/detail/object/registry_state.hpp>
#include <tain/detail/value/context_scope.hpp>
#include <tain/detail/value/exact.hpp>
#include <tain/detail/value/writer.hpp>
#include <tain/saving.hpp>

namespace tain::detail {

Result<void> check_depth_option(std::size_t max_depth);

/// What every format checks before it loads.
Result<void> check_load(View object, std::size_t bytes, const LoadOptions& options);

Result<void> check_saved_size(View object, std::size_t bytes, const SaveOptions& options);

/// Whether a load with the same limits would take what a save has written.
Result<void> check_loadable(View object, std::size_t bytes, Budget& budget, const SaveOptions& options);

/// What every format checks before it saves.
Result<void> check_save(View object, const SaveOptions& options);

/// What every format does around `write(save)`, which fills `out` from its start.
template <class Out, class Write>
Result<void> save_into(View object, Out& out, const SaveOptions& options, Write write) {
  const ContextScope contexts(options.context);
  Result<void> done = check_save(object, options);
  if (done) {
    Save save{Save::Purpose::save, object.is_writable(), options.omit_defaults, options.max_depth};
    save.budget = Budget(options.max_memory, options.max_objects, 0, options.omit_defaults);
    save.shared.root = save.link_root = object;
    done = save.run([&]() -> Result<void> { return write(save); });
    if (done) done = check_loadable(object, out.size(), save.budget, options);
  }
  if (!done) out.clear();
  return done;
}

/// The short way for a direct type, which needs no Save. `write(budget)` fills `out`, or gives false, and
/// then so does this. It leaves every error to `save_into`.
template <class Out, class Write>
bool save_directly(View object, const Out& out, const SaveOptions& options, Write write) {
  if (options.omit_defaults || !check_save(object, options)) return false;
  Budget budget(options.max_memory, options.max_objects, 0, false);
  return write(budget) && check_loadable(object, out.size(), budget, options).has_value();
}

/// `text` is what positions refer to, and is empty for a binary input.
Load start_load(std::string_view text, std::size_t bytes, const LoadOptions& options) noexcept;

}  // namespace tain::detail
