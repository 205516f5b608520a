// What an output says about where, when and by which build it was made.
#pragma once

#include "Holes.h"
#include "recheck/exec/Runner.h"

namespace recheck::formats::text {

class MachineSpecifics {
public:
  /// What `source`, the test without its checks, spells out is not circumstance
  /// but input. It must outlive this.
  MachineSpecifics(StringRef source, const exec::Runner &runner);

  /// Adds the folders, versions and times of day that `line` mentions.
  void find(StringRef line, Holes &holes) const;

private:
  void findTestPaths(StringRef line, Holes &holes) const;
  void findOtherPaths(StringRef line, Holes &holes) const;
  void findVersions(StringRef line, Holes &holes) const;
  void findTime(StringRef line, Holes &holes) const;
  bool comesFromSource(StringRef folder) const;

  StringRef source;
  /// That of the test, and those that it ran in. The longest comes first.
  std::vector<std::string> folders;
  /// The last part of `%t`.
  std::string temporaryName;
  std::string year;
};

} // namespace recheck::formats::text
