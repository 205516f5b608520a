#include "Rewrite.h"

#include "recheck/support/Text.h"

#include "llvm/Support/Path.h"

namespace recheck::edits::verifying {
namespace {

/// Replaces a part of the test's text. If the part is empty, this inserts at
/// its position.
struct TextReplacement {
  StringRef part;
  std::string text;
};

/// Spells the location, such as `@+1`, by which a comment on line `from` points
/// to `target`.
std::string spellLocation(const DiagnosticSourceLine &target, unsigned from) {
  if (!target.otherFile.empty())
    return fmt::format("@{}:{}", llvm::sys::path::filename(target.otherFile),
                       target.line);
  return fmt::format("@{:+}", static_cast<int64_t>(target.line) - from);
}

std::string movedLocation(const VerifyExpectation &old,
                          const DiagnosticSourceLine &target) {
  StringRef place = old.location.substr(1);
  if (unsigned number = 0;
      !place.starts_with("+") && llvm::to_integer(place, number))
    return fmt::format("@{}", number + target.line - old.target);
  if (!target.otherFile.empty())
    return fmt::format("{}:{}", old.location.rsplit(':').first, target.line);
  return target.line == old.commentLine
             ? ""
             : spellLocation(target, old.commentLine);
}

/// The text of the `expected-*` comment `old`, with the fields that differ from
/// `wanted` replaced and all its spacing kept.
std::string respell(const VerifyExpectation &old,
                    const ExpectationToWrite &wanted) {
  const ExpectedDiagnosticFields &wording = wanted.wording;
  std::string count = old.count.str();
  if (wording.count)
    count = *wording.count == 1 ? "" : std::to_string(*wording.count);
  std::array<TextReplacement, 6> parts{{
      {old.prefix, wanted.prefix},
      {old.severity, wording.severity},
      {old.regexSuffix, wording.isRegex ? "-re" : ""},
      {old.location, wording.target ? movedLocation(old, *wording.target)
                                    : old.location.str()},
      {old.count, count},
      {old.spelling,
       wording.text == old.text() ? old.spelling.str() : wording.text},
  }};
  std::string text;
  const char *copied = old.whole.begin();
  for (const auto &[part, replacement] : parts) {
    text.append(copied, part.begin()) += replacement;
    copied = part.end();
    // When the count is removed, remove the blank after it too.
    if (&part == &parts[4].part && count.empty() && !part.empty() &&
        *copied == ' ' && text.ends_with(' '))
      ++copied;
  }
  return text.append(copied, old.whole.end());
}

/// Whether only comment markers and white space lie between two directives.
bool isFiller(StringRef text) { return text.trim(" \t\n\\/*").empty(); }

class ExpectationWriter {
public:
  ExpectationWriter(StringRef text, ArrayRef<VerifyExpectation> expectations,
                    const ExpectationChanges &changes,
                    lit::VerifierKind verifier)
      : text(text), lines(splitLines(text)), expectations(expectations),
        changes(changes), isMlir(verifier == lit::VerifierKind::Mlir),
        comments(isMlir ? std::vector<StringRef>()
                        : languages::findCComments(text)) {}

  Lines run() {
    for (const auto &[index, wordings] : changes.replaced)
      if (!wordings.empty())
        replace(expectations[index], wordings);
      else if (index == 0 || !isRemovedWithNext(index - 1))
        removeFrom(index);
    for (const NewExpectation &added : changes.added)
      add(added);
    return apply();
  }

private:
  void replace(const VerifyExpectation &old,
               ArrayRef<ExpectationToWrite> wordings) {
    std::vector<std::string> spellings;
    for (const ExpectationToWrite &wording : wordings)
      spellings.push_back(respell(old, wording));
    replacements.push_back({old.whole, llvm::join(spellings, " ")});
  }

  bool isRemoved(size_t index) const {
    auto change = changes.replaced.find(index);
    return change != changes.replaced.end() && change->second.empty();
  }

  bool adjoinsNext(size_t index) const {
    return index + 1 < expectations.size() &&
           expectations[index].comment.data() ==
               expectations[index + 1].comment.data() &&
           isFiller(spanning(expectations[index].whole.take_back(0),
                             expectations[index + 1].whole.take_front(0)));
  }

