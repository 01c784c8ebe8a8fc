define void @f(ptr %p) {
entry:
  br label %loop

loop:
  %iv = phi i64 [ 0, %entry ], [ %iv.next, %latch ]
  %iv2 = phi ptr [ %p, %entry ], [ %iv2.next, %latch ]
  %iv.next = add i64 %iv, 1
  %cmp = icmp ult i64 %iv, 1
  br i1 %cmp, label %bb, label %bb2

bb:
  br label %latch

bb2:
  br label %latch

latch:
  %iv2.next = getelementptr inbounds i32, ptr %iv2, i64 1
  %cmp2 = icmp ult ptr %iv2.next, %p
  br i1 %cmp2, label %loop, label %exit

exit:
  ret void
}
