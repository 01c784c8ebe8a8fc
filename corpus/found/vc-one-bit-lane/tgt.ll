define i8 @f(ptr %p) {
entry:
  br label %loop

loop:
  %phi = phi i8 [ 0, %entry ], [ %ext, %latch ]
  %cmp = icmp ugt i8 1, %phi
  br i1 %cmp, label %latch, label %exit

latch:
  %gep = getelementptr <2 x i8>, ptr %p, i8 1
  %0 = getelementptr inbounds <2 x i8>, ptr %gep, i32 0, i1 true
  %ext = load i8, ptr %0, align 1
  br label %loop

exit:
  ret i8 %phi
}
