// Splits what an analysis printer wrote into its reports on functions.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::formats {

struct AnalysisReport {
  StringRef function;
  std::string label;
  StringRef body;
  enum class Form { Known, VPlan, Generic } form = Form::Known;
};

/// Splits `output` into reports, each on one function. Printers that the script
/// does not know are recognised by a heading that names a function.
std::vector<AnalysisReport> findReports(StringRef output);

} // namespace recheck::formats
