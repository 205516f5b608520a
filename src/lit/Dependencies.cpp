// A step needs an earlier one if it names a file that the earlier one may have
// written. The search for a file stops at a step that certainly wrote all of
// it, so a test that reuses `%t` falls apart into independent chains.

#include "Dependencies.h"

#include "FileUse.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

#include <map>
#include <set>

namespace recheck::lit {
namespace {

using Steps = std::set<size_t>;

bool isInside(StringRef path, StringRef folder) {
  return path.consume_front(folder) && path.starts_with("/");
}

/// `%t/a` for `%t/a.ll`, which `%t/a.s` and `%t/a.opt.yaml` may derive from.
StringRef stemOf(StringRef path) {
  return path.take_front(path.find('.', path.rfind('/') + 1));
}

bool printsWords(const Command &command) {
  return command.name() == "echo" || command.name() == "printf";
}

/// Which of the steps so far may have made each file.
class History {
public:
  void addWriter(StringRef path, size_t step) { writers[path].insert(step); }

  void addOverwriter(StringRef path, size_t step) {
    writers[path] = {step};
    overwriters[path] = step;
  }

  void addDeriver(StringRef input, size_t step) {
    derivers[stemOf(input)].insert(step);
  }

  /// Those that may have made the folders that `path` lies in.
  Steps foldersOf(StringRef path) const {
    Steps steps;
    while (!(path = llvm::sys::path::parent_path(path)).empty())
      if (auto found = writers.find(path); found != writers.end())
        steps.insert(found->second.begin(), found->second.end());
    return steps;
  }

  /// Those that name `path`, a folder that it lies in, or a file in it.
  Steps writersOf(StringRef path) const {
    Steps steps = foldersOf(path);
    for (const auto &[other, indices] : startingWith(path))
      if (other == path || isInside(other, path))
        steps.insert(indices.begin(), indices.end());
    return sinceOverwritten(path, std::move(steps));
  }

  Steps deriversOf(StringRef path) const {
    auto found = derivers.find(stemOf(path));
    return found == derivers.end() ? Steps()
                                   : sinceOverwritten(path, found->second);
  }

  /// Those that name a longer or shorter path: `-o %t` may also give `%t.dwo`.
  Steps namesakesOf(StringRef path) const {
    Steps steps;
    for (const auto &[other, indices] : startingWith(path))
      steps.insert(indices.begin(), indices.end());
    for (; !path.empty(); path = path.drop_back())
      if (auto found = writers.find(path); found != writers.end())
        steps.insert(found->second.begin(), found->second.end());
    return steps;
  }

  /// Those that name the same stem: `-o %t.o` may also give `%t.opt.yaml`.
  Steps siblingsOf(StringRef path) const {
    Steps steps;
    for (const auto &[other, indices] : startingWith(stemOf(path)))
      steps.insert(indices.begin(), indices.end());
    return steps;
  }

private:
  using Index = std::map<StringRef, Steps>;

  llvm::iterator_range<Index::const_iterator>
  startingWith(StringRef start) const {
    auto first = writers.lower_bound(start);
    return {first, std::find_if(first, writers.end(), [&](const auto &entry) {
              return !entry.first.starts_with(start);
            })};
  }

  Steps sinceOverwritten(StringRef path, Steps steps) const {
    if (auto last = overwriters.find(path); last != overwriters.end())
      steps.erase(steps.begin(), steps.lower_bound(last->second));
    return steps;
  }

  Index writers;
  Index derivers;
  std::map<StringRef, size_t> overwriters;
};

/// Goes through the steps once, in order.
class Resolver {
public:
  explicit Resolver(const Plan &plan)
      : steps(plan.steps), keepsOrder(plan.keepsOrder) {}

