// simdjson's own reflection path.

#ifdef __cpp_impl_reflection
#define SIMDJSON_STATIC_REFLECTION 1
#endif

#include <simdjson.h>

#include <array>
#include <memory>

#include "topics/json/peers.hpp"

namespace bench {

#if SIMDJSON_STATIC_REFLECTION

// Its own code for enums does not compile on GCC 16. It finds these two instead, which do the same.

constexpr std::array<std::string_view, 4> quoted_factions{R"("neutral")", R"("player")", R"("bandit")",
                                                          R"("wildlife")"};

inline void atom(simdjson::builder::string_builder& builder, const Faction& faction) {
  builder.append_raw(quoted_factions[static_cast<std::size_t>(faction)]);
}

inline simdjson::error_code tag_invoke(simdjson::deserialize_tag /*unused*/, simdjson::ondemand::value& value,
                                       Faction& faction) noexcept {
  std::string_view name;
  SIMDJSON_TRY(value.get_string().get(name));
  for (std::size_t i = 0; i < quoted_factions.size(); ++i) {
    if (name != quoted_factions[i].substr(1, quoted_factions[i].size() - 2)) continue;
    faction = static_cast<Faction>(i);
    return simdjson::SUCCESS;
  }
  return simdjson::INCORRECT_TYPE;
}

#endif

JsonLibrary simdjson_reflection() {
  JsonLibrary library{.name = "simdjson"};
#if SIMDJSON_STATIC_REFLECTION
  library.write = [builder = std::make_shared<simdjson::builder::string_builder>()](const Scene& scene) {
    builder->clear();
    simdjson::builder::append(*builder, scene);
    return builder->view().value();
  };
  library.read = [parser = std::make_shared<simdjson::ondemand::parser>()](Scene& scene,
                                                                           const std::string& text) {
    scene.clear();
    simdjson::ondemand::document document;
    return parser->iterate(text).get(document) == simdjson::SUCCESS &&
           document.get(scene) == simdjson::SUCCESS;
  };
#endif
  return library;
}

}  // namespace bench
