#include "recheck/edits/Rewrites.h"
#include "recheck/engine/Model.h"

#include "RunLineEditor.h"

namespace recheck::edits {
namespace {

/// The prefixes of `call` that have checks. Those in `recorded` count too,
/// since `--generate` in the test's `recheck:` line selects RUN lines by them.
std::vector<std::string> usedPrefixes(const lit::CheckCall &call,
                                      const testfile::Document &document,
                                      ArrayRef<std::string> recorded) {
  bool readsAll = call.checkedPart().empty();
  std::vector<std::string> used = call.check.prefixes;
  std::erase_if(used, [&](const std::string &prefix) {
    return !llvm::is_contained(recorded, prefix) &&
           llvm::none_of(
               document.checksOf(prefix), [&](const testfile::Check *check) {
                 return check->owner->role != LineOwner::Role::Footer &&
                        (readsAll || check->owner->unit.part == call.part);
               });
  });
  return used;
}

/// Removes from the footer, the list of unused prefixes at the end of a test,
/// those that are not in `remaining`. If none is left, its `NOTE:` line goes
/// too.
void pruneFooter(Lines &lines, const PrefixSet &remaining) {
  auto isNeeded = [&](const Line &line) {
    return line.has(LineOwner::Role::Footer) &&
           remaining.contains(line.owner->prefix);
  };
  bool keepsNote = llvm::any_of(lines, isNeeded);
  std::erase_if(lines, [&](const Line &line) {
    return line.has(LineOwner::Role::Footer) && !isNeeded(line) &&
           !(keepsNote && line.owner->prefix.empty());
  });
}

Error prune(Lines &lines, const lit::RunPlan &plan, const lit::CheckCall &call,
            ArrayRef<std::string> used) {
  if (used.empty())
    return makeError(ErrorCode::Unsupported, call.directive.line,
                     "no prefix of this RUN line has a check, so all stay")
        .withHint("add checks for it, or remove it");
  return setCheckPrefixes(lines, plan, call, used);
}

} // namespace

Expected<Proposal> prunePrefixes(const TestVersion &test,
                                 const TestEnvironment &env) {
  Expected<engine::Model> model = readTest(test, env);
  if (!model)
    return model.takeError();
  auto recorded = env.catalog.recordedOptions(test.text);
  if (!recorded)
    return recorded.takeError();
  Lines lines = model->document.lines();
  Diagnostics notes;
  PrefixSet remaining;
  bool edited = false;
  for (const lit::CheckCall &call : model->plan.calls) {
    std::vector<std::string> used = call.check.prefixes;
    if (call.readsTest() && !call.check.defaultPrefix)
      used = usedPrefixes(call, model->document, recorded->alsoGenerate);
    if (used != call.check.prefixes) {
      Diagnostics obstacles =
          toDiagnostics(prune(lines, model->plan, call, used));
      edited |= obstacles.empty();
      for (Diagnostic &obstacle : obstacles) {
        obstacle.severity = Severity::Warning;
        notes.push_back(std::move(obstacle));
        used = call.check.prefixes;
      }
    }
    remaining.insert_range(used);
  }
  pruneFooter(lines, remaining);
  return Proposal(*model,
                  edited ? std::move(lines) : Lines(model->document.lines()),
                  {.notes = notes});
}

} // namespace recheck::edits
