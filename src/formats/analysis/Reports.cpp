#include "Reports.h"

#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

StringRef withoutLeadingBlankLines(StringRef text) {
  StringRef blank = text.take_front(text.size() - text.ltrim().size());
  return text.drop_front(blank.rfind('\n') + 1);
}

/// The text after each `marker` in `output`, up to the next one. A `marker`
/// counts only if one of `leads` stands right before it.
std::vector<StringRef> piecesAfter(StringRef output, StringRef marker,
                                   ArrayRef<StringLiteral> leads = {""}) {
  std::vector<StringRef> pieces;
  for (size_t at = output.find(marker); at != StringRef::npos;
       at = output.find(marker, at + 1)) {
    StringRef before = output.take_front(at);
    if (llvm::none_of(
            leads, [&](StringRef lead) { return before.consume_back(lead); }))
      continue;
    if (!pieces.empty())
      pieces.back() =
          pieces.back().take_front(before.end() - pieces.back().begin());
    pieces.push_back(output.drop_front(at + marker.size()));
  }
  return pieces;
}

/// Adds a report if `heading` starts with a quoted name.
void addQuoted(StringRef heading, StringRef body,
               std::vector<AnalysisReport> &reports) {
  if (!heading.consume_front("'") || !heading.contains('\''))
    return;
  StringRef name = heading.split('\'').first;
  reports.push_back({name, ("'" + name + "'").str(),
                     withoutLeadingBlankLines(body),
                     consistsOf(name, languages::isNameChar)
                         ? AnalysisReport::Form::Known
                         : AnalysisReport::Form::Generic});
}

std::vector<AnalysisReport> findKnownReports(StringRef output) {
  std::vector<AnalysisReport> reports;
  for (StringRef piece : piecesAfter(output, "Printing analysis ")) {
    StringRef heading = consumeLine(piece).rtrim();
    if (heading.ends_with("':"))
      addQuoted(heading.split("' for function ").second, piece, reports);
  }
  if (!reports.empty())
    return reports;

  for (StringRef piece : piecesAfter(output, ": Checking a loop in ",
                                     {"LV", "LDist", "HashRecognize"})) {
    StringRef heading = consumeLine(piece);
    addQuoted(heading, piece, reports);
  }
  if (!reports.empty())
    return reports;

  for (StringRef piece : piecesAfter(output, "VPlan for loop in '")) {
    StringRef name = consumeLine(piece).split('\'').first;
    piece.consume_back("\n");
    reports.push_back({name, ("VPlan for loop in '" + name + "'").str(), piece,
                       AnalysisReport::Form::VPlan});
  }
  return reports;
}

/// The name in a line such as `MemorySSA for function: f` or
/// `Stack Safety for function 'f':`.
StringRef functionInHeading(StringRef line) {
  if (line.empty() || !isAlpha(line.front()))
    return "";
  size_t at = line.rfind_insensitive("function");
  if (at == StringRef::npos ||
      (at != 0 && !line.take_front(at).ends_with(" for ")))
    return "";
  StringRef rest = line.drop_front(at + StringRef("function").size());
  StringRef name = rest.ltrim(":'\" @").take_while(languages::isNameChar);
  return name.begin() == rest.begin() ? "" : name;
}

std::vector<AnalysisReport> findGenericReports(StringRef output) {
  std::vector<AnalysisReport> reports;
  while (!output.empty()) {
    StringRef line = consumeLine(output);
    if (StringRef name = functionInHeading(line); !name.empty())
      reports.push_back({name, line.rtrim().str(), output.take_front(0),
                         AnalysisReport::Form::Generic});
    else if (!reports.empty() && !line.trim().empty())
      reports.back().body = spanning(reports.back().body, line);
  }
  return reports;
}

/// Finds the reports of analyses on regions of code, whose headings have
/// `in function 'f'`. Consecutive reports on one function are joined.
std::vector<AnalysisReport> findRegionReports(StringRef output) {
  std::vector<AnalysisReport> reports;
  for (StringRef piece : piecesAfter(output, "Printing analysis ")) {
    StringRef body = piece;
    StringRef heading = consumeLine(body).rtrim();
    StringRef name = heading.split(" in function '").second.split('\'').first;
    if (name.empty())
      continue;
    if (!reports.empty() && reports.back().function == name)
      reports.back().body = spanning(reports.back().body, piece);
    else
      reports.push_back({name, "Printing analysis " + heading.str(), body,
                         AnalysisReport::Form::Generic});
  }
  return reports;
}

} // namespace

std::vector<AnalysisReport> findReports(StringRef output) {
  std::vector<AnalysisReport> reports = findKnownReports(output);
  if (reports.empty())
    reports = findGenericReports(output);
  return reports.empty() ? findRegionReports(output) : reports;
}

} // namespace recheck::formats
