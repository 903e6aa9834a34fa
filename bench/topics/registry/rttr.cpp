// The constructors of the created entities in RTTR.

#include "topics/registry/contest.hpp"

#ifdef BENCH_HAS_RTTR
#include <rttr/registration>
#include <string_view>

namespace bench {
namespace {

struct RttrRegistry {
  RttrRegistry() {
#define BENCH_ADD(n) \
  rttr::registration::class_<Entity##n>(BENCH_ENTITY_NAME(n)).constructor<>()(rttr::policy::ctor::as_object);
    BENCH_CREATED_ENTITIES(BENCH_ADD)
#undef BENCH_ADD
  }

  static rttr::variant create(std::string_view name) {
    return rttr::type::get_by_name({name.data(), name.size()}).create();
  }

  static int serial(const rttr::variant& owner) {
#define BENCH_READ(n) \
  if (owner.is_type<Entity##n>()) return owner.get_value<Entity##n>().serial;
    BENCH_CREATED_ENTITIES(BENCH_READ)
#undef BENCH_READ
    return 0;
  }
};

}  // namespace

Contender rttr_creating() { return creating<RttrRegistry>("RTTR"); }

}  // namespace bench
#else
bench::Contender bench::rttr_creating() { return {.name = "RTTR"}; }
#endif
