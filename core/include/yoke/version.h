#pragma once

/// yoke's version, for C and C++. The build reads it from here.
#define YOKE_VERSION_MAJOR 0
#define YOKE_VERSION_MINOR 2
#define YOKE_VERSION_PATCH 0