  /// Calls must come in the order of their steps.
  void resolve(CheckCall &call) {
    while (uses.size() <= call.step)
      advance();
    Needs own = needs[call.step];
    size_t producer = call.step;
    if (!call.check.inputFile.empty())
      producer = addInputOf(call, own);
    if (isPrivateFile(call.check.checkFile))
      addRead(plainPath(call.check.checkFile), /*mustExist=*/true, own);
    call.producers = steps[producer].pipeline.commands;
    call.prerequisites = closure(own, call.step);
    call.part = partOf(call);
    if (keepsOrder && !call.hypothetical)
      call.prerequisites = stepsBefore(call.step);
  }

private:
  struct Needs {
    Steps steps;
    /// It needs every earlier step that calls no FileCheck.
    bool allSetUps = false;
  };

  /// Whether step `index` stands in the RUN line of the one before it.
  bool continuesLine(size_t index) const {
    return index > 0 && steps[index - 1].pipeline.then != Pipeline::Then::End;
  }

  /// Gives the step that most likely wrote FileCheck's input.
  size_t addInputOf(const CheckCall &call, Needs &own) const {
    StringRef path = plainPath(call.check.inputFile);
    addRead(path,
            !path.starts_with("/") && !path.starts_with(placeholder::source) &&
                !path.starts_with(placeholder::sourceFolder),
            own);
    // The history holds neither this step nor those that lit would not take.
    for (size_t index = call.step;; --index) {
      if (llvm::is_contained(uses[index].overwritten, path))
        return index;
      if (!call.hypothetical || !continuesLine(index))
        break;
    }
    for (auto search : {&History::writersOf, &History::deriversOf,
                        &History::namesakesOf, &History::siblingsOf})
      if (Steps found = (history.*search)(path); !found.empty())
        return *found.rbegin();
    return own.allSetUps && !setUps.empty() ? setUps.back() : call.step;
  }

  void addRead(StringRef path, bool mustExist, Needs &own) const {
    Steps writers = history.writersOf(path);
    if (writers.empty() && mustExist) {
      // No step names it, so any may have made it.
      own.allSetUps = true;
      own.steps.merge(history.siblingsOf(path));
    }
    if (writers.empty() && isPrivateFile(path))
      own.steps.merge(history.namesakesOf(path));
    if (isPrivateFile(path))
      own.steps.merge(history.deriversOf(path));
    if (!writers.empty())
      own.steps.insert(scripts.lower_bound(*writers.begin()), scripts.end());
    own.steps.merge(writers);
  }

  /// Whoever reads what `echo %t.a > %t.list` wrote may go on to read `%t.a`.
  void addListedFiles(Needs &own) const {
    std::set<StringRef> listed;
    for (size_t writer : own.steps)
      if (llvm::any_of(steps[writer].pipeline.commands, printsWords))
        listed.insert(uses[writer].maybeRead.begin(),
                      uses[writer].maybeRead.end());
    for (StringRef path : listed)
      if (path.starts_with(placeholder::temporary))
        addRead(path, /*mustExist=*/false, own);
  }

  void advance() {
    size_t index = uses.size();
    if (index > 0 && !steps[index - 1].hypothetical)
      record(index - 1);
    const FileUse &use = uses.emplace_back(fileUseOf(steps[index]));
    // After a `cd` any word may be a file, and a script may read any file.
    Needs &own =
        needs.emplace_back(Needs{.allSetUps = shellChanged || use.runsScript});
    for (StringRef path : use.maybeRead)
      addRead(path, llvm::is_contained(use.inputs, path), own);
    addListedFiles(own);
    for (StringRef path : use.overwritten)
      own.steps.merge(history.foldersOf(path));

    // What stands before `&&` or `||` decides whether the step runs.
    if (continuesLine(index) &&
        (steps[index].hypothetical ||
         steps[index - 1].pipeline.then != Pipeline::Then::Always))
      own.steps.insert(index - 1);
    // What stands after `||` runs in its place.
    for (size_t later = index + 1; later < steps.size() && continuesLine(later);
         ++later)
      if (steps[later - 1].pipeline.then == Pipeline::Then::IfFailed)
        own.steps.insert(later);
  }

