; RUN: opt -S -passes=instsimplify < %s | FileCheck %s

define i32 @sum() {
  %a = add i32 1, 10
  %b = add i32 %a, 0
  %c = add i32 %b, 0
  %d = add i32 %c, 0
  %e = add i32 %d, 0
  %f = add i32 %e, 100
  ret i32 %f
}
