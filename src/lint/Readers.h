// Works out from a test's RUN lines which check prefixes are in use.
#pragma once

#include "recheck/engine/Model.h"

namespace recheck::lint {

struct PrefixesReadByRunLines {
  explicit PrefixesReadByRunLines(const engine::Model &test);

  /// The prefixes that some FileCheck call of the test has.
  PrefixSet live;
  /// The words that a RUN line has anywhere, or that a disabled RUN line gives
  /// to FileCheck. Such a prefix may be in use, or is off on purpose.
  PrefixSet mentioned;
  /// All check prefixes of the test are known: no script or substitution could
  /// pass FileCheck a further one.
  bool knowsAllPrefixes = true;
  /// Only well-known programs run, and none of them is FileCheck.
  bool hasNoReader = true;
  /// The test is about FileCheck, so its faulty directives are its input.
  bool testsFileCheck = false;

private:
  void addDirective(const lit::Directive &directive);
  void addCommand(const lit::Command &command);
  void addDisabledRunLines(ArrayRef<Line> lines);
};

} // namespace recheck::lint
