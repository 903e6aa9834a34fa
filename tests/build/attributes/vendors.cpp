// Attributes that GCC does not know, in a file that uses Tain.
#include <tain/annotations.hpp>

struct [[clang::trivial_abi]] Body {
  [[=tain::saved]] [[msvc::no_unique_address]] int mass;
  [[engine::tag]] int layer;
  [[gnu::from_the_future]] int age;
  __attribute__((swift_name("speed"))) int speed;

  const int& get() const [[clang::lifetimebound]] { return mass; }
};

// The exemption of a vendor must not hide what GCC does know.
struct [[gnu::packed]] Packed {
  char tag;
  int size;
};
static_assert(sizeof(Packed) == 5 && __has_cpp_attribute(gnu::packed) &&
              !__has_cpp_attribute(clang::trivial_abi));

int rank(int kind) {
  switch (kind) {
    case 0:
      [[clang::fallthrough]];
    default:
      [[gsl::suppress("type.1")]] return kind;
  }
}
