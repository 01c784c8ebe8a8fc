define void @f(i8 %x, ptr %p, ptr %p2, ptr %p3) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %gep = getelementptr i8, ptr %p, i8 %iv
  %ld = load i8, ptr %p, align 1
  %mul = mul i8 %ld, 0
  store i8 %mul, ptr %p2, align 1
  %gep2 = getelementptr i8, ptr %p3, i8 %iv
  store i8 1, ptr %gep, align 1
  %ld2 = load i8, ptr %gep, align 1
  store i8 %ld2, ptr %gep2, align 1
  %iv.next = add i8 %iv, 1
  %cmp = icmp sge i8 %iv.next, %x
  br i1 %cmp, label %exit, label %loop

exit:
  ret void
}
