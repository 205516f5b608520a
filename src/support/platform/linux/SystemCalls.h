// The system calls that reach files, and what each says about a process.
#pragma once

#include "recheck/support/FileDependencies.h"

#include <linux/filter.h>
#include <linux/seccomp.h>

namespace recheck::inline support {

/// A seccomp program that holds those calls for us. Empty on a processor whose
/// calls we do not know.
std::vector<sock_filter> makeCallFilter();

/// `call` is being held by that program.
void recordCall(const seccomp_notif &call, FileDependencies &dependencies);

} // namespace recheck::inline support
