// Tells the outputs of the scripts' kinds apart by how they look. The tool's
// name counts only where the look leaves a doubt.
#pragma once

#include "recheck/kinds/TestKind.h"

namespace recheck::kinds {

bool isIr(const OutputSample &sample);
bool isAssembly(const OutputSample &sample);
bool isAnalysis(const OutputSample &sample);
bool isMir(const OutputSample &sample);
bool isValueTracking(const OutputSample &sample);
bool isMcListing(const OutputSample &sample);
bool isMcaReport(const OutputSample &sample);

} // namespace recheck::kinds
