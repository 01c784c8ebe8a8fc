define void @f(i8 %x) {
entry:
  br label %loop

loop:
  %iv = phi i8 [ 0, %entry ], [ %iv.next, %loop ]
  %iv.next = add i8 %iv, 1
  %cmp = icmp ult i8 %iv, 0
  call void (i1, ...) @llvm.experimental.guard(i1 %cmp) [ "deopt"() ]
  %cmp2 = icmp ugt i8 %x, %iv.next
  br i1 %cmp2, label %loop, label %exit

exit:
  ret void
}

declare void @llvm.experimental.guard(i1, ...)
