#include "Recipe.h"

#include "recheck/lit/Directives.h"
#include "recheck/merge/PrefixNames.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::generate {
namespace {

/// What one RUN line is made of.
struct ChoicesForNewRunLine {
  TargetSpec target;
  std::string pipeline;
  ExtraRunLineOptions variant;
};

/// Gives `items`, or a single empty item if there are none.
template <typename Item> std::vector<Item> atLeastOne(std::vector<Item> items) {
  items.resize(std::max<size_t>(items.size(), 1));
  return items;
}

std::vector<ChoicesForNewRunLine> crossAll(const RunLineRecipe &recipe) {
  std::vector<ChoicesForNewRunLine> all;
  for (const std::string &pipeline : atLeastOne(recipe.pipelines))
    for (const TargetSpec &target : atLeastOne(recipe.targets))
      for (const ExtraRunLineOptions &variant : atLeastOne(recipe.variants))
        all.push_back({target, pipeline, variant});
  return all;
}

ToolCall callOfOpt(StringRef pipeline) {
  llvm::SmallVector<StringRef> passes;
  llvm::SplitString(pipeline, passes, ",()");
  bool prints = llvm::any_of(passes, [](StringRef pass) {
    return startsWithAny(pass, {"print<", "print-"}) || pass == "aa-eval" ||
           pass == "lint";
  });
  return {"opt", prints ? "-disable-output" : "-S",
          "-passes=" + pipeline.str()};
}

ToolCall callOf(const ChoicesForNewRunLine &line, const RunLineRecipe &recipe) {
  ToolCall call{"llc"};
  if (recipe.testsClang())
    call = {"clang", "-cc1"};
  else if (recipe.testsOpt())
    call = callOfOpt(line.pipeline);
  llvm::append_range(call, recipe.testsClang() ? line.target.optionsOfFrontend()
                                               : line.target.options());
  llvm::append_range(call, recipe.clangOptions);
  if (recipe.globalIsel)
    call.emplace_back("-global-isel");
  llvm::append_range(call, line.variant.flags);
  if (recipe.testsMir())
    call.push_back("-run-pass=" + recipe.machinePass);
  return call;
}

/// Names one prefix for each RUN line. `--merge-prefixes` starts from these.
std::vector<std::string>
namePrefixes(RunLineRecipe recipe,
             ArrayRef<ArrayRef<merge::RunLineOfNeighbourTest>> neighbours) {
  std::vector<ExtraRunLineOptions> variants =
      atLeastOne(std::exchange(recipe.variants, {}));
  std::vector<merge::OptionWords> words;
  std::vector<merge::RunSet> sets;
  for (const ChoicesForNewRunLine &line : crossAll(recipe)) {
    ToolCall call = callOf(line, recipe);
    if (recipe.testsClang())
      call.push_back("-passes=" + line.pipeline);
    sets.emplace_back().set(words.size());
    words.push_back(merge::wordsForOptions(call));
  }
  std::vector<std::string> stems =
      merge::PrefixNamer(
          {{}, merge::findCustomaryNames(words, neighbours), words}, "CHECK")
          .name(sets, [](StringRef) { return true; });
  std::vector<std::string> names;
  for (const std::string &stem : stems)
    for (const ExtraRunLineOptions &variant : variants)
      names.push_back(variants.size() == 1 ? stem
                      : stems.size() == 1  ? variant.name
                                           : stem + "-" + variant.name);
  return names;
}

/// Quotes `word` for a RUN line. Of an option, only the value is quoted, as in
/// `-passes='loop(licm)'`.
std::string quoteForRunLine(StringRef word) {
  auto [option, value] = word.split('=');
  return replaceAll(value.empty() || quoteForShell(option) != option
                        ? quoteForShell(word)
                        : (option + "=" + quoteForShell(value)).str(),
                    "%", "%%");
}

/// The text of a RUN line up to its pipe into FileCheck.
std::string commandOf(const ChoicesForNewRunLine &line,
                      const RunLineRecipe &recipe) {
  ToolCall call = callOf(line, recipe);
  auto spell = [](ArrayRef<std::string> words) {
    return llvm::join(llvm::map_range(words, quoteForRunLine), " ");
  };
  ToolCall opt = callOfOpt(line.pipeline);
  std::string errors = printsAnalysis(opt) ? " 2>&1" : "";
  if (!recipe.testsClang())
    return spell(call) + (recipe.testsMir() ? " %s -o -" : " < %s") + errors;
  std::string command = "%clang_cc1 " + spell(ArrayRef(call).drop_front(2));
  if (line.pipeline.empty())
    return command + " -emit-llvm %s -o -";
  return command + " -disable-O0-optnone -emit-llvm %s -o - | " + spell(opt) +
         errors;
}

} // namespace

