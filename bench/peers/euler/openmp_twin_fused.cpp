#define YOKE_TWIN_FUSED
#include "openmp_twin.cpp"  // NOLINT(bugprone-suspicious-include)
