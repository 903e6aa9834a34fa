// Composes errors and their messages.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include <tain/result.hpp>

namespace tain::detail {

/// A piece of a message: text or a whole number. It stands in for <format>, which takes seconds to compile.
class Piece {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Piece(std::string_view text) noexcept : text_(text) {}
  Piece(const char* text) noexcept : text_(text) {}
  Piece(const std::string& text) noexcept : text_(text) {}
  template <class Whole>
    requires std::is_unsigned_v<Whole>
  Piece(Whole number) noexcept : number_(number), is_number_(true) {}
  // NOLINTEND(google-explicit-constructor)

  void append_to(std::string& out) const;
  [[nodiscard]] std::size_t least_size() const noexcept { return text_.size(); }

 private:
  std::string_view text_;
  std::uint64_t number_ = 0;
  bool is_number_ = false;
};

using Pieces = std::initializer_list<Piece>;

TAIN_DETAIL_COLD std::string join(Pieces pieces);

TAIN_DETAIL_COLD std::unexpected<Error> failure(ErrorCode code, Pieces message);

/// Hands on the error of a failed result.
template <class T>
std::unexpected<Error> failure(Result<T>& failed) noexcept {
  return std::unexpected(std::move(failed.error()));
}

/// Ends the program for a mistake in the calling code that has no result to go into.
[[noreturn]] TAIN_DETAIL_COLD void stop(Pieces message) noexcept;

}  // namespace tain::detail

#ifndef TAIN_COMPILED
#include <tain/detail/type/error.ipp>
#endif
