// examples/md without the same bits, to show what those cost.

#include "usual.hpp"
//
#include "../../examples/md/md.cpp"  // NOLINT(bugprone-suspicious-include)
