// Implements `recheck rename-prefix`. The RUN lines are edited as text, so that
// all else on them stays as it is. Parsing them again then shows whether the
// edit has reached every FileCheck call.

#include "recheck/edits/Rewrites.h"

#include "RunLineEditor.h"
#include "recheck/engine/Model.h"
#include "recheck/lit/JoinedRunLine.h"
#include "recheck/merge/PrefixNames.h"
#include "recheck/support/Text.h"

namespace recheck::edits {
namespace {

using filecheck::isPrefixChar;

class PrefixRenamer {
public:
  PrefixRenamer(StringRef from, StringRef to, const lit::RunPlan &plan)
      : from(from), to(to), plan(plan) {}

  bool isIn(const lit::CheckCall &call) const {
    return llvm::is_contained(call.check.prefixes, from);
  }

  /// Whether any RUN line uses the old prefix, even in a `not FileCheck` or in
  /// a FileCheck that a shell runs.
  bool isInPlan() const {
    for (const lit::PipelineToRun &step : plan.steps)
      for (const lit::ShellToken &prefix :
           lit::JoinedRunLine(lit::describe(step.pipeline.commands))
               .findPrefixes())
        if (prefix.text == from)
          return true;
    return llvm::any_of(plan.calls,
                        [&](const lit::CheckCall &call) { return isIn(call); });
  }

  std::vector<std::string> renamed(std::vector<std::string> prefixes) const {
    llvm::replace(prefixes, from.str(), to.str());
    return prefixes;
  }

  void editDirective(const lit::Directive &directive, Lines &lines) const {
    lit::JoinedRunLine text;
    for (size_t index = directive.line - 1; index < directive.lastLine; ++index)
      text.addLine(lines[index].text, index);
    std::vector<lit::ShellToken> prefixes = text.findPrefixes();
    for (const auto &[type, name, range] : llvm::reverse(prefixes))
      if (name == from)
        lines[range.line].text.replace(range.begin, range.size(), to);
  }

  /// Renames the prefix in the check lines. They are found by their text, since
  /// a check that only a `not FileCheck` reads has no `Line::owner`.
  Error editChecks(Lines &lines) const {
    PrefixSet wanted{from};
    for (Line &line : lines) {
      auto check = filecheck::findDirective(line.text, wanted);
      if (!check)
        continue;
      if (line.owner && line.owner->prefix != from) {
        if (!isAlwaysBeside(line.owner->prefix))
          return makeError(ErrorCode::Unsupported, line.number,
                           "this line is a check of both '{}' and '{}'",
                           line.owner->prefix, from)
              .withHint("give each a line of its own");
        continue;
      }
      line.text.replace(check->prefix.data() - line.text.data(), from.size(),
                        to);
      if (line.owner)
        line.owner = std::make_shared<const LineOwner>(
            LineOwner{line.owner->role, line.owner->unit, to.str()});
    }
    return Error::success();
  }

  /// Renames the prefix in the `--generate` option of the `recheck:` line.
  void editOwnOptions(std::string &line) const {
    std::string edited;
    bool awaitsValue = false;
    for (StringRef rest = line; !rest.empty();) {
      edited += consumeWhile(rest, std::not_fn(isPrefixChar));
      StringRef word = consumeWhile(rest, isPrefixChar);
      if (word.starts_with("--"))
        awaitsValue = StringRef("--generate").starts_with(word);
      edited += awaitsValue && word == from ? to : word;
    }
    line = std::move(edited);
  }

  /// Adjusts the padding of `weave`, a run of checks whose prefixes
  /// `--merge-lines` has interleaved, for the new prefix's length. Their
  /// patterns are lined up behind the longest prefix.
  void realign(llvm::MutableArrayRef<Line> weave) const {
    auto oldSize = [&](const Line &line) {
      return line.owner->prefix == to ? from.size() : line.owner->prefix.size();
    };
    size_t oldWidth = 0;
    size_t width = 0;
    for (const Line &line : weave) {
      oldWidth = std::max(oldWidth, oldSize(line));
      width = std::max(width, line.owner->prefix.size());
    }
    for (Line &line : weave) {
      size_t at = line.text.find(':') + 1;
      size_t padding = oldWidth - oldSize(line);
      if (indentOf(StringRef(line.text).substr(at)).size() > padding)
        line.text.replace(at, padding, width - line.owner->prefix.size(), ' ');
    }
  }

private:
  bool isAlwaysBeside(StringRef other) const {
    return llvm::all_of(plan.calls, [&](const lit::CheckCall &call) {
      return !isIn(call) || llvm::is_contained(call.check.prefixes, other);
    });
  }

