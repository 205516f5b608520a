; RUN: opt -S -passes=instcombine < %s | FileCheck %s
@limit = global i32 40
define i32 @double(i32 %x) nounwind {
entry:
  %y = add i32 %x, %x
  ret i32 %y, !note !0
}
!0 = !{!"kept"}
