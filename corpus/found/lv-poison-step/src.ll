define void @f(ptr %p, i8 %x, i8 %x2) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %phi = phi i8 [ 0, %entry ], [ %add, %loop ]
  %gep = getelementptr i8, ptr %p, i8 %iv
  store i8 %phi, ptr %gep, align 1
  %iv.next = add i8 %iv, 1
  %add = add i8 %phi, %x2
  %cmp = icmp sle i8 %x, %iv.next
  br i1 %cmp, label %exit, label %loop

exit:
  ret void
}
