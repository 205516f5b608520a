#include "Source.h"

#include "CleanIr.h"
#include "CleanMir.h"
#include "recheck/lit/Directives.h"
#include "recheck/lit/RunText.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Document.h"
#include "recheck/testfile/Footer.h"
#include "recheck/testfile/Header.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

#include <array>

namespace recheck::generate {
namespace {

ToolCall withFirstTarget(ToolCall call, const Recipe &recipe) {
  if (!recipe.targets.empty())
    llvm::append_range(call, recipe.targets.front().options());
  return call;
}

/// What the recipe's commands print for `input`, one after the other.
std::optional<std::string> outputsFor(StringRef input, const Recipe &recipe,
                                      const Compilers &compilers) {
  std::string outputs;
  for (const ToolCall &call : recipe.calls()) {
    auto output = llvm::expectedToOptional(compilers.run(call, input));
    if (!output)
      return std::nullopt;
    outputs += *output;
  }
  return outputs;
}

Expected<std::string> readText(StringRef path) {
  Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return bytes.takeError();
  StringRef text = *bytes;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    return makeError(ErrorCode::BadInput, wholeFile, "the file is UTF-16")
        .withHint("save it as UTF-8");
  text.consume_front(byteOrderMark);
  return replaceAll(text, "\r\n", "\n");
}

/// The source may be a test itself, whose RUN lines and checks must go.
std::string withoutTestLines(StringRef source, StringRef comment) {
  Lines lines = testfile::TestFile(source).lines();
  markHeader(lines, testfile::findHeader(source), comment);
  removeHeader(lines);
  removeFooter(lines);

  PrefixSet prefixes{"CHECK"};
  std::string text;
  bool afterCheck = false;
  for (const Line &line : lines) {
    StringRef trimmed = StringRef(line.text).trim();
    StringRef remark = trimmed.ltrim(comment == "//" ? "/" : ";#");
    StringRef keyword = remark.ltrim().split(':').first;
    std::optional<filecheck::Directive> check =
        filecheck::parseComment(line.text);
    if (remark != trimmed && lit::endsInKeyword(keyword) &&
        consistsOf(keyword, isUpper)) {
      for (const lit::Token &prefix : lit::RunText(remark).findPrefixes())
        prefixes.insert(prefix.text);
    } else if ((check && prefixes.contains(check->prefix)) ||
               (afterCheck && (trimmed == ";" || trimmed == "//"))) {
      afterCheck = true;
    } else {
      afterCheck = false;
      text += line.text + "\n";
    }
  }
  return StringRef(text).ltrim('\n').str();
}

Expected<std::string> compileC(StringRef path, ArrayRef<std::string> options,
                               const Recipe &recipe,
                               const Compilers &compilers) {
  ToolCall call{"clang",
                "-S",
                "-emit-llvm",
                "-o",
                "-",
                "-fno-discard-value-names",
                "-fno-strict-aliasing",
                "-fno-finite-loops",
                "-fno-crash-diagnostics"};
  llvm::append_values(call, "-Xclang", "-disable-lifetime-markers");
  // A backend sees optimized IR, while a pass must be left something to do.
  llvm::append_range(call, recipe.testsOpt() ? ToolCall{"-O2", "-Xclang",
                                                        "-disable-llvm-passes"}
                                             : ToolCall{"-O1"});
  if (!recipe.targets.empty()) {
    const TargetSpec &target = recipe.targets.front();
    llvm::append_values(call, "--target=" + target.triple, "-nogpulib");
    // The driver's own options for these differ from one target to the next.
    if (!target.cpu.empty() && target.cpu != "generic")
      llvm::append_values(call, "-Xclang", "-target-cpu", "-Xclang",
                          target.cpu);
    for (const std::string &feature : target.features)
      llvm::append_values(call, "-Xclang", "-target-feature", "-Xclang",
                          feature);
  }
  llvm::append_range(call, options);
  call.push_back(path.starts_with("-") ? "./" + path.str() : path.str());
  Expected<std::string> module = compilers.run(call, "");
  if (module || recipe.targets.empty())
    return module;
  // This machine's C library may not suit the target; clang's own headers do.
  call.emplace_back("-nostdlibinc");
  Expected<std::string> retried = compilers.run(call, "");
  llvm::consumeError(retried ? module.takeError() : retried.takeError());
  return retried ? std::move(retried) : std::move(module);
}

/// A target-independent test should name no target, but a pass may need one to
/// do what the test is about.
std::string cleanForOpt(StringRef module, IrCleaning cleaning,
                        const Recipe &recipe, const Compilers &compilers) {
  auto resultWith = [&](bool layout, bool triple) {
    cleaning.keepLayout = layout;
    cleaning.keepTriple = triple;
    return cleanIr(
        outputsFor(cleanIr(module, cleaning), recipe, compilers).value_or(""),
        {});
  };
  std::string wanted = resultWith(true, true);
  if (resultWith(false, false) != wanted && resultWith(true, false) != wanted)
    cleaning.keepTriple = true;
  return cleanIr(module, cleaning);
}

Expected<std::string> irFromFile(StringRef path, InputKind language,
                                 ArrayRef<std::string> clangOptions,
                                 const Recipe &recipe,
                                 const Compilers &compilers) {
  bool isBitcode = path.ends_with(".bc");
  Expected<std::string> source =
      language == InputKind::C ? compileC(path, clangOptions, recipe, compilers)
      : isBitcode              ? readFile(path)
                               : readText(path);
  if (!source)
    return source.takeError();

  ToolCall call{"opt", "-S", "-strip-debug", "-passes=instnamer"};
  bool testsPromotion = llvm::any_of(recipe.pipelines, [](StringRef pipeline) {
    return pipeline.contains("sroa") || pipeline.contains("mem2reg");
  });
  if (language == InputKind::C && recipe.testsOpt() && !testsPromotion)
    call.back() = "-passes=sroa,instnamer";
  Expected<std::string> printed =
      compilers.run(withFirstTarget(call, recipe), *source, path);
  if (!printed)
    return printed.takeError();

  std::string module = std::move(*printed);
  IrCleaning cleaning{.fromFrontend = language == InputKind::C ||
                                      StringRef(module).contains("!llvm.ident"),
                      .forBackend = !recipe.testsOpt()};
  // opt has passed over these functions.
  if (StringRef(module).contains(" optnone"))
    if (Error error =
            compilers
                .run(withFirstTarget(call, recipe),
                     cleanIr(module, {.keepTriple = true, .keepLayout = true}))
                .moveInto(module))
      return error;
  if (language == InputKind::IR && !isBitcode) {
    // The author's own text is better than the printer's, if it will do.
    std::string own = withoutTestLines(*source, ";");
    module = hasUnnamedValues(own) || StringRef(own).contains("!llvm.dbg.cu")
                 ? copyFunctionComments(own, module)
                 : own;
  }
  if (recipe.targets.empty() && StringRef(module).contains("target "))
    return cleanForOpt(module, cleaning, recipe, compilers);
  return cleanIr(module, cleaning);
}

std::string cleanMirFor(StringRef mir, const Recipe &recipe,
                        const Compilers &compilers) {
  return cleanMir(mir, [&](StringRef candidate) {
    return outputsFor(candidate, recipe, compilers);
  });
}

Expected<std::string> mirFromFile(StringRef path, const Recipe &recipe,
                                  const Compilers &compilers) {
  Expected<std::string> source = readText(path);
  if (!source)
    return source.takeError();
  Expected<std::string> printed = compilers.run(
      withFirstTarget({"llc", "-simplify-mir", "-run-pass=mir-strip-debug",
                       "-mir-strip-debugify-only=0"},
                      recipe),
      *source, path);
  if (!printed)
    return printed.takeError();
  // No person writes these. Otherwise the text stays, with its comments.
  bool isDump = StringRef(*source).contains("exposesReturnsTwice:") ||
                StringRef(*source).contains("!llvm.dbg.cu");
  return cleanMirFor(isDump ? *printed : withoutTestLines(*source, "#"), recipe,
                     compilers);
}

} // namespace

Expected<InputKind> languageOf(StringRef path) {
  constexpr auto cFamily =
      std::to_array<StringLiteral>({".c", ".i", ".cpp", ".cc", ".cxx", ".ii"});
  StringRef extension = llvm::sys::path::extension(path);
  if (extension == ".ll" || extension == ".bc")
    return InputKind::IR;
  if (extension == ".mir")
    return InputKind::MIR;
  if (llvm::is_contained(cFamily, extension))
    return InputKind::C;
  return makeError(ErrorCode::BadInput, wholeFile,
                   "cannot tell the language of '{}'", path)
      .withHint("its name must end in .ll, .bc, .mir, .c or .cpp");
}

Expected<std::string> lowerToMir(StringRef module, const Recipe &recipe,
                                 const Compilers &compilers) {
  auto archOf = [](const TargetSpec &target) {
    return llvm::Triple(target.triple).getArch();
  };
  if (!llvm::all_equal(llvm::map_range(recipe.targets, archOf)))
    return makeError(ErrorCode::BadInput, wholeFile,
                     "machine code suits one architecture only")
        .withHint("write a test for each");
  std::string pass = StringRef(recipe.machinePass).split(',').first.str();
  ToolCall call{"llc", "-simplify-mir", "-stop-before=" + pass};
  if (recipe.globalIsel)
    call.emplace_back("-global-isel");
  Expected<std::string> mir =
      compilers.run(withFirstTarget(call, recipe), module);
  if (!mir)
    return mir.takeError();
  if (!StringRef(*mir).contains("\n  bb."))
    return makeError(ErrorCode::BadInput, wholeFile,
                     "there is no machine code before the pass '{}'", pass)
        .withHint("name a pass that follows instruction selection");
  return cleanMirFor(*mir, recipe, compilers);
}

Expected<std::string> inputFromFile(StringRef path,
                                    ArrayRef<std::string> clangOptions,
                                    const Recipe &recipe,
                                    const Compilers &compilers) {
  if (recipe.testsClang()) {
    Expected<std::string> source = readText(path);
    if (!source)
      return source;
    return withoutTestLines(*source, "//");
  }
  Expected<InputKind> language = languageOf(path);
  if (!language)
    return language.takeError();
  if (*language == InputKind::MIR)
    return mirFromFile(path, recipe, compilers);
  Expected<std::string> module =
      irFromFile(path, *language, clangOptions, recipe, compilers);
  if (!module)
    return module;
  if (!StringRef("\n" + *module).contains("\ndefine "))
    return makeError(ErrorCode::BadInput, wholeFile,
                     "the file defines no function")
        .withHint("{}",
                  *language == InputKind::C
                      ? "clang leaves out static and inline functions that "
                        "nothing calls"
                      : "");
  return recipe.testsMir() ? lowerToMir(*module, recipe, compilers)
                           : std::move(module);
}

} // namespace recheck::generate
