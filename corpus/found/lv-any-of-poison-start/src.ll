define i8 @f(i8 %x) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ %iv.next, %loop ], [ 0, %entry ]
  %phi = phi i8 [ %sel, %loop ], [ %x, %entry ]
  %cmp = icmp ugt i8 1, 0
  %sel = select i1 %cmp, i8 0, i8 %phi
  %iv.next = add i8 %iv, 1
  %cmp2 = icmp eq i8 %iv.next, 0
  br i1 %cmp2, label %exit, label %loop

exit:
  ret i8 %sel
}
