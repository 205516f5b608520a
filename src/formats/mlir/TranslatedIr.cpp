// Checks of the LLVM IR that MLIR is translated to. They differ from other
// checks of IR in two ways. Each `// -----` chunk gives a module with its own
// metadata numbers. And MLIR's suites use `--enable-var-scope`, which clears
// the variables without a `$` at each `-LABEL`.

#include "../common/Labels.h"
#include "Pieces.h"
#include "recheck/formats/Formats.h"
#include "recheck/languages/ir/IrSyntax.h"
#include "recheck/support/Text.h"

#include <deque>

namespace recheck::formats {
namespace {

using mlir::OutputOfSplitInputChunk;
using mlir::ParsedMlirSource;

constexpr StringLiteral moduleStart = "; ModuleID = ";

/// The LLVM IR module that one RUN line printed for one chunk of
/// `-split-input-file`, wrapped up as if it were the RUN line's whole output.
struct TranslatedIrModule {
  exec::OutputForFileCheck output;
  lit::CheckCall call;
  GeneratedRunLine run;
  OutputOfSplitInputChunk piece;
};

std::vector<StringRef> cutModules(StringRef output) {
  std::vector<StringRef> modules;
  while (!output.empty()) {
    modules.push_back(output.take_front(output.find(moduleStart, 1)));
    output = output.drop_front(modules.back().size());
  }
  return modules;
}

/// The names of the functions and global variables that an IR module defines.
/// Variables count for the sake of a module without functions.
std::vector<std::string> symbolsIn(StringRef module) {
  std::vector<std::string> symbols;
  for (StringRef line : splitLines(module))
    if (startsWithAny(line, {"@", "define "}))
      symbols.push_back(
          languages::unquoteName(leadingName(line.split('@').second, "( ")));
  return symbols;
}

void findModules(const GeneratedRunLine &run, const SourceWithChecks &context,
                 std::deque<TranslatedIrModule> &modules) {
  std::vector<StringRef> texts = cutModules(run.output->text);
  std::vector<OutputOfSplitInputChunk> pieces;
  for (StringRef text : texts)
    pieces.push_back({symbolsIn(text)});
  locatePieces(pieces, ParsedMlirSource::of(context));
  for (auto [text, piece] : llvm::zip(texts, pieces)) {
    TranslatedIrModule &module = modules.emplace_back(
        TranslatedIrModule{{text.str()}, *run.source, run, std::move(piece)});
    module.call.check.enableVarScope = true;
    module.run.source = &module.call;
    module.run.output = module.run.actualOutput = &module.output;
  }
}

class TranslatedIrCheckWriter final : public CheckWriter {
public:
  Error prepare(ArrayRef<const GeneratedRunLine *> runs,
                const SourceWithChecks &context, DeparturesFromScript repairs) {
    for (const GeneratedRunLine *run : runs) {
      size_t first = modules.size();
      findModules(*run, context, modules);
      ArrayRef<OutputUnit> rest = run->units;
      for (size_t index = 0; first + index < modules.size(); ++index) {
        TranslatedIrModule &module = modules[first + index];
        module.run.units = rest.take_while(
            [&](const OutputUnit &unit) { return unit.module == index; });
        rest = rest.drop_front(module.run.units.size());
        groups[module.piece.firstChunk].runs.push_back(&module.run);
        groups[module.piece.firstChunk].lastChunk = module.piece.lastChunk;
      }
      assert(rest.empty() && "each function comes from a module");
    }
    repairs.exactCoverage = repairs.safeGlobals = true;
    for (auto &[chunk, group] : groups) {
      if (Error error = llvmIr()
                            .writer(group.runs, context, repairs)
                            .moveInto(group.writer))
        return error;
      leading[ParsedMlirSource::nameOfChunk(chunk)] = &group;
      trailing[ParsedMlirSource::nameOfChunk(group.lastChunk)] = &group;
      for (const GeneratedRunLine *run : group.runs)
        for (const OutputUnit &unit : run->units)
          byUnit[unit.name] = &group;
    }
    return Error::success();
  }

