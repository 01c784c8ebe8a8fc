define i8 @f(ptr %p) {
entry:
  br label %loop

loop:
  %phi = phi i8 [ 0, %entry ], [ %ext, %latch ]
  %cmp = icmp ugt i8 1, %phi
  br i1 %cmp, label %latch, label %exit

latch:
  %gep = getelementptr <2 x i8>, ptr %p, i8 1
  %ld = load <2 x i8>, ptr %gep, align 2
  %ext = extractelement <2 x i8> %ld, i1 true
  br label %loop

exit:
  ret i8 %phi
}
