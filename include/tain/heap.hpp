// The garbage-collected heap.
#pragma once

#include <tain/tain.hpp>

#include <tain/detail/heap/heap.hpp>
#include <tain/ref.hpp>
