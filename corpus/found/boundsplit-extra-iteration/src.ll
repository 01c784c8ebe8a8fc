define i8 @f() {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %latch ]
  %cmp = icmp slt i8 %iv, 1
  br i1 %cmp, label %bb, label %bb2

bb:
  br label %latch

bb2:
  br label %latch

latch:
  %iv.next = add i8 %iv, 1
  %cmp2 = icmp sge i8 %iv, 0
  br i1 %cmp2, label %exit, label %loop

exit:
  ret i8 %iv
}
