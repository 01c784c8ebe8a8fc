define void @f(i8 %x) {
entry:
  %0 = icmp ult i8 %x, 1
  %1 = and i1 true, %0
  %2 = and i1 false, %1
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %iv.next = add i8 %iv, 1
  %cmp = icmp ult i8 %iv, 1
  %and = and i1 %cmp, false
  call void (i1, ...) @llvm.experimental.guard(i1 %2) [ "deopt"() ]
  call void @llvm.assume(i1 %and)
  %cmp2 = icmp uge i8 %x, %iv.next
  br i1 %cmp2, label %loop, label %exit

exit:
  ret void
}

declare void @llvm.experimental.guard(i1, ...) nocallback nofree nosync willreturn

declare void @llvm.assume(i1 noundef) nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
