source_filename = "<stdin>"

define i8 @f() {
entry:
  br label %loop

loop:
  br label %latch

latch:
  %cmp = icmp ult i8 0, 0
  %cmp2 = icmp uge i8 0, 0
  br i1 %cmp2, label %exit, label %loop

exit:
  %phi = phi i8 [ 0, %loop ]
  ret i8 %phi
}
