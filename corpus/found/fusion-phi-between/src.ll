define i8 @f() {
entry:
  br label %loop

loop:
  %cmp = icmp ult i8 0, 0
  br i1 %cmp, label %loop, label %bb

bb:
  %phi = phi i8 [ 0, %loop ]
  br label %loop2

loop2:
  br label %latch

latch:
  %cmp2 = icmp uge i8 0, 0
  br i1 %cmp2, label %exit, label %loop2

exit:
  ret i8 %phi
}
