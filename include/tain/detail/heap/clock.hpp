// Durations and the steady clock. With its formatting and time zones, <chrono> takes as long to parse as all
// the rest.
#pragma once

#include <cstddef>  // it says which library this is

#if defined(__GLIBCXX__)
#include <bits/chrono.h>
#else
#include <chrono>
#endif
