// The functions of a test, told from its text alone.
#pragma once

#include "recheck/formats/OutputFormat.h"
#include "recheck/testfile/Document.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace recheck::report {

/// Hashes of the source that a test gives its tools, which is all but comments
/// and checks. They show whether a function's input has changed.
class CompilerInputHashes {
public:
  explicit CompilerInputHashes(const testfile::Document &document);

  bool defines(StringRef function) const {
    return bodies.contains({"", function.str()});
  }

  bool isMlir() const { return hasOperations; }

  /// The function's `define` line, if it has one, followed by its attribute
  /// groups.
  StringRef definitionOf(StringRef function) const {
    auto found = definitions.find(function);
    return found == definitions.end() ? StringRef() : StringRef(found->second);
  }

  /// Whether the function's IR has a volatile or an atomic access.
  bool hasOrderedAccess(StringRef function) const {
    return withOrderedAccess.contains(function);
  }

  /// A hash of the function's source. If the function cannot be found by name,
  /// as in C, this hashes the text below its checks, or else the whole source.
  uint64_t hashOf(const CheckedUnitId &function) const;

private:
  llvm::StringMap<std::string> definitions;
  llvm::StringSet<> withOrderedAccess;
  /// The hash of each function's source. A key without a `split-file` part
  /// stands for the functions of that name in all parts.
  std::map<CheckedUnitId, uint64_t> bodies;
  std::map<CheckedUnitId, uint64_t> belowChecks;
  uint64_t whole = 0;
  bool hasOperations = false;
};

/// The function that a `-LABEL` pattern names: `f` for `define i32 @f(`, `_f:`,
/// `name: f` and the like.
std::string functionInLabel(StringRef pattern,
                            const CompilerInputHashes &source);

/// What kind of code the `checks` of a RUN line with `command` are about.
formats::LanguageOfCheckedCode
guessStyle(StringRef command, ArrayRef<const testfile::Check *> checks);

} // namespace recheck::report
