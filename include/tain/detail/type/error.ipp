// Defines what result.hpp and error.hpp declare.
#pragma once

#include <charconv>
#include <cstdio>
#include <cstdlib>

#include <tain/detail/type/error.hpp>

namespace tain {

struct Error::Body {
  std::string message;
  ErrorCode code;
};

TAIN_DETAIL_ONCE Error::Error(ErrorCode code, std::string message)
    : body_(new Body{std::move(message), code}) {}

TAIN_DETAIL_ONCE Error::Error(const Error& other) : Error(other.code(), other.message()) {}

TAIN_DETAIL_ONCE Error& Error::operator=(Error other) noexcept {
  std::swap(body_, other.body_);
  return *this;
}

TAIN_DETAIL_ONCE ErrorCode Error::code() const noexcept {
  return (body_ != nullptr ? *body_ : no_body()).code;
}

TAIN_DETAIL_ONCE const std::string& Error::message() const noexcept {
  return (body_ != nullptr ? *body_ : no_body()).message;
}

TAIN_DETAIL_ONCE const Error::Body& Error::no_body() noexcept {
  static const Body none{};
  return none;
}

TAIN_DETAIL_ONCE void Error::dispose(Body* body) noexcept { delete body; }

}  // namespace tain

namespace tain::detail {

TAIN_DETAIL_ONCE void Piece::append_to(std::string& out) const {
  char digits[20];
  out += is_number_ ? std::string_view(digits, std::to_chars(digits, digits + sizeof digits, number_).ptr)
                    : text_;
}

TAIN_DETAIL_ONCE std::string join(Pieces pieces) {
  std::size_t size = 0;
  for (const Piece& piece : pieces) size += piece.least_size();
  std::string text;
  text.reserve(size);
  for (const Piece& piece : pieces) piece.append_to(text);
  return text;
}

TAIN_DETAIL_ONCE std::unexpected<Error> failure(ErrorCode code, Pieces message) {
  return std::unexpected(Error(code, join(message)));
}

TAIN_DETAIL_ONCE void stop(Pieces message) noexcept {
  (void)std::fprintf(stderr, "tain: %s\n", join(message).c_str());
  std::abort();
}

}  // namespace tain::detail
