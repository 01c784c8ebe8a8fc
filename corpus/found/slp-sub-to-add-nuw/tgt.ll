target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"
source_filename = "<stdin>"

define void @f(ptr %p, i32 %x) {
entry:
  %0 = insertelement <2 x i32> <i32 poison, i32 -1>, i32 %x, i32 0
  %1 = add nuw <2 x i32> %0, <i32 0, i32 1>
  %gep = getelementptr i32, ptr %p, i32 6
  store <2 x i32> %1, ptr %gep, align 4
  ret void
}