Expected<TargetSpec> TargetSpec::parse(StringRef text) {
  auto mistake = [&](StringRef what) {
    return makeError(ErrorCode::BadOption, commandLine, "the target '{}' {}",
                     text, what)
        .withHint("write it as in x86_64, amdgcn:gfx900, riscv64:+zbb,-c or "
                  "x86_64:znver3:+avx512f");
  };
  auto [triple, details] = text.split(':');
  if (!consistsOf(triple,
                  [](char c) { return isWordChar(c) || c == '-' || c == '.'; }))
    return mistake("does not start with a triple");
  TargetSpec target{triple.str()};
  llvm::SmallVector<StringRef> items;
  std::string separated = replaceAll(details, "+", ",+");
  llvm::SplitString(separated, items, ":,");
  for (StringRef item : items) {
    if (item == "+" || item == "-")
      return mistake("has a feature without a name");
    if (item.front() == '+' || item.front() == '-')
      target.features.push_back(item.str());
    else if (item == "native")
      return mistake("would differ from one machine to the next");
    else if (!target.cpu.empty())
      return mistake("names two CPUs");
    else
      target.cpu = item;
  }
  return target;
}

std::vector<std::string> TargetSpec::options() const {
  std::vector<std::string> options;
  if (!triple.empty())
    options.push_back("-mtriple=" + triple);
  if (!cpu.empty())
    options.push_back("-mcpu=" + cpu);
  if (!features.empty())
    options.push_back("-mattr=" + llvm::join(features, ","));
  return options;
}

std::vector<std::string> TargetSpec::optionsOfFrontend() const {
  std::vector<std::string> options{"-triple", triple};
  if (!cpu.empty())
    llvm::append_values(options, "-target-cpu", cpu);
  for (const std::string &feature : features)
    llvm::append_values(options, "-target-feature", feature);
  return options;
}

Expected<ExtraRunLineOptions> ExtraRunLineOptions::parse(StringRef text) {
  auto [name, flags] = text.split('=');
  if (!text.contains('=') || !merge::isSoundPrefix(name))
    return makeError(ErrorCode::BadOption, commandLine,
                     "the variant '{}' does not start with a prefix and '='",
                     text)
        .withHint("write it as in SDAG= or GISEL=-global-isel");
  ExtraRunLineOptions variant{name.str()};
  if (Error error = splitWords(flags).moveInto(variant.flags))
    return locate(std::move(error), commandLine);
  return variant;
}

StringRef RunLineRecipe::comment() const {
  if (testsClang())
    return "//";
  return testsMir() ? "#" : ";";
}

bool printsAnalysis(const ToolCall &call) {
  return call.size() > 1 && call[1] == "-disable-output";
}

ToolCall RunLineRecipe::withFirstTarget(ToolCall call) const {
  if (!targets.empty())
    llvm::append_range(call, targets.front().options());
  return call;
}

std::vector<ToolCall> RunLineRecipe::calls() const {
  std::vector<ToolCall> calls;
  for (const ChoicesForNewRunLine &line : crossAll(*this))
    calls.push_back(callOf(line, *this));
  return calls;
}

Expected<std::string> RunLineRecipe::runLines(
    ArrayRef<ArrayRef<merge::RunLineOfNeighbourTest>> neighbours) const {
  std::vector<ChoicesForNewRunLine> all = crossAll(*this);
  if (size_t most = merge::RunSet().size(); all.size() > most)
    return makeError(ErrorCode::Limit, commandLine,
                     "a new test can have at most {} RUN lines", most);
  std::vector<std::string> prefixes = namePrefixes(*this, neighbours);
  llvm::StringSet<> seen;
  std::string lines;
  for (const auto &[line, prefix] : llvm::zip(all, prefixes)) {
    std::string command = commandOf(line, *this);
    if (llvm::any_of(command, [](unsigned char c) { return c < ' '; }))
      return makeError(
          ErrorCode::BadOption, commandLine,
          "a RUN line cannot hold a line break or another control character");
    if (!seen.insert(command).second || !seen.insert(prefix).second)
      return makeError(ErrorCode::BadOption, commandLine,
                       "two RUN lines would both be '{}'",
                       llvm::count(prefixes, prefix) > 1
                           ? prefix
                           : llvm::join(callOf(line, *this), " "))
          .withHint("give each --target, --passes and --variant once");
    lines += fmt::format("{} RUN: {} | FileCheck %s{}\n", comment(), command,
                         all.size() > 1 ? " --check-prefixes=" + prefix : "");
  }
  return lines;
}

} // namespace recheck::generate
