#include "recheck/testfile/Conflicts.h"

#include "recheck/lit/Directives.h"
#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Document.h"

namespace recheck::testfile {
namespace {

/// The positions of a conflict's markers among the lines.
struct ConflictMarkerLines {
  size_t start = 0;
  /// The `|||||||` line; the same as `middle` if the ancestor is not shown.
  size_t ancestor = 0;
  size_t middle = 0;
  size_t end = 0;
};

/// The length of the conflict marker made of `sign` that `line` is; 0 if it is
/// none.
size_t markerSize(StringRef line, char sign) {
  size_t size = consumeWhile(line, [&](char c) { return c == sign; }).size();
  bool hasLabel = sign != '=' && line.starts_with(" ");
  return hasLabel || line.trim().empty() ? size : 0;
}

/// The conflict that opens at `start`, if any. Markers of another size belong
/// to the text, as those of an inner merge do.
std::optional<ConflictMarkerLines> conflictAt(ArrayRef<StringRef> lines,
                                              size_t start) {
  size_t size = markerSize(lines[start], '<');
  if (size == 0)
    return std::nullopt;
  ConflictMarkerLines found{start};
  for (size_t index = start + 1; index < lines.size(); ++index) {
    auto is = [&](char sign) { return markerSize(lines[index], sign) == size; };
    if (is('<'))
      break;
    if (found.ancestor == 0 && (is('|') || is('=')))
      found.ancestor = index;
    if (found.middle == 0 && is('='))
      found.middle = index;
    if (found.middle != 0 && is('>')) {
      found.end = index;
      return found;
    }
  }
  return std::nullopt;
}

/// Whether `line` could be a generated line. This goes by looks alone, so a
/// comment with the form of a check, such as `; TODO: more`, counts too.
bool mayBeGenerated(StringRef line) {
  line.consume_front(byteOrderMark);
  if (std::optional<filecheck::Directive> check = filecheck::parseComment(line))
    return !Check{*check}.isHandWritten() && !lit::endsInKeyword(check->prefix);
  return line.trim().empty() || isSeparator(line) ||
         line.ltrim(";#/ ").starts_with("NOTE: These prefixes are unused");
}

std::vector<NumberedText> sourceLines(ArrayRef<StringRef> lines, size_t from,
                                      size_t to) {
  std::vector<NumberedText> source;
  for (size_t index = from; index < to; ++index)
    if (!mayBeGenerated(lines[index]))
      source.emplace_back(lines[index], index + 1);
  return source;
}

} // namespace

bool isSeparator(StringRef line) {
  line = line.trim();
  line.consume_back(".");
  return line == ";" || line == "#" || line == "//";
}

unsigned firstDifference(ArrayRef<NumberedText> ours,
                         ArrayRef<NumberedText> theirs) {
  auto texts = [](ArrayRef<NumberedText> lines) {
    std::vector<StringRef> result;
    for (const NumberedText &line : lines)
      result.push_back(line.first.rtrim('\r'));
    return result;
  };
  std::vector<DiffRange> edits = diffSequences(texts(ours), texts(theirs));
  if (edits.empty())
    return 0;
  return edits[0].oldSize != 0 ? ours[edits[0].oldStart].second
                               : theirs[edits[0].newStart].second;
}

MergeConflicts findConflicts(StringRef test) {
  if (!test.starts_with("<") && !test.contains("\n<"))
    return {};
  std::vector<StringRef> lines = splitLines(test);
  MergeConflicts found;
  bool showsAncestor = true;
  auto &[ours, theirs] = found.sides;
  auto copy = [&](MergeConflictSide &side, size_t from, size_t to) {
    for (size_t index = from; index < to; ++index) {
      side.text.append(lines[index]).push_back('\n');
      side.origins.push_back(index + 1);
    }
  };
  for (size_t index = 0; index < lines.size(); ++index) {
    std::optional<ConflictMarkerLines> markers = conflictAt(lines, index);
    if (!markers) {
      copy(ours, index, index + 1);
      copy(theirs, index, index + 1);
      copy(found.ancestor, index, index + 1);
      continue;
    }
    auto [start, ancestor, middle, end] = *markers;
    found.lines.push_back(start + 1);
    copy(ours, start + 1, ancestor);
    copy(theirs, middle + 1, end);
    copy(found.ancestor, ancestor + 1, middle);
    showsAncestor &= ancestor != middle;
    if (unsigned line = firstDifference(sourceLines(lines, start + 1, ancestor),
                                        sourceLines(lines, middle + 1, end)))
      found.disputed.push_back(line);
    index = end;
  }
  if (!showsAncestor)
    found.ancestor = {};
  return found;
}

} // namespace recheck::testfile
