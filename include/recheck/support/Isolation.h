// Running code of ours that may hang, exit or write to the standard error.
#pragma once

#include "recheck/support/Pipeline.h"

namespace recheck::inline support {

/// Calls `task` in a copy of this process, which a timeout or an interrupt
/// ends. The string that `task` returns becomes the result's output. The copy
/// has no other thread, so `task` must take no lock. `name` stands for the task
/// in messages.
Expected<PipelineResult> runIsolated(StringRef name,
                                     function_ref<std::string()> task,
                                     std::chrono::seconds timeout);

} // namespace recheck::inline support
