// Replication and remote calls. It makes and takes packets; <tain/enet.hpp> carries them over UDP.
#pragma once

#include <tain/tain.hpp>

#include <tain/detail/net/client.hpp>
#include <tain/detail/net/server.hpp>
#include <tain/heap.hpp>
