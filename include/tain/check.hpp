// One call for a game's test suite, which takes every registered class through every layer that the build
// has. Link `tain::check`, which defines TAIN_CHECK_JSON, TAIN_CHECK_BINARY, TAIN_CHECK_IMGUI, TAIN_CHECK_LUA
// and TAIN_CHECK_MODULE for the optional targets that exist.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <tain/edit.hpp>
#include <tain/net.hpp>
#ifdef TAIN_CHECK_JSON
#include <tain/json.hpp>
#endif
#ifdef TAIN_CHECK_BINARY
#include <tain/binary.hpp>
#endif

namespace tain {
namespace detail::checking {
class ReportBuilder;
class Samples;
}  // namespace detail::checking

/// A value for the check to use. It converts from a value of any reflected type, and owns it.
class CheckSample {
 public:
  /// If `T` has an `operator==`, a copy that Tain makes must equal the sample by it.
  template <class T>
    requires(!std::is_same_v<T, CheckSample> && !detail::Erased<T> && !detail::TextLike<T>)
  CheckSample(T value)  // NOLINT(google-explicit-constructor)
      : value_(std::make_shared<Value>(std::move(value))) {
    if constexpr (std::equality_comparable<T>)
      equals_ = [](const void* a, const void* b) -> bool { return detail::as<T>(a) == detail::as<T>(b); };
  }

 private:
  friend detail::checking::Samples;

  std::shared_ptr<const Value> value_;
  bool (*equals_)(const void* a, const void* b) = nullptr;
};

/// How `check_registry` makes its values.
struct CheckOptions {
  /// A type that has samples gets no made-up values, wherever it occurs. Give them for a class whose hooks
  /// rely on an invariant, and for an adapter or setter that takes few values.
  std::vector<CheckSample> samples{};
  /// The same seed gives the same values.
  std::uint64_t seed = 1;
  /// How many objects of each class go through each layer, beside a default one. It is raised so that every
  /// sample is used.
  std::size_t rounds = 4;
  /// What adapters and factories ask for, as in `&textures` or `{&textures, &world}`.
  Contexts context{};
};

/// A finding of `check_registry`, or something that it passed over.
struct CheckNote {
  /// One of `CheckReport::layers`, or "values" for what went wrong while values were being made.
  std::string layer;
  std::string type;
  /// As in `items[2].count`; empty for the object itself.
  std::string path;
  std::string message;
};

/// What `check_registry` gives. `notes()` are its findings, each of which stands for all the elements of the
/// containers on its path. `clean()` says that there is none; having no class to check is one.
class CheckReport : public detail::Report<CheckNote> {
 public:
  /// The classes and properties that were not checked, each with the reason.
  [[nodiscard]] std::span<const CheckNote> passed_over() const noexcept { return passed_over_; }
  /// The layers that at least one class went through, such as "json".
  [[nodiscard]] std::span<const std::string> layers() const noexcept { return layers_; }

  /// A line for each finding, one for each thing passed over, and how many classes each layer took.
  [[nodiscard]] std::string to_string() const;

 private:
  friend detail::checking::ReportBuilder;

  std::vector<CheckNote> passed_over_;
  std::vector<std::string> layers_;
  std::string counts_;
  std::string absent_;
};

/// Makes objects of each class with seeded values, and reports what a layer refuses, loses or changes. It
/// runs the classes' constructors, accessors and hooks, in a heap of its own, and calls none of their other
/// functions. It opens no file, socket or window.
[[nodiscard]] CheckReport check_registry(const Registry& registry, const CheckOptions& options = {});

}  // namespace tain

#ifndef TAIN_COMPILED
#include <tain/detail/check/check.ipp>
#endif
