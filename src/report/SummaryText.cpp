// A summary as text for a terminal or as Markdown. Only Markdown has diffs.
#include "recheck/report/Summary.h"

#include "Markdown.h"
#include "recheck/report/MarkedDiff.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::report {
namespace {

constexpr size_t mostEdits = 5;
constexpr size_t mostMends = 10;
constexpr size_t mostSkipReasons = 10;
constexpr size_t mostFlaggedColumns = 80;

class SummaryWriter {
public:
  SummaryWriter(const RunSummary &summary, SummaryStyle style)
      : summary(summary), style(style) {}

  void addFlagged() {
    std::vector<std::string> items;
    for (const auto &[path, change, others] : summary.flaggedTests.items) {
      const ReviewFlag &flag = change.flags.front();
      auto keys = llvm::map_range(
          change.flags, [](const ReviewFlag &each) { return each.name().key; });
      std::string check = withSingleBlanks(flag.text);
      if (check.size() > mostFlaggedColumns && llvm::isASCII(check))
        check.replace(mostFlaggedColumns, std::string::npos, "...");
      items.push_back(fmt::format(
          "{}: {} in {}{}{}{}{}{}\n    {} {}",
          emphasis(llvm::join(keys, ", "), TerminalStyle::Error),
          change.function.empty() ? "checks" : literal(change.function),
          place(path, flag.line),
          flag.side == ReviewFlag::Side::Old ? " (old)" : "",
          change.target.empty() ? "" : ", " + literal(change.target),
          change.describeCycles(),
          change.inputChanged ? "; the input changed too" : "",
          others == 0 ? "" : fmt::format("; {} more in this test", others),
          flag.side == ReviewFlag::Side::Old ? '-' : '+', check));
    }
    addSection("Flagged", items, summary.flaggedTests.total);
  }

  /// Adds a section with as many findings as fit in `room` bytes. Findings in
  /// the last quarter of that room are listed without their diffs.
  template <typename Findings>
  void addDiffs(StringRef title, const Findings &findings, size_t room) {
    constexpr size_t roomForNote = 200;
    if (findings.total == 0)
      return;
    text += fmt::format("\n### {}\n\n", title);
    size_t shown = 0;
    bool folds = true;
    for (const auto &[path, change, others] : findings.items) {
      std::string entry = folds ? foldedDiff(path, change) : "";
      if (folds && text.size() + entry.size() > room / 4 * 3) {
        folds = false;
        text += "\n";
      }
      if (!folds)
        entry = listedChange(path, change);
      if (text.size() + entry.size() + roomForNote > room)
        break;
      text += entry;
      ++shown;
    }
    if (shown < findings.total)
      text += fmt::format("\n{} more are in the page that `--html` writes.\n",
                          findings.total - shown);
  }

  void addFlags() {
    std::vector<std::string> items;
    for (auto [name, count] : llvm::zip(flagNames, summary.flags))
      if (count != 0)
        items.push_back(
            fmt::format("{} ({}): {}", name.key, name.title, count));
    addSection("Flags, in " + countOf(summary.flagged.total, "change"), items,
               items.size());
  }

  void addGrowth() {
    std::vector<std::string> items;
    for (const auto &[path, change, others] : summary.growth.items) {
      items.push_back(fmt::format(
          "{} ({} to {}) {} in {}{}{}",
          emphasis(fmt::format("+{}", change.growth()), TerminalStyle::Error),
          change.before, change.after, literal(change.function),
          place(path, change.line),
          change.target.empty() ? "" : ", " + literal(change.target),
          others == 0 ? "" : fmt::format("; {} more in this test", others)));
    }
    addSection("Most growth, in instructions", items, summary.growth.total);
  }

  void addMessages(StringRef title,
                   const Shortlist<RunSummary::Message> &list) {
    std::vector<std::string> items;
    for (const RunSummary::Message &message : list.items)
      items.push_back(fmt::format("{}: {}", place(message.path, message.line),
                                  literal(message.text)));
    addSection(title, items, list.total);
  }

  void addEdits() {
    std::vector<std::string> items;
    for (const auto &[edit, functions] : summary.commonEdits(mostEdits))
      items.push_back(fmt::format("{} in {}", describe(edit),
                                  countOf(functions, "function")));
    addSection("Common edits", items, items.size());
  }

  void addMends() {
    auto sideOf = [](const std::string &text) {
      return text.empty() ? std::vector<std::string>()
                          : std::vector{"'" + text + "'"};
    };
    std::vector<std::string> items;
    for (const auto &[edit, tests] : summary.commonMends(mostMends))
      items.push_back(fmt::format(
          "{} in {}",
          edit.diagnostic ? fmt::format("{} to {}: {},", edit.from, edit.to,
                                        *edit.diagnostic)
                          : describe({sideOf(edit.from), sideOf(edit.to)}),
          countOf(tests, "test")));
    addSection("Common mends", items, items.size());
  }

