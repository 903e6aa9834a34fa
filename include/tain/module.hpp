// Loads a game that is a shared library, and replaces it with its next build while its objects live.
#pragma once

#include <tain/tain.hpp>

#include <tain/detail/module/module.hpp>
#include <tain/module_entry.hpp>
#include <tain/scene.hpp>
