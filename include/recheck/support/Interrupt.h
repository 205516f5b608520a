// SIGINT, SIGTERM and SIGHUP stay pending until the work has been wound up, so
// there is no handler and no global flag.
#pragma once

namespace recheck::inline support {

/// Blocks SIGINT, SIGTERM and SIGHUP. Call this before the first thread starts.
void holdInterrupts();

bool interruptPending();

/// Undoes `holdInterrupts`, so that a pending signal has its usual effect.
void releaseInterrupts();

} // namespace recheck::inline support
