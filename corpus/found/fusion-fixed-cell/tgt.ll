define void @f(ptr noalias %p, ptr %p2) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %iv2 = phi i8 [ %iv2.next, %loop ], [ 0, %entry ]
  store i8 %iv, ptr %p, align 1
  %iv.next = add i8 %iv, 1
  %cmp = icmp sle i8 %iv.next, 1
  %gep = getelementptr i8, ptr %p2, i8 %iv2
  %ld = load i8, ptr %p, align 1
  store i8 %ld, ptr %gep, align 1
  %iv2.next = add i8 %iv2, 1
  %cmp2 = icmp sgt i8 %iv2.next, 1
  br i1 %cmp2, label %exit, label %loop

exit:
  ret void
}
