declare void @g(i32)

define double @scale(double %x) nounwind {
  %r = fmul double %x, 3.14159
  ret double %r
}

declare void @h(ptr)

define void @pick(i32 %x) nounwind {
entry:
  %p = alloca i32
  switch i32 %x, label %out [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %c
    i32 3, label %a
    i32 4, label %d
  ]
a:
  call void @g(i32 7)
  br label %out
b:
  call void @h(ptr %p)
  br label %out
c:
  call void @k()
  br label %out
d:
  call void @g(i32 3)
  br label %out
out:
  ret void
}

declare void @k() nounwind
