#include "GateChecks.h"

#include "recheck/support/Text.h"
#include "recheck/testfile/Footer.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

namespace recheck::engine {
namespace {

using Names = std::vector<std::string>;

/// The functions that have a `-LABEL` check, by prefix. A function or other
/// section of output for which no `-LABEL` can be written counts if it has any
/// check.
class LabelledFunctions {
public:
  LabelledFunctions(const Document &document, ArrayRef<GeneratedRunLine> runs) {
    llvm::DenseSet<StringRef> unlabelled;
    for (const GeneratedRunLine &run : runs)
      for (const merge::OutputUnit &unit : run.units)
        if (unit.label.empty() && run.format->hasFunctions())
          unlabelled.insert(unit.name);
    StringRef part = runs.front().part;
    for (const testfile::Check &check : document.checks()) {
      if (!part.empty() && check.owner->unit.part != part)
        continue;
      if (check.kind == filecheck::DirectiveKind::Label ||
          unlabelled.contains(check.owner->unit.name))
        byPrefix[check.prefix].insert(check.owner->unit.name);
      if (check.kind == filecheck::DirectiveKind::Label) {
        labels[check.owner->unit.name] = check.pattern;
        labelPatterns.insert({check.prefix, check.pattern});
      }
      if (check.pattern != testfile::matchAnything)
        meaningful.insert(check.prefix);
    }
  }

  bool has(ArrayRef<std::string> prefixes, StringRef function) const {
    return llvm::any_of(prefixes, [&](StringRef prefix) {
      auto names = byPrefix.find(prefix);
      return names != byPrefix.end() && names->second.contains(function);
    });
  }

  bool checksAnything(ArrayRef<std::string> prefixes) const {
    return llvm::any_of(prefixes, [&](StringRef prefix) {
      return meaningful.contains(prefix);
    });
  }

  /// Whether `other`, another version of the test, has the same `-LABEL` check
  /// as `function` has here. `other` may assign that check to a function of
  /// another name.
  bool sharesLabel(const LabelledFunctions &other, StringRef prefix,
                   StringRef function) const {
    return other.labelPatterns.contains({prefix, labels.lookup(function)});
  }

  llvm::StringMap<llvm::StringSet<>> byPrefix;

private:
  llvm::StringMap<StringRef> labels;
  /// The prefix and the pattern of each `-LABEL` check.
  std::set<std::pair<StringRef, StringRef>> labelPatterns;
  PrefixSet meaningful;
};

std::string quoted(const std::set<std::string> &names, size_t most) {
  Names list;
  for (const std::string &name : names)
    list.push_back("'" + name + "'");
  return listSome(list, most);
}

/// Compares which functions have checks before and after a change, for the RUN
/// lines of one `split-file` part.
class CoverageComparison {
public:
  CoverageComparison(const Document &before, const Document &after,
                     const OriginOfGeneratedChecks &generation,
                     const CheckGenerationSetup &setup,
                     const Contract &contract,
                     std::vector<GeneratedRunLine> runs)
      : generation(generation), setup(setup), contract(contract),
        runs(std::move(runs)), before(before, this->runs),
        after(after, this->runs) {}

  Diagnostics run() {
    for (const GeneratedRunLine &run : runs) {
      if (run.format->hasFunctions())
        compare(run);
      if (run.units.empty() && !after.checksAnything(run.prefixes))
        reportEmpty(run);
    }
    for (const auto &[conflict, names] : conflicts)
      reportConflict(conflict, names);
    if (isAsScript() && setup.quirks.conflictWarningsByFunction)
      reportConflictsByFunction();
    else if (isAsScript())
      reportUselessPrefixes();
    if (!withoutSlot.empty())
      diagnostics.push_back(
          makeError(ErrorCode::ChecksLost, runs.front().line,
                    "the checks of {} would be lost: no definition in the "
                    "source takes them",
                    quoted(withoutSlot, 10))
              .withHint("--all-functions or --include-generated-funcs finds "
                        "them a place"));
    if (!vanished.empty())
      diagnostics.push_back(makeWarning(
          vanishedFrom, "no longer in the output, so no longer checked: {}",
          quoted(vanished, vanished.size())));
    if (llvm::none_of(diagnostics, std::mem_fn(&Diagnostic::isError)))
      reportHollowRuns();
    reportEmptyBodies();
    return std::move(diagnostics);
  }

private:
  bool isAsScript() const { return contract.standsInForScript; }

  /// Whether every function must get checks. Otherwise a function without any
  /// is an error only if it had some before.
  bool demandsAll() const {
    return generation.mode == ReasonForWritingChecks::FirstChecks ||
           !contract.allowsOldGaps;
  }

  void report(bool isError, Diagnostic diagnostic) {
    diagnostic.severity = isError ? Severity::Error : Severity::Warning;
    diagnostics.push_back(std::move(diagnostic));
  }

  struct Conflict {
    bool isError;
    std::vector<unsigned> lines;
    /// The RUN lines agree on the output, but one of them already has the
    /// function's checks under another prefix.
    bool overlap;
    auto operator<=>(const Conflict &) const = default;
  };