  Error write(const CheckSlot &slot, Lines &out) override {
    using enum CheckSlot::Holds;
    auto &globals = slot.holds == LeadingGlobals ? leading : trailing;
    Group *group = (slot.holds == Unit ? byUnit : globals).lookup(slot.name);
    if (group == nullptr)
      return Error::success();
    // If the module has no functions, check all globals by default, since they
    // are what is being tested.
    CheckOptions options = *slot.options;
    if (!options.checkGlobals && group->runs.front()->units.empty())
      options.checkGlobals = testfile::CheckGlobalsMode::All;
    CheckSlot adjusted = slot;
    adjusted.options = &options;
    size_t start = out.size();
    Error error = group->writer->write(adjusted, out);
    for (const Line &line : ArrayRef(out).drop_front(start))
      usedPrefixes.insert(line.owner->prefix);
    return error;
  }

private:
  /// The modules that the RUN lines print for one chunk.
  struct Group {
    std::vector<const GeneratedRunLine *> runs;
    size_t lastChunk = 0;
    std::unique_ptr<CheckWriter> writer;
  };

  std::deque<TranslatedIrModule> modules;
  std::map<size_t, Group> groups;
  /// Which group of modules writes the checks of each function, and of the
  /// globals above and below each chunk's functions. Keyed by
  /// `CheckSlot::name`.
  llvm::StringMap<Group *> byUnit;
  llvm::StringMap<Group *> leading;
  llvm::StringMap<Group *> trailing;
};

class TranslatedIrFormat final : public OutputFormat {
public:
  TranslatedIrFormat() : OutputFormat(llvmIr().traits) {}

  Expected<OutputUnits> split(const GeneratedRunLine &run,
                              const SourceWithChecks &context,
                              exec::Runner &runner) const override {
    std::deque<TranslatedIrModule> modules;
    findModules(run, context, modules);
    OutputUnits all;
    for (auto [index, module] : llvm::enumerate(modules)) {
      Expected<OutputUnits> units = llvmIr().split(module.run, context, runner);
      if (!units)
        return units;
      llvm::StringMap<StringRef> names;
      for (auto [name, unit] :
           llvm::zip(module.piece.names, module.piece.units))
        names.try_emplace(name, unit);
      for (OutputUnit &unit : *units) {
        if (auto found = names.find(unit.name); found != names.end())
          unit.name = found->second.str();
        unit.module = index;
        // Check every function. No LLVM script updates tests of translated
        // MLIR, so it does not matter which functions a script would miss.
        unit.missedByScript = false;
        all.push_back(std::move(unit));
      }
    }
    return all;
  }

  Expected<std::unique_ptr<CheckWriter>>
  writer(ArrayRef<const GeneratedRunLine *> runs,
         const SourceWithChecks &context,
         DeparturesFromScript repairs) const override {
    auto writer = std::make_unique<TranslatedIrCheckWriter>();
    if (Error error = writer->prepare(runs, context, repairs))
      return error;
    return writer;
  }

  std::string unitInLabel(StringRef pattern) const override {
    return llvmIr().unitInLabel(pattern);
  }

  bool leadsIntoLabel(StringRef pattern) const override {
    return llvmIr().leadsIntoLabel(pattern);
  }

  bool isFrame(StringRef line) const override {
    return line.starts_with(moduleStart);
  }

  std::optional<OutputUnit>
  reconcile(const OutputUnit &kept, const OutputUnit &next,
            const SourceWithChecks &context) const override {
    return llvmIr().reconcile(kept, next, context);
  }

  /// Always try new checks on a copy in another folder: names, strings and
  /// debug info can hold the test's inode and lines.
  bool needsTrial(const GeneratedRunLine &) const override { return true; }
};

} // namespace

const OutputFormat &translatedIr() {
  static const TranslatedIrFormat format;
  return format;
}

} // namespace recheck::formats
