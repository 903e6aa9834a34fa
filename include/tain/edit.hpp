// What an editor needs beside its widgets: undo and redo, and a console.
#pragma once

#include <tain/tain.hpp>

#include <tain/detail/edit/console.hpp>
#include <tain/detail/edit/history.hpp>
#include <tain/scene.hpp>
