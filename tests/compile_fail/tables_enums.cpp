// Mistakes in enums and their lists.

#include <tain/tain.hpp>

using namespace tain::annotations;

#if CASE == 1
// error (macro): Rank has no table: it is or holds an enum without TAIN_ENUM, in a build without GCC 16
enum class Rank { page, squire };
#elif CASE == 2
// error (reflection): Rank::squire is missing from its TAIN_ENUM list; add it, or write (Rank, tain::partial)
enum class Rank { page, squire };
TAIN_ENUM(Rank, page)
#elif CASE == 3
// error (reflection): Rank::page has annotations, but Rank is described by a list; move them into the list
enum class Rank { page [[=named("boy")]] };
TAIN_ENUM(Rank, page)
#elif CASE == 4
// error: Rank has two enumerators called "page"; give one of them another with named("...")
enum class Rank { page, squire };
TAIN_ENUM(Rank, page, (squire, named("page")))
#elif CASE == 5
// error: Rank::squire is named "a|b"; a name is not empty and has no | or outer space
enum class Rank { page, squire };
TAIN_ENUM(Rank, page, (squire, named("a|b")))
#elif CASE == 6
// error: Rank::squire was renamed from "page", a name that is in use or retired
enum class Rank { page, squire };
TAIN_ENUM(Rank, page, (squire, renamed_from("page")))
#elif CASE == 7
// error: Rank::page uses a retired name, which old saves still hold; choose another
// error: Rank is marked mandatory, as_number or and_the_rest, which does nothing on an enum
enum class Rank { page, squire };
TAIN_ENUM((Rank, retired("page"), as_number), page, squire)
#else
enum class Rank { page };
TAIN_ENUM(Rank, page)
#endif

const tain::Type& table = tain::type_of<Rank>();
