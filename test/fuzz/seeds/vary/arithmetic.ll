define i1 @f(i8 noundef %x, i8 %y, <2 x float> %v) nounwind {
  %not = xor i8 %x, -1
  %and = and i8 %not, %y
  %wide = zext nneg i8 %and to i32
  %min = call i32 @llvm.umin.i32(i32 %wide, i32 7)
  %sum = fadd nsz <2 x float> %v, <float 1.0, float 2.0>
  %c = icmp slt i32 %min, 0
  %r = select i1 %c, i1 true, i1 %c
  ret i1 %r
}
