// The facts about a test that `TestLanguage` and `OutputFormat` work from: its
// source, its old checks and its options.
#pragma once

#include "recheck/languages/Memo.h"
#include "recheck/testfile/Document.h"
#include "recheck/testfile/Header.h"
#include "recheck/testfile/LineFilter.h"

namespace recheck::languages {

using testfile::CheckOptions;
using testfile::Quirks;

/// Whether `line` is a comment that generation would replace: nothing but a
/// check under one of `prefixes`. The scripts do not know `{LITERAL}`.
bool isCheckOf(const Line &line, const PrefixSet &prefixes);

/// The checks that are being replaced. They point into the test's lines, which
/// must outlive this object.
class OldChecks {
public:
  OldChecks(ArrayRef<Line> lines, const PrefixSet &prefixes);

  ArrayRef<testfile::Check> all() const { return checks; }
  /// The index of the last line with a `-LABEL` check for the function `unit`.
  std::optional<size_t> findLabel(StringRef unit) const;

private:
  std::vector<testfile::Check> checks;
  llvm::StringMap<size_t> labels;
};

/// The source, old checks and options of a whole test, or of one part of a
/// `split-file` test.
struct SourceWithChecks {
  StringRef path;
  StringRef part;
  /// The comment marker that generated checks start with.
  StringRef checkComment;
  const CheckOptions &options;
  const Quirks &quirks;
  const testfile::LineFilter &filter;

  /// The test's lines without header and footer, the options in force at each
  /// line, and the old checks.
  ArrayRef<Line> lines;
  const testfile::UtcArgsByLine &optionSpans;
  const OldChecks &oldChecks;
  /// The prefixes whose checks are being replaced.
  const PrefixSet &prefixes;
  /// The checks must be exactly those that LLVM's update script writes. False
  /// for a test that is new or being adopted.
  bool followsScript;
  mutable LazyResultCache memo = {};

  /// Computes a fact about the source once for all RUN lines. A test grows with
  /// its RUN lines, so reading it anew for each would take quadratic time.
  template <typename Result>
  const Result &once(Result (*compute)(const SourceWithChecks &)) const {
    return memo.get(compute, *this);
  }

  /// Whether to check a function that LLVM's script would skip. By default not
  /// in a test that the script maintains, where that would be a diff nobody
  /// asked for.
  bool wantsExtra(StringRef function) const;

  /// The lines of `body` that the filters leave.
  Expected<std::vector<StringRef>> filtered(StringRef body) const {
    return filter.apply(body, {.seesEscapes = quirks.filtersSeeEscapes});
  }

  /// Makes the tag for a generated line that says which function (`unit`) and
  /// prefix it belongs to.
  std::shared_ptr<const LineOwner>
  makeOwner(LineOwner::Role role, StringRef unit, StringRef prefix) const {
    return std::make_shared<const LineOwner>(
        LineOwner{role, {part.str(), unit.str()}, prefix.str()});
  }
};

} // namespace recheck::languages
