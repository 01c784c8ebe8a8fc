define void @f(i1 %x, ptr %p) {
entry:
  br label %loop

loop:
  br i1 false, label %bb, label %exit

bb:
  br i1 %x, label %bb2, label %latch

bb2:
  br label %latch

latch:
  %phi = phi i8 [ 0, %bb ], [ 0, %bb2 ]
  store i8 %phi, ptr %p, align 1
  br label %loop

exit:
  ret void
}
