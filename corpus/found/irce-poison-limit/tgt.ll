source_filename = "<stdin>"

define void @f(i8 %x) {
entry:
  %smin = call i8 @llvm.smin.i8(i8 %x, i8 0)
  %0 = sub i8 %x, %smin
  %smax = call i8 @llvm.smax.i8(i8 %smin, i8 -1)
  %1 = add nsw i8 %smax, 1
  %2 = mul i8 %0, %1
  %exit.mainloop.at = call i8 @llvm.umin.i8(i8 %2, i8 1)
  %3 = icmp ult i8 0, %exit.mainloop.at
  br i1 %3, label %loop.preheader, label %main.pseudo.exit

loop.preheader:
  br label %loop

loop:
  %iv = phi i8 [ %iv.next, %latch ], [ 0, %loop.preheader ]
  %iv.next = add i8 %iv, 1
  br i1 false, label %bb, label %exit.loopexit1

exit.loopexit:
  br label %exit

exit.loopexit1:
  br label %exit

exit:
  ret void

bb:
  %cmp = icmp ugt i8 %x, %iv
  br i1 true, label %latch, label %exit2.loopexit2

exit2.loopexit:
  br label %exit2

exit2.loopexit2:
  br label %exit2

exit2:
  ret void

latch:
  %cmp2 = icmp eq i8 %iv.next, 1
  %4 = icmp ult i8 %iv.next, %exit.mainloop.at
  %5 = xor i1 %4, true
  br i1 %5, label %main.exit.selector, label %loop

main.exit.selector:
  %iv.next.lcssa = phi i8 [ %iv.next, %latch ]
  %6 = icmp ult i8 %iv.next.lcssa, 1
  br i1 %6, label %main.pseudo.exit, label %exit3

main.pseudo.exit:
  %iv.copy = phi i8 [ 0, %entry ], [ %iv.next.lcssa, %main.exit.selector ]
  %indvar.end = phi i8 [ 0, %entry ], [ %iv.next.lcssa, %main.exit.selector ]
  br label %postloop

exit3.loopexit:
  br label %exit3

exit3:
  ret void

postloop:
  br label %loop.postloop

loop.postloop:
  %iv.postloop = phi i8 [ %iv.copy, %postloop ], [ %iv.next.postloop, %latch.postloop ]
  %iv.next.postloop = add i8 %iv.postloop, 1
  br i1 false, label %bb.postloop, label %exit.loopexit

bb.postloop:
  %cmp.postloop = icmp ugt i8 %x, %iv.postloop
  br i1 %cmp.postloop, label %latch.postloop, label %exit2.loopexit

latch.postloop:
  %cmp2.postloop = icmp eq i8 %iv.next.postloop, 1
  br i1 %cmp2.postloop, label %exit3.loopexit, label %loop.postloop, !llvm.loop !0, !loop_constrainer.loop.clone !1
}

declare i8 @llvm.smin.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

declare i8 @llvm.smax.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

declare i8 @llvm.umin.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

!0 = distinct !{!0, !2, !3, !4, !5}
!1 = !{}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = !{!"llvm.loop.vectorize.enable", i1 false}
!4 = !{!"llvm.loop.licm_versioning.disable"}
!5 = !{!"llvm.loop.distribute.enable", i1 false}
