define void @f(i8 %x) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %latch ]
  %iv.next = add i8 %iv, 1
  br i1 false, label %bb, label %exit

exit:
  ret void

bb:
  %cmp = icmp ugt i8 %x, %iv
  br i1 %cmp, label %latch, label %exit2

exit2:
  ret void

latch:
  %cmp2 = icmp eq i8 %iv.next, 1
  br i1 %cmp2, label %exit3, label %loop

exit3:
  ret void
}
