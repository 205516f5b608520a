// The layout of checks follows LLVM's script step for step; see NOTICE.

#include "../common/Scrub.h"
#include "Rows.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/assembly/Statements.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include <map>

namespace recheck::formats {
namespace {

constexpr StringLiteral anyPlace = "{{.*}}:{{[0-9]+:[0-9]+}}";

/// A line of a report, and the prefix to check it under.
struct McaReportLineWithPrefix {
  StringRef prefix;
  StringRef text;
};

/// Merges the versions that RUN lines print of one paragraph: a line that is
/// equal in all of them goes under `commonPrefix`. Gives nothing unless the
/// versions have the same number of lines and the same first line.
std::vector<McaReportLineWithPrefix>
shareLines(ArrayRef<mca::McaParagraphVariant> variants,
           StringRef commonPrefix) {
  if (variants.size() < 2 || commonPrefix.empty())
    return {};
  std::vector<std::vector<StringRef>> texts;
  for (const mca::McaParagraphVariant &variant : variants) {
    texts.push_back(splitLines(variant.text));
    if (variant.text.empty() || texts.back().size() != texts[0].size() ||
        texts.back()[0] != texts[0][0])
      return {};
  }

  std::vector<McaReportLineWithPrefix> checks;
  size_t firstUnsorted = 0;
  auto groupByPrefix = [&] {
    std::ranges::stable_sort(llvm::drop_begin(checks, firstUnsorted), {},
                             &McaReportLineWithPrefix::prefix);
  };
  for (auto [index, line] : llvm::enumerate(texts[0])) {
    if (llvm::all_of(texts, [&, index = index](ArrayRef<StringRef> text) {
          return text[index] == texts[0][index];
        })) {
      groupByPrefix();
      checks.push_back({commonPrefix, line});
      firstUnsorted = checks.size();
      continue;
    }
    for (auto [variant, text] : llvm::zip(variants, texts))
      for (StringRef prefix : variant.prefixes)
        checks.push_back({prefix, text[index]});
  }
  groupByPrefix();
  return checks;
}

class McaCheckWriter final : public CheckWriter {
public:
  McaCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                 const SourceWithChecks &context, DeparturesFromScript repairs)
      : runs(runs), context(context), exact(repairs.exactCoverage) {
    for (const GeneratedRunLine *run : runs)
      for (StringRef prefix : run->prefixes) {
        width = std::max(width, prefix.size());
        if ((commonPrefix.empty() || prefix < commonPrefix) &&
            llvm::all_of(runs, [&](const GeneratedRunLine *other) {
              return llvm::is_contained(other->prefixes, prefix);
            }))
          commonPrefix = prefix;
      }
    for (const testfile::Check &check : context.oldChecks.all())
      if (languages::reservesPrefix(context.lines[check.index], check))
        reserved.insert(check.prefix);
  }

  Error write(const CheckSlot &, Lines &out) override {
    out.emplace_back();
    for (const mca::Row &row : mca::alignParagraphs(runs))
      if (Error error = writeRow(mca::findVariants(row, runs, exact), out))
        return error;
    while (!out.empty() && out.back().text.empty())
      out.pop_back();
    return Error::success();
  }

private:
  Error writeRow(ArrayRef<mca::McaParagraphVariant> variants, Lines &out) {
    std::map<StringRef, StringRef> byPrefix;
    for (const mca::McaParagraphVariant &variant : variants) {
      for (size_t run : variant.runs)
        if (!variant.text.empty() &&
            (variant.prefixes.empty() || (exact && !reaches(variant, run))))
          return makeError(ErrorCode::ChecksLost, runs[run]->line,
                           "all prefixes of this RUN line conflict for the "
                           "paragraph that starts '{}'",
                           variant.text.split('\n').first.trim())
              .withHint("give it a prefix of its own");
      for (StringRef prefix : variant.prefixes)
        byPrefix[prefix] = variant.text;
    }

    std::vector<McaReportLineWithPrefix> checks =
        shareLines(variants, commonPrefix);
    if (!checks.empty()) {
      writeParagraph(checks, out);
      return Error::success();
    }
    for (auto [prefix, text] : byPrefix) {
      checks.clear();
      while (!text.empty())
        checks.push_back({prefix, consumeLine(text)});
      writeParagraph(checks, out);
    }
    return Error::success();
  }

