define void @f(ptr %p) {
entry:
  %gep = getelementptr i8, ptr %p, i8 -2
  br label %loop

loop:
  switch i8 0, label %latch [
    i8 1, label %bb
  ]

bb:
  %gep2 = getelementptr inbounds <2 x i8>, ptr %gep, i8 1
  %ld = load <2 x i8>, ptr %gep2, align 2
  br label %latch

latch:
  %phi = phi <2 x i8> [ zeroinitializer, %loop ], [ %ld, %bb ]
  store <2 x i8> %phi, ptr %p, align 2
  br i1 false, label %loop, label %exit

exit:
  ret void
}
