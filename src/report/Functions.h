// The functions of a test, told from its text alone.
#pragma once

#include "recheck/formats/OutputFormat.h"
#include "recheck/testfile/Document.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace recheck::report {

/// What a test gives its tools: all but its comments and checks.
class CompilerInputHashes {
public:
  explicit CompilerInputHashes(const testfile::Document &document);

  bool defines(StringRef function) const {
    return bodies.contains({"", function.str()});
  }

  bool isMlir() const { return hasOperations; }

  /// Its `define` line, if it has one, followed by its attribute groups.
  StringRef definitionOf(StringRef function) const {
    auto found = definitions.find(function);
    return found == definitions.end() ? StringRef() : StringRef(found->second);
  }

  /// A hash of its text. If it cannot be found by name, as in C, that is the
  /// text below its checks, or else all.
  uint64_t hashOf(const CheckedUnitId &function) const;

private:
  llvm::StringMap<std::string> definitions;
  /// A key without a part stands for the functions of that name in all parts.
  std::map<CheckedUnitId, uint64_t> bodies;
  std::map<CheckedUnitId, uint64_t> belowChecks;
  uint64_t whole = 0;
  bool hasOperations = false;
};

/// `f` for `define i32 @f(`, `_f:`, `name: f` and the like.
std::string functionInLabel(StringRef pattern,
                            const CompilerInputHashes &source);

/// What kind of code the `checks` of a RUN line with `command` are about.
formats::InstructionSyntax guessStyle(StringRef command,
                                      ArrayRef<const testfile::Check *> checks);

} // namespace recheck::report
