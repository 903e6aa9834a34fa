// Tain's own printing and scanning of JSON numbers against <charconv>, on the numbers of the scene.

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <tain/detail/json/number.hpp>
#include <type_traits>
#include <vector>

#include "harness/opaque.hpp"
#include "harness/timing.hpp"
#include "topics/json/peers.hpp"

namespace bench {
namespace {

namespace detail = tain::detail;

template <class T>
constexpr detail::Scalar scalar = std::is_same_v<T, float> ? detail::Scalar::f32 : detail::Scalar::i32;

/// A comma follows each number, and the end has the padding that a parser's input has.
template <class T, class Print>
void print_all(const std::vector<T>& numbers, std::string& text, Print print) {
  text.resize(numbers.size() * 16 + 64);
  char* out = text.data();
  for (const T& number : *opaque(&numbers)) {
    out = print(out, number);
    *out++ = ',';
  }
}

template <class T, class Scan>
Checksum scan_all(const std::vector<std::string_view>& tokens, Scan scan) {
  Checksum sum = 0;
  for (const std::string_view token : *opaque(&tokens)) {
    T number = 0;
    scan(token, number);
    sum += fold(number);
  }
  return sum;
}

template <class T>
void race_numbers(Suite& suite, const std::string& kind, const std::vector<T>& numbers) {
  const auto own_print = [](char* out, const T& number) {
    return detail::print_json_scalar(out, scalar<T>, &number);
  };
  const auto standard_print = [](char* out, const T& number) {
    return std::to_chars(out, out + 16, number).ptr;
  };
  // As a load does, it leaves to the general parser what the short way declines.
  const auto own_scan = [](std::string_view token, T& number) {
    if (detail::store_plain_json(token.data(), scalar<T>, &number) == 0)
      detail::parse_scalar(scalar<T>, token, &number);
  };
  const auto standard_scan = [](std::string_view token, T& number) {
    std::from_chars(token.data(), token.data() + token.size(), number);
  };

  Checksum expected = 0;
  for (const T number : numbers) expected += fold(number);
  std::string text;
  const auto tokens = [&] {
    std::vector<std::string_view> found;
    for (std::string_view rest = text; found.size() < numbers.size();
         rest.remove_prefix(found.back().size() + 1))
      found.push_back(rest.substr(0, rest.find(',')));
    return found;
  };
  const auto read_back = [&] { return scan_all<T>(tokens(), standard_scan); };
  race(suite,
       {.id = "print-" + kind,
        .title = "print one of the scene's " + kind,
        .operations = numbers.size(),
        .expected = expected,
        .reset = [&] { text.clear(); },
        .contenders = {
            {"to_chars", [&] { return print_all(numbers, text, standard_print), Checksum{0}; }, read_back},
            {"Tain", [&] { return print_all(numbers, text, own_print), Checksum{0}; }, read_back}}});

  print_all(numbers, text, standard_print);
  const std::vector<std::string_view> printed = tokens();
  race(suite, {.id = "scan-" + kind,
               .title = "scan one of the scene's " + kind,
               .operations = numbers.size(),
               .expected = expected,
               .contenders = {{"from_chars", [&] { return scan_all<T>(printed, standard_scan); }},
                              {"Tain", [&] { return scan_all<T>(printed, own_scan); }}}});
}

}  // namespace

void number_rows(Suite& suite, const Scene& scene) {
  std::vector<float> floats;
  std::vector<std::int32_t> integers;
  for (const Character& character : scene) {
#define BENCH_FLOAT(member) floats.push_back(character.member);
#define BENCH_INTEGER(member) integers.push_back(character.member);
    BENCH_CHARACTER_FLOATS(BENCH_FLOAT)
    BENCH_CHARACTER_INTEGERS(BENCH_INTEGER)
#undef BENCH_FLOAT
#undef BENCH_INTEGER
    floats.insert(floats.end(), {character.position.x, character.position.y, character.position.z});
  }
  race_numbers(suite, "floats", floats);
  race_numbers(suite, "integers", integers);
}

}  // namespace bench
