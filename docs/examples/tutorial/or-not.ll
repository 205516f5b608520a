; RUN: llc -mtriple=riscv64 < %s | FileCheck %s

define i64 @or_not(i64 %a, i64 %b) nounwind {
  %not = xor i64 %b, -1
  %or = or i64 %a, %not
  ret i64 %or
}
