// The entities in an EnTT context.

#include <entt/core/hashed_string.hpp>
#include <entt/meta/context.hpp>
#include <entt/meta/factory.hpp>
#include <entt/meta/meta.hpp>
#include <entt/meta/resolve.hpp>
#include <string_view>

#include "topics/registry/contest.hpp"

namespace bench {
namespace {

using namespace entt::literals;

class EnttRegistry {
 public:
  EnttRegistry() {
#define BENCH_ADD(n) add<Entity##n>(entt::hashed_string{BENCH_ENTITY_NAME(n)});
    BENCH_ENTITIES(BENCH_ADD)
#undef BENCH_ADD
  }

  [[nodiscard]] entt::meta_any create(std::string_view name) const {
    const entt::meta_type type =
        entt::resolve(context_, entt::hashed_string::value(name.data(), name.size()));
    return type ? type.construct() : entt::meta_any{};
  }

  static int serial(entt::meta_any& owner) { return owner.get("serial"_hs).cast<int>(); }

 private:
  template <class T>
  void add(entt::id_type id) {
    entt::meta_factory<T>{context_}
        .type(id)
        .template data<&T::serial>("serial"_hs)
        .template data<&T::health>("health"_hs)
        .template data<&T::level>("level"_hs)
        .template data<&T::gold>("gold"_hs)
        .template data<&T::speed>("speed"_hs)
        .template data<&T::mass>("mass"_hs)
        .template data<&T::heading>("heading"_hs)
        .template data<&T::alive>("alive"_hs)
        .template data<&T::visible>("visible"_hs)
        .template data<&T::label>("label"_hs);
  }

  entt::meta_ctx context_;
};

}  // namespace

Contender entt_registering() { return registering<EnttRegistry>("EnTT"); }
Contender entt_creating() { return creating<EnttRegistry>("EnTT"); }

}  // namespace bench
