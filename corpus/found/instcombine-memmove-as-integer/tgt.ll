source_filename = "<stdin>"

define void @f(ptr %p) {
entry:
  br label %loop

loop:
  %phi = phi i8 [ 0, %entry ], [ 2, %loop ]
  %phi2 = phi double [ 1.677721e+07, %entry ], [ %fadd, %loop ]
  %0 = zext nneg i8 %phi to i64
  %gep = getelementptr i7, ptr %p, i64 %0
  %1 = load i16, ptr %gep, align 1
  store i16 %1, ptr %p, align 1
  %fadd = fadd double %phi2, 5.000000e+00
  %cmp = fcmp olt double %fadd, 0x4170000130000000
  br i1 %cmp, label %loop, label %exit

exit:
  ret void
}

declare void @llvm.memmove.p0.p0.i8(ptr writeonly captures(none), ptr readonly captures(none), i8, i1 immarg) nocallback nofree nounwind willreturn memory(argmem: readwrite)
