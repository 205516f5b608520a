; RUN: llc -mtriple=riscv64 < %s | FileCheck %s --check-prefixes=CHECK,RV64I
; RUN: llc -mtriple=riscv64 -mattr=+zbb < %s | FileCheck %s --check-prefixes=CHECK,ZBB

define i64 @add(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  ret i64 %sum
}

define i64 @and_not(i64 %a, i64 %b) {
  %not = xor i64 %b, -1
  %and = and i64 %a, %not
  ret i64 %and
}
