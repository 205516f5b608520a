#include "recheck/generate/Vary.h"
#include "recheck/support/Terminal.h"

namespace recheck::generate {
namespace {

StringRef describeOutcome(VariantOutcome outcome) {
  switch (outcome) {
  case VariantOutcome::Removed:
    return "removed";
  case VariantOutcome::NotCompared:
    return "not compared";
  case VariantOutcome::LikeExample:
    return "like the example";
  case VariantOutcome::Transformed:
    return "transformed otherwise";
  case VariantOutcome::OtherInstructions:
    return "other instructions";
  case VariantOutcome::MoreInstructions:
    return "more instructions";
  case VariantOutcome::NotTransformed:
    return "not transformed";
  case VariantOutcome::Rejected:
    return "rejected";
  case VariantOutcome::Crashes:
    return "crashes or hangs";
  }
  llvm_unreachable("each outcome has a case");
}

StringRef describeFate(VariantReport::Fate fate) {
  if (fate == VariantReport::Fate::Added)
    return "";
  return fate == VariantReport::Fate::Present ? " (in the test already)"
                                              : " (left out)";
}

std::string describeExample(StringRef example, const VaryResult &result) {
  std::string text;
  if (result.isExampleTransformed)
    text = fmt::format("The compiler {} @{}.\n",
                       *result.isExampleTransformed ? "transforms"
                                                    : "does not transform",
                       example);
  if (result.isExampleAffected)
    text += fmt::format(
        "Your change {} @{}.\n",
        *result.isExampleAffected ? "affects" : "does not affect", example);
  return printable(text, "\n");
}

} // namespace

std::string formatVariantTable(StringRef example, const VaryResult &result) {
  std::vector<VariantReport> rows = result.variants;
  std::ranges::stable_partition(rows, &VariantReport::isSuspect);
  size_t nameWidth = StringRef("Variant").size();
  size_t outcomeWidth = 0;
  for (const VariantReport &row : rows) {
    nameWidth = std::max(nameWidth, row.name.size());
    outcomeWidth = std::max(outcomeWidth, describeOutcome(row.outcome).size());
  }

  bool isAllPresent = llvm::all_of(rows, [](const VariantReport &row) {
    return row.fate == VariantReport::Fate::Present;
  });
  std::string text = describeExample(example, result);
  auto addRow = [&](char mark, StringRef name, StringRef outcome,
                    StringRef change, StringRef comment) {
    text += fmt::format("{} {:{}}  {:{}}  {}{}\n", mark, printable(name),
                        nameWidth, outcome, outcomeWidth,
                        result.isExampleAffected ? fmt::format("{:13}", change)
                                                 : "",
                        printable(comment));
  };
  addRow(' ', "Variant", "Result", "Your change", "Difference");
  for (const VariantReport &row : rows)
    addRow(row.isSuspect ? '!' : ' ', row.name, describeOutcome(row.outcome),
           row.isAffected == true ? "affects it" : "no effect",
           row.comment + (isAllPresent ? "" : describeFate(row.fate).str()));
  if (!rows.empty() && rows.front().isSuspect)
    text += "A '!' marks a likely bug: the variant should fare as the example "
            "does.\n";
  return text;
}

} // namespace recheck::generate
