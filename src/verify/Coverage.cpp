#include "recheck/verify/Coverage.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

namespace recheck {
namespace {

using Names = std::vector<std::string>;

/// The functions that have a label, by prefix.
class Labels {
public:
  explicit Labels(const ExistingChecks &checks) {
    for (const CheckLine &check : checks.all()) {
      if (check.suffix == "LABEL")
        byPrefix[check.prefix].insert(functionInLabel(check.pattern));
      if (check.pattern != "{{.*}}")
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

  llvm::StringMap<llvm::StringSet<>> byPrefix;

private:
  PrefixSet meaningful;
};

std::string quoted(const std::set<std::string> &names, size_t most) {
  Names list;
  for (const std::string &name : names)
    list.push_back("'" + name + "'");
  return listSome(list, most);
}

class Comparison {
public:
  explicit Comparison(const CoverageQuestion &question)
      : question(question), before(question.before), after(question.after) {}

  Diagnostics run() {
    for (const Run &run : question.runs) {
      if (run.kind->traits.labelsFunctions)
        compare(run);
      if (run.units.empty() && !after.checksAnything(run.prefixes))
        reportEmpty(run);
    }
    for (const auto &[conflict, names] : conflicts)
      reportConflict(conflict, names);
    if (question.speaksAsScript)
      reportUselessPrefixes();
    if (!homeless.empty())
      diagnostics.push_back(
          {Severity::Error, Code::ChecksLost, question.runs.front().line(),
           "the checks of " + quoted(homeless, 10) +
               " would be lost: no definition in the source takes them",
           "--all-functions or --include-generated-funcs finds them a place"});
    if (!vanished.empty())
      diagnostics.push_back(makeWarning(
          vanishedFrom, "no longer in the output, so no longer checked: {}",
          quoted(vanished, vanished.size())));
    return std::move(diagnostics);
  }

private:
  struct Conflict {
    bool isError;
    std::vector<unsigned> lines;
    /// The lines agree, but one already has the checks under another prefix.
    bool overlap;
    auto operator<=>(const Conflict &) const = default;
  };

  void compare(const Run &run) {
    ArrayRef<std::string> oldPrefixes = run.source->check.prefixes;
    llvm::StringSet<> printed;
    for (const Unit &unit : run.units) {
      std::string labelled = functionInLabel(unit.label);
      printed.insert(unit.name);
      printed.insert(labelled);
      if (after.has(run.prefixes, labelled) ||
          after.has(run.prefixes, unit.name))
        continue;
      bool lost = before.has(oldPrefixes, labelled) ||
                  before.has(oldPrefixes, unit.name);
      std::vector<unsigned> lines;
      if (question.hasSlot(unit.name))
        lines = disagreeingLines(run, unit);
      bool overlap = lines.empty() && question.hasSlot(unit.name);
      if (overlap)
        lines = overlappingLines(run, labelled);
      if (!lines.empty())
        conflicts[{lost || question.demandAll, lines, overlap}].insert(
            unit.name);
      else if (lost)
        homeless.insert(unit.name);
    }
    for (const std::string &prefix : oldPrefixes)
      for (StringRef name : before.byPrefix[prefix].keys())
        if (!printed.contains(name) && !after.has(run.prefixes, name)) {
          vanishedFrom = vanished.empty() ? run.line() : vanishedFrom;
          vanished.insert(name.str());
        }
  }

  /// The RUN lines under the narrowest prefix of `run`, if they disagree.
  std::vector<unsigned> disagreeingLines(const Run &run, const Unit &unit) {
    std::vector<unsigned> narrowest;
    for (const std::string &prefix : run.prefixes) {
      std::vector<unsigned> lines;
      bool agree = true;
      for (const Run &other : question.runs) {
        if (!llvm::is_contained(other.prefixes, prefix))
          continue;
        lines.push_back(other.line());
        ArrayRef<const Unit *> versions = unitsOf(other)[unit.name];
        agree &=
            !versions.empty() && llvm::all_of(versions, [&](const Unit *u) {
              return u->checksSameAs(unit);
            });
      }
      if (!agree && (narrowest.empty() || lines.size() < narrowest.size()))
        narrowest = std::move(lines);
    }
    return narrowest;
  }

  /// `run`, and those that share a prefix with it and do check `function`.
  std::vector<unsigned> overlappingLines(const Run &run, StringRef function) {
    std::vector<unsigned> lines;
    for (const Run &other : question.runs)
      if (&other == &run ||
          (after.has(other.prefixes, function) &&
           llvm::any_of(run.prefixes, [&](const std::string &prefix) {
             return llvm::is_contained(other.prefixes, prefix);
           })))
        lines.push_back(other.line());
    return lines.size() > 1 ? lines : std::vector<unsigned>();
  }

  using UnitIndex = llvm::StringMap<std::vector<const Unit *>>;

  UnitIndex &unitsOf(const Run &run) {
    auto [index, isNew] = unitIndexes.try_emplace(&run);
    if (isNew)
      for (const Unit &unit : run.units)
        index->second[unit.name].push_back(&unit);
    return index->second;
  }

  void reportConflict(const Conflict &conflict,
                      const std::set<std::string> &names) {
    Names lines;
    for (unsigned line : conflict.lines)
      lines.push_back(std::to_string(line));
    bool alone = lines.size() == 1;
    diagnostics.push_back(
        {conflict.isError ? Severity::Error : Severity::Warning,
         Code::ChecksLost, conflict.lines.front(),
         (alone ? "this RUN line prints several versions of "
                : "the RUN lines at lines " + listSome(lines, 12) +
                      (conflict.overlap ? " have prefixes that overlap for "
                                        : " share a prefix but disagree on ")) +
             quoted(names, 10) +
             (conflict.isError ? ", which would be left unchecked"
                               : ", which stays unchecked"),
         alone ? "make it print each function once"
               : "--merge-prefixes chooses prefixes that fit"});
  }

  /// Tools that drive the scripts look for these words.
  void reportUselessPrefixes() {
    std::map<std::string, unsigned> useless;
    for (const Run &run : question.runs)
      if (!conflicts.empty() && !run.units.empty() &&
          !after.checksAnything(run.prefixes))
        for (const std::string &prefix : run.prefixes)
          useless.try_emplace(prefix, run.line());
    for (const auto &[prefix, line] : useless)
      diagnostics.push_back(
          makeNote(line,
                   "WARNING: Prefix {} had conflicting output from different "
                   "RUN lines for all functions",
                   prefix));
  }

  void reportEmpty(const Run &run) {
    const filecheck::Call &check = run.source->check;
    bool hadChecks = before.checksAnything(check.prefixes);
    if (!hadChecks && !check.implicitCheckNot.empty())
      return;
    StringRef output = run.output->text;
    StringRef hint = "make it print functions, or write its checks by hand";
    if (output.empty())
      hint = "it prints nothing; it may need '-o -' or '2>&1'";
    else if (output.contains('\0'))
      hint = "its output is binary; it may need '-S'";
    bool othersYield = llvm::any_of(
        question.runs, [](const Run &other) { return !other.units.empty(); });
    diagnostics.push_back({hadChecks || question.demandAll ||
                                   !(othersYield || question.toleratesEmpty)
                               ? Severity::Error
                               : Severity::Warning,
                           Code::ChecksLost, run.line(),
                           "the output of '" + run.compiler->name().str() +
                               "' has nothing to check",
                           hint.str()});
  }

  const CoverageQuestion &question;
  Labels before;
  Labels after;
  std::map<const Run *, UnitIndex> unitIndexes;
  std::map<Conflict, std::set<std::string>> conflicts;
  std::set<std::string> homeless;
  std::set<std::string> vanished;
  unsigned vanishedFrom = 0;
  Diagnostics diagnostics;
};

} // namespace

Diagnostics compareCoverage(const CoverageQuestion &question) {
  return Comparison(question).run();
}

} // namespace recheck
