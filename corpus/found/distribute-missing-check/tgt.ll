define void @f(i8 %x, ptr %p, ptr %p2, ptr %p3) {
entry:
  br label %loop.lver.check

loop.lver.check:
  %uglygep = getelementptr i8, ptr %p2, i64 1
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 1)
  %0 = add nsw i8 %smax, -1
  %1 = zext i8 %0 to i64
  %2 = add nuw nsw i64 %1, 1
  %uglygep1 = getelementptr i8, ptr %p3, i64 %2
  %uglygep2 = getelementptr i8, ptr %p, i64 1
  %uglygep3 = getelementptr i8, ptr %p, i64 %2
  %bound0 = icmp ult ptr %p2, %uglygep1
  %bound1 = icmp ult ptr %p3, %uglygep
  %found.conflict = and i1 %bound0, %bound1
  %bound04 = icmp ult ptr %p, %uglygep1
  %bound15 = icmp ult ptr %p3, %uglygep2
  %found.conflict6 = and i1 %bound04, %bound15
  %conflict.rdx = or i1 %found.conflict, %found.conflict6
  %bound07 = icmp ult ptr %p, %uglygep1
  %bound18 = icmp ult ptr %p3, %uglygep3
  %found.conflict9 = and i1 %bound07, %bound18
  %conflict.rdx10 = or i1 %conflict.rdx, %found.conflict9
  br i1 %conflict.rdx10, label %loop.ph.lver.orig, label %loop.ph.ldist1

loop.ph.lver.orig:
  br label %loop.lver.orig

loop.lver.orig:
  %iv.lver.orig = phi i8 [ 0, %loop.ph.lver.orig ], [ %iv.next.lver.orig, %loop.lver.orig ]
  %gep.lver.orig = getelementptr i8, ptr %p, i8 %iv.lver.orig
  %ld.lver.orig = load i8, ptr %p, align 1
  %mul.lver.orig = mul i8 %ld.lver.orig, 0
  store i8 %mul.lver.orig, ptr %p2, align 1
  %gep2.lver.orig = getelementptr i8, ptr %p3, i8 %iv.lver.orig
  store i8 1, ptr %gep.lver.orig, align 1
  %ld2.lver.orig = load i8, ptr %gep.lver.orig, align 1
  store i8 %ld2.lver.orig, ptr %gep2.lver.orig, align 1
  %iv.next.lver.orig = add i8 %iv.lver.orig, 1
  %cmp.lver.orig = icmp sge i8 %iv.next.lver.orig, %x
  br i1 %cmp.lver.orig, label %exit.loopexit, label %loop.lver.orig

loop.ph.ldist1:
  br label %loop.ldist1

loop.ldist1:
  %iv.ldist1 = phi i8 [ 0, %loop.ph.ldist1 ], [ %iv.next.ldist1, %loop.ldist1 ]
  %gep.ldist1 = getelementptr i8, ptr %p, i8 %iv.ldist1
  %ld.ldist1 = load i8, ptr %p, align 1, !alias.scope !0, !noalias !1
  %mul.ldist1 = mul i8 %ld.ldist1, 0
  store i8 %mul.ldist1, ptr %p2, align 1, !alias.scope !2, !noalias !1
  store i8 1, ptr %gep.ldist1, align 1, !alias.scope !3, !noalias !1
  %iv.next.ldist1 = add i8 %iv.ldist1, 1
  %cmp.ldist1 = icmp sge i8 %iv.next.ldist1, %x
  br i1 %cmp.ldist1, label %loop.ph, label %loop.ldist1

loop.ph:
  br label %loop

loop:
  %iv = phi i8 [ 0, %loop.ph ], [ %iv.next, %loop ]
  %gep = getelementptr i8, ptr %p, i8 %iv
  %gep2 = getelementptr i8, ptr %p3, i8 %iv
  %ld2 = load i8, ptr %gep, align 1, !alias.scope !3, !noalias !1
  store i8 %ld2, ptr %gep2, align 1, !alias.scope !1
  %iv.next = add i8 %iv, 1
  %cmp = icmp sge i8 %iv.next, %x
  br i1 %cmp, label %exit.loopexit11, label %loop

exit.loopexit:
  br label %exit

exit.loopexit11:
  br label %exit

exit:
  ret void
}

declare i8 @llvm.smax.i8(i8, i8) nocallback nofree nosync nounwind speculatable willreturn memory(none)

!0 = !{!4}
!1 = !{!5}
!2 = !{!6}
!3 = !{!7}
!4 = distinct !{!4, !8}
!5 = distinct !{!5, !8}
!6 = distinct !{!6, !8}
!7 = distinct !{!7, !8}
!8 = distinct !{!8, !"LVerDomain"}
