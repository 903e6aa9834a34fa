// Ref, Weak and Root: what a gameplay header needs of the heap.
#pragma once

#include <tain/heap/ref.hpp>
#include <tain/markers.hpp>
