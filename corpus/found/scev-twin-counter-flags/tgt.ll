define void @f(i8 %x, ptr %p) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ %x, %entry ], [ %iv.next, %latch ]
  %cmp = icmp ugt i8 %x, 1
  %cmp2 = icmp sgt i8 %iv, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  br i1 %sel, label %latch, label %exit

latch:
  store i8 %iv, ptr %p, align 1
  %iv.next = add nsw i8 %iv, -1
  br label %loop

exit:
  ret void
}
