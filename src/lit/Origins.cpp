// Works out which commands made the input of a FileCheck call, from the files
// that they name. In
//
//   RUN: llc %t/a.ll -o %t.s
//   RUN: FileCheck %s < %t.s
//
// that is llc, and the checks are about the part `a.ll`. The answer chooses the
// kind of checks and their place. It never decides which commands run.

#include "Origins.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <set>

namespace recheck::lit {
namespace {

/// `path` without a leading `./` or a trailing `/`.
StringRef plainPath(StringRef path) {
  return llvm::sys::path::remove_leading_dotslash(path).rtrim('/');
}

/// `%t/a` for `%t/a.ll`, from which llc derives the name `%t/a.s`.
StringRef stemOf(StringRef path) {
  return path.take_front(path.find('.', path.rfind('/') + 1));
}

/// Whether `word` looks like a relative file name. Takes `out/a.s`, but neither
/// `macosx10.9` nor `s/a.b/c/`.
bool looksLikeRelativeFile(StringRef word) {
  StringRef extension = word.rsplit('.').second;
  return consistsOf(extension, isWordChar) && isAlpha(extension.front()) &&
         isWordChar(word.front()) && consistsOf(word, [](char c) {
           return isWordChar(c) || StringRef("./+-").contains(c);
         });
}

/// The files under `%t` or in the working folder that a pipeline names.
struct FilesNamedByPipeline {
  std::vector<StringRef> read;
  /// The targets of `-o` and `>`.
  std::vector<StringRef> written;

  explicit FilesNamedByPipeline(const PipelineToRun &step) {
    for (const Command &command : step.pipeline.commands) {
      StringRef output = command.valueOf("o");
      if (!output.empty() && output != "-")
        written.push_back(plainPath(output));
      for (StringRef word : llvm::drop_begin(command.words))
        if (word.end() != output.end())
          addRead(word);
      for (const Redirect &redirect : command.redirects)
        if (redirect.mode == Redirect::Mode::Read)
          addRead(redirect.target);
        else if (redirect.mode != Redirect::Mode::Duplicate)
          written.push_back(plainPath(redirect.target));
    }
  }

  void addRead(StringRef word) {
    if (size_t at = word.find(placeholder::temporary); at != StringRef::npos)
      read.push_back(plainPath(word.substr(at).split(',').first));
    else if (looksLikeRelativeFile(plainPath(word)))
      read.push_back(plainPath(word));
  }
};

class FileCheckInputTracer {
public:
  explicit FileCheckInputTracer(ArrayRef<PipelineToRun> steps) : steps(steps) {}

  /// Finds the commands that made the input of `call`. Calls must come in the
  /// order of their steps.
  void trace(CheckCall &call) {
    while (files.size() <= call.step)
      addStep();
    std::set<size_t> found;
    addSources(call.step, found);
    size_t producer = call.step;
    if (StringRef input = plainPath(call.check.inputFile);
        !input.empty() && !llvm::is_contained(files[call.step].written, input))
      producer = makerOf(input).value_or(lastSetUp.value_or(call.step));
    if (producer != call.step && found.insert(producer).second)
      addSources(producer, found);
    call.producers = steps[producer].pipeline.commands;
    call.earlierSteps.assign(found.begin(), found.end());
    call.part = partOf(call);
  }

private:
  /// The latest pipeline that wrote `path`, or else that named a file with the
  /// same stem, such as `%t/a.ll` for `%t/a.s`.
  std::optional<size_t> makerOf(StringRef path) const {
    if (auto writer = writers.find(path); writer != writers.end())
      return writer->second;
    if (auto user = usersOfStem.find(stemOf(path)); user != usersOfStem.end())
      return user->second;
    return std::nullopt;
  }

  void addStep() {
    if (!files.empty())
      record(files.size() - 1);
    const FilesNamedByPipeline &named = files.emplace_back(steps[files.size()]);
    std::vector<size_t> &own = sources.emplace_back();
    for (StringRef path : named.read)
      if (std::optional<size_t> maker = makerOf(path))
        own.push_back(*maker);
  }

  void record(size_t index) {
    const PipelineToRun &step = steps[index];
    // Do not record the files of the last step of a `%if` branch that lit would
    // not take. Such a branch matters only within its own RUN line.
    if (step.hypothetical && step.pipeline.then == Pipeline::Then::End)
      return;
    for (StringRef path : files[index].written)
      writers[path] = usersOfStem[stemOf(path)] = index;
    if (step.pipeline.commands.empty())
      return;
    if (!step.endsInFileCheck) {
      lastSetUp = index;
      for (StringRef path : files[index].read)
        usersOfStem[stemOf(path)] = index;
    }
    for (const Command &command : step.pipeline.commands)
      if (command.name() == "split-file" &&
          llvm::is_contained(command.words, placeholder::source))
        partFolders.push_back(StringRef(command.words.back()).rtrim('/'));
  }

  void addSources(size_t index, std::set<size_t> &found) const {
    for (std::vector<size_t> open = sources[index]; !open.empty();) {
      size_t source = open.back();
      open.pop_back();
      if (found.insert(source).second)
        llvm::append_range(open, sources[source]);
    }
  }

  std::string partOf(const CheckCall &call) const {
    if (partFolders.empty())
      return "";
    std::vector<StringRef> named{call.check.checkFile};
    llvm::append_range(named, files[call.step].read);
    for (size_t index : llvm::reverse(call.earlierSteps))
      llvm::append_range(named, files[index].read);
    for (StringRef folder : partFolders)
      for (StringRef path : named) {
        // The part's name is the path below the `split-file` folder. A relative
        // path is taken as it is, since the test may have done a `cd` into that
        // folder.
        if (looksLikeRelativeFile(path) ||
            (path.consume_front(folder) && path.consume_front("/")))
          return path.str();
      }
    return "";
  }

  ArrayRef<PipelineToRun> steps;
  /// For each pipeline seen so far: the files that it names, and the earlier
  /// pipelines that made the files which it reads.
  std::vector<FilesNamedByPipeline> files;
  std::vector<std::vector<size_t>> sources;
  llvm::StringMap<size_t> writers;
  llvm::StringMap<size_t> usersOfStem;
  /// The latest pipeline that calls no FileCheck.
  std::optional<size_t> lastSetUp;
  /// Where `split-file` has put the parts of the test.
  std::vector<StringRef> partFolders;
};

} // namespace

void traceInputs(RunPlan &plan) {
  FileCheckInputTracer tracer(plan.steps);
  for (CheckCall &call : plan.calls)
    tracer.trace(call);
}

} // namespace recheck::lit
