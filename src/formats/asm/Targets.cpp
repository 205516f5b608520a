#include "Targets.h"

#include "llvm/TargetParser/Triple.h"

namespace recheck::formats {
namespace {

using D = AsmDialect;
using enum AsmDialect::Step;
using enum AsmDialect::Label;
using Trim = AsmDialect::Trim;

// clang-format off
constexpr D x86{'#', Commented, {SkipFuncBegin, SkipLocalAlias, SkipUnwindInfo, NeedBlockComment},
                D::NextSymbol | D::EndProc | D::Section | D::EndComment, Trim::Blanks, D::X86 | D::KillComment};
constexpr D arm{'@', Commented, {SkipLocalAlias, NeedFnStart}, D::FuncEnd, Trim::Nothing, D::KillComment,
                &testfile::Quirks::optionalArmLabelComments};
constexpr D armIos{'@', Underscored, {}, D::EndComment, Trim::Nothing, D::KillComment,
                   &testfile::Quirks::optionalArmLabelComments};
constexpr D armDarwin{'@', Exported, {}, D::EndComment, Trim::Nothing, D::KillComment};
constexpr D thumbDarwin{'@', Underscored, {}, D::EndComment, Trim::Nothing, D::KillComment | D::LastLineFeed,
                        &testfile::Quirks::optionalArmLabelComments};
constexpr D armMachO{'@', Underscored, {SkipStartProcAndIndent}, D::EndProc, Trim::Nothing, D::KillComment | D::LastLineFeed,
                     &testfile::Quirks::optionalArmLabelComments};
constexpr D thumbSwift{'@', Underscored, {}, D::DataRegion, Trim::Nothing, D::KillComment | D::LastLineFeed,
                       &testfile::Quirks::optionalArmLabelComments};
constexpr D aarch64{'/', Commented, {SkipStartProc}, D::FuncEnd | D::EndComment, Trim::Blanks, D::KillComment,
                    &testfile::Quirks::optionalArmLabelComments, &testfile::Quirks::lettersFirstInAArch64};
constexpr D aarch64Darwin{';', Underscored, {SkipStartProcAndIndent}, D::EndComment, Trim::EndProc, D::KillComment};
constexpr D amdgpu{';', Typed, {}, D::FuncEnd | D::Section, Trim::Blanks};
constexpr D avr{';'};
constexpr D bpf{'#', Commented, {SkipStartProc}, D::FuncEnd, Trim::Blanks};
constexpr D csky{'#', Unquoted, {SkipFuncBegin, FindBlockComment}, D::FuncEnd, Trim::Blanks, D::KillComment};
constexpr D hexagon{'/'};
constexpr D lanai{'!', Commented, {SkipStartProc}, D::FuncEnd, Trim::Blanks};
constexpr D loongarch{'#', Commented, {SkipFuncBegin, FindBlockComment}, D::FuncEnd, Trim::Blanks};
constexpr D m68k{';', Commented, {SkipLocalAlias}, D::FuncEnd, Trim::Blanks};
constexpr D mips{'#', Commented, {FindMipsFrame}, D::FuncEnd, Trim::MipsEnd};
constexpr D powerpc{'#', Announced, {FindAnyComment}, D::FuncEnd, Trim::Traceback, D::LoopComments};
constexpr D ptx{'/', Ptx};
constexpr D riscv{'#', Commented, {SkipLocalAlias, SkipFuncBegin, FindBlockComment}, D::FuncEnd, Trim::Blanks};
constexpr D riscvMachO{';', Commented, {SkipStartProc, NeedBlockComment}, D::EndComment, Trim::EndProc};
constexpr D sparc{'!', Commented, {}, D::FuncEnd, Trim::Blanks};
constexpr D spirv{';', SpirV};
constexpr D systemz{'#', Commented, {SkipStartProc}};
constexpr D ve{'#', Unquoted, {SkipLocalAlias, SkipFuncBegin, FindBlockComment}, D::FuncEnd, Trim::Blanks};
constexpr D wasm{'#', Commented, {}, D::FuncEnd | D::WasmEnd, Trim::Blanks, D::Plain,
                 &testfile::Quirks::optionalWasmLabelComments};
constexpr D xtensa{'#', Unquoted};
constexpr D generic{'#', Any, {SkipAnyPreamble},
                    D::FuncEnd | D::EndComment | D::EndProc | D::Section | D::NextSymbol | D::WasmEnd | D::AnyBoundary,
                    Trim::Blanks};
// clang-format on

constexpr auto targets = std::to_array<AsmTarget>({
    {"aarch64", aarch64},
    {"aarch64-apple-darwin", aarch64Darwin},
    {"aarch64-apple-ios", aarch64Darwin},
    {"aarch64-apple-macosx", aarch64Darwin},
    {"amdgcn", amdgpu},
    {"amdgpu", amdgpu, &testfile::Quirks::triplesOf23},
    {"arm", arm},
    {"arm64", aarch64},
    {"arm64-apple-darwin", aarch64Darwin, &testfile::Quirks::triplesOf22},
    {"arm64-apple-ios", aarch64Darwin},
    {"arm64-apple-macosx", aarch64Darwin},
    {"arm64_32", aarch64Darwin},
    {"arm64e", aarch64Darwin},
    {"arm64ec", aarch64},
    {"armv7-apple-darwin", armDarwin, &testfile::Quirks::triplesOf22},
    {"armv7-apple-ios", armIos},
    {"armv7k-apple-watchos", armDarwin, &testfile::Quirks::triplesOf22},
    {"avr", avr},
    {"bpf", bpf},
    {"csky", csky},
    {"hexagon", hexagon},
    {"i386", x86},
    {"i686", x86},
    {"lanai", lanai},
    {"loongarch", loongarch},
    {"m68k", m68k},
    {"mips", mips},
    {"msp430", avr},
    {"nvptx", ptx},
    {"powerpc", powerpc},
    {"ppc32", powerpc},
    {"ppc64", powerpc},
    {"r600", amdgpu},
    {"riscv32", riscv},
    {"riscv32-apple-none-macho", riscvMachO, &testfile::Quirks::triplesOf23},
    {"riscv64", riscv},
    {"s390x", systemz},
    {"sparc", sparc},
    {"spirv", spirv},
    {"thumb", arm},
    {"thumb-macho", armMachO},
    {"thumbv5-macho", armMachO},
    {"thumbv7-apple-darwin", thumbDarwin},
    {"thumbv7-apple-ios", armIos},
    {"thumbv7em-apple-none-macho", armMachO, &testfile::Quirks::triplesOf23},
    {"thumbv7k-apple-watchos", armDarwin, &testfile::Quirks::triplesOf22},
    {"thumbv7s-apple-darwin", thumbSwift},
    {"ve", ve},
    {"wasm", wasm},
    {"x86", x86},
    {"xtensa", xtensa},
});

const AsmTarget *findTarget(StringRef triple, const testfile::Quirks &quirks) {
  // The table is sorted, so a longer prefix comes after a shorter one.
  for (const AsmTarget &target : llvm::reverse(targets))
    if (triple.starts_with(target.triplePrefix) &&
        (target.since == nullptr || quirks.*target.since))
      return &target;
  return nullptr;
}

} // namespace

ArrayRef<AsmTarget> allTargets() { return targets; }

const AsmDialect &genericDialect() { return generic; }

const AsmDialect &dialectFor(StringRef triple, const testfile::Quirks &quirks) {
  const AsmTarget *target = findTarget(triple, quirks);
  if (target == nullptr)
    target =
        findTarget(llvm::Triple::getArchTypeName(
                       llvm::Triple(llvm::Triple::normalize(triple)).getArch()),
                   quirks);
  return target == nullptr ? generic : target->dialect;
}

StringRef tripleForMarch(StringRef march) {
  for (StringRef triple :
       {"amdgcn", "hexagon", "mips", "nvptx64", "r600", "sparc", "ve"})
    if (march.starts_with(triple))
      return triple;
  return "x86";
}

} // namespace recheck::formats
