#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

Expected<std::unique_ptr<CheckWriter>>
makeIrWriter(ArrayRef<const GeneratedRunLine *> runs,
             const SourceWithChecks &context, DeparturesFromScript repairs);

} // namespace recheck::formats
