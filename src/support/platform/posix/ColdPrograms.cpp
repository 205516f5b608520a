// The `WarmProgram` for systems other than Linux, which always refuses to
// start. Keeping a program loaded for forking needs Linux's loader and `/proc`.
#include "recheck/support/Diagnostic.h"
#include "recheck/support/WarmProgram.h"

namespace recheck::inline support {

struct WarmProgram::State {};

WarmProgram::~WarmProgram() = default;

Expected<std::unique_ptr<WarmProgram>>
WarmProgram::start(const ProgramToStart & /*model*/,
                   const FileDependencies * /*dependencies*/) {
  return makeError(ErrorCode::Unsupported, unplaced,
                   "this build keeps no tool warm");
}

bool WarmProgram::isCurrent() const { return state != nullptr; }

std::optional<int> WarmProgram::fork(const ProgramToStart & /*process*/,
                                     const SpawnOptions & /*options*/) const {
  return std::nullopt;
}

} // namespace recheck::inline support
