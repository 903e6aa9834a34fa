// Slips in an adapter with a context. The checks do not depend on the backend, so one runs them.

#include <memory>
#include <string>

#include <tain/tain.hpp>

using namespace tain::annotations;

struct Texture;
struct Textures;

struct Lease {
  std::unique_ptr<int> number;
};

struct Named {
  using Form = std::string;
  using Context = Textures;
};

#if CASE == 1
// error (reflection): it needs static T from_form(Form, Context&)
using Member = Texture*;
template <>
struct tain::Adapter<Texture*> : Named {
  static std::string to_form(Texture* const& texture, Textures& textures);
  static Texture* from_form(std::string path, Textures* textures);
};
#elif CASE == 2
// error (reflection): Sprite::texture is or holds a type that could not be copied or compared without a
using Member = Lease;
template <>
struct tain::Adapter<Lease> : Named {
  static std::string to_form(const Lease& lease, Textures& textures);
  static Lease from_form(std::string path, Textures& textures);
};
#else
using Member = Texture*;
template <>
struct tain::Adapter<Texture*> : Named {
  static std::string to_form(Texture* const& texture, Textures& textures);
  static tain::Result<Texture*> from_form(std::string path, Textures& textures);
};
#endif

struct Sprite {
  [[=saved]] Member texture;
};

const tain::Type& table = tain::type_of<Sprite>();
