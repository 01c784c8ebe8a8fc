define void @f(ptr %p) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 8, %entry ], [ %iv.next, %loop ]
  %zext = zext i8 %iv to i16
  %gep = getelementptr i16, ptr %p, i16 %zext
  store i8 0, ptr %gep, align 1
  %iv.next = sub nuw i8 %iv, 1
  %cmp = icmp sgt i8 %iv.next, 0
  br i1 %cmp, label %loop, label %exit

exit:
  ret void
}
