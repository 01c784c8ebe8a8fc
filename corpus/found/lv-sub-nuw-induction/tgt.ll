source_filename = "<stdin>"

define void @f(ptr %p) {
entry:
  br label %vector.ph

vector.ph:
  br label %vector.body

vector.body:
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.ind = phi <4 x i8> [ <i8 8, i8 7, i8 6, i8 5>, %vector.ph ], [ %vec.ind.next, %vector.body ]
  %0 = zext <4 x i8> %vec.ind to <4 x i16>
  %1 = extractelement <4 x i16> %0, i32 0
  %2 = extractelement <4 x i16> %0, i32 1
  %3 = extractelement <4 x i16> %0, i32 2
  %4 = extractelement <4 x i16> %0, i32 3
  %5 = getelementptr i16, ptr %p, i16 %1
  %6 = getelementptr i16, ptr %p, i16 %2
  %7 = getelementptr i16, ptr %p, i16 %3
  %8 = getelementptr i16, ptr %p, i16 %4
  store i8 0, ptr %5, align 1
  store i8 0, ptr %6, align 1
  store i8 0, ptr %7, align 1
  store i8 0, ptr %8, align 1
  %index.next = add nuw i32 %index, 4
  %vec.ind.next = add nuw <4 x i8> %vec.ind, splat (i8 -4)
  %9 = icmp eq i32 %index.next, 8
  br i1 %9, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:
  br label %exit

exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
