define i8 @f(i8 %x) {
entry:
  br label %loop

loop:
  %condition = call i1 @llvm.experimental.widenable.condition()
  %cmp = icmp ugt i8 %x, 0
  %wide.chk = and i1 false, %cmp
  %and = and i1 %wide.chk, %condition
  br i1 %and, label %latch, label %exit

exit:
  %deoptimize = call i8 (...) @llvm.experimental.deoptimize.i8() [ "deopt"() ]
  ret i8 %deoptimize

latch:
  br label %loop
}

declare i1 @llvm.experimental.widenable.condition() nocallback nofree nosync nounwind speculatable willreturn memory(inaccessiblemem: readwrite)

declare i8 @llvm.experimental.deoptimize.i8(...)
