// Tells the outputs of the scripts' kinds apart by how they look. The tool's
// name counts only where the look leaves a doubt.
#pragma once

#include "recheck/profiles/Profile.h"

namespace recheck::profiles {

bool isIr(const Sample &sample);
bool isAssembly(const Sample &sample);
bool isAnalysis(const Sample &sample);
bool isMir(const Sample &sample);
bool isValueTracking(const Sample &sample);
bool isMcListing(const Sample &sample);
bool isMcaReport(const Sample &sample);

} // namespace recheck::profiles
