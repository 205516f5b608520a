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
using filecheck::Kind;
using testfile::Check;
using testfile::Mention;

Expected<std::vector<bool>> linesOfFunctions(const engine::Observed &observed,
                                             const UnitSet &units) {
  engine::DraftInput piece{observed.setup, observed.source, observed.runs};
  Expected<engine::Drafter> drafter =
      engine::Drafter::create(observed, piece, piece.notes);
  if (!drafter)
    return drafter.takeError();
  Definitions definitions;
  for (const engine::Section &section : drafter->sections())
    for (const auto &entry : section.outline)
      if (const auto *slot = std::get_if<languages::EmptySlot>(&entry);
          slot != nullptr && slot->line != 0 &&
          units.contains({section.part, slot->name}))
        definitions.try_emplace(slot->name, slot->line);
  return linesOf(definitions, observed.document.lines());
}

class Splicer {
public:
  Splicer(const engine::Generation &generation, const Traces &traces,
          std::vector<Excerpt> excerpts)
      : observed(*generation.observed), runs(generation.runs), traces(traces),
        excerpts(std::move(excerpts)), checks(observed.document.checks()),
        variables(observed.document), goes(checks.size()) {}

  void chooseOldChecks(const UnitSet &units,
                       const std::vector<bool> &inFunction) {
    PrefixSet prefixes;
    for (const engine::Run &run : runs)
      prefixes.insert_range(run.prefixes);
    llvm::StringMap<bool> previousGoes;
    for (auto [index, check] : llvm::enumerate(checks)) {
      if (!prefixes.contains(check.prefix) || !codeBeside(check, observed))
        continue;
      bool isBeside =
          inFunction[check.index] && (check.owner->role != Owner::Role::Unit ||
                                      units.contains(check.owner->unit));
      bool hangsOn =
          check.continues() || llvm::none_of(check.pattern, llvm::isAlnum);
      bool &previous = previousGoes[check.prefix];
      goes[index] =
          llvm::any_of(excerpts,
                       [&](const Excerpt &excerpt) {
                         return !excerpt.isSupport && overlaps(check, excerpt);
                       }) ||
          (isBeside && !matches(check)) || (hangsOn && previous);
      if (check.kind != Kind::Not)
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
    if (check.kind == Kind::Not || !matches(check))
      return false;
    return llvm::none_of(check.pattern, llvm::isAlnum) ||
           llvm::any_of(excerpts, [&](const Excerpt &excerpt) {
             return overlaps(check, excerpt) &&
                    spellOut(testfile::textOf(excerpt.lines), check);
           });
  }

  Error findOrphan() const {
    for (const Mention &use : variables.uses())
      if (stays(use) && use.definition != nullptr && !stays(*use.definition))
        return makeError(Code::CheckFails,
                         static_cast<unsigned>(use.check->index + 1),
                         "this check uses the variable '{}', which the "
                         "function's old checks define",
                         use.name)
            .withHint("define it here instead, or adopt the whole test");
    return Error::success();
  }

  Lines splice() {
    ArrayRef<Line> old = observed.document.lines();
    std::vector<testfile::Replacement> replacements;
    unsigned previous = 0;
    for (Excerpt &excerpt : excerpts) {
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
      // A bare comment below it only separated blocks of checks.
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

  /// Where `check` matches, seen from `excerpt`, for a RUN line that reads
  /// both.
  std::optional<std::weak_ordering> compare(const Check &check,
                                            const Excerpt &excerpt) const {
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

  bool overlaps(const Check &check, const Excerpt &excerpt) const {
    return compare(check, excerpt) == std::weak_ordering::equivalent;
  }

  bool stays(const Mention &mention) const {
    return !goes[mention.check - checks.data()];
  }

  /// The variable that `definer` defines for a check that stays; else empty.
  StringRef findVariableInUse(const Check &definer) const {
    for (const Mention &use : variables.uses())
      if (stays(use) && use.check != &definer && use.definition != nullptr &&
          use.definition->check == &definer)
        return use.name;
    return "";
  }

  /// Two checks cannot match one text. An old definition that others use stays,
  /// and the new checks use it too; any other gives way.
  void settleSupport() {
    for (size_t index = checks.size(); index-- > 0;) {
      auto support = llvm::find_if(excerpts, [&](const Excerpt &excerpt) {
        return excerpt.isSupport && overlaps(checks[index], excerpt);
      });
      if (support == excerpts.end())
        continue;
      StringRef shared = findVariableInUse(checks[index]);
      goes[index] = shared.empty();
      if (goes[index])
        continue;
      filecheck::Variables own;
      own.add(support->lines.front().text);
      std::string use = fmt::format("[[{}]]", own.defined.front());
      excerpts.erase(support);
      sharesLocalVariable |= !shared.starts_with("$");
      for (Excerpt &excerpt : excerpts)
        for (Line &line : excerpt.lines)
          line.text = replaceAll(line.text, use, fmt::format("[[{}]]", shared));
    }
  }

  /// Whether a label above the line `place` would make FileCheck forget a
  /// variable that is still needed.
  bool carriesVariableOver(unsigned place) const {
    return sharesLocalVariable ||
           llvm::any_of(variables.uses(), [&](const Mention &use) {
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

  /// Moves it between the checks that stay, where their order calls for that.
  void fitIn(Excerpt &excerpt) const {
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
      return check != nullptr && check->kind == Kind::Dag;
    };
    if (excerpt.isSupport && (isDag(before) || isDag(after)))
      setSuffix(excerpt.lines.front(), "-DAG");
    if (excerpt.isSupport || !carriesVariableOver(excerpt.place))
      return;
    for (const Check &check : testfile::findChecks(excerpt.lines))
      if (check.kind == Kind::Label)
        setSuffix(excerpt.lines[check.index], "");
  }

  const engine::Observed &observed;
  ArrayRef<engine::Run> runs;
  const Traces &traces;
  std::vector<Excerpt> excerpts;
  /// All of the test's, and whether each is replaced.
  ArrayRef<Check> checks;
  testfile::VariableIndex variables;
  std::vector<bool> goes;
  bool sharesLocalVariable = false;
};

/// A person's checks need no label, so it takes their matches to show which
/// functions have some. What is no function is not asked for.
Error dropChecked(UnitSet &units, const testfile::Document &draft,
                  const engine::Generation &generation, const Traces &traces) {
  for (const engine::Run &run : generation.runs) {
    for (const merge::Unit &unit : run.units)
      if (unit.label.empty())
        units.erase({run.part, unit.name});
    std::set<unsigned> matched;
    for (const auto &[check, hit] : traces.at(run.source).hits)
      matched.insert(hit.last);
    Expected<std::vector<NewHit>> hits =
        traceNewChecks(run, draft, generation.observed->bench);
    if (!hits)
      return hits.takeError();
    for (const NewHit &hit : *hits)
      if (matched.contains(hit.line))
        units.erase(hit.check->owner->unit);
  }
  return Error::success();
}

/// FileCheck fails for a prefix that has no check.
void addFooters(Lines &lines, const engine::Generation &generation) {
  PrefixSet used;
  for (const Line &line : lines)
    if (line.owner)
      used.insert(line.owner->prefix);
  std::map<std::string, std::vector<std::string>> unused;
  for (const engine::Run &run : generation.runs)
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
  engine::Generation generation = *whole.generation();
  const engine::Observed &observed = *generation.observed;
  Traces traces;
  std::vector<Excerpt> excerpts;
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
  // With `onlyNew`, no old check goes for merely standing beside a function.
  if (Error error =
          linesOfFunctions(observed, options.onlyNew ? UnitSet() : units)
              .moveInto(inFunction))
    return error;
  generation.narrowTo([&](const UnitId &unit) { return units.contains(unit); });
  // The others are hand-written, and not generated ones that were passed over.
  generation.leftOut.clear();
  if (excerpts.empty() && !options.onlyNew)
    return makeError(Code::ChecksLost, generation.runs.front().line,
                     "the RUN lines that share a prefix disagree on '{}'",
                     units.begin()->name)
        .withHint("give each a prefix of its own");

  Splicer splicer(generation, traces, std::move(excerpts));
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
