#include "recheck/update/Selection.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/kinds/Registry.h"
#include "recheck/support/Text.h"

namespace recheck {
namespace {

using Stage = Kind::Traits::Stage;

class Selector {
public:
  explicit Selector(const SelectionRequest &request) : request(request) {}

  Expected<Selection> select(exec::Runner &runner, Diagnostics &diagnostics) {
    std::vector<const lit::CheckRun *> candidates = findCandidates();
    std::vector<Run> runs;
    for (auto [source, output] :
         llvm::zip(candidates, runner.run(candidates))) {
      if (output->failure.empty()) {
        runs.push_back(makeRun(*source, *output));
      } else if (source->hypothetical) {
        diagnostics.push_back(makeNote(
            source->directive.line,
            "a '%if' branch that lit would not take here is left as it is: {}",
            output->failure.front().message));
      } else {
        return output->failure.front();
      }
    }
    if (request.onlyThatKind)
      std::erase_if(runs, [&](const Run &run) {
        return run.kind->traits.id != request.kind && !isMirBesideAsm(run);
      });

    KindId fileKind = request.kind.value_or(leadingKind(runs));
    for (Run &run : runs)
      run.beyondScript = !scriptTakes(fileKind, *run.source) ||
                         (run.kind->traits.id != fileKind &&
                          (fileKind != KindId::Asm || !isMirBesideAsm(run)));
    return Selection{fileKind, std::move(runs)};
  }

private:
  /// The LLVM tool that `command` acts as; empty if none.
  StringRef roleOf(const lit::Command &command) const {
    StringRef name = command.name();
    if (auto role = request.settings.toolRoles.find(name);
        role != request.settings.toolRoles.end())
      return role->second;
    if (name == request.options.tool)
      return scriptFor(request.kind.value_or(KindId::IR)).tool;
    if (auto [stem, version] = name.rsplit('-'); consistsOf(version, isDigit))
      name = stem;
    if (name == "clang++")
      return "clang";
    // Per-line checks make sense only if the test is what `llvm-mc` reads.
    if (name == "llvm-mc" && !request.path.ends_with(".s") &&
        !request.path.ends_with(".txt"))
      return "";
    bool known = llvm::any_of(allScripts(), [&](const Script &script) {
      return script.tool == name;
    });
    return known ? name : "";
  }

  const lit::Command *compilerOf(const lit::CheckRun &run) const {
    for (const lit::Command &command : llvm::reverse(run.producers))
      if (!roleOf(command).empty())
        return &command;
    return nullptr;
  }

  bool compilesSource(const lit::CheckRun &run) const {
    return llvm::any_of(run.producers, [&](const lit::Command &command) {
      return roleOf(command) == "clang";
    });
  }

  /// The scripts look at the text of a RUN line, split at each `|`.
  bool scriptTakes(KindId kind, const lit::CheckRun &run) const {
    const Kind::Traits &traits = kindFor(kind).traits;
    StringRef text = run.directive.text;
    if (!run.directive.plainComment || !run.check.inputFile.empty() ||
        run.producers.empty() || !text.contains("FileCheck") ||
        (traits.toolStage == Stage::Only && run.producers.size() > 1))
      return false;
    if (text.starts_with("%if ") &&
        (kind != KindId::IR ||
         !(run.check.defaultPrefix ||
           text.split("%}").first.contains(run.check.prefixes.back()))))
      return false;

    const lit::Command &command = traits.toolStage == Stage::Last
                                      ? run.producers.back()
                                      : run.producers.front();
    StringRef name = command.words.front();
    if (!command.environment.empty() ||
        (command.expect != lit::Command::Expect::Success && !traits.takesNot) ||
        (!run.singlePipeline && !text.starts_with(name)))
      return false;
    if (kind == KindId::MCA && text.starts_with((name + "\t").str()))
      return false;
    if (kind == KindId::Clang)
      return startsWithAny(text, {"%clang ", "%clang_cc1 ", "%clangxx "}) &&
             text.rsplit('|').second.ltrim().starts_with("FileCheck ");
    // For IR, `--tool` replaces `opt`; elsewhere it adds to the usual tool.
    StringRef tool = request.options.tool;
    if (kind == KindId::IR && !tool.empty() && name != tool)
      return false;
    return text.contains(name) && roleOf(command) == scriptFor(kind).tool &&
           (name == tool || name == scriptFor(kind).tool ||
            request.settings.toolRoles.contains(name));
  }

  bool isRecorded(const lit::CheckRun &run) const {
    return llvm::any_of(run.check.prefixes, [&](const std::string &prefix) {
      return llvm::is_contained(request.options.alsoGenerate, prefix);
    });
  }

