// Compiles only where the reflection backend can: P2996 reflection with P3394 annotations.

#include <meta>

struct Probe {
  [[=1]] int member;
};

static_assert(__cpp_impl_reflection > 0);
static_assert(std::meta::annotations_of(^^Probe::member).size() == 1);

int main() {}
