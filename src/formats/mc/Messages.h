// The errors and warnings of llvm-mc. Under `2>&1` they land wherever the
// buffer of standard output was last flushed, even inside an instruction.
#pragma once

#include "recheck/testfile/Line.h"

#include <string>
#include <vector>

namespace recheck::formats::mc {

/// An error, warning or note of llvm-mc. Its texts point into the output.
struct AssemblerMessage {
  /// The whole message, with the quoted source line and the caret below it.
  StringRef whole;
  /// The line that the message is about; 0 unless that is a line of the input
  /// itself.
  unsigned line = 0;
  StringRef lineDigits;
  unsigned column = 0;
  /// From `error: `, `warning: ` or `note: ` to the end of the line.
  StringRef text;
  StringRef quotedSource;

  bool isNote() const { return text.starts_with("note"); }
};

/// Finds llvm-mc's messages in `output`. `path` is that of the input file,
/// which may also have been piped in.
std::vector<AssemblerMessage> findMessages(StringRef output, StringRef path);

/// `output` without `messages`. A line that a message cut in two is joined
/// again.
std::string withoutMessages(StringRef output,
                            ArrayRef<AssemblerMessage> messages);

/// `output` with the line numbers of llvm-mc's messages updated for `after`,
/// the edited test. Nothing if `output` has no messages.
std::optional<std::string> renumberMessages(StringRef output, StringRef path,
                                            ArrayRef<Line> after);

} // namespace recheck::formats::mc
