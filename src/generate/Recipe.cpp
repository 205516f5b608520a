#include "recheck/generate/Recipe.h"

#include "recheck/lit/Directives.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"

#include <array>

namespace recheck {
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

/// The names that LLVM's tests have for architectures.
StringRef customaryName(StringRef arch) {
  return llvm::StringSwitch<StringRef>(arch)
      .Cases({"i386", "i686"}, "X86")
      .Case("x86_64", "X64")
      .Case("riscv32", "RV32")
      .Case("riscv64", "RV64")
      .Case("loongarch32", "LA32")
      .Case("loongarch64", "LA64")
      .Case("powerpc", "PPC32")
      .Case("powerpc64", "PPC64")
      .Case("powerpc64le", "PPC64LE")
      .Default(arch);
}

/// In capitals. The first is the architecture, or else the first pass.
std::vector<std::string> wordsOf(const Variant &variant) {
  std::vector<std::string> words;
  auto add = [&](StringRef text) {
    while (!text.empty()) {
      std::string word = consumeWhile(text, [](char c) {
                           return isWordChar(c) || c == '.' || c == '-';
                         }).upper();
      std::erase(word, '.');
      if (!word.empty() && word != "UNKNOWN")
        words.push_back(std::move(word));
      text = text.substr(1);
    }
  };
  auto [arch, system] = StringRef(variant.target.triple).split('-');
  add(customaryName(arch));
  add(replaceAll(system, "-", " "));
  add(variant.target.cpu);
  for (StringRef feature : variant.target.features)
    add((feature.front() == '-' ? "no" : "") + feature.drop_front().str());
  add(variant.pipeline);
  return words;
}

bool wouldBeMisread(StringRef prefix) {
  constexpr auto reserved = std::to_array<StringLiteral>(
      {"COM", "COUNT", "DAG", "EMPTY", "LABEL", "NEXT", "NOT", "NOTE", "SAME"});
  return lit::endsInKeyword(prefix) ||
         llvm::any_of(llvm::split(prefix, '-'), [&](StringRef word) {
           return llvm::is_contained(reserved, word);
         });
}

std::vector<std::string> choosePrefixes(ArrayRef<Variant> variants) {
  constexpr size_t mostWords = 3;
  std::vector<std::vector<std::string>> allWords;
  for (const Variant &variant : variants)
    allWords.push_back(wordsOf(variant));

  std::vector<std::string> prefixes;
  llvm::StringSet<> taken;
  for (std::vector<std::string> words : allWords) {
    std::erase_if(words, [&](const std::string &word) {
      return llvm::all_of(allWords, [&](const auto &others) {
        return llvm::is_contained(others, word);
      });
    });
    std::string base =
        words.empty() ? "DEFAULT"
                      : llvm::join(ArrayRef(words).take_front(mostWords), "-");
    if (!isAlpha(base.front()))
      base.insert(0, "CHECK-");
    if (wouldBeMisread(base))
      base = replaceAll(base, "-", "_") + "1";
    std::string prefix = base;
    for (unsigned number = 2; !taken.insert(prefix).second; ++number)
      prefix = base + "-" + std::to_string(number);
    prefixes.push_back(std::move(prefix));
  }
  return prefixes;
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
  std::vector<std::string> prefixes = choosePrefixes(variantsOf(*this));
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

} // namespace recheck
