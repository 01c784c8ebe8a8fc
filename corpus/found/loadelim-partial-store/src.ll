define void @f(i16 %x, ptr %p, ptr %p2) {
entry:
  br label %loop

loop:
  %iv = phi i16 [ %iv.next, %loop ], [ 0, %entry ]
  %iv.next = add i16 %iv, 1
  %gep = getelementptr i16, ptr %p, i16 %iv
  %gep2 = getelementptr i8, ptr %gep, i16 1
  store i8 0, ptr %gep2, align 1
  %ld = load i16, ptr %gep, align 2
  store i16 %ld, ptr %p2, align 2
  %gep3 = getelementptr i16, ptr %p, i16 %iv.next
  store i16 0, ptr %gep3, align 2
  %cmp = icmp eq i16 %iv.next, %x
  br i1 %cmp, label %exit, label %loop

exit:
  ret void
}
