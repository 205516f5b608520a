#include "../common/Scrub.h"
#include "Attribution.h"
#include "Findings.h"
#include "Messages.h"
#include "Paragraphs.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/formats/Formats.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::formats {
namespace {

/// Captures the opcode or register numbers in `-show-inst` comments, which
/// change whenever a target gains an instruction.
class McNumberCaptures {
public:
  McNumberCaptures(StringRef lead, StringRef variable)
      : lead(lead), variable(variable) {}

  /// Forgets the captured numbers, so that the next check that has one defines
  /// its variable again.
  void startBlock() { defined.clear(); }

  void capture(std::string &line) {
    size_t at = line.find(lead);
    if (at == std::string::npos)
      return;
    at += lead.size();
    StringRef digits = StringRef(line).substr(at).take_while(isDigit);
    if (digits.empty())
      return;
    size_t id = ids.try_emplace(digits, ids.size() + 1).first->second;
    bool isNew = defined.insert(digits).second;
    line.replace(at, digits.size(),
                 ("[[#" + variable + Twine(id) + (isNew ? ":]]" : "]]")).str());
  }

private:
  StringRef lead;
  StringRef variable;
  llvm::StringMap<size_t> ids;
  llvm::StringSet<> defined;
};

class McCheckWriter final : public CheckWriter {
public:
  McCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                const SourceWithChecks &context, DeparturesFromScript repairs)
      : context(context), comment(context.checkComment),
        statements(languages::statementsOf(context)),
        findings(runs, statements, context, repairs.exactCoverage) {
    for (const GeneratedRunLine *run : runs)
      if (!run->source->check.allowUnusedPrefixes)
        needCheck.insert_range(run->prefixes);
  }

  Error write(const CheckSlot &slot, Lines &out) override {
    while (statements[current].lines.front().number != slot.line)
      ++current;
    mc::McCheckPrefixChooser::Choices choices = findings.choose(current);
    if (context.quirks.mcSortedPrefixes)
      std::ranges::sort(choices, {}, &mc::McCheckPrefixChooser::Choice::prefix);
    for (auto [prefix, finding] : choices) {
      if (finding.isMessage)
        writeMessages(prefix, finding.text, out);
      else
        writePrinted(prefix, finding.text, out);
      if (!finding.text.empty() || !needCheck.contains(prefix))
        usedPrefixes.insert(prefix);
    }
    if (context.options.sort && languages::holdsBytes(context.path))
      noteSortKey(slot.line);
    return Error::success();
  }

  void finish(Lines &lines) override {
    if (context.options.unique || context.options.sort)
      mc::arrangeParagraphs(
          lines, context.options, comment, [&](const Line &line) {
            return sortKeys.lookup_or(line.number, StringRef(line.text));
          });
  }

private:
  void addCheck(StringRef prefix, StringRef suffix, StringRef pattern,
                Lines &out) const {
    out.push_back(
        {.owner = context.makeOwner(LineOwner::Role::Loose, "", prefix)});
    std::string &text = out.back().text;
    text.reserve(prefix.size() + pattern.size() + 10);
    for (StringRef part : {comment, StringRef(" "), prefix, suffix, pattern})
      text += part;
    // Trim trailing blanks. LLVM's script began to do so in the release in
    // which it began to sort prefixes, so one flag serves for both.
    if (context.quirks.mcSortedPrefixes)
      text.resize(StringRef(text).rtrim().size());
  }

  void writeMessages(StringRef prefix, StringRef messages, Lines &out) const {
    while (!messages.empty()) {
      StringRef message = consumeLine(messages);
      std::string pattern;
      if (unsigned number = 0; !message.consumeInteger(10, number)) {
        auto line =
            std::ranges::find(out.rbegin(), out.rend(), number, &Line::number);
        pattern = ":[[@LINE-" + std::to_string(line - out.rbegin() + 1) + "]]";
      }
      addCheck(prefix, ": ", pattern + filecheck::escape(message.str()), out);
    }
  }

  void writePrinted(StringRef prefix, StringRef printed, Lines &out) {
    opcodes.startBlock();
    registers.startBlock();
    for (bool follows = false; !printed.empty();) {
      StringRef line = consumeLine(printed);
      std::string pattern = filecheck::escape(line.str());
      if (context.quirks.mcMultiLine && line.contains('<')) {
        opcodes.capture(pattern);
        registers.capture(pattern);
        // Anchor the `<MCInst` line at its end, or else the opcode ADD would
        // match ADDI.
        if (line.starts_with("# <MCInst "))
          pattern += "{{$}}";
      }
      if (!line.empty())
        addCheck(prefix, follows ? "-NEXT: " : ": ", pattern, out);
      follows = !line.empty();
    }
  }

  /// Records the key by which `--sort` orders a line of bytes: the instruction
  /// that they decode to.
  void noteSortKey(unsigned line) {
    for (auto [prefix, finding] : findings.agreed(current))
      if (finding.text.contains("encoding:")) {
        StringRef &key = sortKeys.try_emplace(line, finding.text).first->second;
        key = std::min(key, finding.text);
      }
  }

  const SourceWithChecks &context;
  StringRef comment;
  ArrayRef<languages::AsmStatement> statements;
  size_t current = 0;
  mc::McCheckPrefixChooser findings;
  /// The prefixes that need at least one check, since FileCheck would reject
  /// them as unused.
  PrefixSet needCheck;
  McNumberCaptures opcodes{"<MCInst #", "MCINST"};
  McNumberCaptures registers{"<MCOperand Reg:", "MCREG"};
  llvm::DenseMap<unsigned, StringRef> sortKeys;
};

class McFormat final : public OutputFormat {
public:
  using OutputFormat::OutputFormat;

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &runner) const override {
    Expected<mc::StatementOutputs> responses =
        mc::attribute(run, languages::statementsOf(context), context, runner);
    if (!responses)
      return responses.takeError();
    return mc::toUnits(std::move(*responses));
  }

  Error addWarnings(ArrayRef<const GeneratedRunLine *> runs,
                    const SourceWithChecks &context,
                    Diagnostics &diagnostics) const override {
    return mc::McCheckPrefixChooser(runs, languages::statementsOf(context),
                                    context,
                                    /*exact=*/false)
        .reportGaps(diagnostics);
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {

    return std::make_unique<McCheckWriter>(runs, context, repairs);
  }

  std::optional<std::string> renumber(StringRef output, StringRef path,
                                      ArrayRef<Line> after) const override {
    return mc::renumberMessages(output, path, after);
  }
};

} // namespace

const OutputFormat &mcListing() {
  static const McFormat format(
      {.name = "MC", .units = OutputSplitGranularity::Statement});
  return format;
}

} // namespace recheck::formats
