define i8 @f(i8 %x, i8 %x2) {
entry:
  %and = and i8 %x2, 1
  %add = add i8 %and, 1
  br label %loop

loop:
  br i1 false, label %latch, label %exit

latch:
  br label %loop

exit:
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 0)
  %0 = sub i8 %smax, %x
  %umin = call i8 @llvm.umin.i8(i8 %0, i8 1)
  %1 = sub i8 %0, %umin
  %2 = udiv i8 %1, %add
  %3 = add i8 %umin, %2
  %4 = mul i8 %3, %add
  %5 = add i8 %x, %4
  ret i8 %5
}

declare i8 @llvm.smax.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

declare i8 @llvm.umin.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
