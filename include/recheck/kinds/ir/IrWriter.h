#pragma once

#include "recheck/kinds/Kind.h"

namespace recheck {

Expected<std::unique_ptr<Writer>> makeIrWriter(ArrayRef<const Run *> runs,
                                               const Context &context,
                                               Repairs repairs);

} // namespace recheck
