// The errors and warnings of llvm-mc. Under `2>&1` they land wherever the
// buffer of standard output was last flushed, even inside an instruction.
#pragma once

#include "recheck/testfile/Line.h"

#include <string>
#include <vector>

namespace recheck::formats::mc {

/// Points into the output.
struct AssemblerMessage {
  /// With the quoted source line and the caret below it.
  StringRef whole;
  /// 0 unless it is about a line of the input itself.
  unsigned line = 0;
  StringRef lineDigits;
  unsigned column = 0;
  /// From `error: `, `warning: ` or `note: ` to the end of the line.
  StringRef text;
  StringRef quotedSource;

  bool isNote() const { return text.starts_with("note"); }
};

/// `path` is the input's, which may also have been piped in.
std::vector<AssemblerMessage> findMessages(StringRef output, StringRef path);

/// What is left of `output`, with the lines that they cut in two mended.
std::string withoutMessages(StringRef output,
                            ArrayRef<AssemblerMessage> messages);

/// `output` with the numbers that its messages would have if the input were
/// `after`. Nothing if it has no messages.
std::optional<std::string> renumberMessages(StringRef output, StringRef path,
                                            ArrayRef<Line> after);

} // namespace recheck::formats::mc
