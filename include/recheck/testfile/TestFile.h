// A test's bytes as lines, and back.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck {

struct Line {
  /// Without the line end.
  std::string text;
  /// Where it stood in the file, from 1; 0 for a line of our making.
  unsigned number = 0;
  /// It starts inside a string literal, so none of it may be touched.
  bool inLiteral = false;
};

using Lines = std::vector<Line>;

/// Decides what a string literal looks like.
enum class Syntax { Plain, IR, C };

class TestFile {
public:
  /// `bytes` must outlive the object.
  explicit TestFile(StringRef bytes);

  /// Trailing white space is dropped, except inside a string literal.
  Lines lines(Syntax syntax) const;

  /// The lines exactly as they are.
  Lines rawLines() const;

  /// Keeps the byte order mark, and the line end of each line from the file.
  /// New lines get the line end that most lines have.
  std::string join(ArrayRef<Line> lines) const;

private:
  /// With any carriage return.
  std::vector<StringRef> source;
  bool hasByteOrderMark;
  bool mostlyCrlf;
};

} // namespace recheck
