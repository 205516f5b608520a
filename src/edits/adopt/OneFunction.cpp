#include "OneFunction.h"

#include "Excerpt.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Replacements.h"
#include "recheck/testfile/VariableIndex.h"

namespace recheck::edits {
namespace {

using engine::Proposal;
using engine::UnitSet;
using filecheck::DirectiveKind;
using testfile::Check;
using testfile::VariableMention;

Expected<std::vector<bool>>
linesOfFunctions(const engine::TestWithOutputs &observed,
                 const UnitSet &units) {
  engine::InputForGeneratingChecks piece{observed.setup, observed.source,
                                         observed.runs};
  Expected<engine::RegeneratedTestDrafter> drafter =
      engine::RegeneratedTestDrafter::create(observed, piece, piece.notes);
  if (!drafter)
    return drafter.takeError();
  FunctionLines definitions;
  for (const engine::TestSection &section : drafter->sections())
    for (const auto &entry : section.outline)
      if (const auto *slot = std::get_if<languages::CheckSlot>(&entry);
          slot != nullptr && slot->line != 0 &&
          units.contains({section.part, slot->name}))
        definitions.try_emplace(slot->name, slot->line);
  return linesOf(definitions, observed.document.lines());
}

/// Replaces the hand-written checks of some functions by generated ones.
class FunctionAdopter {
public:
  FunctionAdopter(const engine::OriginOfGeneratedChecks &generation,
                  const OldMatchesByCall &traces,
                  std::vector<GeneratedChecksToInsert> excerpts)
      : observed(*generation.observed), runs(generation.runs), traces(traces),
        excerpts(std::move(excerpts)), checks(observed.document.checks()),
        variables(observed.document), goes(checks.size()) {}

  void chooseOldChecks(const UnitSet &units,
                       const std::vector<bool> &inFunction) {
    PrefixSet prefixes;
    for (const engine::GeneratedRunLine &run : runs)
      prefixes.insert_range(run.prefixes);
    llvm::StringMap<bool> previousGoes;
    for (auto [index, check] : llvm::enumerate(checks)) {
      if (!prefixes.contains(check.prefix) || !codeBeside(check, observed))
        continue;
      bool isBeside = inFunction[check.index] &&
                      (check.owner->role != LineOwner::Role::Unit ||
                       units.contains(check.owner->unit));
      bool hangsOn =
          check.continues() || llvm::none_of(check.pattern, llvm::isAlnum);
      bool &previous = previousGoes[check.prefix];
      goes[index] =
          llvm::any_of(excerpts,
                       [&](const GeneratedChecksToInsert &excerpt) {
                         return !excerpt.isSupport && overlaps(check, excerpt);
                       }) ||
          (isBeside && !matches(check)) || (hangsOn && previous);
      if (check.kind != DirectiveKind::Not)
        previous = goes[index];
    }
    settleSupport();
  }

  std::vector<const Check *> oldChecks() const {
    std::vector<const Check *> going;
    for (auto [index, check] : llvm::enumerate(checks))
      if (goes[index])
        going.push_back(&check);
    return going;
  }

  bool isImplied(const Check &check) const {
    if (check.kind == DirectiveKind::Not || !matches(check))
      return false;
    return llvm::none_of(check.pattern, llvm::isAlnum) ||
           llvm::any_of(excerpts, [&](const GeneratedChecksToInsert &excerpt) {
             return overlaps(check, excerpt) &&
                    spellOut(testfile::textOf(excerpt.lines), check);
           });
  }

  Error findOrphan() const {
    for (const VariableMention &use : variables.uses())
      if (stays(use) && use.definition != nullptr && !stays(*use.definition))
        return makeError(ErrorCode::CheckFails,
                         static_cast<unsigned>(use.check->index + 1),
                         "this check uses the variable '{}', which the "
                         "function's old checks define",
                         use.name)
            .withHint("define it here instead, or adopt the whole test");
    return Error::success();
  }

  Lines splice() {
    ArrayRef<Line> old = observed.document.lines();
    std::vector<testfile::LineReplacement> replacements;
    unsigned previous = 0;
    for (GeneratedChecksToInsert &excerpt : excerpts) {
      fitIn(excerpt);
      previous = excerpt.place = std::max(excerpt.place, previous);
      replacements.push_back(
          {{}, old.slice(excerpt.place - 1, 0), excerpt.lines});
    }
    std::deque<Line> code;
    for (const Check *check : oldChecks()) {
      const Line &line = old[check->index];
      code.push_back(
          {codeBeside(*check, observed).value_or("").str(), line.number});
      bool hasCode = !code.back().text.empty();
      replacements.push_back({{}, line, {&code.back(), hasCode ? 1U : 0U}});
      // A bare `;` below a removed check only separated blocks of checks, so it
      // goes too.
      if (const Line *next = &line + 1;
          !hasCode && next != old.end() &&
          StringRef(next->text).trim() == observed.setup.checkComment())
        replacements.push_back({{}, *next, {}});
    }
    std::ranges::stable_sort(replacements, {}, [](const auto &each) {
      return each.removed.begin();
    });
    return applyReplacements(old, replacements,
                             [](const auto &) { return true; });
  }

private:
  bool matches(const Check &check) const {
    return llvm::any_of(llvm::make_second_range(traces), [&](auto &trace) {
      return trace.hits.contains(check.index + 1);
    });
  }

