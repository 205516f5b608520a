// The comparison of one function's old and new checks.
#include "Changes.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::report {
namespace {

constexpr size_t contextLines = 6;
constexpr size_t mostDiffLines = 1000;
/// A larger edit is a rewrite, which no other function will share.
constexpr size_t mostOpcodesInEdit = 3;

/// The instructions among a function's checks.
struct Listing {
  Listing(ArrayRef<StringRef> patterns, InstructionSyntax syntax) {
    for (StringRef pattern : patterns) {
      StringRef opcode = opcodeOf(pattern, syntax);
      if (opcode.empty()) {
        otherShapes.push_back(shapeOf(pattern, syntax));
        continue;
      }
      opcodes.push_back(opcode);
      texts.push_back(withoutComment(pattern, syntax));
      shapes.push_back(shapeOf(texts.back(), syntax));
      otherShapes.push_back(
          shapeOf(pattern.drop_front(texts.back().size()), syntax));
    }
  }

  std::vector<StringRef> opcodes;
  std::vector<StringRef> texts;
  std::vector<std::string> shapes;
  /// Of the other lines, and of the comments behind instructions.
  std::vector<std::string> otherShapes;
};

template <typename Items> bool sameItems(Items left, Items right) {
  llvm::sort(left);
  llvm::sort(right);
  return left == right;
}

ChangeClass classify(const Listing &olds, const Listing &news) {
  if (olds.texts.size() != news.texts.size())
    return olds.texts.size() < news.texts.size() ? ChangeClass::More
                                                 : ChangeClass::Fewer;
  if (olds.texts == news.texts)
    return olds.otherShapes == news.otherShapes ? ChangeClass::Renamed
                                                : ChangeClass::OtherLines;
  if (sameItems(olds.texts, news.texts))
    return ChangeClass::Reordered;
  if (olds.shapes == news.shapes)
    return ChangeClass::Renamed;
  return sameItems(olds.shapes, news.shapes) ? ChangeClass::Reordered
                                             : ChangeClass::Different;
}

std::vector<OpcodeEdit> findEdits(const Listing &olds, const Listing &news) {
  // An opcode that only moved is no part of an edit.
  llvm::DenseMap<StringRef, int> gained;
  for (StringRef opcode : olds.opcodes)
    --gained[opcode];
  for (StringRef opcode : news.opcodes)
    ++gained[opcode];
  auto takeSurplus = [&](ArrayRef<StringRef> opcodes, int sign) {
    std::vector<std::string> taken;
    for (StringRef opcode : opcodes) {
      if (gained[opcode] * sign <= 0)
        continue;
      gained[opcode] -= sign;
      if (!llvm::is_contained(taken, opcode))
        taken.push_back(opcode.str());
    }
    return taken;
  };

  std::vector<OpcodeEdit> edits;
  for (const Edit &place : diffSequences(olds.opcodes, news.opcodes)) {
    OpcodeEdit edit{
        takeSurplus(ArrayRef(olds.opcodes).slice(place.oldStart, place.oldSize),
                    -1),
        takeSurplus(ArrayRef(news.opcodes).slice(place.newStart, place.newSize),
                    1)};
    size_t size = std::max(edit.from.size(), edit.to.size());
    if (size > 0 && size <= mostOpcodesInEdit &&
        !llvm::is_contained(edits, edit))
      edits.push_back(std::move(edit));
  }
  return edits;
}

std::vector<std::string> diffLines(ArrayRef<StringRef> olds,
                                   ArrayRef<StringRef> news) {
  std::vector<std::string> lines;
  auto add = [&](StringRef mark, ArrayRef<StringRef> patterns) {
    for (StringRef pattern : patterns)
      lines.push_back((mark + pattern).str());
  };
  auto addUnchanged = [&](ArrayRef<StringRef> patterns, size_t head,
                          size_t tail) {
    if (patterns.size() <= head + tail + 1)
      return add(" ", patterns);
    add(" ", patterns.take_front(head));
    lines.push_back("@" +
                    countOf(patterns.size() - head - tail, "unchanged line"));
    add(" ", patterns.take_back(tail));
  };

  size_t at = 0;
  for (const Edit &edit : diffSequences(olds, news)) {
    addUnchanged(olds.slice(at, edit.oldStart - at),
                 lines.empty() ? 0 : contextLines, contextLines);
    // Both sides of a long rewrite must fit below the limit.
    size_t most = mostDiffLines / 2;
    add("-", olds.slice(edit.oldStart, std::min(edit.oldSize, most)));
    add("+", news.slice(edit.newStart, std::min(edit.newSize, most)));
    at = edit.oldEnd();
    if (lines.size() > mostDiffLines ||
        std::max(edit.oldSize, edit.newSize) > most) {
      lines.emplace_back("@the rest is left out");
      return lines;
    }
  }
  addUnchanged(olds.drop_front(at), contextLines, 0);
  return lines;
}

} // namespace

FunctionChange compareChecks(ArrayRef<StringRef> oldPatterns,
                             ArrayRef<StringRef> newPatterns,
                             InstructionSyntax syntax, Detail detail) {
  Listing olds(oldPatterns, syntax);
  Listing news(newPatterns, syntax);
  FunctionChange change{.before = static_cast<unsigned>(olds.texts.size()),
                        .after = static_cast<unsigned>(news.texts.size())};
  if (oldPatterns.empty()) {
    change.changeClass = ChangeClass::Added;
  } else if (newPatterns.empty()) {
    change.changeClass = ChangeClass::Removed;
  } else {
    change.changeClass = classify(olds, news);
    change.edits = findEdits(olds, news);
  }
  if (detail == Detail::Diffs)
    change.diff = diffLines(oldPatterns, newPatterns);
  return change;
}

} // namespace recheck::report
