#pragma once

#include "yoke/core/kernel.hpp"  // It means something else in a kernel file.

#define FROM_PRECOMPILED_HEADER
