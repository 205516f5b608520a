// A test's bytes as lines, and back.
#pragma once

#include "recheck/testfile/Line.h"

namespace recheck::testfile {

class TestFile {
public:
  /// What `join` does if the file's last line has no line end. LLVM's scripts
  /// add one.
  enum class OpenEnd { Close, Keep };

  explicit TestFile(StringRef bytes = "", OpenEnd openEnd = OpenEnd::Close);

  const std::string &bytes() const { return contents; }

  /// The lines exactly as they are.
  Lines lines() const;

  /// Turns `lines` back into the bytes of a file. Keeps the byte order mark,
  /// and the line end of each line from the file. Added lines get the line end
  /// that most lines have.
  std::string join(ArrayRef<Line> lines) const;

private:
  std::string contents;
  /// For each line that has a line end, whether that is CRLF.
  std::vector<bool> endsInCrlf;
  bool mostlyCrlf = false;
  bool endsOpen;
};

/// Drops trailing white space, except inside a string literal.
Lines trimmed(Lines lines);

/// The lines joined, with a line feed after each.
std::string textOf(ArrayRef<Line> lines);

} // namespace recheck::testfile
