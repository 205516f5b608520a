; RUN: llc -mtriple=x86_64 < %s | FileCheck %s --check-prefixes=CHECK,SSE
; RUN: llc -mtriple=x86_64 -mattr=avx < %s | FileCheck %s --check-prefixes=CHECK,AVX
define float @sum(float %a, float %b, ptr %count) nounwind {
  store i32 1, ptr %count
  %c = fadd float %a, %b
  ret float %c
}
