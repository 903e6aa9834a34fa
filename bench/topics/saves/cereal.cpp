#include "topics/saves/cereal.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <spanstream>

namespace bench {

template <class Archive>
void serialize(Archive& archive, Vec3& vector) {
  archive(vector.x, vector.y, vector.z);
}

template <class Archive>
void serialize(Archive& archive, Character& character) {
#define BENCH_ARCHIVE(member) archive(character.member);
  BENCH_CHARACTER_MEMBERS(BENCH_ARCHIVE)
#undef BENCH_ARCHIVE
}

std::string_view cereal_write(const std::vector<Character>& scene, std::ostringstream& stream) {
  stream.seekp(0);
  cereal::BinaryOutputArchive archive(stream);
  archive(scene);
  return stream.view();
}

void cereal_read(std::vector<Character>& scene, std::string_view bytes) {
  std::ispanstream stream{std::span<const char>(bytes)};
  cereal::BinaryInputArchive archive(stream);
  archive(scene);
}

}  // namespace bench
