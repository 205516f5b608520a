; RUN: opt -passes='print<cost-model>' -disable-output < %s 2>&1 | FileCheck %s
define i8 @square(i8 %x) {
  %y = mul i8 %x, %x
  ret i8 %y
}
