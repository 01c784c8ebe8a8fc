define void @f(i8 %x, ptr %p) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ %x, %entry ], [ %iv.next, %latch ]
  %iv2 = phi i8 [ %x, %entry ], [ %iv2.next, %latch ]
  %cmp = icmp ult i8 1, %iv
  %cmp2 = icmp sgt i8 %iv, 0
  %sel = select i1 %cmp, i1 %cmp2, i1 false
  br i1 %sel, label %latch, label %exit

latch:
  store i8 %iv2, ptr %p, align 1
  %iv2.next = add nuw i8 %iv2, -1
  %iv.next = add i8 %iv, -1
  br label %loop

exit:
  ret void
}
