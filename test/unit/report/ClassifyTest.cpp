#include "recheck/support/Text.h"
#include "recheck/testfile/Ownership.h"
#include "recheck/testfile/TestFile.h"
#include "report/classify/Compare.h"

#include <doctest/doctest.h>

using namespace recheck;
using namespace recheck::report;

namespace {

using formats::LanguageOfCheckedCode;

constexpr FunctionTargetAndSignature ir{LanguageOfCheckedCode::IR};
constexpr FunctionTargetAndSignature text{LanguageOfCheckedCode::None};

constexpr FunctionTargetAndSignature
assembly(StringRef target, StringRef definition = "define void @f() {") {
  return {LanguageOfCheckedCode::Assembly, target, definition};
}

constexpr FunctionTargetAndSignature x86 = assembly("x86_64");
constexpr FunctionTargetAndSignature aarch64 = assembly("aarch64");
constexpr FunctionTargetAndSignature riscv = assembly("riscv64");
constexpr FunctionTargetAndSignature power = assembly("ppc64");
constexpr FunctionTargetAndSignature amdgpu = assembly("amdgcn");

/// Each line is a `-NEXT` check, unless it starts with a suffix and a colon.
struct Function {
  explicit Function(StringRef patterns) {
    std::string text;
    for (StringRef line : splitLines(patterns))
      text += (startsWithAny(line, {":", "-"}) ? "; C" : "; C-NEXT: ") +
              line.str() + "\n";
    Lines lines = testfile::TestFile(text).lines();
    assignOwners(lines, testfile::HowFileCheckReadsChecks{{"C"}});
    document = testfile::Document(std::move(lines));
    checks = document.checksOf({"C"});
  }

  testfile::Document document;
  std::vector<const Check *> checks;
};

FunctionChange compare(const FunctionTargetAndSignature &around, StringRef olds,
                       StringRef news) {
  return compareChecks({Function(olds).checks, around},
                       {Function(news).checks, around},
                       WhetherToComputeDiffs::Diffs);
}

/// The class and the flags.
std::string verdict(const FunctionTargetAndSignature &around, StringRef olds,
                    StringRef news) {
  FunctionChange change = compare(around, olds, news);
  std::string words = nameOf(change.changeClass).key.str();
  for (const ReviewFlag &flag : change.flags)
    words += " " + flag.name().key.str();
  return words;
}

std::string opcodesIn(const FunctionTargetAndSignature &around,
                      StringRef patterns) {
  Function function(patterns);
  std::string opcodes;
  for (const StatementReadFromChecks &each :
       readListing(function.checks, around).statements)
    if (each.isInstruction())
      opcodes += each.opcode + " ";
  return opcodes;
}

} // namespace