  bool reaches(const mca::McaParagraphVariant &variant, size_t run) const {
    return llvm::any_of(runs[run]->prefixes, [&](StringRef prefix) {
      return llvm::is_contained(variant.prefixes, prefix);
    });
  }

  /// Writes the checks of one paragraph of llvm-mca's report. Where the prefix
  /// changes, a blank line goes between if either prefix is the one that all
  /// RUN lines share, or if the previous prefix had several checks in a row.
  void writeParagraph(ArrayRef<McaReportLineWithPrefix> checks, Lines &out) {
    StringRef previous;
    std::shared_ptr<const LineOwner> owner;
    bool severalLines = false;
    for (auto [prefix, text] : checks) {
      if (reserved.contains(prefix))
        continue;
      bool isFirst = previous.empty();
      if (!isFirst && prefix != previous &&
          (severalLines || prefix == commonPrefix || previous == commonPrefix))
        out.emplace_back();
      severalLines = prefix == previous;
      previous = prefix;

      if (!severalLines)
        owner = context.makeOwner(LineOwner::Role::Loose, "", prefix);
      out.push_back({.owner = owner});
      std::string &line = out.back().text;
      line.reserve(width + text.size() + 10);
      line.append("# ").append(prefix).append(isFirst ? ":     " : "-NEXT:");
      line.append(width - prefix.size() + 1, ' ').append(text.rtrim());
    }
    out.emplace_back();
  }

  std::vector<const GeneratedRunLine *> runs;
  const SourceWithChecks &context;
  bool exact;
  /// The alphabetically first prefix that all RUN lines have, if any.
  StringRef commonPrefix;
  size_t width = 0;
  PrefixSet reserved;
};

/// Replaces each mention of `file`, with its line and column, by a regex: a
/// path differs between machines, and the header moves every line.
std::string hidePlaces(StringRef output, StringRef file) {
  std::string text;
  for (size_t at = output.find(file); at != StringRef::npos;
       at = output.find(file)) {
    text += output.take_front(at);
    output = output.drop_front(at + file.size());
    StringRef place =
        output.take_while([](char c) { return isDigit(c) || c == ':'; });
    bool hasPlace = place.count(':') == 3;
    text += hasPlace ? anyPlace : "{{.*}}";
    output = output.drop_front(hasPlace ? place.size() - 1 : 0);
  }
  return text.append(output);
}

class McaFormat final : public OutputFormat {
public:
  using OutputFormat::OutputFormat;

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &runner) const override {
    std::string report =
        hidePlaces(filecheck::escape(run.output->text), runner.sourcePath());
    // Replace `<stdin>:LINE:COLUMN` by a regex too, unless the old checks spell
    // out `<stdin>`, as those from LLVM's script do.
    if (StringRef(report).contains("<stdin>") &&
        llvm::none_of(context.oldChecks.all(),
                      [](const testfile::Check &check) {
                        return check.pattern.contains("<stdin>");
                      }))
      report = hidePlaces(report, "<stdin>");

    // Split the report into paragraphs at blank lines. Of several blank lines
    // in a row, every second one ends a paragraph.
    OutputUnits units;
    StringRef paragraph;
    auto close = [&] {
      units.push_back({.name = std::to_string(units.size()),
                       .body = std::exchange(paragraph, {}).rtrim().str()});
    };
    bool open = false;
    for (StringRef rest = report; !rest.empty();) {
      StringRef line = consumeLine(rest);
      bool blank = line.ltrim().empty();
      if (!blank)
        paragraph = paragraph.empty() ? line : spanning(paragraph, line);
      open = !blank || !open;
      if (!open || rest.empty())
        close();
    }
    return units;
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {

    return std::make_unique<McaCheckWriter>(runs, context, repairs);
  }
};

} // namespace

const OutputFormat &mcaReport() {
  static const McaFormat format({.name = "MCA",
                                 .units = OutputSplitGranularity::Paragraph,
                                 .scriptWritesFooter = false});
  return format;
}

} // namespace recheck::formats
