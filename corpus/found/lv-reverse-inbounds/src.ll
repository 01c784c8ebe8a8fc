target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %p, i8 %x) "target-features"="+sve" {
entry:
  br label %loop

loop:
  %iv = phi i8 [ %x, %entry ], [ %iv.next, %loop ]
  %gep = getelementptr inbounds i8, ptr %p, i8 %iv
  store i8 0, ptr %gep, align 1
  %iv.next = add i8 %iv, -1
  %cmp = icmp ule i8 %iv, 0
  br i1 %cmp, label %exit, label %loop

exit:
  ret void
}
