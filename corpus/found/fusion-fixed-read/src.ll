define void @f(ptr %p) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %iv.next = add i8 %iv, 1
  %gep = getelementptr i16, ptr %p, i8 %iv
  store i16 0, ptr %gep, align 2
  %cmp = icmp ult i8 %iv.next, 2
  br i1 %cmp, label %loop, label %loop2

loop2:
  %iv2 = phi i8 [ %iv2.next, %loop2 ], [ 0, %loop ]
  %gep2 = getelementptr i8, ptr %p, i8 1
  %ld = load i16, ptr %gep2, align 1
  %gep3 = getelementptr i16, ptr %p, i8 %iv2
  store i16 %ld, ptr %gep3, align 2
  %iv2.next = add i8 %iv2, 1
  %cmp2 = icmp ult i8 %iv2.next, 2
  br i1 %cmp2, label %loop2, label %exit

exit:
  ret void
}
