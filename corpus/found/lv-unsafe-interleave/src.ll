define void @f(ptr %p, i8 %x) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %gep = getelementptr i8, ptr %p, i8 %iv
  store i8 1, ptr %gep, align 1
  %add = add i8 %iv, 4
  %gep2 = getelementptr i8, ptr %p, i8 %add
  store i8 0, ptr %gep2, align 1
  %iv.next = add i8 %iv, 1
  %cmp = icmp uge i8 %iv.next, %x
  br i1 %cmp, label %exit, label %loop

exit:
  ret void
}
