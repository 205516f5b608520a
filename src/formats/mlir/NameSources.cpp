#include "NameSources.h"

#include "Locations.h"
#include "recheck/support/Text.h"

namespace recheck::formats::mlir {
namespace {

using filecheck::DirectiveKind;
using filecheck::PatternPiece;

constexpr StringLiteral sigils = "%^#!";

class PatternToMlirConverter {
public:
  void append(StringRef pattern, std::string &row) {
    while (!pattern.empty()) {
      PatternPiece piece = filecheck::consumePiece(pattern);
      if (std::optional<std::string> text = filecheck::literalOf(piece))
        row += *text;
      else
        appendVariable(piece, pattern, row);
    }
  }

private:
  /// Appends a variable or regex of an old check to `row`, as an MLIR name or a
  /// wildcard. People put the sigil outside, inside, or nowhere: `%[[A:.*]]`,
  /// `[[A:%.*]]` and `[[A:.*]] =`.
  void appendVariable(const PatternPiece &piece, StringRef after,
                      std::string &row) {
    bool isNamed =
        piece.isVariable() && piece.type != PatternPiece::Type::Numeric;
    if (row.empty() || !sigils.contains(row.back())) {
      char sigil = 0;
      if (piece.type == PatternPiece::Type::Use)
        sigil = sigilsInside.lookup(piece.name);
      else if (StringRef body = piece.body.ltrim('\\');
               !body.empty() && sigils.contains(body.front()) &&
               !piece.body.starts_with("^"))
        sigil = body.front();
      else if (isNamed && (row.empty() || after.starts_with(": ")))
        sigil = '%';
      row += sigil == 0 ? wildcard : sigil;
      if (sigil == 0)
        return;
      sigilsInside[piece.name] = sigil;
    }
    row += isNamed ? "$" + piece.name.ltrim('$').str() : "_";
  }

  llvm::StringMap<char> sigilsInside;
};

} // namespace

LinesThatSuggestCaptureNames
readChecks(ArrayRef<const testfile::Check *> checks) {
  LinesThatSuggestCaptureNames nameSource{.isFromChecks = true};
  PatternToMlirConverter reader;
  for (const testfile::Check *check : checks) {
    if (check->kind == DirectiveKind::Not)
      continue;
    if (check->kind != DirectiveKind::Same || nameSource.rows.empty())
      nameSource.rows.emplace_back();
    else
      nameSource.rows.back() += ' ';
    reader.append(check->pattern, nameSource.rows.back());
    if (nameSource.rows.size() == 1 && check->kind != DirectiveKind::Same)
      nameSource.hasHead =
          check->kind == DirectiveKind::Label ||
          (check->pattern.contains('@') && !check->pattern.contains("] ="));
  }
  return nameSource;
}

LinesThatSuggestCaptureNames
readSource(ArrayRef<languages::mlir::MlirCodeLine> statements) {
  LinesThatSuggestCaptureNames nameSource;
  bool inAttributes = false;
  unsigned depthOfRow = 0;
  for (const languages::mlir::MlirCodeLine &statement : statements) {
    StringRef text = statement.text.ltrim();
    // A `}` starts a new row only if it closes a region. One that closes an
    // attribute dictionary is in the middle of an operation.
    bool closes = text.starts_with("}") && !inAttributes;
    if (statement.starts || nameSource.rows.empty() || text.starts_with("^") ||
        closes)
      nameSource.rows.emplace_back();
    inAttributes = !statement.starts && !closes && !text.starts_with("^") &&
                   statement.depth > depthOfRow;
    if (statement.starts)
      depthOfRow = statement.depth;
    nameSource.rows.back().append(" ").append(text);
  }
  return nameSource;
}

} // namespace recheck::formats::mlir
