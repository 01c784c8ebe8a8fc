define void @f(ptr %p, i8 %x) {
entry:
  %umax1 = call i8 @llvm.umax.i8(i8 %x, i8 1)
  %0 = add i8 %umax1, -1
  %1 = zext i8 %0 to i32
  %2 = add nuw nsw i32 %1, 1
  %min.iters.check = icmp ult i32 %2, 16
  br i1 %min.iters.check, label %scalar.ph, label %vector.scevcheck

vector.scevcheck:
  %umax = call i8 @llvm.umax.i8(i8 %x, i8 1)
  %3 = add i8 %umax, -1
  %4 = icmp slt i8 %3, 0
  %5 = add i8 4, %3
  %6 = icmp slt i8 %5, 4
  %7 = or i1 %4, %6
  br i1 %7, label %scalar.ph, label %vector.ph

vector.ph:
  %n.mod.vf = urem i32 %2, 16
  %n.vec = sub i32 %2, %n.mod.vf
  %ind.end = trunc i32 %n.vec to i8
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %offset.idx = trunc i32 %index to i8
  %8 = add i8 %offset.idx, 0
  %9 = add i8 %offset.idx, 4
  %10 = add i8 %offset.idx, 8
  %11 = add i8 %offset.idx, 12
  %12 = getelementptr i8, ptr %p, i8 %8
  %13 = getelementptr i8, ptr %p, i8 %9
  %14 = getelementptr i8, ptr %p, i8 %10
  %15 = getelementptr i8, ptr %p, i8 %11
  %16 = getelementptr i8, ptr %12, i32 0
  store <4 x i8> <i8 1, i8 1, i8 1, i8 1>, ptr %16, align 1
  %17 = getelementptr i8, ptr %12, i32 4
  store <4 x i8> <i8 1, i8 1, i8 1, i8 1>, ptr %17, align 1
  %18 = getelementptr i8, ptr %12, i32 8
  store <4 x i8> <i8 1, i8 1, i8 1, i8 1>, ptr %18, align 1
  %19 = getelementptr i8, ptr %12, i32 12
  store <4 x i8> <i8 1, i8 1, i8 1, i8 1>, ptr %19, align 1
  %20 = add i8 %8, 4
  %21 = add i8 %9, 4
  %22 = add i8 %10, 4
  %23 = add i8 %11, 4
  %24 = getelementptr i8, ptr %p, i8 %20
  %25 = getelementptr i8, ptr %p, i8 %21
  %26 = getelementptr i8, ptr %p, i8 %22
  %27 = getelementptr i8, ptr %p, i8 %23
  %28 = getelementptr i8, ptr %24, i32 0
  store <4 x i8> zeroinitializer, ptr %28, align 1
  %29 = getelementptr i8, ptr %24, i32 4
  store <4 x i8> zeroinitializer, ptr %29, align 1
  %30 = getelementptr i8, ptr %24, i32 8
  store <4 x i8> zeroinitializer, ptr %30, align 1
  %31 = getelementptr i8, ptr %24, i32 12
  store <4 x i8> zeroinitializer, ptr %31, align 1
  %index.next = add nuw i32 %index, 16
  %32 = icmp eq i32 %index.next, %n.vec
  br i1 %32, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  %cmp.n = icmp eq i32 %2, %n.vec
  br i1 %cmp.n, label %exit, label %scalar.ph

scalar.ph:
  %bc.resume.val = phi i8 [ %ind.end, %middle.block ], [ 0, %entry ], [ 0, %vector.scevcheck ]
  br label %loop

loop:
  %iv = phi i8 [ %bc.resume.val, %scalar.ph ], [ %iv.next, %loop ]
  %gep = getelementptr i8, ptr %p, i8 %iv
  store i8 1, ptr %gep, align 1
  %add = add i8 %iv, 4
  %gep2 = getelementptr i8, ptr %p, i8 %add
  store i8 0, ptr %gep2, align 1
  %iv.next = add i8 %iv, 1
  %cmp = icmp uge i8 %iv.next, %x
  br i1 %cmp, label %exit, label %loop, !llvm.loop !1

exit:
  ret void
}

declare i8 @llvm.umax.i8(i8, i8) nocallback nofree nosync nounwind speculatable willreturn memory(none)

!0 = distinct !{!0, !2, !3}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.isvectorized", i32 1}
!3 = !{!"llvm.loop.unroll.runtime.disable"}
