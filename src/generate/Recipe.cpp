#include "Recipe.h"

#include "recheck/lit/Directives.h"
#include "recheck/merge/PrefixNames.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

#include <array>

namespace recheck::generate {
namespace {

/// What one RUN line is made of.
struct Variant {
  TargetSpec target;
  std::string pipeline;
};

std::vector<Variant> variantsOf(const Recipe &recipe) {
  std::vector<Variant> variants;
  for (size_t p = 0; p < std::max<size_t>(recipe.pipelines.size(), 1); ++p)
    for (size_t t = 0; t < std::max<size_t>(recipe.targets.size(), 1); ++t)
      variants.push_back(
          {recipe.targets.empty() ? TargetSpec() : recipe.targets[t],
           recipe.pipelines.empty() ? "" : recipe.pipelines[p]});
  return variants;
}

/// One for each call, which `--merge-prefixes` starts from.
std::vector<std::string> namePrefixes(ArrayRef<ToolCall> calls) {
  merge::PrefixNamer namer({}, calls, "CHECK");
  std::vector<std::string> names;
  for (size_t index : llvm::seq(calls.size()))
    names.push_back(
        namer.nameFor(merge::RunSet().set(index), {}, [&](StringRef name) {
          return !llvm::is_contained(names, name);
        }));
  return names;
}

/// Quotes only the value of an option, as people do.
std::string quoteForRunLine(StringRef word) {
  auto [option, value] = word.split('=');
  return replaceAll(value.empty() ? quoteForShell(word)
                                  : (option + "=" + quoteForShell(value)).str(),
                    "%", "%%");
}

} // namespace

Expected<TargetSpec> TargetSpec::parse(StringRef text) {
  auto mistake = [&](StringRef what) {
    return makeError(Code::BadOption, commandLine, "the target '{}' {}", text,
                     what)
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

std::vector<ToolCall> Recipe::calls() const {
  std::vector<ToolCall> calls;
  for (const Variant &variant : variantsOf(*this)) {
    ToolCall call = testsOpt()
                        ? ToolCall{"opt", "-S", "-passes=" + variant.pipeline}
                        : ToolCall{"llc"};
    llvm::append_range(call, variant.target.options());
    if (globalIsel)
      call.emplace_back("-global-isel");
    if (testsMir())
      call.push_back("-run-pass=" + machinePass);
    calls.push_back(std::move(call));
  }
  return calls;
}

Expected<std::string> Recipe::runLines() const {
  if (size_t most = merge::RunSet().size(); calls().size() > most)
    return makeError(Code::Limit, commandLine,
                     "a new test can have at most {} RUN lines", most);
  std::vector<std::string> prefixes = namePrefixes(calls());
  llvm::StringSet<> seen;
  std::string lines;
  for (const auto &[call, prefix] : llvm::zip(calls(), prefixes)) {
    std::string command =
        llvm::join(llvm::map_range(call, quoteForRunLine), " ");
    if (llvm::any_of(command, [](unsigned char c) { return c < ' '; }))
      return makeError(
          Code::BadOption, commandLine,
          "a RUN line cannot hold a line break or another control character");
    if (!seen.insert(command).second)
      return makeError(Code::BadOption, commandLine,
                       "two RUN lines would both be '{}'", command)
          .withHint("give each --target and --passes once");
    lines += (comment() + " RUN: " + command +
              (testsMir() ? " %s -o -" : " < %s") + " | FileCheck %s")
                 .str();
    lines += prefixes.size() > 1 ? " --check-prefixes=" + prefix + "\n" : "\n";
  }
  return lines;
}

} // namespace recheck::generate