  void addClasses() {
    std::vector<std::string> items;
    for (auto [name, count] : llvm::zip(changeClassNames, summary.codeClasses))
      if (count != 0)
        items.push_back(fmt::format("{}: {}", name.title, count));
    if (summary.withChangedExpectations != 0)
      items.push_back(fmt::format("tests with other expected-* comments: {}",
                                  summary.withChangedExpectations));
    if (summary.withChangedInput != 0)
      items.push_back(fmt::format("of all these, with a changed input: {}",
                                  summary.withChangedInput));
    std::string title = "Changes";
    if (summary.instructionsBefore != 0)
      title += fmt::format(", from {} to {}", summary.instructionsBefore,
                           countOf(summary.instructionsAfter, "instruction"));
    addSection(title, items, items.size());
  }

  void addSkipReasons() {
    std::vector<std::pair<std::string, size_t>> reasons(
        summary.skipReasons.begin(), summary.skipReasons.end());
    std::ranges::stable_sort(reasons, std::greater(),
                             &std::pair<std::string, size_t>::second);
    std::vector<std::string> items;
    for (const auto &[reason, tests] :
         ArrayRef(reasons).take_front(mostSkipReasons))
      items.push_back(
          fmt::format("{}: {}", literal(reason), countOf(tests, "test")));
    addSection("Skipped", items, reasons.size());
    items.clear();
    for (const auto &[what, tests] : summary.passedOver)
      items.push_back(fmt::format("{} with {}", countOf(tests, "test"), what));
    addSection("Passed over", items, items.size());
  }

  void addTotals() {
    if (summary.fromCache != 0)
      text += countOf(summary.fromCache, "result") + " came from the cache\n";
    StringRef verb = summary.written ? "updated" : "out of date";
    text += emphasis(fmt::format(
        "{} {}{}, {} unchanged, {} skipped, {} failed",
        summary.count(TestOutcome::Changed),
        summary.isFromGit ? "changed" : verb,
        summary.stillFailing == 0
            ? ""
            : fmt::format(" ({} still failing)", summary.stillFailing),
        summary.count(TestOutcome::Unchanged),
        summary.count(TestOutcome::Skipped),
        summary.count(TestOutcome::Failed)));
    if (summary.heldBack != 0)
      text +=
          "; " + emphasis(countOf(summary.heldBack, "change") + " held back");
    if (!summary.compilers.empty())
      text += "; ran " + literals(summary.compilers);
    text += "\n";
  }

  std::string text;

private:
  bool isMarkdown() const { return style == SummaryStyle::Markdown; }

  /// Quotes text that comes from a test or a tool, so that it cannot act as
  /// Markdown or as terminal codes.
  std::string literal(StringRef words) const {
    return isMarkdown() ? codeSpan(words) : printable(words);
  }

  template <typename Range> std::string literals(const Range &range) const {
    return llvm::join(
        llvm::map_range(range, [&](StringRef item) { return literal(item); }),
        ", ");
  }

  std::string emphasis(const std::string &words,
                       TerminalStyle look = TerminalStyle::Bold) const {
    if (isMarkdown())
      return "**" + words + "**";
    return paint(words, look, style == SummaryStyle::Colored);
  }

  std::string place(const std::string &path, unsigned line) const {
    return literal(line == 0 ? path : fmt::format("{}:{}", path, line));
  }

  std::string describe(const OpcodeEdit &edit) const {
    if (edit.from.empty())
      return literals(edit.to) + " added";
    return literals(edit.from) +
           (edit.to.empty() ? " removed" : " to " + literals(edit.to));
  }

  void addSection(StringRef title, std::vector<std::string> items,
                  size_t total) {
    if (items.empty())
      return;
    if (total > items.size())
      items.push_back(fmt::format("and {} more", total - items.size()));
    text += isMarkdown() ? fmt::format("\n### {}\n\n", title)
                         : emphasis(title.str() + ":") + "\n";
    for (const std::string &item : items)
      text += (isMarkdown() ? "- " : "  ") + item + "\n";
  }

  const RunSummary &summary;
  SummaryStyle style;
};

std::string formatSections(const RunSummary &summary, SummaryOptions options) {
  SummaryWriter writer(summary, options.style);
  writer.addGrowth();
  if (options.listMessages) {
    writer.addMessages("Warnings", summary.warnings);
    writer.addMessages("Errors", summary.errors);
  }
  writer.addEdits();
  writer.addMends();
  writer.addClasses();
  writer.addFlags();
  writer.addMessages("New functions that your change does not affect",
                     summary.unaffectedFunctions);
  writer.addMessages("Output that your change affects, but no check looks at",
                     summary.unnoticed);
  writer.addMessages("Stale before your change, and not counted",
                     summary.drift);
  writer.addSkipReasons();
  return std::move(writer.text);
}

} // namespace

std::string formatSummary(const RunSummary &summary, SummaryOptions options) {
  std::string sections = formatSections(summary, options);
  SummaryWriter writer(summary, options.style);
  // Put the totals where the reader looks first: at the bottom in a terminal,
  // and at the top in Markdown.
  if (options.style != SummaryStyle::Markdown) {
    writer.addFlagged();
    writer.text += sections;
    writer.addTotals();
    return std::move(writer.text);
  }
  writer.addTotals();
  writer.addDiffs("Flagged", summary.flagged,
                  mostMarkdownBytes -
                      std::min(sections.size(), mostMarkdownBytes));
  writer.text += sections;
  writer.addDiffs("Other changes that need a look", summary.unflagged,
                  mostMarkdownBytes);
  return std::move(writer.text);
}

} // namespace recheck::report
