// What a tool printed, as FileCheck sees it, with an index of its words.
#pragma once

#include "recheck/filecheck/CallOptions.h"
#include "recheck/filecheck/Pattern.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::edits::mending {

using filecheck::consumeWordOrMark;
using filecheck::wordsAndMarksOf;

/// A range of a tool's output, as offsets into `IndexedOutput::text`.
struct OutputSpan {
  size_t begin = 0;
  size_t end = 0;

  size_t size() const { return end - begin; }
  bool overlaps(OutputSpan other) const {
    return begin < other.end && other.begin < end;
  }
};

/// A tool's output, with an index of the lines on which each word occurs. Lines
/// count from 0.
class IndexedOutput {
public:
  /// Indexes `input`, a tool's output, which must outlive this object.
  IndexedOutput(StringRef input, const filecheck::CallOptions &call);

  /// What patterns are compared with: each run of blanks is one space, and
  /// letters are lower case, as far as the call's options ask for that.
  StringRef text() const { return folded.empty() ? canonical : folded; }
  StringRef text(OutputSpan span) const {
    return text().slice(span.begin, span.end);
  }
  /// A line with its blanks as the tool printed them.
  StringRef printedLine(size_t index) const { return rawLines[index]; }
  /// Like `text`, but not turned to lower case under `--ignore-case`.
  StringRef shown(OutputSpan span) const {
    return StringRef(canonical).slice(span.begin, span.end);
  }
  /// The blanks that the tool printed where `text` has one at `offset`.
  StringRef blanksAt(size_t offset) const;

  size_t lineCount() const { return starts.size() - 1; }
  size_t lineOf(size_t offset) const;
  /// The range of the line at `index`, without its line feed.
  OutputSpan line(size_t index) const {
    return {starts[index], starts[index + 1] - 1};
  }
  /// `span`, or the range of a line, without the blanks at its ends.
  OutputSpan trimmed(OutputSpan span) const;
  OutputSpan trimmedLine(size_t index) const { return trimmed(line(index)); }

  /// The lines from `first` on that have `word` as a whole word, in order.
  ArrayRef<unsigned> linesWith(StringRef word, size_t first = 0) const;

private:
  std::string canonical;
  std::string folded;
  bool keepsBlanks;
  std::vector<StringRef> rawLines;
  std::vector<size_t> starts;
  llvm::StringMap<std::vector<unsigned>> linesByWord;
};

/// Whether `line` is a diagnostic, such as `a.c:1:2: error: oops`.
bool isMessage(StringRef line);

} // namespace recheck::edits::mending
