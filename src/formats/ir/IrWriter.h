#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

Expected<std::unique_ptr<Writer>> makeIrWriter(ArrayRef<const Run *> runs,
                                               const SourceWithChecks &context,
                                               DraftRepairs repairs);

} // namespace recheck::formats
