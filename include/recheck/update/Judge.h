// Decides whether a draft may be written, and repairs it if it can.
#pragma once

#include "recheck/update/Section.h"

namespace recheck {

class Judge {
public:
  Judge(const TestSetup &setup, const Sections &sections, const lit::Plan &plan,
        const TestFile &file, StringRef oldText)
      : setup(setup), sections(sections), plan(plan), file(file),
        oldText(oldText) {}

  /// The first draft that loses nothing and whose generated checks pass.
  /// Failures of hand-written checks go to `diagnostics`, as errors.
  /// Sets `repaired` if it departs from the scripts' bytes.
  Expected<Lines> acceptableDraft(Diagnostics &diagnostics,
                                  bool *repaired = nullptr) const;

  /// Whether the test passes as it is.
  bool oldTextPasses() const;

private:
  struct Trial;
  struct Verdict;

  Diagnostics coverageOf(ArrayRef<Line> draft) const;
  std::vector<Trial> trials() const;
  Verdict hold(const Trial &trial, ArrayRef<Line> draft, StringRef wholeText,
               size_t trialCount) const;
  Verdict verify(ArrayRef<Line> draft) const;

  const TestSetup &setup;
  const Sections &sections;
  const lit::Plan &plan;
  const TestFile &file;
  StringRef oldText;
};

} // namespace recheck
