; RUN: llc -mtriple=riscv64 < %s | FileCheck %s

; The result is returned without a copy.
define i64 @same_bits(i64 %a, i64 %b) nounwind {
; CHECK-LABEL: same_bits:
; CHECK:      xor a0, a0, a1
; CHECK-NEXT: not a0, a0
; CHECK-NEXT: ret
  %differ = xor i64 %a, %b
  %same = xor i64 %differ, -1
  ret i64 %same
}
