target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %p, i8 %x) "target-features"="+sve" {
entry:
  %0 = zext i8 %x to i32
  %1 = add nuw nsw i32 %0, 1
  %2 = sub i32 -1, %1
  %3 = call i32 @llvm.vscale.i32()
  %4 = mul i32 %3, 16
  %5 = call i32 @llvm.umax.i32(i32 32, i32 %4)
  %6 = icmp ult i32 %2, %5
  br i1 %6, label %scalar.ph, label %vector.scevcheck

vector.scevcheck:
  %mul = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 1, i8 %x)
  %mul.result = extractvalue { i8, i1 } %mul, 0
  %mul.overflow = extractvalue { i8, i1 } %mul, 1
  %7 = sub i8 %x, %mul.result
  %8 = icmp sgt i8 %7, %x
  %9 = or i1 %8, %mul.overflow
  br i1 %9, label %scalar.ph, label %vector.ph

vector.ph:
  %10 = call i32 @llvm.vscale.i32()
  %11 = mul i32 %10, 16
  %12 = call i32 @llvm.vscale.i32()
  %13 = mul i32 %12, 16
  %14 = sub i32 %13, 1
  %n.rnd.up = add i32 %1, %14
  %n.mod.vf = urem i32 %n.rnd.up, %11
  %n.vec = sub i32 %n.rnd.up, %n.mod.vf
  %.cast = trunc i32 %n.vec to i8
  %ind.end = sub i8 %x, %.cast
  %active.lane.mask.entry = call <vscale x 16 x i1> @llvm.get.active.lane.mask.nxv16i1.i32(i32 0, i32 %1)
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %active.lane.mask = phi <vscale x 16 x i1> [ %active.lane.mask.entry, %vector.ph ], [ %active.lane.mask.next, %vector.body ]
  %.cast1 = trunc i32 %index to i8
  %offset.idx = sub i8 %x, %.cast1
  %15 = add i8 %offset.idx, 0
  %16 = getelementptr inbounds i8, ptr %p, i8 %15
  %reverse = call <vscale x 16 x i8> @llvm.experimental.vector.reverse.nxv16i8(<vscale x 16 x i8> zeroinitializer)
  %17 = call i32 @llvm.vscale.i32()
  %18 = mul i32 %17, 16
  %19 = mul i32 0, %18
  %20 = sub i32 1, %18
  %21 = getelementptr inbounds i8, ptr %16, i32 %19
  %22 = getelementptr inbounds i8, ptr %21, i32 %20
  %reverse2 = call <vscale x 16 x i1> @llvm.experimental.vector.reverse.nxv16i1(<vscale x 16 x i1> %active.lane.mask)
  call void @llvm.masked.store.nxv16i8.p0(<vscale x 16 x i8> %reverse, ptr %22, i32 1, <vscale x 16 x i1> %reverse2)
  %23 = call i32 @llvm.vscale.i32()
  %24 = mul i32 %23, 16
  %index.next = add i32 %index, %24
  %active.lane.mask.next = call <vscale x 16 x i1> @llvm.get.active.lane.mask.nxv16i1.i32(i32 %index.next, i32 %1)
  %25 = xor <vscale x 16 x i1> %active.lane.mask.next, shufflevector (<vscale x 16 x i1> insertelement (<vscale x 16 x i1> poison, i1 true, i64 0), <vscale x 16 x i1> poison, <vscale x 16 x i32> zeroinitializer)
  %26 = extractelement <vscale x 16 x i1> %25, i32 0
  br i1 %26, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  br i1 true, label %exit, label %scalar.ph

scalar.ph:
  %bc.resume.val = phi i8 [ %ind.end, %middle.block ], [ %x, %entry ], [ %x, %vector.scevcheck ]
  br label %loop

loop:
  %iv = phi i8 [ %bc.resume.val, %scalar.ph ], [ %iv.next, %loop ]
  %gep = getelementptr inbounds i8, ptr %p, i8 %iv
  store i8 0, ptr %gep, align 1
  %iv.next = add i8 %iv, -1
  %cmp = icmp ule i8 %iv, 0
  br i1 %cmp, label %exit, label %loop, !llvm.loop !1

exit:
  ret void
}

declare i32 @llvm.vscale.i32() nocallback nofree nosync nounwind willreturn memory(none)

declare i32 @llvm.umax.i32(i32, i32) nocallback nofree nosync nounwind speculatable willreturn memory(none)

declare { i8, i1 } @llvm.umul.with.overflow.i8(i8, i8) nocallback nofree nosync nounwind speculatable willreturn memory(none)

declare <vscale x 16 x i1> @llvm.get.active.lane.mask.nxv16i1.i32(i32, i32) nocallback nofree nosync nounwind willreturn memory(none)

declare <vscale x 16 x i8> @llvm.experimental.vector.reverse.nxv16i8(<vscale x 16 x i8>) nocallback nofree nosync nounwind willreturn memory(none)

declare <vscale x 16 x i1> @llvm.experimental.vector.reverse.nxv16i1(<vscale x 16 x i1>) nocallback nofree nosync nounwind willreturn memory(none)

declare void @llvm.masked.store.nxv16i8.p0(<vscale x 16 x i8>, ptr nocapture, i32 immarg, <vscale x 16 x i1>) nocallback nofree nosync nounwind willreturn memory(argmem: write)

!0 = distinct !{!0, !2, !3}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.isvectorized", i32 1}
!3 = !{!"llvm.loop.unroll.runtime.disable"}
