define void @f(ptr %p) {
entry:
  %gep = getelementptr i8, ptr %p, i8 -2
  %gep2 = getelementptr inbounds <2 x i8>, ptr %gep, i8 1
  %gep2.promoted = load <2 x i8>, ptr %gep2, align 2
  br label %loop

loop:
  %ld1 = phi <2 x i8> [ %phi, %latch ], [ %gep2.promoted, %entry ]
  switch i8 0, label %latch [
    i8 1, label %bb
  ]

bb:
  br label %latch

latch:
  %phi = phi <2 x i8> [ zeroinitializer, %loop ], [ %ld1, %bb ]
  br i1 false, label %loop, label %exit

exit:
  %phi.lcssa = phi <2 x i8> [ %phi, %latch ]
  store <2 x i8> %phi.lcssa, ptr %gep2, align 2
  ret void
}
