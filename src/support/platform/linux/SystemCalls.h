// The system calls that reach files, and what each says about a process.
#pragma once

#include "recheck/support/FileDependencies.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

namespace recheck::inline support {

/// A seccomp program that suspends each system call that reaches a file, until
/// we have seen it. Empty on a processor whose calls we do not know.
std::vector<sock_filter> makeCallFilter();

/// Adds the file that `call` names to `dependencies`. The seccomp filter must
/// still be holding the call.
void recordCall(const seccomp_notif &call, FileDependencies &dependencies);

} // namespace recheck::inline support
