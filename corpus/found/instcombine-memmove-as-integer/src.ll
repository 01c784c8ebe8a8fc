define void @f(ptr %p) {
entry:
  br label %loop

loop:
  %phi = phi i8 [ 0, %entry ], [ %add, %loop ]
  %phi2 = phi double [ 1.677721e+07, %entry ], [ %fadd, %loop ]
  %gep = getelementptr i7, ptr %p, i8 %phi
  call void @llvm.memmove.p0.p0.i8(ptr %p, ptr %gep, i8 2, i1 false)
  %add = add i8 1, 1
  %fadd = fadd double %phi2, 5.000000e+00
  %cmp = fcmp olt double %fadd, 0x4170000130000000
  br i1 %cmp, label %loop, label %exit

exit:
  ret void
}

declare void @llvm.memmove.p0.p0.i8(ptr, ptr, i8, i1)