  bool isRemovedWithNext(size_t index) const {
    return isRemoved(index) && adjoinsNext(index) && isRemoved(index + 1);
  }

  /// Removes the expectation at `first`, and the removed ones that follow it.
  void removeFrom(size_t first) {
    size_t last = first;
    while (isRemovedWithNext(last))
      ++last;
    StringRef part =
        spanning(expectations[first].whole, expectations[last].whole);
    StringRef comment = expectations[first].comment;
    if (adjoinsNext(last))
      part = spanning(part, expectations[last + 1].whole.take_front(0));
    else if (first > 0 && adjoinsNext(first - 1))
      part = spanning(expectations[first - 1].whole.take_back(0), part);
    else if (isFiller(spanning(comment, part.take_front(0))) &&
             isFiller(spanning(part.take_back(0), comment)))
      part = withItsLineIfAlone(comment);
    else
      part = withBlanksBefore(part);
    replacements.push_back({part, ""});
  }

  StringRef withBlanksBefore(StringRef part) const {
    return spanning(
        spanning(text, part.take_front(0)).rtrim(" \t").take_back(0), part);
  }

  StringRef withItsLineIfAlone(StringRef comment) const {
    StringRef part = withBlanksBefore(comment);
    bool startsLine = part.begin() == text.begin() || part.begin()[-1] == '\n';
    return startsLine && *part.end() == '\n'
               ? StringRef(part.data(), part.size() + 1)
               : part;
  }

  /// The comment that holds the line feed of `line`, or that ends right there.
  const StringRef *commentAtEndOf(unsigned line) const {
    const char *end = lines[line - 1].end();
    auto comment = llvm::find_if(comments, [&](StringRef each) {
      return each.begin() < end &&
             (each.end() > end ||
              (each.end() == end && each.starts_with("//")));
    });
    return comment == comments.end() ? nullptr : &*comment;
  }

  /// Whether a new line may follow `line` without joining its macro or comment.
  bool endsCleanly(unsigned line) const {
    if (line == 0 || isMlir)
      return true;
    const StringRef *comment = commentAtEndOf(line);
    return !lines[line - 1].ends_with("\\") &&
           (comment == nullptr || comment->end() == lines[line - 1].end());
  }

  /// The nearest expectation, whose style a new one takes.
  VerifyExpectation modelFor(unsigned line) const {
    VerifyExpectation model{.location = isMlir ? "@+1" : "", .comment = "//"};
    unsigned nearest = UINT_MAX;
    for (const VerifyExpectation &each : expectations)
      if (unsigned distance = llvm::AbsoluteDifference(each.commentLine, line);
          each.severity != languages::noDiagnostics && distance < nearest &&
          each.target != 0) {
        model = each;
        nearest = distance;
      }
    return model;
  }

  /// Adds an expectation without a location, such as `expected-no-diagnostics`,
  /// below the RUN lines.
  void addBelowHeader(const NewExpectation &added) {
    unsigned anchor = added.anchor;
    while (anchor < lines.size() &&
           (!endsCleanly(anchor) || lines[anchor].contains("RUN:")))
      ++anchor;
    addLineAfter(anchor, fmt::format("// {}-{}", added.expectation.prefix,
                                     added.expectation.wording.severity));
  }

  /// Whether an expectation can be appended to `line` as a comment. After
  /// `#warning` or `#error`, for example, it would become a part of the
  /// message.
  bool takesTrailingComment(unsigned line) const {
    StringRef code = lines[line - 1].ltrim();
    return !isMlir && endsCleanly(line) && endsCleanly(line - 1) &&
           !isCommentChanged(line) &&
           (!code.consume_front("#") ||
            !startsWithAny(code.ltrim(), {"warning", "error"}));
  }

