define i8 @f(i8 %x, i8 %x2) {
entry:
  %and = and i8 %x2, 1
  %add = add i8 %and, 1
  br label %loop

loop:
  %phi = phi i8 [ %x, %entry ], [ %add2, %latch ]
  %cmp = icmp sgt i8 0, %phi
  br i1 %cmp, label %latch, label %exit

latch:
  %add2 = add i8 %phi, %add
  br label %loop

exit:
  ret i8 %phi
}
