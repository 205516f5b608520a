#include "Compare.h"

#include "Flags.h"
#include "Harmless.h"
#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

#include <set>

namespace recheck::report {
namespace {

constexpr size_t contextLines = 6;
constexpr size_t mostDiffLines = 1000;
/// The most opcodes on one side of an `OpcodeEdit`. A larger edit is a rewrite,
/// which no other function will share.
constexpr size_t mostOpcodesInEdit = 3;

std::vector<StringRef> opcodesOf(const CodeReadFromChecks &listing) {
  std::vector<StringRef> opcodes;
  for (const StatementReadFromChecks &statement : listing.statements)
    if (statement.isInstruction())
      opcodes.emplace_back(statement.opcode);
  return opcodes;
}

/// Puts the checks of globals last, sorted by content, since globals change
/// places as they move between prefixes, and are renumbered.
void sortGlobals(CodeReadFromChecks &listing) {
  auto globals = std::ranges::stable_partition(
      listing.statements, [](const StatementReadFromChecks &it) {
        return it.check->owner->role != LineOwner::Role::Globals;
      });
  std::ranges::stable_sort(
      globals, {}, [](const StatementReadFromChecks &global) {
        return std::tie(global.shape.text, global.referents);
      });
}

ChangeClass classify(const CodeReadFromChecks &olds,
                     const CodeReadFromChecks &news) {
  if (olds.instructionCount() != news.instructionCount())
    return olds.instructionCount() < news.instructionCount()
               ? ChangeClass::More
               : ChangeClass::Fewer;
  return findHarmlessClass(olds, news).value_or(ChangeClass::Different);
}

/// Computes `FunctionChange::gist`: the opcodes and tokens that change, without
/// names, places or counts.
std::string gistOf(const StatementPairing &pairing) {
  std::set<std::string> parts;
  auto tokensOf = [](const StatementReadFromChecks &statement) {
    std::multiset<StringRef> tokens(statement.flags.begin(),
                                    statement.flags.end());
    for (const TokensWithoutNames *shape :
         {&statement.shape, &statement.comment})
      for (StringRef token : llvm::split(shape->text, ' '))
        tokens.insert(token);
    return tokens;
  };
  auto add = [&](char sign, const StatementReadFromChecks &statement) {
    parts.insert(sign + (statement.opcode.empty() ? statement.shape.text
                                                  : statement.opcode));
  };
  for (const StatementReadFromChecks *statement : pairing.removed)
    add('-', *statement);
  for (const StatementReadFromChecks *statement : pairing.added)
    add('+', *statement);
  for (auto [before, after, likeness] : pairing.pairs) {
    if (likeness == StatementPair::Likeness::Swapped)
      add('~', *before);
    std::vector<StringRef> tokens;
    std::ranges::set_difference(tokensOf(*before), tokensOf(*after),
                                std::back_inserter(tokens));
    tokens.emplace_back("to");
    std::ranges::set_difference(tokensOf(*after), tokensOf(*before),
                                std::back_inserter(tokens));
    if (tokens.size() > 1)
      parts.insert(before->opcode + ": " + llvm::join(tokens, " "));
  }
  return llvm::join(parts, "\n");
}

/// The checks as lines for a diff: each pattern, with its suffix where that
/// matters, as in `NOT: call`.
std::vector<std::string> linesOf(Checks checks, bool showsNext) {
  std::vector<std::string> lines;
  for (const Check *check : checks)
    lines.push_back(
        check->isHandWritten() || (showsNext && check->continues())
            ? (check->suffix.ltrim('-') + ": " + check->pattern).str()
            : check->pattern.str());
  return lines;
}

std::vector<OpcodeEdit> findEdits(ArrayRef<StringRef> olds,
                                  ArrayRef<StringRef> news) {
  // Count how many of each opcode were gained or lost, so that one that only
  // moved is not reported as an edit.
  llvm::DenseMap<StringRef, int> gained;
  for (StringRef opcode : olds)
    --gained[opcode];
  for (StringRef opcode : news)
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
  for (const DiffRange &place : diffSequences(olds, news)) {
    OpcodeEdit edit{takeSurplus(olds.slice(place.oldStart, place.oldSize), -1),
                    takeSurplus(news.slice(place.newStart, place.newSize), 1)};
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
  for (const DiffRange &edit : diffSequences(olds, news)) {
    addUnchanged(olds.slice(at, edit.oldStart - at),
                 lines.empty() ? 0 : contextLines, contextLines);
    // A diff shows at most `mostDiffLines`. Give half to the old lines and half
    // to the new, so that a long replacement shows some of both.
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

std::vector<std::string> diffChecks(Checks before, Checks after,
                                    bool showsNext) {
  std::vector<std::string> olds = linesOf(before, showsNext);
  std::vector<std::string> news = linesOf(after, showsNext);
  return diffLines(llvm::to_vector_of<StringRef>(olds),
                   llvm::to_vector_of<StringRef>(news));
}

} // namespace

FunctionChange compareChecks(OldOrNewFunctionChecks before,
                             OldOrNewFunctionChecks after,
                             WhetherToComputeDiffs detail,
                             OldAndNewCodeCallback useListings) {
  llvm::StringMap<std::string> spillComments;
  for (OldOrNewFunctionChecks *version : {&before, &after}) {
    findSpillComments(version->checks, spillComments);
    version->surroundings.spillComments = &spillComments;
  }
  CodeReadFromChecks olds = readListing(before.checks, before.surroundings);
  CodeReadFromChecks news = readListing(after.checks, after.surroundings);
  sortGlobals(olds);
  sortGlobals(news);
  FunctionChange change{.before = olds.instructionCount(),
                        .after = news.instructionCount()};
  bool showsNext = std::ranges::equal(before.checks, after.checks, {},
                                      &Check::pattern, &Check::pattern);
  if (before.checks.empty()) {
    change.changeClass = ChangeClass::Added;
  } else if (after.checks.empty()) {
    change.changeClass = ChangeClass::Removed;
    change.flags = {flagAt(ReviewFlagKind::ChecksLost, *before.checks.front(),
                           ReviewFlag::Side::Old)};
  } else {
    StatementPairing pairing = pairStatements(olds, news);
    change.changeClass = classify(olds, news);
    change.edits = findEdits(opcodesOf(olds), opcodesOf(news));
    change.flags = findFlags(olds, news, pairing);
    if (useListings && needsLook(change.changeClass))
      useListings(olds, news);
    if (detail != WhetherToComputeDiffs::Counts)
      change.gist = gistOf(pairing);
    showsNext |= change.changeClass == ChangeClass::Different &&
                 llvm::any_of(pairing.pairs, [](const StatementPair &pair) {
                   return pair.likeness == StatementPair::Likeness::Same &&
                          pair.before->isInstruction() &&
                          pair.before->check->continues() &&
                          !pair.after->check->continues();
                 });
  }
  if (detail != WhetherToComputeDiffs::Counts)
    change.diff = diffChecks(before.checks, after.checks, showsNext);
  return change;
}

} // namespace recheck::report
