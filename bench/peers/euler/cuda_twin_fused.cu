#define YOKE_TWIN_FUSED
#include "cuda_twin.cu"
