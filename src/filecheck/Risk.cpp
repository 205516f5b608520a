#include "Risk.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

namespace recheck::filecheck {
namespace {

/// The most steps of the regex engine that a match may take in our own process:
/// a second or two in the estimated worst case.
constexpr double affordableWork = 1 << 28;

/// Whether the time to match `regex` is bounded by its length and that of one
/// input line. It is not with a backreference, a repeat count such as `{3}`, or
/// a character class that matches a line feed.
bool isPlain(StringRef regex) {
  for (auto [c, next] : llvm::zip(regex, regex.substr(1)))
    if ((c == '\\' || c == '{') && (isDigit(next) || next == 'g'))
      return false;
  return !regex.contains("[:space:]") && !regex.contains("[:cntrl:]");
}

/// Whether `piece` is `@LINE`, or has a form such as `@LINE+2`. That is the
/// only numeric expression that cannot fail to evaluate.
bool isLineNumber(const PatternPiece &piece, unsigned line) {
  StringRef rest = piece.whole.drop_front(2).drop_back(2);
  rest.consume_front("#");
  unsigned offset = 0;
  if (!rest.consume_front("@LINE"))
    return false;
  return rest.empty() ||
         (!rest.drop_front().getAsInteger(10, offset) &&
          (rest.front() == '+' || (rest.front() == '-' && offset <= line)));
}

class MatchCostEstimate {
public:
  explicit MatchCostEstimate(StringRef input) : inputSize(input.size()) {
    while (!input.empty())
      longestLine = std::max(longestLine, consumeLine(input).size());
  }

  /// Adds the cost of one check. False if the match now needs isolation.
  bool add(const DirectiveWithLineNumber &directive, bool wholeLines) {
    // Treat all variables as undefined at a `-LABEL`. FileCheck goes on with
    // the next label's checks after a failure, so an earlier definition may
    // never have matched.
    if (directive.kind == DirectiveKind::Label)
      defined.clear();
    llvm::SmallVector<StringRef> definedHere;
    size_t groups = wholeLines ? 1 : 0;
    for (StringRef rest = directive.literal ? "" : directive.pattern;
         !rest.empty();) {
      PatternPiece piece = consumePiece(rest);
      if (!isHarmless(piece, directive.line, definedHere))
        return false;
      if (piece.type == PatternPiece::Type::Definition)
        definedHere.push_back(piece.name);
      if (piece.type == PatternPiece::Type::Definition ||
          piece.type == PatternPiece::Type::Regex)
        ++groups;
    }
    if (directive.kind != DirectiveKind::Not)
      defined.insert_range(definedHere);

    // Estimate the regex engine's steps: it scans the input once, and then
    // tries the possible starts and ends of each group within the line.
    auto line = static_cast<double>(longestLine);
    double steps = static_cast<double>(inputSize) +
                   (static_cast<double>(groups) * line * line / 64);
    auto states = static_cast<double>(directive.pattern.size());
    work += directive.count * steps * (groups == 0 ? 1 : states);
    return work <= affordableWork;
  }

private:
  bool isHarmless(const PatternPiece &piece, unsigned line,
                  ArrayRef<StringRef> definedHere) const {
    switch (piece.type) {
    case PatternPiece::Type::Use:
      // The use of a variable is cheap only if an earlier check defines it. If
      // the same check does, FileCheck makes it a regex backreference, which
      // can be slow.
      return defined.contains(piece.name) &&
             !llvm::is_contained(definedHere, piece.name);
    case PatternPiece::Type::Numeric:
      return isLineNumber(piece, line);
    case PatternPiece::Type::Malformed:
      return false;
    default:
      return isPlain(piece.body);
    }
  }

  size_t inputSize;
  size_t longestLine = 0;
  double work = 0;
  llvm::StringSet<> defined;
};

} // namespace

bool needsIsolation(const CallOptions &call,
                    ArrayRef<DirectiveWithLineNumber> directives,
                    StringRef input) {
  if (!call.definitions.empty() || directives.empty() ||
      llvm::any_of(call.implicitCheckNot, [](StringRef pattern) {
        return pattern.contains("{{") || pattern.contains("[[");
      }))
    return true;
  MatchCostEstimate estimate(input);
  return !llvm::all_of(directives,
                       [&](const DirectiveWithLineNumber &directive) {
                         return estimate.add(directive, call.matchFullLines);
                       });
}

} // namespace recheck::filecheck
