define void @f(ptr %p) {
entry:
  %cmp2 = icmp eq i8 0, 1
  br i1 true, label %loop.preheader, label %exit

loop.preheader:
  br label %loop

loop:
  %iv = phi i8 [ %iv.next, %loop ], [ 0, %loop.preheader ]
  %iv2 = phi i8 [ %iv2.next, %loop ], [ 0, %loop.preheader ]
  %iv.next = add i8 %iv, 1
  %cmp = icmp ule i8 1, %iv.next
  store i8 1, ptr %p, align 1
  %iv2.next = add i8 %iv2, 1
  %cmp3 = icmp ugt i8 1, %iv2.next
  br i1 %cmp3, label %loop, label %exit.loopexit

exit.loopexit:
  br label %exit

exit:
  ret void
}