  /// Whether the old `check` matches before, within or after the output of
  /// `excerpt`. Nothing if no RUN line reads both.
  std::optional<std::weak_ordering>
  compare(const Check &check, const GeneratedChecksToInsert &excerpt) const {
    for (const auto &[call, range] : excerpt.hits) {
      const auto &hits = traces.at(call).hits;
      auto hit = hits.find(check.index + 1);
      if (hit == hits.end())
        continue;
      if (hit->second.last < range.first)
        return std::weak_ordering::less;
      return hit->second.first > range.last ? std::weak_ordering::greater
                                            : std::weak_ordering::equivalent;
    }
    return std::nullopt;
  }

  bool overlaps(const Check &check,
                const GeneratedChecksToInsert &excerpt) const {
    return compare(check, excerpt) == std::weak_ordering::equivalent;
  }

  bool stays(const VariableMention &mention) const {
    return !goes[mention.check - checks.data()];
  }

  /// The name of a variable that the check `definer` defines and that a
  /// remaining old check uses. Empty if there is none.
  StringRef findVariableInUse(const Check &definer) const {
    for (const VariableMention &use : variables.uses())
      if (stays(use) && use.check != &definer && use.definition != nullptr &&
          use.definition->check == &definer)
        return use.name;
    return "";
  }

  /// Resolves the variables that both an old check and a new one define, as for
  /// an MLIR alias. Both checks cannot stay, since FileCheck cannot match one
  /// text twice. If other checks use the old definition, it stays and the new
  /// checks use it too. Otherwise it is removed.
  void settleSupport() {
    for (size_t index = checks.size(); index-- > 0;) {
      auto support =
          llvm::find_if(excerpts, [&](const GeneratedChecksToInsert &excerpt) {
            return excerpt.isSupport && overlaps(checks[index], excerpt);
          });
      if (support == excerpts.end())
        continue;
      StringRef shared = findVariableInUse(checks[index]);
      goes[index] = shared.empty();
      if (goes[index])
        continue;
      filecheck::MentionedVariables own;
      own.add(support->lines.front().text);
      std::string use = fmt::format("[[{}]]", own.defined.front());
      excerpts.erase(support);
      sharesLocalVariable |= !shared.starts_with("$");
      for (GeneratedChecksToInsert &excerpt : excerpts)
        for (Line &line : excerpt.lines)
          line.text = replaceAll(line.text, use, fmt::format("[[{}]]", shared));
    }
  }

  /// Whether some variable is defined above the line `place` and still used
  /// below it. Under `--enable-var-scope`, a new `-LABEL` there would clear it.
  bool carriesVariableOver(unsigned place) const {
    return sharesLocalVariable ||
           llvm::any_of(variables.uses(), [&](const VariableMention &use) {
             return stays(use) && use.definition != nullptr &&
                    !use.isOutOfScope && !use.name.starts_with("$") &&
                    use.definition->check->index + 1 < place &&
                    use.check->index + 1 >= place;
           });
  }

  static void setSuffix(Line &line, StringRef suffix) {
    std::optional<filecheck::Directive> check =
        filecheck::findDirective(line.text, {line.owner->prefix});
    if (check)
      line.text = fmt::format("{}{}: {}",
                              StringRef(line.text).take_front(
                                  check->prefix.end() - line.text.data()),
                              suffix, check->pattern);
  }

  /// Moves the function's new checks among the old ones that stay, so that
  /// FileCheck reaches all in the order of the output.
  void fitIn(GeneratedChecksToInsert &excerpt) const {
    const Check *before = nullptr;
    const Check *after = nullptr;
    for (auto [index, check] : llvm::enumerate(checks)) {
      std::optional<std::weak_ordering> order =
          goes[index] ? std::nullopt : compare(check, excerpt);
      if (order == std::weak_ordering::less)
        before = &check;
      else if (order == std::weak_ordering::greater && after == nullptr)
        after = &check;
    }
    if (after != nullptr)
      excerpt.place = std::min<unsigned>(excerpt.place, after->index + 1);
    if (before != nullptr)
      excerpt.place = std::max<unsigned>(excerpt.place, before->index + 2);
    auto isDag = [](const Check *check) {
      return check != nullptr && check->kind == DirectiveKind::Dag;
    };
    if (excerpt.isSupport && (isDag(before) || isDag(after)))
      setSuffix(excerpt.lines.front(), "-DAG");
    if (excerpt.isSupport || !carriesVariableOver(excerpt.place))
      return;
    for (const Check &check : testfile::findChecks(excerpt.lines))
      if (check.kind == DirectiveKind::Label)
        setSuffix(excerpt.lines[check.index], "");
  }

