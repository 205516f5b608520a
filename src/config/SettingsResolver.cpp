#include "recheck/config/SettingsResolver.h"

#include "Description.h"
#include "recheck/config/SavedBaseline.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <future>
#include <mutex>
#include <set>

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

namespace recheck::config {
namespace {

lit::SubstitutionList substitutionsOf(const Configuration &file) {
  lit::SubstitutionList list = file.substitutions;
  // `%{config-dir}` lets a substitution name a file beside `.recheck.yaml`. A
  // relative path would not work, since commands run in a scratch folder.
  list.emplace_back(
      "%{config-dir}",
      replaceAll(quoteForShell(parent_path(file.path)), "%", "%%"));
  // Apply longer names first, so that `%lib` does not replace the start of
  // `%libdir`.
  std::ranges::stable_sort(list, std::greater(), [](const auto &entry) {
    return entry.first.size();
  });
  return list;
}

void takeFromSuite(const LitAnswerForFolder &folder,
                   engine::SuiteSettings &settings) {
  const LitSuiteSetup &setup = *folder.setup;
  settings.substitutions.setSuite(setup.rules);
  settings.substitutions.setRecursionLimit(setup.recursionLimit);
  llvm::append_range(settings.features, setup.features);
  settings.hasAllFeatures = true;
  settings.fileCheckOptions =
      exec::variableIn(setup.environment, "FILECHECK_OPTS");
  settings.unsupported = folder.unsupported;
  settings.shell = {.isSuite = true,
                    .pipefail = setup.pipefail,
                    .usesBash = setup.usesBash,
                    .executionFolder = folder.executionFolder,
                    .nameInLit = folder.suiteName + " :: " + folder.pathInSuite,
                    .obstacle = setup.obstacle};
}

/// Makes the answer that stands for each folder when `lit` could not be asked
/// at all. It holds only the failure.
LitAnswerForFolder failureOf(StringRef lit, Error error) {
  Diagnostic cause = toDiagnostics(std::move(error)).front();
  cause.message = "cannot ask this lit: " + cause.message;
  cause.place = wholeFile;
  return {.failure = std::move(cause).inFile(lit)};
}

/// Makes `path` absolute. For a folder, gives the path of an imaginary test in
/// it, so that a folder can be looked up like a test.
std::string asTest(StringRef path) {
  std::string absolute = absolutePath(path);
  return fs::is_directory(absolute) ? inside(absolute, "test") : absolute;
}

Diagnostic asNote(Diagnostic failure) {
  failure.severity = Severity::Note;
  failure.code = ErrorCode::None;
  return std::move(failure).withHint(
      "going on without lit; --llvm-bin leads to a build's site file, and "
      "--no-lit asks none");
}

} // namespace

struct SettingsResolver::State {
  struct Resolved {
    engine::SuiteSettings settings;
    ValueWithOrigin<Folders> toolFolders;
    std::string releaseOrigin;
  };

  const InheritedFolderInfo &infoOf(StringRef folder);
  Expected<const Resolved *> resolve(const InheritedFolderInfo &here);
  std::shared_ptr<exec::Toolchain> toolchainOf(const Folders &folders);
  std::shared_ptr<exec::Toolchain> toolchainOf(const LitSuiteSetup &setup);
  Error addBaseline(const InheritedFolderInfo &here,
                    engine::SuiteSettings &settings);
  /// Which lit to start for the folder. There is no program if the tools are
  /// missing, which `resolve` reports.
  ValueWithOrigin<LitInvocation> litCallFor(const InheritedFolderInfo &here);
  std::shared_ptr<exec::LitServer> serverFor(const LitInvocation &call);
  LitQuestionAboutFolder questionAbout(const PossibleTestFile &candidate);
  /// The `questions` that have no answer yet, grouped by the lit to ask.
  std::map<LitInvocation, std::set<LitQuestionAboutFolder>>
  groupByLit(const std::set<LitQuestionAboutFolder> &questions);
  void ask(const LitInvocation &call,
           const std::set<LitQuestionAboutFolder> &questions);