  StringRef from;
  StringRef to;
  const lit::RunPlan &plan;
};

/// Calls `edit` for each stretch of lines that all have `role` and a prefix.
void forEachStretch(Lines &lines, LineOwner::Role role,
                    function_ref<void(llvm::MutableArrayRef<Line>)> edit) {
  for (llvm::MutableArrayRef<Line> rest = lines; !rest.empty();) {
    size_t size = rest.take_while([&](const Line &line) {
                        return line.has(role) && !line.owner->prefix.empty();
                      })
                      .size();
    if (size > 0)
      edit(rest.take_front(size));
    rest = rest.drop_front(std::max<size_t>(size, 1));
  }
}

/// Sorts the footer's entries by prefix. The line numbers stay in place, so
/// that no entry seems to have moved.
void sortFooter(llvm::MutableArrayRef<Line> entries) {
  Lines sorted = entries.vec();
  std::ranges::sort(sorted, {},
                    [](const Line &line) { return line.owner->prefix; });
  for (auto [entry, next] : llvm::zip(entries, sorted)) {
    next.number = entry.number;
    entry = next;
  }
}

Error checkCalls(const lit::RunPlan &plan, const TestVersion &test,
                 StringRef from, StringRef to) {
  for (const lit::CheckCall &call : plan.calls) {
    if (llvm::is_contained(call.check.prefixes, to) ||
        llvm::is_contained(call.check.commentPrefixes, to))
      return makeError(ErrorCode::BadOption, call.directive.line,
                       "this RUN line has the prefix '{}' already", to)
          .withHint("choose another name, or rename that prefix first");
    if (llvm::is_contained(call.check.prefixes, from) && !call.readsTest())
      return makeError(ErrorCode::Unsupported, call.directive.line,
                       "this RUN line reads the checks of '{}' from another "
                       "file",
                       from);
  }
  for (const lit::PipelineToRun &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      if (std::string text = lit::describe(command);
          from == "CHECK" && StringRef(text).contains("FileCheck ") &&
          !StringRef(text).contains("check-prefix"))
        return makeError(ErrorCode::Unsupported, step.line,
                         "this FileCheck would no longer find its checks")
            .withHint("give it --check-prefix=CHECK first");
  for (auto [index, line] : llvm::enumerate(splitLines(test.text)))
    if (filecheck::hasDirective(line, to))
      return makeError(ErrorCode::BadOption, index + 1,
                       "FileCheck would take this line for a check with the "
                       "prefix '{}'",
                       to)
          .withHint("choose another name");
  return Error::success();
}

Error editRunLines(const PrefixRenamer &renamer, const TestVersion &test,
                   const engine::Model &model, const TestEnvironment &env,
                   Lines &lines) {
  const lit::RunPlan &plan = model.plan;
  for (const lit::Directive &directive : model.directives)
    renamer.editDirective(directive, lines);
  for (const lit::CheckCall &call : plan.calls)
    if (call.check.defaultPrefix && renamer.isIn(call))
      if (Error error = setCheckPrefixes(lines, plan, call,
                                         renamer.renamed(call.check.prefixes)))
        return error;

  Expected<lit::RunPlan> edited =
      planTest({test.path, testfile::textOf(lines)}, env);
  if (!edited)
    return edited.takeError();
  for (auto [was, is] : llvm::zip(plan.calls, edited->calls))
    if (is.check.prefixes != renamer.renamed(was.check.prefixes))
      return makeError(ErrorCode::Unsupported, was.directive.line,
                       "cannot change the prefixes of this RUN line: a "
                       "substitution supplies them")
          .withHint("write '--check-prefixes={}' out on the RUN line",
                    llvm::join(was.check.prefixes, ","));
  return Error::success();
}

} // namespace

Error checkRenaming(StringRef from, StringRef to) {
  if (!merge::isSoundPrefix(to))
    return makeError(ErrorCode::BadOption, commandLine,
                     "'{}' cannot be a prefix", to)
        .withHint("start with a letter, go on with letters, digits, '-' and "
                  "'_', and do not end like a directive, as in -NEXT or RUN");
  if (from == to)
    return makeError(ErrorCode::BadOption, commandLine,
                     "the two names are the same");
  return Error::success();
}

Expected<Proposal> renamePrefix(const TestVersion &test, StringRef from,
                                StringRef to, const TestEnvironment &env) {
  auto lacksPrefix = [&] {
    return makeError(test.named ? ErrorCode::BadOption : ErrorCode::NotATest,
                     wholeFile, "no RUN line has the prefix '{}'", from);
  };
  if (!test.named && !filecheck::hasDirective(test.text, from))
    return lacksPrefix();
  Expected<engine::Model> model = readTest(test, env);
  if (!model)
    return model.takeError();
  PrefixRenamer renamer(from, to, model->plan);
  if (!renamer.isInPlan())
    return lacksPrefix();
  if (Error error = checkCalls(model->plan, test, from, to))
    return error;

  Lines lines = model->document.lines();
  if (Error error = editRunLines(renamer, test, *model, env, lines))
    return error;
  if (Error error = renamer.editChecks(lines))
    return error;
  forEachStretch(lines, LineOwner::Role::Footer, sortFooter);
  if (std::optional<testfile::Header> header = testfile::findHeader(test.text);
      header && header->ownLine != 0) {
    renamer.editOwnOptions(lines[header->ownLine - 1].text);
    auto recorded = env.catalog.recordedOptions(test.text);
    if (!recorded)
      return recorded.takeError();
    if (recorded->mergeLines)
      forEachStretch(lines, LineOwner::Role::Unit,
                     [&](auto weave) { renamer.realign(weave); });
  }
  return Proposal(*model, std::move(lines));
}

} // namespace recheck::edits
