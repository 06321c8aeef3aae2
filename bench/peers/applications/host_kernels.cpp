// The application kernels, as the C++ compiler builds them.

#define YOKE_HOST_APPLICATIONS
#include "kernels.cpp"  // NOLINT(bugprone-suspicious-include)
