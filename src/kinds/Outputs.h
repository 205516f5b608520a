// Tells by its look whether a RUN line's output is IR, assembly, MIR and so on.
// The tool's name counts only where the look leaves a doubt.
#pragma once

#include "recheck/kinds/TestKind.h"

namespace recheck::kinds {

bool isIr(const OutputForKindDetection &sample);
bool isAssembly(const OutputForKindDetection &sample);
bool isAnalysis(const OutputForKindDetection &sample);
bool isMir(const OutputForKindDetection &sample);
bool isValueTracking(const OutputForKindDetection &sample);
bool isMcListing(const OutputForKindDetection &sample);
bool isMcaReport(const OutputForKindDetection &sample);

} // namespace recheck::kinds
