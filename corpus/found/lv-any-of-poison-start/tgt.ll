define i8 @f(i8 %x) {
entry:
  br i1 false, label %scalar.ph, label %vector.ph

vector.ph:
  %minmax.ident.splatinsert = insertelement <4 x i8> poison, i8 %x, i64 0
  %minmax.ident.splat = shufflevector <4 x i8> %minmax.ident.splatinsert, <4 x i8> poison, <4 x i32> zeroinitializer
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.phi = phi <4 x i8> [ %minmax.ident.splat, %vector.ph ], [ %0, %vector.body ]
  %0 = select <4 x i1> <i1 true, i1 true, i1 true, i1 true>, <4 x i8> zeroinitializer, <4 x i8> %vec.phi
  %index.next = add nuw i32 %index, 4
  %1 = icmp eq i32 %index.next, 256
  br i1 %1, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %.splatinsert = insertelement <4 x i8> poison, i8 %x, i64 0
  %.splat = shufflevector <4 x i8> %.splatinsert, <4 x i8> poison, <4 x i32> zeroinitializer
  %rdx.select.cmp = icmp ne <4 x i8> %0, %.splat
  %2 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %rdx.select.cmp)
  %rdx.select = select i1 %2, i8 0, i8 %x
  %cmp.n = icmp eq i32 256, 256
  br i1 %cmp.n, label %exit, label %scalar.ph

scalar.ph:
  %bc.resume.val = phi i8 [ 0, %middle.block ], [ 0, %entry ]
  %bc.merge.rdx = phi i8 [ %x, %entry ], [ %rdx.select, %middle.block ]
  br label %loop

loop:
  %iv = phi i8 [ %iv.next, %loop ], [ %bc.resume.val, %scalar.ph ]
  %phi = phi i8 [ %sel, %loop ], [ %bc.merge.rdx, %scalar.ph ]
  %cmp = icmp ugt i8 1, 0
  %sel = select i1 %cmp, i8 0, i8 %phi
  %iv.next = add i8 %iv, 1
  %cmp2 = icmp eq i8 %iv.next, 0
  br i1 %cmp2, label %exit, label %loop, !llvm.loop !1

exit:
  %sel.lcssa = phi i8 [ %sel, %loop ], [ %rdx.select, %middle.block ]
  ret i8 %sel.lcssa
}

declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>) nocallback nofree nosync nounwind willreturn memory(none)

!0 = distinct !{!0, !2, !3}
!1 = distinct !{!1, !3, !2}
!2 = !{!"llvm.loop.isvectorized", i32 1}
!3 = !{!"llvm.loop.unroll.runtime.disable"}