  /// A RUN line that was just added: FileCheck would fail it for a prefix
  /// without checks, and it has no hand-written ones.
  bool awaitsChecks(const lit::CheckRun &run,
                    const PrefixSet &generated) const {
    bool lacksChecks = false;
    for (const std::string &prefix : run.check.prefixes) {
      if (!filecheck::hasDirective(request.text, prefix))
        lacksChecks = true;
      else if (!generated.contains(prefix))
        return false;
    }
    return lacksChecks && run.check.implicitCheckNot.empty() &&
           !run.check.allowUnusedPrefixes && !run.hypothetical;
  }

  std::vector<const lit::CheckRun *> findCandidates() const {
    auto isOurs = [&](const lit::CheckRun &run) {
      return (request.kind && scriptTakes(*request.kind, run)) ||
             isRecorded(run);
    };
    PrefixSet generated;
    for (const lit::CheckRun &run : request.plan.runs)
      if (isOurs(run))
        generated.insert_range(run.check.prefixes);

    std::vector<const lit::CheckRun *> candidates;
    for (const lit::CheckRun &run : request.plan.runs) {
      const lit::Command *compiler = compilerOf(run);
      if (!checksThisTest(run))
        continue;
      if (compiler == nullptr) {
        // Running it is what names the substitution that hides the compiler.
        if (request.takeAll && llvm::any_of(run.producers, [](auto &command) {
              return command.name().starts_with("%");
            }))
          candidates.push_back(&run);
        continue;
      }
      bool fitsKind = !request.onlyThatKind || compilesSource(run) ||
                      roleOf(*compiler) == scriptFor(*request.kind).tool;
      if (isOurs(run) ||
          (fitsKind && (request.takeAll || awaitsChecks(run, generated))))
        candidates.push_back(&run);
    }
    return candidates;
  }

  Run makeRun(const lit::CheckRun &source, const exec::Output &output) const {
    Run run{.source = &source,
            .compiler = compilerOf(source),
            .prefixes = source.check.prefixes,
            .output = &output};
    StringRef role = roleOf(*run.compiler);
    KindId inferred = inferKind(role, *run.compiler, output.text);
    if (inferred == KindId::IR && compilesSource(source))
      inferred = KindId::Clang;
    run.kind = &kindFor(inferred);

    // Where the script takes the line, it also decides the kind.
    bool decided =
        request.kind && !isRecorded(source) &&
        (scriptTakes(*request.kind, source) ||
         (request.onlyThatKind && role == scriptFor(*request.kind).tool));
    bool outputOverrules =
        inferred == KindId::Asm
            ? request.kind == KindId::Clang
            : request.kind == KindId::Asm && isMirBesideAsm(run);
    if (decided && !outputOverrules)
      run.kind = &kindFor(*request.kind);
    return run;
  }

  bool isMirBesideAsm(const Run &run) const {
    return request.format.mirBesideAsm && run.kind->traits.id == KindId::MIR &&
           (run.compiler->has("stop-before") ||
            run.compiler->has("stop-after"));
  }

  /// The kind whose layout has room for the others.
  KindId leadingKind(ArrayRef<Run> runs) const {
    if (llvm::any_of(runs,
                     [&](const Run &r) { return compilesSource(*r.source); }))
      return KindId::Clang;
    auto has = [&](KindId kind) {
      return llvm::any_of(
          runs, [&](const Run &run) { return run.kind->traits.id == kind; });
    };
    if (request.path.ends_with(".mir") && has(KindId::MIR))
      return KindId::MIR;
    for (KindId kind : {KindId::IR, KindId::Asm, KindId::Analysis})
      if (has(kind))
        return kind;
    return runs.empty() ? KindId::IR : runs.front().kind->traits.id;
  }

  const SelectionRequest &request;
};

} // namespace

Expected<Selection> selectRuns(const SelectionRequest &request,
                               exec::Runner &runner, Diagnostics &diagnostics) {
  return Selector(request).select(runner, diagnostics);
}

bool checksThisTest(const lit::CheckRun &run) {
  return run.check.checkFile == lit::placeholder::source ||
         (!run.part.empty() &&
          StringRef(run.check.checkFile).ends_with(run.part));
}

std::vector<std::string> prefixesToRecord(ArrayRef<const Run *> runs) {
  PrefixSet ofScript;
  for (const Run *run : runs)
    if (!run->beyondScript)
      ofScript.insert_range(run->prefixes);
  std::vector<std::string> recorded;
  for (const Run *run : runs) {
    if (!run->beyondScript ||
        llvm::any_of(run->prefixes, [&](const std::string &prefix) {
          return llvm::is_contained(recorded, prefix);
        }))
      continue;
    auto own = llvm::find_if(run->prefixes, [&](StringRef prefix) {
      return !ofScript.contains(prefix);
    });
    recorded.push_back(own != run->prefixes.end() ? *own
                                                  : run->prefixes.front());
  }
  return recorded;
}

} // namespace recheck
