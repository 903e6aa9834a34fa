// Which release of Tain this is. CMake reads the three numbers from here.
#pragma once

#define TAIN_VERSION_MAJOR 0
#define TAIN_VERSION_MINOR 2
#define TAIN_VERSION_PATCH 0

/// For `#if`: 1.2.3 is 10203.
#define TAIN_VERSION (TAIN_VERSION_MAJOR * 10000 + TAIN_VERSION_MINOR * 100 + TAIN_VERSION_PATCH)
