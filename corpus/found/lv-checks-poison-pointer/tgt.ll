define void @f(ptr %p, ptr %p2) {
entry:
  br label %vector.memcheck

vector.memcheck:
  %scevgep = getelementptr i8, ptr %p2, i64 1
  %scevgep1 = getelementptr i8, ptr %p, i64 1
  %bound0 = icmp ult ptr %p2, %scevgep1
  %bound1 = icmp ult ptr %p, %scevgep
  %found.conflict = and i1 %bound0, %bound1
  br i1 %found.conflict, label %scalar.ph, label %vector.ph

vector.ph:
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %pred.store.continue7 ]
  br i1 true, label %pred.store.if, label %pred.store.continue

pred.store.if:
  store i8 0, ptr %p2, align 1, !alias.scope !0, !noalias !1
  br label %pred.store.continue

pred.store.continue:
  br i1 true, label %pred.store.if2, label %pred.store.continue3

pred.store.if2:
  store i8 0, ptr %p2, align 1, !alias.scope !0, !noalias !1
  br label %pred.store.continue3

pred.store.continue3:
  br i1 false, label %pred.store.if4, label %pred.store.continue5

pred.store.if4:
  store i8 0, ptr %p, align 1, !alias.scope !1
  br label %pred.store.continue5

pred.store.continue5:
  br i1 false, label %pred.store.if6, label %pred.store.continue7

pred.store.if6:
  store i8 0, ptr %p, align 1, !alias.scope !1
  br label %pred.store.continue7

pred.store.continue7:
  %index.next = add nuw i32 %index, 2
  %0 = icmp eq i32 %index.next, 256
  br i1 %0, label %middle.block, label %vector.body, !llvm.loop !2

middle.block:
  br label %exit

scalar.ph:
  br label %loop

loop:
  %iv = phi i8 [ 0, %scalar.ph ], [ %iv.next, %latch ]
  %iv.next = add i8 %iv, 1
  br i1 false, label %bb, label %bb2

bb:
  store i8 0, ptr %p, align 1
  br label %latch

bb2:
  store i8 0, ptr %p2, align 1
  br label %latch

latch:
  %cmp = icmp eq i8 %iv.next, 0
  br i1 %cmp, label %exit, label %loop, !llvm.loop !3

exit:
  ret void
}

!0 = !{!4}
!1 = !{!5}
!2 = distinct !{!2, !6, !7}
!3 = distinct !{!3, !6}
!4 = distinct !{!4, !8}
!5 = distinct !{!5, !8}
!6 = !{!"llvm.loop.isvectorized", i32 1}
!7 = !{!"llvm.loop.unroll.runtime.disable"}
!8 = distinct !{!8, !"LVerDomain"}
