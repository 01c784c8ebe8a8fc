define void @f(ptr %p) {
entry:
  br i1 true, label %loop, label %bb

loop:
  %iv = phi i8 [ %iv.next, %loop ], [ 0, %entry ]
  %iv.next = add i8 %iv, 1
  %cmp = icmp ule i8 1, %iv.next
  br i1 %cmp, label %bb, label %loop

bb:
  %cmp2 = icmp eq i8 0, 1
  br i1 %cmp2, label %loop2, label %exit

loop2:
  %iv2 = phi i8 [ %iv2.next, %loop2 ], [ 0, %bb ]
  store i8 1, ptr %p, align 1
  %iv2.next = add i8 %iv2, 1
  %cmp3 = icmp ugt i8 1, %iv2.next
  br i1 %cmp3, label %loop2, label %exit

exit:
  ret void
}
