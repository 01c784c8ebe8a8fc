define i8 @f(i8 %x, i8 %x2) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ %x, %entry ], [ %iv.next, %latch ]
  %phi = phi i8 [ 0, %entry ], [ %add, %latch ]
  %cmp = icmp ule i8 %iv, 1
  br i1 %cmp, label %latch, label %exit

latch:
  %iv.next = add i8 %iv, 1
  %add = add i8 %phi, %x2
  br label %loop

exit:
  ret i8 %phi
}
