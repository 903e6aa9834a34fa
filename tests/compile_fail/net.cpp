// Mistakes in the annotations for replication and remote calls.
#include <tain/tain.hpp>

using namespace tain::annotations;

struct Ship {
  TAIN_CLASS(Ship)
  TAIN_MEMBER(hull, replicated) int hull = 0;
#if CASE == 1
  // error: Ship::cargo is owner_only or initial_only, but not replicated
  TAIN_MEMBER(cargo, saved, owner_only) int cargo = 0;
#elif CASE == 2
  // error: Ship::fire needs exactly one of server_rpc, owner_rpc and multicast_rpc
  TAIN_MEMBER(fire, server_rpc, multicast_rpc) void fire();
#elif CASE == 3
  // error: Ship::fire is called remotely, so it must be a member function that returns void and takes values
  TAIN_MEMBER(fire, server_rpc) void fire(int& hits);
#elif CASE == 4
  // error: Ship::changed watches "cargo", which is not a replicated property of Ship
  TAIN_MEMBER(cargo, saved) int cargo = 0;
  TAIN_MEMBER(changed, on_replicated("cargo")) void changed();
#elif CASE == 5
  // error: Ship::changed gets the old value of "hull", so it must take that property's type
  TAIN_MEMBER(changed, on_replicated("hull")) void changed(float old);
#elif CASE == 6
  // error: Ship::aim is skip_owner, so it must be replicated and not owner_only
  TAIN_MEMBER(aim, replicated, owner_only, skip_owner) int aim = 0;
#elif CASE == 7
  // error: Ship::loaded watches "crates", which is not a replicated property of Ship
  TAIN_MEMBER(loaded, on_element_added("crates")) void loaded(int& crate);
#else
  TAIN_MEMBER(cargo, replicated, owner_only) int cargo = 0;
  TAIN_MEMBER(fire, server_rpc) void fire(const int& gun);
  TAIN_MEMBER(changed, on_replicated("hull")) void changed(int old);
#endif
};

const tain::Type& table() { return tain::type_of<Ship>(); }
