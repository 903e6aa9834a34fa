// The garbage-collected heap.
#pragma once

#include <tain/heap/heap.hpp>
#include <tain/ref.hpp>
#include <tain/tain.hpp>
