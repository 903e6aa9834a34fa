// Ref, Weak and Root: what a gameplay header needs of the heap.
#pragma once

#include <tain/detail/heap/ref.hpp>
#include <tain/markers.hpp>
