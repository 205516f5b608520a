define <2 x i8> @g(ptr addrspace(1) %p, i64) {
entry:
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %0
  %v = load <2 x i8>, ptr addrspace(1) %q, align 1
  br label %next

next:
  %phi = phi <2 x i8> [ %v, %entry ]
  %n = tail call i32 (ptr, ...) @printf(ptr @s, i1 false,
                                        i32 3), !dbg !1
  %r = shufflevector <2 x i8> %phi, <2 x i8> splat (i8 1), <2 x i32> <i32 0, i32 3>
  store volatile <2 x i8> %r, ptr addrspace(1) %p
  ret <2 x i8> %r
}