  void record(size_t index) {
    const Step &step = steps[index];
    const FileUse &use = uses[index];
    shellChanged |= use.changesShell;
    if (!step.endsInFileCheck)
      setUps.push_back(index);
    if (use.runsScript)
      scripts.insert(index);
    // A file that does not exist yet must be the option's output.
    for (StringRef path : use.optionValues)
      if (history.writersOf(path).empty())
        optionOutputs.insert(path);
    for (StringRef path : use.maybeRead) {
      bool mayDerive = use.derivesNames && (isPrivateFile(path) ||
                                            !history.writersOf(path).empty());
      if (mayDerive)
        history.addDeriver(path, index);
      if (mayDerive || (optionOutputs.contains(path) &&
                        llvm::is_contained(use.optionValues, path)))
        history.addWriter(path, index);
    }
    for (StringRef path : use.maybeWritten)
      history.addWriter(path, index);
    for (StringRef path : use.overwritten)
      history.addOverwriter(path, index);

    for (const Command &command : step.pipeline.commands)
      if (command.name() == "split-file" &&
          llvm::is_contained(command.words, placeholder::source))
        partFolders.push_back(StringRef(command.words.back()).rtrim('/'));
  }

  std::vector<size_t> stepsBefore(size_t limit) const {
    std::vector<size_t> earlier;
    for (size_t index = 0; index < limit; ++index)
      if (!steps[index].hypothetical)
        earlier.push_back(index);
    return earlier;
  }

  /// All steps before `limit` that are needed, directly or not.
  std::vector<size_t> closure(const Needs &own, size_t limit) const {
    Steps needed;
    std::vector<size_t> open;
    auto add = [&](size_t index) {
      if (index < limit && needed.insert(index).second)
        open.push_back(index);
    };
    auto nextSetUp = setUps.begin();
    auto addAll = [&](const Needs &of, size_t index) {
      llvm::for_each(of.steps, add);
      while (of.allSetUps && nextSetUp != setUps.end() && *nextSetUp < index)
        add(*nextSetUp++);
    };
    addAll(own, limit);
    while (!open.empty()) {
      size_t index = open.back();
      open.pop_back();
      addAll(needs[index], index);
    }
    return {needed.begin(), needed.end()};
  }

  std::string partOf(const CheckCall &call) const {
    if (partFolders.empty())
      return "";
    std::vector<StringRef> named{call.check.checkFile};
    for (size_t index : llvm::reverse(call.prerequisites))
      llvm::append_range(named, uses[index].maybeRead);
    named.insert(named.begin() + 1, uses[call.step].maybeRead.begin(),
                 uses[call.step].maybeRead.end());

    for (StringRef folder : partFolders) {
      for (StringRef path : named) {
        if (isInside(path, folder) && path.size() > folder.size() + 1)
          return path.drop_front(folder.size() + 1).str();
        if (path.contains('.') && isWordChar(path.front()) &&
            !path.contains('=') && isPrivateFile(path))
          return path.str(); // Named after a `cd` into the folder.
      }
    }
    return "";
  }

  ArrayRef<Step> steps;
  bool keepsOrder;
  /// One for each step that has been reached.
  std::vector<FileUse> uses;
  std::vector<Needs> needs;

  History history;
  std::vector<size_t> setUps;
  Steps scripts;
  llvm::DenseSet<StringRef> optionOutputs;
  /// Where `split-file` has put the parts of the test.
  std::vector<StringRef> partFolders;
  bool shellChanged = false;
};

} // namespace

CheckCall callOfStep(const Plan &plan, size_t step) {
  CheckCall call{.directive = {.line = plan.steps[step].line},
                 .step = step,
                 .hypothetical = plan.steps[step].hypothetical};
  Resolver(plan).resolve(call);
  return call;
}

void resolveDependencies(Plan &plan) {
  Resolver resolver(plan);
  for (CheckCall &call : plan.calls)
    resolver.resolve(call);
}

} // namespace recheck::lit