  CommandLineSettings flags;
  /// The cache of lit's answers from earlier calls; null if they are not to be
  /// used.
  std::unique_ptr<CacheStore> cache;
  std::vector<StringRef> roles;
  exec::Executor *forTools = nullptr;
  std::mutex mutex;
  std::map<std::string, InheritedFolderInfo, std::less<>> places;
  std::map<std::string, Resolved> resolved;
  std::map<Folders, std::shared_ptr<exec::Toolchain>> toolchains;
  std::map<const LitSuiteSetup *, std::shared_ptr<exec::Toolchain>> suiteTools;
  std::map<std::pair<const exec::Toolchain *, std::string>,
           std::shared_ptr<exec::Toolchain>>
      baselines;
  std::shared_ptr<exec::TestFolderMirrorPool> mirrors =
      std::make_shared<exec::TestFolderMirrorPool>();
  std::map<LitInvocation, std::shared_ptr<exec::LitServer>> servers;
  /// The folder in which the lit that has started us answers requests.
  StringRef handedOver = std::getenv("RECHECK_LIT_SERVER");
  std::map<LitQuestionAboutFolder, LitAnswerForFolder> answers;
  /// lit's answers by folder, for the folders where lit either said how tests
  /// run or failed.
  std::map<std::string, const LitAnswerForFolder *> suiteFolders;
};

const InheritedFolderInfo &SettingsResolver::State::infoOf(StringRef folder) {
  if (auto known = places.find(folder); known != places.end())
    return known->second;
  InheritedFolderInfo here;
  if (llvm::SmallString<256> real;
      !fs::real_path(folder, real) && real != folder) {
    here = infoOf(real);
  } else {
    if (StringRef parent = parent_path(folder); !parent.empty())
      here = infoOf(parent);
    here.folder = inside(here.folder, filename(folder).ltrim('/'));
    lookAround(here, roles);
  }
  return places[folder.str()] = std::move(here);
}

std::shared_ptr<exec::Toolchain>
SettingsResolver::State::toolchainOf(const Folders &folders) {
  std::shared_ptr<exec::Toolchain> &toolchain = toolchains[folders];
  if (!toolchain)
    toolchain =
        std::make_shared<exec::Toolchain>(*forTools, folders, flags.binaries);
  return toolchain;
}

std::shared_ptr<exec::Toolchain>
SettingsResolver::State::toolchainOf(const LitSuiteSetup &setup) {
  std::shared_ptr<exec::Toolchain> &toolchain = suiteTools[&setup];
  if (!toolchain)
    toolchain = std::make_shared<exec::Toolchain>(
        *forTools, Folders(), setup.programs, ArrayRef(setup.environment));
  return toolchain;
}

Error SettingsResolver::State::addBaseline(const InheritedFolderInfo &here,
                                           engine::SuiteSettings &settings) {
  Expected<std::string> folder = findBaseline(flags.baseline, here.checkout);
  if (!folder)
    return folder.takeError();
  std::shared_ptr<exec::Toolchain> &tools =
      baselines[{settings.toolchain.get(), *folder}];
  if (!tools)
    tools = settings.toolchain->withBaseline(*folder);
  auto baseline = std::make_shared<engine::SuiteSettings>(settings);
  baseline->toolchain = tools;
  settings.baseline = std::move(baseline);
  return Error::success();
}

ValueWithOrigin<LitInvocation>
SettingsResolver::State::litCallFor(const InheritedFolderInfo &here) {
  if (!handedOver.empty())
    return {{.program = handedOver.str(), .isRunning = true},
            "RECHECK_LIT_SERVER"};
  auto folders = llvm::expectedToOptional(toolFoldersAt(here, flags));
  if (!folders || !here.faults.empty())
    return {};
  return litCallAt(here, flags, *folders, *toolchainOf(folders->value));
}

std::shared_ptr<exec::LitServer>
SettingsResolver::State::serverFor(const LitInvocation &call) {
  std::shared_ptr<exec::LitServer> &server = servers[call];
  if (!server)
    server = std::make_shared<exec::LitServer>(call);
  return server;
}

LitQuestionAboutFolder
SettingsResolver::State::questionAbout(const PossibleTestFile &candidate) {
  const std::string &folder =
      infoOf(parent_path(absolutePath(candidate.path))).folder;
  if (!candidate.foundUnder)
    return {folder, folder};
  if (candidate.foundUnder->empty())
    return {folder, ""};
  return {folder, infoOf(absolutePath(*candidate.foundUnder)).folder};
}

std::map<LitInvocation, std::set<LitQuestionAboutFolder>>
SettingsResolver::State::groupByLit(
    const std::set<LitQuestionAboutFolder> &questions) {
  std::map<LitInvocation, std::set<LitQuestionAboutFolder>> calls;
  for (const LitQuestionAboutFolder &question : questions) {
    const InheritedFolderInfo &here = infoOf(question.folder);
    if ((here.inSuite || !handedOver.empty()) && flags.loadsSuites &&
        !answers.contains(question))
      if (LitInvocation call = litCallFor(here).value; !call.program.empty())
        calls[std::move(call)].insert(question);
  }
  return calls;
}

void SettingsResolver::State::ask(
    const LitInvocation &call,
    const std::set<LitQuestionAboutFolder> &questions) {
  std::vector<LitQuestionAboutFolder> list(questions.begin(), questions.end());
  std::vector<LitAnswerForFolder> folders;
  if (Error error = askLit(*serverFor(call), list, flags.timeout, cache.get())
                        .moveInto(folders))
    folders.assign(list.size(), failureOf(call.program, std::move(error)));
  for (auto [question, folder] : llvm::zip(list, folders))
    if (const LitAnswerForFolder &answer = answers[question] =
            std::move(folder);
        answer.setup || answer.failure)
      suiteFolders[question.folder] = &answer;
}

Expected<const SettingsResolver::State::Resolved *>
SettingsResolver::State::resolve(const InheritedFolderInfo &here) {
  if (!here.faults.empty())
    return here.faults.front();
  if (auto known = resolved.find(here.folder); known != resolved.end())
    return &known->second;
  Expected<ValueWithOrigin<unsigned>> release = releaseAt(here, flags);
  if (!release)
    return release.takeError();
  // If lit has started recheck (`lit --update-tests`), look up no tool folders,
  // since that lit has already chosen the tools.
  Expected<ValueWithOrigin<Folders>> folders = handedOver.empty()
                                                   ? toolFoldersAt(here, flags)
                                                   : ValueWithOrigin<Folders>();
  if (!folders)
    return folders.takeError();
  auto answer = suiteFolders.find(here.folder);
  const LitAnswerForFolder *suite =
      answer != suiteFolders.end() ? answer->second : nullptr;
  if (suite != nullptr && suite->failure && !flags.lit.empty())
    return Diagnostic(*suite->failure)
        .withHint("a build's llvm-lit knows its site files; without --lit, the "
                  "built-in knowledge serves");

  engine::SuiteSettings settings{.release = release->value};
  if (const auto &file = here.configuration) {
    settings.substitutions = lit::Substitutions(substitutionsOf(*file));
    settings.features = file->features;
    settings.toolRoles = file->toolRoles;
    settings.ignoredLintRules = file->ignoredLintRules;
    settings.defaultRun = file->defaultRun;
  }
  if (!flags.defaultRun.empty())
    settings.defaultRun = flags.defaultRun;
  if (suite != nullptr && suite->setup) {
    settings.toolchain = toolchainOf(*suite->setup);
    takeFromSuite(*suite, settings);
  } else {
    settings.toolchain = toolchainOf(folders->value);
    settings.fileCheckOptions = StringRef(std::getenv("FILECHECK_OPTS"));
  }
  settings.shell.mirrors = mirrors;
  if (LitInvocation call = litCallFor(here).value; !call.program.empty())
    settings.shell.lit = serverFor(call);
  if (const char *list = std::getenv("RECHECK_FEATURES")) {
    llvm::SmallVector<StringRef> names;
    llvm::SplitString(list, names);
    settings.features = {names.begin(), names.end()};
    settings.hasAllFeatures = true;
  }
  if (!flags.baseline.empty())
    if (Error error = addBaseline(here, settings))
      return error;
  return &(resolved[here.folder] = {std::move(settings), std::move(*folders),
                                    release->origin});
}

SettingsResolver::SettingsResolver(CommandLineSettings flags,
                                   const kinds::TestKindCatalog &catalog,
                                   exec::Executor &executor,
                                   exec::Executor *forTools)
    : state(std::make_unique<State>()) {
  state->flags = std::move(flags);
  if (state->flags.usesCache)
    state->cache = CacheStore::open("suites");
  state->roles = catalog.tools();
  state->forTools = forTools != nullptr ? forTools : &executor;
}

SettingsResolver::~SettingsResolver() = default;

void SettingsResolver::loadSuitesDuring(ArrayRef<std::string> paths,
                                        function_ref<void()> work) {
  std::unique_lock lock(state->mutex);
  std::set<LitQuestionAboutFolder> questions;
  for (const std::string &path : paths)
    if (fs::is_directory(path))
      questions.insert(state->questionAbout({asTest(path), path}));
  // Load the suites in the background. The futures wait in their destructors,
  // so each lit has answered when this function returns.
  std::vector<std::future<void>> loading;
  for (const auto &[call, batch] : state->groupByLit(questions))
    loading.push_back(std::async(
        std::launch::async, [this, server = state->serverFor(call),
                             list = std::vector(batch.begin(), batch.end())] {
          // Ignore a failure here. `consultLit` asks again, and reports it
          // then.
          llvm::consumeError(
              askLit(*server, list, state->flags.timeout, state->cache.get())
                  .takeError());
        }));
  lock.unlock();
  work();
}

FilesThatLitExcludes
SettingsResolver::consultLit(ArrayRef<PossibleTestFile> candidates) {
  std::scoped_lock lock(state->mutex);
  std::vector<LitQuestionAboutFolder> questions;
  for (const PossibleTestFile &candidate : candidates)
    questions.push_back(state->questionAbout(candidate));
  for (const auto &[call, batch] :
       state->groupByLit({questions.begin(), questions.end()}))
    state->ask(call, batch);

  FilesThatLitExcludes verdicts;
  std::set<std::pair<std::string, std::string>> told;
  for (auto [candidate, question] : llvm::zip(candidates, questions)) {
    auto answer = state->answers.find(question);
    bool isKnown = answer != state->answers.end();
    verdicts.passedOver.push_back(
        isKnown && candidate.foundUnder &&
        answer->second.passesOver(filename(candidate.path)));
    if (!isKnown || !state->flags.lit.empty())
      continue;
    if (const std::optional<Diagnostic> &failure = answer->second.failure;
        failure && failure->code != ErrorCode::Interrupted &&
        told.emplace(failure->file, failure->message).second)
      verdicts.notes.push_back(asNote(*failure));
  }
  return verdicts;
}

Expected<const engine::SuiteSettings *>
SettingsResolver::settingsFor(StringRef path) {
  std::scoped_lock lock(state->mutex);
  auto resolved =
      state->resolve(state->infoOf(parent_path(absolutePath(path))));
  if (!resolved)
    return resolved.takeError();
  return &(*resolved)->settings;
}

Expected<ToolsOfTestFolder> SettingsResolver::findBuild(StringRef path) {
  std::string test = asTest(path);
  consultLit({PossibleTestFile{test}});
  std::scoped_lock lock(state->mutex);
  const InheritedFolderInfo &here = state->infoOf(parent_path(test));
  auto found = state->resolve(here);
  if (!found)
    return found.takeError();
  return ToolsOfTestFolder{here.checkout, (*found)->toolFolders.value,
                           &(*found)->settings};
}

Expected<std::vector<std::string>>
SettingsResolver::ignoredLintRules(StringRef path) {
  std::scoped_lock lock(state->mutex);
  const InheritedFolderInfo &here =
      state->infoOf(parent_path(absolutePath(path)));
  if (!here.faults.empty())
    return here.faults.front();
  return here.configuration ? here.configuration->ignoredLintRules
                            : std::vector<std::string>();
}

std::string SettingsResolver::checkoutOf(StringRef path) {
  std::scoped_lock lock(state->mutex);
  return state->infoOf(parent_path(asTest(path))).checkout;
}

bool SettingsResolver::isExcluded(StringRef path) {
  std::string absolute = absolutePath(path);
  // Never exclude a path that ends in `..`, which is not the name of an entry
  // that a pattern could match.
  if (filename(absolute) == "..")
    return false;
  std::scoped_lock lock(state->mutex);
  const InheritedFolderInfo &here = state->infoOf(parent_path(absolute));
  return here.configuration && here.configuration->isExcluded(
                                   inside(here.folder, filename(absolute)));
}

Expected<std::string> SettingsResolver::describe(StringRef path) {
  bool excluded = isExcluded(path);
  std::string test = asTest(path);
  consultLit({PossibleTestFile{test}});
  std::scoped_lock lock(state->mutex);
  const InheritedFolderInfo &here = state->infoOf(parent_path(test));
  auto found = state->resolve(here);
  if (!found)
    return found.takeError();
  const auto &[settings, toolFolders, releaseOrigin] = **found;
  auto suite = state->suiteFolders.find(here.folder);
  return fmt::format("# For {}{}\n", path,
                     excluded ? ", which is excluded" : "") +
         describeSettings(
             {here, settings, toolFolders, releaseOrigin,
              state->litCallFor(here),
              suite == state->suiteFolders.end() ? nullptr : suite->second},
             state->roles);
}

} // namespace recheck::config
