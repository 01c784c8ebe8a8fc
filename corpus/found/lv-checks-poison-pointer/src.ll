define void @f(ptr %p, ptr %p2) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %latch ]
  %iv.next = add i8 %iv, 1
  br i1 false, label %bb, label %bb2

bb:
  store i8 0, ptr %p, align 1
  br label %latch

bb2:
  store i8 0, ptr %p2, align 1
  br label %latch

latch:
  %cmp = icmp eq i8 %iv.next, 0
  br i1 %cmp, label %exit, label %loop

exit:
  ret void
}
