// A test as lines of source, and blocks of checks between them.
//
// All lines are kept in one list, in the order of the file. A block is a range
// of that list whose checks have the same function and prefix (`Line::owner`).
#pragma once

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/testfile/Line.h"

namespace recheck::testfile {

/// A FileCheck directive in a test, with the index of its line. It points into
/// that line.
struct Check : filecheck::Directive {
  size_t index = 0;
  const LineOwner *owner = nullptr;
  /// The check's line holds no source, so removing the check removes the line.
  bool standsAlone = true;

  /// Whether the check is a `-NOT`, `-DAG`, `-COUNT` or `{LITERAL}`, which are
  /// never generated.
  bool isHandWritten() const;
  /// Whether the check says anything about the output. False for a check of a
  /// blank line and for the footer's `{{.*}}`.
  bool hasContent() const;
};

/// The checks among `lines`. `Line::owner` must be set, as by `assignOwners`.
std::vector<Check> findChecks(ArrayRef<Line> lines);

/// A run of adjacent checks that belong to one function (or other unit) and
/// have one prefix.
struct CheckBlock {
  ArrayRef<Check> checks;

  const LineOwner &owner() const { return *checks.front().owner; }
};

/// The lines of one version of a test, with their checks parsed. It is
/// immutable, and cheap to copy.
class Document {
public:
  Document() : Document(Lines()) {}
  explicit Document(Lines lines);

  ArrayRef<Line> lines() const { return contents->lines; }
  ArrayRef<CheckBlock> blocks() const { return contents->blocks; }
  ArrayRef<Check> checks() const { return contents->checks; }

  /// What a FileCheck call with `prefixes` reads, in order.
  std::vector<const Check *> checksOf(ArrayRef<std::string> prefixes) const;

  /// The number in the file of the line at `index`, or of the nearest one above
  /// that has one. This is where a message about an added line points.
  unsigned placeOf(size_t index) const;

private:
  struct Contents {
    Lines lines;
    std::vector<Check> checks;
    std::vector<CheckBlock> blocks;
    /// The indices of each prefix's blocks.
    llvm::StringMap<std::vector<size_t>> blocksByPrefix;
  };

  std::shared_ptr<const Contents> contents;
};

} // namespace recheck::testfile
