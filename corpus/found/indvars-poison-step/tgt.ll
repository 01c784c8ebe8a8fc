define i8 @f(i8 %x, i8 %x2) {
entry:
  br label %loop

loop:
  br i1 false, label %latch, label %exit

latch:
  br label %loop

exit:
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 2)
  %0 = sub i8 %umax, %x
  %1 = mul i8 %x2, %0
  ret i8 %1
}

declare i8 @llvm.umax.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
