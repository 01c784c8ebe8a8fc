define void @f(i8 %x, ptr %p) {
entry:
  br label %outer

outer:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %latch ]
  br label %inner

inner:
  %iv2 = phi i8 [ 0, %outer ], [ %iv2.next, %inner ]
  %gep = getelementptr [4 x i8], ptr %p, i8 %iv, i8 %iv2
  store i8 %iv2, ptr %gep, align 1
  %iv2.next = add i8 %iv2, 1
  %cmp = icmp ne i8 0, %iv2.next
  br i1 %cmp, label %inner, label %latch

latch:
  %iv.next = add i8 %iv, 1
  %cmp2 = icmp slt i8 %iv.next, %x
  br i1 %cmp2, label %outer, label %exit

exit:
  ret void
}
