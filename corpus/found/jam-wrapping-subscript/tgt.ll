define void @f(i8 %x, ptr %p) {
entry:
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 1)
  %0 = add nsw i8 %smax, -1
  %xtraiter = and i8 %smax, 1
  %1 = icmp ult i8 %0, 1
  br i1 %1, label %outer.epil.preheader, label %entry.new

entry.new:
  %unroll_iter = sub i8 %smax, %xtraiter
  br label %outer

outer:
  %iv = phi i8 [ 0, %entry.new ], [ %iv.next.1, %latch ]
  %niter = phi i8 [ 0, %entry.new ], [ %niter.next.1, %latch ]
  %iv.next = add nuw nsw i8 %iv, 1
  %iv.next.1 = add i8 %iv, 2
  %niter.next.1 = add i8 %niter, 2
  br label %inner

inner:
  %iv2 = phi i8 [ 0, %outer ], [ %iv2.next, %inner ]
  %iv2.1 = phi i8 [ 0, %outer ], [ %iv2.next.1, %inner ]
  %gep = getelementptr [4 x i8], ptr %p, i8 %iv, i8 %iv2
  store i8 %iv2, ptr %gep, align 1
  %iv2.next = add i8 %iv2, 1
  %gep.1 = getelementptr [4 x i8], ptr %p, i8 %iv.next, i8 %iv2.1
  store i8 %iv2.1, ptr %gep.1, align 1
  %iv2.next.1 = add i8 %iv2.1, 1
  %cmp.1 = icmp ne i8 0, %iv2.next.1
  br i1 %cmp.1, label %inner, label %latch

latch:
  %niter.ncmp.1 = icmp ne i8 %niter.next.1, %unroll_iter
  br i1 %niter.ncmp.1, label %outer, label %exit.unr-lcssa, !llvm.loop !0

exit.unr-lcssa:
  %iv.unr = phi i8 [ %iv.next.1, %latch ]
  %lcmp.mod = icmp ne i8 %xtraiter, 0
  br i1 %lcmp.mod, label %outer.epil.preheader, label %exit

outer.epil.preheader:
  %iv.epil.init = phi i8 [ 0, %entry ], [ %iv.unr, %exit.unr-lcssa ]
  %lcmp.mod1 = icmp ne i8 %xtraiter, 0
  call void @llvm.assume(i1 %lcmp.mod1)
  br label %outer.epil

outer.epil:
  br label %inner.epil

inner.epil:
  %iv2.epil = phi i8 [ 0, %outer.epil ], [ %iv2.next.epil, %inner.epil ]
  %gep.epil = getelementptr [4 x i8], ptr %p, i8 %iv.epil.init, i8 %iv2.epil
  store i8 %iv2.epil, ptr %gep.epil, align 1
  %iv2.next.epil = add i8 %iv2.epil, 1
  %cmp.epil = icmp ne i8 0, %iv2.next.epil
  br i1 %cmp.epil, label %inner.epil, label %latch.epil

latch.epil:
  br label %exit

exit:
  ret void
}

declare i8 @llvm.smax.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

declare void @llvm.assume(i1 noundef) nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
