// Where the variables of a test's checks are defined and used.
#pragma once

#include "recheck/testfile/Document.h"

#include "llvm/ADT/STLExtras.h"

#include <deque>

namespace recheck::testfile {

/// One definition of a variable, `[[X:%.*]]`, or one use, `[[X]]` or
/// `[[#X+1]]`.
struct VariableMention {
  const Check *check;
  StringRef name;
  /// The part of the check's pattern that has the name.
  filecheck::PatternPiece piece;
  /// For a use: the latest definition before it; null if there is none.
  const VariableMention *definition = nullptr;
  /// For a use: a `-LABEL` stands between it and its definition, and the name
  /// has no `$`. FileCheck's `--enable-var-scope` then clears the variable.
  bool isOutOfScope = false;
};

/// The variables of the checks that one FileCheck call reads, in their order.
/// It points into those checks.
class VariableIndex {
public:
  explicit VariableIndex(ArrayRef<const Check *> checks);
  /// Indexes all checks of a document, whatever their prefixes are.
  explicit VariableIndex(const Document &document);
  VariableIndex(const VariableIndex &) = delete;

  const std::deque<VariableMention> &definitions() const {
    return allDefinitions;
  }
  ArrayRef<VariableMention> uses() const { return allUses; }

  /// The first `[[name:regex]]`; empty if no check defines `name` that way.
  StringRef spellDefinition(StringRef name) const {
    return firstDefinitions.lookup(name);
  }

  /// Of the `[[X]]` uses that `matches` accepts, the first after each
  /// definition of `X`.
  std::vector<VariableMention>
  firstUses(function_ref<bool(const VariableMention &)> matches) const;

private:
  std::deque<VariableMention> allDefinitions;
  std::vector<VariableMention> allUses;
  llvm::StringMap<StringRef> firstDefinitions;
};

/// Repairs checks that were taken out of a longer test, `whole`, and so may use
/// a variable without its definition. Of the uses that `isUnbound` accepts, the
/// first of each variable becomes a definition: `[[META0]]` turns into
/// `[[META0:![0-9]+]]`. `prefixes` are those of one FileCheck call.
void defineAtFirstUse(Lines &lines, ArrayRef<std::string> prefixes,
                      const VariableIndex &whole,
                      function_ref<bool(const VariableMention &)> isUnbound);

} // namespace recheck::testfile