  void compare(const GeneratedRunLine &run) {
    ArrayRef<std::string> oldPrefixes = run.oldPrefixes;
    llvm::StringSet<> printed;
    for (const merge::OutputUnit &unit : run.units) {
      printed.insert(unit.name);
      if (after.has(run.prefixes, unit.name))
        continue;
      bool hasSlot = generation.placed.contains({run.part, unit.name});
      // A function counts as having lost its checks only if they had a
      // `-LABEL`. For other hand-written checks, recheck can only guess their
      // function.
      bool lost = before.has(oldPrefixes, unit.name) &&
                  (hasSlot || !unit.label.empty());
      std::vector<unsigned> lines;
      if (hasSlot)
        lines = disagreeingLines(run, unit);
      bool overlap = lines.empty() && hasSlot;
      if (overlap)
        lines = overlappingLines(run, unit.name);
      if (!lines.empty() && !overlap)
        runsInConflict[unit.name].push_back(
            fmt::format("RUN #{} (prefixes: {})", &run - runs.data() + 1,
                        llvm::join(run.prefixes, ", ")));
      if (!lines.empty())
        conflicts[{lost || demandsAll(), lines, overlap}].insert(unit.name);
      else if (lost)
        withoutSlot.insert(unit.name);
    }
    for (const std::string &prefix : oldPrefixes)
      for (StringRef name : before.byPrefix[prefix].keys())
        if (!printed.contains(name) && !after.has(run.prefixes, name) &&
            !before.sharesLabel(after, prefix, name)) {
          vanishedFrom = vanished.empty() ? run.line : vanishedFrom;
          vanished.insert(name.str());
        }
  }

  /// Among the prefixes of `run` whose RUN lines print different output for the
  /// function `unit`, finds the one with the fewest RUN lines, and gives their
  /// line numbers.
  std::vector<unsigned> disagreeingLines(const GeneratedRunLine &run,
                                         const merge::OutputUnit &unit) {
    std::vector<unsigned> narrowest;
    for (const std::string &prefix : run.prefixes) {
      std::vector<unsigned> lines;
      bool agree = true;
      for (const GeneratedRunLine &other : runs) {
        if (!llvm::is_contained(other.prefixes, prefix))
          continue;
        lines.push_back(other.line);
        ArrayRef<const merge::OutputUnit *> versions =
            unitsOf(other)[unit.name];
        agree &= !versions.empty() &&
                 llvm::all_of(versions, [&](const merge::OutputUnit *u) {
                   return u->checksSameAs(unit);
                 });
      }
      if (!agree && (narrowest.empty() || lines.size() < narrowest.size()))
        narrowest = std::move(lines);
    }
    return narrowest;
  }

  /// The line numbers of `run` and of the RUN lines that share a prefix with it
  /// and do check `function`. Empty if there are no such others.
  std::vector<unsigned> overlappingLines(const GeneratedRunLine &run,
                                         StringRef function) {
    std::vector<unsigned> lines;
    for (const GeneratedRunLine &other : runs)
      if (&other == &run ||
          (after.has(other.prefixes, function) &&
           llvm::any_of(run.prefixes, [&](const std::string &prefix) {
             return llvm::is_contained(other.prefixes, prefix);
           })))
        lines.push_back(other.line);
    return lines.size() > 1 ? lines : std::vector<unsigned>();
  }

  using UnitIndex = llvm::StringMap<std::vector<const merge::OutputUnit *>>;

  UnitIndex &unitsOf(const GeneratedRunLine &run) {
    auto [index, isNew] = unitIndexes.try_emplace(&run);
    if (isNew)
      for (const merge::OutputUnit &unit : run.units)
        index->second[unit.name].push_back(&unit);
    return index->second;
  }

  void reportConflict(const Conflict &conflict,
                      const std::set<std::string> &names) {
    Names lines;
    for (unsigned line : conflict.lines)
      lines.push_back(std::to_string(line));
    bool alone = lines.size() == 1;
    std::string cause =
        alone
            ? "this RUN line prints several versions of"
            : fmt::format("the RUN lines at lines {} {}", listSome(lines, 12),
                          conflict.overlap ? "have prefixes that overlap for"
                                           : "share a prefix but disagree on");
    report(conflict.isError,
           makeError(alone ? ErrorCode::ChecksLost : ErrorCode::PrefixConflict,
                     conflict.lines.front(), "{} {}, which {} unchecked", cause,
                     quoted(names, 10),
                     conflict.isError ? "would be left" : "stays")
               .withHint("{}",
                         alone ? "make it print each function once"
                               : "--merge-prefixes chooses prefixes that fit"));
  }

