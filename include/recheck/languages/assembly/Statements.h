// The pieces of an MC test that get checks of their own.
#pragma once

#include "recheck/filecheck/Directive.h"
#include "recheck/languages/Context.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::languages {

/// One source line, or lines that nothing may come between, such as a macro's
/// definition.
struct Statement {
  /// Points into the test's lines.
  ArrayRef<Line> lines;

  StringRef text() const { return StringRef(lines.front().text).ltrim(); }
  /// A comment in another style than the checks'.
  bool isComment() const;
  /// A line with no bearing on others, which prints something if it is valid.
  bool isInstruction() const;
};

using Statements = std::vector<Statement>;

bool holdsAssembly(StringRef path);

/// The test holds bytes for the disassembler, not assembly.
bool holdsBytes(StringRef path);

/// Neither blank, nor a `comment`, nor a directive for lit or FileCheck.
bool isSourceLine(StringRef line, StringRef comment);

/// A `-NOT` check makes its prefix the author's: no report is written under it.
bool reservesPrefix(const Line &line, const filecheck::Directive &check);

Statements findStatements(ArrayRef<Line> lines, StringRef path);

/// Those of `context.lines`, found once for all RUN lines.
const Statements &statementsOf(const Context &context);

} // namespace recheck::languages
