// Stands in for FileCheck while the real lit runs a test. It notes the call's
// arguments and input, and then runs the real FileCheck on them.
//
// lit stops at the first RUN line that fails, but we need the input of every
// call. So the recorder can *forgive* a call: it notes the failure, and exits
// with 0.
//
// All notes of one run are in one folder. lit's side keeps the number of the
// current RUN line in the file `line` there.
#pragma once

#include "recheck/filecheck/CallOptions.h"
#include "recheck/support/Diagnostic.h"

#include <set>

namespace recheck::exec {

/// The first argument with which recheck acts as the recorder.
inline constexpr StringLiteral recorderCommand = "record-filecheck";

/// Runs the stand-in for FileCheck, and gives the exit status. `arguments` are
/// the folder for records, the real FileCheck, and FileCheck's arguments.
int recordFileCheck(ArrayRef<std::string> arguments);

/// Has the recorder exit with 0 for the FileCheck calls of these RUN lines,
/// even if they fail, so that lit goes on.
Error forgiveCalls(StringRef folder, const std::set<unsigned> &lines);

/// The RUN line that lit has reached; 0 before the first.
unsigned currentLine(StringRef folder);

struct RecordedFileCheckCall {
  unsigned line = 0;
  /// The call's options. The check file is given as an absolute path.
  filecheck::CallOptions call;
  std::string input;
  std::string checks;
  bool hasPassed = false;
};

/// The FileCheck calls that were recorded in `folder`, in the order in which
/// they started.
Expected<std::vector<RecordedFileCheckCall>> readRecords(StringRef folder);

} // namespace recheck::exec