  /// Reports the prefixes that conflicts have left without checks. The wording
  /// is that of LLVM's scripts, since tools that drive the scripts look for it.
  void reportUselessPrefixes() {
    std::map<std::string, unsigned> useless;
    for (const GeneratedRunLine &run : runs)
      if (!conflicts.empty() && !run.units.empty() &&
          !after.checksAnything(run.prefixes))
        for (const std::string &prefix : run.prefixes)
          useless.try_emplace(prefix, run.line);
    for (const auto &[prefix, line] : useless)
      diagnostics.push_back(
          makeNote(line,
                   "WARNING: Prefix {} had conflicting output from different "
                   "RUN lines for all functions",
                   prefix));
  }

  /// Reports each function whose RUN lines share a prefix and print different
  /// output. The wording is that of LLVM's newer update scripts, since tools
  /// that drive the scripts look for it.
  void reportConflictsByFunction() {
    for (const auto &[name, list] : runsInConflict)
      diagnostics.push_back(
          makeNote(wholeFile,
                   "WARNING: For function '{}', the following RUN lines will "
                   "not generate checks due to conflicting output: {}",
                   name, llvm::join(list, ", ")));
  }

  /// Reports the RUN lines that print something, of which nothing is checked.
  /// It is an error if that leaves the test with no check at all.
  void reportHollowRuns() {
    bool isHollow = llvm::none_of(runs, [&](const GeneratedRunLine &run) {
      return after.checksAnything(run.prefixes) ||
             !run.source->check.implicitCheckNot.empty();
    });
    for (const GeneratedRunLine &run : runs) {
      if (run.units.empty() || after.checksAnything(run.prefixes))
        continue;
      bool hasNoPlace =
          run.format->hasFunctions() &&
          llvm::none_of(run.units, [&](const merge::OutputUnit &unit) {
            return generation.placed.contains({run.part, unit.name});
          });
      if (isHollow || hasNoPlace)
        report(
            isHollow && !isAsScript(),
            makeError(ErrorCode::ChecksLost, run.line,
                      "nothing that '{}' prints here would be checked",
                      run.compiler->name())
                .withHint(
                    "{}",
                    hasNoPlace
                        ? "none of its functions has a place; --all-functions "
                          "or --include-generated-funcs finds them one"
                        : "give the RUN line a prefix of its own"));
    }
  }

  /// Warns if the filters leave no line of any function, as a mistyped
  /// `--filter` does.
  void reportEmptyBodies() {
    if (isAsScript() || setup.options.filters.empty())
      return;
    size_t functions = 0;
    for (const GeneratedRunLine &run : runs)
      for (const merge::OutputUnit &unit : run.units) {
        if (!StringRef(unit.body).trim().empty())
          return;
        ++functions;
      }
    if (functions > 0)
      diagnostics.push_back(makeWarning(
          runs.front().line, "the filters leave no line of any function, so "
                             "only labels are checked"));
  }

  void reportEmpty(const GeneratedRunLine &run) {
    const filecheck::CallOptions &check = run.source->check;
    bool hadChecks = before.checksAnything(run.oldPrefixes);
    if (!hadChecks && !check.implicitCheckNot.empty())
      return;
    StringRef output = run.output->text;
    StringRef hint = "make it print functions, or write its checks by hand";
    if (output.empty())
      hint = "it prints nothing; it may need '-o -' or '2>&1'";
    else if (output.contains('\0'))
      hint = "its output is binary; it may need '-S'";
    else if (run.format->traits.units ==
             languages::OutputSplitGranularity::Whole)
      hint = "each of its lines is blank, filtered out, or varies as a whole";
    bool othersYield = llvm::any_of(runs, [](const GeneratedRunLine &other) {
      return !other.units.empty();
    });
    bool tolerated =
        othersYield ||
        generation.mode == ReasonForWritingChecks::FirstChecksAsScript;
    report(hadChecks || demandsAll() || !tolerated,
           makeError(ErrorCode::ChecksLost, run.line,
                     "the output of '{}' has nothing to check",
                     run.compiler->name())
               .withHint("{}", hint));
  }

  const OriginOfGeneratedChecks &generation;
  const CheckGenerationSetup &setup;
  const Contract &contract;
  std::vector<GeneratedRunLine> runs;
  LabelledFunctions before;
  LabelledFunctions after;
  std::map<const GeneratedRunLine *, UnitIndex> unitIndexes;
  std::map<Conflict, std::set<std::string>> conflicts;
  /// The RUN lines that disagree on each function.
  std::map<std::string, Names> runsInConflict;
  std::set<std::string> withoutSlot;
  std::set<std::string> vanished;
  unsigned vanishedFrom = 0;
  Diagnostics diagnostics;
};

} // namespace

Diagnostics compareCoverage(const Document &before, const Document &after,
                            const OriginOfGeneratedChecks &generation,
                            const CheckGenerationSetup &setup,
                            const Contract &contract) {
  std::map<std::string, std::vector<GeneratedRunLine>> byPart;
  for (const GeneratedRunLine &run : generation.runs)
    byPart[run.part].push_back(run);
  Diagnostics diagnostics;
  for (auto &[part, runs] : byPart)
    llvm::append_range(diagnostics,
                       CoverageComparison(before, after, generation, setup,
                                          contract, std::move(runs))
                           .run());
  return diagnostics;
}

} // namespace recheck::engine
