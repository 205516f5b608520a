// The kinds of test, and the script that LLVM has for each.
#pragma once

#include "recheck/support/LLVM.h"

namespace recheck {

enum class KindId { IR, Asm, MIR, Clang, Analysis, MC, MCA, ValueTracking };

struct Script {
  KindId kind;
  /// As `--kind` spells it.
  StringLiteral kindName;
  StringLiteral fileName;
  /// The compiler whose RUN lines it takes.
  StringLiteral tool;
  /// The comment marker, if the test's extension does not decide it.
  StringLiteral comment;
  /// Its options beyond the common ones, in the order of the header.
  StringLiteral options;
};

ArrayRef<Script> allScripts();
const Script &scriptFor(KindId kind);

/// These give null for an unknown name. `.py` is optional.
const Script *findScript(StringRef fileName);
const Script *findKind(StringRef kindName);

/// What the header and the footer of the test at `path` start with.
StringRef commentMarker(KindId kind, StringRef path);

} // namespace recheck
