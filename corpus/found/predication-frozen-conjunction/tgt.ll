source_filename = "<stdin>"

define void @f(i8 %x) {
entry:
  %0 = icmp ule i8 %x, 0
  %1 = and i1 false, %0
  %2 = freeze i1 %1
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %iv.next = add i8 %iv, 1
  %cmp = icmp ult i8 %iv, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %2) [ "deopt"() ]
  call void @llvm.assume(i1 %cmp)
  %cmp2 = icmp ugt i8 %x, %iv.next
  br i1 %cmp2, label %loop, label %exit

exit:
  ret void
}

declare void @llvm.experimental.guard(i1, ...)

declare void @llvm.assume(i1 noundef) nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
