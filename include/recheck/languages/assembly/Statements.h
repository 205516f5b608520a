// The pieces of an MC test that get checks of their own.
#pragma once

#include "recheck/filecheck/Directive.h"
#include "recheck/languages/Context.h"
#include "recheck/testfile/TestFile.h"

namespace recheck::languages {

/// One source line, or lines that nothing may come between, such as a macro's
/// definition.
struct AsmStatement {
  /// The statement's lines, which are some of the test's.
  ArrayRef<Line> lines;

  StringRef text() const { return StringRef(lines.front().text).ltrim(); }
  /// Whether the statement is a comment with another marker than the checks
  /// have.
  bool isComment() const;
  /// Whether the statement is an instruction, which does not affect other lines
  /// and prints something if it is valid.
  bool isInstruction() const;
};

using AsmStatements = std::vector<AsmStatement>;

bool holdsAssembly(StringRef path);

/// Whether the test at `path` holds bytes for the disassembler, and not
/// assembly.
bool holdsBytes(StringRef path);

/// Whether `line` is code: neither blank, nor a `comment`, nor a directive for
/// lit or FileCheck.
bool isSourceLine(StringRef line, StringRef comment);

/// Whether `line` is a `-NOT` check. Its prefix then counts as hand-written,
/// and no checks of llvm-mca's report are generated under that prefix.
bool reservesPrefix(const Line &line, const filecheck::Directive &check);

AsmStatements findStatements(ArrayRef<Line> lines, StringRef path);

/// The statements of the test's source, found once for all RUN lines.
const AsmStatements &statementsOf(const SourceWithChecks &context);

} // namespace recheck::languages
