#include "recheck/filecheck/Pattern.h"
#include "recheck/kinds/Registry.h"
#include "recheck/kinds/common/Scrub.h"
#include "recheck/kinds/mc/Attribution.h"
#include "recheck/kinds/mc/Findings.h"
#include "recheck/kinds/mc/Paragraphs.h"
#include "recheck/kinds/mc/Rerun.h"
#include "recheck/kinds/mc/Template.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck {
namespace {

/// Opcode or register numbers in `-show-inst` comments, which change whenever
/// a target gains an instruction.
class Enumeration {
public:
  Enumeration(StringRef lead, StringRef variable)
      : lead(lead), variable(variable) {}

  /// Makes the next use of each number a definition.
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

class McWriter final : public Writer {
public:
  McWriter(ArrayRef<const Run *> runs, const Context &context, Repairs repairs)
      : context(context), comment(commentMarker(KindId::MC, context.path)),
        statements(mc::findStatements(context.lines, context.path)),
        findings(runs, statements, context, repairs.exactCoverage) {
    for (const Run *run : runs)
      if (!run->source->check.allowUnusedPrefixes)
        needCheck.insert_range(run->prefixes);
  }

  Error write(const Slot &slot, Lines &out) override {
    while (statements[current].lines.front().number != slot.line)
      ++current;
    mc::Findings::Choices choices = findings.choose(current);
    if (context.format.mcSortedPrefixes)
      std::ranges::sort(choices, {}, &mc::Findings::Choice::prefix);
    for (auto [prefix, finding] : choices) {
      if (finding.isMessage)
        writeMessages(prefix, finding.text, out);
      else
        writePrinted(prefix, finding.text, out);
      if (!finding.text.empty() || !needCheck.contains(prefix))
        usedPrefixes.insert(prefix);
    }
    if (context.options.sort && mc::holdsBytes(context.path))
      noteSortKey(slot.line);
    return Error::success();
  }

  Error finish(Lines &lines) override {
    if (context.options.unique || context.options.sort)
      mc::arrangeParagraphs(
          lines, context.options, comment, [&](const Line &line) {
            return sortKeys.lookup_or(line.number, StringRef(line.text));
          });
    return Error::success();
  }

private:
  void addCheck(StringRef prefix, StringRef suffix, StringRef pattern,
                Lines &out) const {
    std::string &text = out.emplace_back().text;
    text.reserve(prefix.size() + pattern.size() + 10);
    for (StringRef part : {comment, StringRef(" "), prefix, suffix, pattern})
      text += part;
    // The release that sorts prefixes also trims their lines.
    if (context.format.mcSortedPrefixes)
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
      if (context.format.mcMultiLine && line.contains('<')) {
        opcodes.capture(pattern);
        registers.capture(pattern);
        // Or else ADD would match ADDI.
        if (line.starts_with("# <MCInst "))
          pattern += "{{$}}";
      }
      if (!line.empty())
        addCheck(prefix, follows ? "-NEXT: " : ": ", pattern, out);
      follows = !line.empty();
    }
  }

  /// Bytes are sorted by the instruction that they stand for.
  void noteSortKey(unsigned line) {
    for (auto [prefix, finding] : findings.agreed(current))
      if (finding.text.contains("encoding:")) {
        StringRef &key = sortKeys.try_emplace(line, finding.text).first->second;
        key = std::min(key, finding.text);
      }
  }

  const Context &context;
  StringRef comment;
  mc::Statements statements;
  size_t current = 0;
  mc::Findings findings;
  /// FileCheck rejects these prefixes if no line has them.
  PrefixSet needCheck;
  Enumeration opcodes{"<MCInst #", "MCINST"};
  Enumeration registers{"<MCOperand Reg:", "MCREG"};
  llvm::DenseMap<unsigned, StringRef> sortKeys;
};

/// Old checks, and the comments that the script takes for its own.
bool isDropped(const Line &line, StringRef comment, const Context &context) {
  StringRef text = StringRef(line.text).ltrim();
  if (isCheckOf(line, context.prefixes))
    return true;
  if (!text.consume_front(comment))
    return false;
  return text.empty() || text == "." ||
         (mc::holdsBytes(context.path) &&
          StringRef(line.text).contains("# COM: "));
}

class McKind final : public Kind {
public:
  using Kind::Kind;

  Expected<Units> split(const Run &run, const Context &context) const override {
    Expected<mc::Responses> responses = mc::attribute(
        run, mc::findStatements(context.lines, context.path), context);
    if (!responses)
      return responses.takeError();
    return mc::toUnits(std::move(*responses));
  }

  Expected<Outline> outline(ArrayRef<Run> runs, const Context &context,
                            Diagnostics &diagnostics) const override {
    if (context.options.sort && mc::holdsBytes(context.path) &&
        !context.format.mcSortDisassembly)
      return makeError(Code::Unsupported, wholeFile,
                       "this release's script cannot --sort a .txt test")
          .withHint("--llvm-release 22 can");
    std::vector<const Run *> own;
    for (const Run &run : runs) {
      if (run.kind != this)
        return makeError(Code::Unsupported, run.line(),
                         "an MC test has no place for this RUN line's checks")
            .withHint("move it to a test of its own, or use --kind mc");
      own.push_back(&run);
    }
    mc::Statements statements = mc::findStatements(context.lines, context.path);
    if (Error error = mc::Findings(own, statements, context, /*exact=*/false)
                          .reportGaps(diagnostics))
      return error;
    return layOut(statements, context);
  }

  Expected<std::unique_ptr<Writer>> writer(ArrayRef<const Run *> runs,
                                           const Context &context,
                                           Repairs repairs) const override {
    if (context.fileKind != KindId::MC)
      return makeError(Code::Unsupported, runs.front()->line(),
                       "this kind of test has no place for llvm-mc's checks")
          .withHint("move the RUN line to a test of its own, or use --kind");
    return std::make_unique<McWriter>(runs, context, repairs);
  }

  Expected<std::optional<std::string>>
  outputForDraft(const lit::CheckRun &source, StringRef output,
                 ArrayRef<Line> draft, const Context &context) const override {
    return mc::outputForDraft(source, output, draft, context);
  }

private:
  static Outline layOut(ArrayRef<mc::Statement> statements,
                        const Context &context) {
    StringRef comment = commentMarker(KindId::MC, context.path);
    size_t verbatim =
        context.format.mcTemplates ? mc::templateExtent(context.lines) : 0;
    Outline outline;
    outline.reserve(context.lines.size() + statements.size());
    for (auto [index, line] : llvm::enumerate(context.lines)) {
      const CheckOptions &options = context.optionSpans.at(index);
      if (!options.enabled || index < verbatim ||
          !isDropped(line, comment, context))
        outline.emplace_back(line);
      if (statements.empty() || &line != &statements.front().lines.back())
        continue;
      unsigned number = statements.consume_front().lines.front().number;
      if (options.enabled)
        outline.emplace_back(Slot{.line = number, .options = &options});
    }
    return outline;
  }
};

} // namespace

const Kind &mcKind() {
  static const McKind kind({.id = KindId::MC,
                            .toolStage = Kind::Traits::Stage::First,
                            .takesNot = true,
                            .labelsFunctions = false});
  return kind;
}

} // namespace recheck
