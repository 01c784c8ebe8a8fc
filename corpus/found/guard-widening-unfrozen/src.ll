define i8 @f(i8 %x) {
entry:
  br label %loop

loop:
  %condition = call i1 @llvm.experimental.widenable.condition()
  %and = and i1 false, %condition
  br i1 %and, label %latch, label %exit

exit:
  %deoptimize = call i8 (...) @llvm.experimental.deoptimize.i8() [ "deopt"() ]
  ret i8 %deoptimize

latch:
  %cmp = icmp ugt i8 %x, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %cmp) [ "deopt"() ]
  br label %loop
}

declare i1 @llvm.experimental.widenable.condition()

declare i8 @llvm.experimental.deoptimize.i8(...)

declare void @llvm.experimental.guard(i1, ...)
