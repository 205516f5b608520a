// A step needs an earlier one if it names a file that the earlier one may have
// written. The search for a file stops at a step that certainly wrote all of
// it, so a test that reuses `%t` falls apart into independent chains.

#include "Dependencies.h"

#include "recheck/support/Text.h"

#include <set>

namespace recheck::lit {
namespace {

/// The files that a step names, by what it does with them.
struct FileUse {
  /// Targets of `-o` and `>`.
  std::vector<StringRef> overwritten;
  std::vector<StringRef> maybeWritten;
  std::vector<StringRef> maybeRead;
  /// `cd` and `export`, which bear on everything after them.
  bool changesShell = false;
};

/// The `%t...` path in `word`, or an empty string.
StringRef temporaryIn(StringRef word) {
  return word.substr(word.find(placeholder::temporary)).take_until([](char c) {
    return c == ',' || c == globMark;
  });
}

void addOutput(StringRef path, FileUse &use) {
  if (path != "-" && !path.starts_with("/dev/"))
    use.overwritten.push_back(path);
}

void addCommand(const Command &command, bool setUp, FileUse &use) {
  use.changesShell |= command.name() == "cd" || command.name() == "export";
  StringRef output = command.valueOf("o");
  if (!output.empty())
    addOutput(output, use);
  if (llvm::is_contained({"cp", "mv", "ln"}, command.name()))
    use.maybeWritten.emplace_back(command.words.back());
  for (const Redirect &redirect : command.redirects) {
    if (redirect.mode == Redirect::Mode::Write)
      addOutput(redirect.target, use);
    if (redirect.mode == Redirect::Mode::Append)
      use.maybeWritten.emplace_back(redirect.target);
    if (redirect.mode == Redirect::Mode::Read ||
        redirect.mode == Redirect::Mode::Append)
      use.maybeRead.emplace_back(redirect.target);
  }
  for (StringRef word : llvm::drop_begin(command.words)) {
    if (word.end() == output.end())
      continue;
    StringRef path = temporaryIn(word);
    use.maybeRead.push_back(path.empty() ? word : path);
    if (!path.empty() && ((setUp && output.empty()) || word.starts_with("-") ||
                          command.name() == "tee"))
      use.maybeWritten.push_back(path);
  }
}

bool isInside(StringRef path, StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && path.starts_with("/");
}

bool overlap(StringRef a, StringRef b) {
  return a == b || isInside(a, b) || isInside(b, a);
}

class Resolver {
public:
  explicit Resolver(const Plan &plan) : steps(plan.steps) {
    for (const Step &step : steps) {
      FileUse &use = uses.emplace_back();
      for (const Command &command : step.pipeline.commands)
        addCommand(command, !step.endsInFileCheck, use);
    }
  }

  void resolve(CheckCall &run) const {
    std::set<size_t> needed;
    addNeeds(run.step, needed);
    run.producers = steps[run.step].pipeline.commands;
    if (!run.check.inputFile.empty()) {
      std::vector<size_t> writers = writersOf(run.check.inputFile, run.step);
      if (!writers.empty())
        run.producers = steps[writers.front()].pipeline.commands;
      needed.insert(writers.begin(), writers.end());
    }
    // Needs point backwards, so one backward sweep closes the set.
    for (size_t index = run.step; index-- > 0;)
      if (needed.contains(index))
        addNeeds(index, needed);
    needed.erase(needed.lower_bound(run.step), needed.end());
    run.prerequisites.assign(needed.begin(), needed.end());
    run.part = partOf(run);
  }

private:
  /// The steps before `reader` that may have made `path`, latest first.
  std::vector<size_t> writersOf(StringRef path, size_t reader) const {
    std::vector<size_t> writers;
    auto search = [&](auto related) {
      for (size_t index = reader; index-- > 0;) {
        const FileUse &use = uses[index];
        if (llvm::any_of(use.overwritten, related) ||
            llvm::any_of(use.maybeWritten, related))
          writers.push_back(index);
        if (llvm::is_contained(use.overwritten, path))
          break;
      }
    };
    search([&](StringRef written) { return overlap(path, written); });
    // Tools derive names: `-o %t` may also give `%t.dwo`.
    if (writers.empty() && path.starts_with(placeholder::temporary))
      search([&](StringRef written) {
        return path.starts_with(written) || written.starts_with(path);
      });
    return writers;
  }

  void addNeeds(size_t index, std::set<size_t> &needed) const {
    for (StringRef path : uses[index].maybeRead)
      for (size_t writer : writersOf(path, index))
        needed.insert(writer);
    // After a `cd`, any word may be a file.
    bool shellChanged =
        llvm::any_of(ArrayRef(uses).take_front(index),
                     [](auto &use) { return use.changesShell; });
    for (size_t earlier = 0; earlier < index; ++earlier) {
      bool makesFolder = llvm::any_of(uses[index].overwritten, [&](auto path) {
        return llvm::any_of(uses[earlier].maybeWritten, [&](StringRef folder) {
          return isInside(path, folder);
        });
      });
      if (makesFolder || (shellChanged && !steps[earlier].endsInFileCheck))
        needed.insert(earlier);
    }
    // The two sides of `||` make sense only together.
    if (index > 0 && steps[index - 1].pipeline.then == Pipeline::Then::IfFailed)
      needed.insert(index - 1);
    if (steps[index].pipeline.then == Pipeline::Then::IfFailed)
      needed.insert(index + 1);
  }

  std::string partOf(const CheckCall &run) const {
    std::vector<StringRef> named{run.check.checkFile};
    for (size_t index : llvm::reverse(run.prerequisites))
      llvm::append_range(named, uses[index].maybeRead);
    named.insert(named.begin() + 1, uses[run.step].maybeRead.begin(),
                 uses[run.step].maybeRead.end());

    for (size_t index = 0; index < run.step; ++index)
      for (const Command &command : steps[index].pipeline.commands) {
        if (command.name() != "split-file" ||
            !llvm::is_contained(command.words, placeholder::source))
          continue;
        StringRef folder = StringRef(command.words.back()).rtrim('/');
        for (StringRef path : named) {
          if (isInside(path, folder) && path.size() > folder.size() + 1)
            return path.drop_front(folder.size() + 1).str();
          if (path.contains('.') && isWordChar(path.front()) &&
              !path.contains('='))
            return path.str(); // Named after a `cd` into the folder.
        }
      }
    return "";
  }

  ArrayRef<Step> steps;
  std::vector<FileUse> uses;
};

} // namespace

CheckCall callOfStep(const Plan &plan, size_t step) {
  CheckCall call{.directive = {.line = plan.steps[step].line}, .step = step};
  Resolver(plan).resolve(call);
  return call;
}

void resolveDependencies(Plan &plan) {
  Resolver resolver(plan);
  for (CheckCall &run : plan.calls)
    resolver.resolve(run);
}

} // namespace recheck::lit
