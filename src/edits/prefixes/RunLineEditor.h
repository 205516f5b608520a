// Changes the prefixes of a FileCheck call, and nothing else on its RUN line.
#pragma once

#include "recheck/engine/Draft.h"

namespace recheck::edits {

/// Makes `run`, one of `plan.calls`, read `prefixes`. The RUN line is found by
/// `Line::number`, and may have been edited before. A continuation line that
/// held nothing but prefixes is erased, so no reference into `lines` survives.
///
/// Fails, with `lines` unchanged, if the RUN line does not spell the prefixes
/// out.
Error setCheckPrefixes(Lines &lines, const lit::RunPlan &plan,
                       const lit::CheckCall &run,
                       ArrayRef<std::string> prefixes);

/// Edits each RUN line of `piece` whose prefixes have changed.
Error writePrefixes(engine::InputForGeneratingChecks &piece);

} // namespace recheck::edits
