source_filename = "<stdin>"

define void @f(ptr %p, i8 %x, i8 %x2) {
entry:
  %smax = call i8 @llvm.smax.i8(i8 %x, i8 1)
  %0 = zext nneg i8 %smax to i32
  %min.iters.check = icmp ult i32 %0, 4
  br i1 %min.iters.check, label %scalar.ph, label %vector.ph

vector.ph:
  %n.mod.vf = urem i32 %0, 4
  %n.vec = sub i32 %0, %n.mod.vf
  %1 = trunc i32 %n.vec to i8
  %.cast = trunc i32 %n.vec to i8
  %2 = mul i8 %.cast, %x2
  %broadcast.splatinsert = insertelement <4 x i8> poison, i8 %x2, i64 0
  %broadcast.splat = shufflevector <4 x i8> %broadcast.splatinsert, <4 x i8> poison, <4 x i32> zeroinitializer
  %3 = mul <4 x i8> <i8 0, i8 1, i8 2, i8 3>, %broadcast.splat
  %4 = shl i8 %x2, 2
  %broadcast.splatinsert1 = insertelement <4 x i8> poison, i8 %4, i64 0
  %broadcast.splat2 = shufflevector <4 x i8> %broadcast.splatinsert1, <4 x i8> poison, <4 x i32> zeroinitializer
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.ind = phi <4 x i8> [ %3, %vector.ph ], [ %vec.ind.next, %vector.body ]
  %offset.idx = trunc i32 %index to i8
  %5 = getelementptr i8, ptr %p, i8 %offset.idx
  store <4 x i8> %vec.ind, ptr %5, align 1
  %index.next = add nuw i32 %index, 4
  %vec.ind.next = add <4 x i8> %vec.ind, %broadcast.splat2
  %6 = icmp eq i32 %index.next, %n.vec
  br i1 %6, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %cmp.n = icmp eq i32 %0, %n.vec
  br i1 %cmp.n, label %exit, label %scalar.ph

scalar.ph:
  %bc.resume.val = phi i8 [ %1, %middle.block ], [ 0, %entry ]
  %bc.resume.val4 = phi i8 [ %2, %middle.block ], [ 0, %entry ]
  br label %loop

loop:
  %iv = phi i8 [ %bc.resume.val, %scalar.ph ], [ %iv.next, %loop ]
  %phi = phi i8 [ %bc.resume.val4, %scalar.ph ], [ %add, %loop ]
  %gep = getelementptr i8, ptr %p, i8 %iv
  store i8 %phi, ptr %gep, align 1
  %iv.next = add i8 %iv, 1
  %add = add i8 %phi, %x2
  %cmp = icmp sle i8 %x, %iv.next
  br i1 %cmp, label %exit, label %loop, !llvm.loop !1

exit:
  ret void
}

declare i8 @llvm.smax.i8(i8, i8) nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)

!0 = distinct !{!0, !2, !3}
!1 = distinct !{!1, !3, !2}
!2 = !{!"llvm.loop.isvectorized", i32 1}
!3 = !{!"llvm.loop.unroll.runtime.disable"}