  const engine::TestWithOutputs &observed;
  ArrayRef<engine::GeneratedRunLine> runs;
  const OldMatchesByCall &traces;
  std::vector<GeneratedChecksToInsert> excerpts;
  /// All checks of the test. `goes` says whether each is replaced.
  ArrayRef<Check> checks;
  testfile::VariableIndex variables;
  std::vector<bool> goes;
  bool sharesLocalVariable = false;
};

/// For `--only-new`: drops from `units` each function whose output a
/// hand-written check already matches, even without a `-LABEL`. Also drops the
/// entries that are not functions, such as MLIR's aliases.
Error dropChecked(UnitSet &units, const testfile::Document &draft,
                  const engine::OriginOfGeneratedChecks &generation,
                  const OldMatchesByCall &traces) {
  for (const engine::GeneratedRunLine &run : generation.runs) {
    for (const merge::OutputUnit &unit : run.units)
      if (unit.label.empty())
        units.erase({run.part, unit.name});
    std::set<unsigned> matched;
    for (const auto &[check, hit] : traces.at(run.source).hits)
      matched.insert(hit.last);
    Expected<std::vector<NewCheckMatch>> hits =
        traceNewChecks(run, draft, generation.observed->env);
    if (!hits)
      return hits.takeError();
    for (const NewCheckMatch &hit : *hits)
      if (matched.contains(hit.line))
        units.erase(hit.check->owner->unit);
  }
  return Error::success();
}

/// Lists each prefix that has no check in a footer, since FileCheck would
/// otherwise fail for it.
void addFooters(Lines &lines,
                const engine::OriginOfGeneratedChecks &generation) {
  PrefixSet used;
  for (const Line &line : lines)
    if (line.owner)
      used.insert(line.owner->prefix);
  std::map<std::string, std::vector<std::string>> unused;
  for (const engine::GeneratedRunLine &run : generation.runs)
    for (const std::string &prefix : run.prefixes)
      if (!run.source->check.allowUnusedPrefixes && used.insert(prefix).second)
        unused[run.part].push_back(prefix);
  for (const auto &[part, prefixes] : unused) {
    Lines footer = testfile::makeFooter(
        prefixes, generation.observed->setup.comment(), part);
    const Line *end = engine::linesOfPart(lines, part, generation.runs).end();
    lines.insert(lines.begin() + (end - lines.data()), footer.begin(),
                 footer.end());
  }
}

} // namespace

Expected<Proposal> adoptFunctions(const Proposal &whole, UnitSet units,
                                  const UpdateOptions &options) {
  assert(whole.generation() && "only generated checks can be adopted");
  engine::OriginOfGeneratedChecks generation = *whole.generation();
  const engine::TestWithOutputs &observed = *generation.observed;
  OldMatchesByCall traces;
  std::vector<GeneratedChecksToInsert> excerpts;
  std::vector<bool> inFunction;
  if (Error error = traceAll(generation.runs, observed).moveInto(traces))
    return error;
  if (Error error = options.onlyNew
                        ? dropChecked(units, whole.after(), generation, traces)
                        : Error::success())
    return error;
  if (Error error =
          cutExcerpts(whole.after(), units, generation).moveInto(excerpts))
    return error;
  // Under `--only-new`, an old check is not removed for merely standing beside
  // a function.
  if (Error error =
          linesOfFunctions(observed, options.onlyNew ? UnitSet() : units)
              .moveInto(inFunction))
    return error;
  generation.narrowTo(
      [&](const CheckedUnitId &unit) { return units.contains(unit); });
  // The other functions' checks are hand-written, so they must not be reported
  // as generated ones that were left out.
  generation.leftOut.clear();
  if (excerpts.empty() && !options.onlyNew)
    return makeError(ErrorCode::ChecksLost, generation.runs.front().line,
                     "the RUN lines that share a prefix disagree on '{}'",
                     units.begin()->name)
        .withHint("give each a prefix of its own");

  FunctionAdopter splicer(generation, traces, std::move(excerpts));
  splicer.chooseOldChecks(units, inFunction);
  Diagnostics notes;
  if (Error error = reportFailures(splicer.oldChecks(), traces, observed,
                                   options.force, notes))
    return error;
  if (Error error = splicer.findOrphan())
    return error;
  llvm::DenseSet<unsigned> accountedFor;
  for (const Check *check : splicer.oldChecks()) {
    accountedFor.insert(check->index + 1);
    if (!splicer.isImplied(*check))
      notes.push_back(lossOf(*check, /*isKept=*/false, observed));
  }
  Lines lines = splicer.splice();
  addFooters(lines, generation);

  using testfile::TestFile;
  return Proposal(TestFile(whole.file().bytes(), TestFile::OpenEnd::Keep),
                  whole.before(), testfile::Document(std::move(lines)),
                  {.runs = whole.runs(),
                   .generation = std::move(generation),
                   .basis = whole.details().basis,
                   .notes = std::move(notes),
                   .accountedFor = std::move(accountedFor)});
}

} // namespace recheck::edits
