// What `new --reduce` must keep while it shrinks a module: a crash, or a
// difference between two compilers.
#pragma once

#include "Compilers.h"

namespace recheck::generate {

struct ReductionSymptom {
  /// The command that shows the symptom, with the path of its program.
  ToolCall call;
  /// What sets the crash apart from others: its message without names and
  /// numbers, and its pass. Empty if the symptom is a difference.
  std::string crash;
  /// If the symptom is a difference in output: the path of the compiler whose
  /// output differs from that of `call`.
  std::string otherProgram;

  /// The crash in the compiler's own words.
  std::string message;
  /// It is the baseline that crashes, and today's compiler does not.
  bool isFixed = false;

  bool crashesToday() const { return !crash.empty() && !isFixed; }
  /// Names the symptom for a message, as in "the crash of llc".
  std::string describe() const;
};

/// Finds what the reduction must preserve. Tries, in order: a crash of today's
/// compiler, a crash of the baseline, and a difference between the two.
/// `baseline` may be null.
Expected<ReductionSymptom> findSymptom(StringRef module,
                                       const RunLineRecipe &recipe,
                                       const CompilersForNewTest &compilers,
                                       exec::Toolchain *baseline);

/// Whether `module` still has the crash or difference `symptom`. Fails only if
/// a compiler cannot be started or is interrupted.
Expected<bool> shows(const ReductionSymptom &symptom, StringRef module,
                     const CompilersForNewTest &compilers);

} // namespace recheck::generate
