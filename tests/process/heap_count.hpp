#pragma once

/// The calls of `operator new` so far.
long allocations();