  void add(const NewExpectation &added) {
    const auto &[prefix, wording] = added.expectation;
    unsigned anchor = added.anchor;
    if (!wording.target)
      return addBelowHeader(added);
    VerifyExpectation model = modelFor(anchor);
    bool isBlock = model.comment.starts_with("/*");
    auto spell = [&](StringRef location) {
      bool isTight = model.whole.contains("{{") &&
                     !model.whole.split("{{").first.ends_with(" ");
      bool spacesLocation = model.whole.split("{{").first.contains(" @");
      return fmt::format("{}-{}{}{}{}{}{{{{{}}}}}", prefix, wording.severity,
                         spacesLocation && isMlir ? " " : "", location,
                         wording.count > 1U ? fmt::format(" {}", *wording.count)
                                            : "",
                         isTight ? "" : " ", wording.text);
    };
    auto asComment = [&](const std::string &directive) {
      return isBlock ? "/* " + directive + " */" : "// " + directive;
    };

    bool isTrailing =
        model.location.empty() || model.location.starts_with("@#");
    if (isTrailing && takesTrailingComment(anchor)) {
      std::string directive =
          spell(*wording.target == DiagnosticSourceLine{"", anchor}
                    ? ""
                    : spellLocation(*wording.target, anchor));
      bool joins = commentAtEndOf(anchor) != nullptr ||
                   (!commentedLines.insert(anchor).second && !isBlock);
      replacements.push_back(
          {lines[anchor - 1].take_back(0),
           " " + (joins ? directive : asComment(directive))});
      return;
    }

    bool goesBelow = !isMlir && !model.location.starts_with("@+");
    unsigned after = goesBelow ? anchor : anchor - 1;
    while (!endsCleanly(after) && after < lines.size())
      after += goesBelow ? 1 : -1;
    bool saysBelow =
        model.location == "@below" && !lines[anchor - 1].contains("expected-");
    addLineAfter(after,
                 indentOf(lines[anchor - 1]).str() +
                     asComment(spell(saysBelow ? "@below"
                                               : spellLocation(*wording.target,
                                                               after + 1))));
  }

  /// Whether an expectation is removed from the comment at the end of `line`,
  /// which may then go as a whole.
  bool isCommentChanged(unsigned line) const {
    return llvm::any_of(changes.replaced, [&](const auto &change) {
      return change.second.empty() &&
             expectations[change.first].commentLine == line;
    });
  }

  void addLineAfter(unsigned line, std::string added) {
    addedLines[line].push_back(std::move(added));
  }

  Lines apply() {
    std::ranges::stable_sort(replacements, {}, [](const TextReplacement &each) {
      return each.part.begin();
    });
    Lines result;
    ArrayRef<TextReplacement> pending = replacements;
    auto flushAddedLines = [&](unsigned before) {
      for (; !addedLines.empty() && addedLines.begin()->first < before;
           addedLines.erase(addedLines.begin()))
        for (std::string &added : addedLines.begin()->second)
          result.push_back({std::move(added)});
    };
    // A removal may join lines. The result has the number of the first of them
    // that keeps some text.
    std::string open;
    unsigned number = 1;
    unsigned openNumber = 1;
    for (const char *at = text.begin(); at != text.end();) {
      if (!pending.empty() && pending.front().part.begin() <= at) {
        const TextReplacement &replacement = pending.consume_front();
        open += replacement.text;
        number += replacement.part.count('\n');
        openNumber = open.empty() ? number : openNumber;
        at = std::max(at, replacement.part.end());
      } else if (*at++ != '\n') {
        open += at[-1];
      } else {
        flushAddedLines(openNumber);
        // The result may be several lines, if a replacement has copied the text
        // of an `expected-*` comment that a backslash continues.
        for (StringRef line : llvm::split(open, '\n'))
          result.push_back(
              {line.str(), openNumber <= number ? openNumber++ : 0});
        open.clear();
        openNumber = ++number;
      }
    }
    flushAddedLines(UINT_MAX);
    return result;
  }

  StringRef text;
  std::vector<StringRef> lines;
  ArrayRef<VerifyExpectation> expectations;
  const ExpectationChanges &changes;
  bool isMlir;
  std::vector<StringRef> comments;
  std::vector<TextReplacement> replacements;
  /// New lines, by the number of the line that they follow.
  std::map<unsigned, std::vector<std::string>> addedLines;
  /// The lines that have been given a trailing comment.
  std::set<unsigned> commentedLines;
};

} // namespace

Lines rewriteExpectations(StringRef text,
                          ArrayRef<VerifyExpectation> expectations,
                          const ExpectationChanges &changes,
                          lit::VerifierKind verifier) {
  return ExpectationWriter(text, expectations, changes, verifier).run();
}

} // namespace recheck::edits::verifying
