// Finds the old checks that an update removes without replacing them.
//
// Most removed checks are just the old form of a regenerated line, and the
// report shows those. The lost ones are about something for which no checks are
// generated, such as a constant pool or a declaration. A check counts as lost
// if its first word is still in the output but starts no new check. It also
// does if it skips ahead to a text that no new check has, as `CHECK: .long 7`
// skips to the data of a variable.

#include "GateChecks.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::engine {
namespace {

using testfile::Check;

/// The first word of the literal text of `pattern`. A lone `=` is none.
StringRef firstWordOf(StringRef pattern) {
  while (!pattern.empty())
    if (filecheck::PatternPiece piece = filecheck::consumePiece(pattern);
        piece.type == filecheck::PatternPiece::Type::Text)
      for (StringRef word : llvm::split(piece.whole, ' '))
        if (llvm::any_of(word, llvm::isAlnum))
          return word.ltrim().take_until(isBlank);
  return "";
}

StringRef longestTextOf(StringRef pattern) {
  StringRef longest;
  while (!pattern.empty())
    if (filecheck::PatternPiece piece = filecheck::consumePiece(pattern);
        piece.type == filecheck::PatternPiece::Type::Text &&
        piece.whole.trim().size() > longest.size())
      longest = piece.whole.trim();
  return longest;
}

/// `text` with each run of blanks as one space, as FileCheck compares it.
std::string withSingleSpaces(StringRef text) {
  std::string result;
  for (char c : text)
    if (!isBlank(c))
      result += c;
    else if (!result.ends_with(' '))
      result += ' ';
  return result;
}

bool hasWord(StringRef text, StringRef word) {
  for (size_t at = text.find(word); at != StringRef::npos;
       at = text.find(word, at + 1))
    if ((at == 0 || llvm::isSpace(text[at - 1])) &&
        (at + word.size() == text.size() ||
         llvm::isSpace(text[at + word.size()])))
      return true;
  return false;
}

class LostCheckFinder {
public:
  explicit LostCheckFinder(const Proposal &proposal)
      : proposal(proposal),
        whole(proposal.details().heldBack
                  ? proposal.details().heldBack->whole->after()
                  : proposal.after()),
        kept(proposal.details().accountedFor) {
    if (proposal.generation())
      for (const GeneratedRunLine &run : proposal.generation()->runs)
        for (const std::string &prefix : run.oldPrefixes)
          readers.try_emplace(prefix, &run);
    for (const Check &check : proposal.after().checks())
      if (const Line &line = proposal.after().lines()[check.index];
          !line.isAdded())
        kept.insert(line.number);
    for (const Check &check : whole.checks())
      if (whole.lines()[check.index].isAdded() &&
          addedPatterns.insert(check.pattern).second &&
          check.kind == filecheck::DirectiveKind::Plain)
        addedSkips.insert(firstWordOf(check.pattern));
  }

  bool isLost(const Check &check) {
    if (!check.hasContent() ||
        kept.contains(proposal.before().lines()[check.index].number))
      return false;
    const GeneratedRunLine *run = readers.lookup(check.prefix);
    if (run != nullptr && check.isHandWritten())
      return true;
    // A lost `-LABEL` is reported by `compareCoverage`, and not here.
    if (addedPatterns.contains(check.pattern) ||
        (run != nullptr && check.kind == filecheck::DirectiveKind::Label &&
         check.owner->role == LineOwner::Role::Unit))
      return false;
    if (run == nullptr || (check.owner->role == LineOwner::Role::Loose &&
                           run->format->hasFunctions()))
      return true;
    return isPassedOver(firstWordOf(check.pattern), *run) ||
           (run->format->hasFunctions() && skipsAhead(check, *run));
  }

private:
  bool skipsAhead(const Check &check, const GeneratedRunLine &run) {
    bool opensBody = &check != proposal.before().checks().begin() &&
                     (&check - 1)->kind == filecheck::DirectiveKind::Label;
    if (check.kind != filecheck::DirectiveKind::Plain || opensBody ||
        addedSkips.contains(firstWordOf(check.pattern)))
      return false;
    if (addedText.empty())
      addedText = withSingleSpaces(llvm::join(addedPatterns, "\n"));
    auto [output, isNew] = outputs.try_emplace(&run);
    if (isNew)
      output->second = withSingleSpaces(run.actualOutput->text);
    std::string text = withSingleSpaces(longestTextOf(check.pattern));
    return !StringRef(addedText).contains(text) &&
           StringRef(output->second).contains(text);
  }

  bool isPassedOver(StringRef word, const GeneratedRunLine &run) {
    if (addedWords.empty())
      for (StringRef pattern : addedPatterns)
        addedWords.insert(firstWordOf(pattern));
    if (word.empty() || addedWords.contains(word))
      return false;
    auto [answer, isNew] = passedOver.try_emplace({word, &run});
    if (isNew)
      answer->second = hasWord(run.actualOutput->text, word) &&
                       llvm::none_of(whole.checks(), [&](const Check &check) {
                         return hasWord(check.pattern, word) &&
                                addedPatterns.contains(check.pattern);
                       });
    return answer->second;
  }

  const Proposal &proposal;
  /// The new text with all changes, also those that the user has held back.
  const Document &whole;
  llvm::DenseSet<unsigned> kept;
  /// For each prefix with generated checks, the first RUN line that uses it.
  llvm::StringMap<const GeneratedRunLine *> readers;
  llvm::DenseSet<StringRef> addedPatterns;
  /// The first words of all new checks, and of the new plain checks, which may
  /// skip lines.
  llvm::DenseSet<StringRef> addedWords;
  llvm::DenseSet<StringRef> addedSkips;
  /// The new patterns, and each RUN line's output, with single spaces.
  std::string addedText;
  std::map<const GeneratedRunLine *, std::string> outputs;
  std::map<std::pair<StringRef, const GeneratedRunLine *>, bool> passedOver;
};

} // namespace

Diagnostics quoteLostChecks(const Proposal &proposal) {
  LostCheckFinder finder(proposal);
  Diagnostics diagnostics;
  ArrayRef<Check> checks = proposal.before().checks();
  auto lineOf = [&](const Check &check) -> const Line & {
    return proposal.before().lines()[check.index];
  };
  while (!checks.empty()) {
    const Check &first = checks.consume_front();
    if (!finder.isLost(first))
      continue;
    // Checks on adjacent lines share a warning, so as not to crowd out others.
    std::string quoted = StringRef(lineOf(first).text).trim().str();
    size_t more = 0;
    for (; !checks.empty() && checks.front().index == first.index + more + 1 &&
           finder.isLost(checks.front());
         ++more)
      quoted +=
          "\n  " + StringRef(lineOf(checks.consume_front()).text).trim().str();
    diagnostics.push_back(makeWarning(
        lineOf(first).number, "this {}check is removed{}{}: {}",
        first.isHandWritten() ? "hand-written " : "",
        first.isHandWritten() ? "" : " and not replaced",
        more == 0 ? ""
                  : fmt::format(", together with the {} below it",
                                more == 1 ? "check" : countOf(more, "check")),
        quoted));
  }
  if (proposal.generation() && !diagnostics.empty())
    diagnostics.back().hint = "to keep a check, put it between 'UTC_ARGS: "
                              "--disable' and 'UTC_ARGS: --enable' comments";
  return diagnostics;
}

} // namespace recheck::engine