TEST_CASE("only instructions have an opcode") {
  CHECK(opcodesIn(assembly(""), R"(f:
# %bb.0: # %entry
.cfi_def_cfa_offset 16
.LBB0_1: # %loop
LBB0_2:
// kill: def $w0 killed $w0
@ %bb.1:
pshufd {{.*#+}} xmm0 = xmm0[1,1,1,1]
{vex} vpdpbusd %xmm2, %xmm1, %xmm0
lock addl $1, (%rdi)
@%p1 bra $L__BB0_2;
b.ne .LBB0_1
ret{{[l|q]}})") == "pshufd vpdpbusd addl bra b.ne ret ");
  CHECK(opcodesIn(assembly("hexagon"), R"({
r0 = add(r1,r2)
if (p0) jump .LBB0_1
} :endloop0
{ memw(r0+#0) = r1
r2 = memw(r1+#4) })") == "add jump store load ");
  CHECK(opcodesIn(ir, R"(define i32 @f(
-SAME: i32 [[X:%.*]]) {
[[ENTRY:.*:]]
[[A:%.*]] = add nsw i32 [[X]], 1
[[B:%.*]] = tail call i32 asm "mov $0 = $1", ""()
call void asm "a = b", ""()
#dbg_value(i32 [[A]], [[META1:![0-9]+]], !DIExpression(), [[META2]])
switch i32 [[A]], label [[D:%.*]] [
i32 0, label [[E:%.*]]
]
exit:
ret i32 [[A]])") == "add call call switch ret ");
  CHECK(opcodesIn(ir, R"(name: f
bb.0 (%ir-block.0):
liveins: $edi
[[COPY:%[0-9]+]]:gr32 = COPY $edi
BUNDLE implicit-def $eax, implicit [[COPY]] {
renamable $eax, dead $eflags = nsw ADD32rr [[COPY]], [[COPY]]
}
frame-setup CFI_INSTRUCTION def_cfa_offset 16
RET 0, $eax)") == "COPY ADD32rr RET ");
  CHECK(opcodesIn(text, "Cost Model: Found costs of 1").empty());
}

TEST_CASE("counts come before all else") {
  CHECK(verdict(x86, "f:\nretq", "f:\nnop\nretq") == "more");
  CHECK(verdict(x86, "nop\nretq", ".p2align 4\n# a\nretq") == "fewer");
  CHECK(verdict(x86, "", "retq") == "added");
  CHECK(verdict(x86, "retq", "") == "removed checks-lost");
}

TEST_CASE("a value may be renamed only where the checks define it") {
  CHECK(verdict(ir, "[[A:%[0-9]+]] = add i32 [[X]], 1\nret i32 [[A]]",
                "[[B:%.*]] = add i32 [[X]], 1\nret i32 [[B]]") == "renamed");
  CHECK(verdict(ir, "%2.sub_xmm = COPY %1",
                "[[C:%[0-9]+]].sub_xmm = COPY %1") == "renamed");
  CHECK(verdict(ir, "[[R:%.*]] = sdiv i32 [[X:%.*]], [[Y:%.*]]",
                "[[R:%.*]] = sdiv i32 [[Y:%.*]], [[X:%.*]]") == "different");
  CHECK(verdict(ir, "@g(i8 [[X]], i8 [[Y]])", "@g(i8 [[Y]], i8 [[X]])") ==
        "different");
  CHECK(verdict(ir, "%x, %y {n = 1}", "%y, %x {n = 1}") == "different");
  CHECK(verdict(ir, "ret i32 [[X:%.*]]", "ret i32 [[Y:%.*]]") == "different");
  CHECK(verdict(ir, "define i32 @f(i32 [[X:%.*]]) {\nret i32 [[X]]",
                "define i32 @f(i32 [[Y:%.*]]) {\nret i32 [[Y]]") == "renamed");
  CHECK(verdict(ir, "br i1 %c, label [[A:%.*]], label [[B:%.*]]\na:\nb:",
                "br i1 %c, label [[B:%.*]], label [[A:%.*]]\na:\nb:") ==
        "different");
  CHECK(verdict(ir, "br label [[A_1:%.*]]\na.1:", "br label [[B:%.*]]\nb:") ==
        "renamed");
}

TEST_CASE("checks of MLIR are as sound") {
  auto function = [](StringRef body) {
    return ("-LABEL: func.func @f(\n-SAME: %[[A:[^:]+]]: i32,\n"
            "-SAME: %[[B:[^:]+]]: i32) {\n" +
            body)
        .str();
  };
  std::string old = function("%[[Q:.*]] = arith.divsi %[[A]], %[[B]] : i32\n"
                             "memref.store %[[Q]], %m[] : memref<i32>\n"
                             "%[[L:.*]] = memref.load %n[] : memref<i32>");
  CHECK(verdict(ir, old, replaceAll(old, "[[Q", "[[R")) == "renamed");
  CHECK(verdict(ir, old, replaceAll(old, "%[[A]], %[[B]]", "%[[B]], %[[A]]")) ==
        "different");
  CHECK(verdict(ir, old,
                function("%[[Q:.*]] = arith.divsi %[[A]], %[[B]] : i32\n"
                         "%[[L:.*]] = memref.load %n[] : memref<i32>\n"
                         "memref.store %[[Q]], %m[] : memref<i32>")) ==
        "reordered memory-reordered");
  CHECK(verdict(ir, "%[[S:.*]] = arith.addi %a, %b overflow<nsw> : i32",
                "%[[S:.*]] = arith.addi %a, %b : i32") ==
        "different flags-dropped");
  CHECK(verdict(ir, "my.launch %a\nreturn", "return") == "fewer effect-lost");
}

TEST_CASE("the registers of a calling convention stay") {
  StringRef old = "movl (%rdi), %ecx\nmovb %cl, (%rsi)";
  CHECK(verdict(x86, old, "movl (%rdi), %r8d\nmovb %r8b, (%rsi)") == "renamed");
  CHECK(verdict(x86, old, "movl (%rsi), %ecx\nmovb %cl, (%rdi)") ==
        "different");
  // The caller's `%rbx` would be lost.
  CHECK(verdict(x86, old, "movl (%rdi), %ebx\nmovb %bl, (%rsi)") ==
        "different");

  StringRef viaA0 = "li a0, 1\nsw a0, 0(sp)\n";
  StringRef viaA2 = "li a2, 1\nsw a2, 0(sp)\n";
  CHECK(verdict(riscv, viaA0, viaA2) == "renamed");
  CHECK(verdict(assembly("riscv64", "define i32 @f() {"), viaA0, viaA2) ==
        "different");
  CHECK(verdict(assembly("riscv64", ""), viaA0, viaA2) == "different");
  CHECK(verdict(riscv, viaA0.str() + "tail g", viaA2.str() + "tail g") ==
        "different");
  CHECK(verdict(assembly("aarch64", "define void @f(float %a, float %b) {"),
                "fmla s1, s0, s0\nstr s1, [sp]",
                "fmla s2, s0, s0\nstr s2, [sp]") == "different");
  CHECK(verdict(x86, "movl $7, %edx\nmovl %edx, (%rsp)\ndivl %edi",
                "movl $7, %ecx\nmovl %ecx, (%rsp)\ndivl %edi") == "different");
  CHECK(verdict(assembly("mips"), "li $2, 1\nsw $2, 0($4)",
                "li $3, 1\nsw $3, 0($4)") == "different");
}

TEST_CASE("only a known convention frees a register") {
  auto renamed = [](StringRef target, StringRef definition, StringRef to,
                    StringRef command = "") {
    FunctionTargetAndSignature context = assembly(target, definition);
    context.command = command;
    StringRef old = "movl (%rdi), %r11d\nmovl %r11d, 4(%rdi)\nretq";
    return verdict(context, old, replaceAll(old, "r11d", to)) == "renamed";
  };
  StringRef plain = "define void @f(ptr %p) {";
  CHECK(renamed("x86_64-linux-gnu", plain, "esi"));
  CHECK(renamed("x86_64-pc-windows-msvc", plain, "r10d"));
  CHECK_FALSE(renamed("x86_64-pc-windows-msvc", plain, "esi"));
  CHECK_FALSE(renamed("x86_64-unknown-newos", plain, "r10d"));
  CHECK_FALSE(renamed("x86_64", plain, "r10d", "llc -enable-ipra"));
  CHECK_FALSE(renamed("x86_64", "", "r10d"));
  CHECK(renamed(
      "x86_64",
      R"(define internal fastcc void @f(ptr %p) #0 {"target-cpu"="atom")",
      "r10d"));
  for (StringRef definition :
       {"define preserve_mostcc void @f(ptr %p) {",
        "define cc 99 void @f(ptr %p) {", "define win64cc void @f(ptr %p) {",
        "define void @f(ptr %p, ptr nest %n) {",
        R"(define void @f(ptr %p) "no_caller_saved_registers" {)"})
    CHECK_FALSE(renamed("x86_64", definition, "r10d"));

  StringRef vector = "ldr q24, [x0]\nstr q24, [x1]";
  std::string other = replaceAll(vector, "q24", "q16");
  CHECK(verdict(aarch64, vector, other) == "renamed");
  for (StringRef definition : {"define aarch64_vector_pcs void @f() {",
                               "define void @f(<vscale x 4 x i32> %v) {"})
    CHECK(verdict(assembly("aarch64", definition), vector, other) ==
          "different");
}

TEST_CASE("only known instructions let others be renamed or moved") {
  auto renamedBefore = [](const FunctionTargetAndSignature &around,
                          StringRef code, StringRef from, StringRef to,
                          StringRef last) {
    std::string old = (code + "\n" + last).str();
    return verdict(around, old, replaceAll(old, from, to));
  };
  StringRef size = "mov x15, #256\nstr x15, [x0]";
  CHECK(renamedBefore(aarch64, size, "x15", "x14", "ret") == "renamed");
  CHECK(renamedBefore(aarch64, size, "x15", "x14", "bl __chkstk") ==
        "different");
  CHECK(renamedBefore(aarch64, size, "x15", "x14", "newop x0") == "different");
  CHECK(renamedBefore(aarch64, "ldr x16, [x0]", "x16", "x9", "br x16") ==
        "different");
  StringRef load = "vmovaps (%rdi), %ymm7";
  CHECK(renamedBefore(x86, load, "ymm7", "ymm8",
                      "vmovaps %ymm7, (%rsi)\nvzeroupper\nretq") == "renamed");
  CHECK(renamedBefore(x86, load, "ymm7", "ymm8",
                      "vzeroupper\nvmovaps %ymm7, (%rsi)\nretq") ==
        "different");

  auto exchanged = [](const FunctionTargetAndSignature &around, StringRef a,
                      StringRef b, StringRef last) {
    return verdict(around, (a + "\n" + b + "\n" + last).str(),
                   (b + "\n" + a + "\n" + last).str());
  };
  CHECK(exchanged(x86, "addl $1, %ecx", "vucomxss %xmm0, %xmm1", "sete %al") ==
        "different");
  CHECK(exchanged(amdgpu, "s_mov_b32 flat_scratch_lo, s7",
                  "flat_store_dword v[0:1], v2", "s_endpgm") == "different");
  CHECK(exchanged(assembly("riscv32"), "li a1, 0", "sd a0, 0(a2)", "ret") ==
        "different");
  CHECK(exchanged(riscv, "li a1, 0", "sd a0, 0(a2)", "ret") == "reordered");
}

TEST_CASE("code that could not be assembled is no renaming") {
  auto renamed = [](const FunctionTargetAndSignature &around, StringRef old,
                    StringRef from, StringRef to) {
    return verdict(around, old, replaceAll(old, from, to));
  };
  CHECK(renamed(x86, "movq (%rdi), %r8\nmovq %r8, (%rsi)", "r8", "r16") ==
        "different");
  CHECK(renamed(x86, "movzbl %ch, %edx\nmovl %edx, (%rsi)", "edx", "r8d") ==
        "different");
  CHECK(renamed(aarch64, "ldr q3, [x0]\ntbl v0.16b, { v2.16b, v3.16b }, v1.16b",
                "3", "5") == "different");
  CHECK(verdict(amdgpu, "ds_read_b64 v[2:3], v0\nds_write_b64 v0, v[2:3]",
                "ds_read_b64 v[3:4], v0\nds_write_b64 v0, v[3:4]") ==
        "different");
  CHECK(verdict(ir, "%p = phi i8 [ 0, %a ]\n%s = add i8 %x, 1",
                "%s = add i8 %x, 1\n%p = phi i8 [ 0, %a ]") == "different");
}

TEST_CASE("a fold explains the operands next to it") {
  CHECK(verdict(riscv, "addi a0, a0, 1\naddi a0, a0, 2", "addi a0, a0, 3") ==
        "fewer");
  CHECK(verdict(riscv, "addi a1, a0, 8\nld a0, 0(a1)", "ld a0, 8(a0)") ==
        "fewer");
  CHECK(verdict(riscv, "addi a1, a0, 8\nld a0, 0(a1)\nslli a2, a2, 1",
                "ld a0, 8(a0)\nslli a2, a2, 2") == "fewer operands-changed");
}

TEST_CASE("a spill is one with or without its comment") {
  StringRef bare = "sd ra, 8(sp)";
  std::string commented = bare.str() + " # 8-byte Folded Spill";
  CHECK(verdict(riscv, bare, commented) == "other-lines");
  CHECK(verdict(riscv, commented, bare) == "different");
}

TEST_CASE("PowerPC's numbers are registers or constants by their opcode") {
  StringRef old = "li 5, 5\nstd 5, 8(1)";
  CHECK(verdict(power, old, "li 6, 5\nstd 6, 8(1)") == "renamed");
  CHECK(verdict(power, old, "li 6, 6\nstd 6, 8(1)") == "different");
  CHECK(verdict(power, old.str() + "\nunknown 5",
                "li 6, 5\nstd 6, 8(1)\nunknown 5") == "different");
}

TEST_CASE("a reordering keeps what each instruction reads") {
  CHECK(verdict(aarch64, "mov x0, x1\nmov x2, x3", "mov x2, x3\nmov x0, x1") ==
        "reordered");
  CHECK(verdict(aarch64, "mov x0, x1\nmov w1, w3", "mov w1, w3\nmov x0, x1") ==
        "different");
  CHECK(verdict(aarch64, "neg x0, x1\nclz x2, x3", "clz x4, x3\nneg x0, x1") ==
        "different");
  CHECK(verdict(aarch64, "ldr x8, [x0], #8\nmov x1, x0",
                "mov x1, x0\nldr x8, [x0], #8") == "different");
  CHECK(verdict(x86, "addl $1, %eax\ncmpl $2, %ecx\nsete %dl",
                "cmpl $2, %ecx\naddl $1, %eax\nsete %dl") == "different");
  CHECK(verdict(x86, "movl $1, %eax\n.LBB0_1:", ".LBB0_1:\nmovl $1, %eax") ==
        "different");
  CHECK(verdict(amdgpu, "v_mov_b32 v1, 0\nv_lshl_b64 v[2:3], v[0:1], 1",
                "v_lshl_b64 v[2:3], v[0:1], 1\nv_mov_b32 v1, 0") ==
        "different");
  CHECK(verdict(x86, "movl $3, %eax\nimull %ecx",
                "imull %ecx\nmovl $3, %eax") == "different");
  CHECK(verdict(ir, "running a\nrunning b", "running b\nrunning a") ==
        "different");
  CHECK(verdict(ir, "$w0 = COPY $w1\n$x1 = COPY $x2",
                "$x1 = COPY $x2\n$w0 = COPY $w1") == "different");
  CHECK(verdict(ir, "%a = neg %x\n%b = not %y\nret %a, %b",
                "%c = not %y\n%d = neg %x\nret %d, %c") == "reordered");
}

TEST_CASE("nothing moves past what gives its memory a meaning") {
  auto exchanged = [](const FunctionTargetAndSignature &around, StringRef a,
                      StringRef b) {
    return verdict(around, (a + "\n" + b).str(), (b + "\n" + a).str());
  };
  StringRef spill = "movq %rdi, -8(%rsp) # 8-byte Spill";
  CHECK(exchanged(x86, spill, "movq -8(%rsp), %rax") == "different");
  CHECK(exchanged(x86, spill, "movq (%rsi), %rax") == "reordered");
  CHECK(exchanged(aarch64, "ldr x0, [x29, #-8]", "add sp, sp, #32") ==
        "different");
  CHECK(exchanged(aarch64, "ldr x0, [sp]", "ldr x1, [sp, #8]") == "reordered");
  CHECK(exchanged(ir, "%a = load i8, ptr %p",
                  "call void @llvm.lifetime.end.p0(ptr %p)") == "different");
  CHECK(exchanged(ir, "%s = call ptr @llvm.stacksave.p0()",
                  "%p = alloca i8, i32 %n") == "different");
  CHECK(exchanged(ir, "call void @g()", "%q = sdiv i8 %x, %y") == "different");
  CHECK(exchanged(ir, "call void @llvm.ubsantrap(i8 0)",
                  "%q = sdiv i8 %x, %y") == "different");
  CHECK(verdict(riscv, "addi a1, sp, 8\nld a0, 0(a1)\naddi sp, sp, 16",
                "addi a1, sp, 8\naddi sp, sp, 16\nld a0, 0(a1)") ==
        "different");
  CHECK(exchanged(ir, "call void @g()", "%q = add i8 %x, %y") == "reordered");
}

TEST_CASE("a fence is lost also if the test names no target") {
  CHECK(verdict(assembly(""), "mfence\nretq", "retq") == "fewer effect-lost");
  CHECK(verdict(assembly(""), "dmb ish\nret", "ret") == "fewer effect-lost");
}

TEST_CASE("unwinding information keeps its registers and its order") {
  CHECK(verdict(x86, ".cfi_def_cfa_offset 16\ncallq g",
                "callq g\n.cfi_def_cfa_offset 16") == "different");
  CHECK(verdict(x86, "nop\n.cfi_def_cfa_offset 16",
                "nop\n.cfi_adjust_cfa_offset 24") == "different");
  StringRef old = "nop\n.cfi_offset w30, -8\n.cfi_offset w19, -16";
  CHECK(verdict(aarch64, old, "nop\n.cfi_offset w19, -16") == "different");
  CHECK(verdict(aarch64, "nop\n.cfi_offset w19, -16", old) == "different");
  CHECK(verdict(x86, "pushq %rax\n.cfi_def_cfa_offset 16",
                ".cfi_def_cfa_offset 16\npushq %rax") == "different");
  CHECK(verdict(x86, ".cfi_def_cfa_offset 16\nmovl $1, %eax\nmovq (%rdi), %rdx",
                ".cfi_def_cfa_offset 16\nmovq (%rdi), %rdx\nmovl $1, %eax") ==
        "reordered");
  CHECK(
      verdict(aarch64, old, "nop\n.cfi_offset w19, -8\n.cfi_offset w30, -16") ==
      "different");
  CHECK(verdict(x86, ".cfi_def_cfa_offset 16\nnop\n.cfi_def_cfa_offset 8",
                ".cfi_def_cfa_offset 8\nnop\n.cfi_def_cfa_offset 16") ==
        "different");
}

TEST_CASE("a capture that demands less is no renaming") {
  CHECK(verdict(ir, "[[A:%.*]] = freeze i8 %x\nret i8 [[A]]",
                "[[A:%.*]] = freeze i8 %x\nret i8 [[A:%.*]]") ==
        "different checks-weakened");
  CHECK(verdict(ir, "ret i8 [[N:-[0-9]+]]", "ret i8 [[N:[0-9]+]]") ==
        "different");
}

TEST_CASE("only a kernel of AMDGPU may use what a callee saves") {
  StringRef old = "v_mov_b32 v1, 0\nds_write_b32 v0, v1";
  std::string other = replaceAll(old, "v1", "v40");
  CHECK(verdict(amdgpu, old, other) == "different");
  CHECK(verdict(assembly("amdgcn", "define amdgpu_kernel void @f() {"), old,
                other) == "renamed");
}

TEST_CASE("a saved instruction hides no other change") {
  StringRef old = "mv a2, a0\ndiv a0, a2, a1";
  CHECK(verdict(riscv, old, "div a0, a0, a1") == "fewer");
  CHECK(verdict(riscv, old, "div a0, a1, a0") == "fewer operands-changed");
  CHECK(verdict(x86, "vmovaps %xmm0, %xmm2\nvsubps %xmm1, %xmm2, %xmm0",
                "vsubps %xmm0, %xmm1, %xmm0") == "fewer operands-changed");
  CHECK(verdict(riscv, "nop\namoadd.w.aqrl a0, a1, (a0)",
                "amoadd.w a0, a1, (a0)") == "fewer operands-changed");
  CHECK(verdict(ir,
                "%s = call i32 @llvm.aarch64.stxr.p0(i64 0, ptr %p)\nret void",
                "ret void") == "fewer effect-lost");
}

TEST_CASE("a changed constant is never harmless") {
  StringRef pand = "pand .LCPI0_0(%rip), %xmm0";
  CHECK(verdict(x86, pand, pand.str() + " # [1,2]") == "other-lines");
  CHECK(verdict(x86, pand.str() + " # [1,2]", pand.str() + " # [1,3]") ==
        "different");
  CHECK(verdict(x86, "movl $9, %eax\n# imm = 0x9",
                "movl $9, %eax\n# imm = 0x8") == "different");
  CHECK(verdict(x86, pand, "pand .LCPI3_0(%rip), %xmm0") == "renamed");
  CHECK(verdict(x86, pand, "pand .LCPI0_1(%rip), %xmm0") == "different");
  CHECK(verdict(x86, "retq\n.cfi_offset 8", "retq\n.cfi_offset 16") ==
        "different");
  CHECK(verdict(ir, "[[A:%.*]] = add i8 %x, [[N:4]]",
                "[[A:%.*]] = add i8 %x, [[N:5]]") == "different");
  CHECK(verdict(aarch64, "ldr q0, .LCPI0_0", "ldr q0, .LCPI0_1") ==
        "different");
  CHECK(verdict(amdgpu, "s_endpgm\n; NumVgprs: 32", "s_endpgm") == "different");
  CHECK(verdict(x86, ".long 0 # float 0", ".long 0 # float 1") == "different");
  CHECK(verdict(text, "cost of 1", "cost of 2") == "different");
  CHECK(verdict(text, "cost of 1", "cost  of 1") == "other-lines");
}

TEST_CASE("each flag finds its line") {
  auto flagged = [](const FunctionTargetAndSignature &around, StringRef olds,
                    StringRef news) {
    std::string words;
    for (const ReviewFlag &flag : compare(around, olds, news).flags)
      words += fmt::format("{} {}{};", flag.name().key,
                           flag.side == ReviewFlag::Side::Old ? '-' : '+',
                           flag.line);
    return words;
  };
  CHECK(flagged(x86, "callq f\nretq", "callq f\njmp memcpy") == "new-call +2;");
  CHECK(flagged(ir, "ret i8 0", "%a = call i8 @llvm.abs.i8(i8 0)\nret i8 %a")
            .empty());
  CHECK(flagged(riscv, "ret", "nop\nsd s0, 8(sp) # 8-byte Folded Spill\nret") ==
        "new-spill +2;");
  CHECK(
      flagged(riscv, "sd s0, 8(sp) # 8-byte Folded Spill\nret", "ret").empty());
  CHECK(flagged(riscv, "nop\nsd s0, 8(a0)\nret", "nop\nret") ==
        "effect-lost -2;");
  CHECK(flagged(ir, "fence acquire\nret void", "ret void") ==
        "effect-lost -1;");
  CHECK(flagged(aarch64, "csel x0, x1, x2, eq",
                "nop\nb.eq .LBB0_1\n.LBB0_1:") == "new-branch +2;");
  CHECK(flagged(x86, "paddd %xmm1, %xmm0",
                "addl %esi, %edi\naddl %ecx, %edx") == "vectors-lost -1;");
  CHECK(flagged(ir, "%a = fadd nnan nsz float %x, %y",
                "%a = fadd nsz float %x, %y") == "flags-dropped +1;");
  CHECK(flagged(ir, "%a = fadd nnan float %x, %y",
                "%a = fadd fast float %x, %y") == "flags-added +1;");
  CHECK(flagged(ir, "%a = mul i8 %x, 2", "%a = shl nsw i8 %x, 1") ==
        "flags-added +1;");
  CHECK(flagged(ir, "%a = mul nsw i8 %x, 2", "%a = shl nsw i8 %x, 1").empty());
  CHECK(flagged(ir, "%a = load ptr, ptr %p",
                "%a = load ptr, ptr %p, !nonnull !0") == "flags-added +1;");
  CHECK(flagged(ir, "call void @f(ptr nonnull %p, ptr %q)",
                "call void @f(ptr nonnull %p, ptr nonnull %q)") ==
        "flags-added +1;");
  CHECK(flagged(ir, "%a = call nonnull ptr @f()", "%a = call ptr @f()") ==
        "flags-dropped +1;");
  CHECK(flagged(ir, "%a = call ptr @f()", "%a = call ptr @f.nonnull()")
            .find("flags") == std::string::npos);
  CHECK(flagged(ir, "%a = neg i8 %x\nret i8 %a", "ret i8 poison") ==
        "became-unreachable +1;");
  CHECK(flagged(ir, "ret i8 undef", "ret i8 poison").empty());
  CHECK(flagged(x86, "f:\nincl %eax\nretq", "f:\nud2") ==
        "became-unreachable -3;");
  CHECK(flagged(x86, "nop\naddl %esi, %edi", "nop\n-DAG: addl %esi, %edi") ==
        "checks-weakened +2;");
  CHECK(flagged(x86, ": addl %esi, %edi", ": addl") == "checks-weakened +1;");
  CHECK(flagged(x86, "addl %esi, %edi", "addl {{.*}}, %edi") ==
        "checks-weakened +1;");
  CHECK(flagged(x86, "addl $4, %eax", "addl") == "checks-weakened +1;");
  CHECK(flagged(x86, "addl $4, %eax", "addl ${{[0-9]+}}, %eax") ==
        "checks-weakened +1;");
  CHECK(flagged(ir, "ret i64 [[Z]]", "ret i64") == "checks-weakened +1;");
  CHECK(flagged(ir, "ret i64 [[Z]]", "ret i64 {{%.*}}") ==
        "checks-weakened +1;");
  CHECK(
      flagged(x86, "movl (%rsp), %eax", "movl {{[0-9]+}}(%rsp), %eax").empty());
  CHECK(flagged(x86, "retl $4", "retl").empty());
  CHECK(flagged(riscv, "lw t0, 0(a0)\nsw a2, 0(a1)",
                "sw a2, 0(a1)\nlw t0, 0(a0)") == "memory-reordered +1;");
  CHECK(
      flagged(riscv, "lw t0, 0(a0)\nlw t1, 0(a1)", "lw t1, 0(a1)\nlw t0, 0(a0)")
          .empty());
  CHECK(flagged(riscv, "nop\nnop\nsub a0, a0, a1", "nop\nsub a0, a1, a0") ==
        "operands-changed +2;");
  CHECK(flagged(aarch64, "nop\nldp x8, x9, [x0]", "ldp x9, x8, [x0]") ==
        "operands-changed +1;");
  CHECK(flagged(riscv, "nop\nlw t0, 0(a0)\n.L1:\nsw a2, 0(a1)",
                "sw a2, 0(a1)\n.L1:\nlw t0, 0(a0)") == "memory-reordered +1;");
  CHECK(flagged(x86, ": nop\n-NOT: call\n: retq", ": nop\n: retq") ==
        "checks-lost -2;");
  CHECK(flagged(x86, "-NOT: call\n: retq", ": callq f\n: retq") ==
        "checks-lost -1;new-call +1;");
}

TEST_CASE("a check that may skip lines is another check") {
  FunctionChange change = compare(x86, "nop\nretq", "nop\n: retq");
  CHECK(change.changeClass == ChangeClass::Different);
  CHECK(change.diff ==
        std::vector<std::string>{" NEXT: nop", "-NEXT: retq", "+retq"});
}

TEST_CASE("an edit leaves out the opcodes that only moved") {
  CHECK(
      compare(x86, "push\nmovl\nsub\nnop\nret", "push\nxorl\nsub\nret").edits ==
      std::vector<OpcodeEdit>{{{"movl"}, {"xorl"}}, {{"nop"}, {}}});
  CHECK(compare(x86, "add\nsub\nret", "sub\nadd\nret").edits.empty());
}

TEST_CASE("a function's diff leaves out distant lines") {
  std::string above = "a\nb\nc\nd\ne\nf\ng\nh\n";
  CHECK(compare(x86, above + "old\nret", above + "new\nret").diff ==
        std::vector<std::string>{"@2 unchanged lines", " c", " d", " e", " f",
                                 " g", " h", "-old", "+new", " ret"});
}
